import type { CaptureSource } from '../model/chunk.js';
import type { Problem } from '../model/problems.js';
import {
  MAX_INTEGER_BYTES,
  putInteger,
  putText,
  TextBuffer,
  wordsOfText,
} from './csv/text-buffer.js';
import type { ExportOptions } from './formats.js';
import { readTables } from './tables.js';
import type { Values } from './tables/values.js';

const BLOCK_ROWS = 1024;
const PIECE_BYTES = 1 << 20;
/** How many texts have their encoded bytes cached, and how long such a text may be. */
const [MAX_CACHED, MAX_CACHED_LENGTH] = [1 << 13, 1 << 13];

/** A spreadsheet runs a cell that starts so, even after blanks. An apostrophe makes it text. */
const FORMULA = /^(?:[\t\r\n]|\s*[=+\-@\uff1d\uff0b\uff0d\uff20])/;

function textCell(text: string): string {
  const inert = FORMULA.test(text) ? `'${text}` : text;
  // Some locales split cells at a semicolon or a tab.
  return /[",;\t\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

/** A column whose rows differ. */
interface VaryingColumn extends Pick<Values, 'known' | 'low' | 'high'> {
  signed: boolean;
  /** Unless it holds integers: the cells, of which `low` chooses one for each row. */
  texts: Int32Array[] | undefined;
  /** What follows it in every line: separators, and the columns whose rows are all equal. */
  after: Int32Array;
}

/** The lines of one block. */
interface Layout {
  /** What every line starts with. */
  before: Int32Array;
  columns: VaryingColumn[];
  maxLineBytes: number;
}

/** The first row of a column, as it is written. */
function firstCell(values: Values): string {
  const { type, known, low, high, texts } = values;
  if (!known[0]) return '';
  if (type === 'text') return textCell(texts[low[0]]);
  if (type === 'double') return String(values.doubleAt(0));
  const bits = (BigInt(high[0]) << 32n) | BigInt(low[0] >>> 0);
  return String(type === 'int64' ? bits : BigInt.asUintN(64, bits));
}

class CsvWriter {
  readonly out = new TextBuffer();
  private readonly cached = new Map<string, Int32Array>();

  /** Yields each time that a piece is full. */
  *lines(columns: Values[]): Generator<Uint8Array, void> {
    const rows = columns[0].length;
    if (rows === 0) return;
    const layout = this.layoutOf(columns);
    for (let row = 0; (row = this.fillPiece(layout, row, rows)) < rows;) yield this.out.take();
  }

  private layoutOf(all: Values[]): Layout {
    const varying: Values[] = [];
    const shared = [''];
    for (const values of all) {
      const separator = values === all.at(-1) ? '\n' : ',';
      if (values.isUniform()) shared[varying.length] += firstCell(values) + separator;
      else shared[varying.push(values)] = separator;
    }
    const [before, ...after] = shared.map(wordsOfText);
    const columns = varying.map((values, i) => this.varyingColumn(values, after[i]));
    const maxBytes = ({ texts = [], after }: VaryingColumn): number =>
      after[0] + texts.reduce((most, text) => Math.max(most, text[0]), MAX_INTEGER_BYTES);
    const maxLineBytes = columns.reduce((sum, column) => sum + maxBytes(column), before[0]);
    return { before, columns, maxLineBytes };
  }

  private varyingColumn(values: Values, after: Int32Array): VaryingColumn {
    const { type, known, high, length } = values;
    let { low } = values;
    let texts = type === 'text' ? values.texts.map((text) => this.encode(text)) : undefined;
    if (type === 'double') {
      low = Int32Array.from({ length }, (_, row) => row);
      texts = Array.from(low, (row) => wordsOfText(known[row] ? String(values.doubleAt(row)) : ''));
    }
    return { known, low, high, signed: type === 'int64', texts, after };
  }

  /** Returns the next row. test/bench/export.js measures this loop. */
  private fillPiece({ before, columns, maxLineBytes }: Layout, row: number, rows: number): number {
    const { out } = this;
    for (; row < rows && out.length < PIECE_BYTES; row++) {
      const view = out.reserve(maxLineBytes);
      let at = putText(view, out.length, before);
      for (let i = 0; i < columns.length; i++) {
        const { known, low, high, signed, texts, after } = columns[i];
        if (known[row]) {
          if (texts) at = putText(view, at, texts[low[row]]);
          else at = putInteger(view, at, low[row], high[row], signed);
        }
        at = putText(view, at, after);
      }
      out.length = at;
    }
    return row;
  }

  private encode(cell: string): Int32Array {
    let words = this.cached.get(cell);
    if (words) return words;
    words = wordsOfText(textCell(cell));
    if (this.cached.size === MAX_CACHED) this.cached.clear();
    if (cell.length <= MAX_CACHED_LENGTH) this.cached.set(cell, words);
    return words;
  }
}

export async function* exportCsv(
  source: CaptureSource,
  options: ExportOptions,
): AsyncGenerator<string | Uint8Array, Problem[]> {
  const writer = new CsvWriter();
  let first = true;
  const names = [options.table ?? 'kernels'];
  const { blocks, problems } = await readTables(source, options, names, BLOCK_ROWS);
  for await (const { columns } of blocks) {
    if (first) yield `${columns.map(({ name }) => textCell(name)).join()}\n`;
    first = false;
    yield* writer.lines(columns);
  }
  yield writer.out.take();
  return problems();
}
