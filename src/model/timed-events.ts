// Timed events as objects, for exporters:
//
//   const timeline = await Timeline.open(source, options);
//   for await (const decoded of timeline.chunks()) {
//     for (const event of timedEvents(timeline, decoded)) ...
//   }
import {
  DispatchEventWord as DispatchWord,
  HostExecutionEventWord as HostWord,
  LaunchSampleWord as SampleWord,
  QueueDeviceEventWord as OperationWord,
} from '../format/generated/words.js';
import { COPY_DIRECTION } from '../format/generated/layouts.js';
import type { ChunkType } from '../format/generated/records.js';
import type { RangePath } from './ranges.js';
import { streamOf, type Queue } from './scopes.js';
import { INVALID_REASONS, operationName, Timing, type InvalidReason, type Spans } from './spans.js';
import { kernelOf, type Kernel } from './symbols.js';
import type { DecodedChunk, Timeline } from './timeline.js';
import { isZero, nsBetween, unsignedAt } from '../format/words.js';

export type Extent = [x: number, y: number, z: number];

const DIRECTIONS = Object.keys(COPY_DIRECTION);
/** The name for a record's `direction` field, such as `host-to-device`. */
export const directionOf = (word: number): string | null =>
  word === 0 ? null : (DIRECTIONS[word] ?? null);

/** A dispatch, a host execution, or a queue operation that the device timed. */
export interface TimedEvent extends Kernel {
  /** Its record's place in its chunk, for `decodeRecords`. */
  index: number;
  /** `dispatch`, or another queue event type. */
  type: string;
  /** Leads to its device, process and session. */
  queue: Queue;
  /** Each id is 0 if there is none. */
  eventId: bigint;
  submissionId: bigint;
  correlationId: bigint;
  callId: bigint;
  rangeId: bigint;
  threadId: number;
  /** The name of its innermost range, and where that range lay when the event was submitted. */
  range: string | null;
  rangePath: RangePath | undefined;
  /** In workgroups. */
  grid: Extent | null;
  workgroup: Extent | null;
  stream: number | null;
  graph: number | null;
  graphNode: number | null;
  /** Set for a copy, and for a kernel that the runtime ran to make one. */
  direction: string | null;
  /** What an operation moved; 0 if unknown. */
  bytes: bigint;
  invalid: InvalidReason | null;
  /**
   * On its own host's clock; null if it is invalid or no mapping exists. Subtract the session's
   * `originNs` to line up several hosts.
   */
  startNs: bigint | null;
  endNs: bigint | null;
  uncertaintyNs: number | null;
  /** When the host submitted it, on the same clock. */
  submitNs: bigint | null;
  /** May be known where host times are not. */
  durationNs: number | null;
  /** Null on the host, and for a launch sample. */
  startTick: bigint | null;
  endTick: bigint | null;
}

/** Where a type of record has each field; 0 if it has none. Only an id or a start lies at word 0. */
export interface TimedWords {
  eventId: number;
  threadId: number;
  /** The word of the start time or tick. The end comes right after it. */
  start: number;
  submissionId: number;
  correlationId: number;
  callId: number;
  rangeId: number;
  type: number;
  grid: number;
  workgroup: number;
  streamKey: number;
  /** The node comes right after it. */
  graph: number;
  direction: number;
  bytes: number;
}

const wordsWith = (given: Partial<TimedWords>): TimedWords => ({
  ...{ eventId: 0, threadId: 0, start: 0, submissionId: 0, correlationId: 0, callId: 0 },
  ...{ rangeId: 0, type: 0, grid: 0, workgroup: 0, streamKey: 0, graph: 0, direction: 0, bytes: 0 },
  ...given,
});

export const TIMED_WORDS: Record<string, TimedWords> = {
  'dispatch-events': wordsWith({
    eventId: DispatchWord.eventId,
    threadId: DispatchWord.threadId,
    start: DispatchWord.startTick,
    submissionId: DispatchWord.submissionId,
    correlationId: DispatchWord.correlationId,
    callId: DispatchWord.callId,
    rangeId: DispatchWord.rangeId,
    grid: DispatchWord.workgroupCount,
    workgroup: DispatchWord.workgroupSize,
    streamKey: DispatchWord.streamKey,
    graph: DispatchWord.graph,
    direction: DispatchWord.direction,
  }),
  'host-execution-events': wordsWith({
    eventId: HostWord.eventId,
    threadId: HostWord.threadId,
    start: HostWord.startNs,
    submissionId: HostWord.submissionId,
    correlationId: HostWord.correlationId,
    rangeId: HostWord.rangeId,
    type: HostWord.type,
    grid: HostWord.workgroupCount,
    workgroup: HostWord.workgroupSize,
    bytes: HostWord.payloadLength,
  }),
  'launch-samples': wordsWith({
    eventId: SampleWord.eventId,
    threadId: SampleWord.threadId,
    start: SampleWord.enqueueNs,
    correlationId: SampleWord.correlationId,
    rangeId: SampleWord.rangeId,
    grid: SampleWord.workgroupCount,
    workgroup: SampleWord.workgroupSize,
  }),
  'queue-device-events': wordsWith({
    eventId: OperationWord.eventId,
    threadId: OperationWord.threadId,
    start: OperationWord.startTick,
    submissionId: OperationWord.submissionId,
    callId: OperationWord.callId,
    type: OperationWord.type,
    streamKey: OperationWord.streamKey,
    direction: OperationWord.direction,
    bytes: OperationWord.payloadLength,
  }),
};

/** The largest error of the start and end of span `i`, which is in a chunk of this type. */
export function uncertaintyOf(
  type: ChunkType,
  queue: Queue,
  spans: Spans,
  i: number,
): number | null {
  if (spans.timing[i] !== +Timing.Mapped || queue.process.session.facts.importedFrom) return null;
  if (type === 'host-execution-events') return 0;
  if (type !== 'launch-samples')
    return queue.device.clock.uncertaintyNs(spans.startNs[i], spans.endNs[i]);
  // A sample is placed at its enqueue time, and may have run at any time until the host saw it end.
  const start = spans.record[i] + SampleWord.enqueueNs;
  return Math.max(0, nsBetween(spans.words, start, start + 2) - spans.durationNs[i]);
}

/** The selected events of a chunk whose records pass `wanted`, in their order. They may be kept. */
export function* timedEvents(
  timeline: Timeline,
  decoded: DecodedChunk,
  wanted?: (decoded: DecodedChunk, words: Uint32Array, at: number) => boolean,
): Generator<TimedEvent, void> {
  const { chunk, process, spans } = decoded;
  if (!spans) return;
  const { words } = spans;
  const word = TIMED_WORDS[chunk.type];
  const isSample = chunk.type === 'launch-samples';
  const hostTime = (ns: number): bigint => process.session.originNs + BigInt(Math.round(ns));
  const longAt = (at: number, word: number): bigint =>
    word === 0 || isZero(words, at + word) ? 0n : unsignedAt(words, at + word);
  const extentAt = (at: number, word: number): Extent | null =>
    word && words[at + word]
      ? [words[at + word], words[at + word + 1], words[at + word + 2]]
      : null;
  for (let i = 0; i < spans.count; i++) {
    const at = spans.record[i];
    if (wanted?.(decoded, words, at) === false) continue;
    const timing: Timing = spans.timing[i];
    const queue = timeline.scopes.queues[spans.queue[i]];
    const { name, symbol, source } = kernelOf(timeline.scopes.symbols, spans.kernel[i]);
    const [start, end] = [
      unsignedAt(words, at + word.start),
      unsignedAt(words, at + word.start + 2),
    ];
    const submitNs = spans.submitNs[i];
    const citedNs = source === 'host' || isSample ? spans.startNs[i] : submitNs;
    const range = word.rangeId
      ? timeline.ranges.at(process, words, at + word.rangeId, citedNs)
      : undefined;
    const graph = word.graph && words[at + word.graph];
    const event: TimedEvent = {
      name,
      symbol,
      source,
      index: (at * 4) / chunk.payload.stride,
      type: word.type ? operationName(words[at + word.type]) : 'dispatch',
      queue,
      eventId: unsignedAt(words, at + word.eventId),
      submissionId: longAt(at, word.submissionId),
      correlationId: longAt(at, word.correlationId),
      callId: longAt(at, word.callId),
      rangeId: longAt(at, word.rangeId),
      threadId: words[at + word.threadId],
      range: range ? range.name : null,
      rangePath: range?.path,
      grid: extentAt(at, word.grid),
      workgroup: extentAt(at, word.workgroup),
      stream: streamOf(word.streamKey && words[at + word.streamKey]),
      graph: graph || null,
      graphNode: graph ? words[at + word.graph + 1] : null,
      direction: directionOf(word.direction && words[at + word.direction]),
      bytes: longAt(at, word.bytes),
      invalid: timing >= Timing.Zero ? INVALID_REASONS[timing - Timing.Zero] : null,
      startNs: null,
      endNs: null,
      uncertaintyNs: uncertaintyOf(chunk.type, queue, spans, i),
      submitNs: isSample
        ? BigInt.asIntN(64, start)
        : Number.isNaN(submitNs)
          ? null
          : hostTime(submitNs),
      durationNs: timing <= Timing.DurationOnly ? Math.round(spans.durationNs[i]) : null,
      startTick: source === 'host' || isSample ? null : start,
      endTick: source === 'host' || isSample ? null : end,
    };
    if (timing === Timing.Mapped && source === 'host') {
      event.startNs = BigInt.asIntN(64, start);
      event.endNs = BigInt.asIntN(64, end);
    } else if (timing === Timing.Mapped && isSample) {
      event.startNs = BigInt.asIntN(64, start);
      event.endNs = event.startNs + BigInt(spans.durationNs[i]);
    } else if (timing === Timing.Mapped) {
      event.startNs = hostTime(spans.startNs[i]);
      event.endNs = hostTime(spans.endNs[i]);
    }
    yield event;
  }
}
