// Hardware counters by kernel, and the metrics that follow from them.
import { ensure } from '../../base/maps.js';
import { metricOf, SampleReader, type Sample } from '../../model/counters/samples.js';
import type { Device } from '../../model/scopes.js';
import type { DecodedChunk, Timeline } from '../../model/timeline.js';
import { ByDevice, type DevicePlace, type DeviceRows } from '../by-device.js';
import type { Analysis, Pass } from '../pass.js';
import type { Observer } from '../series.js';
import { deriveMetrics, type MetricValue, type SetTotals } from './kernel-metrics.js';
import { rooflineOf, verdictOn, type Roofline, type Verdict } from './roofline.js';
import type { Renumbering } from '../slices/renumbering.js';

/**
 * One hardware counter over one kernel. A sample's value is the sum over the hardware's instances,
 * or for GRBM and TA the largest.
 */
export interface CounterSummary extends DevicePlace {
  name: string;
  unit: string;
  /** Null for samples that cover a stretch of time and not a dispatch. */
  kernel: string | null;
  samples: number;
  total: number;
  min: number;
  mean: number;
  max: number;
}

/** What the counters say of one kernel on one device, or with a null `kernel`, of its intervals. */
export interface CounterMetricsSummary extends DevicePlace {
  kernel: string | null;
  /** Launches or intervals, of all the sets together, and how long they lasted. */
  samples: number;
  totalNs: number;
  metrics: MetricValue[];
  roofline: Roofline | null;
  verdict: Verdict | null;
}

interface CounterRow extends Omit<CounterSummary, keyof DevicePlace | 'mean' | 'kernel'> {
  symbol: number | undefined;
}

interface KernelRow {
  symbol: number | undefined;
  /** By `SampledSet`, or where they were merged by a text that describes it. */
  sets: Map<object | string, SetTotals & { rows: CounterRow[] }>;
}

interface CountersSubtotal {
  rows: DeviceRows<CounterRow>;
  kernels: DeviceRows<{ symbol: number | undefined; sets: SetTotals[] }>;
}

const noTotals = (
  { indices, gpu }: SetTotals['set'],
  counters: number,
): SetTotals & { rows: CounterRow[] } => ({
  set: { indices, gpu },
  ...{ samples: 0, timed: 0, totalNs: 0, totals: Array<number>(counters).fill(0), rows: [] },
});

export class Counters implements Pass<CountersSubtotal> {
  readonly types = ['counter-samples'] as const;
  private readonly reader: SampleReader;
  private readonly rows = new ByDevice<CounterRow>();
  private readonly kernels = new ByDevice<KernelRow>();

  constructor(
    private readonly timeline: Timeline,
    private readonly observe?: Observer,
  ) {
    this.reader = new SampleReader(timeline);
  }

  add(decoded: DecodedChunk): void {
    for (const sample of this.reader.read(decoded)) if (!sample.overlapped) this.addSample(sample);
  }

  private addSample(sample: Sample): void {
    const { set, values, symbol, durationNs } = sample;
    const { identity } = sample.device;
    const own = ensure(this.setsOf(identity, symbol), set, () => ({
      ...noTotals(set, values.length),
      rows: set.counters.map(({ name, unit }) => this.row(identity, symbol, name, String(unit))),
    }));
    own.samples++;
    if (!Number.isNaN(durationNs)) {
      own.timed++;
      own.totalNs += durationNs;
    }
    own.rows.forEach((row, i) => {
      own.totals[i] += values[i];
      row.samples++;
      row.total += values[i];
      row.min = Math.min(row.min, values[i]);
      row.max = Math.max(row.max, values[i]);
      this.observe?.(identity, row.name, row.unit, sample.startNs, values[i]);
    });
    if (!this.observe) return;
    for (const metric of set.metrics) {
      const value = metricOf(metric, sample);
      if (!Number.isNaN(value))
        this.observe(identity, metric.name, metric.unit, sample.startNs, value);
    }
  }

  private nameOf(symbol: number | undefined): string | null {
    return symbol === undefined ? null : this.timeline.scopes.symbols.name(symbol);
  }

  private setsOf(device: Device, symbol: number | undefined): KernelRow['sets'] {
    return this.kernels.row(device, symbol ?? -1, () => ({ symbol, sets: new Map() })).sets;
  }

  private row(device: Device, symbol: number | undefined, name: string, unit: string): CounterRow {
    const make = (): CounterRow => ({
      name,
      unit,
      symbol,
      samples: 0,
      total: 0,
      min: Infinity,
      max: -Infinity,
    });
    return this.rows.row(device, `${symbol} ${name}`, make);
  }

  takeSubtotal(): CountersSubtotal {
    return {
      rows: this.rows.take(),
      kernels: this.kernels
        .take()
        .map(([device, { symbol, sets }]) => [device, { symbol, sets: [...sets.values()] }]),
    };
  }

  merge({ rows, kernels }: CountersSubtotal, ids: Renumbering): void {
    const own = (symbol: number | undefined): number | undefined =>
      symbol === undefined ? undefined : ids.symbols[symbol];
    for (const [device, theirs] of rows) {
      const row = this.row(ids.device(device), own(theirs.symbol), theirs.name, theirs.unit);
      row.samples += theirs.samples;
      row.total += theirs.total;
      row.min = Math.min(row.min, theirs.min);
      row.max = Math.max(row.max, theirs.max);
    }
    for (const [device, { symbol, sets }] of kernels) {
      const known = this.setsOf(ids.device(device), own(symbol));
      for (const { set, totals, ...counts } of sets) {
        const sum = ensure(known, JSON.stringify([set.gpu, ...set.indices]), () =>
          noTotals(set, totals.length),
        );
        for (const key of ['samples', 'timed', 'totalNs'] as const) sum[key] += counts[key];
        totals.forEach((total, i) => (sum.totals[i] += total));
      }
    }
  }

  finish({ summary }: Analysis): void {
    summary.counters = this.rows.map(({ name, unit, symbol, ...figures }, place) => ({
      ...place,
      ...{ name, unit, kernel: this.nameOf(symbol) },
      ...figures,
      mean: figures.total / figures.samples,
    }));
    const kernels = new Map(summary.kernels.toReversed().map((kernel) => [kernel.name, kernel]));
    summary.counterMetrics = this.kernels
      .map(({ symbol, sets }, place): CounterMetricsSummary[] => {
        const parts = [...sets.values()].filter(({ set }) => set.gpu);
        if (parts.length === 0) return [];
        const kernel = this.nameOf(symbol);
        const launched = kernel === null ? undefined : kernels.get(kernel);
        const metrics = deriveMetrics(parts, kernel === null);
        const roofline = launched ? rooflineOf(parts, launched) : null;
        const verdict = launched ? verdictOn(parts, metrics, launched) : null;
        const samples = parts.reduce((sum, part) => sum + part.samples, 0);
        const totalNs = Math.round(parts.reduce((sum, part) => sum + part.totalNs, 0));
        return [{ ...place, kernel, samples, totalNs, metrics, roofline, verdict }];
      })
      .flat()
      .sort((a, b) => b.totalNs - a.totalNs);
  }
}
