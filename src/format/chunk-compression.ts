// Turns an encoded chunk into one with the `Columns` codec, and that one's payload back.
import { constants, deflateRaw, deflateRawSync, inflateRawSync } from 'node:zlib';
import { MAX_COLUMNS, packColumns, packedLimit, unpackColumns } from './chunk-columns.js';
import { MAX_CHUNK_BYTES, encodeChunk } from './chunk-encoder.js';
import { readEnvelope, type Envelope } from './chunk-envelope.js';
import { HalprofError, invalid } from '../base/errors.js';
import { Codec } from './generated/halprof/codec.js';
import { CHUNK_TYPES } from './generated/layouts.js';
import { timeBoundsOf } from './time-bounds.js';

const { promisify } = process.getBuiltinModule('node:util');

/** Readers refuse a payload that would grow more, so that a small file cannot keep them busy. */
const MAX_EXPANSION = 1024;
/** A shorter payload has less to save than its column headers cost. */
const MIN_PAYLOAD_BYTES = 512;
/** A low `memLevel` makes short blocks, so that each plane gets Huffman codes of its own. */
const DEFLATE = { level: 1, memLevel: 5, chunkSize: 128 << 10 };
/** Up to this size, waking a thread of the pool and waiting for it costs about as much as deflating. */
const MAX_INLINE_BYTES = 64 << 10;

const deflateRawAsync = promisify(deflateRaw);

const deflateInline = (packed: Uint8Array): Buffer =>
  deflateRawSync(packed, { ...DEFLATE, chunkSize: packed.length + constants.Z_MIN_CHUNK });

const hasColumns = ({ count, stride }: Envelope, length: number): boolean =>
  count > 0 &&
  stride > 0 &&
  stride % 4 === 0 &&
  stride / 4 <= MAX_COLUMNS &&
  count * stride <= length;

/** What to deflate, or nothing if the chunk is best left as it is. */
function transform(chunk: Uint8Array): { envelope: Envelope; packed: Uint8Array } | undefined {
  const envelope = readEnvelope(chunk, chunk.length);
  if (!envelope) throw invalid('cannot compress: not a whole chunk');
  const { type, codec, count, stride, payloadOffset, payloadLength } = envelope;
  const worthwhile = codec === Codec.None && payloadLength >= MIN_PAYLOAD_BYTES;
  if (!worthwhile || !hasColumns(envelope, payloadLength)) return undefined;
  const stored = chunk.subarray(payloadOffset, payloadOffset + payloadLength);
  const bytes = stored.byteOffset % 4 === 0 ? stored : new Uint8Array(stored);
  const layout = Object.values(CHUNK_TYPES).find(({ id }) => id === type)?.layout;
  const timeBounds = timeBoundsOf(type, { count, stride, bytes });
  const packed = packColumns({ count, stride, bytes }, layout);
  return { envelope: { ...envelope, timeBounds }, packed };
}

function assemble(chunk: Uint8Array, envelope: Envelope, deflated: Buffer): Uint8Array {
  const { count, stride, payloadLength } = envelope;
  // Zeros after the stream, which inflating ignores, keep the payload within the readers' limit.
  const least = Math.ceil(payloadLength / MAX_EXPANSION);
  const bytes = deflated.length >= least ? deflated : Buffer.concat([deflated], least);
  const fields = { ...envelope, codec: Codec.Columns, decodedLength: payloadLength };
  const compressed = encodeChunk(fields, { count, stride, bytes });
  return compressed.length < chunk.length ? compressed : chunk;
}

/**
 * The compressed form of an encoded chunk, or the chunk itself where that is no smaller. The columns
 * are made on this thread and deflated on Node's thread pool unless they are small.
 */
export async function compressChunk(chunk: Uint8Array): Promise<Uint8Array> {
  const plan = transform(chunk);
  if (!plan) return chunk;
  const { envelope, packed } = plan;
  const small = packed.length <= MAX_INLINE_BYTES;
  return assemble(
    chunk,
    envelope,
    small ? deflateInline(packed) : await deflateRawAsync(packed, DEFLATE),
  );
}

/** As `compressChunk`, for when the event loop will not run again. */
export function compressChunkSync(chunk: Uint8Array): Uint8Array {
  const plan = transform(chunk);
  return plan ? assemble(chunk, plan.envelope, deflateInline(plan.packed)) : chunk;
}

/**
 * Decodes a `Columns` payload into the aligned memory that `allocate` gives, once the limits have
 * been checked. Throws `DATA_LOSS` if it is malformed.
 */
export function decompressPayload(
  envelope: Envelope,
  stored: Uint8Array,
  allocate: (length: number) => Uint8Array,
): Uint8Array {
  const { count, stride, decodedLength } = envelope;
  if (decodedLength > Math.min(MAX_CHUNK_BYTES, stored.length * MAX_EXPANSION)) {
    const claim = `${stored.length} bytes would decompress to ${decodedLength}`;
    throw new HalprofError('DATA_LOSS', `${claim}, which is over the limit`);
  }
  if (!hasColumns(envelope, decodedLength)) {
    throw new HalprofError('DATA_LOSS', `${count} records of ${stride} bytes cannot be columns`);
  }
  let packed;
  try {
    const maxOutputLength = packedLimit(stride, decodedLength);
    const chunkSize = Math.max(constants.Z_MIN_CHUNK, Math.min(maxOutputLength, stored.length * 3));
    packed = inflateRawSync(stored, { maxOutputLength, chunkSize });
  } catch (cause) {
    throw new HalprofError('DATA_LOSS', `inflate: ${(cause as Error).message}`, { cause });
  }
  const bytes = allocate(decodedLength);
  unpackColumns(packed, { count, stride, bytes });
  return bytes;
}
