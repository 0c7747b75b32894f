// A process's metadata log: records one by one, each behind a LogEntry (schemas/ring.fbs).
import { HalprofError } from '../../base/errors.js';
import { CHUNK_TYPES } from '../../format/generated/layouts.js';
import type { ChunkType, Records } from '../../format/generated/records.js';
import { FunctionRecordWord, LogEntryWord } from '../../format/generated/words.js';
import { align8 } from '../../format/layout.js';
import {
  CHUNK_TYPE_OF_ID,
  decodeRecords,
  encodeRecords,
  type Payload,
} from '../../format/record-codec.js';

const HEADER_BYTES = LogEntryWord.WORDS * 4;

const FUNCTIONS = 'executable-functions';
const FUNCTION_BYTES = FunctionRecordWord.WORDS * 4;
const NAME_AT = FunctionRecordWord.name * 4;

/** A library has tens of thousands of functions, so they stay as bytes: a record, then its name. */
export interface FunctionEntry {
  type: typeof FUNCTIONS;
  raw: Buffer;
  bytes: number;
}

/** One record of a log. `bytes` is its size there. */
export type LogEntry =
  | FunctionEntry
  | {
      [T in Exclude<ChunkType, typeof FUNCTIONS>]: { type: T; record: Records[T]; bytes: number };
    }[Exclude<ChunkType, typeof FUNCTIONS>];

/** The payload of a chunk that holds these functions. */
export function joinFunctions(entries: readonly FunctionEntry[]): Payload {
  const heapAt = entries.length * FUNCTION_BYTES;
  const bytes = Buffer.alloc(entries.reduce((sum, { raw }) => sum + raw.length, 0));
  let heapLength = 0;
  entries.forEach(({ raw }, index) => {
    raw.copy(bytes, index * FUNCTION_BYTES, 0, FUNCTION_BYTES);
    bytes.writeUInt32LE(heapLength, index * FUNCTION_BYTES + NAME_AT);
    heapLength += raw.copy(bytes, heapAt + heapLength, FUNCTION_BYTES);
  });
  return { count: entries.length, stride: FUNCTION_BYTES, bytes };
}

/** Whether the bytes are one function record and exactly its name. */
const isWholeFunction = (raw: Buffer): boolean =>
  raw.length >= FUNCTION_BYTES &&
  raw.readUInt32LE(NAME_AT) === 0 &&
  raw.readUInt32LE(NAME_AT + 4) === raw.length - FUNCTION_BYTES;

export function encodeLogEntry<T extends ChunkType>(type: T, record: Partial<Records[T]>): Buffer {
  const { bytes } = encodeRecords(type, [record]);
  const entry = Buffer.alloc(HEADER_BYTES + align8(bytes.length));
  entry.writeUInt32LE(CHUNK_TYPES[type].id, LogEntryWord.type * 4);
  entry.writeUInt32LE(bytes.length, LogEntryWord.length * 4);
  entry.set(bytes, HEADER_BYTES);
  return entry;
}

/** Trusts nothing, as another process may have written the log. Throws `DATA_LOSS` at a bad entry. */
export function* decodeLog(log: Buffer): Generator<LogEntry> {
  for (let at = 0; at < log.length;) {
    const start = at + HEADER_BYTES;
    const whole = start <= log.length;
    const type = whole && CHUNK_TYPE_OF_ID.get(log.readUInt32LE(at + LogEntryWord.type * 4));
    const end = whole ? start + log.readUInt32LE(at + LogEntryWord.length * 4) : Infinity;
    const raw = log.subarray(start, end);
    if (!type || end > log.length || (type === FUNCTIONS && !isWholeFunction(raw)))
      throw new HalprofError('DATA_LOSS', 'its metadata is malformed');
    if (type === FUNCTIONS) {
      yield { type, raw, bytes: raw.length };
    } else {
      const stride = CHUNK_TYPES[type].layout.size;
      const [record] = decodeRecords(type, { count: 1, stride, bytes: raw });
      yield { type, record, bytes: raw.length } as LogEntry;
    }
    at = align8(end);
  }
}
