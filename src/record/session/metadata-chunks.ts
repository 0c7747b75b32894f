import { CHUNK_TYPES } from '../../format/generated/layouts.js';
import type { ChunkType } from '../../format/generated/records.js';
import { joinFunctions, type FunctionEntry, type LogEntry } from '../native/log-entries.js';
import { pendingChunk, type PendingChunk } from './pending-chunk.js';

const CHUNK_BYTES = 1 << 20;

/** Gathers log entries into chunks. The order of chunk types puts each definition before its use. */
export function* metadataChunks(
  processId: number,
  entries: readonly LogEntry[],
): Generator<PendingChunk> {
  const idOf = (type: ChunkType): number => CHUNK_TYPES[type].id;
  const sorted = [...entries].sort((a, b) => idOf(a.type) - idOf(b.type));
  for (let start = 0, end = 0; start < sorted.length; start = end) {
    const { type } = sorted[start];
    for (let bytes = 0; sorted[end]?.type === type && bytes < CHUNK_BYTES; end++)
      bytes += sorted[end].bytes;
    const batch = sorted.slice(start, end);
    if (type === 'executable-functions') {
      yield { type, processId, payload: joinFunctions(batch as FunctionEntry[]), dropped: 0 };
    } else {
      const records = batch.flatMap((entry) => ('record' in entry ? [entry.record] : []));
      yield pendingChunk(type, processId, records);
    }
  }
}
