// One pass over a capture that feeds every analysis.
import type { CaptureSource } from '../model/chunk.js';
import type { Process } from '../model/scopes.js';
import { INVALID_REASONS, kernelSpans, Timing, type Spans } from '../model/spans.js';
import { Timeline, type Step } from '../model/timeline.js';
import { invalid } from '../base/errors.js';
import { PERCENTILE_ERROR, type Histogram } from '../base/histogram.js';
import { decodeRecords } from '../format/record-codec.js';
import { Activity, type DeviceSummary } from './activity.js';
import { Copies } from './copies.js';
import { Counters } from './counters.js';
import { Groups } from './groups.js';
import { describeProcess, describeSession } from './identities.js';
import { KernelTable, type KernelSummary } from './kernels.js';
import { LaunchTiming } from './launch-timing.js';
import { Memory, type MemorySummary } from './memory.js';
import { Metrics, type MetricSummary } from './metrics.js';
import { RangeTimes } from './range-times.js';
import type { Plot } from './series.js';
import { Submissions } from '../model/submissions.js';
import type { Summary, SummaryOptions } from './summary.js';

/** A summary, and what a report draws beside its rows. */
export interface Analysis {
  summary: Summary;
  kernels: { summary: KernelSummary; durations: Histogram }[];
  devices: { summary: DeviceSummary; plot: Plot | undefined }[];
  memory: { summary: MemorySummary; plot: Plot }[];
  metrics: { summary: MetricSummary; plot: Plot }[];
}

const summaries = <T>(rows: { summary: T }[]): T[] => rows.map(({ summary }) => summary);

class Analyzer {
  private readonly kernels = new KernelTable();
  private readonly submissions = new Submissions();
  private readonly groups: Groups | undefined;
  private readonly activity: Activity;
  private readonly ranges: RangeTimes;
  private readonly copies: Copies;
  private readonly memory: Memory;
  private readonly metrics: Metrics;
  private readonly counters: Counters;
  private readonly launches: LaunchTiming;
  /** Every selected process, with its libraries. */
  private readonly processes = new Map<Process, Set<string>>();
  private readonly records: Record<string, number> = {};

  constructor(
    private readonly timeline: Timeline,
    by: SummaryOptions['by'],
  ) {
    this.groups = by && new Groups(timeline.scopes, by);
    this.activity = new Activity(timeline.scopes);
    this.ranges = new RangeTimes(timeline.ranges);
    this.copies = new Copies(timeline.scopes);
    this.memory = new Memory(timeline);
    this.metrics = new Metrics(timeline);
    this.counters = new Counters(timeline);
    this.launches = new LaunchTiming(timeline);
  }

  add(step: Step): void {
    const { chunk, process, spans } = step;
    const { type, payload } = chunk;
    this.records[type] = (this.records[type] ?? 0) + payload.count;
    if (!this.processes.has(process)) this.processes.set(process, new Set());
    if (spans && type === 'launch-samples') {
      // A sample of the launches says nothing of how busy a device or a range was.
      this.kernels.addAll(spans);
      this.groups?.add(spans);
      this.launches.addSamples(chunk);
    } else if (spans) {
      const onHost = type === 'host-execution-events';
      if (type !== 'dispatch-events') this.copies.add(spans, onHost);
      if (kernelSpans(type, spans)) this.addKernels(spans, process, onHost);
    } else if (type === 'queue-events') this.submissions.add(chunk, process);
    else if (type === 'launch-counts') this.launches.addCounts(chunk, process);
    else if (type === 'memory-events') this.memory.add(chunk, process);
    else if (type === 'device-metric-descriptors') this.metrics.define(chunk, process);
    else if (type === 'device-metric-samples') this.metrics.add(chunk, process);
    else if (type === 'counters') this.counters.define(chunk, process);
    else if (type === 'counter-samples') this.counters.add(chunk, process);
    else if (type === 'libraries') {
      for (const { path } of decodeRecords(type, payload)) this.processes.get(process)?.add(path);
    }
  }

  finish(): Analysis {
    const { ledger, decoder, scopes } = this.timeline;
    const { problems, dispatches, droppedRecords, unfinished } = ledger.accounts();
    const kernels = this.kernels.ranked(scopes.symbols);
    const { devices, clockUncertaintyNs } = this.activity.finish();
    const [memory, metrics] = [this.memory.finish(), this.metrics.finish()];
    const invalid = INVALID_REASONS.map(
      (reason, i) => [reason, decoder.dispatchTimings[Timing.Zero + i]] as const,
    );
    const sessions = new Set([...this.processes.keys()].map(({ session }) => session));
    const launchTiming = this.launches.finish(summaries(kernels));
    const summary: Summary = {
      complete: problems.length === 0,
      problems,
      dispatches,
      droppedRecords,
      invalidDispatches: Object.fromEntries(invalid.filter(([, count]) => count > 0)),
      unfinished: unfinished.map(({ process, symbol, device, queue }) => ({
        name: scopes.symbols.name(symbol),
        symbol: scopes.symbols.symbol(symbol),
        pid: process.pid,
        device,
        queue,
      })),
      clockUncertaintyNs,
      percentileError: PERCENTILE_ERROR,
      kernels: summaries(kernels),
      ...(this.groups && { groups: this.groups.summarize() }),
      ...(launchTiming && { launchTiming }),
      devices: summaries(devices),
      ranges: this.ranges.ranked(),
      copies: this.copies.summarize(),
      memory: summaries(memory),
      metrics: summaries(metrics),
      counters: this.counters.summarize(),
      sessions: [...sessions].map(describeSession),
      processes: [...this.processes]
        .filter(([process]) => process.id !== 0)
        .map(([process, libraries]) => ({
          ...describeProcess(process),
          libraries: [...libraries],
          kernelTime: this.activity.totalsOf(process),
        })),
      records: this.records,
    };
    return { summary, kernels, devices, memory, metrics };
  }

  private addKernels(spans: Spans, process: Process, onHost: boolean): void {
    this.kernels.addAll(spans);
    this.groups?.add(spans);
    this.submissions.complete(spans, process, onHost);
    this.activity.add(spans);
    if (this.timeline.ranges.paths.length > 0) this.ranges.add(spans, process, onHost);
  }
}

export async function analyze(source: CaptureSource, options: SummaryOptions): Promise<Analysis> {
  const { by } = options;
  if (by !== undefined && by !== 'process' && by !== 'device') {
    throw invalid(`by must be process or device, not ${String(by)}`);
  }
  const timeline = await Timeline.open(source, options);
  const analyzer = new Analyzer(timeline, by);
  for await (const step of timeline.steps()) analyzer.add(step);
  return analyzer.finish();
}
