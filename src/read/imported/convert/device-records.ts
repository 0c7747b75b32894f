// Turns one process's kernels and copies into records, each joined to the call that asked for it.
import { QUEUE_EVENT_TYPE, TIMING_FLAW } from '../../../format/generated/layouts.js';
import type { ExecutableRecord, FunctionRecord } from '../../../format/generated/records.js';
import {
  DispatchEventWord as Word,
  QueueDeviceEventWord as CopyWord,
  SampleFlag,
} from '../../../format/generated/words.js';
import { ABSENT } from '../../../format/layout.js';
import { unsignedAt, type Base } from '../../../format/words.js';
import { optional } from '../../../model/scopes.js';
import { DeviceCell as Cell, DeviceKind, UNTIMED } from '../rows.js';
import type { Row } from '../sorted-rows.js';
import type { Trace } from '../trace.js';
import { CounterRecords } from './counter-records.js';
import type { HostRecords, Launch } from './host-records.js';
import { RecordBatch } from './record-batch.js';

/** How demanglers spell the `.kd` of a kernel's descriptor. */
const DESCRIPTOR_SUFFIX = / (\[clone \.kd\]|\(\.kd\))$/;
/** A kernel that seems to start this long before its submission is on a clock that is off. */
const SKEW_NS = 100e3;

export class DeviceRecords {
  readonly dispatches: RecordBatch;
  readonly copies: RecordBatch;
  readonly counters: CounterRecords;
  /** Not yet written. The tools name no code objects, so each kernel is an executable of its own. */
  readonly executables: Partial<ExecutableRecord>[] = [];
  readonly functions: Partial<FunctionRecord>[] = [];
  private kernelCount = 0;
  /** How many kernels have no launch call in the trace. */
  unlaunchedKernels = 0;
  private copyCount = 0;
  private readonly dispatchIds = { least: Infinity, most: 0 };
  private readonly named = new Set<number>();

  /** `graphs` gives the graph of each graph launch, by its correlation id. */
  constructor(
    private readonly trace: Trace,
    origin: Base,
    private readonly host: HostRecords,
    private readonly graphs: Map<number, number>,
  ) {
    this.dispatches = new RecordBatch('dispatch-events', origin);
    this.copies = new RecordBatch('queue-device-events', origin);
    this.counters = new CounterRecords(trace);
  }

  /** How many numbers are missing between its first and its last dispatch id. */
  get skippedDispatchIds(): number {
    const { least, most } = this.dispatchIds;
    return Math.max(0, most - least + 1 - this.kernelCount);
  }

  add(row: Row): void {
    const kind: DeviceKind = row.cells[row.at + Cell.Kind];
    if (kind === DeviceKind.Counters) return this.counters.add(row);
    const launch = this.host.launches.get(row.cells[row.at + Cell.Correlation]);
    if (launch) this.host.settle(launch);
    if (kind === DeviceKind.Kernel) this.addKernel(row, launch);
    else this.addCopy(row, launch, kind === DeviceKind.Copy ? 'copy' : 'fill');
  }

  private addKernel(row: Row, launch: Launch | undefined): void {
    const { cells, at } = row;
    const { dispatches } = this;
    const to = dispatches.add();
    const { words } = dispatches;
    const owner = launch ? undefined : this.host.owners.get(cells[at + Cell.Owner]);
    const correlation = cells[at + Cell.Correlation];
    const [dispatchId, { dispatchIds }] = [cells[at + Cell.DispatchId], this];
    dispatchIds.least = Math.min(dispatchIds.least, dispatchId);
    dispatchIds.most = Math.max(dispatchIds.most, dispatchId);
    this.kernelCount++;
    const timed = setTicks(dispatches, to + Word.startTick, row);
    if (!timed) words[to + Word.source] = TIMING_FLAW.untimed << 16;
    const submitNs = submitTime(row, launch);
    if (!Number.isNaN(submitNs)) dispatches.setTime(to + Word.submitTimeNs, submitNs);
    dispatches.setLong(to + Word.executableId, this.executableOf(cells[at + Cell.Name]));
    dispatches.setLong(to + Word.eventId, dispatchId || this.kernelCount);
    dispatches.setLong(to + Word.rangeId, launch?.rangeId ?? owner?.id ?? 0);
    dispatches.setLong(to + Word.correlationId, correlation);
    dispatches.setLong(to + Word.callId, launch?.callId ?? 0);
    words[to + Word.threadId] = launch?.thread ?? owner?.thread ?? cells[at + Cell.Thread];
    words[to + Word.device] = cells[at + Cell.Device];
    words[to + Word.queue] = cells[at + Cell.Queue];
    words[to + Word.streamKey] = cells[at + Cell.Stream];
    words[to + Word.commandIndex] = ABSENT;
    words[to + Word.groupSegmentBytes] = cells[at + Cell.GroupBytes];
    words[to + Word.privateSegmentBytes] = cells[at + Cell.PrivateBytes];
    this.setShape(to, row, launch);
    if (!launch) this.unlaunchedKernels++;
    else if (launch.traits.launchesGraph) {
      words[to + Word.graph] = this.graphs.get(correlation) ?? 0;
      words[to + Word.graphNode] = launch.kernels++;
    }
    if (this.trace.counterIsFloat.size === 0) return;
    this.counters.dispatches.set(dispatchId, {
      flags: SampleFlag.SampleOfDispatch | (timed ? SampleFlag.SampleHasTicks : 0),
      rangeId: unsignedAt(words, to + Word.rangeId),
      dispatchEventId: unsignedAt(words, to + Word.eventId),
      executableId: unsignedAt(words, to + Word.executableId),
      functionOrdinal: 0,
      startTick: unsignedAt(words, to + Word.startTick),
      endTick: unsignedAt(words, to + Word.endTick),
      device: optional(words[to + Word.device]),
      queue: optional(words[to + Word.queue]),
    });
  }

  private executableOf(name: number): number {
    if (!this.named.has(name)) {
      this.named.add(name);
      const executableId = BigInt(name + 1);
      const symbol = this.trace.texts.text(name).replace(DESCRIPTOR_SUFFIX, '') || '(unnamed)';
      this.executables.push({ executableId, functionCount: 1 });
      this.functions.push({
        executableId,
        functionOrdinal: 0,
        name: symbol,
      });
    }
    return name + 1;
  }

  private setShape(to: number, { cells, at }: Row, launch: Launch | undefined): void {
    const { sizes, gridUnit } = this.trace;
    const first = cells[at + Cell.Grid] || (launch?.grid ?? 0);
    const second = cells[at + Cell.Workgroup] || (launch?.workgroup ?? 0);
    if (first === 0 || second === 0) return;
    const grid = sizes[gridUnit === 'swapped' ? second : first];
    const workgroup = sizes[gridUnit === 'swapped' ? first : second];
    const inWorkItems = gridUnit !== 'by-call' || launch?.traits.gridInWorkItems;
    const { words } = this.dispatches;
    for (let i = 0; i < 3; i++) {
      const workItems = inWorkItems ? grid[i] : grid[i] * workgroup[i];
      words[to + Word.workgroupSize + i] = workgroup[i];
      words[to + Word.workgroupCount + i] = Math.ceil(workItems / workgroup[i]);
      words[to + Word.gridSize + i] = workItems < 2 ** 32 ? workItems : 0;
    }
  }

  private addCopy(row: Row, launch: Launch | undefined, type: 'copy' | 'fill'): void {
    const { cells, at } = row;
    const { copies } = this;
    const to = copies.add();
    setTicks(copies, to + CopyWord.startTick, row);
    copies.setLong(to + CopyWord.eventId, ++this.copyCount);
    copies.setLong(to + CopyWord.payloadLength, cells[at + Cell.Bytes] || (launch?.bytes ?? 0));
    copies.setLong(to + CopyWord.callId, launch?.callId ?? 0);
    const { words } = copies;
    words[to + CopyWord.type] = QUEUE_EVENT_TYPE[type];
    words[to + CopyWord.device] = cells[at + Cell.Device];
    words[to + CopyWord.queue] = cells[at + Cell.Queue];
    words[to + CopyWord.streamKey] = cells[at + Cell.Stream];
    words[to + CopyWord.threadId] = launch?.thread ?? cells[at + Cell.Thread];
    words[to + CopyWord.direction] = cells[at + Cell.Direction];
    words[to + CopyWord.operationCount] = 1;
  }
}

/** Writes an event's start and end, and returns whether it has any. A tick is a nanosecond. */
function setTicks(batch: RecordBatch, to: number, { cells, at }: Row): boolean {
  const startNs = cells[at + Cell.StartNs];
  if (startNs === UNTIMED) return false;
  batch.setTime(to, startNs);
  // Added to the words, so that the duration is exact even where the start is far from the origin.
  const { words } = batch;
  batch.setLong(to + 2, words[to] + cells[at + Cell.DurationNs]);
  words[to + 3] += words[to + 1];
  return true;
}

/** A call hands its kernel over as it ends, or earlier if the kernel had started by then. */
function submitTime({ cells, at }: Row, launch: Launch | undefined): number {
  const startNs = cells[at + Cell.StartNs];
  const submitNs = launch
    ? Math.max(launch.startNs, Math.min(launch.endNs, startNs))
    : cells[at + Cell.SubmitNs];
  return startNs !== UNTIMED && submitNs <= startNs + SKEW_NS ? submitNs : NaN;
}
