import { Interval, IntervalList } from './intervals.js';
import { Series, type Plot } from './series.js';

const LONGEST_GAPS = 5;

export interface Gap {
  startNs: number;
  durationNs: number;
  /** The kernels either side. */
  before: number;
  after: number;
}

/**
 * The union of intervals that arrive roughly in order, in bounded memory. The latest
 * disjoint intervals stay open to additions; older ones are settled into totals.
 */
export class BusyTime {
  busyNs = 0;
  startNs = Infinity;
  /** The end of all that is settled. */
  endNs = -Infinity;
  gaps = 0;
  readonly longestGaps: Gap[] = [];
  /** False once an interval has arrived after its stretch of time was settled. */
  exact = true;

  private readonly open = new IntervalList();
  private readonly busyByTime = new Series((a, b) => a + b);
  private lastKernel = -1;

  /** `run` must be tidy. */
  add(run: IntervalList): void {
    const { data } = run;
    let from = 0;
    for (; from < run.length && data[from] < this.endNs; from += Interval.SIZE) {
      const end = data[from + Interval.End];
      this.addLate(data[from], Math.min(end, this.endNs));
      if (end <= this.endNs) continue;
      this.open.merge(IntervalList.of(this.endNs, end, data[from + Interval.Last]), 0);
    }
    this.open.merge(run, from);
  }

  /** Takes in another that has never been trimmed. */
  merge(later: BusyTime): void {
    this.add(later.open);
  }

  /** Leaves at least `window` intervals open. Call when no queue has intervals waiting. */
  trim(window: number): void {
    const kept = window * Interval.SIZE;
    if (this.open.length > 1.5 * kept) this.settle(this.open.length - kept);
  }

  finish(): void {
    this.settle(this.open.length);
  }

  /** The busy fraction of each bin. */
  plot(): Plot {
    const plot = this.busyByTime.plot();
    return { ...plot, values: plot.values.map((ns) => (ns || 0) / plot.binNs) };
  }

  private settle(length: number): void {
    if (length === 0) return;
    const { data } = this.open;
    const series = this.busyByTime;
    series.cover(data[0], data[length - Interval.SIZE + Interval.End]);
    if (this.lastKernel < 0) this.startNs = this.endNs = data[0];
    // Each `+` tells V8 that a variable stays a number; without it the loop boxes a double a turn.
    let endNs = +this.endNs;
    let lastKernel = +this.lastKernel;
    let gaps = +this.gaps;
    let shortest = +(this.longestGaps.at(LONGEST_GAPS - 1)?.durationNs ?? 0);
    let binStart = data[0];
    let binEnd = +series.at(binStart).endNs;
    let inBin = 0;
    for (let at = 0; at < length; at += Interval.SIZE) {
      let start = data[at];
      const end = data[at + Interval.End];
      if (start > endNs) gaps++;
      if (start - endNs > shortest) {
        const after = data[at + Interval.First];
        const gap = { startNs: endNs, durationNs: start - endNs, before: lastKernel, after };
        shortest = +this.keepGap(gap);
      }
      while (end > binEnd) {
        this.addBusy(binStart, inBin + Math.max(0, binEnd - start));
        binStart = start = Math.max(start, binEnd);
        binEnd = +series.at(start).endNs;
        inBin = 0;
      }
      inBin += end - start;
      endNs = end;
      // Most of those that follow stay in the bin, after a gap of no note.
      for (let next = at + Interval.SIZE; next < length; next += Interval.SIZE) {
        const nextStart = data[next];
        const nextEnd = data[next + Interval.End];
        if (nextEnd > binEnd || nextStart - endNs > shortest) break;
        gaps++;
        inBin += nextEnd - nextStart;
        endNs = nextEnd;
        at = next;
      }
      lastKernel = data[at + Interval.Last];
    }
    this.addBusy(binStart, inBin);
    Object.assign(this, { endNs, lastKernel, gaps });
    this.open.dropFirst(length);
  }

  private addBusy(atNs: number, busyNs: number): void {
    this.busyByTime.add(atNs, busyNs);
    this.busyNs += busyNs;
  }

  /** Returns the length that the next gap must beat. */
  private keepGap(gap: Gap): number {
    const gaps = this.longestGaps;
    gaps.push(gap);
    gaps.sort((a, b) => b.durationNs - a.durationNs).splice(LONGEST_GAPS);
    return gaps.at(LONGEST_GAPS - 1)?.durationNs ?? 0;
  }

  /** Only each bin's total is left, so a late interval is taken to be idle as often as its bin. */
  private addLate(start: number, end: number): void {
    this.exact = false;
    this.startNs = Math.min(this.startNs, start);
    for (let at = start; at < end;) {
      const bin = this.busyByTime.at(at);
      const until = Math.min(end, bin.endNs);
      const idle = 1 - (bin.value || 0) / (Math.min(bin.endNs, this.endNs) - bin.startNs);
      this.addBusy(at, (until - at) * Math.max(0, idle));
      at = until;
    }
    const gaps = this.longestGaps;
    const covered = gaps.findIndex(
      (gap) => start < gap.startNs + gap.durationNs && end > gap.startNs,
    );
    if (covered >= 0) gaps.splice(covered, 1);
  }
}
