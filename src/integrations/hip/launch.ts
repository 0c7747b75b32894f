import { invalid, wrapError, type HalprofError } from '../../base/errors.js';
import { checkOptions } from '../../options/check.js';
import { wrongValue } from '../../options/values.js';
import { checkBytes, type Context } from './context.js';
import { Kernel } from './module.js';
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

/** The layout of `PackedLaunch` in hal/node/hip/gpu_call.h. */
const [SHAPE_OFFSET, ARGUMENTS_OFFSET] = [8, 40];

/** A launch that has been checked and packed, and can be made any number of times. */
export class Launch {
  /** @internal */
  readonly packed: Buffer;
  readonly kernel: Kernel;

  /** @internal */
  constructor(context: Context, options: LaunchOptions) {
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
    this.packed = Buffer.alloc(ARGUMENTS_OFFSET + MAX_ARGUMENT_BYTES);
    this.packed.writeBigUInt64LE(kernel.handle);
    [...grid, ...block, sharedBytes, args.length].forEach((value, i) =>
      this.packed.writeUInt32LE(value, SHAPE_OFFSET + 4 * i),
    );
    this.packed.set(args, ARGUMENTS_OFFSET);
  }

  /** @internal */
  failure(cause: unknown): HalprofError {
    return wrapError(`cannot launch ${this.kernel.name}`, cause);
  }
}

/** Throws unless `launch` can be made on the GPU of `context`. */
export function checkLaunch(name: string, launch: unknown, context: Context): void {
  if (!(launch instanceof Launch)) throw wrongValue(name, 'the result of prepareLaunch', launch);
  launch.kernel.module.use(context);
}
