import type { Histogram } from '../base/histogram.js';
import type { ChunkType } from '../format/generated/records.js';
import type { Device, Process } from '../model/scopes.js';
import type { DecodedChunk } from '../model/timeline.js';
import type { DeviceSummary } from './activity.js';
import type { SteadyIdle } from './idle/idle.js';
import type { KernelSummary } from './kernels.js';
import type { MemorySummary } from './memory.js';
import type { SiteMemorySummary } from './memory-sites.js';
import type { MetricSummary } from './metrics.js';
import type { OverlapSummary } from './overlap.js';
import type { RankSummary } from './ranks.js';
import type { Plot } from './series.js';
import type { ProcessStatistics, StepStatistics } from './steps/step-statistics.js';
import type { ProcessSummary, Summary } from './summary.js';
import type { Renumbering } from './slices/renumbering.js';

/** What the passes fill in: a summary, and what a report draws beside its rows. */
export interface Analysis {
  summary: Summary;
  kernels: { summary: KernelSummary; durations: Histogram }[];
  devices: { summary: DeviceSummary; identity: Device; aligned: boolean; plot: Plot | undefined }[];
  steps: StepStatistics;
  idle: SteadyIdle[];
  /** As `summary.overlap`, without warm-up. */
  steadyOverlap: OverlapSummary[];
  ranks: { summary: RankSummary; steps: ProcessStatistics }[];
  memory: { summary: MemorySummary; plot: Plot }[];
  /** Each plot is of live bytes, and its last level holds after its end. */
  memoryBySite: { summary: SiteMemorySummary; plot: Plot }[];
  metrics: { summary: MetricSummary; plot: Plot }[];
  kernelTimes: Map<Process, ProcessSummary['kernelTime']>;
}

/** Answers one question about a capture, a live session, or some slices of a capture. */
export interface Pass<Subtotal = unknown> {
  /** The chunks that it wants. With none given, it gets them all. */
  readonly types?: readonly ChunkType[];
  add(decoded: DecodedChunk): void;
  /**
   * Gives up what it has taken from a slice. Large tables for which order does not matter are kept from
   * slice to slice, and come only with the `last` subtotal. A subtotal may have views of the arena, which hold
   * until the pass is next called.
   */
  takeSubtotal(last: boolean): Subtotal;
  /**
   * Takes in the next slice's subtotal. It is a structured clone, so the objects in it have no methods, and its
   * ids are those of the timeline that made it. What it has views of must be copied.
   */
  merge(subtotal: Subtotal, ids: Renumbering): void;
  /** Fills in its share of the answer, once. The passes that are listed before it have filled in theirs. */
  finish(analysis: Analysis): void;
}

/** Gives a chunk to the passes that want it. */
export function offer(passes: readonly Pass[], decoded: DecodedChunk): void {
  for (const pass of passes)
    if (pass.types?.includes(decoded.chunk.type) ?? true) pass.add(decoded);
}

export const summaries = <T>(rows: { summary: T }[]): T[] => rows.map(({ summary }) => summary);
