import type { Summary } from '../analysis/summary.js';
import type { NameOptions } from '../base/short-name.js';
import { bytes, duration } from '../base/units.js';
import { counted, isUnknownCompleteness, type Problem } from '../model/problems.js';
import { TIMING_SOURCES } from '../model/symbols.js';
import { headlines } from './answers.js';
import { kernelsIn, tableNamer } from './kernel-names.js';
import { kernelTable } from './kernel-table.js';
import { printable } from './printable.js';
import { detailTables, groupTable, overview, unfinishedTable } from './summary-tables.js';
import type { Table } from './table.js';
import { joinBlocks, paragraph, tableLines } from './terminal.js';

/** Tables stop at this many rows unless told otherwise. */
const KERNEL_ROWS = 50;
const DETAIL_ROWS = 20;

/** A heading and a paragraph for each problem, or no lines if there are none. */
export function problemLines(
  problems: readonly Problem[],
  width: number,
  what = 'capture',
): string[] {
  if (problems.length === 0) return [];
  return [
    problems.every(isUnknownCompleteness)
      ? `Whether the ${what} is complete is unknown`
      : `INCOMPLETE ${what}: ${counted(problems.length, 'problem')}`,
    ...problems.flatMap(({ code, message }) => paragraph(`${code}: ${message}`, width, '  ')),
  ];
}

function findingLines(summary: Summary, width: number, limit: number): string[] {
  const { findings, kernels, collection } = summary;
  const none = collection?.timingDisturbed ? 'No findings.' : 'No findings: nothing stands out.';
  if (findings.length === 0) return kernels.length > 0 ? [none] : [];
  return [
    'Findings, by cost',
    ...findings.slice(0, limit).flatMap(({ code, message, costNs, bytes: size, next }) => [
      ...paragraph(`${code} (${size > 0 ? bytes(size) : duration(costNs)}): ${message}`, width),
      // A command is not wrapped, so that it can be copied.
      `  $ ${printable(next)}`,
    ]),
    ...(findings.length > limit ? [`… and ${findings.length - limit} more`] : []),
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
  const named = tableNamer(kernelsIn(summary), names);
  const lines = (table: Table): string[] => tableLines(named(table), width);
  const paragraphs = (texts: string[]): string[] => texts.flatMap((text) => paragraph(text, width));
  return joinBlocks([
    problemLines(summary.problems, width),
    summary.complete ? ['Complete: nothing that was requested was lost.'] : [],
    lines(unfinishedTable(summary, limit)),
    findingLines(summary, width, top ?? Infinity),
    paragraphs([...headlines(summary), ...summary.notes.map(({ message }) => message)]),
    lines(groupTable(summary, top ?? Infinity)),
    ...TIMING_SOURCES.map((source) =>
      lines(kernelTable(summary, source, top ?? KERNEL_ROWS, true)),
    ),
    ...detailTables(summary, limit).map(lines),
    paragraphs(overview(summary)),
  ]);
}
