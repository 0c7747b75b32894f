// What one process has allocated so far, for a file that starts in the middle of its session.
import { MemoryEventWord as Word } from '../../format/generated/words.js';
import type { Payload } from '../../format/record-codec.js';
import { payloadOf } from '../../format/session-chunks.js';
import { magnitude, nsSince, wordsOf } from '../../format/words.js';
import { allocationKeyAt, KIND_OF_TYPE, KINDS } from '../../model/memory-kinds.js';
import type { SinkChunk } from './sink.js';

/** At this many live allocations, the smaller half are added up by stack. That bounds a file's opening. */
const MAX_LISTED = 4096;
/** Sums beyond this many have no stack. */
const MAX_SUMS = 1024;
/** How many frees are remembered whose allocation has not come yet, from another thread's ring. */
const EARLY_FREES_KEPT = 1 << 16;
const HIGH = 2 ** 32;

type Id = number | bigint;
const lengthOf = (record: Uint32Array): number => magnitude(record, Word.length);

export class LiveAllocations {
  /** Of the latest chunk. A reader that has seen it needs no list. */
  sequence = 0;
  /** By kind, then by id. */
  readonly #listed = KINDS.map(() => new Map<Id, Uint32Array>());
  /** The times of frees, likewise. */
  readonly #earlyFrees = KINDS.map(() => new Map<Id, number>());
  /** Those of them that were taken from a sum, which is undone if their allocation comes. */
  readonly #taken = KINDS.map(() => new Set<Id>());
  readonly #sums = new Map<string, Uint32Array>();
  /** The time of the first event, which the others are measured from, and of the latest. */
  #origin: { low: number; high: number } | undefined;
  #latestNs = 0;

  /** Takes a chunk of memory events. */
  note({ bytes, sequence }: SinkChunk): void {
    this.sequence = sequence;
    const { words, step, end } = wordsOf(payloadOf(bytes));
    // Most allocations end in the chunk that has them, so a record is copied only if it does not.
    const opened = KINDS.map(() => new Map<Id, number>());
    const recordAt = (at: number): Uint32Array => words.slice(at, at + Word.WORDS);
    for (let at = 0; at < end; at += step) {
      const kind = KIND_OF_TYPE.get(words[at + Word.type]);
      if (kind === undefined) continue;
      this.#origin ??= {
        low: words[at + Word.hostTimeNs],
        high: words[at + Word.hostTimeNs + 1] | 0,
      };
      const ns = nsSince(words, at + Word.hostTimeNs, this.#origin);
      const [id, early] = [allocationKeyAt(words, at), this.#earlyFrees[kind]];
      this.#latestNs = Math.max(this.#latestNs, ns);
      if (words[at + Word.type] === KINDS[kind].opens) {
        const freedNs = early.get(id) ?? -Infinity;
        early.delete(id);
        if (id === 0) this.#sum(recordAt(at), kind, 1);
        else if (freedNs < ns) opened[kind].set(id, at);
        else if (this.#taken[kind].delete(id)) this.#sum(recordAt(at), kind, 1);
      } else if (!opened[kind].delete(id) && !this.#listed[kind].delete(id)) {
        if (this.#sum(recordAt(at), kind, -1)) this.#taken[kind].add(id);
        if (early.set(id, ns).size > EARLY_FREES_KEPT) this.#forgetEarlyFrees(kind);
      }
    }
    opened.forEach((places, kind) => {
      const listed = this.#listed[kind];
      for (const [id, at] of places) {
        if (listed.set(id, recordAt(at)).size >= MAX_LISTED) this.#sumSmaller(kind);
      }
    });
  }

  /** The records of an `earlier-memory` chunk, all at the time of the latest event. */
  payload(): Payload | undefined {
    const records = [this.#sums, ...this.#listed].flatMap((records) => [...records.values()]);
    if (!this.#origin || records.length === 0) return undefined;
    const words = new Uint32Array(records.length * Word.WORDS);
    const low = this.#origin.low + this.#latestNs;
    const time = [low % HIGH, this.#origin.high + Math.floor(low / HIGH)];
    records.forEach((record, row) => {
      words.set(record, row * Word.WORDS);
      words.set(time, row * Word.WORDS + Word.hostTimeNs);
    });
    return { count: records.length, stride: Word.WORDS * 4, bytes: new Uint8Array(words.buffer) };
  }

  #forgetEarlyFrees(kind: number): void {
    const early = this.#earlyFrees[kind];
    for (const id of [...early.keys()].slice(0, EARLY_FREES_KEPT / 2)) {
      early.delete(id);
      this.#taken[kind].delete(id);
    }
  }

  #sumSmaller(kind: number): void {
    const listed = this.#listed[kind];
    const bySize = [...listed].sort(([, a], [, b]) => lengthOf(a) - lengthOf(b));
    for (const [id, record] of bySize.slice(0, MAX_LISTED / 2)) {
      listed.delete(id);
      this.#sum(record, kind, 1);
    }
  }

  /** Adds an allocation to the sum of its like, or takes a free from it. False if there is none. */
  #sum(record: Uint32Array, kind: number, sign: 1 | -1): boolean {
    const keyFor = (stackId: number): string =>
      `${kind} ${record[Word.device]} ${record[Word.flags] >>> 16} ${stackId}`;
    const ownKey = keyFor(record[Word.stackId]);
    const ownsStack = this.#sums.has(ownKey) || (sign > 0 && this.#sums.size < MAX_SUMS);
    const key = ownsStack ? ownKey : keyFor(0);
    let sum = this.#sums.get(key);
    if (!sum && sign < 0) return false;
    if (!sum) {
      this.#sums.set(key, (sum = new Uint32Array(Word.WORDS)));
      for (const word of [Word.type, Word.flags, Word.device, Word.queue, Word.result])
        sum[word] = record[word];
      if (ownsStack) sum[Word.stackId] = record[Word.stackId];
    }
    const bytes = Math.max(0, lengthOf(sum) + sign * lengthOf(record));
    sum.set([bytes % HIGH, Math.floor(bytes / HIGH)], Word.length);
    if ((sum[Word.poolReservationCount] += sign) === 0) this.#sums.delete(key);
    return true;
  }
}
