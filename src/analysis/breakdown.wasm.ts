// test/bench/summary.js protects this.
import { KeyTable, rowOf } from '../base/key-table.wasm';
import { F64s, I32s, larger } from '../base/memory.wasm';

/** A new key gets a row each time those without have had this share of all the time. */
const ADMITTED_SHARE: f64 = 1.0 / 4096;

/**
 * Places new keys once a `Breakdown` is full. Making a row for each only to fold it would take most of
 * the time. One that matters soon gets its own, and the others go straight to their coarser key's, if
 * that has a row.
 */
@unmanaged
export class Crowd {
  /** Roughly all time so far, and that of keys without a row since one last got one. */
  private totalNs: f64;
  private refusedNs: f64 = 0;
  private readonly folded: i32;

  constructor(folded: i32, totalNs: f64) {
    this.folded = folded;
    this.totalNs = totalNs;
  }

  /** Fills in the `ids` that are -1. */
  place(
    table: KeyTable,
    a: I32s,
    b: I32s,
    c: I32s,
    d: I32s,
    e: I32s,
    f: I32s,
    g: I32s,
    h: I32s,
    durationNs: F64s,
    ids: I32s,
    count: i32,
  ): void {
    for (let i = 0; i < count; i++) {
      const ns = larger(0, durationNs[i]);
      this.totalNs += ns;
      if (ids[i] >= 0) continue;
      this.refusedNs += ns;
      let id = -1;
      if (this.refusedNs > ADMITTED_SHARE * this.totalNs) this.refusedNs = 0;
      else id = table.find(i32x4(a[i], b[i], this.folded, 0), i32x4.splat(0));
      ids[i] = id >= 0 ? id : table.number(rowOf(a, b, c, d, i), rowOf(e, f, g, h, i));
    }
  }
}
