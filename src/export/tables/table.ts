// What a table is, apart from any file format, and the columns that tables share.
import { ensure } from '../../base/maps.js';
import type { CaptureSource } from '../../model/chunk.js';
import type { Process } from '../../model/scopes.js';
import type { Step, Timeline, TimelineOptions } from '../../model/timeline.js';
import type { Nesting } from '../../model/whole-ranges.js';

/** An integer is exact: a `number` where that is safe, and otherwise a `bigint`. Null is unknown. */
export type Cell = string | number | bigint | null;

export interface Column<Row> {
  name: string;
  type: 'int64' | 'uint64' | 'double' | 'text';
  value(this: void, row: Row): Cell;
}

/** A table of one capture, which can be read once. */
export interface Table<Row = unknown> {
  columns: Column<Row>[];
  /** Finish with one batch before asking for the next. */
  batches: AsyncIterable<Iterable<Row>>;
}

export type OpenTable = (source: CaptureSource, options: TimelineOptions) => Promise<Table>;

type Integer = number | bigint | null;

export const int64 = <Row>(name: string, value: (row: Row) => Integer): Column<Row> => ({
  name,
  type: 'int64',
  value,
});

/** For ids, ticks and sizes, which may use all 64 bits. */
export const uint64 = <Row>(name: string, value: (row: Row) => Integer): Column<Row> => ({
  name,
  type: 'uint64',
  value,
});

export const double = <Row>(name: string, value: (row: Row) => number | null): Column<Row> => ({
  name,
  type: 'double',
  value,
});

export const text = <Row>(name: string, value: (row: Row) => string | null): Column<Row> => ({
  name,
  type: 'text',
  value,
});

/** A batch for each chunk, and then one of the rows that were held back. */
export async function* batchesOf<Row>(
  timeline: Timeline,
  rowsOf: (step: Step) => Iterable<Row>,
  rest?: () => Iterable<Row>,
): AsyncGenerator<Iterable<Row>, void> {
  for await (const step of timeline.steps()) yield rowsOf(step);
  if (rest) yield rest();
}

/** The columns that every table starts with. */
export const processColumns = <Row>(of: (row: Row) => Process): Column<Row>[] => [
  text('host', (row) => of(row).session.host || null),
  int64('rank', (row) => of(row).rank),
  uint64('session', (row) => of(row).session.facts.id),
  int64('pid', (row) => of(row).pid),
];

/** A time on the process's host clock, as nanoseconds since 1970. */
export function wallTime({ session }: Process, ns: bigint | null): bigint | null {
  const { begin } = session.facts;
  return ns !== null && begin?.wallTimeNs ? ns - begin.hostTimeNs + begin.wallTimeNs : null;
}

/** The times of something that happened on the host. */
export const hostTimeColumns = <
  Row extends { process: Process; startNs: bigint | null; endNs: bigint | null },
>(): Column<Row>[] => [
  int64('start_ns', (row) => row.startNs),
  int64('end_ns', (row) => row.endNs),
  int64('duration_ns', ({ startNs, endNs }) =>
    startNs === null || endNs === null ? null : endNs - startNs,
  ),
  int64('wall_start_ns', (row) => wallTime(row.process, row.startNs)),
];

/** A program that never pops its ranges would otherwise have a table of quadratic size. */
const MAX_PATH_LENGTH = 1000;
const MAX_CACHED_PATHS = 1 << 12;

/** Outermost name first. `…` stands for the outer names that do not fit. */
function pathText({ name, parent }: Nesting): string {
  const names = [name];
  for (let length = name.length; parent; parent = parent.parent) {
    length += parent.name.length + 1;
    if (length > MAX_PATH_LENGTH) break;
    names.push(parent.name);
  }
  if (parent) names.push('…');
  return names.reverse().join('/');
}

export function rangePathColumn<Row extends { rangePath: Nesting | undefined }>(): Column<Row> {
  const texts = new Map<Nesting, string>();
  return text('range_path', ({ rangePath }) => {
    if (!rangePath) return null;
    if (texts.size === MAX_CACHED_PATHS) texts.clear();
    return ensure(texts, rangePath, () => pathText(rangePath));
  });
}
