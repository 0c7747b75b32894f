import { dispose, I32s, List } from '../../base/memory.wasm';
import { sortByFirstField } from '../../base/sort.wasm';

/** A call; or from `ns` on, the label of a thread's innermost range; or only a time. */
@unmanaged
export class TimedRow {
  ns!: f64;
  endNs!: f64;
  label!: i32;
  effects!: i32;
}

/** Rows that are looked up by their time. */
@unmanaged
export class TimedRows {
  readonly rows: List<TimedRow> = new List<TimedRow>();
  private cursor: i32 = 0;
  private firstAdded: i32 = 0;
  private sorted: bool = true;

  /** Its other fields are not set. */
  @inline
  push(ns: f64): TimedRow {
    const rows = this.rows;
    if (rows.length > 0 && ns < rows.at(rows.length - 1).ns) this.sorted = false;
    const row = rows.push();
    row.ns = ns;
    return row;
  }

  add(ns: f64, label: i32): void {
    this.push(ns).label = label;
  }

  /** These three make it a `ByteList`. */
  bytesAt(): usize {
    return changetype<usize>(this.rows.at(0));
  }

  byteLength(): i32 {
    return this.rows.byteLength();
  }

  addBytes(bytes: i32): usize {
    this.firstAdded = this.rows.length;
    return this.rows.addBytes(bytes);
  }

  /** Must follow `addBytes`. Replaces the label of each new row by its entry in `labels`. */
  relabelAdded(labels: I32s): void {
    const rows = this.rows;
    for (let i = this.firstAdded; i < rows.length; i++) {
      const row = rows.at(i);
      row.label = labels[row.label];
      if (i > 0 && row.ns < rows.at(i - 1).ns) this.sorted = false;
    }
  }

  /** The last row at or before `ns`, or -1. Rising times cost least. */
  seek(ns: f64): i32 {
    const rows = this.rows;
    if (!this.sorted) sortByFirstField(rows);
    this.sorted = true;
    let low = 0;
    let high = rows.length;
    if (this.cursor < high && rows.at(this.cursor).ns <= ns) {
      low = this.cursor + 1;
      for (let leap = 1; low + leap <= high; leap *= 2) {
        if (rows.at(low + leap - 1).ns > ns) high = low + leap - 1;
        else low += leap;
      }
    }
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (rows.at(middle).ns <= ns) low = middle + 1;
      else high = middle;
    }
    this.cursor = max(0, low - 1);
    return low - 1;
  }

  hasBetween(fromNs: f64, toNs: f64): bool {
    const at = this.seek(toNs);
    return at >= 0 && this.rows.at(at).ns >= fromNs;
  }

  /** The time of the row after the one at `at`, or infinity. */
  @inline
  nextNs(at: i32): f64 {
    return at + 1 < this.rows.length ? this.rows.at(at + 1).ns : Infinity;
  }

  /** Forgets the rows before `ns` but for the last `spared`, and any more that exceed `most`. */
  forget(ns: f64, spared: i32, most: i32): void {
    const count = max(0, max(this.seek(ns) + 1 - spared, this.rows.length - most));
    this.rows.dropFirst(count);
  }

  free(): void {
    this.rows.free();
    dispose(this);
  }
}
