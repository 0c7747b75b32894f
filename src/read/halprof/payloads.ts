// The payload of a verified chunk, as the chunk model promises it.
import { copyBytes } from '../../base/arena.js';
import { HalprofError } from '../../base/errors.js';
import {
  decompressPayload,
  inflateColumns,
  isColumnCodec,
} from '../../format/chunk-compression.js';
import { Columns } from '../../format/columns.js';
import { Codec } from '../../format/generated/halprof/codec.js';
import { CHUNK_TYPES } from '../../format/generated/layouts.js';
import type { ChunkType } from '../../format/generated/records.js';
import { checkPayload, checkSize, widen, type Payload } from '../../format/record-codec.js';
import { BULK_TYPES } from '../../model/chunk.js';
import { LazyPayload } from '../lazy-payload.js';
import { ScratchBuffer } from '../scratch-buffer.js';
import type { Frame } from './frames.js';

/** What a payload borrows, beside the file's own bytes. */
export class PayloadScratch {
  readonly records = new ScratchBuffer();
  readonly planes = new ScratchBuffer();
}

const storedBytes = ({ envelope, bytes }: Frame): Uint8Array =>
  bytes.subarray(envelope.payloadOffset, envelope.payloadOffset + envelope.payloadLength);

export function alignedPayload(frame: Frame, scratch: PayloadScratch): Payload {
  const [{ envelope }, stored] = [frame, storedBytes(frame)];
  const { count, stride, codec } = envelope;
  if (isColumnCodec(codec)) {
    return {
      count,
      stride,
      bytes: decompressPayload(envelope, stored, (n) => scratch.records.take(n)),
    };
  }
  if (codec !== Codec.None) {
    throw new HalprofError('UNIMPLEMENTED', `its codec, ${String(codec)}, needs a newer halprof`);
  }
  if (stored.byteOffset % 8 === 0) return { count, stride, bytes: stored };
  const copy = scratch.records.take(stored.length);
  copy.set(stored);
  return { count, stride, bytes: copy };
}

/** Checks the records, and leaves them as they are stored. */
function bulkPayload(type: ChunkType, frame: Frame, scratch: PayloadScratch): Payload {
  const { layout } = CHUNK_TYPES[type];
  const { count, stride: storedStride, codec, decodedLength } = frame.envelope;
  const stride = Math.max(storedStride, layout.size);
  if (!isColumnCodec(codec)) {
    const plain = alignedPayload(frame, scratch);
    checkSize(layout, plain, plain.bytes.length);
    const stored = { rows: plain.bytes, stride: storedStride };
    return new LazyPayload(count, stride, () => widen(layout, plain).bytes, stored);
  }
  const stored = inflateColumns(frame.envelope, storedBytes(frame), (inflated) => {
    const kept = scratch.planes.take(inflated.length);
    copyBytes(inflated, kept);
    return kept;
  });
  checkSize(layout, frame.envelope, decodedLength);
  const unpack = (): Uint8Array => {
    const bytes = scratch.records.take(count * stride + stored.heap.length);
    Columns.unpack(stored, { count, stride, bytes });
    return bytes;
  };
  return new LazyPayload(count, stride, unpack, stored);
}

/** Establishes what `Chunk` promises of a payload. Throws a `HalprofError` if that cannot be done. */
export function checkedPayload(type: ChunkType, frame: Frame, scratch: PayloadScratch): Payload {
  const { layout } = CHUNK_TYPES[type];
  const { count, stride } = frame.envelope;
  if (count === 0) return { ...alignedPayload(frame, scratch), stride: layout.size };
  const wide = layout.fields.some(({ kind }) => kind === 'u64' || kind === 'i64');
  if (stride % (wide ? 8 : 4) !== 0) {
    throw new HalprofError('DATA_LOSS', `records of ${stride} bytes would be misaligned`);
  }
  if (BULK_TYPES.has(type)) return bulkPayload(type, frame, scratch);
  return checkPayload(layout, alignedPayload(frame, scratch));
}

/** It borrows nothing, and is checked only when its bytes are asked for. */
export function deferredPayload(type: ChunkType, { bytes, ...frame }: Frame): Payload {
  const kept = { ...frame, bytes: new Uint8Array(bytes) };
  const { count, stride } = frame.envelope;
  return new LazyPayload(
    count,
    stride,
    () => checkedPayload(type, kept, new PayloadScratch()).bytes,
  );
}
