// Chrome JSON as PyTorch's profiler writes it. docs/exports.md says what each event becomes.
import { readSteps, type StepTable } from '../analysis/steps/step-table.js';
import { ensure } from '../base/maps.js';
import { decodeRecords } from '../format/record-codec.js';
import { callEvents, type CallEvent } from '../model/call-events.js';
import type { CaptureSource } from '../model/chunk.js';
import type { Problem } from '../model/problems.js';
import { outlineOf } from '../model/outline.js';
import { isMarkedStep } from '../model/range-names.js';
import { timedEvents, type TimedEvent } from '../model/timed-events.js';
import { Timeline, type DecodedChunk } from '../model/timeline.js';
import { WholeRanges, type WholeRange } from '../model/whole-ranges.js';
import { callTraits, type CallTraits } from '../read/imported/call-kinds.js';
import { CallLinks, type LinkWriter } from './call-links.js';
import { EventWriter, type ChromeEvent } from './chrome/event-writer.js';
import type { ExportOptions } from './formats.js';

const PIECE_LENGTH = 1 << 18;

/** PyTorch's `kind` and name for each direction. */
const COPIES: Record<string, [kind: string, places: string] | undefined> = {
  'host-to-device': ['HtoD', 'Host -> Device'],
  'device-to-host': ['DtoH', 'Device -> Host'],
  'device-to-device': ['DtoD', 'Device -> Device'],
  'host-to-host': ['HtoH', 'Host -> Host'],
  peer: ['PtoP', 'Device -> Device'],
};

/** What each type of work on a device is, and the call that stands in where its own is missing. */
const WORK: Record<string, { cat: string; call: string }> = {
  dispatch: { cat: 'kernel', call: 'hipLaunchKernel' },
  copy: { cat: 'gpu_memcpy', call: 'hipMemcpyAsync' },
  fill: { cat: 'gpu_memset', call: 'hipMemsetAsync' },
};

/** An event that has a start and an end. */
type Placed<Event> = Event & { startNs: bigint; endNs: bigint };
type DeviceWork = Placed<TimedEvent>;

const isPlaced = <Event extends { endNs: bigint | null }>(event: Event): event is Placed<Event> =>
  event.endNs !== null;

function describe(
  { type, name, direction, bytes, grid, workgroup }: DeviceWork,
  inWorkItems: boolean,
): Pick<ChromeEvent, 'name' | 'args'> {
  if (type === 'dispatch') {
    const asLaunched = grid?.map((size, i) => size * ((inWorkItems && workgroup?.[i]) || 1));
    return { name, args: { grid: asLaunched, block: workgroup } };
  }
  const size = bytes ? Number(bytes) : null;
  if (type === 'fill') return { name: 'Memset (Device)', args: { bytes: size } };
  const [kind, places] = COPIES[direction ?? ''] ?? [];
  return { name: kind ? `Memcpy ${kind} (${places})` : 'Memcpy', args: { kind, bytes: size } };
}

/** A program gives shapes as text, which need not be JSON. */
function inputDims({ shapes }: WholeRange): unknown {
  try {
    return JSON.parse(shapes ?? 'null');
  } catch {
    return null;
  }
}

class ChromeConverter implements LinkWriter<Placed<CallEvent>, DeviceWork> {
  private readonly links = new CallLinks<Placed<CallEvent>, DeviceWork>(this);
  private readonly ranges: WholeRanges;
  private readonly traits = new Map<string, CallTraits>();
  private correlations = 0;

  constructor(
    private readonly out: EventWriter,
    private readonly timeline: Timeline,
  ) {
    this.ranges = new WholeRanges(timeline);
  }

  add(decoded: DecodedChunk): void {
    const { out, links, timeline } = this;
    const { chunk, process } = decoded;
    // A sampled launch would count twice beside its dispatch, and a trace cannot tell them apart.
    for (const event of chunk.type === 'launch-samples' ? [] : timedEvents(timeline, decoded)) {
      if (!isPlaced(event)) continue;
      if (event.source === 'host')
        out.hostSpan(process, event, { cat: 'cpu_op', name: event.name });
      else if (event.type in WORK) links.addWork(process, event.callId, event);
    }
    for (const call of callEvents(timeline, decoded)) if (isPlaced(call)) links.addCall(call);
    for (const range of this.ranges.add(decoded)) this.range(range);
    if (chunk.type !== 'threads') return;
    for (const { threadId, name } of decodeRecords(chunk.type, chunk.payload))
      out.nameThread(process, threadId, name);
  }

  finish(): void {
    this.links.finish();
    for (const range of this.ranges.unfinished()) this.range(range);
  }

  /** Steps come first in the file, so that readers take each to hold the range that it equals. */
  addSteps(steps: StepTable): void {
    for (const { process, name, index, threadId, startNs, rangeEndNs } of steps.list) {
      // A pattern's steps are cut by when kernels ran, and PyTorch's by when they were launched.
      if (!steps.isStep || !this.timeline.selector.hasTime(startNs)) continue;
      const [start, end] = [startNs, rangeEndNs].map((ns) => process.session.originNs + BigInt(ns));
      this.out.hostSpan(
        process,
        { threadId, startNs: start, endNs: end },
        { cat: 'user_annotation', name: isMarkedStep(name, 0) ? name : `ProfilerStep#${index}` },
      );
    }
  }

  call(call: Placed<CallEvent>, work: DeviceWork[]): void {
    // TraceLens gives any other call only one kernel, and leaves the rest out of its totals.
    const own = work.splice(0, this.traitsOf(call.name).launchesGraph ? work.length : 1);
    this.launch(call, call.name, { bytes: call.bytes ? Number(call.bytes) : null }, own);
    for (const other of work) this.unlinked(other);
  }

  /** Both TraceLens and HolisticTraceAnalysis leave out work that has no call. */
  unlinked(work: DeviceWork): void {
    const { queue, threadId, submitNs, startNs, type } = work;
    const ns = submitNs ?? startNs;
    const call = { process: queue.process, threadId, startNs: ns, endNs: ns };
    this.launch(call, WORK[type].call, { Inferred: 1 }, [work]);
  }

  private launch(
    call: Placed<Pick<CallEvent, 'process' | 'threadId'>>,
    name: string,
    args: ChromeEvent['args'],
    work: DeviceWork[],
  ): void {
    const { gridInWorkItems } = this.traitsOf(name);
    const correlation = ++this.correlations;
    const flow = work.length > 0 ? correlation : undefined;
    const span = { cat: 'cuda_runtime', name, args: { ...args, correlation }, flow };
    this.out.hostSpan(call.process, call, span);
    for (const event of work) {
      const { name, args } = describe(event, gridInWorkItems);
      const { cat } = WORK[event.type];
      this.out.deviceSpan(event, { cat, name, args: { ...args, correlation }, flow });
    }
  }

  private traitsOf(name: string): CallTraits {
    return ensure(this.traits, name, () => callTraits(name));
  }

  private range(range: WholeRange): void {
    const { out } = this;
    const { process, name, type, role, threadId, startNs } = range;
    if (type === 'mark') return out.mark(process, threadId, startNs, name);
    // `addSteps` wrote these.
    if (isMarkedStep(name, 0)) return;
    const times = { threadId, startNs, endNs: range.endNs ?? out.latestNs(process, startNs) };
    if (role === 'operator') {
      out.hostSpan(process, times, {
        cat: 'cpu_op',
        name,
        args: { 'Input Dims': inputDims(range) },
      });
    } else if (process.session.facts.importedFrom === 'pytorch-json') {
      out.hostSpan(process, times, { cat: 'user_annotation', name });
    } else {
      // TraceLens groups kernels only by operators, and most programs have nothing but ranges.
      out.hostSpan(process, times, { cat: 'cpu_op', name, args: { 'User range': 1 } });
    }
  }
}

export async function* exportChrome(
  source: CaptureSource,
  options: ExportOptions,
): AsyncGenerator<string, Problem[]> {
  const steps = await readSteps(source, options);
  const timeline = await Timeline.open(source, options);
  const out = new EventWriter(await outlineOf(source), options);
  const converter = new ChromeConverter(out, timeline);
  converter.addSteps(steps);
  for await (const decoded of timeline.chunks()) {
    converter.add(decoded);
    yield* out.take(PIECE_LENGTH);
  }
  converter.finish();
  const { problems } = timeline.ledger.accounts();
  out.finish(problems);
  yield* out.take(0);
  return problems;
}
