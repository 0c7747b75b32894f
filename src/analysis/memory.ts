import { ensure } from '../base/maps.js';
import type { Step, Timeline } from '../model/timeline.js';
import { isZero, keyAt, magnitude, nsSince, wordsOf } from '../format/words.js';
import { MEMORY_EVENT_TYPE as TYPE } from '../format/generated/layouts.js';
import { MemoryEventWord as Word } from '../format/generated/words.js';
import { ByDevice, type DevicePlace } from './by-device.js';
import { MemoryEventStore, type MemoryEvent } from './memory-events.js';
import { summaries, type Analysis, type Pass } from './pass.js';
import { Series, type Observer, type Plot } from './series.js';

/** One byte can be in a slab, a reservation and a queue allocation at once, so kinds never add up. */
const KINDS = [
  { kind: 'buffer', opens: TYPE['buffer-allocate'], closes: TYPE['buffer-free'] },
  { kind: 'queue', opens: TYPE['queue-alloca'], closes: TYPE['queue-dealloca'] },
  { kind: 'reservation', opens: TYPE['pool-reserve'], closes: TYPE['pool-release'] },
  { kind: 'slab', opens: TYPE['slab-acquire'], closes: TYPE['slab-release'] },
  { kind: 'import', opens: TYPE['buffer-import'], closes: TYPE['buffer-unimport'] },
] as const;
const KIND_OF_TYPE = new Map<number, number>(
  KINDS.flatMap(({ opens, closes }, index) => [opens, closes].map((type) => [type, index])),
);

/** Threads write their events apart, so this many are held back and put in order of time. */
const REORDER_WINDOW = 1 << 15;
/** At this many live allocations, the older half are counted but no longer followed one by one. */
const MAX_LIVE = 1 << 16;
const LARGEST_LISTED = 10;

export interface Allocation {
  /** In decimal, because it may exceed 2^53. */
  allocationId: string;
  pid: number | null;
  bytes: number;
  /** From the start of the capture. */
  allocatedNs: number;
}

/** The allocations of one kind that were made during the capture. */
export interface MemorySummary extends DevicePlace {
  kind: (typeof KINDS)[number]['kind'];
  allocations: number;
  frees: number;
  /** Frees of what was allocated before the capture, or whose allocation was dropped. */
  unmatchedFrees: number;
  peakBytes: number;
  peakNs: number;
  /** At the end. */
  liveBytes: number;
  liveAllocations: number;
  /** The largest of those. */
  neverFreed: Allocation[];
  /** False if an event came too far out of order, or freed what was no longer followed. */
  exact: boolean;
}

interface Pool extends Omit<MemorySummary, keyof DevicePlace | 'neverFreed' | 'liveAllocations'> {
  /** Live allocations that are no longer followed. */
  untracked: number;
  /** The largest of those. */
  largest: MemoryEvent[];
  /** The most that was live in each bin, and what was live at its end. */
  highest: Series;
  latest: Series;
}

/** From allocation id to slot in the store, oldest first. */
type Live = Map<MemoryEvent['id'], number>;

export class Memory implements Pass {
  readonly types = ['memory-events'] as const;
  private readonly pools = new ByDevice<Pool>();
  /** By process and kind, then by id. A free need not name its allocation's device or size. */
  private readonly live = new Map<number, Live>();
  private liveCount = 0;
  private readonly store = new MemoryEventStore();
  private readonly waiting: number[] = [];
  private appliedNs = -Infinity;

  /** A slice that starts `midway` cannot know what its frees give back, so it only holds its events. */
  constructor(
    private readonly timeline: Timeline,
    private readonly midway: boolean,
    private readonly observe?: Observer,
  ) {}

  add({ chunk, process }: Step): void {
    const { scopes, selector } = this.timeline;
    const { words, step, end } = wordsOf(chunk.payload);
    for (let at = 0; at < end; at += step) {
      const kind = KIND_OF_TYPE.get(words[at + Word.type]);
      const ns = nsSince(words, at + Word.hostTimeNs, process.session.origin);
      if (kind === undefined || !selector.hasTime(ns)) continue;
      const { number, identity } = scopes.device(process.session, words[at + Word.device]);
      const idWord = isZero(words, at + Word.allocationId) ? Word.backingId : Word.allocationId;
      this.hold({
        ns,
        opens: words[at + Word.type] === KINDS[kind].opens,
        kind,
        id: keyAt(words, at + idWord),
        bytes: magnitude(words, at + Word.length),
        process,
        device: identity,
        selected: selector.hasDevice(number),
      });
    }
  }

  merge(later: this): void {
    for (const slot of later.waiting) this.hold(later.store.take(slot));
  }

  /** Applies the events that are still held back. */
  drain(): void {
    this.applyOldest(this.waiting.length);
  }

  finish(analysis: Analysis): void {
    this.drain();
    this.untrackOldest(1);
    analysis.memory = this.pools.map(
      ({ untracked, largest, highest, latest, ...figures }, place) => {
        const neverFreed = largest.map(({ id, process, bytes, ns }) => {
          return { allocationId: String(id), pid: process.pid, bytes, allocatedNs: ns };
        });
        const summary = { ...place, ...figures, liveAllocations: untracked, neverFreed };
        return { summary, plot: levels(highest.plot(), latest.plot()) };
      },
    );
    analysis.summary.memory = summaries(analysis.memory);
  }

  private hold(event: MemoryEvent): void {
    const held = this.waiting.push(this.store.put(event));
    if (held === 2 * REORDER_WINDOW && !this.midway) this.applyOldest(REORDER_WINDOW);
  }

  private applyOldest(count: number): void {
    const { store } = this;
    this.waiting.sort((a, b) => store.nsOf(a) - store.nsOf(b));
    for (const slot of this.waiting.splice(0, count)) {
      const event = store.take(slot);
      const scope = event.process.index * KINDS.length + event.kind;
      const live = ensure(this.live, scope, () => new Map());
      const pool = event.opens ? this.open(event, live) : this.close(event, live);
      if (!pool) continue;
      if (event.ns < this.appliedNs) pool.exact = false;
      this.appliedNs = Math.max(this.appliedNs, event.ns);
      pool.highest.add(event.ns, pool.liveBytes);
      pool.latest.add(event.ns, pool.liveBytes);
      this.observe?.(event.device, `live ${pool.kind} memory`, 'bytes', event.ns, pool.liveBytes);
    }
  }

  private open(event: MemoryEvent, live: Live): Pool | undefined {
    if (!event.selected) return undefined;
    const pool = this.poolOf(event);
    pool.allocations++;
    pool.liveBytes += event.bytes;
    if (pool.liveBytes > pool.peakBytes) [pool.peakBytes, pool.peakNs] = [pool.liveBytes, event.ns];
    // Its id is still live if a free was lost.
    this.untrack(event.id, live);
    live.set(event.id, this.store.put(event));
    this.liveCount++;
    if (event.id === 0) this.untrack(event.id, live);
    if (this.liveCount >= MAX_LIVE) this.untrackOldest(1 / 2);
    return pool;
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
    if (!event) return;
    const pool = this.poolOf(event);
    const { largest } = pool;
    pool.untracked++;
    if (event.bytes <= (largest.at(LARGEST_LISTED - 1)?.bytes ?? -1)) return;
    largest.push(event);
    largest.sort((a, b) => b.bytes - a.bytes || a.ns - b.ns).splice(LARGEST_LISTED);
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

  private close(event: MemoryEvent, live: Live): Pool | undefined {
    const opened = this.takeLive(event.id, live);
    if (!opened && !event.selected) return undefined;
    const pool = this.poolOf(opened ?? event);
    event.device = opened?.device ?? event.device;
    pool.frees++;
    if (!opened) {
      if (pool.untracked === 0) {
        pool.unmatchedFrees++;
        return pool;
      }
      pool.untracked--;
      pool.largest = pool.largest.filter(({ id }) => id !== event.id);
      pool.exact = false;
    }
    pool.liveBytes = Math.max(0, pool.liveBytes - (opened ?? event).bytes);
    return pool;
  }

  private poolOf({ device, kind, ns }: MemoryEvent): Pool {
    return this.pools.row(device, kind, () => ({
      kind: KINDS[kind].kind,
      allocations: 0,
      frees: 0,
      unmatchedFrees: 0,
      peakBytes: 0,
      peakNs: ns,
      liveBytes: 0,
      exact: true,
      untracked: 0,
      largest: [],
      highest: new Series(Math.max),
      latest: new Series((_, later) => later),
    }));
  }
}

/** The most that was live in each bin, counting what it inherited from the one before. */
function levels(highest: Plot, latest: Plot): Plot {
  let carried = 0;
  const values = highest.values.map((value, bin) => {
    const level = Math.max(carried, value || 0);
    if (!Number.isNaN(value)) carried = latest.values[bin];
    return level;
  });
  return { ...highest, values };
}
