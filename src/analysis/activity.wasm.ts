// The loops behind busy times. busy-time.ts and activity.ts say what they are for.
// test/bench/summary.js protects them.
import { dispose, F64s, I32s, larger, List, unset } from '../base/memory.wasm';
import { sortByFirstField } from '../base/sort.wasm';

const LINE_BYTES: usize = 64;
const PREFETCHED_LINES: usize = 4;

@unmanaged
export class Interval {
  startNs!: f64;
  endNs!: f64;
  /** The kernels that open and close it. */
  first!: i32;
  last!: i32;
}

/** Adds an interval that starts no sooner than the list's last, and joins the two if they touch. */
function append(list: List<Interval>, startNs: f64, endNs: f64, first: i32, last: i32): void {
  const length = list.length;
  list.reserve(length + 1);
  const next = list.at(length);
  next.startNs = startNs;
  next.endNs = endNs;
  next.first = first;
  next.last = last;
  if (length === 0) {
    list.length = 1;
    return;
  }
  // Whether they touch is a coin toss where queues overlap, so nothing here branches on it.
  const previous = list.at(length - 1);
  const reachNs = previous.endNs;
  const apart = i32(startNs > reachNs);
  const joined = list.at(length - 1 + apart);
  joined.last = select(last, previous.last, endNs > reachNs);
  joined.endNs = larger(reachNs, endNs);
  list.length = length + apart;
}

/** Intervals that do not touch, in order, and others that came too late to be added at their end. */
@unmanaged
export class Intervals {
  /** For JavaScript to find its owner by. */
  readonly id: i32;
  /** With more open intervals than this, or any late one, it is due for JavaScript's attention. */
  limit: i32 = 0;
  private due: bool = false;
  private readonly open: List<Interval> = new List<Interval>();
  private readonly late: List<Interval> = new List<Interval>();

  constructor(id: i32) {
    this.id = id;
  }

  /** Returns whether this has made it due. */
  @inline
  take(startNs: f64, endNs: f64, kernel: i32): bool {
    const open = this.open;
    if (open.length === 0 || startNs >= open.at(open.length - 1).startNs) {
      inline.always(append(open, startNs, endNs, kernel, kernel));
      if (open.length <= this.limit) return false;
    } else {
      const late = this.late.push();
      late.startNs = startNs;
      late.endNs = endNs;
      late.first = late.last = kernel;
    }
    const wasDue = this.due;
    this.due = true;
    return !wasDue;
  }

  add(startNs: f64, endNs: f64, kernel: i32): void {
    this.take(startNs, endNs, kernel);
  }

  /** As a `ByteList`, it gives its open intervals, and takes others as late ones. */
  bytesAt(): usize {
    return changetype<usize>(this.open.at(0));
  }

  byteLength(): i32 {
    return this.open.byteLength();
  }

  addBytes(bytes: i32): usize {
    return this.late.addBytes(bytes);
  }

  /** Replaces each kernel of the late intervals by its entry in `kernels`, and returns how many those are. */
  renumberLate(kernels: I32s): i32 {
    const late = this.late;
    for (let i = 0; i < late.length; i++) {
      const interval = late.at(i);
      interval.first = kernels[interval.first];
      interval.last = kernels[interval.last];
    }
    return late.length;
  }

  /** Forgets the open intervals, whose bytes stay as they are until more are added. */
  clearOpen(): void {
    this.open.length = 0;
  }

  openCount(): i32 {
    return this.open.length;
  }

  openAt(index: i32): Interval {
    return this.open.at(index);
  }

  lateAt(index: i32): Interval {
    return this.late.at(index);
  }

  /** Sorts the late intervals, joins those that touch, and returns how many are left. */
  tidyLate(): i32 {
    const late = this.late;
    const count = late.length;
    if (count < 2) return count;
    sortByFirstField(late);
    late.length = 0;
    for (let i = 0; i < count; i++) {
      const next = late.at(i);
      append(late, next.startNs, next.endNs, next.first, next.last);
    }
    return late.length;
  }

  /** Unites the open intervals with the tidy late ones from `from` on, and forgets all late ones. */
  admitLate(from: i32): void {
    const open = this.open;
    const late = this.late;
    if (from < late.length) {
      const overlapped = new List<Interval>();
      const kept = this.firstEndingAtOrAfter(late.at(from).startNs);
      overlapped.append(open, kept);
      open.length = kept;
      const overlappedCount = overlapped.length;
      const lateCount = late.length;
      late.reserve(lateCount + 1);
      late.at(lateCount).startNs = Infinity;
      let j = from;
      for (let i = 0; i < overlappedCount;) {
        const isLate = late.at(j).startNs < overlapped.at(i).startNs;
        const next = select(late.at(j), overlapped.at(i), isLate);
        j += i32(isLate);
        i += i32(!isLate);
        append(open, next.startNs, next.endNs, next.first, next.last);
      }
      overlapped.free();
      for (; j < lateCount && open.length > 0; j++) {
        const next = late.at(j);
        if (next.startNs > open.at(open.length - 1).endNs) break;
        append(open, next.startNs, next.endNs, next.first, next.last);
      }
      // The rest touch nothing.
      open.append(late, j);
    }
    late.dropFirst(late.length);
    this.due = false;
  }

  /** The first open interval from `from` on that ends after `untilNs` or follows a gap longer than `gapNs`. */
  firstOfNote(from: i32, to: i32, untilNs: f64, gapNs: f64): i32 {
    const open = this.open;
    for (let i = from; i < to; i++) {
      if (open.at(i).endNs > untilNs || open.at(i).startNs - open.at(i - 1).endNs > gapNs) return i;
    }
    return to;
  }

  /** Adds the lengths of some open intervals to `ns`. */
  addLengths(ns: f64, from: i32, to: i32): f64 {
    for (let i = from; i < to; i++) ns += this.open.at(i).endNs - this.open.at(i).startNs;
    return ns;
  }

  dropFirst(count: i32): void {
    this.open.dropFirst(count);
  }

  free(): void {
    this.open.free();
    this.late.free();
    dispose(this);
  }

  private firstEndingAtOrAfter(ns: f64): i32 {
    let low = 0;
    for (let high = this.open.length; low < high;) {
      const middle = (low + high) >>> 1;
      if (this.open.at(middle).endNs < ns) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

@unmanaged
export class QueueTimes {
  count!: f64;
  totalNs!: f64;
  /** Its own intervals, and its device's. */
  own: Intervals = unset<Intervals>();
  device: Intervals = unset<Intervals>();
  /** Its starts are host times, so that they can be compared with submit times. */
  aligned!: bool;
  /** JavaScript has set the fields above. */
  known!: bool;
}

@unmanaged
class Due {
  id!: i32;
}

@unmanaged
export class AllQueueTimes {
  private readonly queues: List<QueueTimes> = new List<QueueTimes>();
  private readonly due: List<Due> = new List<Due>();

  constructor() {}

  /** It moves when a higher index is asked for. */
  of(queue: i32): QueueTimes {
    return this.queues.ensure(queue);
  }

  /**
   * Reads where each queue's next intervals will go. With hundreds of queues that is out of the cache, and
   * here the misses overlap. The result means nothing.
   */
  prefetch(): i32 {
    const lastWord = ((memory.size() as usize) << 16) - 4;
    let result = 0;
    for (let queue = 0; queue < this.queues.length; queue++) {
      const times = this.queues.at(queue);
      if (!times.known) continue;
      const end = times.own.bytesAt() + times.own.byteLength();
      for (let line: usize = 0; line < PREFETCHED_LINES; line++)
        result ^= load<i32>(min(end + line * LINE_BYTES, lastWord));
    }
    return result;
  }

  /** Adds the spans from `order[from]` on. Returns where it met a queue that is not known, or `count`. */
  add(
    order: I32s,
    from: i32,
    count: i32,
    queue: I32s,
    kernel: I32s,
    startNs: F64s,
    endNs: F64s,
    durationNs: F64s,
  ): i32 {
    for (let at = from; at < count; at++) {
      const i = order[at];
      const times = this.queues.ensure(queue[i]);
      if (!times.known) return at;
      const start = startNs[i];
      times.count += 1;
      times.totalNs += durationNs[i];
      if (times.own.take(start, endNs[i], kernel[i])) this.due.push().id = times.own.id;
      if (times.device.take(start, endNs[i], kernel[i])) this.due.push().id = times.device.id;
    }
    return count;
  }

  /** Fills `into` with each span's time from submission to start, or NaN. Call it after `add`. */
  findLatencies(
    queue: I32s,
    startNs: F64s,
    durationNs: F64s,
    submitNs: F64s,
    into: F64s,
    count: i32,
  ): void {
    for (let i = 0; i < count; i++) {
      into[i] = larger(startNs[i] - submitNs[i], 0);
      if (isNaN(durationNs[i]) || !this.queues.at(queue[i]).aligned) into[i] = NaN;
    }
  }

  /** The id of one of the `Intervals` that have become due, or -1. */
  nextDue(): i32 {
    return this.due.length > 0 ? this.due.at(--this.due.length).id : -1;
  }
}
