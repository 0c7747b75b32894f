// Kernels, copies and host executions as slices, with arrows from their calls or submissions.
// They are drawn straight from a chunk's words: test/bench/export.js measures this path.
import { ensure } from '../../base/maps.js';
import type { Namer } from '../../base/short-name.js';
import { optional, streamOf, type Queue } from '../../model/scopes.js';
import { operationName, Timing } from '../../model/spans.js';
import { kernelOf, type Kernel } from '../../model/symbols.js';
import { directionOf, TIMED_WORDS, uncertaintyOf } from '../../model/timed-events.js';
import type { DecodedChunk, Timeline } from '../../model/timeline.js';
import { keyAt, nsSince, wordsOf } from '../../format/words.js';
import {
  DispatchEventWord as Dispatch,
  QueueEventWord as Submit,
} from '../../format/generated/words.js';
import type { LaunchSample } from '../../format/generated/records.js';
import { decodeRecords } from '../../format/record-codec.js';
import type { CallSlices } from './call-slices.js';
import type { Lanes } from './lanes.js';
import { detailKeys, type Details, type TraceWriter } from './trace-writer.js';
import type { Tracks } from './tracks.js';

const SUFFIXES = { dispatch: '', events: ' (timed by events)', host: ' (host)' };

const MAX_EXTENTS = 1 << 12;
/** Most extents have one dimension. A text that was made before is quicker to intern. */
const lineTexts = new Map<number, string>();

/**
 * A grid or workgroup of the record at `at`, as text. A `word` of 0 means that its type has no such
 * field.
 */
function extentText(words: Uint32Array, at: number, word: number): string | null {
  const x = word && words[at + word];
  if (x === 0) return null;
  const y = words[at + word + 1];
  const z = words[at + word + 2];
  if (y !== 1 || z !== 1) return `${x}x${y}x${z}`;
  if (lineTexts.size === MAX_EXTENTS) lineTexts.clear();
  let text = lineTexts.get(x);
  if (!text) lineTexts.set(x, (text = `${x}x1x1`));
  return text;
}

/** A 64-bit field of the record at `at`. Null if it is 0, or if `word` is. */
const longAt = (words: Uint32Array, at: number, word: number): number | bigint | null =>
  (word && keyAt(words, at + word)) || null;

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
  /** With the names that are shown, by the index of each kernel. */
  private readonly kernels: Kernel[] = [];
  private readonly queueEventNames = new Map<number, string>();
  private flows = 0;
  private readonly keys = detailKeys(
    'workgroups',
    'workgroup_size',
    'bytes',
    'direction',
    'queue',
    'graph',
    'graph_node',
    'event_id',
    'submission_id',
    'correlation_id',
    'call_id',
    'range',
    'uncertainty_ns',
    'group_segment_bytes',
    'private_segment_bytes',
    'device',
  );

  constructor(
    private readonly trace: TraceWriter,
    private readonly tracks: Tracks,
    private readonly timeline: Timeline,
    private readonly calls: CallSlices,
    private readonly shown: Namer,
  ) {}

  /** Returns how many selected events were left out, for want of a valid time on the host clock. */
  addSpans(decoded: DecodedChunk): number {
    const { trace, keys } = this;
    const { scopes, ranges } = this.timeline;
    const { chunk, process, spans } = decoded;
    if (!spans) return 0;
    const { type } = chunk;
    const [{ words }, word] = [spans, TIMED_WORDS[type]];
    const isOperation = type === 'queue-device-events';
    const isDispatch = type === 'dispatch-events';
    const samples = type === 'launch-samples' ? decodeRecords(type, chunk.payload) : undefined;
    let leftOut = 0;
    for (let i = 0; i < spans.count; i++) {
      const at = spans.record[i];
      const submitNs = spans.submitNs[i];
      const startNs = Math.round(spans.startNs[i]);
      const endNs = Math.round(spans.endNs[i]);
      if (spans.timing[i] !== +Timing.Mapped || !trace.holds(startNs) || !trace.holds(endNs)) {
        leftOut++;
        continue;
      }
      const queue = scopes.queues[spans.queue[i]];
      const { name, source } = this.kernels[spans.kernel[i]] ?? this.nameKernel(spans.kernel[i]);
      const threadId = words[at + word.threadId];
      const stream = streamOf(word.streamKey && words[at + word.streamKey]);
      const graph = word.graph && words[at + word.graph];
      const callId = longAt(words, at, word.callId);
      const citedNs = isDispatch ? submitNs : spans.startNs[i];
      const range = word.rangeId ? ranges.at(process, words, at + word.rangeId, citedNs) : null;
      const flow = callId || trace.holds(submitNs) ? ++this.flows : 0;
      if (flow) {
        const track = trace.holds(submitNs) ? this.submitter(queue, threadId) : 0;
        this.calls.startArrow(process, callId ?? 0, { flow, track, submitNs });
      }
      const lanes =
        source === 'host' && threadId !== 0
          ? this.tracks.lanesOf(this.tracks.thread(process, threadId), 'host execution')
          : this.lanesOf(queue, stream, source, isOperation);
      const track = lanes.place(startNs, endNs);
      trace.openSlice(track, name, startNs);
      if (flow) trace.endArrow(flow);
      trace
        .detail(keys.workgroups, extentText(words, at, word.grid))
        .detail(keys.workgroup_size, extentText(words, at, word.workgroup))
        .detail(keys.bytes, longAt(words, at, word.bytes))
        .detail(keys.direction, directionOf(word.direction && words[at + word.direction]))
        // A stream's track does not name the queue.
        .detail(keys.queue, stream === null ? null : queue.number)
        .detail(keys.graph, graph || null)
        .detail(keys.graph_node, graph ? words[at + word.graph + 1] : null)
        .detail(keys.event_id, keyAt(words, at + word.eventId) || null)
        .detail(keys.submission_id, longAt(words, at, word.submissionId))
        .detail(keys.correlation_id, longAt(words, at, word.correlationId))
        .detail(keys.call_id, callId)
        .detail(keys.range, range?.name ?? null)
        .detail(keys.uncertainty_ns, uncertaintyOf(type, queue, spans, i) || null);
      if (isDispatch) {
        trace.detail(keys.group_segment_bytes, words[at + Dispatch.groupSegmentBytes] || null);
        trace.detail(keys.private_segment_bytes, words[at + Dispatch.privateSegmentBytes] || null);
      }
      if (samples) trace.details(sampleDetails(samples[(at * 4) / chunk.payload.stride]));
      trace.closeSlice(track, endNs);
    }
    return leftOut;
  }

  addQueueEvents({ chunk, process }: DecodedChunk): void {
    const { keys } = this;
    const { scopes, selector } = this.timeline;
    const { words, step, end } = wordsOf(chunk.payload);
    for (let at = 0; at < end; at += step) {
      const ns = nsSince(words, at + Submit.hostTimeNs, process.session.origin);
      const device = words[at + Submit.device];
      if (!selector.hasTime(ns) || !selector.hasDevice(optional(device))) continue;
      const queue = scopes.queue(process, device, words[at + Submit.queue], 0);
      const track = this.submitter(queue, words[at + Submit.threadId]);
      const type = words[at + Submit.type];
      if (!this.trace.holds(ns)) continue;
      this.trace
        .openInstant(
          track,
          ensure(this.queueEventNames, type, () => `queue ${operationName(type)}`),
          ns,
        )
        .detail(keys.device, queue.device.number)
        .detail(keys.queue, queue.number)
        .detail(keys.submission_id, longAt(words, at, Submit.submissionId))
        .detail(keys.bytes, longAt(words, at, Submit.payloadLength))
        .close();
    }
  }

  private nameKernel(index: number): Kernel {
    const kernel = kernelOf(this.timeline.scopes.symbols, index);
    return (this.kernels[index] = { ...kernel, name: this.shown(kernel.name) });
  }

  /** The submitting thread's track, or one beside the queue if the thread is unknown. */
  private submitter(queue: Queue, threadId: number): number {
    if (threadId !== 0) return this.tracks.thread(queue.process, threadId);
    return (this.submitters[queue.index] ??= this.tracks.child(
      ...this.rowOf(queue, ' submissions'),
    ));
  }

  private lanesOf(
    queue: Queue,
    stream: number | null,
    source: Kernel['source'],
    isOperation: boolean,
  ): Lanes {
    const byStream = (this.lanes[2 * queue.index + Number(isOperation)] ??= new Map());
    let lanes = byStream.get(stream);
    if (!lanes) {
      // A stream runs its copies in turn with its kernels, so they share its track.
      const suffix = isOperation && stream === null ? ' operations' : SUFFIXES[source];
      byStream.set(stream, (lanes = this.tracks.lanesOf(...this.rowOf(queue, suffix, stream))));
    }
    return lanes;
  }

  private rowOf(queue: Queue, suffix: string, stream?: number | null): [number, string] {
    const [parent, name] = this.tracks.queue(queue, stream);
    return [parent, name + suffix];
  }
}
