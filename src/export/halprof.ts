// Merges and converts captures into one .halprof. Sessions keep their keys and sequence numbers, so
// whatever was missing from the input shows as missing from the output.
import type { CaptureItem, CaptureSource } from '../model/chunk.js';
import type { Problem } from '../model/problems.js';
import { outlineOf } from '../model/outline.js';
import { compressChunk } from '../format/chunk-compression.js';
import { MAX_CHUNK_BYTES, MAX_CHUNK_RECORDS, encodeChunk } from '../format/chunk-encoder.js';
import { HalprofError } from '../base/errors.js';
import { encodeFileHeader } from '../format/file-header.js';
import { encodeRecords } from '../format/record-codec.js';
import type { ExportOptions } from './formats.js';
import { problemsOf } from './problems-of.js';

function encodeItem(item: CaptureItem): Uint8Array {
  if (item.type === 'damage') {
    // Readers report a problem of no session as the damage that it was.
    const fields = { type: 'problems', sessionId: 0, sessionKey: 0n, sequence: 0 } as const;
    return encodeChunk(fields, encodeRecords('problems', [item]));
  }
  const type = item.type === 'unknown' ? item.typeId : item.type;
  const chunk = encodeChunk({ ...item, type }, item.payload);
  if (chunk.length <= MAX_CHUNK_BYTES && item.payload.count <= MAX_CHUNK_RECORDS) return chunk;
  const what = `the chunk at byte ${item.offset} of ${item.file}`;
  throw new HalprofError(
    'OUT_OF_RANGE',
    `${what} is over a .halprof's limits, 256 MiB and 2^20 records`,
  );
}

export async function* exportHalprof(
  source: CaptureSource,
  { compress, onProgress }: ExportOptions,
): AsyncGenerator<Uint8Array, Problem[]> {
  const { files } = await outlineOf(source);
  let previous: Uint8Array | Promise<Uint8Array> = encodeFileHeader();
  for await (const item of source.read({ files })) {
    onProgress?.(source.bytesRead / source.totalBytes);
    // One chunk is deflated on the thread pool while the next is read and transformed.
    const current = compress ? compressChunk(encodeItem(item)) : encodeItem(item);
    yield await previous;
    previous = current;
  }
  yield await previous;
  return problemsOf(source);
}
