const HIGH = 2 ** 32;
const [ZERO, MINUS] = [0x30, 0x2d];

/** The four digits of each number below 10,000, as a little-endian word. */
const DIGITS = Uint32Array.from({ length: 10_000 }, (_, n) =>
  Buffer.from(String(n).padStart(4, '0')).readUint32LE(),
);

/** The most that `integer` writes. */
export const MAX_INTEGER_BYTES = 24;

/** Text as bytes, written with no string for a number. The caller reserves room first. */
export class TextBuffer {
  length = 0;
  private buffer = Buffer.alloc(0);
  private view = new DataView(this.buffer.buffer);

  reserve(count: number): void {
    if (this.length + count <= this.buffer.length) return;
    const larger = Buffer.allocUnsafeSlow(2 * (this.length + count));
    larger.set(this.buffer.subarray(0, this.length));
    [this.buffer, this.view] = [larger, new DataView(larger.buffer)];
  }

  bytes(bytes: Uint8Array): void {
    const { buffer, length } = this;
    // Below this size a loop is quicker than a call.
    if (bytes.length > 16) buffer.set(bytes, length);
    else for (let i = 0; i < bytes.length; i++) buffer[length + i] = bytes[i];
    this.length = length + bytes.length;
  }

  /** The 64-bit integer that has these words. */
  integer(low: number, high: number, signed: boolean): void {
    if (high === 0 && low >= 0 && low < 1e8) return this.leading(low);
    if (signed && high < 0) {
      this.buffer[this.length++] = MINUS;
      return this.integer(-low | 0, low === 0 ? -high | 0 : ~high, false);
    }
    // A double gives the quotient to within 1, and the low word then gives the remainder exactly.
    let above = Math.floor(((high >>> 0) * HIGH + (low >>> 0)) / 1e8);
    let rest = (low - Math.imul(above, 1e8)) | 0;
    if (rest < 0 || rest >= 1e8) {
      const error = rest < 0 ? -1 : 1;
      above += error;
      rest -= error * 1e8;
    }
    if (above < 1e8) this.leading(above | 0);
    else {
      const top = (above / 1e8) | 0;
      this.leading(top);
      this.eightDigits((above - top * 1e8) | 0);
    }
    this.eightDigits(rest);
  }

  /** Hands over a copy of all that was written. */
  take(): Uint8Array {
    const taken = Buffer.from(this.buffer.subarray(0, this.length));
    this.length = 0;
    return taken;
  }

  /** Below 10^8, with no leading zeros. */
  private leading(value: number): void {
    if (value < 10) {
      this.buffer[this.length++] = ZERO + value;
      return;
    }
    const upper = (value / 1e4) | 0;
    const first = upper || value;
    const zeros = first < 10 ? 3 : first < 100 ? 2 : first < 1000 ? 1 : 0;
    this.view.setUint32(this.length, DIGITS[first] >>> (8 * zeros), true);
    this.length += 4 - zeros;
    if (upper === 0) return;
    this.view.setUint32(this.length, DIGITS[value - upper * 1e4], true);
    this.length += 4;
  }

  private eightDigits(value: number): void {
    const upper = (value / 1e4) | 0;
    this.view.setUint32(this.length, DIGITS[upper], true);
    this.view.setUint32(this.length + 4, DIGITS[value - upper * 1e4], true);
    this.length += 8;
  }
}
