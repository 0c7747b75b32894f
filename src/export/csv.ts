import type { CaptureSource } from '../model/chunk.js';
import type { Problem } from '../model/problems.js';
import { MAX_INTEGER_BYTES, TextBuffer } from './csv/text-buffer.js';
import type { ExportOptions } from './formats.js';
import { readTables } from './tables.js';
import type { Values } from './tables/values.js';

const BLOCK_ROWS = 1024;
const PIECE_BYTES = 1 << 20;
/** How many texts have their encoded bytes cached, and how long such a text may be. */
const [MAX_CACHED, MAX_CACHED_LENGTH] = [1 << 13, 1 << 13];
const [COMMA, NEWLINE] = [',', '\n'].map((text) => Buffer.from(text));

/** A spreadsheet runs a cell that starts so, even after blanks. An apostrophe makes it text. */
const FORMULA = /^(?:[\t\r\n]|\s*[=+\-@\uff1d\uff0b\uff0d\uff20])/;

function textCell(text: string): string {
  const inert = FORMULA.test(text) ? `'${text}` : text;
  // Some locales split cells at a semicolon or a tab.
  return /[",;\t\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

/** A block's lines: the columns that vary, and around them the bytes that all lines share. */
interface Layout {
  varying: Values[];
  /** The bytes of each such column's texts. */
  texts: Uint8Array[][];
  shared: Uint8Array[];
}

/**
 * Writes one cell. The caller has made room for an integer. A text or a double reserves its own,
 * and `room` bytes more for the rest of the line.
 */
function writeCell(
  out: TextBuffer,
  values: Values,
  texts: Uint8Array[],
  row: number,
  room: number,
): void {
  if (!values.known[row]) return;
  if (values.isInteger)
    return out.integer(values.low[row], values.high[row], values.type === 'int64');
  const bytes =
    values.type === 'text' ? texts[values.low[row]] : Buffer.from(String(values.doubleAt(row)));
  out.reserve(bytes.length + room);
  out.bytes(bytes);
}

class CsvWriter {
  readonly out = new TextBuffer();
  private readonly cached = new Map<string, Uint8Array>();

  /** Yields each time that a piece is full. */
  *lines(columns: Values[]): Generator<Uint8Array, void> {
    const rows = columns[0].length;
    if (rows === 0) return;
    const layout = this.layoutOf(columns);
    for (let row = 0; (row = this.fillPiece(layout, row, rows)) < rows;) yield this.out.take();
  }

  private layoutOf(columns: Values[]): Layout {
    const layout: Layout = { varying: [], texts: [], shared: [] };
    const scratch = new TextBuffer();
    for (const values of columns) {
      scratch.reserve(MAX_INTEGER_BYTES + 1);
      const texts = values.texts.map((text) => this.bytesOf(text));
      if (values.isUniform()) writeCell(scratch, values, texts, 0, 1);
      else {
        layout.varying.push(values);
        layout.texts.push(texts);
        layout.shared.push(scratch.take());
      }
      scratch.bytes(values === columns.at(-1) ? NEWLINE : COMMA);
    }
    layout.shared.push(scratch.take());
    return layout;
  }

  /** Returns the next row. */
  private fillPiece({ varying, texts, shared }: Layout, row: number, rows: number): number {
    const { out } = this;
    const room = shared.reduce((sum, { length }) => sum + length + MAX_INTEGER_BYTES, 0);
    for (; row < rows && out.length < PIECE_BYTES; row++) {
      out.reserve(room);
      out.bytes(shared[0]);
      for (let i = 0; i < varying.length; i++) {
        writeCell(out, varying[i], texts[i], row, room);
        out.bytes(shared[i + 1]);
      }
    }
    return row;
  }

  private bytesOf(cell: string): Uint8Array {
    let bytes = this.cached.get(cell);
    if (bytes) return bytes;
    bytes = Buffer.from(textCell(cell));
    if (this.cached.size === MAX_CACHED) this.cached.clear();
    if (cell.length <= MAX_CACHED_LENGTH) this.cached.set(cell, bytes);
    return bytes;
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
