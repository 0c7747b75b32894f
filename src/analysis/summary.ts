// What `summary --json` prints. schemas/summary.json states the same shape for other languages.
import type { CaptureFormat, ImportedFormat } from '../model/chunk.js';
import type { Collection } from '../model/counters/collection-account.js';
import type { InvalidReason } from '../model/spans.js';
import type { TimingSource } from '../model/symbols.js';
import type { TimelineOptions } from '../model/timeline.js';
import type { DispatchAccount, Problem } from '../model/problems.js';
import type { DeviceSummary } from './activity.js';
import type { CallSummary } from './calls.js';
import type { CopySummary } from './copies.js';
import type { CounterMetricsSummary, CounterSummary } from './counters/counters.js';
import type { GraphSummary } from './graphs.js';
import type { Finding } from './findings/finding.js';
import type { IdleSummary, LongIdleSummary } from './idle/idle.js';
import type { KernelSummary } from './kernels.js';
import type { LaunchTimingSummary } from './launch-timing.js';
import type { LeakSummary } from './leaks.js';
import type { SiteMemorySummary } from './memory-sites.js';
import type { MemorySummary } from './memory.js';
import type { MetricSummary } from './metrics.js';
import type { Note } from './notes.js';
import type { OverlapSummary } from './overlap.js';
import type { RangeSummary } from './range-times.js';
import type { DetailedKernel } from './shapes.js';
import type { StreamSummary } from './streams.js';
import type { RankSummary } from './ranks.js';
import type { StepsSummary } from './steps/steps.js';

export interface SummaryOptions extends TimelineOptions {
  /** Also rank the kernels of each process or device, in `groups`. */
  by?: 'process' | 'device' | undefined;
}

export interface SessionSummary {
  session: number;
  file: string;
  format: CaptureFormat | ImportedFormat;
  host: string;
  /** The driver, or IREE's name for the device. */
  name: string;
  /** ISO 8601, by the host's wall clock. */
  startedAt: string | null;
  durationNs: number | null;
  /** Null if it never ended. */
  status: string | null;
  attributes: Record<string, unknown>;
}

export interface ProcessSummary {
  session: number;
  host: string;
  /** Unique in its session, which a pid is not. */
  process: number;
  pid: number | null;
  rank: number | null;
  title: string;
  /** The ROCm libraries that it had mapped. */
  libraries: string[];
  /** Its kernels that have a duration. */
  kernelTime: { source: TimingSource; count: number; totalNs: number }[];
}

/** The kernels of one process or device. Fields of the other kind are null. */
export interface GroupSummary {
  host: string;
  session: number | null;
  pid: number | null;
  rank: number | null;
  device: number | null;
  /** The process's title or the device's name. */
  name: string;
  kernels: KernelSummary[];
}

export interface UnfinishedDispatch {
  name: string;
  symbol: string;
  pid: number | null;
  device: number | null;
  queue: number | null;
}

/** Everything up to `unfinished` describes the whole input; the rest, only what was selected. */
export interface Summary {
  /** Nothing that was requested was lost: `problems` is empty. */
  complete: boolean;
  problems: Problem[];
  /** `submitted` is null where IREE or another tool recorded the capture: they do not count submissions. */
  dispatches: Omit<DispatchAccount, 'submitted'> & { submitted: number | null };
  /** Of all families. */
  droppedRecords: number;
  /** What became of counter samples and thread traces; null if there are none, and none is missing. */
  collection: Collection | null;
  /** Recorded dispatches whose ticks cannot be used, by reason. */
  invalidDispatches: Partial<Record<InvalidReason, number>>;
  unfinished: UnfinishedDispatch[];
  /** What is worth fixing, by cost. A healthy run has none. */
  findings: Finding[];
  /** What the capture cannot tell, though nothing was lost. */
  notes: Note[];
  /** Null if none were found. */
  steps: StepsSummary | null;
  /** The largest error of any dispatch's host time; null if none has one. */
  clockUncertaintyNs: number | null;
  /** The largest relative error of a percentile. */
  percentileError: number;
  /** By `totalNs`, descending. */
  kernels: DetailedKernel[];
  /** These two are by `totalNs`, descending, and empty unless the runtime's calls were recorded. */
  streams: StreamSummary[];
  graphs: GraphSummary[];
  groups?: GroupSummary[];
  /** Only where a launch timer was at work. */
  launchTiming?: LaunchTimingSummary;
  devices: DeviceSummary[];
  idle: IdleSummary[];
  /** The longest gaps after warm-up, and then those within it. */
  longestIdle: LongIdleSummary[];
  overlap: OverlapSummary[];
  /** Of the processes that have one. */
  ranks: RankSummary[];
  /** By `totalNs`, descending. */
  calls: CallSummary[];
  ranges: RangeSummary[];
  copies: CopySummary[];
  memory: MemorySummary[];
  /** The 100 with the highest peaks. */
  memoryBySite: SiteMemorySummary[];
  /** The sites whose memory grew through the run, by `bytes`. */
  leaks: LeakSummary[];
  metrics: MetricSummary[];
  counters: CounterSummary[];
  /** By `totalNs`, descending. */
  counterMetrics: CounterMetricsSummary[];
  sessions: SessionSummary[];
  processes: ProcessSummary[];
  /** The number of records of each type in the selected processes. */
  records: Record<string, number>;
}
