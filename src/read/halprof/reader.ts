// Turns the verified chunks of a .halprof into the chunk model.
import { isColumnCodec } from '../../format/chunk-compression.js';
import { CHUNK_PREFIX_BYTES, MAX_CHUNK_RECORDS } from '../../format/chunk-encoder.js';
import {
  FILE_HEADER_BYTES,
  FILE_MAGIC,
  FORMAT_MAJOR,
  headerMajorVersion,
} from '../../format/file-header.js';
import { viewOf } from '../../format/layout.js';
import type { Reader } from '../readers.js';
import { chunkLength, type Envelope } from '../../format/chunk-envelope.js';
import { HalprofError } from '../../base/errors.js';
import { CHUNK_TYPES } from '../../format/generated/layouts.js';
import { CHUNK_TYPE_OF_ID, decodeRecords } from '../../format/record-codec.js';
import type { CaptureItem, Chunk, Damage, ReadOptions, UnknownChunk } from '../../model/chunk.js';
import { isHeader } from '../ireeprof/headers.js';
import type { ByteWindow } from '../byte-window.js';
import { ChecksumsAhead } from './checksums-ahead.js';
import { damaged, newerVersion } from '../damage.js';
import { FrameScanner, type Frame } from './frames.js';
import { alignedPayload, checkedPayload, deferredPayload, PayloadScratch } from './payloads.js';

const NO_BYTES = new Uint8Array();

function toChunk(
  file: string,
  frame: Frame,
  scratch: PayloadScratch,
  { defer, skips }: ReadOptions,
): Chunk | UnknownChunk {
  const { envelope } = frame;
  const type = CHUNK_TYPE_OF_ID.get(envelope.type);
  if (type?.startsWith('session-') && envelope.count !== 1) {
    throw new HalprofError('DATA_LOSS', `it holds ${envelope.count} records, not one`);
  }
  if (envelope.count > MAX_CHUNK_RECORDS) {
    throw new HalprofError('DATA_LOSS', `${envelope.count} records are over the limit`);
  }
  if (envelope.ireeHeader && !isHeader(envelope.ireeHeader)) {
    throw new HalprofError('DATA_LOSS', 'its IREE header is malformed');
  }
  const fields: Omit<Chunk, 'type'> = {
    file,
    offset: frame.offset,
    format: envelope.ireeHeader ? 'ireeprof' : 'halprof',
    sessionId: envelope.sessionId,
    sessionKey: envelope.sessionKey,
    sequence: envelope.sequence,
    processId: envelope.processId,
    droppedRecords: envelope.droppedRecords,
    truncated: envelope.truncated || envelope.droppedRecords > 0,
    payload: { count: 0, stride: type ? CHUNK_TYPES[type].layout.size : 0, bytes: NO_BYTES },
    ireeHeader: envelope.ireeHeader,
    restates: envelope.restates,
  };
  if (!type) {
    const payload = alignedPayload(frame, scratch);
    return { ...fields, payload, type: 'unknown', typeId: envelope.type };
  }
  const chunk: Chunk = Object.assign(fields, { type });
  const { timeBounds, codec, count, stride } = envelope;
  const usual = isColumnCodec(codec) && count > 0 && stride === chunk.payload.stride;
  if (usual && skips?.(chunk, timeBounds)) chunk.skippedRecords = count;
  else if (usual && type === defer) {
    chunk.payload = deferredPayload(type, frame);
    chunk.deferred = true;
  } else chunk.payload = checkedPayload(type, frame, scratch);
  return chunk;
}

/** Problems that belong to no session record the damage in the files that this one was made from. */
const carriesDamage = ({ type, sessionId, sessionKey }: Envelope): boolean =>
  type === CHUNK_TYPES.problems.id && sessionId === 0n && sessionKey === 0n;

function carriedDamage({ file, offset, payload }: Chunk | UnknownChunk): Damage[] {
  return decodeRecords('problems', payload).map(({ code, message }) => ({
    type: 'damage',
    code: code === 'FILE_TRUNCATED' ? code : 'FILE_DAMAGED',
    message,
    file,
    offset,
  }));
}

/** Repeated chunks are yielded as often as they occur. */
async function* readHalprof(
  file: string,
  window: ByteWindow,
  options: ReadOptions,
): AsyncGenerator<CaptureItem, void> {
  const { types, unverified } = options;
  const ids = types && new Set([...types].map((type) => CHUNK_TYPES[type].id));
  const wanted = (id: number): boolean => !ids || ids.has(id);
  const ahead = types || unverified ? undefined : await ChecksumsAhead.start(window.input);
  const scanner = new FrameScanner(
    file,
    window,
    wanted,
    unverified ? { covers: () => true } : ahead,
  );
  const scratch = new PayloadScratch();
  try {
    for (let frame; (frame = await scanner.next());) {
      if (!('envelope' in frame)) {
        yield frame;
        continue;
      }
      if (!wanted(frame.envelope.type)) continue;
      let chunk;
      try {
        chunk = toChunk(file, frame, scratch, options);
      } catch (error) {
        if (!(error instanceof HalprofError) || error.code === 'RESOURCE_EXHAUSTED') throw error;
        const cause = `a chunk cannot be decoded (${error.message})`;
        yield damaged(file, frame.offset, frame.bytes.length, cause);
        continue;
      }
      if (carriesDamage(frame.envelope)) yield* carriedDamage(chunk);
      else yield chunk;
    }
  } finally {
    await ahead?.stop();
  }
}

export const HALPROF_READER: Reader = {
  extension: '.halprof',
  detects(file, head) {
    const major = headerMajorVersion(head) ?? 0;
    if (major > FORMAT_MAJOR) throw newerVersion(file, 'halprof', major);
    // A header that is cut or damaged costs nothing but itself.
    const magic = head.subarray(0, FILE_MAGIC.length);
    if (magic.equals(FILE_MAGIC.subarray(0, magic.length))) return true;
    const hasPrefix = head.length >= FILE_HEADER_BYTES + CHUNK_PREFIX_BYTES;
    return hasPrefix && chunkLength(viewOf(head), FILE_HEADER_BYTES) > 0;
  },
  open: (file) => (window, options) => readHalprof(file, window, options),
};
