// The timed events of one chunk as columns, so that analyses need no bigint and no object for each.
import { QUEUE_EVENT_TYPE } from '../format/generated/layouts.js';
import { HostExecutionEventWord as HostWord } from '../format/generated/words.js';
import type { Payload } from '../format/record-codec.js';
import { isZero, wordsOf } from '../format/words.js';

/** What is known of an event's time. Everything after `NoRate` is a reason for being invalid. */
export const enum Timing {
  Mapped,
  /** Its start and end place it among its device's events, but are not host times. */
  DurationOnly,
  NoRate,
  Zero,
  Reversed,
  Stale,
  Future,
  SharedSignal,
  Unfinished,
  OtherFlaw,
}

/** In the order of `Timing`, from `Zero`. */
export const INVALID_REASONS = [
  'zero',
  'reversed',
  'stale',
  'future',
  'shared-signal',
  'unfinished',
  'other',
] as const;
export type InvalidReason = (typeof INVALID_REASONS)[number];

export const OPERATION_NAMES = Object.keys(QUEUE_EVENT_TYPE);
export const operationName = (type: number): string => OPERATION_NAMES.at(type) ?? 'other';

/** The selected events of one chunk. The next chunk overwrites them. */
export class Spans {
  count = 0;
  /** Where each event starts in `words`. */
  record = new Int32Array(0);
  /** See `kernelId`. An operation that runs no function is named for its type, as in `(copy)`. */
  kernel = new Int32Array(0);
  /** Into `Scopes.queues`. */
  queue = new Int32Array(0);
  timing = new Uint8Array(0);
  /** From the start of the capture. These two hold only up to `Timing.DurationOnly`. */
  startNs = new Float64Array(0);
  endNs = new Float64Array(0);
  /** At the device's overall rate, which is steadier than between two samples. NaN if unknown. */
  durationNs = new Float64Array(0);
  /** NaN if the record does not say. */
  submitNs = new Float64Array(0);

  private payload: Payload = { count: 0, stride: 0, bytes: new Uint8Array() };
  private madeWords: Uint32Array | undefined;
  /** How much of `record` still holds for chunks of this stride. */
  private recordCount = 0;
  private recordStride = 0;

  /** The chunk's records. Those of an .ireeprof are converted only if this is read. */
  get words(): Uint32Array {
    return (this.madeWords ??= wordsOf(this.payload).words);
  }

  /** Makes room for all events of a chunk, and fills in `record`. */
  reset(payload: Payload): void {
    this.payload = payload;
    this.madeWords = undefined;
    this.count = payload.count;
    if (payload.count > this.record.length) this.allocate(Math.ceil(payload.count * 1.25));
    const filled = payload.stride === this.recordStride ? this.recordCount : 0;
    const { record, count } = this;
    for (let i = filled, step = payload.stride >>> 2; i < count; i++) record[i] = i * step;
    this.recordStride = payload.stride;
    this.recordCount = Math.max(filled, count);
  }

  private allocate(length: number): void {
    this.recordCount = 0;
    for (const column of ['record', 'kernel', 'queue'] as const) {
      this[column] = new Int32Array(length);
    }
    for (const column of ['startNs', 'endNs', 'durationNs', 'submitNs'] as const) {
      this[column] = new Float64Array(length);
    }
    this.timing = new Uint8Array(length);
  }

  /** Call after storing the event's times. */
  setTiming(i: number, timing: Timing): void {
    this.timing[i] = timing;
    if (timing > Timing.DurationOnly) this.durationNs[i] = NaN;
  }

  allMapped(): boolean {
    const { timing, count } = this;
    let any = 0;
    for (let i = 0; i < count; i++) any |= timing[i];
    return any === +Timing.Mapped;
  }

  /** Keeps the events for which `keep` is true, here or else in `into`, and returns them. */
  filter(keep: (i: number) => boolean, into: Spans = this): Spans {
    const { count } = this;
    if (into !== this) into.reset(this.payload);
    into.count = into.recordCount = 0;
    for (let i = 0; i < count; i++) {
      if (!keep(i)) continue;
      const kept = into.count++;
      into.record[kept] = this.record[i];
      into.kernel[kept] = this.kernel[i];
      into.queue[kept] = this.queue[i];
      into.timing[kept] = this.timing[i];
      into.startNs[kept] = this.startNs[i];
      into.endNs[kept] = this.endNs[i];
      into.durationNs[kept] = this.durationNs[i];
      into.submitNs[kept] = this.submitNs[i];
    }
    return into;
  }
}

/** Whether the host execution at `words[at]` is a kernel, not a copy or a whole command buffer. */
export const isKernel = (words: Uint32Array, at: number): boolean =>
  words[at + HostWord.type] === QUEUE_EVENT_TYPE.dispatch ||
  (words[at + HostWord.type] === QUEUE_EVENT_TYPE.none &&
    !isZero(words, at + HostWord.executableId));
