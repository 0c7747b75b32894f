import { metricNumber } from '../../analysis/metrics.js';
import { decodeRecords } from '../../format/record-codec.js';
import type { Process } from '../../model/scopes.js';
import { Timeline, type Step } from '../../model/timeline.js';
import {
  batchesOf,
  double,
  int64,
  processColumns,
  text,
  wallTime,
  type Column,
  type OpenTable,
} from './table.js';

interface Row {
  process: Process;
  device: number | null;
  timeNs: bigint;
  name: string;
  unit: string | null;
  value: number;
}

const COLUMNS: Column<Row>[] = [
  ...processColumns<Row>((row) => row.process),
  int64('device', (row) => row.device),
  int64('time_ns', (row) => row.timeNs),
  int64('wall_time_ns', (row) => wallTime(row.process, row.timeNs)),
  text('name', (row) => row.name),
  double('value', (row) => (Number.isFinite(row.value) ? row.value : null)),
  text('unit', (row) => row.unit),
];

/** One row for each value of each sample of a device's metrics. */
export const openMetrics: OpenTable = async (source, options) => {
  const timeline = await Timeline.open(source, options);
  const { selector } = timeline;
  function* rowsOf({ chunk, process }: Step): Generator<Row, void> {
    if (chunk.type !== 'device-metric-samples') return;
    for (const sample of decodeRecords(chunk.type, chunk.payload)) {
      const { device, hostTimeBeginNs: timeNs } = sample;
      const ns = Number(timeNs - process.session.originNs);
      if (!selector.hasTime(ns) || !selector.hasDevice(device)) continue;
      for (const { metricId, valueBits } of sample.values) {
        const metric = process.metrics?.get(`${sample.sourceId} ${metricId}`);
        const name = metric?.name || `metric ${metricId}`;
        const unit = metric && metric.unit !== 'none' ? String(metric.unit) : null;
        const value = metricNumber(valueBits, metric?.valueKind ?? 'u64');
        yield { process, device, timeNs, name, unit, value };
      }
    }
  }
  return { columns: COLUMNS, batches: batchesOf(timeline, rowsOf) };
};
