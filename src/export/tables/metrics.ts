import { metricNumber } from '../../analysis/metrics.js';
import { decodeRecords } from '../../format/record-codec.js';
import type { Process } from '../../model/scopes.js';
import type { DecodedChunk } from '../../model/timeline.js';
import {
  double,
  int64,
  processColumns,
  rowTable,
  text,
  wallTime,
  type RowColumn,
  type MakeTable,
} from './table.js';

interface Row {
  process: Process;
  device: number | null;
  timeNs: bigint;
  name: string;
  unit: string | null;
  value: number;
}

const COLUMNS: RowColumn<Row>[] = [
  ...processColumns<Row>((row) => row.process),
  int64('device', (row) => row.device),
  int64('time_ns', (row) => row.timeNs),
  int64('wall_time_ns', (row) => wallTime(row.process, row.timeNs)),
  text('name', (row) => row.name),
  double('value', (row) => (Number.isFinite(row.value) ? row.value : null)),
  text('unit', (row) => row.unit),
];

/** One row for each value of each sample of a device's metrics. */
export const metricsTable: MakeTable = (timeline) => {
  const { selector } = timeline;
  function* rowsOf({ chunk, process }: DecodedChunk): Generator<Row, void> {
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
  return rowTable(COLUMNS, rowsOf);
};
