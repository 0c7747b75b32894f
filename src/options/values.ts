import { invalid, type HalprofError } from '../base/errors.js';

const { inspect } = process.getBuiltinModule('node:util');

/** A 64-bit field: a bigint, or a safe integer. */
export type Uint64 = bigint | number;

export const UINT64_MAX = 2n ** 64n - 1n;
export const EXPECTED_UINT64 = 'a bigint or a safe integer from 0 to 2^64 - 1';

/** A value as an error message quotes it. */
export const shown = (value: unknown): string =>
  inspect(value, { depth: 0, maxStringLength: 80, maxArrayLength: 6, breakLength: Infinity });

/** `name` is the operation and the field, such as `queueEvent: type`. */
export const wrongValue = (name: string, expected: string, value: unknown): HalprofError =>
  invalid(`${name} must be ${expected}, but is ${shown(value)}`);

export function toUint64(name: string, value: unknown): bigint {
  const wide = Number.isSafeInteger(value) ? BigInt(value as number) : value;
  if (typeof wide === 'bigint' && wide >= 0n && wide <= UINT64_MAX) return wide;
  throw wrongValue(name, EXPECTED_UINT64, value);
}

export function checkPath(name: string, value: unknown): asserts value is string {
  if (typeof value !== 'string' || value === '' || value.includes('\0')) {
    throw wrongValue(name, 'a path', value);
  }
}

export function checkCallback(name: string, value: unknown): void {
  if (value !== undefined && typeof value !== 'function')
    throw wrongValue(name, 'a function', value);
}
