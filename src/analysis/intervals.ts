// Lists of busy intervals, four doubles each. These loops run once or twice for every dispatch, so
// they make no objects; test/bench/summary.js protects them.
import type { Spans } from '../model/spans.js';

export const enum Interval {
  Start,
  End,
  /** The kernels that open and close it. */
  First,
  Last,
  SIZE,
}

const NO_DATA = new Float64Array(0);
/** Shared by all merges, which never overlap. */
let spare = new Float64Array(0);

/**
 * Writes the union of the lists at `both[0]` and `both[second]` to `into[out]`, and returns where it
 * ends. Which list is next is a coin toss, so it is found by arithmetic and not by a branch.
 */
function unite(both: Float64Array, second: number, into: Float64Array, out: number): number {
  let i = 0;
  let j = second;
  /** The interval that reaches furthest so far. */
  let last = -1;
  for (;;) {
    const mine = (0 - Number(both[i] <= both[j])) | 0;
    const at = (i & mine) | (j & ~mine);
    i += Interval.SIZE & mine;
    j += Interval.SIZE & ~mine;
    const start = both[at];
    if (last >= 0) {
      const reach = both[last + Interval.End];
      if (start <= reach) {
        last ^= (last ^ at) & (0 - Number(both[at + Interval.End] > reach));
        continue;
      }
      into[out + Interval.End] = reach;
      into[out + Interval.Last] = both[last + Interval.Last];
      out += Interval.SIZE;
    }
    if (start === Infinity) return out;
    into[out] = start;
    into[out + Interval.First] = both[at + Interval.First];
    last = at;
  }
}

export class IntervalList {
  data = NO_DATA;
  /** In doubles. */
  length = 0;
  private sorted = true;
  /** Whether each interval starts after the one before has ended. */
  private apart = true;

  static of(start: number, end: number, kernel: number): IntervalList {
    const list = new IntervalList();
    list.data = Float64Array.of(start, end, kernel, kernel);
    list.length = Interval.SIZE;
    return list;
  }

  /** Takes the spans `order[from]` to `order[to - 1]`, in any order. Call `tidy` before reading. */
  pushAll({ startNs, endNs, kernel }: Spans, order: Int32Array, from: number, to: number): void {
    let at = this.length;
    this.reserve(at + (to - from) * Interval.SIZE);
    const { data } = this;
    let lastEnd = -Infinity;
    if (at > 0) lastEnd = data[at - Interval.SIZE + Interval.End];
    for (let next = from; next < to; next++, at += Interval.SIZE) {
      const i = order[next];
      const start = startNs[i];
      if (start <= lastEnd) {
        this.apart = false;
        if (start < data[at - Interval.SIZE]) this.sorted = false;
      }
      data[at] = start;
      data[at + Interval.End] = lastEnd = endNs[i];
      data[at + Interval.First] = data[at + Interval.Last] = kernel[i];
    }
    this.length = at;
  }

  /** Sorts the list, and joins the intervals that touch. */
  tidy(): void {
    if (!this.sorted) this.sort();
    if (!this.apart) this.join();
    this.sorted = this.apart = true;
  }

  /** Makes this list its union with `other` from position `from`. Both must be tidy. */
  merge(other: IntervalList, from: number): void {
    const { data: theirs, length: theirEnd } = other;
    if (from === theirEnd) return;
    const out = this.firstEndingAtOrAfter(theirs[from]);
    const ourEnd = this.length - out;
    if (ourEnd === 0) {
      this.reserve(out + theirEnd - from);
      this.data.set(theirs.subarray(from, theirEnd), out);
      this.length = out + theirEnd - from;
      return;
    }
    // Both go in one array, each closed by an interval that never starts.
    const second = ourEnd + Interval.SIZE;
    const end = second + theirEnd - from;
    if (spare.length <= end) spare = new Float64Array(Math.ceil(1.25 * end) + Interval.SIZE);
    spare.set(this.data.subarray(out, this.length));
    spare.set(theirs.subarray(from, theirEnd), second);
    spare[ourEnd] = spare[end] = Infinity;
    this.reserve(this.length + theirEnd - from);
    this.length = unite(spare, second, this.data, out);
  }

  dropFirst(length: number): void {
    this.data.copyWithin(0, length, this.length);
    this.length -= length;
  }

  private firstEndingAtOrAfter(ns: number): number {
    let [low, high] = [0, this.length / Interval.SIZE];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.data[middle * Interval.SIZE + Interval.End] < ns) low = middle + 1;
      else high = middle;
    }
    return low * Interval.SIZE;
  }

  private reserve(length: number): void {
    if (length <= this.data.length) return;
    const data = new Float64Array(Math.max(length, Math.ceil(1.5 * this.data.length)));
    data.set(this.data.subarray(0, this.length));
    this.data = data;
  }

  private join(): void {
    const { data, length } = this;
    let last = 0;
    for (let at = +Interval.SIZE; at < length; at += Interval.SIZE) {
      if (data[at] > data[last + Interval.End]) {
        last += Interval.SIZE;
        data[last] = data[at];
        data[last + Interval.First] = data[at + Interval.First];
      } else if (data[at + Interval.End] <= data[last + Interval.End]) continue;
      data[last + Interval.End] = data[at + Interval.End];
      data[last + Interval.Last] = data[at + Interval.Last];
    }
    this.length = last + Interval.SIZE;
  }

  /** Input is nearly in order as a rule, which suits an insertion sort. */
  private sort(): void {
    const { data, length } = this;
    let moves = 4 * length;
    for (let next = +Interval.SIZE; next < length; next += Interval.SIZE) {
      for (let at = next; at > 0 && data[at] < data[at - Interval.SIZE]; at -= Interval.SIZE) {
        for (let i = at; i < at + Interval.SIZE; i++) {
          const value = data[i];
          data[i] = data[i - Interval.SIZE];
          data[i - Interval.SIZE] = value;
        }
        moves--;
      }
      if (moves < 0) return this.sortAnyOrder();
    }
  }

  private sortAnyOrder(): void {
    const old = this.data.slice(0, this.length);
    const order = Array.from({ length: old.length / Interval.SIZE }, (_, i) => i * Interval.SIZE);
    order.sort((a, b) => old[a] - old[b]);
    order.forEach((from, index) => {
      for (let i = 0; i < +Interval.SIZE; i++) this.data[index * Interval.SIZE + i] = old[from + i];
    });
  }
}
