// What the threads of one process were doing, for as long as a device's work may need explaining.
import { ensure } from '../../base/maps.js';
import { NO_LABEL } from './labels.js';
import { TimedRows } from './timed-rows.js';

export const enum CallRow {
  StartNs,
  EndNs,
  Label,
  Effects,
  SIZE,
}

/** The bits of a call's `Effects`. */
export const enum Effect {
  Launches = 1,
  Waits = 2,
  LoadsCode = 4,
  Copies = 8,
}

/** A range row is a time, and then the label of the innermost range from that time on. */
export const RANGE_LABEL = 1;

/** A wait that more calls than this have followed is forgotten. */
const LOOK_BACK = 64;
const MAX_LOADS = 1 << 16;
/** A live session keeps the last calls of this many threads, however long they have been quiet. */
const QUIET_THREADS_KEPT = 1 << 10;

export class HostThread {
  readonly calls = new TimedRows(CallRow.SIZE);
  readonly ranges = new TimedRows(2);

  /** The label of the last wait up to the call at `at`, unless a launch has followed it. */
  waitBefore(at: number): number {
    const { data } = this.calls;
    for (let left = LOOK_BACK; at >= 0 && left > 0; at -= CallRow.SIZE, left--) {
      if (data[at + CallRow.Effects] & Effect.Waits) return data[at + CallRow.Label];
      if (data[at + CallRow.Effects] & Effect.Launches) break;
    }
    return NO_LABEL;
  }

  /** Whether a wait ended between these times. */
  waitedBetween(fromNs: number, toNs: number): boolean {
    let at = this.calls.seek(toNs);
    const { data } = this.calls;
    for (let left = LOOK_BACK; at >= 0 && left > 0; at -= CallRow.SIZE, left--) {
      const endNs = data[at + CallRow.EndNs];
      if (!(endNs > fromNs)) break;
      if (data[at + CallRow.Effects] & Effect.Waits && endNs <= toNs) return true;
    }
    return false;
  }
}

export class Host {
  /** When it started its runtime or loaded code. */
  readonly loads = new TimedRows(1);
  /** See `LikelyLoads`. */
  readonly likelyLoads = new TimedRows(1);
  hasCalls = false;
  /** It ran on ROCm, and so may have been in calls that the capture does not have. */
  hasRuntime = false;
  private readonly threads = new Map<number, HostThread>();
  private lastId = NaN;
  private last: HostThread | undefined;

  get rowCount(): number {
    let count = 0;
    for (const { calls, ranges } of this.threads.values()) count += calls.count + ranges.count;
    return count;
  }

  thread(threadId: number): HostThread {
    if (threadId === this.lastId && this.last) return this.last;
    this.lastId = threadId;
    return (this.last = ensure(this.threads, threadId, () => new HostThread()));
  }

  loadedBetween(fromNs: number, toNs: number): boolean {
    return this.loads.hasBetween(fromNs, toNs);
  }

  likelyLoadedBetween(fromNs: number, toNs: number): boolean {
    return this.loadedBetween(fromNs, toNs) || this.likelyLoads.hasBetween(fromNs, toNs);
  }

  merge(later: Host): void {
    this.loads.append(later.loads);
    this.hasCalls ||= later.hasCalls;
    this.hasRuntime ||= later.hasRuntime;
    for (const [threadId, { calls, ranges }] of later.threads) {
      this.thread(threadId).calls.append(calls);
      this.thread(threadId).ranges.append(ranges);
    }
  }

  /** Bounds a program that starts a thread for each request. */
  forgetThreadsQuietSince(ns: number): void {
    if (this.threads.size <= QUIET_THREADS_KEPT) return;
    for (const [threadId, { calls, ranges }] of this.threads) {
      const inRange = ranges.length > 0 && ranges.data[ranges.length - 1] !== NO_LABEL;
      if (!inRange && !calls.hasBetween(ns, Infinity) && !ranges.hasBetween(ns, Infinity))
        this.threads.delete(threadId);
    }
    this.last = undefined;
  }

  /** Forgets what lies before `ns`, and all but the latest `share` of each thread's rows. */
  forget(ns: number, share: number): void {
    this.loads.forget(-Infinity, 0, MAX_LOADS);
    for (const [threadId, { calls, ranges }] of this.threads) {
      calls.forget(ns, ns === Infinity ? 0 : LOOK_BACK, Math.floor(share * calls.count));
      ranges.forget(ns, ns === Infinity ? 0 : 1, Math.floor(share * ranges.count));
      if (calls.length + ranges.length === 0) this.threads.delete(threadId);
    }
    this.last = undefined;
  }
}
