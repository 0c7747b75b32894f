// The forms that records have in a file, from which `Columns` takes only what is asked for.
import { HalprofError } from '../base/errors.js';
import { Code, Header, Rule } from './column-rules.js';
import { viewOf } from './layout.js';

export interface StoredRows {
  rows: Uint8Array;
  stride: number;
  /** For another layout than ours: the stored word of each of ours, or its value in all records. */
  wordOf?: (word: number) => number | { value: number };
}

/** A payload of a column codec, inflated and checked. */
export interface StoredColumns {
  stride: number;
  /** The headers and the planes. */
  planes: Uint8Array;
  /** Of the coded columns. Undefined in the codec that has none. */
  streams: Uint8Array | undefined;
  heap: Uint8Array;
}

export type StoredRecords = StoredRows | StoredColumns;

/** A column's number fits a byte. */
export const MAX_COLUMNS = 256;

/** The most that a payload of this length can inflate to. */
export const inflatedLimit = (stride: number, payloadLength: number): number =>
  (stride / 4) * (Header.SIZE + Code.SIZE) + payloadLength;

export const malformedColumns = (): HalprofError =>
  new HalprofError('DATA_LOSS', 'its columns are malformed');

/** The length of the streams of the `Code` at `at`, or NaN unless every string of bits decodes. */
function streamBytes(inflated: Uint8Array, at: number): number {
  let room = 1 << Code.MAX_LENGTH;
  for (let symbol = at + Code.Lengths; symbol < at + Code.SIZE; symbol++) {
    const length = inflated[symbol];
    if (!(length <= +Code.MAX_LENGTH)) return NaN;
    if (length > 0) room -= 1 << (Code.MAX_LENGTH - length);
  }
  const view = viewOf(inflated);
  const bytes =
    view.getUint32(at + Code.CodeBytes, true) + view.getUint32(at + Code.ExtraBytes, true);
  return room === 0 ? bytes : NaN;
}

/** Throws `DATA_LOSS` unless these make `count` records and a heap of `heapLength` bytes. */
export function checkColumns(
  inflated: Uint8Array,
  streams: Uint8Array | undefined,
  { count, stride, heapLength }: { count: number; stride: number; heapLength: number },
): StoredColumns {
  const width = stride / 4;
  const headersLength = width * Header.SIZE;
  if (headersLength > inflated.length) throw malformedColumns();
  const met = new Uint8Array(width);
  let [length, streamsLength] = [headersLength, 0];
  for (let at = 0; at < headersLength; at += Header.SIZE) {
    const column = inflated[at + Header.Column];
    const rule: Rule = inflated[at + Header.Rule];
    const planes = inflated[at + Header.Planes];
    const cited = Math.max(inflated[at + Header.A], inflated[at + Header.B]);
    const inRange = Math.max(column, inflated[at + Header.Source], cited) < width;
    if (rule > Rule.Product || planes > 4 || !inRange || met[column]++) throw malformedColumns();
    if (streams && inflated[at + Header.Coded]) {
      streamsLength += rule === Rule.Constant ? NaN : streamBytes(inflated, length);
      length += Code.SIZE;
    } else length += planes * (rule === Rule.Constant ? 1 : count);
  }
  if (length + heapLength !== inflated.length || streamsLength !== (streams?.length ?? 0))
    throw malformedColumns();
  return { stride, planes: inflated.subarray(0, length), streams, heap: inflated.subarray(length) };
}
