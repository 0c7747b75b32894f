const HIGH = 2 ** 32;
const MINUS = 0x2d;

/** The four digits of each number below 10,000, as a little-endian word. */
const DIGITS = Int32Array.from({ length: 10_000 }, (_, n) =>
  Buffer.from(String(n).padStart(4, '0')).readInt32LE(),
);

/** The most that `putInteger` writes. */
export const MAX_INTEGER_BYTES = 24;

// Each `put` function writes at `at` and returns where it ended. It may spoil the next three bytes.
// They are not methods, so that a caller's loop keeps its place in a register.

/** A number below 10^8, with no leading zeros. */
function putLeading(view: DataView, at: number, value: number): number {
  const upper = (value / 1e4) | 0;
  const first = upper || value;
  const zeros = first < 10 ? 3 : first < 100 ? 2 : first < 1000 ? 1 : 0;
  view.setInt32(at, DIGITS[first] >> (8 * zeros), true);
  if (upper === 0) return at + 4 - zeros;
  view.setInt32(at + 4 - zeros, DIGITS[value - upper * 1e4], true);
  return at + 8 - zeros;
}

function putEightDigits(view: DataView, at: number, value: number): number {
  const upper = (value / 1e4) | 0;
  view.setInt32(at, DIGITS[upper], true);
  view.setInt32(at + 4, DIGITS[value - upper * 1e4], true);
  return at + 8;
}

/** An unsigned 64-bit integer of 10^8 or more. */
function putLong(view: DataView, at: number, low: number, high: number): number {
  // A double gives the quotient to within 1, and the low word then gives the remainder exactly.
  let above = Math.floor(((high >>> 0) * HIGH + (low >>> 0)) / 1e8);
  let rest = (low - Math.imul(above, 1e8)) | 0;
  if (rest < 0 || rest >= 1e8) {
    const error = rest < 0 ? -1 : 1;
    above += error;
    rest -= error * 1e8;
  }
  if (above < 1e8) return putEightDigits(view, putLeading(view, at, above | 0), rest);
  const top = (above / 1e8) | 0;
  const middle = (above - top * 1e8) | 0;
  return putEightDigits(view, putEightDigits(view, putLeading(view, at, top), middle), rest);
}

/** The 64-bit integer that has these words. */
export function putInteger(
  view: DataView,
  at: number,
  low: number,
  high: number,
  signed: boolean,
): number {
  if (signed && high < 0) {
    view.setUint8(at++, MINUS);
    high = low === 0 ? -high | 0 : ~high;
    low = -low | 0;
  }
  const short = high === 0 && low >= 0 && low < 1e8;
  return short ? putLeading(view, at, low) : putLong(view, at, low, high);
}

/** Text as UTF-8 in 32-bit words, after a word that has its length in bytes. */
export function wordsOfText(text: string): Int32Array {
  const length = Buffer.byteLength(text);
  const words = new Int32Array(1 + Math.ceil(length / 4));
  words[0] = length;
  Buffer.from(words.buffer).write(text, 4);
  return words;
}

/** A text from `wordsOfText`. Copying words is quicker than copying bytes, or than a call of `set`. */
export function putText(view: DataView, at: number, text: Int32Array): number {
  for (let i = 1; i < text.length; i++) view.setInt32(at + 4 * (i - 1), text[i], true);
  return at + text[0];
}

/** Text as bytes, written with no string for a number. */
export class TextBuffer {
  length = 0;
  private buffer = Buffer.alloc(0);
  private view = new DataView(this.buffer.buffer);

  /** Makes room for `count` more bytes, and returns the view to put them in. */
  reserve(count: number): DataView {
    if (this.length + count + 4 > this.buffer.length) {
      const larger = Buffer.allocUnsafeSlow(2 * (this.length + count + 4));
      larger.set(this.buffer.subarray(0, this.length));
      [this.buffer, this.view] = [larger, new DataView(larger.buffer)];
    }
    return this.view;
  }

  text(text: Int32Array): void {
    this.length = putText(this.reserve(text[0]), this.length, text);
  }

  integer(low: number, high: number, signed: boolean): void {
    this.length = putInteger(this.reserve(MAX_INTEGER_BYTES), this.length, low, high, signed);
  }

  /** Hands over a copy of all that was written. */
  take(): Buffer {
    const taken = Buffer.from(this.buffer.subarray(0, this.length));
    this.length = 0;
    return taken;
  }
}
