// Takes from chunks what the analyses in order of time need, and holds it for them.
import { KeyCache } from '../../base/key-cache.js';
import { ensure } from '../../base/maps.js';
import { fill } from '../../base/wasm.generated.js';
import { CALL_KIND } from '../../format/generated/layouts.js';
import {
  ApiCallWord as Call,
  DispatchEventWord as Dispatch,
  ExecutableRecordWord as Executable,
  HostExecutionEventWord as Execution,
  QueueDeviceEventWord as Operation,
} from '../../format/generated/words.js';
import { isZero, nsSince, wordsOf } from '../../format/words.js';
import { CALLS_LEAD_NS } from '../../model/outside-window.js';
import type { StepRange } from '../../model/ranges.js';
import type { Process } from '../../model/scopes.js';
import { hostTimes, Timing, type Spans } from '../../model/spans.js';
import { kernelId, symbolOfKernel } from '../../model/symbols.js';
import type { DecodedChunk, TimelineView } from '../../model/timeline.js';
import { COPY_TYPES } from '../copies.js';
import { byProcessIndex, type Renumbering } from '../slices/renumbering.js';
import { ANY_THREAD, stepKey } from '../steps/step-lookup.js';
import { Host } from '../wasm.generated.js';
import { hostSubtotal, mergeHost, type HostSubtotal } from './host-subtotal.js';
import { Effect, EFFECT_BITS, NO_LABEL, WorkKind } from './kinds.js';
import { Labels } from './labels.js';
import { kindOfKernel, Work, type WorkSubtotal } from './work.js';

const COPIED_COLUMNS = ['startNs', 'endNs', 'submitNs', 'kernel', 'queue'] as const;

const EFFECTS = new Map<number, Effect>([
  [CALL_KIND.launch, Effect.Launches],
  [CALL_KIND.copy, Effect.Copies],
  [CALL_KIND.wait, Effect.Waits],
  [CALL_KIND.load, Effect.LoadsCode],
]);

export interface HeldSubtotal {
  work: WorkSubtotal;
  hosts: [process: number, host: HostSubtotal][];
  hostRows: number;
  /** Their serials. */
  steps: number[];
  rangesInSteps: number[];
}

export class HeldEvents {
  readonly work: Work;
  readonly labels: Labels;
  readonly hosts = new Map<Process, Host>();
  /** Step ranges that no analysis has taken yet. */
  steps: StepRange[] = [];
  /** At least as many as all hosts' calls and range changes. */
  hostRows = 0;
  /** Each kernel id's `WorkKind`, for the first `kindCount`. */
  private kinds: Int32Array = new Int32Array(0);
  private kindCount = 0;
  /** A call's label, and below that its effects. */
  private readonly callKinds: KeyCache;
  /** Those that the last subtotal has views of. */
  private lentHosts: Host[] = [];

  constructor(private readonly timeline: TimelineView) {
    const { scopes } = timeline;
    this.work = new Work(scopes.arena);
    this.labels = Labels.of(scopes);
    this.callKinds = new KeyCache(scopes.arena);
  }

  host(process: Process): Host {
    return ensure(this.hosts, process, () => Host.make(this.timeline.scopes.arena));
  }

  /** For a live session: lets go of a process that has gone. */
  forget(process: Process): void {
    this.hosts.get(process)?.free();
    this.hosts.delete(process);
    this.callKinds.clear();
  }

  /** Returns the latest time of any call or range event that it took, or minus infinity. */
  add(decoded: DecodedChunk): number {
    const { chunk, process, spans, kernels } = decoded;
    if (kernels) this.addKernels(decoded, kernels);
    if (spans && chunk.type === 'queue-device-events')
      this.addCopies(spans, Operation.type, Operation.threadId);
    else if (spans && chunk.type === 'host-execution-events')
      this.addCopies(spans, Execution.type, Execution.threadId);
    else if (chunk.type === 'api-calls') return this.addCalls(decoded);
    else if (chunk.type === 'range-events') return this.addRanges(process);
    else if (chunk.type === 'executables') this.addLoads(decoded);
    else if (chunk.type === 'libraries') this.host(process).hasRuntime = true;
    return -Infinity;
  }

  takeSubtotal(): HeldSubtotal {
    const { hosts, hostRows, labels } = this;
    const subtotal: HeldSubtotal = {
      work: this.work.takeSubtotal(),
      hosts: byProcessIndex(hosts).map(([index, host]) => [index, hostSubtotal(host)]),
      hostRows,
      steps: this.steps.splice(0).map(({ serial }) => serial),
      rangesInSteps: [...labels.rangesInSteps],
    };
    for (const host of this.lentHosts) host.free();
    this.lentHosts = [...hosts.values()];
    this.hostRows = 0;
    hosts.clear();
    labels.rangesInSteps.clear();
    return subtotal;
  }

  merge(subtotal: HeldSubtotal, ids: Renumbering): void {
    this.work.merge(subtotal.work, ids);
    for (const [index, host] of subtotal.hosts) mergeHost(this.host(ids.process(index)), host, ids);
    this.hostRows += subtotal.hostRows;
    for (const serial of subtotal.steps) this.steps.push(ids.takeStep(serial));
    for (const label of subtotal.rangesInSteps)
      this.labels.rangesInSteps.add(ids.rangeLabels[label]);
  }

  /** Copies span `i` into the next row, and returns that row. */
  private addSpan(spans: Spans, i: number, kind: WorkKind): number {
    const { work } = this;
    const row = work.count++;
    work.startNs[row] = spans.startNs[i];
    work.endNs[row] = spans.endNs[i];
    work.submitNs[row] = spans.submitNs[i];
    work.kernel[row] = spans.kernel[i];
    work.queue[row] = spans.queue[i];
    work.kind[row] = kind;
    return row;
  }

  /** They are added in order of their starts, which leaves little to sort later. */
  private addKernels({ chunk, process, columns }: DecodedChunk, spans: Spans): void {
    const [{ work }, { arena }] = [this, columns];
    const first = work.count;
    const order = spans.byStart(Timing.Mapped);
    work.reserve(order.length);
    work.count += order.length;
    for (const name of COPIED_COLUMNS) work.gather(name, first, spans[name], order);
    work.gather('kind', first, this.allKinds(), work.kernel.subarray(first, work.count));

    const onDevice = chunk.type === 'dispatch-events';
    const [threadWord, gridWord, rangeWord] = onDevice
      ? [Dispatch.threadId, Dispatch.workgroupCount, Dispatch.rangeId]
      : [Execution.threadId, Execution.workgroupCount, Execution.rangeId];
    work.gather('threadId', first, spans.column(threadWord), order);
    const [x, y, z] = [0, 1, 2].map((axis) => spans.column(gridWord + axis));
    const graph = onDevice ? spans.column(Dispatch.graph) : columns.filledWith(0, 'zero');
    const node =
      onDevice && columns.constant(Dispatch.graph) !== 0 ? spans.column(Dispatch.graphNode) : graph;
    work.columns.setShapes(first, order, order.length, x, y, z, graph, node);

    const { ranges } = this.timeline;
    if (!ranges.anyBegun) return fill(arena, work.step, ANY_THREAD, first, work.count);
    const steps = arena.array(Int32Array, spans.count);
    ranges.numberAll(process, spans, rangeWord, spans.submitNs, steps, stepKey);
    work.gather('step', first, steps, order);
    arena.release(steps);
  }

  private allKinds(): Int32Array {
    const { arena, symbols } = this.timeline.scopes;
    const count = kernelId(symbols.count, 0);
    const kinds = (this.kinds = arena.atLeast(this.kinds, count));
    for (let symbol = symbolOfKernel(this.kindCount); symbol < symbols.count; symbol++)
      kinds.fill(
        kindOfKernel(symbols.symbol(symbol)),
        kernelId(symbol, 0),
        kernelId(symbol + 1, 0),
      );
    this.kindCount = count;
    return kinds;
  }

  private addCopies(spans: Spans, typeWord: number, threadWord: number): void {
    this.work.reserve(spans.count);
    for (let i = 0; i < spans.count; i++) {
      const at = spans.record[i];
      if (spans.timing[i] !== +Timing.Mapped || !COPY_TYPES.has(spans.words[at + typeWord]))
        continue;
      this.work.threadId[this.addSpan(spans, i, WorkKind.Copy)] = spans.words[at + threadWord];
    }
  }

  private addCalls({ chunk, process, columns }: DecodedChunk): number {
    const host = this.host(process);
    const { arena, count } = columns;
    host.hasCalls ||= (chunk.skippedRecords ?? count) > 0;
    if (count === 0) return -Infinity;
    const keys = [Call.nameId, Call.stackId, Call.kind].map((word) => columns.column(word));
    const kinds = this.callKinds.lookUp(process.index, keys, count, (nameId, stackId, kind) => {
      const label = this.labels.call(process, nameId, stackId, kind);
      return (label << EFFECT_BITS) | (EFFECTS.get(kind) ?? 0);
    });
    const [startNs, endNs] = [Call.startNs, Call.endNs].map((word) => {
      const times = arena.array(Float64Array, count);
      hostTimes(columns, word, process, times);
      return times;
    });
    const [threadIds, flags] = [columns.column(Call.threadId), columns.column(Call.flags)];
    const { fromNs, toNs } = this.timeline.selector;
    const latestNs = host.addCalls(
      startNs,
      endNs,
      threadIds,
      kinds,
      flags,
      count,
      fromNs - CALLS_LEAD_NS,
      toNs,
    );
    for (const times of [startNs, endNs]) arena.release(times);
    this.hostRows += count;
    return latestNs;
  }

  private addRanges(process: Process): number {
    const { newSteps, threads } = this.timeline.ranges;
    const host = this.host(process);
    let latestNs = -Infinity;
    for (const step of newSteps) this.steps.push(step);
    for (const { threadId, ns, range } of threads.changes) {
      const label = this.labels.range(range?.path);
      host.addRangeChange(threadId | 0, ns, label);
      if (range?.step) this.labels.rangesInSteps.add(label);
      if (ns > latestNs) latestNs = ns;
    }
    this.hostRows += threads.changes.length;
    return latestNs;
  }

  private addLoads({ chunk, process }: DecodedChunk): void {
    const { words, step, end } = wordsOf(chunk.payload);
    for (let at: number = Executable.hostTimeNs; at < end; at += step) {
      if (isZero(words, at)) continue;
      this.host(process).loads.add(nsSince(words, at, process.session.origin), NO_LABEL);
    }
  }
}
