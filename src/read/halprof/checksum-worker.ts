// The thread behind `ChecksumsAhead`. It stops at the first thing that is not a sound chunk.
import { readSync } from 'node:fs';
import { workerData } from 'node:worker_threads';
import { crc32 } from 'node:zlib';
import { CHUNK_CRC_OFFSET, CHUNK_PREFIX_BYTES, chunkCrc } from '../../format/chunk-encoder.js';
import { chunkLength } from '../../format/chunk-envelope.js';
import { FILE_HEADER_BYTES } from '../../format/file-header.js';
import { Mark, type ChecksumJob } from './checksums-ahead.js';

/** Near enough that the reader finds the same pages still in memory. */
const MAX_LEAD_BYTES = 32 << 20;
/** A reader that stands still for this long has no need of help, or has gone. */
const PATIENCE_MS = 10_000;

const { fd, marks } = workerData as ChecksumJob;
/** Small enough to stay in this core's cache between the read and the checksum. */
const piece = new Uint8Array(128 << 10);
const view = new DataView(piece.buffer);

/** The length of the chunk at `offset`, or 0 unless it passes its checksum. */
function soundLength(offset: number): number {
  if (readSync(fd, piece, 0, CHUNK_PREFIX_BYTES, offset) < CHUNK_PREFIX_BYTES) return 0;
  const [length, stated] = [chunkLength(view, 0), view.getUint32(CHUNK_CRC_OFFSET, true)];
  let crc = chunkCrc(piece.subarray(0, CHUNK_PREFIX_BYTES));
  for (let done = CHUNK_PREFIX_BYTES; done < length;) {
    const count = readSync(fd, piece, 0, Math.min(piece.length, length - done), offset + done);
    if (count === 0) return 0;
    crc = crc32(piece.subarray(0, count), crc);
    done += count;
  }
  return crc === stated ? length : 0;
}

function readerIsNear(offset: number): boolean {
  for (;;) {
    const reached = Atomics.load(marks, Mark.Reached);
    if (offset - Number(reached) <= MAX_LEAD_BYTES) return true;
    if (Atomics.wait(marks, Mark.Reached, reached, PATIENCE_MS) === 'timed-out') return false;
  }
}

let offset = FILE_HEADER_BYTES;
for (let length; readerIsNear(offset) && (length = soundLength(offset)) > 0;) {
  Atomics.store(marks, Mark.Verified, BigInt((offset += length)));
}
