// The table of kernels.
import type { KernelSummary } from '../analysis/kernels.js';
import type { DetailedKernel } from '../analysis/shapes.js';
import type { Summary } from '../analysis/summary.js';
import type { TimingSource } from '../model/symbols.js';
import { kernelParts } from './kernel-parts.js';
import { table, type Column, type Table } from './table.js';
import { duration, integer, percent } from '../base/units.js';

const SOURCE_TITLES: Record<TimingSource, string> = {
  dispatch: 'Kernels, by dispatch timestamps',
  events: 'Kernels, by stream events (upper bounds)',
  host: 'Kernels, timed on the host',
};

/** A kernel with less of the time than this is not worth more than one row. */
const MIN_SPLIT_SHARE = 0.01;

function withParts(kernel: DetailedKernel, rank: number): KernelSummary[] {
  const parts = rank === 0 || kernel.share >= MIN_SPLIT_SHARE ? kernelParts(kernel) : [];
  const { symbol, source, share, totalNs } = kernel;
  const rows = parts.map(({ label, ...part }, i) => ({
    ...{ symbol, source, invalid: 0, untimed: 0, share: (share * part.totalNs) / totalNs },
    ...part,
    name: `${i < parts.length - 1 ? '├' : '└'} ${label}`,
  }));
  return [kernel, ...rows];
}

/** With `split`, a kernel whose shapes or builds differ in time has rows for those under its own. */
export function kernelTable(
  summary: Summary,
  source: TimingSource,
  limit: number,
  split = false,
): Table {
  const kernels = summary.kernels.filter((kernel) => kernel.source === source);
  const scaled = kernels.some((k) => (k.launches ?? 0) > k.count);
  const columns: Column<KernelSummary>[] = [
    { title: 'Total', cell: (k) => duration(k.count === k.untimed ? null : k.totalNs) },
    {
      title: 'Estimated total',
      cell: (k) => (k.launches ? `~${duration(k.estimatedTotalNs ?? null)}` : '-'),
      when: scaled,
    },
    { title: 'Launches', cell: (k) => integer(k.launches ?? null), when: scaled },
    { title: 'Share', cell: (k) => (k.untimed === k.count ? '-' : percent(k.share)) },
    { title: 'Count', cell: (k) => integer(k.count) },
    { title: 'Invalid', cell: (k) => integer(k.invalid), when: kernels.some((k) => k.invalid) },
    { title: 'Min', cell: (k) => duration(k.minNs), optional: 3 },
    { title: 'Mean', cell: (k) => duration(k.meanNs), optional: 2 },
    { title: 'Stddev', cell: (k) => duration(k.stddevNs), optional: 1 },
    { title: 'p50', cell: (k) => duration(k.p50Ns) },
    { title: 'p99', cell: (k) => duration(k.p99Ns) },
    { title: 'Max', cell: (k) => duration(k.maxNs), optional: 4 },
    { title: 'Kernel', cell: (k) => k.name, kind: 'name' },
  ];
  const note = `Percentiles are within ${percent(summary.percentileError)}.`;
  const shown = kernels.slice(0, limit);
  const rows = split ? shown.flatMap(withParts) : shown;
  const omitted = kernels.length - shown.length;
  return { ...table(SOURCE_TITLES[source], rows, Infinity, columns, note), omitted };
}
