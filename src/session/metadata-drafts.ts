import { CHUNK_TYPES } from '../format/generated/layouts.js';
import type { ChunkType } from '../format/generated/records.js';
import type { LogEntry } from '../format/log-entries.js';
import { draftOf, type Draft } from './draft.js';

const CHUNK_BYTES = 1 << 20;

/** Gathers log entries into chunks. The order of chunk types puts each definition before its use. */
export function* metadataDrafts(processId: number, entries: readonly LogEntry[]): Generator<Draft> {
  const idOf = (type: ChunkType): number => CHUNK_TYPES[type].id;
  const sorted = [...entries].sort((a, b) => idOf(a.type) - idOf(b.type));
  for (let start = 0, end = 0; start < sorted.length; start = end) {
    const { type } = sorted[start];
    for (let bytes = 0; sorted[end]?.type === type && bytes < CHUNK_BYTES; end++)
      bytes += sorted[end].bytes;
    yield draftOf(
      type,
      processId,
      sorted.slice(start, end).map((entry) => entry.record),
    );
  }
}
