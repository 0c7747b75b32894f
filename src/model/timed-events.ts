// Timed events as objects, for exporters:
//
//   const timeline = await Timeline.open(source, options);
//   for await (const step of timeline.steps()) {
//     for (const event of timedEvents(timeline, step)) ...
//   }
import {
  DispatchEventWord as DispatchWord,
  HostExecutionEventWord as HostWord,
  LaunchSampleWord as SampleWord,
  QueueDeviceEventWord as OperationWord,
} from '../format/generated/words.js';
import type { Queue } from './scopes.js';
import { INVALID_REASONS, operationName, Timing, type InvalidReason } from './spans.js';
import { kernelOf, type Kernel } from './symbols.js';
import type { Step, Timeline } from './timeline.js';
import { unsignedAt } from '../format/words.js';

/** A dispatch, a host execution, or a queue operation that the device timed. */
export interface TimedEvent extends Kernel {
  /** Its record's place in the step's chunk, for `decodeRecords`. */
  index: number;
  /** `dispatch`, or another queue event type. */
  type: string;
  /** Leads to its device, process and session. */
  queue: Queue;
  eventId: bigint;
  submissionId: bigint;
  threadId: number;
  /** The name of its innermost range. */
  range: string | null;
  invalid: InvalidReason | null;
  /**
   * On its own host's clock; null if it is invalid or no mapping exists. Subtract the session's
   * `originNs` to line up several hosts.
   */
  startNs: bigint | null;
  endNs: bigint | null;
  uncertaintyNs: number | null;
  /** May be known where host times are not. */
  durationNs: number | null;
  /** Null on the host, and for a launch sample. */
  startTick: bigint | null;
  endTick: bigint | null;
}

interface Words {
  eventId: number;
  submissionId?: number;
  threadId: number;
  /** The word of the start time or tick. The end comes right after it. */
  start: number;
  type?: number;
  rangeId?: number;
}

const WORDS: Record<string, Words> = {
  'dispatch-events': {
    eventId: DispatchWord.eventId,
    submissionId: DispatchWord.submissionId,
    threadId: DispatchWord.threadId,
    start: DispatchWord.startTick,
    rangeId: DispatchWord.rangeId,
  },
  'host-execution-events': {
    eventId: HostWord.eventId,
    submissionId: HostWord.submissionId,
    threadId: HostWord.threadId,
    start: HostWord.startNs,
    type: HostWord.type,
    rangeId: HostWord.rangeId,
  },
  'launch-samples': {
    eventId: SampleWord.eventId,
    threadId: SampleWord.threadId,
    start: SampleWord.enqueueNs,
    rangeId: SampleWord.rangeId,
  },
  'queue-device-events': {
    eventId: OperationWord.eventId,
    submissionId: OperationWord.submissionId,
    threadId: OperationWord.threadId,
    start: OperationWord.startTick,
    type: OperationWord.type,
  },
};

/** The selected events of a step, in record order. They may be kept. */
export function* timedEvents(timeline: Timeline, step: Step): Generator<TimedEvent, void> {
  const { chunk, process, spans } = step;
  if (!spans) return;
  const { words } = spans;
  const word = WORDS[chunk.type];
  const isSample = chunk.type === 'launch-samples';
  const hostTime = (ns: number): bigint => process.session.originNs + BigInt(Math.round(ns));
  for (let i = 0; i < spans.count; i++) {
    const at = spans.record[i];
    const timing: Timing = spans.timing[i];
    const queue = timeline.scopes.queues[spans.queue[i]];
    const { name, symbol, source } = kernelOf(timeline.scopes.symbols, spans.kernel[i]);
    const [start, end] = [
      unsignedAt(words, at + word.start),
      unsignedAt(words, at + word.start + 2),
    ];
    const range = word.rangeId && timeline.ranges.at(process, words, at + word.rangeId);
    const event: TimedEvent = {
      name,
      symbol,
      source,
      index: (at * 4) / chunk.payload.stride,
      type: word.type ? operationName(words[at + word.type]) : 'dispatch',
      queue,
      eventId: unsignedAt(words, at + word.eventId),
      submissionId: word.submissionId ? unsignedAt(words, at + word.submissionId) : 0n,
      threadId: words[at + word.threadId],
      range: range ? range.name : null,
      invalid: timing >= Timing.Zero ? INVALID_REASONS[timing - Timing.Zero] : null,
      startNs: null,
      endNs: null,
      uncertaintyNs: null,
      durationNs: timing <= Timing.DurationOnly ? Math.round(spans.durationNs[i]) : null,
      startTick: source === 'host' || isSample ? null : start,
      endTick: source === 'host' || isSample ? null : end,
    };
    if (timing === Timing.Mapped && source === 'host') {
      event.startNs = BigInt.asIntN(64, start);
      event.endNs = BigInt.asIntN(64, end);
      event.uncertaintyNs = 0;
    } else if (timing === Timing.Mapped && isSample) {
      // A sample is placed at its enqueue time, and may have run at any time until the host saw it end.
      event.startNs = BigInt.asIntN(64, start);
      event.endNs = event.startNs + BigInt(spans.durationNs[i]);
      event.uncertaintyNs = Math.max(0, Number(BigInt.asIntN(64, end) - event.endNs));
    } else if (timing === Timing.Mapped) {
      event.startNs = hostTime(spans.startNs[i]);
      event.endNs = hostTime(spans.endNs[i]);
      event.uncertaintyNs = queue.device.clock.uncertaintyNs(spans.startNs[i], spans.endNs[i]);
    }
    yield event;
  }
}
