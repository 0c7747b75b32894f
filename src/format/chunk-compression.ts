// Turns an encoded chunk into one with a column codec, and that one's payload back.
import { constants, deflateRaw, deflateRawSync, type ZlibOptions } from 'node:zlib';
import { MAX_CHUNK_BYTES, encodeChunk } from './chunk-encoder.js';
import { readEnvelope, type Envelope } from './chunk-envelope.js';
import { codecArena, Columns } from './columns.js';
import { copyBytes } from '../base/arena.js';
import { HalprofError, invalid } from '../base/errors.js';
import { Codec } from './generated/halprof/codec.js';
import { CHUNK_TYPES } from './generated/layouts.js';
import { inflate } from './inflate.js';
import { viewOf } from './layout.js';
import { packColumns } from './pack-columns.js';
import {
  checkColumns,
  inflatedLimit,
  malformedColumns,
  MAX_COLUMNS,
  type StoredColumns,
} from './stored-records.js';
import { timeBoundsOf } from './time-bounds.js';

const { promisify } = process.getBuiltinModule('node:util');

/** Readers refuse a payload that would grow more, so that a small file cannot keep them busy. */
const MAX_EXPANSION = 1024;
/** A shorter payload has less to save than its column headers cost. */
const MIN_PAYLOAD_BYTES = 512;
/** A low `memLevel` makes short blocks, so that each plane gets Huffman codes of its own. */
const DEFLATE = { level: 1, memLevel: 5 };
/** A larger buffer is not kept for the next chunk. */
const MAX_SPARE_BYTES = 4 << 20;
/** Up to this size, waking a thread of the pool and waiting for it costs about as much as deflating. */
const MAX_INLINE_BYTES = 64 << 10;

const deflateRawAsync = promisify(deflateRaw);

/** Every new buffer brings V8's next full collection nearer (test/bench/counters.js). */
let spare: Buffer | undefined;

function joined(pieces: Uint8Array[]): Buffer {
  const length = pieces.reduce((sum, piece) => sum + piece.length, 0);
  const buffer =
    spare && spare.length >= length ? spare : Buffer.allocUnsafeSlow(Math.ceil(1.25 * length));
  spare = undefined;
  let at = 0;
  for (const piece of pieces) {
    copyBytes(piece, buffer.subarray(at));
    at += piece.length;
  }
  return buffer.subarray(0, length);
}

const deflateOptions = ({ length }: Buffer): ZlibOptions => ({
  ...DEFLATE,
  chunkSize: Math.min(128 << 10, constants.Z_MIN_CHUNK + (length >> 1)),
});

/** A chunk's envelope as it will be, what to deflate, and what comes before that. */
interface PackedChunk {
  envelope: Envelope;
  packed: Buffer;
  streams: Uint8Array;
}

const hasColumns = ({ count, stride }: Envelope, length: number): boolean =>
  count > 0 &&
  stride > 0 &&
  stride % 4 === 0 &&
  stride / 4 <= MAX_COLUMNS &&
  count * stride <= length;

let packable: boolean | undefined;

/** A process that cannot run WebAssembly, as under `ulimit -v`, must still be able to record. */
function canPack(): boolean {
  try {
    return (packable ??= Boolean(codecArena()));
  } catch {
    return (packable = false);
  }
}

/** Nothing, if the chunk is best left as it is. */
function transform(chunk: Uint8Array): PackedChunk | undefined {
  const envelope = readEnvelope(chunk, chunk.length);
  if (!envelope) throw invalid('cannot compress: not a whole chunk');
  const { type, codec, count, stride, payloadOffset, payloadLength } = envelope;
  const worthwhile = codec === Codec.None && payloadLength >= MIN_PAYLOAD_BYTES;
  if (!worthwhile || !hasColumns(envelope, payloadLength) || !canPack()) return undefined;
  const stored = chunk.subarray(payloadOffset, payloadOffset + payloadLength);
  const payload = { count, stride, bytes: stored };
  const layout = Object.values(CHUNK_TYPES).find(({ id }) => id === type)?.layout;
  const { planes, streams, columns } = packColumns(payload, layout);
  const timeBounds = timeBoundsOf(type, payload, columns);
  const all = joined([streams, planes, stored.subarray(count * stride)]);
  return {
    envelope: { ...envelope, timeBounds },
    packed: all.subarray(streams.length),
    streams: all.subarray(0, streams.length),
  };
}

function assemble(chunk: Uint8Array, plan: PackedChunk, deflated: Buffer): Uint8Array {
  const { envelope, packed, streams } = plan;
  const { count, stride, payloadLength } = envelope;
  const coded = streams.length > 0;
  const pieces = coded ? [Buffer.alloc(4), streams, deflated] : [deflated];
  if (coded) viewOf(pieces[0]).setUint32(0, streams.length, true);
  const length = pieces.reduce((sum, piece) => sum + piece.length, 0);
  // Zeros after the stream, which inflating ignores, keep the payload within the readers' limit.
  const bytes = Buffer.concat(pieces, Math.max(length, Math.ceil(payloadLength / MAX_EXPANSION)));
  if (packed.buffer.byteLength <= MAX_SPARE_BYTES) spare = Buffer.from(packed.buffer);
  const codec = coded ? Codec.CodedColumns : Codec.Columns;
  const fields = { ...envelope, codec, decodedLength: payloadLength };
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
  const deflate = plan.packed.length > MAX_INLINE_BYTES ? deflateRawAsync : deflateRawSync;
  return assemble(chunk, plan, await deflate(plan.packed, deflateOptions(plan.packed)));
}

/** As `compressChunk`, for when the event loop will not run again. */
export function compressChunkSync(chunk: Uint8Array): Uint8Array {
  const plan = transform(chunk);
  return plan
    ? assemble(chunk, plan, deflateRawSync(plan.packed, deflateOptions(plan.packed)))
    : chunk;
}

export const isColumnCodec = (codec: Codec): boolean =>
  codec === Codec.Columns || codec === Codec.CodedColumns;

/**
 * Inflates and checks the payload of a column codec, once the limits have been checked. The result
 * borrows from `stored`, and from what `keep` makes of bytes that last only until the next call.
 * Throws `DATA_LOSS` if it is malformed.
 */
export function inflateColumns(
  envelope: Envelope,
  stored: Uint8Array,
  keep: (inflated: Uint8Array) => Uint8Array,
): StoredColumns {
  const { codec, count, stride, decodedLength } = envelope;
  if (decodedLength > Math.min(MAX_CHUNK_BYTES, stored.length * MAX_EXPANSION)) {
    const claim = `${stored.length} bytes would decompress to ${decodedLength}`;
    throw new HalprofError('DATA_LOSS', `${claim}, which is over the limit`);
  }
  if (!hasColumns(envelope, decodedLength)) {
    throw new HalprofError('DATA_LOSS', `${count} records of ${stride} bytes cannot be columns`);
  }
  let streams;
  if (codec === Codec.CodedColumns) {
    const end = stored.length < 4 ? Infinity : 4 + viewOf(stored).getUint32(0, true);
    if (end > stored.length) throw malformedColumns();
    [streams, stored] = [stored.subarray(4, end), stored.subarray(end)];
  }
  const inflated = keep(inflate(stored, inflatedLimit(stride, decodedLength)));
  const heapLength = decodedLength - count * stride;
  return checkColumns(inflated, streams, { count, stride, heapLength });
}

/** The same, and then decodes it all into the aligned memory that `allocate` gives. */
export function decompressPayload(
  envelope: Envelope,
  stored: Uint8Array,
  allocate: (length: number) => Uint8Array,
): Uint8Array {
  const { count, stride, decodedLength } = envelope;
  const columns = inflateColumns(envelope, stored, (inflated) => inflated);
  const bytes = allocate(decodedLength);
  Columns.unpack(columns, { count, stride, bytes });
  return bytes;
}
