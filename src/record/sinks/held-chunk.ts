import { decompressPayload } from '../../format/chunk-compression.js';
import { encodeChunk } from '../../format/chunk-encoder.js';
import { readEnvelope, type Envelope } from '../../format/chunk-envelope.js';
import { Codec } from '../../format/generated/halprof/codec.js';
import { decodeRecords } from '../../format/record-codec.js';
import { payloadOf } from '../../format/session-chunks.js';
import type { SinkChunk } from './sink.js';

function decompress(stored: Uint8Array): Uint8Array {
  const envelope = readEnvelope(stored, stored.length) as Envelope;
  if (envelope.codec === Codec.None) return stored;
  const { count, stride, payloadOffset, payloadLength } = envelope;
  const packed = stored.subarray(payloadOffset, payloadOffset + payloadLength);
  const bytes = decompressPayload(envelope, packed, (length) => new Uint8Array(length));
  const fields = { ...envelope, codec: Codec.None, decodedLength: 0, timeBounds: undefined };
  return encodeChunk(fields, { count, stride, bytes });
}

/** A chunk in a flight recorder, which keeps only the bytes that a dump will have. */
export class HeldChunk {
  /** On the host clock. All its events are from before this. */
  readonly writtenNs = process.hrtime.bigint();
  readonly #fields: Omit<SinkChunk, 'bytes' | 'records'>;

  constructor(
    chunk: SinkChunk,
    readonly stored: Uint8Array,
  ) {
    const { type, sessionId, sequence, processId, recordCount, droppedRecords } = chunk;
    const place = { sessionId, sequence, processId, endsProcess: chunk.endsProcess };
    this.#fields = { type, recordCount, droppedRecords, metadata: chunk.metadata, ...place };
  }

  /** The chunk as it was written. It is decompressed only if its bytes are read. */
  original(): SinkChunk {
    const { stored } = this;
    let bytes: Uint8Array | undefined;
    const chunk = {
      ...this.#fields,
      get bytes(): Uint8Array {
        return (bytes ??= decompress(stored));
      },
      records: (): unknown[] => decodeRecords(chunk.type, payloadOf(chunk.bytes)),
    };
    return chunk as SinkChunk;
  }
}
