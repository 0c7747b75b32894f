// Turns a chunk of timed events into spans: named, checked and on the host clock.
import { Columns } from '../format/columns.js';
import { LAUNCH_FLAW, TIMING_FLAW, TIMING_SOURCE } from '../format/generated/layouts.js';
import {
  DispatchEventWord as DispatchWord,
  HostExecutionEventWord as HostWord,
  LaunchSampleWord as SampleWord,
  QueueDeviceEventWord as OperationWord,
} from '../format/generated/words.js';
import type { Chunk } from './chunk.js';
import { DispatchShortcuts } from './dispatch-shortcuts.js';
import {
  outlastsSession,
  type Process,
  type Queue,
  type Scopes,
  type SessionDevice,
} from './scopes.js';
import type { Selector } from './selection.js';
import { isKernel, OPERATION_NAMES, operationName, Spans, Timing } from './spans.js';
import type { Submissions } from './submissions.js';
import { kernelId } from './symbols.js';
import { difference, isZero, nsBetween, nsSince, ticksSince } from '../format/words.js';

/** Indices into `TIMING_SOURCES`. */
const [DISPATCH, EVENTS, HOST] = [0, 1, 2];
/** A dispatch cannot end before it was submitted, give or take this much skew. */
const SKEW_NS = 1e6;
/** Scratch for as much of a dispatch as a span is made from. */
const dispatchWords = new Uint32Array(DispatchWord.submitTimeNs + 2);

export function flawTiming(flaw: number): Timing {
  if (flaw === TIMING_FLAW['shared-signal']) return Timing.SharedSignal;
  if (flaw === TIMING_FLAW.untimed) return Timing.NoRate;
  if (flaw === TIMING_FLAW.stale) return Timing.Stale;
  return flaw === TIMING_FLAW.unfinished ? Timing.Unfinished : Timing.OtherFlaw;
}

/** Fills in the times of event `i` from its `submitNs`, the start tick at `words[at]` and the end tick. */
function timeTicks(
  spans: Spans,
  i: number,
  words: Uint32Array,
  at: number,
  device: SessionDevice,
): Timing {
  if (isZero(words, at) || isZero(words, at + 2)) return Timing.Zero;
  const ticks = difference(words, at, at + 2);
  if (ticks < 0) return Timing.Reversed;
  const run = device.clock.choose(words, at, spans.submitNs[i]);
  const { clock } = run;
  if (!(clock.nsPerTick > 0)) return Timing.NoRate;
  const start = ticksSince(words, at, (run.base ??= { low: words[at], high: words[at + 1] }));
  spans.durationNs[i] = ticks * clock.nsPerTick;
  spans.startNs[i] = clock.toNs(start);
  spans.endNs[i] = clock.toNs(start + ticks);
  if (outlastsSession(device, spans.startNs[i], spans.endNs[i])) return Timing.Future;
  return clock.aligned ? Timing.Mapped : Timing.DurationOnly;
}

const endsBeforeSubmit = (spans: Spans, i: number, { device }: Queue): boolean =>
  spans.endNs[i] + SKEW_NS + device.clock.uncertaintyNs(spans.submitNs[i], spans.submitNs[i]) <
  spans.submitNs[i];

/** Whether the sample at `words[at]` lasted longer than the host waited for it, as no launch can. */
const outlastsWait = (words: Uint32Array, at: number, ns: number): boolean =>
  !isZero(words, at + SampleWord.completionNs) &&
  ns > 1.01 * nsBetween(words, at + SampleWord.enqueueNs, at + SampleWord.completionNs) + SKEW_NS;

/** One chunk, as the passes and exporters get it. It and its spans last until the next one. */
export interface DecodedChunk {
  chunk: Chunk;
  process: Process;
  /** Its records, selected or not. */
  columns: Columns;
  /** The selected events, if the chunk's type has durations. */
  spans: Spans | undefined;
  /** Those of `spans` that are kernels, if any are. */
  kernels: Spans | undefined;
}

export class SpanDecoder {
  /** How many dispatches, selected or not, had each `Timing` from `NoRate` on. */
  readonly dispatchTimings = new Float64Array(Timing.OtherFlaw + 1);
  private readonly columns: Columns;
  private readonly spans: Spans;
  private readonly hostKernels: Spans;
  private readonly shortcuts: DispatchShortcuts | undefined;
  private readonly operationSymbols: (number | undefined)[] = [];

  /** Without `inArena` it needs no WebAssembly, is several times slower, and serves few passes. */
  constructor(
    private readonly scopes: Scopes,
    private readonly selector: Selector,
    inArena: boolean,
    /** Supplies the submit times that events do not carry themselves. */
    private readonly submissions?: Submissions,
  ) {
    const arena = inArena ? scopes.arena : undefined;
    [this.spans, this.hostKernels] = [new Spans(arena), new Spans(arena)];
    this.columns = new Columns(scopes);
    this.shortcuts = arena && new DispatchShortcuts(scopes);
  }

  decode(chunk: Chunk, process: Process): DecodedChunk {
    const { columns } = this;
    columns.load(chunk.payload);
    const spans = this.spansOf(chunk, process);
    if (spans && chunk.type !== 'queue-device-events' && chunk.type !== 'launch-samples')
      this.submissions?.complete(spans, process, chunk.type === 'host-execution-events');
    return { chunk, process, columns, spans, kernels: spans && this.kernelsOf(chunk, spans) };
  }

  /** A chunk that another reading decodes. */
  passOver(chunk: Chunk, process: Process): DecodedChunk {
    const { columns } = this;
    columns.load(chunk.payload);
    return { chunk, process, columns, spans: undefined, kernels: undefined };
  }

  private kernelsOf({ type }: Chunk, spans: Spans): Spans | undefined {
    if (type === 'queue-device-events' || spans.count === 0) return undefined;
    if (type !== 'host-execution-events') return spans;
    const kernels = spans.filter((i) => isKernel(spans.words, spans.record[i]), this.hostKernels);
    return kernels.count > 0 ? kernels : undefined;
  }

  private spansOf(chunk: Chunk, process: Process): Spans | undefined {
    const { spans, selector, scopes } = this;
    if (chunk.type === 'dispatch-events') this.dispatches(process, chunk);
    else if (chunk.type === 'queue-device-events') this.operations(process, this.begin(chunk));
    else if (chunk.type === 'host-execution-events') this.executions(process, this.begin(chunk));
    else if (chunk.type === 'launch-samples') this.samples(process, this.begin(chunk));
    else return undefined;
    if (!selector.narrow) return spans;
    return spans.filter(
      (i) =>
        selector.hasTime(spans.timing[i] === +Timing.Mapped ? spans.startNs[i] : NaN) &&
        selector.hasDevice(scopes.queues[spans.queue[i]].device.number) &&
        selector.hasSymbol(Math.floor(spans.kernel[i] / 3)),
    );
  }

  /** Call when a live session's clocks have been fitted anew, or its queues forgotten. */
  forgetShortcuts(): void {
    this.shortcuts?.forget();
  }

  /** Makes room for a chunk's spans, and returns its stride in words. */
  private begin({ payload }: Chunk): number {
    this.spans.reset(payload, this.columns);
    return payload.stride >>> 2;
  }

  private dispatches(process: Process, chunk: Chunk): void {
    const { spans, shortcuts, columns, dispatchTimings } = this;
    const step = this.begin(chunk);
    const { count, timing } = spans;
    if (count === 0) return;
    if (shortcuts) {
      const decode = (i: number): Queue =>
        this.dispatch(process, i, columns.record(i, dispatchWords), 0);
      shortcuts.run(spans, columns, process, decode);
    } else for (let i = 0; i < count; i++) this.dispatch(process, i, spans.words, i * step);
    for (let i = spans.timedUntil(); i < count; i++) dispatchTimings[timing[i]]++;
  }

  /** Decodes the dispatch at `words[at]` with no shortcut, and returns its queue. */
  private dispatch(process: Process, i: number, words: Uint32Array, at: number): Queue {
    const { spans } = this;
    const { endNs, submitNs } = spans;
    const source = words[at + DispatchWord.source] & 0xffff;
    const flaw = words[at + DispatchWord.source] >>> 16;
    const index = source === TIMING_SOURCE.dispatch ? DISPATCH : EVENTS;
    const deviceWord = words[at + DispatchWord.device];
    const queue = this.scopes.queue(process, deviceWord, words[at + DispatchWord.queue], index);
    spans.queue[i] = queue.index;
    spans.kernel[i] = kernelId(
      this.scopes.symbolAt(process, words, at + DispatchWord.executableId),
      index,
    );
    const submit = at + DispatchWord.submitTimeNs;
    submitNs[i] = isZero(words, submit) ? NaN : nsSince(words, submit, process.session.origin);
    let timing = flaw
      ? flawTiming(flaw)
      : timeTicks(spans, i, words, at + DispatchWord.startTick, queue.device);
    if (timing === Timing.Mapped && endNs[i] < submitNs[i] && endsBeforeSubmit(spans, i, queue)) {
      timing = Timing.Stale;
    }
    spans.setTiming(i, timing);
    return queue;
  }

  private operations(process: Process, step: number): void {
    const { spans, scopes } = this;
    const { words } = spans;
    for (let i = 0, at = 0; i < spans.count; i++, at += step) {
      const deviceWord = words[at + OperationWord.device];
      const queue = scopes.queue(process, deviceWord, words[at + OperationWord.queue], DISPATCH);
      spans.queue[i] = queue.index;
      spans.kernel[i] = kernelId(this.operationSymbol(words[at + OperationWord.type]), DISPATCH);
      spans.submitNs[i] = NaN;
      spans.setTiming(i, timeTicks(spans, i, words, at + OperationWord.startTick, queue.device));
    }
  }

  private executions(process: Process, step: number): void {
    const { spans, scopes } = this;
    const { words } = spans;
    for (let i = 0, at = 0; i < spans.count; i++, at += step) {
      const deviceWord = words[at + HostWord.device];
      const named = isKernel(words, at) || !isZero(words, at + HostWord.executableId);
      const symbol = named
        ? this.scopes.symbolAt(process, words, at + HostWord.executableId)
        : this.operationSymbol(words[at + HostWord.type]);
      spans.queue[i] = scopes.queue(process, deviceWord, words[at + HostWord.queue], HOST).index;
      spans.kernel[i] = kernelId(symbol, HOST);
      spans.submitNs[i] = NaN;
      spans.startNs[i] = nsSince(words, at + HostWord.startNs, process.session.origin);
      spans.endNs[i] = nsSince(words, at + HostWord.endNs, process.session.origin);
      spans.durationNs[i] = difference(words, at + HostWord.startNs, at + HostWord.endNs);
      const reversed = spans.durationNs[i] < 0 || spans.endNs[i] < spans.startNs[i];
      if (isZero(words, at + HostWord.endNs)) spans.setTiming(i, Timing.Zero);
      else spans.setTiming(i, reversed ? Timing.Reversed : Timing.Mapped);
    }
  }

  /** Events do not say when a launch ran, so it is put at the earliest time that it could have. */
  private samples(process: Process, step: number): void {
    const { spans, scopes } = this;
    const { words } = spans;
    for (let i = 0, at = 0; i < spans.count; i++, at += step) {
      const [device, queue] = [words[at + SampleWord.device], words[at + SampleWord.queue]];
      const low = at + SampleWord.durationNs;
      const ns = (words[low + 1] | 0) * 2 ** 32 + words[low];
      spans.record[i] = at;
      spans.queue[i] = scopes.queue(process, device, queue, EVENTS).index;
      spans.kernel[i] = kernelId(
        this.scopes.symbolAt(process, words, at + SampleWord.executableId),
        EVENTS,
      );
      spans.submitNs[i] = NaN;
      spans.startNs[i] = nsSince(words, at + SampleWord.enqueueNs, process.session.origin);
      spans.endNs[i] = spans.startNs[i] + (spans.durationNs[i] = ns);
      const flawed = words[at + SampleWord.flaw] !== LAUNCH_FLAW.none;
      if (flawed || outlastsWait(words, at, ns)) spans.setTiming(i, Timing.OtherFlaw);
      else spans.setTiming(i, ns > 0 ? Timing.Mapped : ns < 0 ? Timing.Reversed : Timing.Zero);
    }
  }

  private operationSymbol(type: number): number {
    const known = Math.min(type, OPERATION_NAMES.length);
    return (this.operationSymbols[known] ??= this.scopes.symbols.intern(
      `(${operationName(known)})`,
    ));
  }
}
