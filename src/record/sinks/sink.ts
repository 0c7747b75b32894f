// What passes from a session to a sink.
import type { HalprofError, Status } from '../../base/errors.js';
import type { ChunkType, Records } from '../../format/generated/records.js';

export interface BeginInfo {
  sessionId: number;
  /** The first bytes of a capture. */
  header: Uint8Array;
}

export interface ChunkOf<Type extends ChunkType> {
  readonly type: Type;
  readonly sessionId: number;
  /** Rises by one. A write that was rejected comes again with the same number. */
  readonly sequence: number;
  /** The process whose records these are, or 0 for those of the whole session. */
  readonly processId: number;
  readonly recordCount: number;
  /** Records of this type that were lost since the last such chunk. */
  readonly droppedRecords: number;
  /** Later chunks refer to it, so a sink that starts a new file must write it there again. */
  readonly metadata: boolean;
  /** It is the last of a process that has gone, so nothing will refer to its metadata again. */
  readonly endsProcess?: boolean | undefined;
  /** The sink may keep these, and must not change them. */
  readonly bytes: Uint8Array;
  /** @internal The same bytes, perhaps without their checksum, which compressing has no use for. */
  readonly unchecked?: Uint8Array | undefined;
  /** Decodes the records. */
  records(): Records[Type][];
}

export type SinkChunk = { [Type in ChunkType]: ChunkOf<Type> }[ChunkType];

export interface EndInfo {
  sessionId: number;
  status: Status;
  /** The last bytes of a capture. */
  bytes: Uint8Array;
}

/**
 * Takes a session's bytes: `header`, each chunk's and end's, in order, are a capture file. Each
 * method may return a promise, and calls never overlap.
 */
export interface Sink {
  begin(info: BeginInfo): unknown;
  write(chunk: SinkChunk): unknown;
  end(info: EndInfo): unknown;
  /**
   * Optional, and synchronous. Called after each flush that succeeded: all that was recorded before
   * this reading of `process.hrtime.bigint()` has been written. A sink that wraps another passes it on.
   */
  flushed?(hostTimeNs: bigint): void;
  /**
   * Optional, and synchronous. If the process exits during the session, this gets every chunk that
   * `write` has not finished, starting with one that it may have begun. `end` is then not called.
   */
  writeAtExit?(chunk: SinkChunk): void;
  /**
   * Optional, and synchronous. Called in place of `end` when a call has exceeded `sinkTimeoutMs`, and
   * is still running. The sink should make that call return, and let go of what it holds.
   */
  abort?(reason: HalprofError): void;
  /** @internal Names the chunk after the one that is being written. It may never come. */
  readonly expectChunk?: ((chunk: SinkChunk) => void) | undefined;
  /** @internal From now on it keeps nothing of such chunks once written, so their bytes may be reused. */
  readonly unkeptTypes?: readonly ChunkType[] | undefined;
}
