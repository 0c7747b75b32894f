// A Perfetto trace of a capture. docs/exports.md describes its tracks.
import { Counters } from '../analysis/counters/counters.js';
import { Memory } from '../analysis/memory.js';
import { Metrics } from '../analysis/metrics.js';
import type { Observer } from '../analysis/series.js';
import { readSteps, type ListedStep } from '../analysis/steps/step-table.js';
import { streamingShortNames, type NameOptions } from '../base/short-name.js';
import type { CaptureSource } from '../model/chunk.js';
import { outlineOf } from '../model/outline.js';
import { Timeline, type DecodedChunk } from '../model/timeline.js';
import { counted, type Problem } from '../model/problems.js';
import { WholeRanges, type WholeRange } from '../model/whole-ranges.js';
import { decodeRecords } from '../format/record-codec.js';
import type { ExportOptions } from './formats.js';
import { CallSlices } from './perfetto/call-slices.js';
import { EventSlices } from './perfetto/event-slices.js';
import { drawRange, drawStep } from './perfetto/range-slices.js';
import { TraceWriter, type Details } from './perfetto/trace-writer.js';
import { Tracks } from './perfetto/tracks.js';

const PIECE_BYTES = 1 << 18;

/** Sends each chunk of a timeline to the tracks that show it. */
class TraceBuilder {
  private readonly tracks: Tracks;
  private readonly events: EventSlices;
  private readonly calls: CallSlices;
  private readonly ranges: WholeRanges;
  private readonly memory: Memory;
  private readonly metrics: Metrics;
  private readonly counters: Counters;
  /** The latest time in the latest chunk that had one: roughly where reading has come to. */
  private nowNs = 0;
  /** The problems that are marked where they arose. The others are marked at the end. */
  private readonly placed = new Set(['FILE_DAMAGED', 'FILE_TRUNCATED']);

  constructor(
    private readonly trace: TraceWriter,
    private readonly timeline: Timeline,
    names: NameOptions,
  ) {
    const tracks = (this.tracks = new Tracks(trace));
    const plot: Observer = (device, name, unit, ns, value) => {
      if (trace.holds(ns)) trace.counter(tracks.counter(device, name, unit), ns, value);
    };
    this.calls = new CallSlices(trace, tracks, timeline);
    this.events = new EventSlices(trace, tracks, timeline, this.calls, streamingShortNames(names));
    this.ranges = new WholeRanges(timeline);
    this.memory = new Memory(timeline, false, plot);
    this.metrics = new Metrics(timeline, plot);
    this.counters = new Counters(timeline, plot);
  }

  add(decoded: DecodedChunk): void {
    const { chunk, process } = decoded;
    const { type } = chunk;
    this.trace.recentNs = -Infinity;
    const leftOut = this.events.addSpans(decoded) + this.calls.add(decoded);
    if (type === 'queue-events') this.events.addQueueEvents(decoded);
    else if (type === 'range-events') this.drawRanges(this.ranges.add(decoded));
    else if (type === 'memory-events' || type === 'earlier-memory') this.memory.add(decoded);
    else if (type === 'device-metric-samples') this.metrics.add(decoded);
    else if (type === 'counter-samples') this.counters.add(decoded);
    else if (type === 'threads') {
      for (const { threadId, name } of decodeRecords(type, chunk.payload)) {
        this.tracks.nameThread(process, threadId, name);
      }
    }
    if (type === 'memory-events' && chunk.truncated) this.noteLastMemoryEvent(decoded);
    else if (this.trace.recentNs > -Infinity) this.nowNs = this.trace.recentNs;
    const details = { type, pid: process.pid };
    // A full ring drops what is newest, so the loss follows the chunk's events.
    if (chunk.truncated) {
      const records = chunk.droppedRecords ? counted(chunk.droppedRecords, 'record') : 'records';
      this.mark('Lost data', `Data lost: ${records} dropped`, details);
      this.placed.add('RECORDS_DROPPED');
    }
    if (leftOut > 0)
      this.mark('Not drawn', `${counted(leftOut, 'event')} without a valid host time`, details);
  }

  markProblem({ code, message }: Problem): void {
    this.mark('Lost data', `Data lost: ${code}`, { message });
  }

  finish(steps: ListedStep[]): void {
    this.memory.drain();
    this.calls.finish();
    this.drawRanges(this.ranges.unfinished());
    this.nowNs = this.trace.latestNs;
    for (const step of steps) drawStep(this.trace, this.tracks, step);
    for (const problem of this.timeline.ledger.accounts().problems) {
      if (!this.placed.has(problem.code)) this.markProblem(problem);
    }
  }

  private drawRanges(ranges: WholeRange[]): void {
    for (const range of ranges) drawRange(this.trace, this.tracks, range);
  }

  /** Memory events are drawn late, once they are in order, so the trace has not seen their times. */
  private noteLastMemoryEvent({ chunk, process }: DecodedChunk): void {
    const last = decodeRecords('memory-events', chunk.payload).at(-1);
    const ns = last ? Number(last.hostTimeNs - process.session.originNs) : NaN;
    if (this.trace.holds(ns)) this.nowNs = ns;
  }

  private mark(track: string, name: string, details: Details): void {
    this.trace.instant(this.tracks.global(track), name, this.nowNs, details);
  }
}

export async function* exportPerfetto(
  source: CaptureSource,
  options: ExportOptions,
): AsyncGenerator<Uint8Array, Problem[]> {
  const steps = await readSteps(source, options);
  const timeline = await Timeline.open(source, options);
  // With one host, timestamps are its own clock's. With several, that of the one longest up.
  const { origins } = await outlineOf(source);
  const trace = new TraceWriter([...origins.values()].reduce((a, b) => (b > a ? b : a), 0n));
  const tracer = new TraceBuilder(trace, timeline, options);
  for await (const decoded of timeline.chunks({
    readsQueueEvents: true,
    onDamage: (damage) => tracer.markProblem(damage),
  })) {
    tracer.add(decoded);
    if (trace.pendingBytes >= PIECE_BYTES) yield trace.take();
  }
  tracer.finish(steps.list.filter(({ startNs }) => timeline.selector.hasTime(startNs)));
  yield trace.take();
  return timeline.ledger.accounts().problems;
}
