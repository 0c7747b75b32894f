import { precondition } from '../../base/errors.js';
import { wrongValue } from '../../options/values.js';
import { bindings, type NativeRuntime } from './native.js';

/** What the objects of one open GPU share. */
export class GpuContext {
  readonly runtime: NativeRuntime = bindings().runtime;
  /** In order of creation. */
  readonly resources = new Set<Resource>();
  closed = false;

  constructor(private readonly handle: bigint) {}

  get gpu(): bigint {
    if (this.closed) throw precondition('the GPU has been closed');
    return this.handle;
  }
}

/**
 * Something that the runtime holds for us. A stale handle would crash it, so each use is checked.
 */
export abstract class Resource {
  /** @internal */
  constructor(
    /** @internal */
    readonly context: GpuContext,
    private readonly kind: string,
  ) {
    context.resources.add(this);
  }

  /** Frees it. Closing twice is safe, and closing its GPU closes it too. */
  close(): void {
    if (this.context.resources.delete(this)) this.release();
  }

  /**
   * Throws unless it is open and belongs to `context`. Returns the GPU's handle.
   * @internal
   */
  use(context = this.context): bigint {
    if (context.resources.has(this)) return context.gpu;
    const state = context === this.context ? 'has been closed' : 'belongs to another GPU';
    throw precondition(`the ${this.kind} ${state}`);
  }

  protected abstract release(): void;
}

export function checkBytes(name: string, value: unknown): Uint8Array {
  if (!ArrayBuffer.isView(value)) throw wrongValue(name, 'a Buffer or a typed array', value);
  return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
}
