import { wrongValue } from '../../options/values.js';
import { checkBytes, Resource, type GpuContext } from './context.js';

/** Device memory. Its copies do not wait for streams: synchronise first. */
export class Allocation extends Resource {
  /** @internal */
  constructor(
    context: GpuContext,
    readonly address: bigint,
    readonly byteLength: number,
  ) {
    super(context, 'allocation');
  }

  write(data: ArrayBufferView, offset = 0): void {
    const bytes = checkBytes('write: data', data);
    const address = this.#addressOf('write', offset, bytes.length);
    if (bytes.length > 0) this.context.runtime.upload(this.use(), address, bytes);
  }

  read(offset = 0, length = this.byteLength - offset): Buffer {
    const address = this.#addressOf('read', offset, length);
    // Not from Node's pool, so that a typed array of any kind can be laid over it.
    const bytes = Buffer.allocUnsafeSlow(length);
    if (length > 0) this.context.runtime.download(this.use(), address, bytes);
    return bytes;
  }

  protected release(): void {
    this.context.runtime.free(this.context.gpu, this.address);
  }

  #addressOf(operation: string, offset: number, length: number): bigint {
    const whole = [offset, length].every((value) => Number.isSafeInteger(value) && value >= 0);
    if (whole && offset + length <= this.byteLength) return this.address + BigInt(offset);
    const expected = `within the allocation's ${this.byteLength} bytes`;
    throw wrongValue(`${operation}: the range`, expected, { offset, length });
  }
}
