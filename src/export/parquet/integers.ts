// Parquet's DELTA_BINARY_PACKED encoding of 64-bit integers that are given as pairs of words. It stores
// each value's difference from the one before, less the least difference in its block, in as few bits
// as its miniblock needs. All arithmetic wraps around.
import type { ByteWriter } from 'hyparquet-writer/src/bytewriter.js';

const [MINIBLOCKS, MINIBLOCK] = [8, 128];
const BLOCK = MINIBLOCKS * MINIBLOCK;
/** Flipping this bit makes a signed comparison of two words an unsigned one, and the reverse. */
const SIGN = 1 << 31;

const signedOf = (low: number, high: number): bigint => (BigInt(high) << 32n) | BigInt(low >>> 0);

/** What subtracting the low words `a - b` takes from the high word. */
const borrow = (a: number, b: number): number => Number((a ^ SIGN) < (b ^ SIGN));

const isBelow = (low: number, high: number, otherLow: number, otherHigh: number): boolean =>
  high < otherHigh || (high === otherHigh && (low ^ SIGN) < (otherLow ^ SIGN));

// One block's differences, and one miniblock's bits. Nothing here waits, so all callers share them.
const [deltaLow, deltaHigh] = [new Int32Array(BLOCK), new Int32Array(BLOCK)];
const packed = new Int32Array(2 * MINIBLOCK + 1);

/** As `takeDeltas`, if the values share their high word and differ by less than 2^31, as most do. */
function takeSmallDeltas(
  low: Int32Array,
  high: Int32Array,
  first: number,
  count: number,
): bigint | undefined {
  const shared = high[first - 1];
  let [least, misfit, previous] = [~SIGN, 0, low[first - 1]];
  for (let i = 0, row = first; i < count; i++, row++) {
    const value = low[row];
    const delta = (value - previous) | 0;
    // The difference wrapped if its sign disagrees with the order of the two unsigned values.
    misfit |= (high[row] ^ shared) | (((value ^ previous) & (previous ^ delta)) >> 31);
    if (delta < least) least = delta;
    deltaLow[i] = delta;
    previous = value;
  }
  if (misfit !== 0) return undefined;
  for (let i = 0; i < count; i++) deltaLow[i] -= least;
  deltaLow.fill(0, count);
  deltaHigh.fill(0);
  return BigInt(least);
}

/** Fills in the differences from `first` on, less their least, and returns that. */
function takeDeltas(low: Int32Array, high: Int32Array, first: number, count: number): bigint {
  let [leastLow, leastHigh] = [-1, ~SIGN];
  for (let i = 0, row = first; i < count; i++, row++) {
    deltaLow[i] = low[row] - low[row - 1];
    deltaHigh[i] = high[row] - high[row - 1] - borrow(low[row], low[row - 1]);
    if (isBelow(deltaLow[i], deltaHigh[i], leastLow, leastHigh)) {
      leastLow = deltaLow[i];
      leastHigh = deltaHigh[i];
    }
  }
  for (let i = 0; i < count; i++) {
    deltaHigh[i] -= leastHigh + borrow(deltaLow[i], leastLow);
    deltaLow[i] -= leastLow;
  }
  deltaLow.fill(0, count);
  deltaHigh.fill(0, count);
  return signedOf(leastLow, leastHigh);
}

function widthOf(first: number): number {
  let [low, high] = [0, 0];
  for (let i = first; i < first + MINIBLOCK; i++) {
    low |= deltaLow[i];
    high |= deltaHigh[i];
  }
  return high === 0 ? 32 - Math.clz32(low) : 64 - Math.clz32(high);
}

function putBits(bit: number, word: number): void {
  packed[bit >>> 5] |= word << bit;
  // Two shifts, since one by 32 would shift by 0.
  packed[(bit >>> 5) + 1] |= (word >>> 1) >>> (31 - (bit & 31));
}

function pack(first: number, width: number): Uint8Array {
  packed.fill(0);
  for (let i = 0; i < MINIBLOCK; i++) putBits(i * width, deltaLow[first + i]);
  for (let i = 0; width > 32 && i < MINIBLOCK; i++) putBits(i * width + 32, deltaHigh[first + i]);
  return new Uint8Array(packed.buffer, 0, (MINIBLOCK * width) / 8);
}

/** `uniform` says that all values are equal, which spares looking at them. */
export function writeDeltas(
  out: ByteWriter,
  low: Int32Array,
  high: Int32Array,
  count: number,
  uniform: boolean,
): void {
  for (const field of [BLOCK, MINIBLOCKS, count]) out.appendVarInt(field);
  out.appendZigZag(count > 0 ? signedOf(low[0], high[0]) : 0n);
  const widths = new Uint8Array(MINIBLOCKS);
  for (let first = 1; first < count; first += BLOCK) {
    const length = Math.min(BLOCK, count - first);
    const least = uniform ? 0n : takeSmallDeltas(low, high, first, length);
    out.appendZigZag(least ?? takeDeltas(low, high, first, length));
    for (let i = 0; !uniform && i < MINIBLOCKS; i++) widths[i] = widthOf(i * MINIBLOCK);
    out.appendBytes(widths);
    for (let i = 0; i < MINIBLOCKS; i++)
      if (widths[i] > 0) out.appendBytes(pack(i * MINIBLOCK, widths[i]));
  }
}

/** Widens `extremes`, the two words of a least value and of a greatest, to hold all these values. */
function widen(extremes: Int32Array, low: Int32Array, high: Int32Array, flip: number): void {
  for (let row = 0; row < low.length; row++) {
    const ownLow = low[row];
    const ownHigh = high[row] ^ flip;
    const above = isBelow(extremes[2], extremes[3], ownLow, ownHigh);
    if (!above && !isBelow(ownLow, ownHigh, extremes[0], extremes[1])) continue;
    const at = above ? 2 : 0;
    extremes[at] = ownLow;
    extremes[at + 1] = ownHigh;
  }
}

/** The least and the greatest of one value or more, by which a query skips row groups. */
export function boundsOf(
  low: Int32Array,
  high: Int32Array,
  count: number,
  signed: boolean,
): { min_value: bigint; max_value: bigint } {
  const flip = signed ? 0 : SIGN;
  const extremes = Int32Array.of(low[0], high[0] ^ flip, low[0], high[0] ^ flip);
  widen(extremes, low.subarray(0, count), high, flip);
  const [leastLow, leastHigh, mostLow, mostHigh] = extremes;
  return {
    min_value: signedOf(leastLow, leastHigh ^ flip),
    max_value: signedOf(mostLow, mostHigh ^ flip),
  };
}
