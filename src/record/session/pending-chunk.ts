import type { ChunkType, Records } from '../../format/generated/records.js';
import { encodeRecords, type Payload } from '../../format/record-codec.js';

/** A chunk that has no sequence number yet. */
export interface PendingChunk {
  type: ChunkType;
  processId: number;
  payload: Payload;
  dropped: number;
  /** The payload's buffer has the room that `encodeChunkInPlace` needs. */
  inPlace?: boolean;
  /** Lets a later chunk use that buffer, once this one has been written. */
  recycle?: (() => void) | undefined;
  endsProcess?: boolean;
}

/** The session's own process. Chunks of the whole session have process 0. */
export const OWN_PROCESS = 1;

export const pendingChunk = <T extends ChunkType>(
  type: T,
  processId: number,
  records: readonly Partial<Records[T]>[],
  dropped = 0,
): PendingChunk => ({
  type,
  processId,
  payload: encodeRecords(type, records),
  dropped,
});

/** The stream id that IREE's own driver gives a queue. */
export const streamIdOf = (device: number, queue: number): bigint =>
  (BigInt(device) << 32n) | BigInt(queue);
