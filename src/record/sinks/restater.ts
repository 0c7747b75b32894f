// A rotated file or a flight recorder's dump holds only a part of a session. To make that part
// readable on its own, this writes again the earlier records that its chunks cite.
import { compressChunkSync } from '../../format/chunk-compression.js';
import { encodeChunk } from '../../format/chunk-encoder.js';
import type { ChunkType } from '../../format/generated/records.js';
import { RangeEventWord as Range } from '../../format/generated/words.js';
import { ABSENT } from '../../format/layout.js';
import type { Payload } from '../../format/record-codec.js';
import { joinRecords, wordOf } from '../../format/record-copy.js';
import { payloadOf } from '../../format/session-chunks.js';
import type { SinkChunk } from './sink.js';
import { keyAt, wordsOf } from '../../format/words.js';
import {
  appendTo,
  commandBufferKey,
  executableKey,
  recordsOf,
  functionKey,
  stackKey,
  type PastRecord,
  type SessionHistory,
  type Id,
  type ProcessHistory,
} from './history.js';

/** How many cited ranges a part remembers. Forgetting one costs only another search. */
const RANGES_REMEMBERED = 1 << 16;

/** Whether any of the `sorted` ids lies from `lowest` to `highest`. */
function anyBetween(sorted: Id[], lowest: Id, highest: Id): boolean {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] < lowest) low = middle + 1;
    else high = middle;
  }
  return low < sorted.length && sorted[low] <= highest;
}

/** Finds, once each, the records of one process that are cited and that precede the part. */
class Citations {
  /** Found, and not yet encoded. */
  found: PastRecord[] = [];
  readonly #restated = new Map<number, Set<number>>();
  readonly #functions = new Map<Id, Set<number>>();
  readonly #commandBuffers = new Set<Id>();
  readonly #stacks = new Set<number>([0]);
  readonly #ranges = new Set<Id>();

  constructor(
    private readonly history: SessionHistory,
    private readonly processId: number,
    private readonly process: ProcessHistory,
    private readonly firstSequence: number,
  ) {}

  add(record: PastRecord | undefined): void {
    if (!record || record.sequence >= this.firstSequence) return;
    const indices = this.#restated.get(record.sequence) ?? new Set();
    if (indices.has(record.index)) return;
    this.#restated.set(record.sequence, indices.add(record.index));
    this.found.push(record);
  }

  scan(type: ChunkType, payload: Payload): void {
    const { words, step, end } = wordsOf(payload);
    /** Leaves out ids that are 0, and those that repeat the record before. */
    const eachId = (name: string, cite: (id: Id) => unknown): void => {
      for (let at = wordOf(type, name), last: Id = 0; at < end; at += step) {
        const id = keyAt(words, at);
        if (id !== last && id !== 0) cite(id);
        last = id;
      }
    };
    eachId('commandBufferId', (id) => this.#citeCommandBuffer(id));
    const ranges = new Set<Id>();
    if (this.#ranges.size > RANGES_REMEMBERED) this.#ranges.clear();
    for (const name of ['rangeId', 'parentId']) {
      eachId(name, (id) => this.#ranges.has(id) || (this.#ranges.add(id), ranges.add(id)));
    }
    this.#citeRanges(ranges);
    for (let at = wordOf(type, 'threadId'), last = 0; at < end; last = words[at], at += step) {
      if (words[at] !== last) this.add(this.process.thread(words[at]));
    }
    for (let at = wordOf(type, 'stackId'); at < end; at += step) this.#citeStack(words[at]);
    const [executable, ordinal] = [wordOf(type, 'executableId'), wordOf(type, 'functionOrdinal')];
    for (let at = 0; at + executable < end; at += step)
      this.#citeFunction(
        keyAt(words, at + executable),
        ordinal >= 0 ? words[at + ordinal] : ABSENT,
      );
  }

  #citeFunction(executable: Id, ordinal: number): void {
    if (executable === 0) return;
    const ordinals = this.#functions.get(executable) ?? new Set();
    if (ordinals.has(ordinal)) return;
    if (ordinals.size === 0) this.#define(executableKey(executable));
    this.#functions.set(executable, ordinals.add(ordinal));
    this.#define(functionKey(executable, ordinal));
  }

  #citeCommandBuffer(id: Id): void {
    if (this.#commandBuffers.has(id)) return;
    this.#commandBuffers.add(id);
    this.#define(commandBufferKey(id));
  }

  #citeStack(id: number): void {
    if (this.#stacks.has(id)) return;
    this.#stacks.add(id);
    this.#define(stackKey(id));
  }

  #define(key: string): void {
    for (const record of this.process.definition(key, this.firstSequence)) this.add(record);
  }

  /** Finds ranges that ended before the part. Those still open are in its opening already. */
  #citeRanges(ids: Set<Id>): void {
    if (ids.size === 0) return;
    const sorted = [...ids].sort((a, b) => (a < b ? -1 : 1));
    for (const { chunk, ended, lowestId, highestId } of this.history.recentRanges) {
      if (chunk.sequence >= this.firstSequence) break;
      if (chunk.processId !== this.processId || !anyBetween(sorted, lowestId, highestId)) continue;
      for (const [id, records] of ended)
        if (ids.has(id)) records.forEach((record) => this.add(record));
      const recordAt = recordsOf(chunk);
      const { words, step, end } = wordsOf(payloadOf(chunk.bytes));
      for (let at = 0; at < end; at += step) {
        if (ids.has(keyAt(words, at + Range.rangeId))) this.add(recordAt(at / step));
      }
    }
  }
}

export class Restater {
  readonly #citations = new Map<number, Citations>();

  /**
   * The part starts with chunk `firstSequence`. `history` may also hold later chunks, which are
   * ignored.
   */
  constructor(
    private readonly history: SessionHistory,
    private readonly firstSequence: number,
    private readonly compress = false,
  ) {}

  /** The part's first bytes: whose session it is, and what is open or allocated as it starts. */
  opening(): Uint8Array[] {
    const { header, marker, processes } = this.history;
    const open = [...processes].filter(
      ([id, { openRanges, latest, memory }]) =>
        id === 0 ||
        openRanges.size > 0 ||
        memory !== undefined ||
        latest.has('clock-correlations') ||
        latest.get('unfinished-dispatches')?.[0].recordCount,
    );
    open.sort(([a], [b]) => a - b);
    return [header, marker, ...open.flatMap(([id]) => this.#restate(id))];
  }

  /** What must precede a chunk of the part, and has not been restated yet. */
  citedBy(chunk: SinkChunk): Uint8Array[] {
    return this.#restate(chunk.processId, chunk);
  }

  #restate(processId: number, citing?: SinkChunk): Uint8Array[] {
    const process = this.history.processes.get(processId);
    if (!process) return [];
    const pieces: { sequence: number; bytes: Uint8Array }[] = [];
    let citations = this.#citations.get(processId);
    if (!citations) {
      citations = new Citations(this.history, processId, process, this.firstSequence);
      this.#citations.set(processId, citations);
      for (const chunk of [...process.chunks, ...[...process.latest.values()].flat()]) {
        if (chunk.sequence >= this.firstSequence) continue;
        pieces.push(chunk);
        citations.scan(chunk.type, payloadOf(chunk.bytes));
      }
      for (const record of [...process.openRanges.values()].flat()) citations.add(record);
      const [type, live] = ['earlier-memory' as const, process.memory?.payload()];
      const restates = process.memory?.sequence ?? 0;
      if (live && restates < this.firstSequence) {
        citations.scan(type, live);
        const bytes = encodeChunk({ ...this.history.fields, type, processId, restates }, live);
        // It follows the stacks that it cites.
        pieces.push({ sequence: Number.MAX_SAFE_INTEGER, bytes });
      }
    }
    if (citing) citations.scan(citing.type, payloadOf(citing.bytes));
    // What is restated cites more: a range its parent, and a command its function.
    const records: PastRecord[][] = [];
    for (let found; (found = citations.found.splice(0)).length > 0; records.push(found)) {
      for (const group of byChunk(found)) citations.scan(group[0].type, payloadFor(group));
    }
    for (const group of byChunk(records.flat())) {
      const { type, sequence } = group[0];
      const fields = { ...this.history.fields, type, processId, restates: sequence };
      pieces.push({ sequence, bytes: encodeChunk(fields, payloadFor(group)) });
    }
    return pieces
      .sort((a, b) => a.sequence - b.sequence)
      .map(({ bytes }) => (this.compress ? compressChunkSync(bytes) : bytes));
  }
}

/** The records of each chunk, in their original order. */
function byChunk(records: PastRecord[]): PastRecord[][] {
  const groups = new Map<number, PastRecord[]>();
  for (const record of records) appendTo(groups, record.sequence, record);
  return [...groups.values()].map((group) => group.sort((a, b) => a.index - b.index));
}

const payloadFor = (group: PastRecord[]): Payload => joinRecords(group[0].type, group);
