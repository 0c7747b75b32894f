// Tables with a row for each of millions of records. They are filled a column at a time, straight
// from a chunk's words, with no object or bigint for a row.
import { baseOf } from '../../format/words.js';
import type { Range } from '../../model/ranges.js';
import type { Process } from '../../model/scopes.js';
import type { Step } from '../../model/timeline.js';
import { pathTexts, processColumns, wallTime, type Table } from './table.js';
import { Values, type Cell, type ColumnType } from './values.js';

/** The records of one chunk that become rows. */
export interface Records {
  process: Process;
  count: number;
  words: Uint32Array;
  /** For each row: where its record starts in `words`, and the range that it cites. */
  at: Int32Array;
  ranges: (Range | undefined)[];
}

export interface RecordColumn<R extends Records> {
  name: string;
  type: ColumnType;
  /** Adds a value for each record. */
  fill(this: void, records: R, values: Values): void;
}

export function recordTable<R extends Records>(
  own: RecordColumn<R>[],
  recordsOf: (step: Step) => R | undefined,
): Table {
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
    add(step) {
      const records = recordsOf(step);
      if (records?.count) columns.forEach(({ fill }, i) => fill(records, block[i]));
    },
  };
}

/** The place of a field in a record, or undefined where the chunk's type has no such field. */
type WordOf<R> = (records: R) => number | undefined;

/** A column that `cell` makes from one word. It is called again only when that word changes. */
export const wordColumn = <R extends Records>(
  name: string,
  type: ColumnType,
  wordOf: WordOf<R>,
  cell: (word: number, records: R) => Cell,
): RecordColumn<R> => ({
  name,
  type,
  fill(records, values) {
    const { count, words, at } = records;
    const word = wordOf(records);
    if (word === undefined) return values.repeat(null, count);
    for (let row = 0; row < count;) {
      const [first, value] = [row, words[at[row] + word]];
      while (++row < count && words[at[row] + word] === value);
      values.repeat(cell(value, records), row - first);
    }
  },
});

/** A 64-bit field as it is. With `zero: null`, 0 stands for none. */
export const longColumn = <R extends Records>(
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
export const wallStartColumn = <R extends Records>(start: RecordColumn<R>): RecordColumn<R> => ({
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

export const rangeColumn: RecordColumn<Records> = {
  name: 'range',
  type: 'text',
  fill({ count, ranges }, values) {
    for (let row = 0; row < count; row++) values.push(ranges[row]?.name ?? null);
  },
};

export function rangePathColumn(): RecordColumn<Records> {
  const pathText = pathTexts();
  return {
    name: 'range_path',
    type: 'text',
    fill({ count, ranges }, values) {
      for (let row = 0; row < count; row++) values.push(pathText(ranges[row]?.path));
    },
  };
}
