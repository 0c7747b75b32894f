import { HalprofError } from '../base/errors.js';
import { firstNaN } from '../base/wasm.generated.js';
import type { Chunk, Damage } from './chunk.js';
import type { Process } from './scopes.js';
import type { Spans } from './spans.js';
import { isZero, nsSince, wordsOf } from '../format/words.js';
import {
  DispatchEventWord as DispatchWord,
  HostExecutionEventWord as HostWord,
  QueueEventWord as QueueWord,
} from '../format/generated/words.js';

/** Twice what one of IREE's queue rings holds. */
const SLOTS = 1 << 17;

/**
 * When recent submissions were made, for events that do not say so themselves. A new one may evict
 * an old one, whose events then have no latency.
 */
export class Submissions {
  /** Submission id, and a hash of process, device and queue. */
  private keys = new Int32Array(0);
  private times = new Float64Array(0);
  /** Compressed chunks that no event has needed yet, oldest first, and how many records they hold. */
  private readonly deferred: [Chunk, Process][] = [];
  private deferredCount = 0;

  constructor(private readonly onDamage: (damage: Damage) => void) {}

  add(chunk: Chunk, process: Process): void {
    const { deferred } = this;
    if (!chunk.deferred) return this.enter(chunk, process);
    deferred.push([chunk, process]);
    this.deferredCount += chunk.payload.count;
    while (this.deferredCount - deferred[0][0].payload.count >= SLOTS)
      this.deferredCount -= deferred.splice(0, 1)[0][0].payload.count;
  }

  private enterDeferred(): void {
    this.deferredCount = 0;
    for (const [chunk, process] of this.deferred.splice(0)) {
      try {
        this.enter(chunk, process);
      } catch (error) {
        if (!(error instanceof HalprofError) || error.code !== 'DATA_LOSS') throw error;
        const { file, offset } = chunk;
        const message = `the chunk at byte ${offset} of ${file} cannot be decoded (${error.message})`;
        this.onDamage({ type: 'damage', code: 'FILE_DAMAGED', message, file, offset });
      }
    }
  }

  private enter(chunk: Chunk, process: Process): void {
    if (this.times.length === 0) {
      this.keys = new Int32Array(3 * SLOTS);
      this.times = new Float64Array(SLOTS);
    }
    const { keys, times } = this;
    const { words, step, end } = wordsOf(chunk.payload);
    for (let at = 0; at < end; at += step) {
      const id = at + QueueWord.submissionId;
      if (isZero(words, id)) continue;
      const place = placeOf(process, words[at + QueueWord.device], words[at + QueueWord.queue]);
      const slot = slotOf(words[id], words[id + 1], place);
      keys[3 * slot] = words[id];
      keys[3 * slot + 1] = words[id + 1];
      keys[3 * slot + 2] = place;
      times[slot] = nsSince(words, at + QueueWord.hostTimeNs, process.session.origin);
    }
  }

  /** Fills in the submit times that `spans` lacks. */
  complete(spans: Spans, process: Process, onHost: boolean): void {
    const { count, submitNs, columns } = spans;
    if (this.deferred.length + this.times.length === 0) return;
    const first = firstNaN(columns.arena, submitNs, count);
    if (first === count) return;
    this.enterDeferred();
    const { keys, times } = this;
    const idWord: number = onHost ? HostWord.submissionId : DispatchWord.submissionId;
    const deviceWord: number = onHost ? HostWord.device : DispatchWord.device;
    const words = [idWord, idWord + 1, deviceWord, deviceWord + 1];
    const [low, high, device, queue] = words.map((word) => spans.column(word));
    for (let i = first; i < count; i++) {
      if (!Number.isNaN(submitNs[i]) || (low[i] | high[i]) === 0) continue;
      const place = placeOf(process, device[i], queue[i]);
      const slot = slotOf(low[i], high[i], place);
      const same = keys[3 * slot] === low[i] && keys[3 * slot + 1] === high[i];
      if (same && keys[3 * slot + 2] === place) submitNs[i] = times[slot];
    }
  }
}

const placeOf = (process: Process, device: number, queue: number): number =>
  Math.imul(process.index, 0x9e3779b1) ^
  Math.imul(device, 0x85ebca6b) ^
  Math.imul(queue, 0xc2b2ae35);

/** Consecutive ids of one queue take consecutive slots. */
const slotOf = (low: number, high: number, place: number): number =>
  ((low | 0) + (Math.imul(high, 0x27d4eb2f) >>> 15) + (place >>> 15)) & (SLOTS - 1);
