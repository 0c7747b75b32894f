// A compressed chunk's `time_bounds`, by which a reader can leave it undecoded when it wants other
// times. docs/file-format.md specifies them.
import { CALL_KIND, CHUNK_TYPES } from './generated/layouts.js';
import { ApiCallWord as Call, CallFlag, DispatchEventWord as Dispatch } from './generated/words.js';
import type { Payload } from './record-codec.js';
import { difference, isZero, nsBetween, unsignedAt, wordsOf } from './words.js';

/** A chunk with fewer records for each number in its bounds is as well without them. */
const MIN_RECORDS_PER_NUMBER = 32;
/** The envelope's size is limited. */
const MAX_NUMBERS = 1024;
/** Of ticks and of nanoseconds. Doubles compare such spans far more finely than a reader needs. */
const MAX_SPAN = 2 ** 44;

type Words = ReturnType<typeof wordsOf>;

/** One device's dispatches in a chunk. */
export interface DispatchBounds {
  device: number;
  firstStartTick: bigint;
  lastEndTick: bigint;
  /** No dispatch was submitted later, for its end, than the line through these. */
  corners: { endTick: bigint; submitNs: bigint }[];
  /** 0 if none has a submit time. */
  firstSubmitNs: bigint;
}

/** Of the chunk in hand, by row: each dispatch's end and submit time, from its device's first. */
let [xs, ys] = [new Float64Array(0), new Float64Array(0)];

/** The corners of the rows' upper convex hull that lie between two of its corners. */
function cornersBetween(left: number, right: number, rows: number[]): number[] {
  const [x, y] = [xs[left], ys[left]];
  const [width, rise] = [xs[right] - x, ys[right] - y];
  const above: number[] = [];
  let top = -1;
  let greatest = 0;
  for (let i = 0; i < rows.length; i++) {
    const height = (ys[rows[i]] - y) * width - (xs[rows[i]] - x) * rise;
    if (height <= 0) continue;
    above.push(rows[i]);
    if (height <= greatest) continue;
    top = rows[i];
    greatest = height;
  }
  if (top < 0) return [];
  return [...cornersBetween(left, top, above), top, ...cornersBetween(top, right, above)];
}

/** One device's rows that start first and end last, and those that have a submit time. */
interface Rows {
  first: number;
  last: number;
  submitted: number[];
}

/** Nothing, if the chunk has a dispatch that is invalid by itself. */
function rowsByDevice({ words, step, end }: Words): Map<number, Rows> | undefined {
  const devices = new Map<number, Rows>();
  let own: Rows | undefined;
  for (let at = 0, row = 0; at < end; at += step, row++) {
    const start = at + Dispatch.startTick;
    const submit = at + Dispatch.submitTimeNs;
    if (words[at + Dispatch.source] >>> 16 !== 0 || isZero(words, start)) return undefined;
    if (difference(words, start, at + Dispatch.endTick) < 0) return undefined;
    const device = words[at + Dispatch.device];
    if (!own || device !== words[own.first * step + Dispatch.device]) {
      own = devices.get(device);
      if (!own) devices.set(device, (own = { first: row, last: row, submitted: [] }));
    }
    if (difference(words, own.first * step + Dispatch.startTick, start) < 0) own.first = row;
    if (difference(words, own.last * step + Dispatch.endTick, at + Dispatch.endTick) > 0)
      own.last = row;
    if (isZero(words, submit)) continue;
    own.submitted.push(row);
    const origin = own.submitted[0] * step;
    xs[row] = difference(words, origin + Dispatch.endTick, at + Dispatch.endTick);
    ys[row] = nsBetween(words, origin + Dispatch.submitTimeNs, submit);
    if (Math.abs(xs[row]) + Math.abs(ys[row]) > MAX_SPAN) return undefined;
  }
  return devices;
}

/** The row that was submitted first, and the corners of the upper hull. `rows` is not empty. */
function outlineOf(rows: number[]): { soonest: number; corners: number[] } {
  let [soonest, left, right] = [rows[0], rows[0], rows[0]];
  for (let i = 1; i < rows.length; i++) {
    const row = rows[i];
    if (ys[row] < ys[soonest]) soonest = row;
    if (xs[row] < xs[left] || (xs[row] === xs[left] && ys[row] > ys[left])) left = row;
    if (xs[row] > xs[right] || (xs[row] === xs[right] && ys[row] > ys[right])) right = row;
  }
  return { soonest, corners: [left, ...cornersBetween(left, right, rows), right] };
}

function ofDispatches(payload: Payload): bigint[] {
  if (xs.length < payload.count) [xs, ys] = [0, 1].map(() => new Float64Array(2 * payload.count));
  const records = wordsOf(payload);
  const field = (row: number, word: Dispatch): bigint =>
    unsignedAt(records.words, row * records.step + word);
  return [...(rowsByDevice(records) ?? [])].flatMap(([device, { first, last, submitted }]) => {
    const { soonest, corners = [] } = submitted.length > 0 ? outlineOf(submitted) : {};
    return [
      BigInt(device),
      field(first, Dispatch.startTick),
      field(last, Dispatch.endTick),
      soonest === undefined ? 0n : field(soonest, Dispatch.submitTimeNs),
      BigInt(corners.length),
      ...corners.flatMap((row) => [
        field(row, Dispatch.endTick),
        field(row, Dispatch.submitTimeNs),
      ]),
    ];
  });
}

function ofCalls(payload: Payload): bigint[] {
  const { words, step, end } = wordsOf(payload);
  let [first, last] = [+Call.startNs, +Call.startNs];
  for (let at = 0; at < end; at += step) {
    // Where warm-up ends depends on these, whichever times are wanted.
    if (words[at + Call.kind] === CALL_KIND.load || words[at + Call.flags] & CallFlag.LoadedCode)
      return [];
    if (nsBetween(words, first, at + Call.startNs) < 0) first = at + Call.startNs;
    if (nsBetween(words, last, at + Call.startNs) > 0) last = at + Call.startNs;
    if (nsBetween(words, last, at + Call.endNs) > 0) last = at + Call.endNs;
  }
  return [unsignedAt(words, first), unsignedAt(words, last)];
}

const BOUNDED = [
  [CHUNK_TYPES['dispatch-events'], ofDispatches],
  [CHUNK_TYPES['api-calls'], ofCalls],
] as const;

/** Nothing, where a chunk of this type number has none or must always be read. */
export function timeBoundsOf(type: number, payload: Payload): BigUint64Array | undefined {
  if (payload.count < 2 * MIN_RECORDS_PER_NUMBER) return undefined;
  const found = BOUNDED.find(([{ id, layout }]) => id === type && layout.size === payload.stride);
  const numbers = found?.[1](payload) ?? [];
  const most = Math.min(MAX_NUMBERS, payload.count / MIN_RECORDS_PER_NUMBER);
  return numbers.length > 0 && numbers.length <= most ? BigUint64Array.from(numbers) : undefined;
}

const signed = (value: bigint): bigint => BigInt.asIntN(64, value);

/** Each of these two gives nothing if the numbers are malformed. */
export function callBounds(
  numbers: BigUint64Array,
): { firstNs: bigint; lastNs: bigint } | undefined {
  if (numbers.length !== 2) return undefined;
  return { firstNs: signed(numbers[0]), lastNs: signed(numbers[1]) };
}

export function dispatchBounds(numbers: BigUint64Array): DispatchBounds[] | undefined {
  const all: DispatchBounds[] = [];
  for (let at = 0; at < numbers.length;) {
    const [device, firstStartTick, lastEndTick, firstSubmitNs, count] = numbers.subarray(at);
    const cornersAt = at + 5;
    at = cornersAt + 2 * Number(count);
    if (!(at <= numbers.length) || device >= 2n ** 32n) return undefined;
    const corners = Array.from({ length: Number(count) }, (_, i) => ({
      endTick: numbers[cornersAt + 2 * i],
      submitNs: signed(numbers[cornersAt + 2 * i + 1]),
    }));
    const ticks = { firstStartTick, lastEndTick };
    all.push({ device: Number(device), ...ticks, firstSubmitNs: signed(firstSubmitNs), corners });
  }
  return all.length > 0 ? all : undefined;
}
