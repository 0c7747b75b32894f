// What a file that starts in the middle of a session may need from the chunks before it. It grows
// with the processes that are running, and not with the length of the session.
import { encodeChunk, type ChunkFields } from '../../format/chunk-encoder.js';
import { RANGE_EVENT_TYPE } from '../../format/generated/layouts.js';
import type { ChunkType } from '../../format/generated/records.js';
import {
  RangeEventWord as Range,
  StackFrameWord,
  ThreadRecordWord,
} from '../../format/generated/words.js';
import { encodeRecords } from '../../format/record-codec.js';
import { joinRecords, wordOf, type RecordRef } from '../../format/record-copy.js';
import { fieldsAfter, payloadOf } from '../../format/session-chunks.js';
import { TRAITS } from '../../model/generated/traits.js';
import { LiveAllocations } from './live-allocations.js';
import type { BeginInfo, SinkChunk } from './sink.js';
import { keyAt, wordsOf } from '../../format/words.js';

/** Two chunks of clock samples give a tick rate, until the next file has samples of its own. */
const CLOCK_CHUNKS_KEPT = 2;
const PROBLEM_CHUNKS_KEPT = 64;
/** The names of a process's first threads are kept, this many, and as many of its latest. */
const THREADS_KEPT = 2048;
/** A process's latest open ranges are kept. Only a process that never ends them has more. */
const OPEN_RANGES_KEPT = 8192;
/** What a record that is kept on its own takes in memory, beyond its text. */
const RECORD_BYTES = 256;

export type Id = number | bigint;

/** One record, and its place in the session. */
export interface PastRecord extends RecordRef {
  type: ChunkType;
  sequence: number;
  index: number;
}

export const functionKey = (executable: Id, ordinal: number): string =>
  `function ${executable} ${ordinal}`;
export const executableKey = (id: Id): string => `executable ${id}`;
export const stackKey = (id: number): string => `stack ${id}`;
export const commandBufferKey = (id: Id): string => `commands ${id}`;

/** For each record in a chunk of definitions, the key by which events cite it. */
function keysOf({ type, bytes }: SinkChunk): string[] {
  const { words, step, end } = wordsOf(payloadOf(bytes));
  const [buffer, executable, ordinal] = ['commandBufferId', 'executableId', 'functionOrdinal'].map(
    (name) => wordOf(type, name),
  );
  return Array.from({ length: end / step }, (_, row) => {
    const at = row * step;
    if (type === 'stack-frames') return stackKey(words[at + StackFrameWord.stackId]);
    if (buffer >= 0) return commandBufferKey(keyAt(words, at + buffer));
    const id = keyAt(words, at + executable);
    return ordinal >= 0 ? functionKey(id, words[at + ordinal]) : executableKey(id);
  });
}

export function recordsOf({ type, bytes, sequence }: SinkChunk): (row: number) => PastRecord {
  const payload = payloadOf(bytes);
  return (row) => ({ type, payload, row, sequence, index: row });
}

/** Copies a record, so that it does not keep its whole chunk in memory. */
const detached = (record: PastRecord): PastRecord => ({
  ...record,
  payload: joinRecords(record.type, [record]),
  row: 0,
});

export function appendTo<K, V>(map: Map<K, V[]>, key: K, value: V): void {
  const values = map.get(key);
  if (values) values.push(value);
  else map.set(key, [value]);
}

function keepLatest<K>(entries: Map<K, unknown> | Set<K>, count: number): void {
  for (const key of entries.keys()) {
    if (entries.size <= count) return;
    entries.delete(key);
  }
}

/** One process's history. Process 0 has what belongs to the whole session. */
export class ProcessHistory {
  /** Small metadata, which is restated whole. */
  readonly chunks: SinkChunk[] = [];
  /** The newest few chunks of the types in which only those matter. */
  readonly latest = new Map<ChunkType, SinkChunk[]>();
  /** The events so far of each range that has not ended. */
  readonly openRanges = new Map<Id, PastRecord[]>();
  /** Ranges whose end came before their begin, as it can when another thread ends them. */
  readonly earlyEnds = new Set<Id>();
  memory: LiveAllocations | undefined;
  readonly #threads = [new Map<number, PastRecord>(), new Map<number, PastRecord>()];
  readonly #definitions = new Map<string, PastRecord[]>();
  /** Chunks of definitions, indexed only on demand: most processes end before one is needed. */
  #unindexed: SinkChunk[] = [];

  note(chunk: SinkChunk): void {
    const { type } = chunk;
    if (TRAITS[type].definition) this.#unindexed.push(chunk);
    else if (type === 'threads') this.#nameThreads(chunk);
    else if (type === 'memory-events' || type === 'earlier-memory')
      (this.memory ??= new LiveAllocations()).note(chunk);
    else if (type === 'problems') this.#replace(chunk, PROBLEM_CHUNKS_KEPT);
    else if (type === 'clock-correlations') this.#replace(chunk, CLOCK_CHUNKS_KEPT);
    else if (type === 'unfinished-dispatches') this.#replace(chunk, 1);
    else if (chunk.metadata) this.chunks.push(chunk);
  }

  thread(id: number): PastRecord | undefined {
    return this.#threads[0].get(id) ?? this.#threads[1].get(id);
  }

  /** The records that define `key`. Those in chunks numbered `before` or later may be missing. */
  definition(key: string, before: number): PastRecord[] {
    const due = this.#unindexed.findLastIndex(({ sequence }) => sequence < before) + 1;
    for (const chunk of this.#unindexed.splice(0, due)) {
      const recordAt = recordsOf(chunk);
      keysOf(chunk).forEach((key, row) => appendTo(this.#definitions, key, recordAt(row)));
    }
    return this.#definitions.get(key) ?? [];
  }

  #replace(chunk: SinkChunk, kept: number): void {
    this.latest.set(chunk.type, [...(this.latest.get(chunk.type) ?? []), chunk].slice(-kept));
  }

  #nameThreads(chunk: SinkChunk): void {
    const [[first, latest], recordAt] = [this.#threads, recordsOf(chunk)];
    const { words, step, end } = wordsOf(payloadOf(chunk.bytes));
    for (let at = 0; at < end; at += step) {
      const id = words[at + ThreadRecordWord.threadId];
      latest.delete(id);
      (first.size < THREADS_KEPT || first.has(id) ? first : latest).set(
        id,
        detached(recordAt(at / step)),
      );
    }
    keepLatest(latest, THREADS_KEPT);
  }
}

/** A chunk of range events, and the earlier events of the ranges that end in it. */
interface RecentRanges {
  chunk: SinkChunk;
  ended: Map<Id, PastRecord[]>;
  /** These two bound the range ids in the chunk. */
  lowestId: Id;
  highestId: Id;
  bytes: number;
}

export class SessionHistory {
  readonly header: Uint8Array;
  readonly fields: Omit<ChunkFields, 'type'>;
  /** The chunk which says that a file holds part of the session on purpose. */
  readonly marker: Uint8Array;
  readonly processes = new Map<number, ProcessHistory>();
  /** Kept because a dispatch is written when it finishes, and may cite a range that has ended. */
  readonly recentRanges = new Set<RecentRanges>();
  #recentBytes = 0;

  /** `maxRangeBytes` is how much to keep of ranges that have ended. */
  constructor(
    { header }: BeginInfo,
    reason: 'rotation' | 'flight-recorder',
    private readonly maxRangeBytes: number,
  ) {
    this.header = header;
    this.fields = { ...fieldsAfter(header), sequence: 0 };
    const marker = encodeRecords('session-part', [{ reason }]);
    this.marker = encodeChunk({ ...this.fields, type: 'session-part' }, marker);
  }

  /** Takes the session's chunks in order. */
  note(chunk: SinkChunk): void {
    if (chunk.endsProcess) return void this.processes.delete(chunk.processId);
    const process = this.processes.get(chunk.processId) ?? new ProcessHistory();
    this.processes.set(chunk.processId, process);
    if (chunk.type === 'range-events') this.#noteRanges(chunk, process);
    else process.note(chunk);
  }

  #noteRanges(chunk: SinkChunk, { openRanges, earlyEnds }: ProcessHistory): void {
    const { words, step, end } = wordsOf(payloadOf(chunk.bytes));
    const stillOpen = new Map<Id, number[]>();
    const ended = new Map<Id, PastRecord[]>();
    let [lowestId, highestId]: Id[] = [Infinity, 0];
    for (let at = 0; at < end; at += step) {
      const [type, id] = [words[at + Range.type], keyAt(words, at + Range.rangeId)];
      if (id < lowestId) lowestId = id;
      if (id > highestId) highestId = id;
      if (type === RANGE_EVENT_TYPE.begin) {
        if (!earlyEnds.delete(id)) stillOpen.set(id, [at / step]);
      } else if (type === RANGE_EVENT_TYPE.reparent) {
        if (stillOpen.has(id) || openRanges.has(id)) appendTo(stillOpen, id, at / step);
      } else if (type === RANGE_EVENT_TYPE.end) {
        const [begunHere, earlier] = [stillOpen.delete(id), openRanges.get(id)];
        if (earlier) ended.set(id, earlier);
        if (!openRanges.delete(id) && !begunHere) earlyEnds.add(id);
      }
    }
    const recordAt = recordsOf(chunk);
    for (const [id, indices] of stillOpen) {
      const records = [
        ...(openRanges.get(id) ?? []),
        ...indices.map((row) => detached(recordAt(row))),
      ];
      // Keep only the range's begin, and its latest change of parent.
      openRanges.set(id, records.length > 2 ? [records[0], records[records.length - 1]] : records);
    }
    keepLatest(openRanges, OPEN_RANGES_KEPT);
    keepLatest(earlyEnds, OPEN_RANGES_KEPT);

    const bytes = chunk.bytes.length + RECORD_BYTES * (1 + ended.size);
    this.recentRanges.add({ chunk, ended, lowestId, highestId, bytes });
    this.#recentBytes += bytes;
    for (const oldest of this.recentRanges) {
      if (this.#recentBytes - oldest.bytes < this.maxRangeBytes) break;
      this.recentRanges.delete(oldest);
      this.#recentBytes -= oldest.bytes;
    }
  }
}
