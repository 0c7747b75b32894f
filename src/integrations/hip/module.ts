import fs from 'node:fs';
import { HalprofError, invalid, wrapping } from '../../base/errors.js';
import { wrongValue } from '../../options/values.js';
import { checkBytes, Resource, type GpuContext } from './context.js';

/** A kernel of a loaded module. */
export class Kernel {
  /** @internal */
  constructor(
    readonly name: string,
    /** The most threads that one of its blocks may have. */
    readonly maxThreads: number,
    /** @internal */
    readonly module: Module,
    /** @internal */
    readonly handle: bigint,
  ) {}
}

/**
 * Whether an ELF file or an offload bundle holds all that its header promises. The runtime is given
 * no length, so it would read past the end of one that was cut short.
 */
function isWhole(image: Buffer): boolean {
  const holds = (offset: bigint, bytes: bigint): boolean => offset + bytes <= image.length;
  if (image.toString('latin1', 0, 4) === '\x7fELF') {
    if (image.length < 64) return false;
    return holds(
      image.readBigUInt64LE(40),
      BigInt(image.readUInt16LE(58) * image.readUInt16LE(60)),
    );
  }
  if (image.toString('latin1', 0, 24) !== '__CLANG_OFFLOAD_BUNDLE__') return image.length >= 32;
  if (image.length < 32) return false;
  for (let left = image.readBigUInt64LE(24), at = 32; left > 0n; left--) {
    if (at + 24 > image.length) return false;
    if (!holds(image.readBigUInt64LE(at), image.readBigUInt64LE(at + 8))) return false;
    at += 24 + Number(image.readBigUInt64LE(at + 16));
  }
  return true;
}

/** A code object, resident on one GPU. */
export class Module extends Resource {
  /** @internal */
  static load(context: GpuContext, source: string | ArrayBufferView): Module {
    const label = typeof source === 'string' ? source : 'the module';
    const given = typeof source === 'string' ? undefined : checkBytes('loadModule: source', source);
    const { gpu } = context;
    return wrapping(`cannot load ${label}`, () => {
      // PTX is text, which CUDA wants terminated.
      const image = Buffer.concat([given ?? fs.readFileSync(label), Buffer.alloc(1)]);
      if (!isWhole(image.subarray(0, -1))) throw invalid('it is not a whole code object');
      return new Module(context, context.runtime.loadModule(gpu, image), label, image);
    });
  }

  private constructor(
    context: GpuContext,
    private readonly handle: bigint,
    private readonly label: string,
    /** HIP may read it again for as long as the module is loaded. */
    private readonly image: Buffer,
  ) {
    super(context, 'module');
  }

  /** `name` is the symbol: mangled, unless the kernel is `extern "C"`. */
  kernel(name: string): Kernel {
    const kernel = this.findKernel(name);
    if (kernel) return kernel;
    throw new HalprofError('NOT_FOUND', `${this.label} has no kernel named ${name}`);
  }

  /** @internal */
  findKernel(name: string): Kernel | undefined {
    if (typeof name !== 'string' || name === '' || name.includes('\0')) {
      throw wrongValue('kernel: its argument', 'a symbol', name);
    }
    const found = this.context.runtime.findKernel(this.use(), this.handle, name);
    return found && new Kernel(name, found.maxThreads, this, found.handle);
  }

  protected release(): void {
    this.context.runtime.unloadModule(this.context.gpu, this.handle);
  }
}
