// Memory by the place in the program that allocated it.
import { ensure } from '../base/maps.js';
import { textKey } from '../base/text-key.js';
import { MemoryFlag } from '../format/generated/words.js';
import {
  KINDS,
  memoryOf,
  type AllocationKind,
  type MemoryLocation,
} from '../model/memory-kinds.js';
import type { Device, Process } from '../model/scopes.js';
import { compareDevices, type DevicePlace } from './by-device.js';
import type { Holdings } from './growth.js';
import { LevelHistory } from './level-history.js';
import type { MemoryEvent } from './memory-events.js';
import type { Analysis } from './pass.js';
import { LevelSeries, type Plot } from './series.js';

const LISTED = 100;
/** Later sites share one row for each device and kind of memory. */
const MAX_TRACKS = 1 << 13;
const OTHER_SITES = '(other sites)';
/** The first sites get a fine history, of up to 64 KiB, and the rest a coarse one. */
const [FINE_TRACKS, FINE, COARSE] = [512, 128, 16];
/** The flags that choose a row, shifted down to the lowest bits. */
const ROW_FLAGS = MemoryFlag.RuntimeOwned | MemoryFlag.PinnedMemory | MemoryFlag.ManagedMemory;
const [FLAG_SHIFT, FLAG_VALUES] = [16, 32];

export interface MemoryPlace extends DevicePlace {
  pid: number | null;
  /** The innermost frame outside ROCm and halprof. Null if no stack was taken. */
  site: string | null;
  kind: AllocationKind;
  memory: MemoryLocation;
}

/** Live and peak figures include what was allocated before the capture or the window. */
export interface SiteMemorySummary extends MemoryPlace {
  /** The runtime's own memory, less what it has given the program from its pools. It has no site. */
  runtime: boolean;
  /** Those made in the capture or the window. */
  allocations: number;
  liveAllocations: number;
  liveBytes: number;
  peakBytes: number;
}

/** One site in one session. A process that is recorded twice has two of these for one row. */
export interface Track extends Holdings {
  row: SiteMemorySummary;
  /** Undefined for the sites that share a row. */
  process: Process | undefined;
  /** For each stack that reaches the site: how many allocations it holds, and its latest one's time. */
  stacks: Map<number, { count: number; lastNs: number }>;
}

/** The same for every session's `Process` of one process of the system's. */
export const systemKeyOf = ({ session, pid, index }: Process): string =>
  pid === null ? String(index) : `${session.facts.hostKey}\n${pid}`;

export class MemorySites {
  readonly tracks: Track[] = [];
  private readonly rows = new Map<string, { row: SiteMemorySummary; tracks: Track[] }>();
  /** Saves making a row's key for each event. */
  private readonly known = new Map<Process, Map<Device, Map<number, Track>>>();
  private readonly deviceNumbers = new Map<Device, number>();

  /** Applies `allocation` (sign 1) or its free (sign -1) at `ns`, which is NaN before the window. */
  change(allocation: MemoryEvent, sign: 1 | -1, ns: number): void {
    const track = this.trackOf(allocation, allocation.kind, allocation.flags);
    const [count, bytes] = [sign * allocation.count, sign * allocation.bytes];
    const fresh = sign > 0 && !allocation.earlier && !Number.isNaN(ns);
    if (fresh) {
      track.row.allocations++;
      track.firstNs = Math.min(track.firstNs, ns);
      track.lastNs = Math.max(track.lastNs, ns);
    } else if (sign > 0 || Number.isNaN(ns)) {
      track.initial.count += count;
      track.initial.bytes += bytes;
    }
    if (track.process && track.row.site !== null) {
      const stack = ensure(track.stacks, allocation.stackId, () => ({ count: 0, lastNs: 0 }));
      if (fresh) stack.lastNs = ns;
      stack.count += Math.max(0, count);
    }
    this.move(track, count, bytes, ns);
    if (allocation.flags & MemoryFlag.PartOfPool)
      this.move(this.trackOf(allocation, 0, MemoryFlag.RuntimeOwned), 0, -bytes, ns);
  }

  /** A later session has taken over the account of this allocation. */
  handOver(allocation: MemoryEvent): void {
    const { row } = this.trackOf(allocation, allocation.kind, allocation.flags);
    row.liveAllocations -= allocation.count;
    row.liveBytes -= allocation.bytes;
    if (allocation.flags & MemoryFlag.PartOfPool)
      this.trackOf(allocation, 0, MemoryFlag.RuntimeOwned).row.liveBytes += allocation.bytes;
  }

  /** Notes what each site holds as the window begins. */
  openWindow(ns: number): void {
    for (const track of this.tracks) this.move(track, 0, 0, ns);
  }

  /** The rows with the highest peaks. */
  list(): Analysis['memoryBySite'] {
    return [...this.rows.values()]
      .filter(({ row }) => row.peakBytes > 0 || row.allocations > 0)
      .sort(({ row: a }, { row: b }) => b.peakBytes - a.peakBytes || compareDevices(a, b))
      .slice(0, LISTED)
      .map(({ row, tracks }) => ({
        summary: { ...row, liveBytes: Math.max(0, row.liveBytes) },
        plot: plotOf(tracks),
      }));
  }

  private move(track: Track, count: number, bytes: number, ns: number): void {
    const { row, level, peak } = track;
    // The free of an allocation that is no longer followed may name a site that does not hold it.
    if (level.count + count < 0) return;
    level.count += count;
    level.bytes += bytes;
    row.liveAllocations += count;
    row.liveBytes += bytes;
    if (Number.isNaN(ns)) return;
    row.peakBytes = Math.max(row.peakBytes, row.liveBytes);
    if (level.count > peak.count) Object.assign(peak, level);
    track.history.add(ns, level);
  }

  private trackOf({ process, device, stackId }: MemoryEvent, kind: number, flags: number): Track {
    const runtime = (flags & MemoryFlag.RuntimeOwned) !== 0;
    const byDevice = ensure(this.known, process, () => new Map<Device, Map<number, Track>>());
    const tracks = ensure(byDevice, device, () => new Map<number, Track>());
    const origin = (runtime ? 0 : stackId) * KINDS.length + kind;
    const key = origin * FLAG_VALUES + ((flags & ROW_FLAGS) >>> FLAG_SHIFT);
    let track = tracks.get(key);
    if (!track) {
      const site = runtime ? null : process.callSites.site(stackId);
      const memory = memoryOf(flags, device.device);
      track = this.findTrack(process, device, { site, kind: KINDS[kind].kind, memory, runtime });
      tracks.set(key, track);
    }
    return track;
  }

  private findTrack(
    process: Process | undefined,
    device: Device,
    what: Pick<SiteMemorySummary, 'site' | 'kind' | 'memory' | 'runtime'>,
  ): Track {
    const number = ensure(this.deviceNumbers, device, () => this.deviceNumbers.size);
    const key = textKey(JSON.stringify([process && systemKeyOf(process), number, what]));
    const known = this.rows.get(key)?.tracks.findLast((track) => track.process === process);
    if (known) return known;
    if (process && this.tracks.length >= MAX_TRACKS)
      return this.findTrack(undefined, device, { ...what, site: OTHER_SITES, runtime: false });
    const place = { host: device.host, device: device.device, pid: process?.pid ?? null };
    const figures = { allocations: 0, liveAllocations: 0, liveBytes: 0, peakBytes: 0 };
    const { row, tracks } = ensure(this.rows, key, () => ({
      row: { ...place, ...what, ...figures },
      tracks: [],
    }));
    const track = {
      row,
      process,
      stacks: new Map(),
      history: new LevelHistory(this.tracks.length < FINE_TRACKS ? FINE : COARSE),
      initial: { count: 0, bytes: 0 },
      level: { count: 0, bytes: 0 },
      peak: { count: 0, bytes: 0 },
      firstNs: Infinity,
      lastNs: -Infinity,
    };
    tracks.push(track);
    this.tracks.push(track);
    return track;
  }
}

function plotOf(tracks: Track[]): Plot {
  const series = new LevelSeries();
  for (const { lastNs, maxBytes, bytes } of tracks.flatMap(({ history }) => history.stretches())) {
    series.add(lastNs, Math.max(0, maxBytes));
    series.add(lastNs, Math.max(0, bytes));
  }
  return series.plot();
}
