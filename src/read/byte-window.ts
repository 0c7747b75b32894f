import type { ByteInput } from './byte-input.js';

const INITIAL_BYTES = 2 << 20;
/** A read takes more than was asked for: little after a jump, and more with each that follows. */
const MIN_READ_AHEAD_BYTES = 4 << 10;
const MAX_READ_AHEAD_BYTES = 128 << 10;

/**
 * A window that slides forward over an input. Its one buffer is reused, so that a reading makes no
 * garbage and copies almost nothing. `fill` invalidates `bytes`, `view`, `start` and all slices.
 */
export class ByteWindow {
  bytes: Buffer;
  view: DataView;
  /** The index in `bytes` of the byte at `position`. */
  start = 0;
  /** The offset in the input. */
  position = 0;
  private end = 0;
  private readAhead = MIN_READ_AHEAD_BYTES;
  private exhausted = false;

  constructor(readonly input: ByteInput) {
    this.bytes = Buffer.allocUnsafeSlow(Math.min(INITIAL_BYTES, input.size ?? INITIAL_BYTES));
    this.view = new DataView(this.bytes.buffer);
  }

  get available(): number {
    return this.end - this.start;
  }

  /** `length` available bytes, `offset` bytes after the position. */
  slice(offset: number, length: number): Uint8Array {
    return new Uint8Array(this.bytes.buffer, this.start + offset, length);
  }

  /** Makes `length` bytes available, or all that are left; resolves with whether it is enough. */
  async fill(length: number): Promise<boolean> {
    const left = (this.input.size ?? Infinity) - this.position;
    // What is read ahead is later moved, which a long read has no need to pay for.
    const ahead = length < MAX_READ_AHEAD_BYTES / 2 ? this.readAhead : MIN_READ_AHEAD_BYTES;
    const wanted = Math.min(length + ahead, left);
    this.readAhead = Math.min(2 * this.readAhead, MAX_READ_AHEAD_BYTES);
    while (this.available < Math.min(length, left) && !this.exhausted) {
      this.makeRoom(wanted);
      const into = this.bytes.subarray(this.end, this.start + wanted);
      const count = await this.input.read(into, this.position + this.available);
      this.exhausted = count === 0;
      this.end += count;
    }
    return this.available >= length;
  }

  private makeRoom(length: number): void {
    const { available } = this;
    // Moving to the front keeps the buffer in cache. A move must be paid for by bytes consumed, or
    // else buy room for half as many again, so that a reading stays linear whatever it asks for.
    const cheap = available <= 2 * this.start;
    if (this.start + length <= this.bytes.length && (!cheap || this.start === 0)) return;
    const fits = cheap && length <= this.bytes.length;
    const target = fits ? this.bytes : Buffer.allocUnsafeSlow(Math.ceil(length * 1.5));
    this.bytes.copy(target, 0, this.start, this.end);
    if (!fits) this.view = new DataView(target.buffer);
    this.bytes = target;
    this.start = 0;
    this.end = available;
  }

  /** Moves on. Only an input of known size can be advanced past what is available. */
  advance(length: number): void {
    if (length > this.available + MIN_READ_AHEAD_BYTES) this.readAhead = MIN_READ_AHEAD_BYTES;
    this.position += length;
    this.start = Math.min(this.start + length, this.end);
  }

  /** Moves on without holding the bytes, and resolves with whether there were that many. */
  async skip(length: number): Promise<boolean> {
    const { size } = this.input;
    while (length > 0) {
      if (size === undefined && this.available === 0) await this.fill(1);
      const step = Math.min(length, size === undefined ? this.available : size - this.position);
      if (step === 0) return false;
      this.advance(step);
      length -= step;
    }
    return true;
  }

  /** Advances to `lead` bytes before the next `needle`, or to the end if there is none. */
  async seek(needle: Uint8Array, lead: number): Promise<boolean> {
    const span = lead + needle.length;
    while (this.available >= span || (await this.fill(span))) {
      const found = this.bytes.subarray(this.start + lead, this.end).indexOf(needle);
      this.advance(found >= 0 ? found : this.available - span + 1);
      if (found >= 0) return true;
    }
    this.advance(this.available);
    return false;
  }
}
