// Hardware counters by kernel, and the metrics that follow from them.
import { ensure } from '../../base/maps.js';
import {
  metricOf,
  SampleReader,
  type Sample,
  type SampledSet,
} from '../../model/counters/samples.js';
import type { DecodedChunk, Timeline } from '../../model/timeline.js';
import { ByDevice, type DevicePlace } from '../by-device.js';
import type { Analysis, Pass } from '../pass.js';
import type { Observer } from '../series.js';
import { deriveMetrics, type MetricValue, type SetTotals } from './kernel-metrics.js';
import { rooflineOf, verdictOn, type Roofline, type Verdict } from './roofline.js';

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

type CounterRow = Omit<CounterSummary, keyof DevicePlace | 'mean'>;

interface KernelRow {
  symbol: number | undefined;
  sets: Map<SampledSet, SetTotals & { rows: CounterRow[] }>;
}

export class Counters implements Pass {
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
    const { sets } = this.kernels.row(identity, symbol ?? -1, () => ({ symbol, sets: new Map() }));
    const own = ensure(sets, set, () => ({
      ...{ set, samples: 0, timed: 0, totalNs: 0, totals: values.map(() => 0) },
      rows: set.counters.map(({ name, unit }, i) =>
        this.rows.row(identity, `${symbol} ${name}`, () => {
          const [kernel, min, max] = [this.nameOf(symbol), values[i], values[i]];
          return { name, unit: String(unit), kernel, samples: 0, total: 0, min, max };
        }),
      ),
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

  merge(later: this): void {
    this.rows.merge(later.rows, (row, theirs) => {
      row.samples += theirs.samples;
      row.total += theirs.total;
      row.min = Math.min(row.min, theirs.min);
      row.max = Math.max(row.max, theirs.max);
    });
    // Each slice has a reader, and so sets, of its own.
    this.kernels.merge(later.kernels, ({ sets }, theirs) => {
      for (const [set, totals] of theirs.sets) sets.set(set, totals);
    });
  }

  finish({ summary }: Analysis): void {
    summary.counters = this.rows.map((row, place) => ({
      ...place,
      ...row,
      mean: row.total / row.samples,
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
