import { encodeChunk, type ChunkFields } from './chunk-encoder.js';
import { STATUS_NAMES, type Status } from './errors.js';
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
