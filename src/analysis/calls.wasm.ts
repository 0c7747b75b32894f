import { F64s, I32s, wideAt } from '../base/memory.wasm';

/** A call that ends before it starts took no time. test/bench/summary.js protects this. */
export function durationsOfCalls(
  startLow: I32s,
  startHigh: I32s,
  endLow: I32s,
  endHigh: I32s,
  into: F64s,
  count: i32,
): void {
  for (let i = 0; i < count; i++)
    into[i] = max<i64>(0, wideAt(endLow, endHigh, i) - wideAt(startLow, startHigh, i)) as f64;
}
