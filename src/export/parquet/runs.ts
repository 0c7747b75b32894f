// Parquet's hybrid of run-length encoding and bit packing, for definition levels and for indices into
// a dictionary. hyparquet-writer's own appends a byte at a time, which took a tenth of an export.
import type { ByteWriter } from 'hyparquet-writer/src/bytewriter.js';

/** Values are packed in groups of this many, and a run is encoded as such from this length on. */
const GROUP = 8;

/** Writes `count` equal values of `bits` bits. */
export function writeRun(out: ByteWriter, count: number, value: number, bits: number): void {
  out.appendVarInt(2 * count);
  for (let shift = 0; shift < bits; shift += 8) out.appendUint8((value >> shift) & 0xff);
}

/** The loop has a function to itself, since V8 discards optimised code at a line that it has not run. */
function packBits(values: Int32Array, bits: number, words: Int32Array): void {
  for (let i = 0, word = 0, used = 0, at = 0; i < values.length; i++) {
    words[at] = word |= values[i] << used;
    if ((used += bits) < 32) continue;
    used -= 32;
    words[++at] = word = values[i] >> (bits - used);
  }
}

/** Packs the values from `from` to `to`, and fills the last group with zeros. */
function writePacked(
  out: ByteWriter,
  values: Int32Array,
  from: number,
  to: number,
  bits: number,
): void {
  if (from >= to) return;
  const groups = Math.ceil((to - from) / GROUP);
  const words = new Int32Array(Math.ceil((groups * bits) / 4) + 1);
  packBits(values.subarray(from, to), bits, words);
  out.appendVarInt(2 * groups + 1);
  out.appendBytes(new Uint8Array(words.buffer, 0, groups * bits));
}

/** Writes values that are below 2^`bits`, which is at most 2^31. */
export function writeRuns(out: ByteWriter, values: Int32Array, bits: number): void {
  const { length } = values;
  let unwritten = 0;
  for (let at = 0; at < length;) {
    let end = at + 1;
    while (end < length && values[end] === values[at]) end++;
    if (end - at < GROUP) {
      at += GROUP;
      continue;
    }
    writePacked(out, values, unwritten, at, bits);
    writeRun(out, end - at, values[at], bits);
    at = unwritten = end;
  }
  writePacked(out, values, unwritten, length, bits);
}
