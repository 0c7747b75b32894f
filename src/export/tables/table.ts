// What a table is, apart from any file format, and the columns that tables share.
import type { StepTable } from '../../analysis/steps/step-table.js';
import { ensure } from '../../base/maps.js';
import type { Process } from '../../model/scopes.js';
import type { DecodedChunk, Timeline } from '../../model/timeline.js';
import type { Nesting } from '../../model/whole-ranges.js';
import type { DispatchCounters } from './dispatch-counters.js';
import { Values, type Cell, type ColumnType } from './values.js';

/** Makes rows from one reading of a capture. */
export interface TableBuilder {
  /** The rows that have been made. A writer takes them by clearing each column. */
  block: Values[];
  add(decoded: DecodedChunk): void;
  /** Adds the rows that were held back. */
  finish?(): void;
}

/** `steps` and `counters` are empty unless the table of kernels is wanted. */
export type MakeTable = (
  timeline: Timeline,
  steps: StepTable,
  counters: DispatchCounters,
) => TableBuilder;

/** A column of a table whose rows are objects. record-table.ts has a faster kind. */
export interface RowColumn<Row> {
  name: string;
  type: ColumnType;
  value(this: void, row: Row): Cell;
}

type Integer = number | bigint | null;

export const int64 = <Row>(name: string, value: (row: Row) => Integer): RowColumn<Row> => ({
  name,
  type: 'int64',
  value,
});

/** For ids, ticks and sizes, which may use all 64 bits. */
export const uint64 = <Row>(name: string, value: (row: Row) => Integer): RowColumn<Row> => ({
  name,
  type: 'uint64',
  value,
});

export const double = <Row>(name: string, value: (row: Row) => number | null): RowColumn<Row> => ({
  name,
  type: 'double',
  value,
});

export const text = <Row>(name: string, value: (row: Row) => string | null): RowColumn<Row> => ({
  name,
  type: 'text',
  value,
});

export function rowTable<Row>(
  columns: RowColumn<Row>[],
  rowsOf: (decoded: DecodedChunk) => Iterable<Row>,
  heldBack: () => Iterable<Row> = () => [],
): TableBuilder {
  const block = columns.map(({ name, type }) => new Values(name, type));
  const addRows = (rows: Iterable<Row>): void => {
    for (const row of rows) columns.forEach(({ value }, i) => block[i].push(value(row)));
  };
  return { block, add: (decoded) => addRows(rowsOf(decoded)), finish: () => addRows(heldBack()) };
}

/** The columns that every table starts with. */
export const processColumns = <Row>(of: (row: Row) => Process): RowColumn<Row>[] => [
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

/** Returns a function that gives the cells of a `range_path` column. */
export function pathTexts(): (path: Nesting | undefined) => string | null {
  const texts = new Map<Nesting, string>();
  return (path) => {
    if (!path) return null;
    if (texts.size === MAX_CACHED_PATHS) texts.clear();
    return ensure(texts, path, () => pathText(path));
  };
}
