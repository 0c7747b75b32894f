import { F64s, I32s } from '../base/memory.wasm';
import { Sums } from '../base/vectors.wasm';

/** A kernel's id ends in its source, as `kernelId` makes it. */
const SOURCES: u32 = 3;

/** A span in no range has a negative path. test/bench/summary.js protects this. */
export function addByPath(
  sums: Sums,
  paths: I32s,
  kernel: I32s,
  durationNs: F64s,
  count: i32,
): void {
  for (let i = 0; i < count; i++)
    sums.add(paths[i] * SOURCES + ((kernel[i] as u32) % SOURCES), durationNs[i]);
}
