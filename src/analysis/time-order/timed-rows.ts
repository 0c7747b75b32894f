import { sortByKey } from '../../base/sorted-order.js';

/** Rows of numbers, each of which starts with a time. They are looked up by that time. */
export class TimedRows {
  data = new Float64Array(0);
  /** In numbers, not rows. */
  length = 0;
  private sorted = true;
  private cursor = 0;

  constructor(readonly stride: number) {}

  get count(): number {
    return this.length / this.stride;
  }

  /** Adds a row with this time, and returns where it starts in `data`. */
  push(ns: number): number {
    const at = this.length;
    if (at === this.data.length) {
      const old = this.data;
      (this.data = new Float64Array(2 * at + 4 * this.stride)).set(old);
    }
    if (at > 0 && ns < this.data[at - this.stride]) this.sorted = false;
    this.data[at] = ns;
    this.length += this.stride;
    return at;
  }

  append({ data, length, stride }: TimedRows): void {
    for (let from = 0; from < length; from += stride) {
      const at = this.push(data[from]);
      this.data.set(data.subarray(from, from + stride), at);
    }
  }

  /** Where the last row at or before `ns` starts, or `-stride`. Rising times cost least. */
  seek(ns: number): number {
    if (!this.sorted) this.sort();
    const { data, stride, length } = this;
    let at = this.cursor;
    if (at < length && data[at] <= ns) {
      for (const end = at + 4 * stride; at < end; at += stride) {
        if (at + stride === length || data[at + stride] > ns) return (this.cursor = at);
      }
    }
    let [low, high] = [0, this.count];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (data[middle * stride] <= ns) low = middle + 1;
      else high = middle;
    }
    this.cursor = Math.max(0, low - 1) * stride;
    return (low - 1) * stride;
  }

  hasBetween(fromNs: number, toNs: number): boolean {
    const at = this.seek(toNs);
    return at >= 0 && this.data[at] >= fromNs;
  }

  /** The time of the row after the one at `at`, or infinity. */
  nextNs(at: number): number {
    return at + this.stride < this.length ? this.data[at + this.stride] : Infinity;
  }

  /** Forgets the rows before `ns` but for the last `spared`, and any more that exceed `most`. */
  forget(ns: number, spared: number, most: number): void {
    const before = this.seek(ns) / this.stride + 1;
    const from = Math.max(0, before - spared, this.count - most) * this.stride;
    this.data.copyWithin(0, from, this.length);
    this.length -= from;
    if (this.data.length > 8 * this.length) this.data = this.data.slice(0, this.length);
  }

  private sort(): void {
    const { stride, count } = this;
    const old = this.data.slice(0, this.length);
    const order = Int32Array.from({ length: count }, (_, row) => row * stride);
    sortByKey(old, order, count);
    for (let row = 0; row < count; row++) {
      for (let i = 0; i < stride; i++) this.data[row * stride + i] = old[order[row] + i];
    }
    this.sorted = true;
  }
}
