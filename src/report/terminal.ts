// Lays tables and paragraphs out for a terminal.
import { printable } from './printable.js';
import type { Table } from './table.js';
import { integer } from './units.js';

const GUTTER = '  ';
/** Optional columns give way before names get narrower than this. */
const COMFORTABLE_NAME = 24;
const MIN_NAME = 12;

const WIDE =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Emoji_Presentation}\u3000-\u303f\uff01-\uff60]/u;
const ZERO_WIDTH = /[\p{Mn}\p{Me}\p{Cf}]/u;

function widthOf(text: string): number {
  if (/^[ -\u02ff]*$/.test(text)) return text.length;
  let width = 0;
  for (const character of text) {
    width += ZERO_WIDTH.test(character) ? 0 : WIDE.test(character) ? 2 : 1;
  }
  return width;
}

function takeWidth(characters: string[], width: number): string[] {
  const over = characters.findIndex((character) => (width -= widthOf(character)) < 0);
  return over < 0 ? characters : characters.slice(0, over);
}

/** Drops the `void` and the parameters of a C++ declaration, which say least about a kernel. */
function withoutParameters(name: string): string {
  let depth = 0;
  for (let at = name.length - 1; at > 0 && name.endsWith(')'); at--) {
    depth += Number(name[at] === ')') - Number(name[at] === '(');
    if (depth === 0) return `${name.slice(0, at).replace(/^void /, '')}(…)`;
  }
  return name;
}

/** Cuts the middle: generated kernels share long prefixes and differ towards the end. */
function shorten(name: string, width: number): string {
  if (widthOf(name) <= width) return name;
  const text = withoutParameters(name);
  if (widthOf(text) <= width) return text;
  const characters = [...text];
  const head = takeWidth(characters, Math.ceil((width - 1) * 0.65)).join('');
  const tail = takeWidth(characters.reverse(), width - 1 - widthOf(head));
  return `${head}…${tail.reverse().join('')}`;
}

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
  const rows = columns[0].cells.map((_, row) =>
    columns
      .map(({ kind, cells, width: full }) => {
        const fitted = kind === 'name' ? Math.min(full, nameWidth) : full;
        const cell = shorten(cells[row], fitted);
        const padding = ' '.repeat(fitted - widthOf(cell));
        return kind ? cell + padding : padding + cell;
      })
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
