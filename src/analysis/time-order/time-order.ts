// A capture has each type of event in chunks of its own, and each queue's events apart. Steps, idle
// causes and overlap need all of them in order of time, so this pass holds a window of events, sorts
// the older ones, and hands those on.
import { ensure } from '../../base/maps.js';
import { fillWithIndices, sortByKey } from '../../base/wasm.generated.js';
import type { Process, Session } from '../../model/scopes.js';
import type { DecodedChunk, TimelineView } from '../../model/timeline.js';
import type { Analysis, Pass } from '../pass.js';
import { OWN_THREAD } from '../steps/step-lookup.js';
import { WorkSplit } from '../wasm.generated.js';
import { HeldEvents, type HeldSubtotal } from './held-events.js';
import { LikelyLoads } from './likely-loads.js';
import { Stretch, type Sweep } from './stretch.js';
import type { Renumbering } from '../slices/renumbering.js';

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

interface Progress {
  /** Of its latest call, and of its latest call or range event. */
  callNs: number;
  hostNs: number;
  ended: boolean;
  settledNs: number;
  previouslySettledNs: number;
}

interface TimeOrderSubtotal {
  held: HeldSubtotal;
  sessions: [session: number, progress: Progress][];
}

export class TimeOrder implements Pass<TimeOrderSubtotal> {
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
  private readonly split: WorkSplit;
  /** Scratch for the rows to hand on, and for the older ones to keep. */
  private due: Int32Array = new Int32Array(0);
  private kept: Int32Array = new Int32Array(0);
  private dueAt = 2 * WINDOW;
  /** Of the latest `advance`. */
  private advancedToNs = -Infinity;

  /** With `paced`, it hands nothing on until it is told to `catchUp`. */
  constructor(
    private readonly timeline: TimelineView,
    sweeps: readonly Sweep[],
    private readonly paced = false,
  ) {
    this.held = new HeldEvents(timeline);
    this.split = WorkSplit.make(timeline.scopes.arena);
    this.sweeps = [new LikelyLoads(timeline.scopes), ...sweeps];
  }

  add(decoded: DecodedChunk): void {
    const progress = this.progressOf(decoded.process.session);
    const latestNs = this.held.add(decoded);
    progress.hostNs = Math.max(progress.hostNs, latestNs);
    if (decoded.chunk.type === 'api-calls') progress.callNs = Math.max(progress.callNs, latestNs);
    if (decoded.chunk.type === 'session-end') progress.ended = true;
    if (!this.paced) this.catchUp();
  }

  takeSubtotal(): TimeOrderSubtotal {
    const sessions = [...this.sessions].map(([{ index }, progress]): [number, Progress] => [
      index,
      progress,
    ]);
    this.sessions.clear();
    return { held: this.held.takeSubtotal(), sessions };
  }

  merge({ held, sessions }: TimeOrderSubtotal, ids: Renumbering): void {
    this.held.merge(held, ids);
    for (const [index, { callNs, hostNs, ended }] of sessions) {
      const own = this.progressOf(ids.session(index));
      own.callNs = Math.max(own.callNs, callNs);
      own.hostNs = Math.max(own.hostNs, hostNs);
      own.ended ||= ended;
    }
  }

  /** Hands on the older events, if it holds enough. */
  catchUp(): void {
    const { work, hostRows } = this.held;
    if (work.count >= this.dueAt || hostRows >= MAX_HOST_ROWS) this.handOnOlder();
  }

  finish(analysis: Analysis): void {
    this.drain();
    for (const sweep of this.sweeps) sweep.finish?.(analysis);
  }

  /** Hands on all that is held. */
  drain(): void {
    for (const progress of this.sessions.values()) progress.settledNs = Infinity;
    const { count } = this.held.work;
    const { due } = this.makeRoom(count);
    fillWithIndices(this.split.arena, due, count);
    this.handOn(due.subarray(0, count));
    this.held.work.count = 0;
  }

  /**
   * For a live session, of which all work that starts up to `horizonNs` has come: hands that on, with
   * all of the processes that are `gone`.
   */
  advance(horizonNs: number, gone: ReadonlySet<Process>): void {
    const { held } = this;
    const { work } = held;
    const { queues } = this.timeline.scopes;
    const { due, kept } = this.makeRoom(work.count);
    let [count, settledNs] = [0, horizonNs];
    for (let row = 0; row < work.count; row++) {
      const isDue = work.startNs[row] <= horizonNs;
      if (isDue || (gone.size > 0 && gone.has(queues[work.queue[row]].process))) due[count++] = row;
      else {
        kept[row - count] = row;
        if (work.submitNs[row] < settledNs) settledNs = work.submitNs[row];
      }
    }
    for (const progress of this.sessions.values()) progress.settledNs = settledNs;
    this.handOn(due.subarray(0, count));
    work.keep(kept.subarray(0, work.count - count), work.count);
    this.advancedToNs = horizonNs;

    const fromNs = settledNs - (held.hostRows > FEW_HOST_ROWS ? SHORT_MEMORY_NS : LONG_MEMORY_NS);
    held.hostRows = 0;
    for (const host of held.hosts.values()) {
      host.forget(fromNs, 1);
      host.forgetThreadsQuietSince(settledNs - SHORT_MEMORY_NS);
      held.hostRows += host.rowCount();
    }
  }

  /** For a live session: lets go of a process that has gone, once the sweeps have. */
  forget(process: Process): void {
    this.held.forget(process);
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
      settledNs: -Infinity,
      previouslySettledNs: -Infinity,
    }));
  }

  private makeRoom(count: number): { due: Int32Array; kept: Int32Array } {
    const { split } = this;
    split.due = this.due = split.arena.scratch(this.due, count);
    split.kept = this.kept = split.arena.scratch(this.kept, count);
    return { due: this.due, kept: this.kept };
  }

  private handOnOlder(): void {
    const { split } = this;
    const [{ work }, { arena, queues }] = [this.held, this.timeline.scopes];
    const recent = work.count - Math.min(WINDOW, work.count >> 1);
    const forced = work.count >= MAX_WORK;
    for (const { process } of queues) this.progressOf(process.session);
    const sessions = [...this.sessions.values()];
    const numbers = new Map([...this.sessions.keys()].map((session, number) => [session, number]));
    const sessionOf = arena.array(Int32Array, queues.length);
    const [horizonNs, settledNs] = [0, 1].map(() => arena.array(Float64Array, sessions.length));
    for (const { index, process } of queues) sessionOf[index] = numbers.get(process.session) ?? 0;
    sessions.forEach(({ callNs, ended }, number) => {
      // A flush has its calls after its dispatches, so they may still be to come.
      horizonNs[number] = callNs > -Infinity && !ended && !forced ? callNs : Infinity;
      settledNs[number] = Infinity;
    });
    Object.assign(split, { sessionOf, horizonNs, settledNs });
    const { due, kept } = this.makeRoom(recent);
    split.keepRecent(work.columns, recent, work.count, !forced);
    const count = split.splitOlder(work.columns, recent);
    sessions.forEach((progress, number) => {
      const isQuiet = settledNs[number] === Infinity && !progress.ended;
      progress.previouslySettledNs = progress.settledNs;
      progress.settledNs = isQuiet ? progress.hostNs - QUIET_NS : settledNs[number];
    });
    for (const table of [sessionOf, horizonNs, settledNs]) arena.release(table);
    this.handOn(due.subarray(0, count));
    work.keep(kept.subarray(0, recent - count), recent);
    this.dueAt = Math.min(MAX_WORK, work.count + WINDOW);
    this.forgetHosts();
  }

  private handOn(order: Int32Array): void {
    const [{ held }, { scopes }] = [this, this.timeline];
    sortByKey(scopes.arena, held.work.startNs, order, order.length);
    const stretch = new Stretch(
      scopes,
      held,
      order,
      (session) => this.progressOf(session).settledNs,
    );
    for (const sweep of this.sweeps) sweep.take(stretch);
    stretch.release();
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
        held.hostRows += host.rowCount();
      }
      if (held.hostRows < 0.75 * MAX_HOST_ROWS) break;
    }
  }
}
