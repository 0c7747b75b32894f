import { encodeChunk, type ChunkFields } from './chunk-encoder.js';
import { readEnvelope, type Envelope } from './chunk-envelope.js';
import { invalid, STATUS_NAMES, type Status } from '../base/errors.js';
import { FILE_HEADER_BYTES } from './file-header.js';
import { viewOf } from './layout.js';
import type { ChunkType } from './generated/records.js';
import { CHUNK_TYPE_OF_ID, encodeRecords, type Payload } from './record-codec.js';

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

/** For a chunk that a session has just made, which is neither damaged nor compressed. */
function envelopeOf(chunk: Uint8Array): Envelope {
  const envelope = readEnvelope(chunk, chunk.length);
  if (envelope) return envelope;
  throw invalid('the bytes are not those that a session gave its sink');
}

/** The records in the `bytes` of a sink's chunk, without a copy. */
export function payloadOf(chunk: Uint8Array): Payload {
  const { count, stride, payloadOffset, payloadLength } = envelopeOf(chunk);
  return { count, stride, bytes: chunk.subarray(payloadOffset, payloadOffset + payloadLength) };
}

/** The chunks in the `header` of a sink's begin. */
export function chunksIn(
  header: Uint8Array,
): (Omit<Envelope, 'type'> & { type: ChunkType; payload: Payload })[] {
  const chunks = [];
  for (let at = FILE_HEADER_BYTES; at < header.length;) {
    // A copy, for its alignment.
    const bytes = new Uint8Array(
      header.subarray(at, (at += 4 + viewOf(header).getUint32(at, true))),
    );
    const envelope = envelopeOf(bytes);
    const type = CHUNK_TYPE_OF_ID.get(envelope.type) as ChunkType;
    chunks.push({ ...envelope, type, payload: payloadOf(bytes) });
  }
  return chunks;
}

/** The fields of the chunk that would follow the `header` of a sink's begin. */
export function fieldsAfter(header: Uint8Array): Omit<ChunkFields, 'type'> {
  const [{ sessionId, sessionKey, sequence }] = chunksIn(header).slice(-1);
  return { sessionId: Number(sessionId), sessionKey, sequence: sequence + 1 };
}
