import type { Summary } from '../analysis/summary.js';
import { counted, type Problem } from '../model/problems.js';
import {
  detailTables,
  groupTable,
  kernelTable,
  overview,
  percentileNote,
  SOURCE_TITLES,
  unfinishedTable,
} from './summary-tables.js';
import { page, paragraph, tableLines } from './terminal.js';

/** Tables other than the kernels' stop at this many rows unless told otherwise. */
const DETAIL_ROWS = 20;

/** Empty if there are no problems. */
export function problemLines(
  problems: readonly Problem[],
  width: number,
  what = 'capture',
): string[] {
  if (problems.length === 0) return [];
  return [
    `INCOMPLETE ${what}: ${counted(problems.length, 'problem')}`,
    ...problems.flatMap(({ code, message }) => paragraph(`${code}: ${message}`, width, '  ')),
  ];
}

/** What `halprof summary` prints. `top` limits the rows of every table. */
export function summaryText(summary: Summary, width: number, top?: number): string {
  const limit = top ?? DETAIL_ROWS;
  const kernels = Object.entries(SOURCE_TITLES).map(([source, title]) => ({
    ...kernelTable(
      title,
      summary.kernels.filter((kernel) => kernel.source === source),
      top ?? Infinity,
    ),
    note: percentileNote(summary),
  }));
  const tables = [
    unfinishedTable(summary, limit),
    groupTable(summary, summary.groups ?? [], top ?? Infinity),
    ...kernels,
    ...detailTables(summary, limit),
  ];
  return page([
    problemLines(summary.problems, width),
    [
      ...(summary.complete ? ['Complete: nothing that was requested was lost.'] : []),
      ...overview(summary).flatMap((line) => paragraph(line, width)),
    ],
    ...tables.filter(({ rows }) => rows.length > 0).map((table) => tableLines(table, width)),
  ]);
}
