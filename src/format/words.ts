// 64-bit fields, read from the two 32-bit words at `at` without making a bigint.
import type { Payload } from './record-codec.js';

const HIGH = 2 ** 32;

/** A 64-bit value, split so that others can be measured from it exactly. */
export interface Base {
  low: number;
  high: number;
}

export const baseOf = (value: bigint): Base => ({
  low: Number(value & 0xffffffffn),
  high: Number(value >> 32n),
});

export const isZero = (words: Uint32Array, at: number): boolean =>
  (words[at] | words[at + 1]) === 0;

/** Rounds above 2^53, so it is for sizes and counts. */
export const magnitude = (words: Uint32Array, at: number): number =>
  words[at + 1] * HIGH + words[at];

export const ticksSince = (words: Uint32Array, at: number, base: Base): number =>
  (words[at + 1] - base.high) * HIGH + (words[at] - base.low);

/** Host times are signed. */
export const nsSince = (words: Uint32Array, at: number, base: Base): number =>
  ((words[at + 1] | 0) - base.high) * HIGH + (words[at] - base.low);

export const difference = (words: Uint32Array, from: number, to: number): number =>
  (words[to + 1] - words[from + 1]) * HIGH + (words[to] - words[from]);

/** The same for two host times. */
export const nsBetween = (words: Uint32Array, from: number, to: number): number =>
  ((words[to + 1] | 0) - (words[from + 1] | 0)) * HIGH + (words[to] - words[from]);

export const unsignedAt = (words: Uint32Array, at: number): bigint =>
  words[at + 1] === 0 ? BigInt(words[at]) : (BigInt(words[at + 1]) << 32n) | BigInt(words[at]);

/** An id as a `Map` key: a number where that is exact. */
export const keyAt = (words: Uint32Array, at: number): number | bigint =>
  words[at + 1] < 2 ** 21 ? magnitude(words, at) : unsignedAt(words, at);

/** For `for (let at = 0; at < end; at += step)` over a chunk's records. */
export function wordsOf({ bytes, count, stride }: Payload): {
  words: Uint32Array;
  step: number;
  end: number;
} {
  const step = stride >>> 2;
  const end = count * step;
  return { words: new Uint32Array(bytes.buffer, end && bytes.byteOffset, end), step, end };
}
