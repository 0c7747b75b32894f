import type { Summary } from '../analysis/summary.js';
import type { NameOptions } from '../base/short-name.js';
import { counted, type Problem } from '../model/problems.js';
import { kernelsIn, tableNamer } from './kernel-names.js';
import { kernelTable, SOURCES } from './kernel-table.js';
import { detailTables, groupTable, overview, unfinishedTable } from './summary-tables.js';
import { joinBlocks, paragraph, tableLines } from './terminal.js';

/** Tables other than the kernels' stop at this many rows unless told otherwise. */
const DETAIL_ROWS = 20;

/** A heading and a paragraph for each problem, or no lines if there are none. */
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
export function summaryText(
  summary: Summary,
  width: number,
  top?: number,
  names: NameOptions = {},
): string {
  const limit = top ?? DETAIL_ROWS;
  const tables = [
    unfinishedTable(summary, limit),
    groupTable(summary, top ?? Infinity),
    ...SOURCES.map((source) => kernelTable(summary, source, top ?? Infinity, true)),
    ...detailTables(summary, limit),
  ].map(tableNamer(kernelsIn(summary), names));
  return joinBlocks([
    problemLines(summary.problems, width),
    [
      ...(summary.complete ? ['Complete: nothing that was requested was lost.'] : []),
      ...overview(summary).flatMap((line) => paragraph(line, width)),
    ],
    ...tables.map((table) => tableLines(table, width)),
  ]);
}
