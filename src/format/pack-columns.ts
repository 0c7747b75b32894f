// Packs a chunk's records for a column codec, and chooses how each column is predicted. The choice is
// stored in the chunk, so this file can get cleverer without changing the format.
import { copyBytes } from '../base/arena.js';
import { Rule } from './column-rules.js';
import { BLOCK_ROWS, codecArena } from './columns.js';
import type { StructLayout } from './layout.js';
import type { Payload } from './record-codec.js';
import { ColumnEncoder, type ColumnStore } from './wasm.generated.js';

/** A rule, and the columns that it may cite: `source`, `a` and `b`. */
type Predictor = [rule: Rule, source: number, a: number, b: number];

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

/** What the record's meaning suggests for a column that is not itself a key. */
function hints(column: number, find: Finder): Predictor[] {
  const found: Predictor[] = [];
  const keyed = (names: string[], source: number): void => {
    const key = find(...names);
    if (key) found.push([Rule.Keyed, source, key[0], key[1]]);
  };
  keyed(KERNEL, column);
  keyed(QUEUE, column);
  for (const [start, end] of SPANS.map((names) => find(...names) ?? [])) {
    if (column === end) found.push([Rule.Same, start, 0, 0]);
    if (column !== start) continue;
    found.push([Rule.Previous, end, 0, 0]);
    keyed(QUEUE, end);
  }
  const [grid, count, size] = find('gridSize', 'workgroupCount', 'workgroupSize') ?? [];
  const axis = column - grid;
  if (axis >= 0 && axis < 3) found.push([Rule.Product, 0, count + axis, size + axis]);
  return found;
}

/** The columns in the order of writing, which has keys first, each with the predictors worth trying. */
type ColumnPlan = { column: number; candidates: Predictor[] }[];

function planOf(width: number, layout: StructLayout | undefined): ColumnPlan {
  const starts = new Map(layout?.fields.map(({ name, offset }) => [name, offset / 4]));
  const find: Finder = (...names) => {
    const found = names.map((name) => starts.get(name) ?? Infinity);
    // An older writer's records may end before a field, or within the three columns of an array.
    return found.every((column) => column + 2 < width) ? found : undefined;
  };
  const keys = [...(find(...KERNEL) ?? []), ...(find(...QUEUE) ?? [])];
  return [...new Set([...keys, ...Array(width).keys()])].map((column) => ({
    column,
    candidates: [
      [Rule.Previous, column, 0, 0],
      [Rule.Plain, 0, 0, 0],
      ...(keys.includes(column) ? [] : hints(column, find)),
    ],
  }));
}

const plans = new Map<StructLayout | undefined, ColumnPlan>();
let shared: { encoder: ColumnEncoder; block: Uint8Array } | undefined;

function encoderWith({ count, stride, bytes }: Payload): ColumnEncoder {
  const arena = codecArena();
  shared ??= { encoder: ColumnEncoder.make(arena), block: new Uint8Array(0) };
  const { encoder } = shared;
  const block = (shared.block = arena.scratch(shared.block, (BLOCK_ROWS + 4) * stride));
  encoder.reset(count, stride / 4);
  for (let first = 0; first < count; first += BLOCK_ROWS) {
    const rows = Math.min(BLOCK_ROWS, count - first);
    copyBytes(bytes.subarray(first * stride, (first + rows) * stride), block);
    encoder.columns.takeRows(block.byteOffset, stride, first, rows);
  }
  return encoder;
}

/**
 * Returns the headers with the planes, the streams of the coded columns, and the records as columns. All
 * last until the next call. `layout` is that of the records, if it is known.
 */
export function packColumns(
  payload: Payload,
  layout?: StructLayout,
): { planes: Uint8Array; streams: Uint8Array; columns: ColumnStore } {
  const encoder = encoderWith(payload);
  const width = payload.stride / 4;
  let plan = plans.get(layout);
  if (plan?.length !== width) plans.set(layout, (plan = planOf(width, layout)));
  for (const { column, candidates } of plan) {
    if (!encoder.columns.varies(column)) encoder.write(column, Rule.Constant, 0, 0, 0);
    else {
      const costs = candidates.map((candidate) => encoder.cost(column, ...candidate));
      encoder.write(column, ...candidates[costs.indexOf(Math.min(...costs))]);
    }
  }
  const between = (from: number, to: number): Uint8Array =>
    encoder.arena.arrayAt(Uint8Array, from, to - from);
  return {
    planes: between(encoder.planesAt, encoder.planesEnd),
    streams: between(encoder.streamsAt, encoder.streamsEnd),
    columns: encoder.columns,
  };
}
