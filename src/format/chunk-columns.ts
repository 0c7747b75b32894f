// The `Columns` codec's transform, which docs/file-format.md specifies. Records are read as rows of
// 32-bit columns. Each column is replaced by its difference from a prediction, and split into byte
// planes, most of which are then constant or absent.
import { HalprofError } from '../base/errors.js';
import type { Payload } from './record-codec.js';

/** A column's number fits a byte. */
export const MAX_COLUMNS = 256;
const COLUMN_HEADER_BYTES = 8;
const KEY_BITS = 12;

/** What a column's value is expected to be. */
export const enum Rule {
  /** Every row repeats the first, and only that is stored. */
  Constant,
  /** Nothing: the value is stored as it is. */
  Plain,
  /** Column `source` of the previous row. */
  Previous,
  /** Column `source` of this row. */
  Same,
  /** Column `source` of the latest row whose columns `a` and `b` hash as this row's do. */
  Keyed,
  /** Columns `a` and `b` of this row, multiplied. */
  Product,
}

/** Within its own row, a predictor may use only the columns of predictors listed before it. */
export interface Predictor {
  column: number;
  rule: Rule;
  source: number;
  a: number;
  b: number;
}

/** For `Keyed`: by hash, one more than the index at which its latest row starts. */
const newKeyTable = (): Int32Array => new Int32Array(1 << KEY_BITS);

const hash = (a: number, b: number): number =>
  Math.imul(Math.imul(a, 0x9e3779b1) ^ b, 0x85ebca6b) >>> (32 - KEY_BITS);

/** The prediction for the row that starts at `row`. Rows must be visited in order. */
function predict(
  p: Predictor,
  words: Int32Array,
  row: number,
  columns: number,
  keys: Int32Array,
): number {
  switch (p.rule) {
    case Rule.Previous:
      return row === 0 ? 0 : words[row - columns + p.source];
    case Rule.Same:
      return words[row + p.source];
    case Rule.Product:
      return Math.imul(words[row + p.a], words[row + p.b]);
    case Rule.Keyed: {
      const slot = hash(words[row + p.a], words[row + p.b]);
      const latest = keys[slot];
      keys[slot] = row + 1;
      return latest === 0 ? 0 : words[latest - 1 + p.source];
    }
    default:
      return 0;
  }
}

const NO_KEYS = new Int32Array();

/** Fills `into` with what is stored for a column's first rows, and returns the OR of it all. */
export function residuals(
  p: Predictor,
  words: Int32Array,
  columns: number,
  into: Int32Array,
): number {
  const keys = p.rule === Rule.Keyed ? newKeyTable() : NO_KEYS;
  const signed = p.rule > Rule.Plain;
  let bits = 0;
  for (let i = 0, row = 0; i < into.length; i++, row += columns) {
    const difference = (words[row + p.column] - predict(p, words, row, columns, keys)) | 0;
    // Zigzag, so that small differences of either sign leave the upper planes empty.
    bits |= into[i] = signed ? (difference << 1) ^ (difference >> 31) : difference;
  }
  return bits;
}

/** The most that `packColumns` can make of a payload. */
export const packedLimit = (stride: number, payloadLength: number): number =>
  (stride / 4) * COLUMN_HEADER_BYTES + payloadLength;

/** `words` are the payload's records. There must be one predictor for each column. */
export function packColumns(
  payload: Payload,
  words: Int32Array,
  predictors: Predictor[],
): Uint8Array {
  const { count, stride, bytes } = payload;
  const packed = Buffer.allocUnsafe(packedLimit(stride, bytes.length));
  const values = new Int32Array(count);
  let at = predictors.length * COLUMN_HEADER_BYTES;
  predictors.forEach((p, index) => {
    const rows = p.rule === Rule.Constant ? 1 : count;
    const bits = residuals(p, words, stride / 4, values.subarray(0, rows));
    const planes = 4 - (Math.clz32(bits) >> 3);
    packed.set([p.column, p.rule, planes, p.source, p.a, p.b, 0, 0], index * COLUMN_HEADER_BYTES);
    for (let shift = 0; shift < planes * 8; shift += 8) {
      for (let i = 0; i < rows; i++) packed[at++] = values[i] >> shift;
    }
  });
  packed.set(bytes.subarray(count * stride), at);
  return packed.subarray(0, at + bytes.length - count * stride);
}

const malformed = (): HalprofError => new HalprofError('DATA_LOSS', 'its columns are malformed');

/** A column that differs from row to row, as the decoder walks it. */
interface Varying extends Predictor {
  planes: number;
  /** Where its planes start. */
  at: number;
  keys: Int32Array;
}

/** Rebuilds a payload in its `bytes`, which are aligned. Throws `DATA_LOSS` on malformed input. */
export function unpackColumns(packed: Uint8Array, { count, stride, bytes }: Payload): void {
  const columns = stride / 4;
  const heapLength = bytes.length - count * stride;
  const words = new Int32Array(bytes.buffer, bytes.byteOffset, count * columns);
  const listed = new Set<number>();
  const varying: Varying[] = [];
  let at = columns * COLUMN_HEADER_BYTES;
  if (at > packed.length) throw malformed();
  words.fill(0, 0, columns);
  for (let header = 0; header < columns * COLUMN_HEADER_BYTES; header += COLUMN_HEADER_BYTES) {
    const [column, number, planes, source, a, b] = packed.subarray(header);
    const rule: Rule = number;
    if (rule > Rule.Product || planes > 4 || Math.max(column, source, a, b) >= columns)
      throw malformed();
    listed.add(column);
    if (rule === Rule.Constant) {
      for (let plane = 0; plane < planes; plane++) words[column] |= packed[at++] << (plane * 8);
    } else {
      const keys = rule === Rule.Keyed ? newKeyTable() : NO_KEYS;
      varying.push({ column, rule, source, a, b, planes, at, keys });
      at += planes * count;
    }
  }
  if (listed.size < columns || at + heapLength !== packed.length) throw malformed();
  bytes.set(packed.subarray(at), count * stride);
  // Spreads the constants to every row, doubling the rows done each time.
  for (let done = columns; done < words.length; done *= 2) words.copyWithin(done, 0, done);
  unpackRows(packed, varying, words, columns);
}

function unpackRows(
  packed: Uint8Array,
  varying: Varying[],
  words: Int32Array,
  columns: number,
): void {
  const count = words.length / columns;
  for (let i = 0, row = 0; i < count; i++, row += columns) {
    for (let v = 0; v < varying.length; v++) {
      const p = varying[v];
      let value = 0;
      for (let plane = 0, at = p.at + i; plane < p.planes; plane++, at += count) {
        value |= packed[at] << (plane * 8);
      }
      if (p.rule !== Rule.Plain) {
        value = ((value >>> 1) ^ -(value & 1)) + predict(p, words, row, columns, p.keys);
      }
      words[row + p.column] = value;
    }
  }
}
