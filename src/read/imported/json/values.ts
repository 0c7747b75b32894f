// Takes values out of parsed JSON whose shape cannot be trusted.
import type { JsonObject, JsonValue } from './scanner.js';

type Maybe = JsonValue | undefined;

export const objectOf = (value: Maybe): JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value) ? value : {};

export const listOf = (value: Maybe): JsonValue[] => (Array.isArray(value) ? value : []);

export const textOf = (value: Maybe): string => (typeof value === 'string' ? value : '');

/** NaN if it is none. Text counts, as addresses are written in hexadecimal. */
export const numberOf = (value: Maybe): number =>
  value === '' || value === undefined || typeof value === 'object' ? NaN : Number(value);

/** Undefined if it is none. */
export const integerOf = (value: Maybe): bigint | undefined =>
  typeof value === 'bigint' || Number.isInteger(value) ? BigInt(value as number) : undefined;
