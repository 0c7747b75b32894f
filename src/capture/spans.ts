// Turns a chunk of timed events into columns: named, checked and on the host clock. This runs once
// for every dispatch, so it makes no bigint and no object; test/bench/summary.js protects it.
import { QUEUE_EVENT_TYPE, TIMING_FLAW } from '../format/generated/layouts.js';
import {
  DispatchEventWord as DispatchWord,
  HostExecutionEventWord as HostWord,
  QueueDeviceEventWord as OperationWord,
} from '../format/generated/words.js';
import type { Chunk } from './chunk.js';
import type { Process, Queue, Scopes, SessionDevice } from './scopes.js';
import type { Selector } from './selection.js';
import { kernelId } from './symbols.js';
import { difference, isZero, nsSince, ticksSince, wordsOf } from './words.js';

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

/** Indices into `SOURCES`. */
const [DISPATCH, EVENTS, HOST] = [0, 1, 2];
/** A dispatch cannot end before it was submitted, give or take this much skew. */
const SKEW_NS = 1e6;

const OPERATION_NAMES = Object.keys(QUEUE_EVENT_TYPE);
export const operationName = (type: number): string => OPERATION_NAMES.at(type) ?? 'other';

/** The selected events of one chunk. The next chunk overwrites them. */
export class Spans {
  count = 0;
  /** The chunk's records. Event `i` starts at `words[record[i]]`. */
  words: Uint32Array = new Uint32Array(0);
  record = new Int32Array(0);
  /** See `kernelId`. An operation that runs no function is named for its type, as in `(copy)`. */
  kernel = new Int32Array(0);
  /** Into `Scopes.queues`. */
  queue = new Int32Array(0);
  timing = new Uint8Array(0);
  /** From the start of the capture. These three hold only up to `Timing.DurationOnly`. */
  startNs = new Float64Array(0);
  endNs = new Float64Array(0);
  /** At the device's overall rate, which is steadier than the rate between two samples. */
  durationNs = new Float64Array(0);
  /** NaN if the record does not say. */
  submitNs = new Float64Array(0);

  reset(words: Uint32Array, capacity: number): void {
    this.words = words;
    this.count = 0;
    if (capacity <= this.record.length) return;
    const length = Math.ceil(capacity * 1.25);
    for (const column of ['record', 'kernel', 'queue'] as const) {
      this[column] = new Int32Array(length);
    }
    for (const column of ['startNs', 'endNs', 'durationNs', 'submitNs'] as const) {
      this[column] = new Float64Array(length);
    }
    this.timing = new Uint8Array(length);
  }

  /** Drops the events for which `keep` is false. */
  filter(keep: (i: number) => boolean): void {
    let kept = 0;
    for (let i = 0; i < this.count; i++) {
      if (!keep(i)) continue;
      this.record[kept] = this.record[i];
      this.kernel[kept] = this.kernel[i];
      this.queue[kept] = this.queue[i];
      this.timing[kept] = this.timing[i];
      this.startNs[kept] = this.startNs[i];
      this.endNs[kept] = this.endNs[i];
      this.durationNs[kept] = this.durationNs[i];
      this.submitNs[kept++] = this.submitNs[i];
    }
    this.count = kept;
  }
}

function flawTiming(flaw: number): Timing {
  if (flaw === TIMING_FLAW['shared-signal']) return Timing.SharedSignal;
  if (flaw === TIMING_FLAW.stale) return Timing.Stale;
  return flaw === TIMING_FLAW.unfinished ? Timing.Unfinished : Timing.OtherFlaw;
}

/** Fills in the times of event `i` from the start tick at `words[at]` and the end tick after it. */
function timeTicks(spans: Spans, i: number, at: number, device: SessionDevice): Timing {
  const { words } = spans;
  if (isZero(words, at) || isZero(words, at + 2)) return Timing.Zero;
  const ticks = difference(words, at, at + 2);
  if (ticks < 0) return Timing.Reversed;
  const { clock } = device;
  if (!(clock.nsPerTick > 0)) return Timing.NoRate;
  const start = ticksSince(words, at, (device.base ??= { low: words[at], high: words[at + 1] }));
  spans.durationNs[i] = ticks * clock.nsPerTick;
  spans.startNs[i] = clock.toNs(start);
  if ((spans.endNs[i] = clock.toNs(start + ticks)) > device.latestNs) return Timing.Future;
  return clock.aligned ? Timing.Mapped : Timing.DurationOnly;
}

const endsBeforeSubmit = (spans: Spans, i: number, { device }: Queue): boolean =>
  spans.endNs[i] + SKEW_NS + device.clock.uncertaintyNs(spans.submitNs[i], spans.submitNs[i]) <
  spans.submitNs[i];

/** Whether the host execution at `words[at]` is a kernel, not a copy or a whole command buffer. */
const isKernel = (words: Uint32Array, at: number): boolean =>
  words[at + HostWord.type] === QUEUE_EVENT_TYPE.dispatch ||
  (words[at + HostWord.type] === QUEUE_EVENT_TYPE.none &&
    !isZero(words, at + HostWord.executableId));

/** Narrows `spans`, decoded from a chunk of `type`, to kernels. Returns whether there are any. */
export function kernelSpans(type: Chunk['type'], spans: Spans): boolean {
  if (type === 'host-execution-events') {
    spans.filter((i) => isKernel(spans.words, spans.record[i]));
  }
  return type !== 'queue-device-events' && spans.count > 0;
}

export class SpanDecoder {
  /** How many dispatches, selected or not, had each `Timing` other than `Mapped`. */
  readonly dispatchTimings = new Float64Array(Timing.OtherFlaw + 1);
  private readonly spans = new Spans();
  private readonly operationSymbols: (number | undefined)[] = [];

  constructor(
    private readonly scopes: Scopes,
    private readonly selector: Selector,
  ) {}

  /** Returns nothing for a chunk of a type that has no durations. */
  decode(chunk: Chunk, process: Process): Spans | undefined {
    const { spans, selector, scopes } = this;
    if (chunk.type === 'dispatch-events') this.dispatches(process, this.begin(chunk));
    else if (chunk.type === 'queue-device-events') this.operations(process, this.begin(chunk));
    else if (chunk.type === 'host-execution-events') this.executions(process, this.begin(chunk));
    else return undefined;
    if (!selector.narrow) return spans;
    spans.filter(
      (i) =>
        selector.hasTime(spans.timing[i] === +Timing.Mapped ? spans.startNs[i] : NaN) &&
        selector.hasDevice(scopes.queues[spans.queue[i]].device.number) &&
        selector.hasSymbol(Math.floor(spans.kernel[i] / 3)),
    );
    return spans;
  }

  /** `at` is that of an executable id, which the function's ordinal follows. */
  symbolAt(process: Process, words: Uint32Array, at: number): number {
    const symbol = process.functions.get(words[at], words[at + 1], words[at + 2]);
    if (symbol >= 0) return symbol;
    return this.scopes.unnamedSymbol(process, words[at], words[at + 1], words[at + 2]);
  }

  /** Returns the words from one record to the next. */
  private begin({ payload }: Chunk): number {
    const { words, step } = wordsOf(payload);
    this.spans.reset(words, payload.count);
    this.spans.count = payload.count;
    return step;
  }

  private dispatches(process: Process, step: number): void {
    const { spans, scopes, dispatchTimings } = this;
    const { words, count, record, kernel, queue: queues, timing: timings, endNs, submitNs } = spans;
    const { origin } = process.session;
    for (let i = 0, at = 0; i < count; i++, at += step) {
      const sourceAndFlaw = words[at + DispatchWord.source];
      const source = (sourceAndFlaw & 0xffff) === 0 ? DISPATCH : EVENTS;
      const deviceWord = words[at + DispatchWord.device];
      const queue = scopes.queue(process, deviceWord, words[at + DispatchWord.queue], source);
      record[i] = at;
      queues[i] = queue.index;
      kernel[i] = kernelId(this.symbolAt(process, words, at + DispatchWord.executableId), source);
      const submit = at + DispatchWord.submitTimeNs;
      submitNs[i] = isZero(words, submit) ? NaN : nsSince(words, submit, origin);
      let timing =
        sourceAndFlaw >>> 16 === 0
          ? timeTicks(spans, i, at + DispatchWord.startTick, queue.device)
          : flawTiming(sourceAndFlaw >>> 16);
      if (timing === Timing.Mapped && endNs[i] < submitNs[i] && endsBeforeSubmit(spans, i, queue)) {
        timing = Timing.Stale;
      }
      timings[i] = timing;
      if (timing !== Timing.Mapped) dispatchTimings[timing]++;
    }
  }

  private operations(process: Process, step: number): void {
    const { spans, scopes } = this;
    const { words } = spans;
    for (let i = 0, at = 0; i < spans.count; i++, at += step) {
      const deviceWord = words[at + OperationWord.device];
      const queue = scopes.queue(process, deviceWord, words[at + OperationWord.queue], DISPATCH);
      spans.record[i] = at;
      spans.queue[i] = queue.index;
      spans.kernel[i] = kernelId(this.operationSymbol(words[at + OperationWord.type]), DISPATCH);
      spans.submitNs[i] = NaN;
      spans.timing[i] = timeTicks(spans, i, at + OperationWord.startTick, queue.device);
    }
  }

  private executions(process: Process, step: number): void {
    const { spans, scopes } = this;
    const { words } = spans;
    for (let i = 0, at = 0; i < spans.count; i++, at += step) {
      const deviceWord = words[at + HostWord.device];
      const named = isKernel(words, at) || !isZero(words, at + HostWord.executableId);
      const symbol = named
        ? this.symbolAt(process, words, at + HostWord.executableId)
        : this.operationSymbol(words[at + HostWord.type]);
      spans.record[i] = at;
      spans.queue[i] = scopes.queue(process, deviceWord, words[at + HostWord.queue], HOST).index;
      spans.kernel[i] = kernelId(symbol, HOST);
      spans.submitNs[i] = NaN;
      spans.startNs[i] = nsSince(words, at + HostWord.startNs, process.session.origin);
      spans.endNs[i] = nsSince(words, at + HostWord.endNs, process.session.origin);
      spans.durationNs[i] = difference(words, at + HostWord.startNs, at + HostWord.endNs);
      const reversed = spans.durationNs[i] < 0 || spans.endNs[i] < spans.startNs[i];
      if (isZero(words, at + HostWord.endNs)) spans.timing[i] = Timing.Zero;
      else spans.timing[i] = reversed ? Timing.Reversed : Timing.Mapped;
    }
  }

  private operationSymbol(type: number): number {
    const known = Math.min(type, OPERATION_NAMES.length);
    return (this.operationSymbols[known] ??= this.scopes.symbols.intern(
      `(${operationName(known)})`,
    ));
  }
}
