// Checks one field of an event and stores it in a ring slot. The common case of each is small
// enough for V8 to inline, and the rest is a call.
import { invalid } from '../../base/errors.js';
import { unknownChoice } from '../../base/near-miss.js';
import { EXPECTED_UINT64, UINT64_MAX, wrongValue } from '../../options/values.js';
import type { ExecutableFunction } from './events.js';
import type { RingWriter } from './ring-writer.js';

const TWO_32 = 2 ** 32;
const INT64_MAX = UINT64_MAX >> 1n;

const wrongField = (ring: RingWriter, name: string, expected: string, value: unknown): Error =>
  wrongValue(`${ring.method}: ${name}`, expected, value);

/** V8 compares bigints without a call while both fit in 64 signed bits. */
export const isInt63 = (value: unknown): value is bigint =>
  typeof value === 'bigint' && value >= 0n && value <= INT64_MAX;

function putLarge(ring: RingWriter, at: number, name: string, value: unknown): void {
  if (isInt63(value) || (typeof value === 'bigint' && value >= 0n && value <= UINT64_MAX)) {
    ring.wide[at >> 1] = value;
  } else if (Number.isSafeInteger(value) && (value as number) >= 0) {
    ring.words[at] = value as number;
    ring.words[at + 1] = (value as number) / TWO_32;
  } else {
    throw wrongField(ring, name, EXPECTED_UINT64, value);
  }
}

export function put64(ring: RingWriter, at: number, name: string, value: unknown): void {
  if (typeof value !== 'number' || value >>> 0 !== value) return putLarge(ring, at, name, value);
  ring.words[at] = value;
  ring.words[at + 1] = 0;
}

export function put32(ring: RingWriter, at: number, name: string, value: unknown): void {
  if (typeof value !== 'number' || value >>> 0 !== value) {
    throw wrongField(ring, name, 'an integer from 0 to 2^32 - 1', value);
  }
  ring.words[at] = value;
}

export function putOptional(ring: RingWriter, at: number, name: string, value: unknown): void {
  if (value === undefined) ring.words[at] = -1;
  else put32(ring, at, name, value);
}

function putOtherTime(ring: RingWriter, at: number, name: string, value: unknown): void {
  putLarge(ring, at, name, value);
  if (ring.words[at + 1] >>> 31) throw wrongField(ring, name, `at most ${INT64_MAX}`, value);
}

export function putTime(ring: RingWriter, at: number, name: string, value: unknown): void {
  if (isInt63(value)) ring.wide[at >> 1] = value;
  else putOtherTime(ring, at, name, value);
}

export function putTriple(ring: RingWriter, at: number, name: string, value: unknown): void {
  if (!Array.isArray(value) || value.length !== 3) {
    throw wrongField(ring, name, 'an array of three integers', value);
  }
  for (let axis = 0; axis < 3; axis++) put32(ring, at + axis, name, value[axis]);
}

export type EnumNames = Readonly<Record<string, number>>;

function wrongEnum(ring: RingWriter, name: string, names: EnumNames, value: unknown): Error {
  const choices = Object.keys(names).filter((choice) => choice !== 'none');
  if (typeof value === 'string')
    return invalid(`${ring.method}: ${unknownChoice(name, value, choices)}`);
  return wrongField(ring, name, `one of ${choices.join(', ')}`, value);
}

export function putEnum(
  ring: RingWriter,
  at: number,
  name: string,
  names: EnumNames,
  value: unknown,
): void {
  const number = typeof value === 'string' ? names[value] : undefined;
  if (typeof number !== 'number') throw wrongEnum(ring, name, names, value);
  ring.words[at] = number;
}

export function checkFunction(
  operation: string,
  value: unknown,
): asserts value is ExecutableFunction {
  const target = value as Partial<ExecutableFunction> | null;
  if (typeof target?.executableId !== 'number' || typeof target.name !== 'string') {
    throw wrongValue(
      `${operation}: function`,
      'one of the functions that registerExecutable gave',
      value,
    );
  }
}

/** A record's `function_ordinal` follows its `executable_id`, which is at `at`. */
export function putFunction(
  ring: RingWriter,
  at: number,
  value: ExecutableFunction | undefined,
): void {
  if (value !== undefined) checkFunction(ring.method, value);
  const { words } = ring;
  words[at] = value === undefined ? 0 : value.executableId;
  words[at + 1] = 0;
  words[at + 2] = value === undefined ? -1 : value.ordinal;
}
