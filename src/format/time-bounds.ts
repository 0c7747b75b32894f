// A compressed chunk's `time_bounds`, by which a reader can leave it undecoded when it wants other
// times. docs/file-format.md specifies them.
import { ensure } from '../base/maps.js';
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

/** A dispatch, by its end and its submit time. `at` is its first word. */
interface Point {
  at: number;
  x: number;
  y: number;
}

/** The corners of the points' upper convex hull that lie between two of its corners. */
function cornersBetween(left: Point, right: Point, points: Point[]): Point[] {
  const [width, rise] = [right.x - left.x, right.y - left.y];
  const above: Point[] = [];
  let top: Point | undefined;
  let greatest = 0;
  for (const point of points) {
    const height = (point.y - left.y) * width - (point.x - left.x) * rise;
    if (height <= 0) continue;
    above.push(point);
    if (height <= greatest) continue;
    top = point;
    greatest = height;
  }
  if (!top) return [];
  return [...cornersBetween(left, top, above), top, ...cornersBetween(top, right, above)];
}

function upperHull(points: Point[]): Point[] {
  if (points.length < 2) return points;
  const left = points.reduce((a, b) => (b.x < a.x || (b.x === a.x && b.y > a.y) ? b : a));
  const right = points.reduce((a, b) => (b.x > a.x || (b.x === a.x && b.y > a.y) ? b : a));
  return [left, ...cornersBetween(left, right, points), right];
}

/** The first words of the records that start first and end last, and those with a submit time. */
interface Extremes {
  first: number;
  last: number;
  submitted: Point[];
}

function ofDispatches(payload: Payload): bigint[] {
  const { words, step, end } = wordsOf(payload);
  const [startTick, endTick] = [+Dispatch.startTick, +Dispatch.endTick];
  const submitTimeNs = +Dispatch.submitTimeNs;
  const devices = new Map<number, Extremes>();
  let own: Extremes | undefined;
  for (let at = 0; at < end; at += step) {
    const flawed = words[at + Dispatch.source] >>> 16 !== 0 || isZero(words, at + startTick);
    if (flawed || difference(words, at + startTick, at + endTick) < 0) return [];
    const device = words[at + Dispatch.device];
    if (!own || device !== words[own.first + Dispatch.device])
      own = ensure(devices, device, () => ({ first: at, last: at, submitted: [] }));
    if (difference(words, own.first + startTick, at + startTick) < 0) own.first = at;
    if (difference(words, own.last + endTick, at + endTick) > 0) own.last = at;
    if (isZero(words, at + submitTimeNs)) continue;
    const origin = own.submitted.length > 0 ? own.submitted[0].at : at;
    const x = difference(words, origin + endTick, at + endTick);
    const y = nsBetween(words, origin + submitTimeNs, at + submitTimeNs);
    if (Math.abs(x) + Math.abs(y) > MAX_SPAN) return [];
    own.submitted.push({ at, x, y });
  }
  return [...devices].flatMap(([device, { first, last, submitted }]) => {
    const soonest = submitted.length > 0 && submitted.reduce((a, b) => (b.y < a.y ? b : a));
    const corners = upperHull(submitted);
    return [
      BigInt(device),
      unsignedAt(words, first + startTick),
      unsignedAt(words, last + endTick),
      soonest ? unsignedAt(words, soonest.at + submitTimeNs) : 0n,
      BigInt(corners.length),
      ...corners.flatMap(({ at }) => [endTick, submitTimeNs].map((w) => unsignedAt(words, at + w))),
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
