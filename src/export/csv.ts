import { ensure } from '../base/maps.js';
import type { CaptureSource } from '../model/chunk.js';
import type { ExportOptions } from './formats.js';
import { TABLES } from './tables.js';
import type { Cell } from './tables/table.js';

const PIECE_LENGTH = 1 << 16;
/** Of the names whose cells are remembered. */
const [MAX_CACHED, MAX_CACHED_LENGTH] = [1 << 14, 1 << 12];

/** A spreadsheet runs a cell that starts so, even after blanks. An apostrophe makes it text. */
const FORMULA = /^(?:[\t\r\n]|\s*[=+\-@\uff1d\uff0b\uff0d\uff20])/;

function textCell(text: string): string {
  const inert = FORMULA.test(text) ? `'${text}` : text;
  // Some locales split cells at a semicolon or a tab.
  return /[",;\t\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

export async function* exportCsv(
  source: CaptureSource,
  options: ExportOptions,
): AsyncGenerator<string, void> {
  const { columns, batches } = await TABLES[options.table ?? 'kernels'](source, options);
  const texts = new Map<string, string>();
  const format = (value: Cell): string => {
    if (typeof value !== 'string') return value === null ? '' : `${value}`;
    if (value.length > MAX_CACHED_LENGTH) return textCell(value);
    if (texts.size === MAX_CACHED) texts.clear();
    return ensure(texts, value, () => textCell(value));
  };
  // Most cells repeat the one above them, and are formatted only when they change.
  const values = columns.map((): Cell => null);
  const cells = columns.map(() => '');
  let piece = `${columns.map(({ name }) => textCell(name)).join()}\n`;
  for await (const batch of batches) {
    for (const row of batch) {
      for (let i = 0; i < columns.length; i++) {
        const value = columns[i].value(row);
        if (value !== values[i]) cells[i] = format((values[i] = value));
      }
      piece += `${cells.join()}\n`;
      if (piece.length < PIECE_LENGTH) continue;
      yield piece;
      piece = '';
    }
  }
  yield piece;
}
