// Lists of busy intervals, four doubles each. These loops run once or twice for every dispatch, so
// they make no objects; test/bench/summary.js protects them.

export const enum Interval {
  Start,
  End,
  /** The kernels that open and close it. */
  First,
  Last,
  SIZE,
}

/** Shared by all merges, which never overlap. */
let spare = new Float64Array(0);

export class IntervalList {
  data = new Float64Array(16 * Interval.SIZE);
  /** In doubles. */
  length = 0;
  private sorted = true;
  /** Whether each interval starts after the one before has ended. */
  private apart = true;

  /** Takes intervals in any order. Call `tidy` before reading them. */
  push(start: number, end: number, kernel: number): void {
    const at = this.length;
    if (at + Interval.SIZE > this.data.length) this.reserve(at + Interval.SIZE);
    const { data } = this;
    if (at > 0 && start <= data[at - Interval.SIZE + Interval.End]) {
      this.apart = false;
      if (start < data[at - Interval.SIZE]) this.sorted = false;
    }
    data[at] = start;
    data[at + Interval.End] = end;
    data[at + Interval.First] = data[at + Interval.Last] = kernel;
    this.length = at + Interval.SIZE;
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
    let out = this.firstEndingAtOrAfter(theirs[from]);
    const ourEnd = this.length - out;
    if (ourEnd === 0) {
      this.reserve(out + theirEnd - from);
      this.data.set(theirs.subarray(from, theirEnd), out);
      this.length = out + theirEnd - from;
      return;
    }
    if (spare.length <= ourEnd) spare = new Float64Array(this.data.length + Interval.SIZE);
    const ours = spare;
    ours.set(this.data.subarray(out, this.length));
    ours[ourEnd] = Infinity;
    this.reserve(this.length + theirEnd - from);
    const { data } = this;
    let reach = -Infinity;
    for (let i = 0, j = from; i < ourEnd || j < theirEnd;) {
      const mine = j === theirEnd || ours[i] <= theirs[j];
      const source = mine ? ours : theirs;
      const at = mine ? i : j;
      if (mine) i += Interval.SIZE;
      else j += Interval.SIZE;
      const end = source[at + Interval.End];
      if (source[at] > reach) {
        data[out] = source[at];
        data[out + Interval.First] = source[at + Interval.First];
        out += Interval.SIZE;
      } else if (end <= reach) continue;
      data[out - Interval.SIZE + Interval.End] = reach = end;
      data[out - Interval.SIZE + Interval.Last] = source[at + Interval.Last];
    }
    this.length = out;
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
