// test/bench/summary.js protects this.
import { F64s } from '../base/memory.wasm';

/** 2^64 divided by the golden ratio. */
const MIXER = ((0x9e3779b9 as u64) << 32) | 0x7f4a7c15;

/** Spreads a time over 30 bits. */
export function hashOfTime(ns: f64): i32 {
  const mixed = reinterpret<u64>(ns) * MIXER;
  return (((mixed ^ (mixed >> 32)) * MIXER) >> 34) as i32;
}

/** The first time from `from` on whose hash is below `limit`, or `count`. `otherwise` stands in for NaN. */
export function firstHashBelow(
  times: F64s,
  otherwise: F64s,
  limit: i32,
  from: i32,
  count: i32,
): i32 {
  for (let i = from; i < count; i++) {
    const ns = isNaN(times[i]) ? otherwise[i] : times[i];
    if (hashOfTime(ns) < limit && !isNaN(ns)) return i;
  }
  return count;
}
