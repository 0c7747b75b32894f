// Kernels, copies and host executions as slices, with arrows from their submissions.
import { optional, type Queue } from '../../model/scopes.js';
import { operationName } from '../../model/spans.js';
import { timedEvents, type TimedEvent } from '../../model/timed-events.js';
import type { Step, Timeline } from '../../model/timeline.js';
import { nsSince, unsignedAt, wordsOf } from '../../format/words.js';
import {
  DispatchEventWord as Dispatch,
  QueueDeviceEventWord as Operation,
  QueueEventWord as Submit,
} from '../../format/generated/words.js';
import type { LaunchSample } from '../../format/generated/records.js';
import { decodeRecords } from '../../format/record-codec.js';
import type { Lanes } from './lanes.js';
import type { Details, TraceWriter } from './trace-writer.js';
import type { Tracks } from './tracks.js';

const SUFFIXES = { dispatch: '', events: ' (timed by events)', host: ' (host)' };

/** What the record at `words[at]` holds that `TimedEvent` leaves out. */
function recordDetails(type: string, words: Uint32Array, at: number): Details {
  const id = (word: number): bigint | null => unsignedAt(words, at + word) || null;
  const shape = (word: number): string | null =>
    words[at + word] ? `${words[at + word]}x${words[at + word + 1]}x${words[at + word + 2]}` : null;
  if (type === 'queue-device-events') return { bytes: id(Operation.payloadLength) };
  if (type !== 'dispatch-events') return {};
  return {
    workgroups: shape(Dispatch.workgroupCount),
    workgroup_size: shape(Dispatch.workgroupSize),
    group_segment_bytes: words[at + Dispatch.groupSegmentBytes] || null,
    private_segment_bytes: words[at + Dispatch.privateSegmentBytes] || null,
    correlation_id: id(Dispatch.correlationId),
  };
}

const sampleDetails = (sample: LaunchSample): Details => ({
  source: 'events',
  timing: 'an upper bound, drawn from when it was enqueued',
  empty_pair_ns: sample.emptyPairNs || null,
  backend: sample.backend || null,
  phase: sample.phase || null,
  workgroups: sample.workgroupCount.join('x'),
  workgroup_size: sample.workgroupSize.join('x'),
  static_shared_bytes: sample.staticSharedBytes,
  dynamic_shared_bytes: sample.dynamicSharedBytes,
  registers: sample.registers,
  private_bytes: sample.privateBytes,
  max_threads: sample.maxThreads,
  occupancy_blocks: sample.occupancyBlocks,
  correlation_id: sample.correlationId || null,
});

export class EventSlices {
  /** Tracks that were looked up before, by queue. */
  private readonly submitters: number[] = [];
  private readonly lanes: Lanes[] = [];
  private flows = 0;

  constructor(
    private readonly trace: TraceWriter,
    private readonly tracks: Tracks,
    private readonly timeline: Timeline,
  ) {}

  /** Returns how many selected events were left out, for want of a valid time on the host clock. */
  addSpans(step: Step): number {
    const { trace } = this;
    const { chunk, process, spans } = step;
    if (!spans) return 0;
    const isOperation = chunk.type === 'queue-device-events';
    const samples =
      chunk.type === 'launch-samples' ? decodeRecords(chunk.type, chunk.payload) : undefined;
    const { originNs } = process.session;
    let [i, leftOut] = [-1, 0];
    for (const event of timedEvents(this.timeline, step)) {
      const [at, submitNs] = [spans.record[++i], spans.submitNs[i]];
      const since = (ns: bigint | null): number => (ns === null ? NaN : Number(ns - originNs));
      const [startNs, endNs] = [since(event.startNs), since(event.endNs)];
      if (!trace.holds(startNs) || !trace.holds(endNs)) {
        leftOut++;
        continue;
      }
      const flow = trace.holds(submitNs) ? ++this.flows : 0;
      if (flow)
        trace.instant(this.submitter(event.queue, event.threadId), 'submit', submitNs, {}, flow);
      const details = Object.assign(
        samples ? sampleDetails(samples[event.index]) : recordDetails(chunk.type, spans.words, at),
        {
          event_id: event.eventId || null,
          submission_id: event.submissionId || null,
          range: event.range,
          uncertainty_ns: event.uncertaintyNs ? Math.ceil(event.uncertaintyNs) : null,
        },
      );
      const lanes = this.lanesOf(event, isOperation);
      trace.slice(lanes.place(startNs, endNs), event.name, startNs, endNs, details, flow);
    }
    return leftOut;
  }

  addQueueEvents({ chunk, process }: Step): void {
    const { scopes, selector } = this.timeline;
    const { words, step, end } = wordsOf(chunk.payload);
    for (let at = 0; at < end; at += step) {
      const ns = nsSince(words, at + Submit.hostTimeNs, process.session.origin);
      const device = words[at + Submit.device];
      if (!selector.hasTime(ns) || !selector.hasDevice(optional(device))) continue;
      const queue = scopes.queue(process, device, words[at + Submit.queue], 0);
      const track = this.submitter(queue, words[at + Submit.threadId]);
      this.trace.instant(track, `queue ${operationName(words[at + Submit.type])}`, ns, {
        device: queue.device.number,
        queue: queue.number,
        submission_id: unsignedAt(words, at + Submit.submissionId) || null,
        bytes: unsignedAt(words, at + Submit.payloadLength) || null,
      });
    }
  }

  /** The submitting thread's track, or one beside the queue if the thread is unknown. */
  private submitter(queue: Queue, threadId: number): number {
    if (threadId !== 0) return this.tracks.thread(queue.process, threadId);
    return (this.submitters[queue.index] ??= this.tracks.child(
      ...this.rowOf(queue, ' submissions'),
    ));
  }

  private lanesOf({ queue, source, threadId }: TimedEvent, isOperation: boolean): Lanes {
    const { tracks } = this;
    if (source === 'host' && threadId !== 0) {
      return tracks.lanesOf(tracks.thread(queue.process, threadId), 'host execution');
    }
    const suffix = isOperation ? ' operations' : SUFFIXES[source];
    const slot = 2 * queue.index + Number(isOperation);
    return (this.lanes[slot] ??= tracks.lanesOf(...this.rowOf(queue, suffix)));
  }

  private rowOf(queue: Queue, suffix: string): [number, string] {
    const [parent, name] = this.tracks.queue(queue);
    return [parent, name + suffix];
  }
}
