// A table as JSON Lines, for Python's `halprof.table`, which wants the types that CSV loses and has
// no Parquet reader. Each line is a batch of rows: an object with an array for each column.
import type { CaptureSource } from '../model/chunk.js';
import type { Problem } from '../model/problems.js';
import { TextBuffer, wordsOfText } from './csv/text-buffer.js';
import type { ExportOptions } from './formats.js';
import { readTables } from './tables.js';
import type { Values } from './tables/values.js';

const LINE_ROWS = 1024;
const [COMMA, NULL] = [',', 'null'].map(wordsOfText);

/** JSON has no NaN or infinity, so those are unknown. A whole value must still read as a double. */
const doubleText = (value: number): string =>
  Number.isFinite(value) ? String(value).replace(/^-?\d+$/, '$&.0') : 'null';

/** Writes rows `from` up to `to` of one column, with commas between them. */
function writeCells(out: TextBuffer, values: Values, from: number, to: number): void {
  const { type, known, low, high } = values;
  const texts: Int32Array[] = [];
  for (let row = from; row < to; row++) {
    if (row > from) out.text(COMMA);
    if (!known[row]) out.text(NULL);
    else if (values.isInteger) out.integer(low[row], high[row], type === 'int64');
    else if (type === 'double') out.text(wordsOfText(doubleText(values.doubleAt(row))));
    else out.text((texts[low[row]] ??= wordsOfText(JSON.stringify(values.texts[low[row]]))));
  }
}

export async function* exportPythonTable(
  source: CaptureSource,
  options: ExportOptions,
): AsyncGenerator<Uint8Array, Problem[]> {
  const out = new TextBuffer();
  const names = [options.table ?? 'kernels'];
  const { blocks, problems } = await readTables(source, options, names, LINE_ROWS);
  for await (const { columns } of blocks) {
    const rows = columns[0].length;
    // A table with no rows still has a line, which names its columns.
    for (let from = 0; from < Math.max(rows, 1); from += LINE_ROWS) {
      for (const [i, values] of columns.entries()) {
        out.text(wordsOfText(`${i === 0 ? '{' : '],'}${JSON.stringify(values.name)}:[`));
        writeCells(out, values, from, Math.min(from + LINE_ROWS, rows));
      }
      out.text(wordsOfText(']}\n'));
      yield out.take();
    }
  }
  return problems();
}
