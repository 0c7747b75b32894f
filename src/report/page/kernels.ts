// The kernels, with a histogram of each one's durations, and their launch shapes.
import type { Summary } from '../../analysis/summary.js';
import { duration, integer, percent } from '../../base/units.js';
import { TIMING_SOURCES } from '../../model/symbols.js';
import { sourceColumn } from '../columns.js';
import { buildText, extentText } from '../kernel-parts.js';
import { kernelTable } from '../kernel-table.js';
import { table, type Table } from '../table.js';
import { histogramChart } from './charts.js';
import type { Content } from './markup.js';
import type { Report } from './section.js';
import { tableBlock } from './tables.js';

const MAX_ROWS = 1000;
const [KERNEL_BYTES, SHAPE_BYTES] = [1_000_000, 400_000];

/** Every row stands alone, unlike the terminal's rows under a kernel, so that it can be sorted. */
function shapesTable({ kernels }: Summary): Table {
  const rows = kernels
    .flatMap((kernel) => {
      const { builds, source } = kernel;
      const parts =
        builds.length > 1
          ? builds.flatMap((build) =>
              (build.shapes ?? []).map((shape) => ({
                ...shape,
                build: build.others ? 'others' : buildText(build, builds),
              })),
            )
          : kernel.shapes.map((shape) => ({ ...shape, build: '' }));
      const tells = parts.length > 1 || parts.some(({ grid }) => grid);
      return tells ? parts.map((part) => ({ ...part, kernel, source })) : [];
    })
    .sort((a, b) => b.totalNs - a.totalNs);
  return table(
    'Launch shapes',
    rows,
    MAX_ROWS,
    [
      { title: 'Grid', cell: (row) => (row.others ? 'others' : extentText(row.grid)) },
      { title: 'Workgroup', cell: (row) => (row.others ? '' : extentText(row.workgroup)) },
      { title: 'Build', cell: (row) => row.build, kind: 'text', when: rows.some((r) => r.build) },
      sourceColumn(rows),
      { title: 'Total', cell: (row) => duration(row.totalNs) },
      { title: 'Of its kernel', cell: (row) => percent(row.totalNs / row.kernel.totalNs || 0) },
      { title: 'Count', cell: (row) => integer(row.count) },
      { title: 'p50', cell: (row) => duration(row.p50Ns) },
      { title: 'p99', cell: (row) => duration(row.p99Ns) },
      { title: 'Kernel', cell: (row) => row.kernel.name, kind: 'name' },
    ],
    'A grid counts workgroups.',
  );
}

export function kernelsSection(report: Report): Content {
  const { summary, kernels } = report;
  const sources = TIMING_SOURCES.filter((source) =>
    summary.kernels.some((k) => k.source === source),
  );
  const tables = sources.map((source) => {
    const own = kernels.filter((kernel) => kernel.summary.source === source);
    return tableBlock(kernelTable(summary, source, MAX_ROWS), {
      ...report,
      maxBytes: KERNEL_BYTES / sources.length,
      pictures: { title: 'Min to max', cell: (row) => histogramChart(own[row].durations) },
    });
  });
  return [tables, tableBlock(shapesTable(summary), { ...report, maxBytes: SHAPE_BYTES })];
}
