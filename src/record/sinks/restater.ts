// Makes one part of a session read alone, by restating what its chunks cite from before it.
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
  factsOf,
  functionKey,
  type Fact,
  type History,
  type Id,
  type ProcessHistory,
} from './history.js';

/** Of the ranges that a part has cited. Forgetting one costs only another search. */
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
  found: Fact[] = [];
  readonly #restated = new Map<number, Set<number>>();
  readonly #functions = new Map<Id, Set<number>>();
  readonly #commandBuffers = new Set<Id>();
  readonly #ranges = new Set<Id>();

  constructor(
    private readonly history: History,
    private readonly processId: number,
    private readonly process: ProcessHistory,
    private readonly firstSequence: number,
  ) {}

  add(fact: Fact | undefined): void {
    if (!fact || fact.sequence >= this.firstSequence) return;
    const indices = this.#restated.get(fact.sequence) ?? new Set();
    if (indices.has(fact.index)) return;
    this.#restated.set(fact.sequence, indices.add(fact.index));
    this.found.push(fact);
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

  #define(key: string): void {
    for (const fact of this.process.definition(key, this.firstSequence)) this.add(fact);
  }

  /** Those that were open are in the part's opening already. */
  #citeRanges(ids: Set<Id>): void {
    if (ids.size === 0) return;
    const sorted = [...ids].sort((a, b) => (a < b ? -1 : 1));
    for (const { chunk, ended, lowestId, highestId } of this.history.recentRanges) {
      if (chunk.sequence >= this.firstSequence) break;
      if (chunk.processId !== this.processId || !anyBetween(sorted, lowestId, highestId)) continue;
      for (const [id, facts] of ended) if (ids.has(id)) facts.forEach((fact) => this.add(fact));
      const factAt = factsOf(chunk);
      const { words, step, end } = wordsOf(payloadOf(chunk.bytes));
      for (let at = 0; at < end; at += step) {
        if (ids.has(keyAt(words, at + Range.rangeId))) this.add(factAt(at / step));
      }
    }
  }
}

export class Restater {
  readonly #citations = new Map<number, Citations>();

  /** The part starts with chunk `firstSequence`. `history` may go on to take the part's own. */
  constructor(
    private readonly history: History,
    private readonly firstSequence: number,
  ) {}

  /** The part's first bytes: whose session it is, and what is open as it starts. */
  opening(): Uint8Array[] {
    const { header, marker, processes } = this.history;
    const open = [...processes].filter(
      ([id, { openRanges, latest }]) =>
        id === 0 ||
        openRanges.size > 0 ||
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
      for (const fact of [...process.openRanges.values()].flat()) citations.add(fact);
    }
    if (citing) citations.scan(citing.type, payloadOf(citing.bytes));
    // What is restated cites more: a range its parent, and a command its function.
    const facts: Fact[][] = [];
    for (let found; (found = citations.found.splice(0)).length > 0; facts.push(found)) {
      for (const group of byChunk(found)) citations.scan(group[0].type, payloadFor(group));
    }
    for (const group of byChunk(facts.flat())) {
      const { type, sequence } = group[0];
      const fields = { ...this.history.fields, type, processId, restates: sequence };
      pieces.push({ sequence, bytes: encodeChunk(fields, payloadFor(group)) });
    }
    return pieces.sort((a, b) => a.sequence - b.sequence).map(({ bytes }) => bytes);
  }
}

/** The facts of each chunk, in their first order. */
function byChunk(facts: Fact[]): Fact[][] {
  const groups = new Map<number, Fact[]>();
  for (const fact of facts) appendTo(groups, fact.sequence, fact);
  return [...groups.values()].map((group) => group.sort((a, b) => a.index - b.index));
}

const payloadFor = (group: Fact[]): Payload => joinRecords(group[0].type, group);
