// The one model that the readers of all formats yield.
import type { ChunkType } from '../format/generated/records.js';
import type { Problem } from './problems.js';
import type { Payload } from '../format/record-codec.js';

export type CaptureFormat = 'halprof' | 'ireeprof';

/** Other tools' formats. A session that was converted from one has it as its `writer`. */
export const IMPORTED_FORMATS = [
  'pytorch-json',
  'rocprofv3-csv',
  'rocprofv3-json',
  'rocpd',
  'rocprof-csv',
  'rpd',
] as const;
export type ImportedFormat = (typeof IMPORTED_FORMATS)[number];

/** Most of a file. The passes take them by columns, and they have no heap and define no name. */
export const BULK_TYPES: ReadonlySet<ChunkType> = new Set(['dispatch-events', 'api-calls']);

/** Where something was read. */
export interface Place {
  /** The path as given, or `standard input`. */
  file: string;
  /** In bytes from the start of the file, after gunzipping. */
  offset: number;
}

interface ChunkBase extends Place {
  /**
   * The format that the session was recorded in, which conversion does not change. An `ireeprof`
   * session has no processes, threads, submit times, wall-clock anchor or `submittedDispatches`,
   * and its `session-begin` and `session-end` have no times.
   */
  format: CaptureFormat;
  /** For people: it repeats across programs. */
  sessionId: bigint;
  /** What identifies the session. An .ireeprof has none, so each opening of one draws its own. */
  sessionKey: bigint;
  /**
   * 0 for `session-begin`, then consecutive; meaningless for `session-part`. No number comes twice.
   * They rise within a file, but the files of a rotated session may be given in any order.
   */
  sequence: number;
  /**
   * If not 0, the chunk takes no number of its own: it holds records of the chunk with this one, which
   * a rotated file or a dump repeats. No record comes twice.
   */
  restates?: number;
  /** 0 for records of the whole session. */
  processId: number;
  droppedRecords: number;
  /** Records were lost, even if `droppedRecords` is 0. */
  truncated: boolean;
  /**
   * Borrowed: the reader reuses these bytes once the next item is asked for. They start at a
   * multiple of 8 in their buffer.
   */
  payload: Payload;
  /** In an `ireeprof` session: the header, content type and name of the IREE record. */
  ireeHeader: Uint8Array | undefined;
}

/**
 * Records of one type. The stride is at least today's record size and keeps its alignment, every
 * span lies inside the heap, and the three `session-*` types hold exactly one record. So typed
 * arrays may scan the payload by generated/words.ts, and `decodeRecords` cannot fail on it.
 */
export interface Chunk extends ChunkBase {
  type: ChunkType;
  /** Its payload is not borrowed, and is decompressed only if its `bytes` are read. That may throw `DATA_LOSS`. */
  deferred?: true;
  /** How many records it really has, if `ReadOptions.skips` left its payload empty. */
  skippedRecords?: number;
}

/** A chunk that a newer version or another tool wrote. It takes a sequence number like any other. */
export interface UnknownChunk extends ChunkBase {
  type: 'unknown';
  /** Its number in the file, or 0 for an IREE record. */
  typeId: number;
}

/**
 * Bytes that could not be read, which make the capture incomplete. Reading goes on after them where
 * it can. The message names the file and the offset.
 */
export interface Damage extends Place, Problem {
  type: 'damage';
  /** `FILE_TRUNCATED` if the file ends inside a chunk: it was cut, or is still being written. */
  code: 'FILE_DAMAGED' | 'FILE_TRUNCATED';
}

export type CaptureItem = Chunk | UnknownChunk | Damage;

export interface ReadOptions {
  /**
   * Yield only chunks of these types. The rest are stepped over unread, which is much faster, but
   * damage inside them goes unreported.
   */
  types?: ReadonlySet<ChunkType>;
  /** Chunks of this type are seldom needed, so those that are compressed may come `deferred`. */
  defer?: ChunkType | undefined;
  /** Is asked of each compressed chunk, whose payload is then still empty. */
  skips?: ((chunk: Chunk, timeBounds: BigUint64Array | undefined) => boolean) | undefined;
  /** Leave checksums to another reading of the same files. */
  unverified?: boolean | undefined;
  /** Read only these of the source's files, in this order. */
  files?: readonly string[];
}

/** An open file, as another thread can read it. */
export interface SharedFile {
  name: string;
  fd: number;
  size: number;
}

/** One or more files, opened for any number of readings. Each reading yields the same items. */
export interface CaptureSource {
  /** As in `Place.file`. */
  readonly files: readonly string[];
  /** Their size on disk when opened. What a writer appends later is not read. */
  readonly totalBytes: number;
  /** How much of that the latest reading has covered. */
  readonly bytesRead: number;
  /** Undefined unless all are held open, and read in place without gunzipping. */
  readonly shared: readonly SharedFile[] | undefined;
  /** Yields the files in the order given, each in file order. Readings may overlap. */
  read(options?: ReadOptions): AsyncGenerator<CaptureItem, void>;
  /** Closing twice is safe. */
  close(): Promise<void>;
}
