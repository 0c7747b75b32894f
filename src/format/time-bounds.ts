// A compressed chunk's `time_bounds`, by which a reader can leave it undecoded when it wants other
// times. docs/file-format.md specifies them.
import { CALL_KIND, CHUNK_TYPES } from './generated/layouts.js';
import type { Payload } from './record-codec.js';
import { boundsOfCalls, boundsOfDispatches, type ColumnStore } from './wasm.generated.js';

/** A chunk with fewer records for each number in its bounds is as well without them. */
const MIN_RECORDS_PER_NUMBER = 32;
/** The envelope's size is limited. */
const MAX_NUMBERS = 1024;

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

/** Of the records in `columns`. Nothing, where a chunk of this type number has none or must always be read. */
export function timeBoundsOf(
  type: number,
  { count, stride }: Payload,
  columns: ColumnStore,
): BigUint64Array | undefined {
  const { arena } = columns;
  const is = (name: 'dispatch-events' | 'api-calls'): boolean =>
    type === CHUNK_TYPES[name].id && stride === CHUNK_TYPES[name].layout.size;
  const most = Math.min(MAX_NUMBERS, Math.floor(count / MIN_RECORDS_PER_NUMBER));
  if (most < 2) return undefined;
  const room = arena.array(Uint8Array, 8 * most);
  let length = 0;
  if (is('dispatch-events')) length = boundsOfDispatches(arena, columns, room, most);
  else if (is('api-calls')) length = boundsOfCalls(arena, columns, room, CALL_KIND.load);
  const numbers = new BigUint64Array(room.slice(0, 8 * length).buffer);
  arena.release(room);
  return length > 0 ? numbers : undefined;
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
