// A chunk is a size-prefixed FlatBuffer whose first 16 bytes are fixed, so that a reader can find
// and verify one before it trusts any offset: u32 size, u32 root offset, "HPCK", u32 CRC-32.
import { crc32 } from 'node:zlib';
import { Builder } from 'flatbuffers';
import { Chunk } from './generated/halprof/chunk.js';
import type { Codec } from './generated/halprof/codec.js';
import { CHUNK_TYPES } from './generated/layouts.js';
import type { ChunkType } from './generated/records.js';
import { align8, viewOf } from './layout.js';
import type { Payload } from './record-codec.js';

export const CHUNK_PREFIX_BYTES = 16;
export const CHUNK_CRC_OFFSET = 12;
/** Readers refuse a larger chunk, and a payload that would decode to more. */
export const MAX_CHUNK_BYTES = 256 << 20;
/** Readers refuse a chunk of more records. */
export const MAX_CHUNK_RECORDS = 1 << 20;
/** Free bytes that `encodeChunkInPlace` needs before the payload. */
export const CHUNK_HEADROOM_BYTES = 128;

export interface ChunkFields {
  /** A number stands for a type that this version does not know. */
  type: ChunkType | number;
  sessionId: number | bigint;
  sessionKey: bigint;
  sequence: number;
  processId?: number;
  droppedRecords?: number;
  /** Implied by `droppedRecords`. */
  truncated?: boolean;
  /** These five need more than `CHUNK_HEADROOM_BYTES`, and so `encodeChunk`. */
  codec?: Codec;
  decodedLength?: number;
  ireeHeader?: Uint8Array;
  restates?: number;
  timeBounds?: BigUint64Array | undefined;
}

type Crc32 = (bytes: Uint8Array, crc: number) => number;

/** The CRC-32 of a whole chunk, less the four bytes that hold it. */
export const chunkCrc = (chunk: Uint8Array, bulkCrc: Crc32 = crc32): number =>
  bulkCrc(chunk.subarray(CHUNK_PREFIX_BYTES), crc32(chunk.subarray(0, CHUNK_CRC_OFFSET)));

/** A chunk with an empty payload. It is built back to front, so it ends with that vector's length. */
function envelope(fields: ChunkFields, payload: Payload): Uint8Array {
  const builder = new Builder(CHUNK_HEADROOM_BYTES);
  builder.startVector(1, 0, 8);
  const vector = builder.endVector();
  const ireeHeader = fields.ireeHeader ? builder.createByteVector(fields.ireeHeader) : 0;
  const bounds = fields.timeBounds && Chunk.createTimeBoundsVector(builder, [...fields.timeBounds]);
  Chunk.startChunk(builder);
  Chunk.addSessionId(builder, BigInt(fields.sessionId));
  Chunk.addSessionKey(builder, fields.sessionKey);
  Chunk.addSequence(builder, BigInt(fields.sequence));
  Chunk.addDroppedRecords(builder, BigInt(fields.droppedRecords ?? 0));
  Chunk.addRestates(builder, BigInt(fields.restates ?? 0));
  Chunk.addProcessId(builder, fields.processId ?? 0);
  Chunk.addRecordCount(builder, payload.count);
  Chunk.addRecordStride(builder, payload.stride);
  Chunk.addPayload(builder, vector);
  Chunk.addDecodedLength(builder, fields.decodedLength ?? 0);
  Chunk.addIreeHeader(builder, ireeHeader);
  Chunk.addTimeBounds(builder, bounds ?? 0);
  Chunk.addType(
    builder,
    typeof fields.type === 'number' ? fields.type : CHUNK_TYPES[fields.type].id,
  );
  Chunk.addTruncated(builder, Boolean(fields.truncated || fields.droppedRecords));
  if (fields.codec) Chunk.addCodec(builder, fields.codec);
  const root = Chunk.endChunk(builder);
  builder.prep(8, CHUNK_PREFIX_BYTES);
  builder.writeInt32(0); // The CRC's place: FlatBuffers takes it for padding.
  Chunk.finishSizePrefixedChunkBuffer(builder, root);
  return builder.asUint8Array();
}

/** Completes a chunk whose payload of `length` bytes is already in place. */
function seal(chunk: Uint8Array, head: Uint8Array, length: number, bulkCrc?: Crc32): Uint8Array {
  chunk.set(head);
  chunk.fill(0, head.length + length);
  const view = viewOf(chunk);
  view.setUint32(0, chunk.length - 4, true);
  view.setUint32(head.length - 4, length, true);
  view.setUint32(CHUNK_CRC_OFFSET, chunkCrc(chunk, bulkCrc), true);
  return chunk;
}

/**
 * Builds a chunk around a payload without copying it. The payload's buffer must have
 * `CHUNK_HEADROOM_BYTES` free before it, and room after it up to a multiple of 8.
 */
export function encodeChunkInPlace(
  fields: ChunkFields,
  payload: Payload,
  bulkCrc?: Crc32,
): Uint8Array {
  const { buffer, byteOffset, length } = payload.bytes;
  const head = envelope(fields, payload);
  const chunk = new Uint8Array(buffer, byteOffset - head.length, head.length + align8(length));
  return seal(chunk, head, length, bulkCrc);
}

export function encodeChunk(fields: ChunkFields, payload: Payload): Uint8Array {
  const head = envelope(fields, payload);
  const chunk = new Uint8Array(head.length + align8(payload.bytes.length));
  chunk.set(payload.bytes, head.length);
  return seal(chunk, head, payload.bytes.length);
}
