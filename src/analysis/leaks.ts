// The sites whose memory grows through the run. growth.ts has the rule.
import { ensure, groupBy } from '../base/maps.js';
import type { Process } from '../model/scopes.js';
import type { DecodedChunk, TimelineView } from '../model/timeline.js';
import type { CopySummary } from './copies.js';
import { growthOf, type Growth } from './growth.js';
import type { MemoryPlace, Track } from './memory-sites.js';
import { byProcessIndex, type Renumbering } from './slices/renumbering.js';
import type { StepsSummary } from './steps/steps.js';
import { WorkClock } from './work-clock.js';

const LISTED = 100;
/** About how long a session outlasts the program that it records. */
const EXIT_NS = 300e6;
/** With no kernel to go by, allocations that are fewer and quicker than this are only a set-up. */
const [IDLE_MIN_COUNT, IDLE_MIN_NS] = [32, 100e6];
/** Weights may be padded, and a capture may end before the last of them are copied. */
const UPLOADED_SHARE = 0.5;

export interface LeakSummary extends MemoryPlace {
  /** What the site gained while it grew. It may have been freed at exit. */
  count: number;
  bytes: number;
  bytesPerSecond: number;
  /** When the first and the last of those were allocated. */
  firstNs: number;
  lastNs: number;
  /** The site and its callers, innermost first. Empty if no stack was taken. */
  stack: string[];
}

/** Of the stacks that allocated often enough to be the leak, the one that did so last. */
function stackOf({ process, stacks }: Track, { count }: Growth): string[] {
  const often = (allocations: number): number => Number(allocations >= count / 4);
  const sorted = [...stacks].sort(
    ([, a], [, b]) => often(b.count) - often(a.count) || b.lastNs - a.lastNs,
  );
  return process && sorted.length > 0 ? process.callSites.path(sorted[0][0]) : [];
}

function leakOf(track: Track, growth: Growth): LeakSummary {
  const { host, device, pid, site, kind, memory } = track.row;
  const { count, bytes } = growth;
  const [firstNs, lastNs] = [Math.round(growth.firstNs), Math.round(growth.lastNs)];
  // The time from the first allocation to the last has one interval fewer than there are of them.
  const perNs = lastNs > firstNs ? (bytes * (count - 1)) / count / (lastNs - firstNs) : 0;
  const figures = { count, bytes, bytesPerSecond: Math.round(perNs * 1e9), firstNs, lastNs };
  return { site, ...figures, host, device, pid, kind, memory, stack: stackOf(track, growth) };
}

/** What was copied from the host to the device that a site's memory is on, or for the host's to any. */
const uploadedBytes = (copies: readonly CopySummary[], { host, device }: LeakSummary): number =>
  copies
    .filter((row) => row.direction === 'host-to-device' && row.host === host)
    .reduce((sum, row) => sum + (device === null || row.device === device ? row.bytes : 0), 0);

/** By process index. */
export interface LeaksSubtotal {
  clocks: [number, WorkClock][];
  dropped: [number, number][];
}

export class LeakFinder {
  private readonly clocks = new Map<Process, WorkClock>();
  private readonly dropped = new Map<Process, number>();

  constructor(private readonly timeline: TimelineView) {}

  add(decoded: DecodedChunk): void {
    const { chunk, process, kernels } = decoded;
    const { scopes, selector } = this.timeline;
    // Weights would grow through all of a run that was only the kernels which load them.
    if (selector.leavesHoles && chunk.type === 'dispatch-events')
      this.clockOf(process).addUnselected(decoded, selector);
    else if (kernels) this.clockOf(process).add(kernels, scopes.symbols);
    else if (chunk.type === 'memory-events') this.countDropped(process, chunk.droppedRecords);
  }

  subtotal(): LeaksSubtotal {
    return { clocks: byProcessIndex(this.clocks), dropped: byProcessIndex(this.dropped) };
  }

  merge({ clocks, dropped }: LeaksSubtotal, ids: Renumbering): void {
    for (const [index, clock] of clocks) this.clockOf(ids.process(index)).merge(clock);
    for (const [index, count] of dropped) this.countDropped(ids.process(index), count);
  }

  /** By bytes, descending. */
  find(
    tracks: readonly Track[],
    steps: StepsSummary | null | undefined,
    copies: readonly CopySummary[] = [],
  ): LeakSummary[] {
    // Before any kernel has run, memory that is filled from the host is a model that is loading.
    const loading = ![...this.clocks.values()].some((clock) => clock.timeOfShare());
    // What grows within one step is the step's own, such as a cache that each layer adds to.
    const stepNs = steps?.basis === 'marked' ? (steps.p50Ns ?? 0) : 0;
    // A slab is what a pool is made of.
    const judged = tracks.filter(
      ({ row, firstNs }) => !row.runtime && row.kind !== 'slab' && firstNs < Infinity,
    );
    return [...groupBy(judged, ({ process }) => process)]
      .flatMap(([process, own]) => (process ? this.leaksOf(process, own) : []))
      .filter(({ firstNs, lastNs }) => lastNs - firstNs >= stepNs)
      .filter((leak) => !loading || uploadedBytes(copies, leak) < UPLOADED_SHARE * leak.bytes)
      .sort((a, b) => b.bytes - a.bytes)
      .slice(0, LISTED);
  }

  private leaksOf(process: Process, tracks: Track[]): LeakSummary[] {
    const byWork = this.clocks.get(process)?.timeOfShare();
    const timeOfShare = byWork ?? this.byTime(process, tracks);
    const leaks = tracks.flatMap((track) => {
      const growth = growthOf(track, timeOfShare);
      // Frees that were dropped look like a leak.
      if (!growth || growth.count <= (this.dropped.get(process) ?? 0)) return [];
      // PyTorch traces a stretch of a run, so what is freed in it was not held until the exit.
      const freed = track.level.bytes - track.initial.bytes < growth.bytes / 2;
      if (freed && process.session.facts.importedFrom === 'pytorch-json') return [];
      const brief = growth.count < IDLE_MIN_COUNT && growth.lastNs - growth.firstNs < IDLE_MIN_NS;
      return !byWork && brief ? [] : leakOf(track, growth);
    });
    // A buffer that leaks takes its reservation with it.
    const repeats = (leak: LeakSummary): boolean =>
      leak.kind === 'reservation' &&
      leaks.some(({ kind, device }) => kind !== leak.kind && device === leak.device);
    return leaks.filter((leak) => !repeats(leak));
  }

  /** The run of a process that launched no kernel: from its first allocation until it ended. */
  private byTime({ session }: Process, tracks: Track[]): (share: number) => number {
    const stated = session.facts.end?.hostTimeNs;
    const closedNs = stated ? Number(stated - session.originNs) : -Infinity;
    const quietUntilNs = Math.min(closedNs - EXIT_NS, this.timeline.selector.toNs);
    const startNs = Math.min(...tracks.map(({ firstNs }) => firstNs));
    const endNs = Math.max(quietUntilNs, ...tracks.map(({ lastNs }) => lastNs));
    return (share) => startNs + Math.round(share * (endNs - startNs));
  }

  private clockOf(process: Process): WorkClock {
    return ensure(this.clocks, process, () => new WorkClock());
  }

  private countDropped(process: Process, count: number): void {
    if (count > 0) this.dropped.set(process, count + (this.dropped.get(process) ?? 0));
  }
}
