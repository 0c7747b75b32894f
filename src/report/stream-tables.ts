// The tables of streams and of graphs' nodes.
import type { Summary } from '../analysis/summary.js';
import { table, type Column, type Table } from './table.js';
import { duration, integer, ordinal } from '../base/units.js';

/** A column for each of these fields in which the rows differ. */
function placeColumns<Field extends 'host' | 'session' | 'pid' | 'device'>(
  rows: Record<Field, string | number | null>[],
  ...fields: Field[]
): Column<(typeof rows)[number]>[] {
  return fields.map((field) => ({
    title: field[0].toUpperCase() + field.slice(1),
    cell: (row) => String(row[field] ?? '-'),
    when: rows.some((row) => row[field] !== rows[0][field]),
  }));
}

export function streamTables({ streams, graphs }: Summary, limit: number): Table[] {
  const nodes = graphs
    .flatMap((graph) => graph.nodes.map((node) => ({ ...graph, ...node })))
    .sort((a, b) => b.totalNs - a.totalNs);
  return [
    table('Kernel time by stream', streams.length > 1 ? streams : [], limit, [
      ...placeColumns(streams, 'host', 'session', 'pid', 'device'),
      { title: 'Stream', cell: (s) => String(s.stream ?? 'others') },
      { title: 'Total', cell: (s) => duration(s.totalNs) },
      { title: 'Kernels', cell: (s) => integer(s.count) },
      { title: 'On queues', cell: (s) => s.queues.join(', ') || '-', kind: 'name' },
    ]),
    table('Graph nodes', nodes, limit, [
      ...placeColumns(graphs, 'host', 'session', 'pid'),
      { title: 'Graph', cell: (n) => ordinal(n.graph) },
      { title: 'Node', cell: (n) => ordinal(n.node) },
      { title: 'Total', cell: (n) => duration(n.minNs === null ? null : n.totalNs) },
      { title: 'Count', cell: (n) => integer(n.count) },
      { title: 'p50', cell: (n) => duration(n.p50Ns) },
      { title: 'p99', cell: (n) => duration(n.p99Ns), optional: 1 },
      { title: 'Kernel', cell: (n) => n.name ?? '(other nodes)', kind: 'name' },
    ]),
  ];
}
