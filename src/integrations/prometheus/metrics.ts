// A monitor's figures in Prometheus's text format. docs/production.md lists them.
import { clipped } from '../../analysis/findings/finding.js';
import type { StepRun } from '../../analysis/steps/step-run.js';
import { groupBy } from '../../base/maps.js';
import type { TimingSource } from '../../model/symbols.js';
import { KERNEL_BOUNDS, STEP_BOUNDS } from '../live/buckets.js';
import type { KernelLabel } from '../live/kernel-labels.js';
import type { DeviceTime, Monitor, MonitorListener } from '../live/monitor.js';
import { sinceFlushNs } from '../live/status.js';

type Labels = Record<string, string | undefined>;
type Sample = [labels: Labels, value: number, suffix?: string];

/** Counts by fixed bounds. A client library's histogram would cost more than all the passes together. */
class Buckets {
  readonly #boundsNs: number[];
  readonly #counts: Float64Array;
  #sumNs = 0;

  constructor(private readonly bounds: readonly number[]) {
    this.#boundsNs = bounds.map((seconds) => Math.round(seconds * 1e9));
    this.#counts = new Float64Array(bounds.length + 1);
  }

  add(ns: number): void {
    let bucket = 0;
    while (bucket < this.#boundsNs.length && ns > this.#boundsNs[bucket]) bucket++;
    this.#counts[bucket]++;
    this.#sumNs += ns;
  }

  samples(labels: Labels): Sample[] {
    let count = 0;
    const buckets = [...this.bounds, '+Inf'].map((bound, bucket): Sample => {
      return [{ ...labels, le: String(bound) }, (count += this.#counts[bucket]), '_bucket'];
    });
    return [...buckets, [labels, this.#sumNs / 1e9, '_sum'], [labels, count, '_count']];
  }
}

const escaped = (text: string): string => text.replace(/[\\"]/g, '\\$&').replaceAll('\n', '\\n');

function family(name: string, type: string, help: string, samples: Sample[]): string {
  const lines = samples.map(([labels, value, suffix = '']) => {
    const pairs = Object.entries(labels).flatMap(([key, text]) =>
      text === undefined ? [] : `${key}="${escaped(text)}"`,
    );
    return `halprof_${name}${suffix}${pairs.length > 0 ? `{${pairs.join()}}` : ''} ${value}\n`;
  });
  return `# HELP halprof_${name} ${help}\n# TYPE halprof_${name} ${type}\n${lines.join('')}`;
}

const deviceLabel = (device: number | null): string => String(device ?? 'host');
/** The `source` label. Times from a dispatch's own timestamps, as nearly all are, have none. */
const sourceLabel = (source: TimingSource): string | undefined =>
  source === 'dispatch' ? undefined : source;

const timeSample = ({ device, source, cause, ns }: DeviceTime): Sample => [
  { device: deviceLabel(device), source: sourceLabel(source), cause },
  ns / 1e9,
];

export class PrometheusMetrics implements MonitorListener {
  readonly #kernels = new Map<KernelLabel, Buckets>();
  #steps = new Buckets(STEP_BOUNDS);

  kernel(label: KernelLabel, durationNs: number): void {
    let buckets = this.#kernels.get(label);
    if (!buckets) this.#kernels.set(label, (buckets = new Buckets(KERNEL_BOUNDS)));
    buckets.add(durationNs);
  }

  labelRetired(label: KernelLabel): void {
    this.#kernels.delete(label);
  }

  step({ wallNs }: StepRun): void {
    this.#steps.add(wallNs);
  }

  stepsChanged(): void {
    this.#steps = new Buckets(STEP_BOUNDS);
  }

  /** `monitor` is the one that this listens to. */
  text(monitor: Monitor): string {
    const { current, rule } = monitor;
    const one = (value: number | undefined): Sample[] => (value === undefined ? [] : [[{}, value]]);
    const kernels = [...this.#kernels].flatMap(([{ text, source }, buckets]) =>
      buckets.samples({ kernel: text, source: sourceLabel(source) }),
    );
    const stepInfo: Sample[] = rule ? [[{ name: clipped(rule.name), basis: rule.basis }, 1]] : [];
    const memory = (current?.passes.memory.levels() ?? []).map(
      ({ device, kind, liveBytes }): Sample => [{ device: deviceLabel(device), kind }, liveBytes],
    );
    const findings = [...groupBy(current?.passes.answers().findings ?? [], ({ code }) => code)].map(
      ([code, all]): Sample => [{ code }, all.length],
    );
    const oldest = current?.passes.running.all().at(0);
    const stuckNs = current && (oldest ? current.passes.nowNs - oldest.sinceNs : 0);
    const families: Parameters<typeof family>[] = [
      ['kernel_seconds', 'histogram', 'How long kernels ran.', kernels],
      ['step_seconds', 'histogram', 'How long steps took, after warm-up.', this.#steps.samples({})],
      ['step_info', 'gauge', 'What is taken for a step.', stepInfo],
      [
        'device_busy_seconds_total',
        'counter',
        'Time in which a kernel ran.',
        monitor.busyTimes().map(timeSample),
      ],
      [
        'device_idle_seconds_total',
        'counter',
        'Time between kernels, by cause.',
        monitor.idleTimes().map(timeSample),
      ],
      ['memory_live_bytes', 'gauge', 'Memory that the running processes hold.', memory],
      ['findings', 'gauge', 'How many findings of each code halprof top shows.', findings],
      [
        'oldest_kernel_seconds',
        'gauge',
        'How long the oldest unfinished kernel has been first in its queue.',
        one(stuckNs && stuckNs / 1e9),
      ],
      ['dispatches_total', 'counter', 'Dispatches recorded.', one(monitor.dispatches)],
      ['dropped_records_total', 'counter', 'Records that were lost.', one(monitor.droppedRecords)],
      ['recording', 'gauge', '1 while a session is open.', one(Number(Boolean(current)))],
      [
        'flush_age_seconds',
        'gauge',
        'How old these figures are.',
        one(current && sinceFlushNs(current) / 1e9),
      ],
    ];
    return families.map((row) => family(...row)).join('');
  }
}
