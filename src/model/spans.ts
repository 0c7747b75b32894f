// The timed events of one chunk as columns, so that analyses need no bigint and no object for each.
import type { Arena, NumberArray } from '../base/arena.js';
import { fillWithIndices, firstNaN, sortByKey } from '../base/wasm.generated.js';
import type { Columns } from '../format/columns.js';
import { QUEUE_EVENT_TYPE } from '../format/generated/layouts.js';
import { HostExecutionEventWord as HostWord } from '../format/generated/words.js';
import type { Payload } from '../format/record-codec.js';
import { isZero, wordsOf } from '../format/words.js';
import type { Process } from './scopes.js';
import { Timing } from './timing.js';
import { countTimed, listTimed, nsSinceOrigin } from './wasm.generated.js';

export { Timing };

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

/** What a decoder fills in. */
export const SPAN_COLUMNS = [
  'kernel',
  'queue',
  'timing',
  'startNs',
  'endNs',
  'durationNs',
  'submitNs',
] as const;

/** The selected events of one chunk. The next chunk overwrites them. */
export class Spans {
  count = 0;
  /** Where each event starts in `words`. */
  record: Int32Array = new Int32Array(0);
  /** See `kernelId`. An operation that runs no function is named for its type, as in `(copy)`. */
  kernel: Int32Array = new Int32Array(0);
  /** Into `Scopes.queues`. */
  queue: Int32Array = new Int32Array(0);
  timing: Uint8Array = new Uint8Array(0);
  /** From the start of the capture. These two hold only up to `Timing.DurationOnly`. */
  startNs: Float64Array = new Float64Array(0);
  endNs: Float64Array = new Float64Array(0);
  /** At the device's overall rate, which is steadier than between two samples. NaN if unknown. */
  durationNs: Float64Array = new Float64Array(0);
  /** NaN if the record does not say. */
  submitNs: Float64Array = new Float64Array(0);
  /** Of all the chunk's records, selected or not. */
  columns!: Columns;

  private payload: Payload = { count: 0, stride: 0, bytes: new Uint8Array() };
  private madeWords: Uint32Array | undefined;
  /** How much of `record` still holds for chunks of this stride. */
  private recordCount = 0;
  private recordStride = 0;
  /** By word: a column of the records, where only some are selected. */
  private readonly picked: (Int32Array | undefined)[] = [];
  private order: Int32Array = new Int32Array(0);
  private sorted: Int32Array | undefined;

  /** Without an arena, they are for JavaScript alone, and only `words` has their records. */
  constructor(private readonly arena?: Arena) {}

  /** The chunk's records. Where few of their words are needed, `column` is far cheaper. */
  get words(): Uint32Array {
    return (this.madeWords ??= wordsOf(this.payload).words);
  }

  /** One word of each event's record. */
  column(word: number): Int32Array {
    const { columns, count, record } = this;
    const all = columns.column(word);
    if (count === columns.count) return all;
    const picked = (this.picked[word] = columns.arena.scratch(
      this.picked[word] ?? new Int32Array(0),
      count,
    ));
    for (let i = 0, step = this.payload.stride >>> 2; i < count; i++)
      picked[i] = all[record[i] / step];
    return picked;
  }

  /** The same for one event, and unsigned. */
  wordOf(i: number, word: number): number {
    return this.columns.column(word)[this.record[i] / (this.payload.stride >>> 2)] >>> 0;
  }

  /** All events before this one have a duration. */
  timedUntil(): number {
    return this.arena ? firstNaN(this.arena, this.durationNs, this.count) : 0;
  }

  /** The indices of the events whose timing is `worst` or better, by start. They last until the next call. */
  byStart(worst: Timing.Mapped | Timing.DurationOnly): Int32Array {
    const { arena } = this.columns;
    const order = (this.order = arena.scratch(this.order, this.count));
    // One of these lists holds the other, so they are equal if they are as long.
    const count = countTimed(arena, this.timing, worst, this.count);
    if (this.sorted?.length === count) return this.sorted;
    if (count === this.count) fillWithIndices(arena, order, count);
    else listTimed(arena, this.timing, worst, this.count, order);
    sortByKey(arena, this.startNs, order, count);
    return (this.sorted = order.subarray(0, count));
  }

  /** Makes room for all events of a chunk, which `columns` has been given, and fills in `record`. */
  reset(payload: Payload, columns: Columns): void {
    [this.payload, this.columns, this.count] = [payload, columns, payload.count];
    this.madeWords = this.sorted = undefined;
    if (payload.count > this.record.length) this.allocate(payload.count);
    const filled = payload.stride === this.recordStride ? this.recordCount : 0;
    const { record, count } = this;
    for (let i = filled, step = payload.stride >>> 2; i < count; i++) record[i] = i * step;
    this.recordStride = payload.stride;
    this.recordCount = Math.max(filled, count);
  }

  private allocate(count: number): void {
    this.recordCount = 0;
    for (const name of ['record', ...SPAN_COLUMNS] as const) {
      const old: NumberArray = this[name];
      const Type = old.constructor as new (length: number) => NumberArray;
      this[name] = (this.arena?.scratch(old, count) ?? new Type(Math.ceil(1.25 * count))) as never;
    }
  }

  /** Call after storing the event's times. */
  setTiming(i: number, timing: Timing): void {
    this.timing[i] = timing;
    if (timing > Timing.DurationOnly) this.durationNs[i] = NaN;
  }

  /** Keeps the events for which `keep` is true, here or else in `into`, and returns them. */
  filter(keep: (i: number) => boolean, into: Spans = this): Spans {
    const { count } = this;
    if (into !== this) into.reset(this.payload, this.columns);
    into.count = into.recordCount = 0;
    into.sorted = undefined;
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

/**
 * Fills `into`, which is in the arena, with the host time at `word` of each record, from the start of
 * the capture. Where a time is `optional`, 0 gives NaN.
 */
export function hostTimes(
  columns: Columns,
  word: number,
  { session: { origin } }: Process,
  into: Float64Array,
  optional = false,
): void {
  const [low, high] = [columns.column(word), columns.column(word + 1)];
  nsSinceOrigin(
    columns.arena,
    low,
    high,
    origin.low | 0,
    origin.high | 0,
    optional,
    into,
    columns.count,
  );
}

/** Whether the host execution at `words[at]` is a kernel, not a copy or a whole command buffer. */
export const isKernel = (words: Uint32Array, at: number): boolean =>
  words[at + HostWord.type] === QUEUE_EVENT_TYPE.dispatch ||
  (words[at + HostWord.type] === QUEUE_EVENT_TYPE.none &&
    !isZero(words, at + HostWord.executableId));
