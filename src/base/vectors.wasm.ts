// Loops over whole arrays. test/bench/summary.js protects them.
import { F64s, I32s, List } from './memory.wasm';

/** It may fill up to three more. */
export function fill(values: I32s, value: i32, from: i32, to: i32): void {
  const four = i32x4.splat(value);
  for (let i = from; i < to; i += 4) values.setVector(i, four);
}

/** Sets each of the first `count` to its index. */
export function fillWithIndices(values: I32s, count: i32): void {
  let four = i32x4(0, 1, 2, 3);
  for (let i = 0; i < count; i += 4, four = i32x4.add(four, i32x4.splat(4)))
    values.setVector(i, four);
}

/** The first index from `from` on that does not have `value`, or `count`. */
export function firstOther(values: I32s, value: i32, from: i32, count: i32): i32 {
  const four = i32x4.splat(value);
  for (let i = from; i < count; i += 4) {
    const others = i32x4.bitmask(i32x4.ne(values.vector(i), four));
    if (others) return min(i + ctz(others), count);
  }
  return count;
}

/** Sets `into` to `value` for as long as `a` and `b` stay as they are at `from`, and returns where that ends. */
export function fillWhileSame(
  a: I32s,
  b: I32s,
  into: I32s,
  value: i32,
  from: i32,
  count: i32,
): i32 {
  const firstA = i32x4.splat(a[from]);
  const firstB = i32x4.splat(b[from]);
  for (let i = from; i < count; i += 4) {
    into.setVector(i, i32x4.splat(value));
    const others = v128.or(i32x4.ne(a.vector(i), firstA), i32x4.ne(b.vector(i), firstB));
    if (v128.any_true(others)) return min(i + ctz(i32x4.bitmask(others)), count);
  }
  return count;
}

/** How many of the 64-bit values in these two columns of words are 0. */
export function countZeros(low: I32s, high: I32s, count: i32): i32 {
  let zeros = 0;
  for (let i = 0; i < count; i += 4) {
    const found = i32x4.bitmask(i32x4.eq(v128.or(low.vector(i), high.vector(i)), i32x4.splat(0)));
    zeros += popcnt(found & ((1 << min(4, count - i)) - 1));
  }
  return zeros;
}

/** How many low bits it takes to hold all in which any value differs from the first. */
export function varyingBits(values: I32s, count: i32): i32 {
  const first = i32x4.splat(values[0]);
  let bits = i32x4.splat(0);
  let i = 0;
  for (; i + 4 <= count; i += 4) bits = v128.or(bits, v128.xor(values.vector(i), first));
  bits = v128.or(bits, v128.shuffle<u32>(bits, bits, 2, 3, 0, 1));
  let all = i32x4.extract_lane(bits, 0) | i32x4.extract_lane(bits, 1);
  for (; i < count; i++) all |= values[i] ^ values[0];
  return 32 - clz(all);
}

/** Writes a square of four by four words mirrored, in rows that are `step` bytes apart. */
export function transpose(a: v128, b: v128, c: v128, d: v128, to: usize, step: usize): void {
  const abLow = v128.shuffle<u32>(a, b, 0, 4, 1, 5);
  const abHigh = v128.shuffle<u32>(a, b, 2, 6, 3, 7);
  const cdLow = v128.shuffle<u32>(c, d, 0, 4, 1, 5);
  const cdHigh = v128.shuffle<u32>(c, d, 2, 6, 3, 7);
  v128.store(to, v128.shuffle<u64>(abLow, cdLow, 0, 2));
  v128.store(to + step, v128.shuffle<u64>(abLow, cdLow, 1, 3));
  v128.store(to + 2 * step, v128.shuffle<u64>(abHigh, cdHigh, 0, 2));
  v128.store(to + 3 * step, v128.shuffle<u64>(abHigh, cdHigh, 1, 3));
}

/** The first index that has NaN, or `count`. */
export function firstNaN(values: F64s, count: i32): i32 {
  for (let i = 0; i < count; i += 2) {
    const found = i64x2.bitmask(f64x2.ne(values.vector(i), values.vector(i)));
    if (found) return min(i + ctz(found), count);
  }
  return count;
}

/** These two set `into[i]` to `values[indices[i]]`. */
export function gatherInts(values: I32s, indices: I32s, into: I32s, count: i32): void {
  for (let i = 0; i < count; i++) into[i] = values[indices[i]];
}

export function gatherFloats(values: F64s, indices: I32s, into: F64s, count: i32): void {
  for (let i = 0; i < count; i++) into[i] = values[indices[i]];
}

@unmanaged
export class Sum {
  count!: f64;
  total!: f64;
}

/** A count and a total for each id, from 0. */
@unmanaged
export class Sums {
  private readonly sums: List<Sum> = new List<Sum>();

  constructor() {}

  /** It moves when a higher id is added. */
  of(id: i32): Sum {
    return this.sums.ensure(id);
  }

  /** Leaves out a negative id, and NaN. */
  @inline
  add(id: i32, value: f64): void {
    if (id < 0 || isNaN(value)) return;
    const sum = this.sums.ensure(id);
    sum.count += 1;
    sum.total += value;
  }

  addAll(ids: I32s, values: F64s, count: i32): void {
    for (let i = 0; i < count; i++) this.add(ids[i], values[i]);
  }

  /** Adds `count` values that make `total`. */
  addMany(id: i32, count: f64, total: f64): void {
    const sum = this.sums.ensure(id);
    sum.count += count;
    sum.total += total;
  }

  clear(): void {
    this.sums.length = 0;
  }
}
