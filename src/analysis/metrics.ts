import type { Device } from '../model/scopes.js';
import type { DecodedChunk, Timeline } from '../model/timeline.js';
import type { MetricDescriptorRecord } from '../format/generated/records.js';
import { ABSENT } from '../format/layout.js';
import { decodeRecords } from '../format/record-codec.js';
import { ByDevice, type DevicePlace, type DeviceRows } from './by-device.js';
import { summaries, type Analysis, type Pass } from './pass.js';
import { Series, type Observer } from './series.js';
import type { Renumbering } from './slices/renumbering.js';

/** One device metric. Values are in `unit`, as sampled. */
export interface MetricSummary extends DevicePlace {
  name: string;
  unit: string;
  samples: number;
  min: number;
  mean: number;
  max: number;
  last: number;
}

interface Row extends Omit<MetricSummary, keyof DevicePlace | 'mean'> {
  sum: number;
  sums: Series;
  counts: Series;
}

/** The number that a metric value's 64 bits stand for. */
export function metricNumber(bits: bigint, kind: MetricDescriptorRecord['valueKind']): number {
  if (kind === 'f64') return new Float64Array(BigUint64Array.of(bits).buffer)[0];
  return Number(kind === 'i64' ? BigInt.asIntN(64, bits) : bits);
}

export class Metrics implements Pass<DeviceRows<Row>> {
  readonly types = ['device-metric-samples'] as const;
  private readonly rows = new ByDevice<Row>();

  constructor(
    private readonly timeline: Timeline,
    private readonly observe?: Observer,
  ) {}

  add({ chunk, process }: DecodedChunk): void {
    const { scopes, selector } = this.timeline;
    for (const sample of decodeRecords('device-metric-samples', chunk.payload)) {
      const ns = Number(sample.hostTimeBeginNs - process.session.originNs);
      if (!selector.hasTime(ns) || !selector.hasDevice(sample.device)) continue;
      const { identity } = scopes.device(process.session, sample.device ?? ABSENT);
      for (const { metricId, valueBits } of sample.values) {
        const descriptor = process.metrics?.get(`${sample.sourceId} ${metricId}`);
        const value = metricNumber(valueBits, descriptor?.valueKind ?? 'u64');
        if (!Number.isFinite(value)) continue;
        const name = descriptor?.name || `metric ${metricId}`;
        const unit = String(descriptor?.unit ?? 'none');
        const row = this.row(identity, name, unit);
        this.observe?.(identity, name, unit, ns, value);
        row.samples++;
        row.sum += value;
        row.min = Math.min(row.min, value);
        row.max = Math.max(row.max, value);
        row.last = value;
        row.sums.add(ns, value);
        row.counts.add(ns, 1);
      }
    }
  }

  takeSubtotal(): DeviceRows<Row> {
    return this.rows.take();
  }

  merge(subtotal: DeviceRows<Row>, ids: Renumbering): void {
    for (const [device, theirs] of subtotal) {
      const row = this.row(ids.device(device), theirs.name, theirs.unit);
      row.samples += theirs.samples;
      row.sum += theirs.sum;
      row.min = Math.min(row.min, theirs.min);
      row.max = Math.max(row.max, theirs.max);
      row.last = theirs.last;
      row.sums.merge(theirs.sums);
      row.counts.merge(theirs.counts);
    }
  }

  finish(analysis: Analysis): void {
    analysis.metrics = this.rows.map(({ sum, sums, counts, ...row }, place) => {
      const [plot, { values: samples }] = [sums.plot(), counts.plot()];
      return {
        summary: {
          ...place,
          ...row,
          mean: Math.max(row.min, Math.min(row.max, sum / row.samples)),
        },
        plot: { ...plot, values: plot.values.map((value, bin) => value / samples[bin]) },
      };
    });
    analysis.summary.metrics = summaries(analysis.metrics);
  }

  private row(device: Device, name: string, unit: string): Row {
    return this.rows.row(device, `${unit} ${name}`, () => {
      const [sums, counts] = [new Series((a, b) => a + b), new Series((a, b) => a + b)];
      return {
        name,
        unit,
        samples: 0,
        min: Infinity,
        max: -Infinity,
        last: NaN,
        sum: 0,
        sums,
        counts,
      };
    });
  }
}
