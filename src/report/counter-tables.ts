// The tables of hardware counters, of what follows from them, and of what kernels take of a GPU.
import type { CounterMetricsSummary } from '../analysis/counters/counters.js';
import type { Summary } from '../analysis/summary.js';
import { bytes, integer, measure } from '../base/units.js';
import { counted } from '../model/problems.js';
import { deviceColumn, varies } from './columns.js';
import { table, type Column, type Table } from './table.js';

/** More would not fit a terminal beside a kernel's name. */
const METRICS_PER_TABLE = 4;

const kernelColumn: Column<{ kernel: string | null }> = {
  title: 'Kernel',
  cell: ({ kernel }) => kernel ?? '(over time)',
  kind: 'name',
};

/** Undefined if nothing was collected or owed. */
export function collectionText({ collection }: Summary): string | undefined {
  if (!collection) return undefined;
  const { sampledDispatches: sampled, unsampledDispatches: lacking } = collection;
  const parts = [
    sampled + lacking > 0 &&
      `${sampled} of ${counted(sampled + lacking, 'dispatch', 'dispatches')}`,
    collection.intervalSamples > 0 && counted(collection.intervalSamples, 'interval'),
    collection.traces > 0 && counted(collection.traces, 'thread trace'),
  ];
  return parts.filter(Boolean).join(', ') || 'no kernel matched';
}

export function resourcesTable({ kernels }: Summary, limit: number): Table {
  const rows = kernels.flatMap(({ name, resources }) =>
    resources ? { ...resources, kernel: name } : [],
  );
  return table('Registers and theoretical occupancy', rows, limit, [
    { title: 'VGPRs', cell: (r) => integer(r.vectorRegisters - r.accumulatorRegisters) },
    {
      title: 'AGPRs',
      cell: (r) => integer(r.accumulatorRegisters),
      when: rows.some((r) => r.accumulatorRegisters > 0),
    },
    { title: 'SGPRs', cell: (r) => integer(r.scalarRegisters), optional: 1 },
    { title: 'LDS', cell: (r) => bytes(r.ldsBytes) },
    { title: 'Scratch', cell: (r) => bytes(r.scratchBytes) },
    {
      title: 'Occupancy',
      cell: (r) =>
        r.theoreticalOccupancy === null ? '-' : measure(r.theoreticalOccupancy, 'percent'),
    },
    {
      title: 'Limit',
      cell: (r) => r.limitedBy ?? '-',
      kind: 'text',
      when: rows.some((r) => r.limitedBy),
    },
    kernelColumn,
  ]);
}

export function counterTables(summary: Summary, limit: number): Table[] {
  const { counterMetrics: rows, counters } = summary;
  const place = deviceColumn(summary);
  const device = { ...place, when: varies(rows, place.cell) };
  const judged = rows.filter(({ verdict }) => verdict);
  const roofed = rows.flatMap(({ roofline, ...row }) => (roofline ? { ...row, ...roofline } : []));
  const names = [...new Set(rows.flatMap(({ metrics }) => metrics.map(({ name }) => name)))];
  const metricColumn = (name: string): Column<CounterMetricsSummary> => ({
    title: name,
    cell({ metrics }) {
      const { value = null, unit = '', samples = 0 } = metrics.find((m) => m.name === name) ?? {};
      return value === null ? '-' : `${measure(value, unit)} ×${samples}`;
    },
  });
  const metricTables = Array.from({ length: Math.ceil(names.length / METRICS_PER_TABLE) }, (_, i) =>
    table(
      i === 0
        ? 'Derived metrics (×N: the launches or intervals behind it)'
        : `Derived metrics, part ${i + 1}`,
      rows,
      limit,
      [
        device,
        ...names.slice(i * METRICS_PER_TABLE, (i + 1) * METRICS_PER_TABLE).map(metricColumn),
        kernelColumn,
      ],
    ),
  );
  return [
    table('What limits each kernel', judged, limit, [
      device,
      { title: 'Verdict', cell: (row) => row.verdict?.message ?? '', kind: 'text' },
      kernelColumn,
    ]),
    table('Roofline, in vector operations of one work-item', roofed, limit, [
      device,
      { title: 'Per byte', cell: (r) => measure(r.operationsPerByte, 'count') },
      { title: 'Per second', cell: (r) => measure(r.operationsPerSecond, 'count') },
      {
        title: 'Roof there',
        cell: (r) =>
          measure(
            Math.min(r.peakOperationsPerSecond, r.operationsPerByte * r.peakBytesPerSecond),
            'count',
          ),
      },
      kernelColumn,
    ]),
    ...metricTables,
    table('Counters', counters, 4 * limit, [
      place,
      { title: 'Samples', cell: (c) => integer(c.samples) },
      { title: 'Total', cell: (c) => measure(c.total, c.unit) },
      { title: 'Mean', cell: (c) => measure(c.mean, c.unit) },
      { title: 'Counter', cell: (c) => c.name, kind: 'name' },
      kernelColumn,
    ]),
  ];
}
