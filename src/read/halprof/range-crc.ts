// CRC-32s of overlapping ranges in constant time each. Damage can hold any number of things that
// look like the start of a long chunk; checking each from scratch would take quadratic time.
import { crc32 } from 'node:zlib';
import type { ByteWindow } from '../byte-window.js';

const POLYNOMIAL = 0xedb88320;
const MARK_BYTES = 1024;

/** The product of two polynomials modulo CRC-32's, in its reflected bit order. */
function multiply(a: number, b: number): number {
  let product = 0;
  for (; a !== 0; a <<= 1) {
    if (a & 0x80000000) product ^= b;
    b = (b >>> 1) ^ (b & 1 ? POLYNOMIAL : 0);
  }
  return product;
}

/** What `crc` contributes to the CRC of the same bytes followed by `length` more. */
function shift(crc: number, length: number): number {
  for (let power = 0x00800000; length > 0; length >>>= 1, power = multiply(power, power)) {
    if (length & 1) crc = multiply(power, crc);
  }
  return crc;
}

/** Keeps the running CRC of a window's bytes at regular marks, for as long as ranges overlap. */
export class RangeCrc {
  /** The input offset of `marks[0]`. */
  private base = 0;
  private marks: number[] = [];

  constructor(private readonly window: ByteWindow) {}

  /** As `crc32(window.slice(offset, length), seed)`. Ranges must come in order of their start. */
  of(offset: number, length: number, seed: number): number {
    const { window } = this;
    const sum = (from: number, to: number, crc: number): number =>
      to > from ? crc32(window.slice(from - window.position, to - from), crc) : crc;
    const start = window.position + offset;
    const end = start + length;
    let first = Math.ceil((start - this.base) / MARK_BYTES);
    if (first >= this.marks.length) {
      [this.base, this.marks, first] = [start, [0], 0];
    } else if (first * 2 > this.marks.length) {
      [this.base, this.marks, first] = [this.base + first * MARK_BYTES, this.marks.slice(first), 0];
    }
    const { base, marks } = this;
    const at = (mark: number): number => base + mark * MARK_BYTES;
    const last = Math.floor((end - base) / MARK_BYTES);
    if (last <= first) return sum(start, end, seed);
    for (let i = marks.length; i <= last; i++) marks.push(sum(at(i - 1), at(i), marks[i - 1]));
    const head = sum(start, at(first), seed);
    const middle = shift(head ^ marks[first], at(last) - at(first)) ^ marks[last];
    return sum(at(last), end, middle >>> 0);
  }
}
