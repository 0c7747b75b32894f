// Takes from chunks what the analyses in order of time need, and holds it for them.
import { ensure } from '../../base/maps.js';
import { CALL_KIND, QUEUE_EVENT_TYPE } from '../../format/generated/layouts.js';
import {
  ApiCallWord as Call,
  CallFlag,
  DispatchEventWord as Dispatch,
  ExecutableRecordWord as Executable,
  HostExecutionEventWord as Execution,
  QueueDeviceEventWord as Operation,
} from '../../format/generated/words.js';
import { isZero, nsSince, wordsOf } from '../../format/words.js';
import { CALLS_LEAD_NS } from '../../model/outside-window.js';
import type { StepRange } from '../../model/ranges.js';
import type { Process } from '../../model/scopes.js';
import { Spans, Timing } from '../../model/spans.js';
import type { DecodedChunk, TimelineView } from '../../model/timeline.js';
import { ANY_THREAD, stepKey } from '../steps/step-lookup.js';
import { CallRow, Effect, Host, RANGE_LABEL } from './host.js';
import { Labels } from './labels.js';
import { GRAPH_START, kindOfKernel, Work, WorkKind } from './work.js';

const { copy, fill, update, read, write } = QUEUE_EVENT_TYPE;
const COPY_TYPES = new Set<number>([copy, fill, update, read, write]);

const SPAN_COLUMNS = ['startNs', 'endNs', 'submitNs', 'kernel', 'queue'] as const;

const effectsOf = (kind: number, flags: number): number =>
  (kind === CALL_KIND.launch ? Effect.Launches : 0) |
  (kind === CALL_KIND.copy ? Effect.Copies : 0) |
  (kind === CALL_KIND.wait || flags & CallFlag.Waits ? Effect.Waits : 0) |
  (kind === CALL_KIND.load || flags & CallFlag.LoadedCode ? Effect.LoadsCode : 0);

const gridHash = (words: Uint32Array, at: number): number =>
  (words[at] ^ Math.imul(words[at + 1], 0x9e3779b1) ^ Math.imul(words[at + 2], 0x85ebca6b)) &
  0x7fffffff;

export class HeldEvents {
  readonly work = new Work();
  readonly labels: Labels;
  readonly hosts = new Map<Process, Host>();
  /** Step ranges that no analysis has taken yet. */
  steps: StepRange[] = [];
  /** At least as many as all hosts' calls and range changes. */
  hostRows = 0;
  /** By kernel id: 1 more than its `WorkKind`. */
  private kinds = new Uint8Array(0);
  private readonly mapped = new Spans();

  constructor(private readonly timeline: TimelineView) {
    this.labels = Labels.of(timeline.scopes);
  }

  host(process: Process): Host {
    return ensure(this.hosts, process, () => new Host());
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

  merge(later: HeldEvents): void {
    this.work.append(later.work);
    this.steps = this.steps.concat(later.steps);
    this.hostRows += later.hostRows;
    for (const [process, host] of later.hosts) this.host(process).merge(host);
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

  private addKernels({ chunk, process }: DecodedChunk, spans: Spans): void {
    const { work } = this;
    const first = work.count;
    work.reserve(spans.count);
    const timed = spans.allMapped()
      ? spans
      : spans.filter((i) => spans.timing[i] === +Timing.Mapped, this.mapped);
    const { count, kernel } = timed;
    for (const column of SPAN_COLUMNS) work[column].set(timed[column].subarray(0, count), first);
    work.count += count;
    const { kind } = work;
    for (let i = 0; i < count; i++) {
      const known = kernel[i] < this.kinds.length ? this.kinds[kernel[i]] : 0;
      kind[first + i] = known > 0 ? known - 1 : this.kindOf(kernel[i]);
    }
    work.step.fill(ANY_THREAD, first, work.count);
    // IREE's dispatches cite no thread or range, and converting them would double the cost.
    if (chunk.unconverted) {
      for (const column of [work.threadId, work.shape, work.node])
        column.fill(0, first, work.count);
      return;
    }
    const onDevice = chunk.type === 'dispatch-events';
    this.addLaunches(timed, first, onDevice);
    if (this.timeline.ranges.paths.length > 0) this.addSteps(timed, first, onDevice, process);
  }

  /** These two fill in the rows from `first` on, which are those of `spans`. */
  private addLaunches({ words, record, count }: Spans, first: number, onDevice: boolean): void {
    const { threadId, shape, node } = this.work;
    const threadWord: number = onDevice ? Dispatch.threadId : Execution.threadId;
    const gridWord: number = onDevice ? Dispatch.workgroupCount : Execution.workgroupCount;
    for (let i = 0, row = first; i < count; i++, row++) {
      const at = record[i];
      const inGraph = onDevice && words[at + Dispatch.graph] !== 0;
      node[row] = inGraph ? words[at + Dispatch.graphNode] : 0;
      threadId[row] = words[at + threadWord];
      shape[row] = inGraph && node[row] === 0 ? GRAPH_START : gridHash(words, at + gridWord);
    }
  }

  private addSteps(spans: Spans, first: number, onDevice: boolean, process: Process): void {
    const { words, record, count, submitNs } = spans;
    const [{ ranges }, { step }] = [this.timeline, this.work];
    const rangeWord: number = onDevice ? Dispatch.rangeId : Execution.rangeId;
    let [low, high, key] = [0, 0, ANY_THREAD];
    for (let i = 0; i < count; i++) {
      const id = record[i] + rangeWord;
      if (words[id] !== low || words[id + 1] !== high || ranges.anyMoved) {
        low = words[id];
        high = words[id + 1];
        key = stepKey(ranges.at(process, words, id, submitNs[i]));
      }
      step[first + i] = key;
    }
  }

  private kindOf(kernel: number): WorkKind {
    if (kernel >= this.kinds.length) {
      const old = this.kinds;
      (this.kinds = new Uint8Array(2 * kernel + 1)).set(old);
    }
    const { symbols } = this.timeline.scopes;
    this.kinds[kernel] ||= 1 + kindOfKernel(symbols.symbol(Math.floor(kernel / 3)));
    return this.kinds[kernel] - 1;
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

  private addCalls({ chunk, process }: DecodedChunk): number {
    const host = this.host(process);
    const { origin } = process.session;
    const { words, step, end } = wordsOf(chunk.payload);
    const fromNs = +this.timeline.selector.fromNs;
    const toNs = +this.timeline.selector.toNs;
    let latestNs = -Infinity;
    host.hasCalls ||= (chunk.skippedRecords ?? chunk.payload.count) > 0;
    for (let at = 0; at < end; at += step) {
      const startNs = nsSince(words, at + Call.startNs, origin);
      const endNs = Math.max(startNs, nsSince(words, at + Call.endNs, origin));
      const kind = words[at + Call.kind];
      const effects = effectsOf(kind, words[at + Call.flags]);
      if (effects & Effect.LoadsCode) host.loads.push(startNs);
      if (endNs > latestNs) latestNs = endNs;
      if (endNs < fromNs - CALLS_LEAD_NS || startNs >= toNs) continue;
      const { calls } = host.thread(words[at + Call.threadId] | 0);
      const row = calls.push(startNs);
      calls.data[row + CallRow.EndNs] = endNs;
      calls.data[row + CallRow.Effects] = effects;
      calls.data[row + CallRow.Label] = this.labels.call(
        process,
        words[at + Call.nameId],
        words[at + Call.stackId],
        kind,
      );
    }
    this.hostRows += chunk.payload.count;
    return latestNs;
  }

  private addRanges(process: Process): number {
    const { newSteps, threads } = this.timeline.ranges;
    const host = this.host(process);
    let latestNs = -Infinity;
    for (const step of newSteps) this.steps.push(step);
    for (const { threadId, ns, range } of threads.changes) {
      const { ranges } = host.thread(threadId | 0);
      const row = ranges.push(ns);
      const label = (ranges.data[row + RANGE_LABEL] = this.labels.range(range?.path));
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
      this.host(process).loads.push(nsSince(words, at, process.session.origin));
    }
  }
}
