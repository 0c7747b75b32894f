import { appendBytes, bytesOf, type Arena } from '../base/arena.js';
import { Series, type Plot } from './series.js';
import { Intervals } from './wasm.generated.js';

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
  /** Where intervals are added. */
  readonly intervals: Intervals;
  busyNs = 0;
  startNs = Infinity;
  /** The end of all that is settled. */
  endNs = -Infinity;
  gaps = 0;
  readonly longestGaps: Gap[] = [];
  /** False once an interval has arrived after its stretch of time was settled. */
  exact = true;

  private readonly busyByTime = new Series((a, b) => a + b);
  private lastKernel = -1;

  constructor(arena: Arena, id: number) {
    this.intervals = Intervals.make(arena, id);
  }

  /** Gives up its intervals, none of which may be settled. They last until it is next used. */
  takeIntervals(): Uint8Array {
    this.admitLate();
    const bytes = bytesOf(this.intervals);
    this.intervals.clearOpen();
    return bytes;
  }

  /** Gives back memory, if it has far more than its intervals need. */
  shrink(): void {
    this.intervals.dropFirst(0);
  }

  /** Whether it has more open intervals than `trim` last allowed. */
  get isCrowded(): boolean {
    return this.intervals.openCount() > this.intervals.limit;
  }

  /** Takes in the intervals that another gave up. `kernels` has our id for each of its own. */
  merge(bytes: Uint8Array, kernels: Int32Array): void {
    this.admitLate();
    appendBytes(this.intervals, bytes);
    this.admitLate(this.intervals.renumberLate(kernels));
  }

  /** Leaves at least `window` intervals open, and becomes due again when it has half as many more. */
  trim(window: number): void {
    const { intervals } = this;
    this.admitLate();
    intervals.limit = Math.min(2 ** 30, 1.5 * window);
    if (this.isCrowded) this.settle(intervals.openCount() - window);
  }

  /** No more can be added. */
  finish(): void {
    this.admitLate();
    this.settle(this.intervals.openCount());
    this.intervals.free();
  }

  /** The busy fraction of each bin. */
  plot(): Plot {
    const plot = this.busyByTime.plot();
    return { ...plot, values: plot.values.map((ns) => (ns || 0) / plot.binNs) };
  }

  /** Unites the late intervals with the open ones. `count` is theirs, once they are in order and do not touch. */
  admitLate(count = this.intervals.tidyLate()): void {
    const { intervals } = this;
    let from = 0;
    for (; from < count; from++) {
      const late = intervals.lateAt(from);
      if (late.startNs >= this.endNs) break;
      this.addSettled(late.startNs, Math.min(late.endNs, this.endNs));
      if (late.endNs <= this.endNs) continue;
      [late.startNs, late.first] = [this.endNs, late.last];
      break;
    }
    intervals.admitLate(from);
  }

  private settle(count: number): void {
    if (count === 0) return;
    const { intervals, busyByTime: series } = this;
    let binStartNs = intervals.openAt(0).startNs;
    series.cover(binStartNs, intervals.openAt(count - 1).endNs);
    if (this.lastKernel < 0) this.startNs = this.endNs = binStartNs;
    let [binEndNs, inBinNs] = [series.at(binStartNs).endNs, 0];
    for (let at = 0, next; at < count; at = next) {
      const interval = intervals.openAt(at);
      const { endNs, first: after } = interval;
      let { startNs } = interval;
      const durationNs = startNs - this.endNs;
      if (durationNs > 0) this.gaps++;
      if (durationNs > this.gapToBeatNs)
        this.keepGap({ startNs: this.endNs, durationNs, before: this.lastKernel, after });
      while (endNs > binEndNs) {
        this.addBusy(binStartNs, inBinNs + Math.max(0, binEndNs - startNs));
        binStartNs = startNs = Math.max(startNs, binEndNs);
        [binEndNs, inBinNs] = [series.at(startNs).endNs, 0];
      }
      // Most of those that follow stay in the bin, after a gap of no note.
      next = intervals.firstOfNote(at + 1, count, binEndNs, this.gapToBeatNs);
      inBinNs = intervals.addLengths(inBinNs + (endNs - startNs), at + 1, next);
      this.gaps += next - at - 1;
      ({ endNs: this.endNs, last: this.lastKernel } = intervals.openAt(next - 1));
    }
    this.addBusy(binStartNs, inBinNs);
    intervals.dropFirst(count);
  }

  private addBusy(atNs: number, busyNs: number): void {
    this.busyByTime.add(atNs, busyNs);
    this.busyNs += busyNs;
  }

  private get gapToBeatNs(): number {
    return this.longestGaps.at(LONGEST_GAPS - 1)?.durationNs ?? 0;
  }

  private keepGap(gap: Gap): void {
    const gaps = this.longestGaps;
    gaps.push(gap);
    gaps.sort((a, b) => b.durationNs - a.durationNs).splice(LONGEST_GAPS);
  }

  /** Only each bin's total is left, so a late interval is taken to be idle as often as its bin. */
  private addSettled(start: number, end: number): void {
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
