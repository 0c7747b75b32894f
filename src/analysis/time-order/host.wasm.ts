// What the threads of one process were doing, for as long as a device's work may need explaining.
// test/bench/summary.js protects `addCalls`.
import { KeyTable } from '../../base/key-table.wasm';
import { dispose, F64s, I32s, larger, List, unset } from '../../base/memory.wasm';
import { CallFlag } from '../../format/generated/words';
import { Effect, EFFECT_BITS, NO_LABEL } from './kinds';
import { TimedRows } from './timed-rows.wasm';

/** A wait that more calls than this have followed is forgotten. */
const LOOK_BACK = 64;
const MAX_LOADS = 1 << 16;
/** A live session keeps the last calls of this many threads, however long they have been quiet. */
const QUIET_THREADS_KEPT = 1 << 10;

@unmanaged
export class HostThread {
  id!: i32;
  calls: TimedRows = unset<TimedRows>();
  ranges: TimedRows = unset<TimedRows>();

  /** The label of the last wait up to the call at `at`, unless a launch has followed it. */
  waitBefore(at: i32): i32 {
    for (const last = max(0, at + 1 - LOOK_BACK); at >= last; at--) {
      const call = this.calls.rows.at(at);
      if (call.effects & Effect.Waits) return call.label;
      if (call.effects & Effect.Launches) break;
    }
    return NO_LABEL;
  }

  /** Whether a wait ended between these times. */
  waitedBetween(fromNs: f64, toNs: f64): bool {
    let at = this.calls.seek(toNs);
    for (const last = max(0, at + 1 - LOOK_BACK); at >= last; at--) {
      const call = this.calls.rows.at(at);
      if (!(call.endNs > fromNs)) break;
      if (call.effects & Effect.Waits && call.endNs <= toNs) return true;
    }
    return false;
  }

  @inline
  rowCount(): i32 {
    return this.calls.rows.length + this.ranges.rows.length;
  }
}

@unmanaged
export class Host {
  /** When it started its runtime or loaded code. */
  readonly loads: TimedRows = new TimedRows();
  /** See `LikelyLoads`. */
  readonly likelyLoads: TimedRows = new TimedRows();
  private readonly threads: List<HostThread> = new List<HostThread>();
  /** From a thread's id to its place in `threads`. */
  private readonly places: KeyTable = new KeyTable();
  private lastPlace: i32 = 0;
  hasCalls: bool = false;
  /** It ran on ROCm, and so may have been in calls that the capture does not have. */
  hasRuntime: bool = false;

  constructor() {}

  /** It moves when another thread is asked for. */
  thread(id: i32): HostThread {
    const threads = this.threads;
    if (this.lastPlace >= threads.length || threads.at(this.lastPlace).id !== id) this.find(id);
    return threads.at(this.lastPlace);
  }

  threadCount(): i32 {
    return this.threads.length;
  }

  threadAt(index: i32): HostThread {
    return this.threads.at(index);
  }

  rowCount(): i32 {
    let count = 0;
    for (let i = 0; i < this.threads.length; i++) count += this.threads.at(i).rowCount();
    return count;
  }

  /**
   * Takes the calls that reach into the time from `fromNs` to `toNs`, and returns the latest end of any.
   * Each of `kinds` is a label, and below that the bits of what such a call does.
   */
  addCalls(
    startNs: F64s,
    endNs: F64s,
    threadIds: I32s,
    kinds: I32s,
    flags: I32s,
    count: i32,
    fromNs: f64,
    toNs: f64,
  ): f64 {
    let latestNs = -Infinity;
    let threadId = 0;
    let calls = this.loads;
    for (let i = 0; i < count; i++) {
      const start = startNs[i];
      const end = larger(start, endNs[i]);
      const effects =
        (kinds[i] & ((1 << EFFECT_BITS) - 1)) |
        (flags[i] & CallFlag.Waits ? Effect.Waits : 0) |
        (flags[i] & CallFlag.LoadedCode ? Effect.LoadsCode : 0);
      if (effects & Effect.LoadsCode) this.loads.add(start, NO_LABEL);
      latestNs = larger(latestNs, end);
      if (end < fromNs || start >= toNs) continue;
      if (threadIds[i] !== threadId || calls === this.loads) {
        threadId = threadIds[i];
        calls = this.thread(threadId).calls;
      }
      const call = calls.push(start);
      call.endNs = end;
      call.label = kinds[i] >> EFFECT_BITS;
      call.effects = effects;
    }
    return latestNs;
  }

  addRangeChange(threadId: i32, ns: f64, label: i32): void {
    this.thread(threadId).ranges.add(ns, label);
  }

  likelyLoadedBetween(fromNs: f64, toNs: f64): bool {
    return this.loads.hasBetween(fromNs, toNs) || this.likelyLoads.hasBetween(fromNs, toNs);
  }

  /** Bounds a program that starts a thread for each request. */
  forgetThreadsQuietSince(ns: f64): void {
    if (this.threads.length <= QUIET_THREADS_KEPT) return;
    for (let i = 0; i < this.threads.length; i++) {
      const thread = this.threads.at(i);
      if (thread.calls.hasBetween(ns, Infinity) || thread.ranges.hasBetween(ns, Infinity)) continue;
      const ranges = thread.ranges.rows;
      if (ranges.length > 0 && ranges.at(ranges.length - 1).label !== NO_LABEL) continue;
      thread.calls.rows.length = 0;
      ranges.length = 0;
    }
    this.dropEmptyThreads();
  }

  /** Forgets what lies before `ns`, and all but the latest `share` of each thread's rows. */
  forget(ns: f64, share: f64): void {
    this.loads.forget(-Infinity, 0, MAX_LOADS);
    const goesOn = ns < Infinity;
    for (let i = 0; i < this.threads.length; i++) {
      const calls = this.threads.at(i).calls;
      const ranges = this.threads.at(i).ranges;
      calls.forget(ns, goesOn ? LOOK_BACK : 0, (share * calls.rows.length) as i32);
      ranges.forget(ns, goesOn ? 1 : 0, (share * ranges.rows.length) as i32);
    }
    this.dropEmptyThreads();
  }

  free(): void {
    this.forget(Infinity, 0);
    this.loads.free();
    this.likelyLoads.free();
    this.threads.free();
    this.places.free();
    dispose(this);
  }

  private find(id: i32): void {
    this.lastPlace = this.places.numberShort(id, 0, 0, 0);
    if (this.lastPlace < this.threads.length) return;
    const thread = this.threads.push();
    thread.id = id;
    thread.calls = new TimedRows();
    thread.ranges = new TimedRows();
  }

  private dropEmptyThreads(): void {
    const threads = this.threads;
    let kept = 0;
    for (let i = 0; i < threads.length; i++) {
      const thread = threads.at(i);
      if (thread.rowCount() > 0) threads.copyFrom(threads, i, kept++, 1);
      else {
        thread.calls.free();
        thread.ranges.free();
      }
    }
    if (kept === threads.length) return;
    threads.length = kept;
    this.places.clear();
    for (let i = 0; i < kept; i++) this.places.numberKey(threads.at(i).id, 0, 0, 0, 0, 0, 0, 0);
  }
}
