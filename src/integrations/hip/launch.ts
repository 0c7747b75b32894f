import { invalid, wrapping } from '../../base/errors.js';
import { checkOptions } from '../../options/check.js';
import { wrongValue } from '../../options/values.js';
import { checkBytes, type GpuContext } from './context.js';
import { Kernel } from './module.js';
import { PackedLaunchWord as Word } from './generated/hip.js';
import { MAX_ARGUMENT_BYTES, shapeFault, threadsOf, type Triple } from './shape.js';

export interface LaunchOptions {
  kernel: Kernel;
  /** In blocks. */
  grid: Triple;
  block: Triple;
  /** Dynamic LDS. */
  sharedBytes?: number | undefined;
  /** The kernel's arguments, packed as it lays them out: at most 4,096 bytes. They are copied. */
  args?: ArrayBufferView | undefined;
}

/** A launch that has been checked and packed, and can be made any number of times. */
export class Launch {
  private readonly packed: Buffer;
  readonly kernel: Kernel;

  /** @internal */
  constructor(context: GpuContext, options: LaunchOptions) {
    checkOptions('prepareLaunch', 'LaunchOptions', options);
    const { kernel, grid, block, sharedBytes = 0 } = options;
    if (!(kernel instanceof Kernel)) {
      throw wrongValue('prepareLaunch: kernel', 'the result of module.kernel', kernel);
    }
    const args = checkBytes('prepareLaunch: args', options.args ?? new Uint8Array(0));
    const refuse = (fault: string): never => {
      throw invalid(`cannot launch ${kernel.name}: ${fault}`);
    };
    const fault = shapeFault(grid, block);
    if (fault) refuse(fault);
    if (kernel.maxThreads > 0 && threadsOf(block) > kernel.maxThreads) {
      refuse(`it takes at most ${kernel.maxThreads} threads a block, not ${threadsOf(block)}`);
    }
    if (args.length > MAX_ARGUMENT_BYTES) {
      refuse(`its arguments are ${args.length} bytes, over the limit of ${MAX_ARGUMENT_BYTES}`);
    }
    context.runtime.allowSharedBytes(kernel.module.use(context), kernel.handle, sharedBytes);
    this.kernel = kernel;
    this.packed = Buffer.alloc(Word.WORDS * 4);
    const words = new Uint32Array(this.packed.buffer, this.packed.byteOffset, Word.WORDS);
    this.packed.writeBigUInt64LE(kernel.handle, Word.function * 4);
    words.set(grid, Word.grid);
    words.set(block, Word.block);
    words[Word.sharedBytes] = sharedBytes;
    words[Word.argumentBytes] = args.length;
    this.packed.set(args, Word.arguments * 4);
  }

  /**
   * Runs the native call that makes this launch, and names the kernel if it fails.
   * @internal
   */
  submit<T>(call: (packed: Buffer) => T): T {
    return wrapping(`cannot launch ${this.kernel.name}`, () => call(this.packed));
  }
}

/** Throws unless `launch` can be made on the GPU of `context`. */
export function checkLaunch(name: string, launch: unknown, context: GpuContext): void {
  if (!(launch instanceof Launch)) throw wrongValue(name, 'the result of prepareLaunch', launch);
  launch.kernel.module.use(context);
}
