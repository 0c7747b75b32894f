import type { Histogram } from '../base/histogram.js';
import type { ChunkType } from '../format/generated/records.js';
import type { Process } from '../model/scopes.js';
import type { Step } from '../model/timeline.js';
import type { DeviceSummary } from './activity.js';
import type { KernelSummary } from './kernels.js';
import type { MemorySummary } from './memory.js';
import type { MetricSummary } from './metrics.js';
import type { Plot } from './series.js';
import type { ProcessSummary, Summary } from './summary.js';

/** What the passes fill in: a summary, and what a report draws beside its rows. */
export interface Analysis {
  summary: Summary;
  kernels: { summary: KernelSummary; durations: Histogram }[];
  devices: { summary: DeviceSummary; plot: Plot | undefined }[];
  memory: { summary: MemorySummary; plot: Plot }[];
  metrics: { summary: MetricSummary; plot: Plot }[];
  kernelTimes: Map<Process, ProcessSummary['kernelTime']>;
}

/** Answers one question about a capture, a live session, or a slice of either. */
export interface Pass {
  /** The chunks that it wants. With none given, it gets them all. */
  readonly types?: readonly ChunkType[];
  add(step: Step): void;
  /** Takes in the same pass over the next slice, whose steps came from the same timeline. */
  merge(later: this): void;
  /** Fills in its part, once. The passes that are listed before it have filled in theirs. */
  finish(analysis: Analysis): void;
}

export const summaries = <T>(rows: { summary: T }[]): T[] => rows.map(({ summary }) => summary);
