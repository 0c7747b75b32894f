// Reads the Chunk table of schemas/chunk.fbs. The JavaScript FlatBuffers runtime has no verifier and
// reads zeros outside a buffer, so every offset is checked here instead.
import { CHUNK_PREFIX_BYTES, MAX_CHUNK_BYTES } from './chunk-encoder.js';
import type { Codec } from './generated/halprof/codec.js';
import { align8, viewOf } from './layout.js';

export const CHUNK_IDENTIFIER = Buffer.from('HPCK');
export const CHUNK_IDENTIFIER_OFFSET = 8;
/** Everything but a chunk's payload lies within this many bytes of its start. */
export const MAX_ENVELOPE_BYTES = 64 << 10;

const IDENTIFIER_WORD = CHUNK_IDENTIFIER.readUInt32LE();

/** The fields of the table, in the schema's order. */
const enum Field {
  Type,
  Codec,
  SessionId,
  SessionKey,
  Sequence,
  ProcessId,
  DroppedRecords,
  Truncated,
  RecordCount,
  RecordStride,
  Payload,
  DecodedLength,
  IreeHeader,
  Restates,
  TimeBounds,
}

export interface Envelope {
  type: number;
  codec: Codec;
  sessionId: bigint;
  sessionKey: bigint;
  sequence: number;
  processId: number;
  droppedRecords: number;
  truncated: boolean;
  count: number;
  stride: number;
  /** From the start of the chunk; a multiple of 8. */
  payloadOffset: number;
  payloadLength: number;
  decodedLength: number;
  /** A copy. */
  ireeHeader: Uint8Array | undefined;
  restates: number;
  /** A copy. */
  timeBounds: BigUint64Array | undefined;
}

/** The length of the chunk whose 16-byte prefix is at `at`, or 0 if none can start there. */
export function chunkLength(view: DataView, at: number): number {
  if (view.getUint32(at + CHUNK_IDENTIFIER_OFFSET, true) !== IDENTIFIER_WORD) return 0;
  const length = view.getUint32(at, true) + 4;
  return length % 8 === 0 && length > CHUNK_PREFIX_BYTES && length <= MAX_CHUNK_BYTES ? length : 0;
}

/** A table whose vtable lies inside `view`. A field outside the table clears `valid`. */
class Table {
  valid = true;

  constructor(
    private readonly view: DataView,
    private readonly start: number,
    private readonly vtable: number,
  ) {}

  /** Where a field is, or 0 if it has its default value. */
  private find(field: Field, size: number): number {
    const { view, vtable } = this;
    const slot = 4 + 2 * field;
    const offset =
      slot + 2 <= view.getUint16(vtable, true) ? view.getUint16(vtable + slot, true) : 0;
    if (offset === 0) return 0;
    if (this.start + offset + size <= view.byteLength) return this.start + offset;
    this.valid = false;
    return 0;
  }

  uint(field: Field, size: 1 | 2 | 4): number {
    const at = this.find(field, size);
    if (at === 0) return 0;
    if (size === 1) return this.view.getUint8(at);
    return size === 2 ? this.view.getUint16(at, true) : this.view.getUint32(at, true);
  }

  ulong(field: Field): bigint {
    const at = this.find(field, 8);
    return at === 0 ? 0n : this.view.getBigUint64(at, true);
  }

  /** A ulong that counts something, saturating at the largest safe integer. */
  count(field: Field): number {
    const at = this.find(field, 8);
    const value = at && this.view.getUint32(at, true) + this.view.getUint32(at + 4, true) * 2 ** 32;
    return Math.min(value, Number.MAX_SAFE_INTEGER);
  }

  /** Where a vector's elements start, or 0 if it is absent. Its length precedes them. */
  vector(field: Field): number {
    const at = this.find(field, 4);
    const start = at && at + this.view.getUint32(at, true) + 4;
    if (start <= this.view.byteLength) return start;
    this.valid = false;
    return 0;
  }
}

function rootTable(view: DataView): Table | undefined {
  const start = 4 + view.getUint32(4, true);
  if (start < CHUNK_PREFIX_BYTES || start + 4 > view.byteLength) return undefined;
  const vtable = start - view.getInt32(start, true);
  if (vtable < CHUNK_PREFIX_BYTES || vtable + 4 > view.byteLength) return undefined;
  if (vtable + view.getUint16(vtable, true) > view.byteLength) return undefined;
  return new Table(view, start, vtable);
}

/**
 * Reads the envelope of a chunk of `length` bytes, or returns nothing if it is malformed. `head` is
 * the chunk, or as much of its start as is at hand. The CRC is the caller's to check; but the payload
 * must end the chunk, so a damaged length is found here, before anything is read on its word.
 */
export function readEnvelope(head: Uint8Array, length: number): Envelope | undefined {
  const view = viewOf(head.subarray(0, MAX_ENVELOPE_BYTES));
  const table = rootTable(view);
  const payloadOffset = table?.vector(Field.Payload);
  if (!table || !payloadOffset) return undefined;
  const payloadLength = view.getUint32(payloadOffset - 4, true);
  if (payloadOffset + align8(payloadLength) !== length) return undefined;
  const ireeOffset = table.vector(Field.IreeHeader);
  const ireeEnd = ireeOffset && ireeOffset + view.getUint32(ireeOffset - 4, true);
  const boundsOffset = table.vector(Field.TimeBounds);
  const boundsEnd = boundsOffset && boundsOffset + 8 * view.getUint32(boundsOffset - 4, true);
  if (Math.max(ireeEnd, boundsEnd) > payloadOffset) return undefined;
  const copyOf = (from: number, to: number): Uint8Array => new Uint8Array(head.subarray(from, to));
  const envelope: Envelope = {
    type: table.uint(Field.Type, 2),
    codec: table.uint(Field.Codec, 1),
    sessionId: table.ulong(Field.SessionId),
    sessionKey: table.ulong(Field.SessionKey),
    sequence: table.count(Field.Sequence),
    processId: table.uint(Field.ProcessId, 4),
    droppedRecords: table.count(Field.DroppedRecords),
    truncated: table.uint(Field.Truncated, 1) !== 0,
    count: table.uint(Field.RecordCount, 4),
    stride: table.uint(Field.RecordStride, 4),
    payloadOffset,
    payloadLength,
    decodedLength: table.uint(Field.DecodedLength, 4),
    ireeHeader: ireeOffset ? copyOf(ireeOffset, ireeEnd) : undefined,
    restates: table.count(Field.Restates),
    timeBounds: boundsOffset
      ? new BigUint64Array(copyOf(boundsOffset, boundsEnd).buffer)
      : undefined,
  };
  return table.valid ? envelope : undefined;
}
