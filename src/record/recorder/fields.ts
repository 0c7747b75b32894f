// What the generated writers are made of. Each store checks one field of an event and puts it at
// word `at` of a ring. Its common case is short, so that V8 inlines it, and the rest is a call.
import { invalid } from '../../base/errors.js';
import { unknownChoice } from '../../base/near-miss.js';
import { ABSENT } from '../../format/layout.js';
import {
  EXPECTED_UINT64,
  UINT64_MAX,
  shown,
  wrongValue,
  type Uint64,
} from '../../options/values.js';
import type { ExecutableFunction } from './events.js';
import type { RingWriter } from './ring-writer.js';

const TWO_32 = 2 ** 32;
const INT64_MAX = UINT64_MAX >> 1n;
const MAX_CALL_NAME_LENGTH = 256;

/** A recorder's device and queue, each -1 if it has none, which is stored as `ABSENT`. */
export interface Place {
  readonly device: number;
  readonly queue: number;
}

const wrongField = (ring: RingWriter, name: string, expected: string, value: unknown): Error =>
  wrongValue(`${ring.method}: ${name}`, expected, value);

export function wrongChoice(
  ring: RingWriter,
  name: string,
  choices: string[],
  value: unknown,
): Error {
  if (typeof value === 'string')
    return invalid(`${ring.method}: ${unknownChoice(name, value, choices)}`);
  return wrongField(ring, name, `one of ${choices.join(', ')}`, value);
}

export function unknownField(method: string, event: object, name: string, known: string[]): Error {
  const given = shown(Reflect.get(event, name));
  return invalid(`${method}: ${unknownChoice('field', name, known)} (given ${given})`);
}

export function checkObject(method: string, event: unknown): void {
  if (typeof event !== 'object' || event === null)
    throw wrongValue(`${method}: its argument`, 'an object', event);
}

export function checkOrder(
  ring: RingWriter,
  beginName: string,
  begin: Uint64,
  endName: string,
  end: Uint64,
): void {
  if (end < begin) throw wrongField(ring, endName, `at least ${beginName}, ${begin}`, end);
}

export function checkFunction(
  operation: string,
  value: unknown,
): asserts value is ExecutableFunction {
  const target = value as Partial<ExecutableFunction> | null;
  if (typeof target?.executableId !== 'number' || typeof target.name !== 'string') {
    const expected = 'one of the functions that registerExecutable gave';
    throw wrongValue(`${operation}: function`, expected, value);
  }
}

/** V8 does this without a call. */
const isInt63 = (value: unknown): value is bigint =>
  typeof value === 'bigint' && BigInt.asUintN(63, value) === value;

function large(ring: RingWriter, at: number, name: string, value: unknown): void {
  if (isInt63(value) || (typeof value === 'bigint' && value >= 0n && value <= UINT64_MAX)) {
    ring.wide[at >> 1] = value;
  } else if (Number.isSafeInteger(value) && (value as number) >= 0) {
    ring.words[at] = value as number;
    ring.words[at + 1] = (value as number) / TWO_32;
  } else {
    throw wrongField(ring, name, EXPECTED_UINT64, value);
  }
}

export function uint64(ring: RingWriter, at: number, name: string, value: unknown): void {
  if (typeof value !== 'number' || value >>> 0 !== value) return large(ring, at, name, value);
  ring.words[at] = value;
  ring.words[at + 1] = 0;
}

export function uint32(ring: RingWriter, at: number, name: string, value: unknown): void {
  if (typeof value !== 'number' || value >>> 0 !== value)
    throw wrongField(ring, name, 'an integer from 0 to 2^32 - 1', value);
  ring.words[at] = value;
}

export function int32(ring: RingWriter, at: number, name: string, value: unknown): void {
  if (typeof value !== 'number' || (value | 0) !== value)
    throw wrongField(ring, name, 'an integer from -2^31 to 2^31 - 1', value);
  ring.words[at] = value;
}

export function callName(ring: RingWriter, at: number, name: string, value: unknown): void {
  if (typeof value !== 'string' || value.length > MAX_CALL_NAME_LENGTH)
    throw wrongField(ring, name, `a string of at most ${MAX_CALL_NAME_LENGTH} characters`, value);
  ring.words[at] = ring.channel.callNameId(value);
}

/** Times are stored signed, so they have 63 bits. */
export function time(ring: RingWriter, at: number, name: string, value: unknown): void {
  if (isInt63(value)) ring.wide[at >> 1] = value;
  else if (typeof value !== 'bigint' || value < 0n) large(ring, at, name, value);
  else throw wrongField(ring, name, `at most ${INT64_MAX}`, value);
}

export function triple(ring: RingWriter, at: number, name: string, value: unknown): void {
  if (!Array.isArray(value) || value.length !== 3)
    throw wrongField(ring, name, 'an array of three integers', value);
  for (let axis = 0; axis < 3; axis++) uint32(ring, at + axis, name, value[axis]);
}

export function executableFunction(
  ring: RingWriter,
  idAt: number,
  ordinalAt: number,
  value: ExecutableFunction | undefined,
): void {
  const { words } = ring;
  if (value === undefined) {
    words[idAt] = 0;
    words[ordinalAt] = ABSENT;
  } else {
    checkFunction(ring.method, value);
    words[idAt] = value.executableId;
    words[ordinalAt] = value.ordinal;
  }
}
