// Chooses how each column of a chunk is predicted. The choice is stored in the chunk, so this file
// can get cleverer without changing the format.
import { Rule, type ColumnMemory, type Predictor } from './column-memory.js';
import type { StructLayout } from './layout.js';

/** Candidates are tried on this many rows: enough for a few hundred kernels to recur. */
const SAMPLE_ROWS = 1024;

const KERNEL = ['executableId', 'functionOrdinal'];
const QUEUE = ['device', 'queue'];
/** The fields that start and end a span. */
const SPANS = [
  ['startTick', 'endTick'],
  ['startNs', 'endNs'],
  ['hostTimeNs', 'readyHostTimeNs'],
];

/** Tells the first column of each named field, if the record has them all. */
type Finder = (...names: string[]) => number[] | undefined;

const predictor = (column: number, rule: Rule, source = 0, [a, b] = [0, 0]): Predictor => ({
  column,
  rule,
  source,
  a,
  b,
});

/** What the record's meaning suggests for a column that is not itself a key. */
function hints(column: number, find: Finder): Predictor[] {
  const found: Predictor[] = [];
  const keyed = (names: string[], source: number): void => {
    const key = find(...names);
    if (key) found.push(predictor(column, Rule.Keyed, source, [key[0], key[1]]));
  };
  keyed(KERNEL, column);
  keyed(QUEUE, column);
  for (const [start, end] of SPANS.map((names) => find(...names) ?? [])) {
    if (column === end) found.push(predictor(column, Rule.Same, start));
    if (column !== start) continue;
    found.push(predictor(column, Rule.Previous, end));
    keyed(QUEUE, end);
  }
  const [grid, count, size] = find('gridSize', 'workgroupCount', 'workgroupSize') ?? [];
  const axis = column - grid;
  if (axis >= 0 && axis < 3)
    found.push(predictor(column, Rule.Product, 0, [count + axis, size + axis]));
  return found;
}

/** One predictor for each column, keys first. `layout` is that of the records, if it is known. */
export function choosePredictors(memory: ColumnMemory, layout?: StructLayout): Predictor[] {
  const { columns } = memory;
  const starts = new Map(layout?.fields.map(({ name, offset }) => [name, offset / 4]));
  const find: Finder = (...names) => {
    const found = names.map((name) => starts.get(name) ?? Infinity);
    // An older writer's records may end before a field, or within the three columns of an array.
    return found.every((column) => column + 2 < columns) ? found : undefined;
  };
  const keys = [...(find(...KERNEL) ?? []), ...(find(...QUEUE) ?? [])];
  const sampleRows = Math.min(SAMPLE_ROWS, memory.count);
  return [...new Set([...keys, ...Array(columns).keys()])].map((column) => {
    if (!memory.varies(column)) return predictor(column, Rule.Constant);
    const candidates = [
      predictor(column, Rule.Previous, column),
      predictor(column, Rule.Plain),
      ...(keys.includes(column) ? [] : hints(column, find)),
    ];
    const costs = candidates.map((candidate) => memory.cost(candidate, sampleRows));
    return candidates[costs.indexOf(Math.min(...costs))];
  });
}
