// The `Columns` codec's transform, which docs/file-format.md specifies. Records are read as rows of
// 32-bit columns. Each column is replaced by its difference from a prediction, and split into byte
// planes, most of which are then constant or absent.
import { HalprofError } from '../base/errors.js';
import { choosePredictors } from './chunk-predictors.js';
import { ColumnMemory, Rule } from './column-memory.js';
import type { StructLayout } from './layout.js';
import type { Payload } from './record-codec.js';

/** A column's number fits a byte. */
export const MAX_COLUMNS = 256;
const COLUMN_HEADER_BYTES = 8;

const rowsStored = (rule: Rule, count: number): number => (rule === Rule.Constant ? 1 : count);

/** The most that `packColumns` can make of a payload. */
export const packedLimit = (stride: number, payloadLength: number): number =>
  (stride / 4) * COLUMN_HEADER_BYTES + payloadLength;

/** The pieces last until the next call of either function. `layout` is that of the records, if known. */
export function packColumns(
  { count, stride, bytes }: Payload,
  layout?: StructLayout,
): Uint8Array[] {
  const memory = new ColumnMemory(count, stride);
  memory.takeRows(bytes);
  let length = 0;
  const headers = choosePredictors(memory, layout).flatMap((p) => {
    const rows = rowsStored(p.rule, count);
    const planes = memory.encode(p, rows, length);
    length += planes * rows;
    return [p.column, p.rule, planes, p.source, p.a, p.b, 0, 0];
  });
  const heap = bytes.subarray(count * stride);
  return [Uint8Array.from(headers), memory.planes.subarray(0, length), heap];
}

const malformed = (): HalprofError => new HalprofError('DATA_LOSS', 'its columns are malformed');

/** Rebuilds a payload in its `bytes`. Throws `DATA_LOSS` on malformed input. */
export function unpackColumns(packed: Uint8Array, { count, stride, bytes }: Payload): void {
  const columns = stride / 4;
  const headersLength = columns * COLUMN_HEADER_BYTES;
  if (headersLength > packed.length) throw malformed();
  let length = 0;
  const predictors = Array.from({ length: columns }, (_, index) => {
    const [column, number, planes, source, a, b] = packed.subarray(index * COLUMN_HEADER_BYTES);
    const [rule, at]: [Rule, number] = [number, length];
    if (rule > Rule.Product || planes > 4 || Math.max(column, source, a, b) >= columns)
      throw malformed();
    length += planes * rowsStored(rule, count);
    return { column, rule, source, a, b, planes, at };
  });
  const heapAt = headersLength + length;
  const whole = heapAt + bytes.length - count * stride === packed.length;
  if (!whole || new Set(predictors.map(({ column }) => column)).size < columns) throw malformed();
  const memory = new ColumnMemory(count, stride);
  memory.planes.set(packed.subarray(headersLength, heapAt));
  memory.decode(predictors);
  memory.giveRows(bytes);
  bytes.set(packed.subarray(heapAt), count * stride);
}
