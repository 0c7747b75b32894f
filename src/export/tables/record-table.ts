// Tables with a row for each of millions of records. They are filled a column at a time, straight
// from a chunk's words, with no object or bigint for a row.
import { baseOf } from '../../format/words.js';
import type { Range } from '../../model/ranges.js';
import type { Process } from '../../model/scopes.js';
import type { DecodedChunk } from '../../model/timeline.js';
import { pathTexts, processColumns, wallTime, type TableBuilder } from './table.js';
import { Values, type Cell, type ColumnType } from './values.js';

/** The records of one chunk that become rows. */
export interface RowRecords {
  process: Process;
  count: number;
  words: Uint32Array;
  /** For each row: where its record starts in `words`, and the range that it cites. */
  at: Int32Array;
  ranges: (Range | undefined)[];
  /** From `varyingWords`. */
  varying: Int32Array;
}

/**
 * For each word of a record, 0 if it is the same in all rows, as most are. One pass along the records
 * is quicker than one across them for each column.
 */
export function varyingWords(
  words: Uint32Array,
  at: Int32Array,
  count: number,
  size: number,
): Int32Array {
  const varying = new Int32Array(size);
  const signed = new Int32Array(words.buffer, words.byteOffset, words.length);
  const first = signed.slice(at[0], at[0] + size);
  const same = Int32Array.from(varying.keys());
  for (let row = 1, left = size; row < count; row++) {
    const record = at[row];
    for (let i = left - 1; i >= 0; i--) {
      const word = same[i];
      if (signed[record + word] === first[word]) continue;
      varying[word] = 1;
      same[i] = same[--left];
    }
  }
  return varying;
}

export interface RecordColumn<R extends RowRecords> {
  name: string;
  type: ColumnType;
  /** Adds a value for each record. */
  fill(this: void, records: R, values: Values): void;
}

export function recordTable<R extends RowRecords>(
  own: RecordColumn<R>[],
  recordsOf: (decoded: DecodedChunk) => R | undefined,
): TableBuilder {
  const shared = processColumns<Process>((process) => process).map(
    ({ name, type, value }): RecordColumn<R> => ({
      name,
      type,
      fill: ({ process, count }, values) => values.repeat(value(process), count),
    }),
  );
  const columns = [...shared, ...own];
  const block = columns.map(({ name, type }) => new Values(name, type));
  return {
    block,
    add(decoded) {
      const records = recordsOf(decoded);
      if (records?.count) columns.forEach(({ fill }, i) => fill(records, block[i]));
    },
  };
}

/** The place of a field in a record, or undefined where the chunk's type has no such field. */
type WordOf<R> = (records: R) => number | undefined;

/** A column that `cell` makes from one word. It is called again only when that word changes. */
export const wordColumn = <R extends RowRecords>(
  name: string,
  type: ColumnType,
  wordOf: WordOf<R>,
  cell: (word: number, records: R) => Cell,
): RecordColumn<R> => ({
  name,
  type,
  fill(records, values) {
    const { count, words, at, varying } = records;
    const word = wordOf(records);
    if (word === undefined) return values.repeat(null, count);
    if (!varying[word]) return values.repeat(cell(words[at[0] + word], records), count);
    for (let row = 0; row < count;) {
      const first = row;
      const value = words[at[row] + word];
      while (++row < count && words[at[row] + word] === value);
      values.repeat(cell(value, records), row - first);
    }
  },
});

/** A 64-bit field as it is. With `zero: null`, 0 stands for none. */
export const longColumn = <R extends RowRecords>(
  name: string,
  type: ColumnType,
  wordOf: WordOf<R>,
  { zero }: { zero: 0 | null },
): RecordColumn<R> => ({
  name,
  type,
  fill(records, values) {
    const word = wordOf(records);
    if (word === undefined) values.repeat(null, records.count);
    else values.gather(records, word, 2, zero === 0 ? undefined : word);
  },
});

/** The same times as `start`, since 1970. */
export const wallStartColumn = <R extends RowRecords>(start: RecordColumn<R>): RecordColumn<R> => ({
  name: 'wall_start_ns',
  type: 'int64',
  fill(records, values) {
    const offset = wallTime(records.process, 0n);
    if (offset === null) return values.repeat(null, records.count);
    const first = values.length;
    start.fill(records, values);
    values.addFrom(first, baseOf(offset));
  },
});

/** A column that `text` makes from each row's range. Rows come in runs that have the same. */
const ofRange = (
  name: string,
  text: (range: Range) => string | null,
): RecordColumn<RowRecords> => ({
  name,
  type: 'text',
  fill({ count, ranges }, values) {
    for (let row = 0; row < count;) {
      const first = row;
      const range = ranges[row];
      while (++row < count && ranges[row] === range);
      values.repeat(range ? text(range) : null, row - first);
    }
  },
});

export const rangeColumn = ofRange('range', ({ name }) => name);

export function rangePathColumn(): RecordColumn<RowRecords> {
  const pathText = pathTexts();
  return ofRange('range_path', ({ path }) => pathText(path));
}
