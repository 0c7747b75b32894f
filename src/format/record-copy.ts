// Copies chosen records from payloads into a new one, without decoding them.
import { CHUNK_TYPES } from './generated/layouts.js';
import type { ChunkType } from './generated/records.js';
import { viewOf } from './layout.js';
import { inHeap, type Payload } from './record-codec.js';

/** One record of a payload whose spans have been checked. */
export interface RecordRef {
  payload: Payload;
  row: number;
}

/** The records must have one stride, and there must be at least one. */
export function joinRecords(type: ChunkType, records: readonly RecordRef[]): Payload {
  const spans = CHUNK_TYPES[type].layout.fields.filter(({ kind }) => inHeap(kind));
  const { stride } = records[0].payload;
  const heapAt = records.length * stride;
  const wordAt = ({ bytes }: Payload, at: number): number =>
    (bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24)) >>> 0;
  let length = heapAt;
  for (const { payload, row } of records) {
    for (const { offset } of spans) length += wordAt(payload, row * stride + offset + 4);
  }
  const bytes = new Uint8Array(length);
  const view = viewOf(bytes);
  let heapLength = 0;
  records.forEach(({ payload, row }, index) => {
    bytes.set(payload.bytes.subarray(row * stride, (row + 1) * stride), index * stride);
    for (const { offset } of spans) {
      const from = payload.count * stride + wordAt(payload, row * stride + offset);
      const size = wordAt(payload, row * stride + offset + 4);
      if (size > 0) bytes.set(payload.bytes.subarray(from, from + size), heapAt + heapLength);
      view.setUint32(index * stride + offset, heapLength, true);
      heapLength += size;
    }
  });
  return { count: records.length, stride, bytes };
}

/** A field's offset in 32-bit words, or NaN if records of this type have no such field. */
export const wordOf = (type: ChunkType, name: string): number =>
  (CHUNK_TYPES[type].layout.fields.find((field) => field.name === name)?.offset ?? NaN) / 4;
