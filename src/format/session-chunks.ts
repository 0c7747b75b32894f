import { encodeChunk, type ChunkFields } from './chunk-encoder.js';
import { STATUS_NAMES, type Status } from './errors.js';
import { FILE_HEADER_BYTES } from './file-header.js';
import { viewOf } from './layout.js';
import { encodeRecords } from './record-codec.js';

/** The chunk that ends a session, now. */
export function encodeSessionEnd(
  { sessionId, sessionKey, sequence }: Omit<ChunkFields, 'type'>,
  status: Status,
  submittedDispatches: number,
): Uint8Array {
  const record = {
    statusCode: STATUS_NAMES.indexOf(status),
    hostTimeNs: process.hrtime.bigint(),
    submittedDispatches: BigInt(submittedDispatches),
  };
  const fields = { type: 'session-end', sessionId, sessionKey, sequence } as const;
  return encodeChunk(fields, encodeRecords('session-end', [record]));
}

/** How many sequence numbers the `header` of a sink's begin has used. */
export function chunksInHeader(header: Uint8Array): number {
  let count = 0;
  for (let at = FILE_HEADER_BYTES; at < header.length; count++)
    at += 4 + viewOf(header).getUint32(at, true);
  return count;
}
