// The kernels and busy shares of the last few seconds.
import type { Scopes } from '../../model/scopes.js';
import type { Spans } from '../../model/spans.js';
import { Kernels, type KernelSummary } from '../kernels.js';
import { summaries } from '../pass.js';
import type { BusyLane, BusyLanes, BusyMark } from './busy-lanes.js';

/** The figures are of the present slice and the one before. */
const SLICE_NS = 5e9;

interface Slice {
  startNs: number;
  kernels: Kernels;
  busy: BusyMark;
}

export class RecentWork {
  private slices: Slice[];

  constructor(
    private readonly scopes: Scopes,
    private readonly busy: BusyLanes,
  ) {
    this.slices = [this.newSlice(0)];
  }

  add(kernels: Spans): void {
    this.slices[this.slices.length - 1].kernels.addAll(kernels);
  }

  /** `ns` is the time up to which the busy lanes have counted. */
  advance(ns: number): void {
    const present = this.slices[this.slices.length - 1];
    if (ns - present.startNs >= SLICE_NS) this.slices = [present, this.newSlice(ns)];
  }

  figures(): { startNs: number; kernels: KernelSummary[]; lanes: BusyLane[] } {
    const [{ startNs, busy }, all] = [this.slices[0], new Kernels(this.scopes)];
    for (const { kernels } of this.slices) all.merge(kernels.rows);
    return { startNs, kernels: summaries(all.ranked()), lanes: this.busy.since(busy) };
  }

  private newSlice(startNs: number): Slice {
    return { startNs, kernels: new Kernels(this.scopes), busy: this.busy.mark() };
  }
}
