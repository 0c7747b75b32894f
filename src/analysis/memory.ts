// Puts memory events in order and pairs each free with its allocation, for the totals and the sites.
import { ensure } from '../base/maps.js';
import { MemoryEventWord as Word, MemoryFlag } from '../format/generated/words.js';
import { magnitude, nsSince, wordsOf } from '../format/words.js';
import { allocationKeyAt, KIND_OF_TYPE, KINDS } from '../model/memory-kinds.js';
import type { Process } from '../model/scopes.js';
import type { DecodedChunk, TimelineView } from '../model/timeline.js';
import { LeakFinder, type LeaksSubtotal, type LeakSummary } from './leaks.js';
import { MemoryEventStore, type MemoryEvent } from './memory-events.js';
import { MemorySites, systemKeyOf } from './memory-sites.js';
import { MemoryTotals, type MemorySummary } from './memory-totals.js';
import { summaries, type Analysis, type Pass } from './pass.js';
import type { Observer } from './series.js';
import type { StepsSummary } from './steps/steps.js';
import type { Renumbering } from './slices/renumbering.js';

export type { MemorySummary } from './memory-totals.js';

/** Threads write their events apart, so this many are held back and put in order of time. */
const REORDER_WINDOW = 1 << 15;
/** At this many live allocations, the older half are counted but no longer followed one by one. */
const MAX_LIVE = 1 << 16;

/** From allocation id to slot in the store, oldest first. */
type Live = Map<MemoryEvent['id'], number>;

/** The records of one chunk. `earlier` are allocations from before the session. */
interface MemoryRecords extends ReturnType<typeof wordsOf> {
  earlier: boolean;
}

interface MemorySubtotal {
  chunks: [process: number, records: MemoryRecords][];
  leaks: LeaksSubtotal | undefined;
}

export class Memory implements Pass<MemorySubtotal> {
  private readonly totals: MemoryTotals;
  private readonly sites = new MemorySites();
  private readonly leaks: LeakFinder;
  /** By process and kind, then by id. A free need not name its allocation's device or size. */
  private readonly live = new Map<number, Live>();
  private liveCount = 0;
  /** By `systemKeyOf`: the latest session's view of each process. */
  private readonly latestViews = new Map<string, Process>();
  private readonly viewed = new Set<Process>();
  /** Ids of unknown frees. One from another thread's ring may precede the list that has its allocation. */
  private readonly unknownFrees = new Map<Live, Set<MemoryEvent['id']>>();
  private readonly store = new MemoryEventStore();
  private readonly waiting: number[] = [];
  private readonly heldChunks: MemorySubtotal['chunks'] = [];
  private appliedNs = -Infinity;
  private windowOpen = false;

  /** A slice that starts `midway` cannot know what its frees give back, so it only holds its records. */
  constructor(
    private readonly timeline: TimelineView,
    private readonly midway: boolean,
    observe?: Observer,
  ) {
    this.totals = new MemoryTotals(observe);
    this.leaks = new LeakFinder(timeline);
  }

  add(decoded: DecodedChunk): void {
    this.leaks.add(decoded);
    const { chunk, process } = decoded;
    if (chunk.type !== 'memory-events' && chunk.type !== 'earlier-memory') return;
    const { words, step, end } = wordsOf(chunk.payload);
    const records = { words, step, end, earlier: chunk.type === 'earlier-memory' };
    if (!this.midway) return this.addRecords(process, records);
    // A device is numbered as in the first session that meets it.
    for (let at = 0; at < end; at += step)
      this.timeline.scopes.device(process.session, words[at + Word.device]);
    this.heldChunks.push([process.index, { ...records, words: words.slice(0, end) }]);
  }

  private addRecords(process: Process, records: MemoryRecords): void {
    const { scopes, selector } = this.timeline;
    const { words, step: stride, end } = records;
    for (let at = 0; at < end; at += stride) {
      const kind = KIND_OF_TYPE.get(words[at + Word.type]);
      const ns = nsSince(words, at + Word.hostTimeNs, process.session.origin);
      if (kind === undefined || ns >= selector.toNs) continue;
      const { number, identity } = scopes.device(process.session, words[at + Word.device]);
      const opens = words[at + Word.type] === KINDS[kind].opens;
      const [id, earlier] = [allocationKeyAt(words, at), opens && records.earlier];
      this.hold({
        ns,
        opens,
        earlier,
        kind,
        id,
        count: (earlier && id === 0 && words[at + Word.poolReservationCount]) || 1,
        bytes: magnitude(words, at + Word.length),
        flags: words[at + Word.flags],
        stackId: words[at + Word.stackId],
        process,
        device: identity,
        selected: selector.hasDevice(number),
      });
    }
  }

  takeSubtotal(last: boolean): MemorySubtotal {
    return { chunks: this.heldChunks.splice(0), leaks: last ? this.leaks.subtotal() : undefined };
  }

  merge({ chunks, leaks }: MemorySubtotal, ids: Renumbering): void {
    for (const [index, records] of chunks) this.addRecords(ids.process(index), records);
    if (leaks) this.leaks.merge(leaks, ids);
  }

  /** Applies the events that are still held back. */
  drain(): void {
    this.applyOldest(this.waiting.length);
    this.openWindow();
  }

  /** For a live session: applies the events before `ns`. */
  advance(ns: number): void {
    const due = this.waiting.filter((slot) => this.store.nsOf(slot) < ns);
    if (due.length > 0) this.applyOldest(due.length);
  }

  /** This and `findLeaks` go by the events that have been applied. More may be added afterwards. */
  levels(): Pick<MemorySummary, 'device' | 'kind' | 'totalLiveBytes'>[] {
    return summaries(this.totals.list());
  }

  findLeaks(steps: StepsSummary | null): LeakSummary[] {
    return this.leaks.find(this.sites.tracks, steps);
  }

  finish(analysis: Analysis): void {
    this.drain();
    this.untrackOldest(1);
    analysis.memory = this.totals.list();
    analysis.memoryBySite = this.sites.list();
    analysis.summary.memory = summaries(analysis.memory);
    analysis.summary.memoryBySite = summaries(analysis.memoryBySite);
    analysis.summary.leaks = this.leaks.find(
      this.sites.tracks,
      analysis.summary.steps,
      analysis.summary.copies,
    );
  }

  private hold(event: MemoryEvent): void {
    const held = this.waiting.push(this.store.put(event));
    if (held === 2 * REORDER_WINDOW) this.applyOldest(REORDER_WINDOW);
  }

  private applyOldest(count: number): void {
    const { store } = this;
    this.waiting.sort((a, b) => store.nsOf(a) - store.nsOf(b));
    for (const slot of this.waiting.splice(0, count)) {
      const event = store.take(slot);
      const live = this.liveOf(event.process, event.kind);
      const before = this.precedesWindow(event);
      if (!before) this.openWindow();
      if (!this.viewed.has(event.process)) this.meet(event);
      const [ns, inOrder] = [before ? NaN : event.ns, event.ns >= this.appliedNs];
      const applied = event.opens
        ? this.open(event, live, ns, inOrder)
        : this.close(event, live, ns, inOrder);
      if (applied) this.appliedNs = Math.max(this.appliedNs, event.ns);
    }
  }

  private liveOf(process: Process, kind: number): Live {
    return ensure(this.live, process.index * KINDS.length + kind, () => new Map());
  }

  private precedesWindow({ ns }: MemoryEvent): boolean {
    return ns < this.timeline.selector.fromNs;
  }

  private openWindow(): void {
    if (this.windowOpen) return;
    this.windowOpen = true;
    const { fromNs } = this.timeline.selector;
    this.totals.openWindow(Math.round(fromNs));
    this.sites.openWindow(Math.round(fromNs));
  }

  /**
   * Whether the event is in the totals. A part of a pool is there as the pool. And what a runtime
   * reported through the SDK before the window is left out, as release 0.1.0 left it out.
   */
  private isCounted(event: MemoryEvent): boolean {
    if (!(event.flags & MemoryFlag.FollowedThroughout))
      return event.earlier || !this.precedesWindow(event);
    return !(event.flags & MemoryFlag.PartOfPool);
  }

  /** A later session of a process lists its memory anew, which replaces what the last one left. */
  private meet({ process, flags, earlier }: MemoryEvent): void {
    if (!(flags & MemoryFlag.FollowedThroughout)) return;
    this.viewed.add(process);
    const previous = this.latestViews.get(systemKeyOf(process));
    this.latestViews.set(systemKeyOf(process), process);
    if (!previous || !earlier) return;
    for (const live of KINDS.map((_, kind) => this.liveOf(previous, kind))) {
      for (const id of [...live.keys()]) {
        const allocation = this.takeLive(id, live) as MemoryEvent;
        if (allocation.flags & MemoryFlag.FollowedThroughout) {
          this.sites.handOver(allocation);
          if (this.isCounted(allocation)) this.totals.free(allocation, NaN, true);
        } else this.follow(allocation, live);
      }
    }
  }

  /** This and `close` return whether the event was of use. */
  private open(event: MemoryEvent, live: Live, ns: number, inOrder: boolean): boolean {
    if (!event.selected) return false;
    // Two parts of a session may both list an allocation.
    if (event.earlier && (live.has(event.id) || this.unknownFrees.get(live)?.has(event.id)))
      return false;
    this.sites.change(event, 1, ns);
    if (this.isCounted(event)) this.totals.allocate(event, ns, inOrder);
    else if (!(event.flags & MemoryFlag.PartOfPool)) this.totals.addUncounted(event, event.bytes);
    // Its id is still live if a free was lost.
    this.untrack(event.id, live);
    this.follow(event, live);
    if (event.id === 0) this.untrack(event.id, live);
    if (this.liveCount >= MAX_LIVE) this.untrackOldest(1 / 2);
    return true;
  }

  private close(event: MemoryEvent, live: Live, ns: number, inOrder: boolean): boolean {
    const opened = this.takeLive(event.id, live);
    if (!opened && !event.selected) return false;
    if (!opened && event.id !== 0) {
      const ids = ensure(this.unknownFrees, live, () => new Set());
      if (ids.size < REORDER_WINDOW) ids.add(event.id);
    }
    const allocation = opened ?? event;
    let known = opened !== undefined;
    if (opened && this.isCounted(opened)) {
      this.totals.free(opened, ns, inOrder);
    } else if (allocation.flags & MemoryFlag.PartOfPool) {
      known = true;
    } else {
      if (opened) this.totals.addUncounted(opened, -opened.bytes);
      if (event.selected && this.isCounted(event))
        known = this.totals.freeUnknown(event, ns, inOrder) || known;
    }
    if (known) this.sites.change(allocation, -1, ns);
    return true;
  }

  private follow(allocation: MemoryEvent, live: Live): void {
    live.set(allocation.id, this.store.put(allocation));
    this.liveCount++;
  }

  /** Removes and returns the allocation with this id, if there is one. */
  private takeLive(id: MemoryEvent['id'], live: Live): MemoryEvent | undefined {
    const slot = live.get(id);
    if (slot === undefined) return undefined;
    live.delete(id);
    this.liveCount--;
    return this.store.take(slot);
  }

  private untrack(id: MemoryEvent['id'], live: Live): void {
    const event = this.takeLive(id, live);
    if (event && this.isCounted(event))
      this.totals.untrack(event, !event.earlier && !this.precedesWindow(event));
  }

  private untrackOldest(fraction: number): void {
    for (const live of this.live.values()) {
      const kept = live.size - Math.ceil(live.size * fraction);
      for (const id of live.keys()) {
        if (live.size === kept) break;
        this.untrack(id, live);
      }
    }
  }
}
