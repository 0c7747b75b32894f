// Tables with a row for each of millions of records. They are filled a column at a time, straight
// from a chunk's columns, with no object or bigint for a row.
import { baseOf } from '../../format/words.js';
import type { Range } from '../../model/ranges.js';
import type { Process } from '../../model/scopes.js';
import type { DecodedChunk, Timeline } from '../../model/timeline.js';
import type { RowWords } from './row-words.js';
import { pathTexts, processColumns, wallTime, type TableBuilder } from './table.js';
import { Values, type Cell, type ColumnType } from './values.js';

/** The records of one chunk that become rows. */
export interface RowRecords {
  process: Process;
  count: number;
  words: RowWords;
  /** The range that each row cites. */
  ranges: (Range | undefined)[];
}

/** The range whose id is at `word` of each row, as it was at `timeOf(row)`. */
export function citedRanges(
  { ranges }: Timeline,
  process: Process,
  words: RowWords,
  word: number,
  timeOf: (row: number) => number,
): (Range | undefined)[] {
  const [low, high] = [words.column(word), words.column(word + 1)];
  const cited = new Array<Range | undefined>(words.count);
  const id = new Uint32Array(2);
  for (let row = 0; row < cited.length; row++) {
    const repeats = row > 0 && low[row] === low[row - 1] && high[row] === high[row - 1];
    id[0] = low[row];
    id[1] = high[row];
    cited[row] =
      repeats && !ranges.anyMoved ? cited[row - 1] : ranges.at(process, id, 0, timeOf(row));
  }
  return cited;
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

/** A column that `cell` makes from one word. It is called once a chunk for each value. */
export const wordColumn = <R extends RowRecords>(
  name: string,
  type: ColumnType,
  wordOf: WordOf<R>,
  cell: (word: number, records: R) => Cell,
): RecordColumn<R> => ({
  name,
  type,
  fill(records, values) {
    const { count, words } = records;
    const word = wordOf(records);
    if (word === undefined) return values.repeat(null, count);
    const constant = words.constant(word);
    if (constant !== undefined) return values.repeat(cell(constant >>> 0, records), count);
    values.pushByWord(words.column(word), (value) => cell(value >>> 0, records));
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
    else values.gather(records.words, word, 2, zero === 0 ? undefined : word);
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
