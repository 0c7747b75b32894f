/** Memory that a reader lends out for one chunk at a time. */
export class ScratchBuffer {
  private buffer = new ArrayBuffer(0);

  /** `length` 8-byte-aligned bytes, zero or as last left, which the next call takes back. */
  take(length: number): Uint8Array {
    if (length > this.buffer.byteLength) this.buffer = new ArrayBuffer(Math.ceil(length * 1.25));
    return new Uint8Array(this.buffer, 0, length);
  }
}
