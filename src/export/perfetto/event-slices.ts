// Kernels, copies and host executions as slices, with arrows from their calls or submissions.
import { ensure } from '../../base/maps.js';
import type { Namer } from '../../base/short-name.js';
import { optional, type Queue } from '../../model/scopes.js';
import { operationName } from '../../model/spans.js';
import { timedEvents, type Extent, type TimedEvent } from '../../model/timed-events.js';
import type { Step, Timeline } from '../../model/timeline.js';
import { nsSince, unsignedAt, wordsOf } from '../../format/words.js';
import {
  DispatchEventWord as Dispatch,
  QueueEventWord as Submit,
} from '../../format/generated/words.js';
import type { LaunchSample } from '../../format/generated/records.js';
import { decodeRecords } from '../../format/record-codec.js';
import type { CallSlices } from './call-slices.js';
import type { Lanes } from './lanes.js';
import type { Details, TraceWriter } from './trace-writer.js';
import type { Tracks } from './tracks.js';

const SUFFIXES = { dispatch: '', events: ' (timed by events)', host: ' (host)' };

const MAX_EXTENTS = 1 << 12;
/** Most extents have one dimension. A text that was made before is quicker to intern. */
const lineTexts = new Map<number, string>();

function extentText(extent: Extent | null): string | null {
  if (!extent || extent[1] !== 1 || extent[2] !== 1) return extent && extent.join('x');
  if (lineTexts.size === MAX_EXTENTS) lineTexts.clear();
  return ensure(lineTexts, extent[0], () => extent.join('x'));
}

/** `dispatch` is where a dispatch's record starts in `words`: it has more than `TimedEvent`. */
const eventDetails = (event: TimedEvent, words: Uint32Array, dispatch: number | null): Details => ({
  workgroups: extentText(event.grid),
  workgroup_size: extentText(event.workgroup),
  bytes: event.bytes || null,
  direction: event.direction,
  // A stream's track does not name the queue.
  queue: event.stream === null ? null : event.queue.number,
  graph: event.graph,
  graph_node: event.graphNode,
  event_id: event.eventId || null,
  submission_id: event.submissionId || null,
  correlation_id: event.correlationId || null,
  call_id: event.callId || null,
  range: event.range,
  uncertainty_ns: event.uncertaintyNs || null,
  group_segment_bytes: (dispatch !== null && words[dispatch + Dispatch.groupSegmentBytes]) || null,
  private_segment_bytes:
    (dispatch !== null && words[dispatch + Dispatch.privateSegmentBytes]) || null,
});

const sampleDetails = (sample: LaunchSample): Details => ({
  source: 'events',
  timing: 'an upper bound, drawn from when it was enqueued',
  empty_pair_ns: sample.emptyPairNs || null,
  backend: sample.backend || null,
  phase: sample.phase || null,
  static_shared_bytes: sample.staticSharedBytes,
  dynamic_shared_bytes: sample.dynamicSharedBytes,
  registers: sample.registers,
  private_bytes: sample.privateBytes,
  max_threads: sample.maxThreads,
  occupancy_blocks: sample.occupancyBlocks,
});

export class EventSlices {
  /** Tracks that were looked up before, by queue. */
  private readonly submitters: number[] = [];
  /** The same for slices: by queue, then by stream. */
  private readonly lanes: Map<number | null, Lanes>[] = [];
  private flows = 0;

  constructor(
    private readonly trace: TraceWriter,
    private readonly tracks: Tracks,
    private readonly timeline: Timeline,
    private readonly calls: CallSlices,
    private readonly shown: Namer,
  ) {}

  /** Returns how many selected events were left out, for want of a valid time on the host clock. */
  addSpans(step: Step): number {
    const { trace } = this;
    const { chunk, process, spans } = step;
    if (!spans) return 0;
    const isOperation = chunk.type === 'queue-device-events';
    const samples =
      chunk.type === 'launch-samples' ? decodeRecords(chunk.type, chunk.payload) : undefined;
    let [i, leftOut] = [-1, 0];
    for (const event of timedEvents(this.timeline, step)) {
      const at = spans.record[++i];
      const submitNs = spans.submitNs[i];
      const startNs = event.startNs === null ? NaN : Math.round(spans.startNs[i]);
      const endNs = Math.round(spans.endNs[i]);
      if (!trace.holds(startNs) || !trace.holds(endNs)) {
        leftOut++;
        continue;
      }
      const ends = event.callId || trace.holds(submitNs) ? ++this.flows : 0;
      if (ends) {
        const track = trace.holds(submitNs) ? this.submitter(event.queue, event.threadId) : 0;
        this.calls.startArrow(process, event.callId, { flow: ends, track, submitNs });
      }
      const details = eventDetails(
        event,
        spans.words,
        chunk.type === 'dispatch-events' ? at : null,
      );
      if (samples) Object.assign(details, sampleDetails(samples[event.index]));
      const lanes = this.lanesOf(event, isOperation);
      const name = this.shown(event.name);
      trace.slice(lanes.place(startNs, endNs), name, startNs, endNs, details, { ends });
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

  private lanesOf({ queue, stream, source, threadId }: TimedEvent, isOperation: boolean): Lanes {
    const { tracks } = this;
    if (source === 'host' && threadId !== 0) {
      return tracks.lanesOf(tracks.thread(queue.process, threadId), 'host execution');
    }
    // A stream runs its copies in turn with its kernels, so they share its track.
    const suffix = isOperation && stream === null ? ' operations' : SUFFIXES[source];
    const byStream = (this.lanes[2 * queue.index + Number(isOperation)] ??= new Map());
    return ensure(byStream, stream, () => tracks.lanesOf(...this.rowOf(queue, suffix, stream)));
  }

  private rowOf(queue: Queue, suffix: string, stream?: number | null): [number, string] {
    const [parent, name] = this.tracks.queue(queue, stream);
    return [parent, name + suffix];
  }
}
