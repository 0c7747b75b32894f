// A capture has each type of event in chunks of its own, and each queue's events apart. Steps, idle
// causes and overlap need all of them in order of time, so this pass holds a window of events, sorts
// the older ones, and hands those on. test/bench/summary.js protects it.
import { ensure } from '../../base/maps.js';
import { sortByKey } from '../../base/sorted-order.js';
import type { Process, Session } from '../../model/scopes.js';
import type { DecodedChunk, TimelineView } from '../../model/timeline.js';
import type { Analysis, Pass } from '../pass.js';
import { OWN_THREAD } from '../steps/step-lookup.js';
import { HeldEvents } from './held-events.js';
import { LikelyLoads } from './likely-loads.js';

/** This many of the latest kernels and copies stay open to earlier ones that arrive late. */
const WINDOW = 1 << 17;
/** No more are held than this, even if their calls have not come yet. */
const MAX_WORK = 1 << 20;
/** Of calls and range changes. */
const MAX_HOST_ROWS = 1 << 20;
/** In a session that holds no work, a step is taken to have no more kernels after this long. */
const QUIET_NS = 10e9;
/** A live session keeps a minute of calls to explain long gaps by, or a second if they are this many. */
const FEW_HOST_ROWS = 1 << 16;
const [LONG_MEMORY_NS, SHORT_MEMORY_NS] = [60e9, 1e9];

/** The next stretch of time. */
export interface Stretch {
  held: HeldEvents;
  /** Rows of `held.work`, by start. */
  order: Int32Array;
  /** All that a session submitted before this time is in this stretch or an earlier one. */
  settledNs: (session: Session) => number;
}

/** An analysis that needs events in order of time. */
export interface Sweep {
  take(stretch: Stretch): void;
  finish?(analysis: Analysis): void;
}

interface Progress {
  /** Of its latest call, and of its latest call or range event. */
  callNs: number;
  hostNs: number;
  ended: boolean;
  /** Work that starts before this is handed on. */
  horizonNs: number;
  settledNs: number;
  previouslySettledNs: number;
}

function staysOpen(
  progress: Progress,
  startNs: Float64Array,
  submitNs: Float64Array,
  row: number,
): void {
  if (submitNs[row] < progress.settledNs) progress.settledNs = submitNs[row];
  if (startNs[row] < progress.settledNs) progress.settledNs = startNs[row];
}

export class TimeOrder implements Pass {
  readonly types = [
    'dispatch-events',
    'host-execution-events',
    'queue-device-events',
    'api-calls',
    'range-events',
    'executables',
    'libraries',
    'session-end',
  ] as const;
  private readonly held: HeldEvents;
  private readonly sweeps: readonly Sweep[];
  private readonly sessions = new Map<Session, Progress>();
  private dueAt = 2 * WINDOW;
  /** Of the latest `advance`. */
  private advancedToNs = -Infinity;

  /** A slice that starts `midway` hands nothing on, since an earlier slice may overlap any of it. */
  constructor(
    private readonly timeline: TimelineView,
    sweeps: readonly Sweep[],
    private readonly midway = false,
  ) {
    this.held = new HeldEvents(timeline);
    this.sweeps = [new LikelyLoads(timeline.scopes), ...sweeps];
  }

  add(decoded: DecodedChunk): void {
    const progress = this.progressOf(decoded.process.session);
    const latestNs = this.held.add(decoded);
    progress.hostNs = Math.max(progress.hostNs, latestNs);
    if (decoded.chunk.type === 'api-calls') progress.callNs = Math.max(progress.callNs, latestNs);
    if (decoded.chunk.type === 'session-end') progress.ended = true;
    const { work, hostRows } = this.held;
    if (!this.midway && (work.count >= this.dueAt || hostRows >= MAX_HOST_ROWS)) this.handOnOlder();
  }

  merge(later: this): void {
    this.held.merge(later.held);
    for (const [session, { callNs, hostNs, ended }] of later.sessions) {
      const own = this.progressOf(session);
      own.callNs = Math.max(own.callNs, callNs);
      own.hostNs = Math.max(own.hostNs, hostNs);
      own.ended ||= ended;
    }
  }

  finish(analysis: Analysis): void {
    this.drain();
    for (const sweep of this.sweeps) sweep.finish?.(analysis);
  }

  /** Hands on all that is held. */
  drain(): void {
    for (const progress of this.sessions.values()) progress.settledNs = Infinity;
    const order = new Int32Array(this.held.work.count);
    for (let row = 0; row < order.length; row++) order[row] = row;
    this.handOn(order);
    this.held.work.count = 0;
  }

  /**
   * For a live session, of which all work that starts up to `horizonNs` has come: hands that on, with
   * all of the processes that are `gone`, and forgets those.
   */
  advance(horizonNs: number, gone: ReadonlySet<Process>): void {
    const { held } = this;
    const { work } = held;
    const { queues } = this.timeline.scopes;
    const order = new Int32Array(work.count);
    const kept: number[] = [];
    let [count, settledNs] = [0, horizonNs];
    for (let row = 0; row < work.count; row++) {
      const isDue = work.startNs[row] <= horizonNs;
      if (isDue || (gone.size > 0 && gone.has(queues[work.queue[row]].process)))
        order[count++] = row;
      else {
        kept.push(row);
        if (work.submitNs[row] < settledNs) settledNs = work.submitNs[row];
      }
    }
    for (const progress of this.sessions.values()) progress.settledNs = settledNs;
    this.handOn(order.subarray(0, count));
    work.keep(kept, work.count);
    this.advancedToNs = horizonNs;

    for (const process of gone) held.hosts.delete(process);
    if (gone.size > 0) held.labels.forgetIds();
    const fromNs = settledNs - (held.hostRows > FEW_HOST_ROWS ? SHORT_MEMORY_NS : LONG_MEMORY_NS);
    held.hostRows = 0;
    for (const host of held.hosts.values()) {
      host.forget(fromNs, 1);
      host.forgetThreadsQuietSince(settledNs - SHORT_MEMORY_NS);
      held.hostRows += host.rowCount;
    }
  }

  /** For a live session: other ranges are the steps, from the work that is still held on. */
  findStepsAgain(): void {
    const { work } = this.held;
    this.held.steps = this.timeline.ranges.findStepsAgain(this.advancedToNs);
    for (let row = 0; row < work.count; row++) if (work.step[row] >= 0) work.step[row] = OWN_THREAD;
  }

  private progressOf(session: Session): Progress {
    return ensure(this.sessions, session, () => ({
      callNs: -Infinity,
      hostNs: -Infinity,
      ended: false,
      horizonNs: Infinity,
      settledNs: -Infinity,
      previouslySettledNs: -Infinity,
    }));
  }

  private handOnOlder(): void {
    const { work } = this.held;
    const recent = work.count - Math.min(WINDOW, work.count >> 1);
    const forced = work.count >= MAX_WORK;
    const byQueue = this.timeline.scopes.queues.map(({ process }) =>
      this.progressOf(process.session),
    );
    for (const progress of this.sessions.values()) {
      // A flush has its calls after its dispatches, so they may still be to come.
      const waits = progress.callNs > -Infinity && !progress.ended && !forced;
      progress.horizonNs = waits ? progress.callNs : Infinity;
      progress.previouslySettledNs = progress.settledNs;
      progress.settledNs = Infinity;
    }
    const { startNs, submitNs, queue, count: total } = work;
    const order = new Int32Array(recent);
    const kept: number[] = [];
    let count = 0;
    for (let row = recent; row < total; row++) {
      const progress = byQueue[queue[row]];
      if (!forced && startNs[row] < progress.horizonNs) progress.horizonNs = startNs[row];
      staysOpen(progress, startNs, submitNs, row);
    }
    for (let row = 0; row < recent; row++) {
      const progress = byQueue[queue[row]];
      if (startNs[row] <= progress.horizonNs) order[count++] = row;
      else {
        kept.push(row);
        staysOpen(progress, startNs, submitNs, row);
      }
    }
    for (const progress of this.sessions.values()) {
      if (progress.settledNs === Infinity && !progress.ended)
        progress.settledNs = progress.hostNs - QUIET_NS;
    }
    this.handOn(order.subarray(0, count));
    work.keep(kept, recent);
    this.dueAt = Math.min(MAX_WORK, work.count + WINDOW);
    this.forgetHosts();
  }

  private handOn(order: Int32Array): void {
    const { held } = this;
    sortByKey(held.work.startNs, order, order.length);
    const settledNs = (session: Session): number => this.progressOf(session).settledNs;
    for (const sweep of this.sweeps) sweep.take({ held, order, settledNs });
    held.steps = [];
  }

  /** A gap may have begun well before the work that ends it, so hosts are kept a stretch longer. */
  private forgetHosts(): void {
    const { held } = this;
    for (const share of [1, 1 / 2]) {
      held.hostRows = 0;
      for (const [{ session }, host] of held.hosts) {
        const { settledNs, previouslySettledNs } = this.progressOf(session);
        host.forget(settledNs === Infinity ? Infinity : previouslySettledNs, share);
        held.hostRows += host.rowCount;
      }
      if (held.hostRows < 0.75 * MAX_HOST_ROWS) break;
    }
  }
}
