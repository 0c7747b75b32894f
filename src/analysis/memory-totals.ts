// Memory by device and kind.
import { KINDS, type AllocationKind } from '../model/memory-kinds.js';
import type { Device } from '../model/scopes.js';
import { ByDevice, type DevicePlace } from './by-device.js';
import type { MemoryEvent } from './memory-events.js';
import type { Analysis } from './pass.js';
import { LevelSeries, type Observer } from './series.js';

const LARGEST_LISTED = 10;

export interface Allocation {
  /** In decimal, because it may exceed 2^53. */
  allocationId: string;
  pid: number | null;
  bytes: number;
  /** From the start of the capture. */
  allocatedNs: number;
}

/** The allocations of one kind. Live and peak figures include those that the capture found there. */
export interface MemorySummary extends DevicePlace {
  kind: AllocationKind;
  allocations: number;
  frees: number;
  /** Frees of what is not known to have been allocated. */
  unmatchedFrees: number;
  peakBytes: number;
  peakNs: number;
  /** At the end. */
  liveBytes: number;
  liveAllocations: number;
  /** `liveBytes`, and what a runtime's own events had allocated before the selected window. */
  totalLiveBytes: number;
  /** The largest of the live allocations that were made in the capture. */
  neverFreed: Allocation[];
  /** False if an event came too far out of order, or freed what was no longer followed. */
  exact: boolean;
}

type Figures = Omit<
  MemorySummary,
  keyof DevicePlace | 'neverFreed' | 'liveAllocations' | 'totalLiveBytes'
>;

interface Total {
  device: Device;
  figures: Figures;
  /** Live allocations that are no longer followed. */
  untracked: number;
  /** The largest of those. */
  largest: MemoryEvent[];
  series: LevelSeries;
}

/** In each method, `ns` is NaN for what happened before the window. */
export class MemoryTotals {
  private readonly totals = new ByDevice<Total>();
  private readonly uncounted = new ByDevice<{ bytes: number }>();

  constructor(private readonly observe?: Observer) {}

  allocate(allocation: MemoryEvent, ns: number, inOrder: boolean): void {
    const total = this.totalOf(allocation, ns);
    if (!allocation.earlier && !Number.isNaN(ns)) total.figures.allocations++;
    total.figures.liveBytes += allocation.bytes;
    this.show(total, ns, inOrder);
  }

  free(allocation: MemoryEvent, ns: number, inOrder: boolean): void {
    const total = this.totalOf(allocation, ns);
    if (!Number.isNaN(ns)) total.figures.frees++;
    total.figures.liveBytes = Math.max(0, total.figures.liveBytes - allocation.bytes);
    this.show(total, ns, inOrder);
  }

  /** A free with no allocation. Returns whether it may be of one that is no longer followed. */
  freeUnknown(event: MemoryEvent, ns: number, inOrder: boolean): boolean {
    const total = this.totalOf(event, ns);
    if (total.untracked === 0) {
      if (!Number.isNaN(ns)) total.figures.unmatchedFrees++;
      this.free({ ...event, bytes: 0 }, ns, inOrder);
      return false;
    }
    total.untracked--;
    total.largest = total.largest.filter(({ id }) => id !== event.id);
    this.free(event, ns, false);
    return true;
  }

  /** Counts a live allocation whose free will not be recognised. */
  untrack(allocation: MemoryEvent, listed: boolean): void {
    const total = this.totalOf(allocation, allocation.ns);
    const { largest } = total;
    total.untracked += allocation.count;
    if (!listed || allocation.bytes <= (largest.at(LARGEST_LISTED - 1)?.bytes ?? -1)) return;
    largest.push(allocation);
    largest.sort((a, b) => b.bytes - a.bytes || a.ns - b.ns).splice(LARGEST_LISTED);
  }

  /** Changes only `totalLiveBytes`. */
  addUncounted({ device, kind }: MemoryEvent, bytes: number): void {
    this.uncounted.row(device, KINDS[kind].kind, () => ({ bytes: 0 })).bytes += bytes;
  }

  /** Notes each level as the window begins. */
  openWindow(ns: number): void {
    this.totals.map((total) => {
      total.figures.peakNs = ns;
      this.show(total, ns, true);
    });
  }

  list(): Analysis['memory'] {
    return this.totals.map(({ device, figures, untracked, largest, series }, place) => {
      const neverFreed = largest.map(({ id, process, bytes, ns }) => {
        return { allocationId: String(id), pid: process.pid, bytes, allocatedNs: ns };
      });
      const { bytes } = this.uncounted.row(device, figures.kind, () => ({ bytes: 0 }));
      const live = { liveAllocations: untracked, totalLiveBytes: figures.liveBytes + bytes };
      return { summary: { ...place, ...figures, ...live, neverFreed }, plot: series.plot() };
    });
  }

  private show({ device, figures, series }: Total, ns: number, exact: boolean): void {
    const { kind, liveBytes } = figures;
    if (!exact) figures.exact = false;
    if (Number.isNaN(ns)) return;
    if (liveBytes > figures.peakBytes) [figures.peakBytes, figures.peakNs] = [liveBytes, ns];
    series.add(ns, liveBytes);
    this.observe?.(device, `live ${kind} memory`, 'bytes', ns, liveBytes);
  }

  private totalOf({ device, kind }: MemoryEvent, ns: number): Total {
    return this.totals.row(device, kind, () => ({
      device,
      figures: {
        kind: KINDS[kind].kind,
        allocations: 0,
        frees: 0,
        unmatchedFrees: 0,
        peakBytes: 0,
        peakNs: ns || 0,
        liveBytes: 0,
        exact: true,
      },
      untracked: 0,
      largest: [],
      series: new LevelSeries(),
    }));
  }
}
