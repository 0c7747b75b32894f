// Lays tables and paragraphs out for a terminal.
import { fitNames, widthOf } from './fit-names.js';
import { printable } from './printable.js';
import type { Table } from './table.js';
import { integer } from '../base/units.js';

const GUTTER = '  ';
/** Optional columns give way before names get narrower than this. */
const COMFORTABLE_NAME = 32;
const MIN_NAME = 12;

/** Wraps at spaces. Lines after the first are indented by two more. */
export function paragraph(text: string, width: number, indent = ''): string[] {
  const [first, ...rest] = printable(text).split(' ');
  const lines = [indent + first];
  for (const word of rest) {
    const longer = `${lines[lines.length - 1]} ${word}`;
    if (widthOf(longer) <= width) lines[lines.length - 1] = longer;
    else lines.push(`${indent}  ${word}`);
  }
  return lines;
}

/** Fits a table to `width`. One with no rows gives no lines. */
export function tableLines(table: Table, width: number): string[] {
  if (table.rows.length === 0) return [];
  let columns = table.columns.map((column, index) => {
    const cells = [column.title, ...table.rows.map((row) => printable(row[index]))];
    return { ...column, cells, width: cells.reduce((most, c) => Math.max(most, widthOf(c)), 0) };
  });
  const excess = (nameWidth: number): number =>
    columns.reduce(
      (sum, c) =>
        sum + GUTTER.length + (c.kind === 'name' ? Math.min(c.width, nameWidth) : c.width),
      -width - GUTTER.length,
    );
  const spare = columns.filter((column) => column.optional);
  for (const column of spare.sort((a, b) => (a.optional ?? 0) - (b.optional ?? 0))) {
    if (excess(COMFORTABLE_NAME) > 0) columns = columns.filter((other) => other !== column);
  }
  let nameWidth = width;
  while (nameWidth > MIN_NAME && excess(nameWidth) > 0) nameWidth--;
  const laidOut = columns.map(({ kind, cells, width: full }) => {
    const fitted = kind === 'name' ? Math.min(full, nameWidth) : full;
    return (fitted < full && !table.wholeNames ? fitNames(cells, fitted) : cells).map((cell) => {
      const padding = ' '.repeat(Math.max(0, fitted - widthOf(cell)));
      return kind ? cell + padding : padding + cell;
    });
  });
  const rows = laidOut[0].map((_, row) =>
    laidOut
      .map((cells) => cells[row])
      .join(GUTTER)
      .trimEnd(),
  );
  return [
    ...paragraph(table.title, width),
    ...rows,
    ...(table.omitted ? [`… and ${integer(table.omitted)} more`] : []),
    ...(table.note ? paragraph(table.note, width) : []),
  ];
}

/** Joins blocks of lines, with a blank line between those that are not empty. */
export const joinBlocks = (blocks: string[][]): string =>
  `${blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n')}\n`;
