// A process's metadata log: records one by one, each behind a LogEntry (schemas/ring.fbs).
import { HalprofError } from './errors.js';
import { CHUNK_TYPES } from './generated/layouts.js';
import type { ChunkType, Records } from './generated/records.js';
import { LogEntryWord } from './generated/words.js';
import { align8 } from './layout.js';
import { decodeRecords, encodeRecords } from './record-codec.js';

const HEADER_BYTES = LogEntryWord.WORDS * 4;

/** Chunk types by their number. */
export const CHUNK_TYPE_OF_ID = new Map(
  Object.entries(CHUNK_TYPES).map(([type, { id }]) => [id, type as ChunkType]),
);

export type LogEntry = {
  [T in ChunkType]: { type: T; record: Records[T]; bytes: number };
}[ChunkType];

export function encodeLogEntry<T extends ChunkType>(type: T, record: Partial<Records[T]>): Buffer {
  const { bytes } = encodeRecords(type, [record]);
  const entry = Buffer.alloc(HEADER_BYTES + align8(bytes.length));
  entry.writeUInt32LE(CHUNK_TYPES[type].id, LogEntryWord.type * 4);
  entry.writeUInt32LE(bytes.length, LogEntryWord.length * 4);
  entry.set(bytes, HEADER_BYTES);
  return entry;
}

/** The log may be another process's. Throws `DATA_LOSS` at the first entry that is malformed. */
export function* decodeLog(log: Buffer): Generator<LogEntry> {
  for (let at = 0; at < log.length;) {
    const start = at + HEADER_BYTES;
    const whole = start <= log.length;
    const type = whole && CHUNK_TYPE_OF_ID.get(log.readUInt32LE(at + LogEntryWord.type * 4));
    const end = whole ? start + log.readUInt32LE(at + LogEntryWord.length * 4) : Infinity;
    if (!type || end > log.length) throw new HalprofError('DATA_LOSS', 'its metadata is malformed');
    const bytes = log.subarray(start, end);
    const [record] = decodeRecords(type, {
      count: 1,
      stride: CHUNK_TYPES[type].layout.size,
      bytes,
    });
    yield { type, record, bytes: bytes.length } as LogEntry;
    at = align8(end);
  }
}
