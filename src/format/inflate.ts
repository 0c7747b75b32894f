import { copyBytes } from '../base/arena.js';
import { HalprofError } from '../base/errors.js';
import { codecArena } from './columns.js';
import { Inflater } from './wasm.generated.js';

let inflater: Inflater | undefined;
let input: Uint8Array = new Uint8Array(0);
let output: Uint8Array = new Uint8Array(0);

/** The result lasts until the next call. Throws `DATA_LOSS` unless it is sound, and within `limit`. */
export function inflate(deflated: Uint8Array, limit: number): Uint8Array {
  const arena = codecArena();
  inflater ??= Inflater.make(arena);
  input = arena.scratch(input, deflated.length);
  output = arena.scratch(output, limit);
  copyBytes(deflated, input);
  const length = inflater.inflate(input, deflated.length, output, limit);
  if (length >= 0) return output.subarray(0, length);
  throw new HalprofError('DATA_LOSS', `it is malformed, or inflates to over ${limit} bytes`);
}
