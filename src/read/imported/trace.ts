// What every parser of another tool's format fills in: events in any order, which convert/ then
// sorts, joins and turns into records. Names are ids from `texts`, and sizes ids from `size`.
// Times count from `originNs`, so that a double holds them exactly, and are NaN where unknown.
import { IdTable } from '../../base/id-table.js';
import { ensure } from '../../base/maps.js';
import { ABSENT } from '../../format/layout.js';
import type { ImportedFormat } from '../../model/chunk.js';
import type { Problem } from '../../model/problems.js';
import { callTraits, type CallTraits } from './call-kinds.js';
import { DeviceCell, DeviceKind, HostCell, HostKind, UNTIMED } from './rows.js';
import { SortedRows } from './sorted-rows.js';
import { Texts } from './texts.js';
import { TraceDevices } from './trace-devices.js';

export interface TraceProcess {
  /** Into `Trace.processes`. */
  index: number;
  pid: number;
  rank: number | null;
  title: string;
  /** How many kernels it has so far. */
  kernels: number;
  threadNames: Map<number, string>;
  /** The correlation ids of its graph launches. */
  graphLaunches: Set<number>;
}

export interface Timed {
  process: TraceProcess;
  /** 0 if unknown. */
  thread: number;
  startNs: number;
  durationNs: number;
  /** The tool's id that ties work on a device to the call or range that asked for it; 0 for none. */
  correlation: number;
}

export interface CallDetails {
  bytes?: number;
  direction?: number;
  grid?: number;
  workgroup?: number;
}

export interface DevicePlace {
  /** From `devices`. */
  device: number;
  queue?: number;
  stream?: number;
}

export interface KernelDetails extends DevicePlace {
  name: number;
  /** Counts up in its process, from 1. Counters need it. */
  dispatchId?: number;
  /** The `correlation` of the range that launched it, for when its call is not in the trace. */
  owner?: number;
  submitNs?: number;
  grid?: number;
  workgroup?: number;
  groupBytes?: number;
  privateBytes?: number;
}

export interface MemoryDetails {
  /** A `MEMORY_EVENT_TYPE`. */
  type: number;
  /** `MemoryFlag`s. */
  flags?: number;
  device: number;
  address: number;
  bytes: number;
  poolUsedBytes?: number;
  poolBytes?: number;
}

/** 0 for what is no count. */
const whole = (value = 0): number => (value > 0 && value < 2 ** 63 ? Math.floor(value) : 0);

/** A time that is further from the origin than a record can hold is no time. */
const isTimed = ({ startNs, durationNs }: Timed): boolean =>
  Math.abs(startNs) + Math.abs(durationNs) < 2 ** 61;

/** Where a dispatch is sorted to, and so where its counters must be. */
export const placeOf = (event: Timed): number => (isTimed(event) ? event.startNs : UNTIMED);

/** `by-call` is as the launch call took it. `swapped` is work-items, given as the workgroup. */
export type GridUnit = 'work-items' | 'by-call' | 'swapped';

/** What PyTorch's `emit_nvtx` appends to an operator's name. */
const OPERATOR_DETAILS = /, (?:seq|op_id|sizes) = /;
const OPERATOR_SHAPES = /, sizes = (\[[\d[\], ]*\])/;

export class Trace {
  readonly texts = new Texts();
  readonly devices = new TraceDevices();
  readonly hostRows = new SortedRows(HostCell.WIDTH);
  readonly deviceRows = new SortedRows(DeviceCell.WIDTH);
  readonly processes: TraceProcess[] = [];
  readonly problems: Problem[] = [];
  /** By the ids that `size` gave. */
  readonly sizes: (readonly [number, number, number])[] = [[0, 0, 0]];
  /** By the name of each counter, whether any of its values is not a whole number from 0 up. */
  readonly counterIsFloat = new Map<number, boolean>();

  originNs: bigint | undefined;
  /** Whether times count from 1970. */
  wallClock = false;
  hostName = '';
  gridUnit: GridUnit = 'work-items';
  firstNs = Infinity;
  lastNs = -Infinity;
  untimedEvents = 0;

  private readonly processByKey = new Map<unknown, TraceProcess>();
  private readonly sizeIds = new IdTable();
  private readonly traits = new Map<number, CallTraits>();

  constructor(
    readonly file: string,
    public format: ImportedFormat,
  ) {}

  /** The process that the parser knows by `key`. */
  process(key: unknown): TraceProcess {
    const known = this.processByKey.get(key);
    if (known) return known;
    const process: TraceProcess = {
      index: this.processes.length,
      pid: 0,
      rank: null,
      title: '',
      kernels: 0,
      threadNames: new Map(),
      graphLaunches: new Set(),
    };
    this.processByKey.set(key, process);
    this.processes.push(process);
    return process;
  }

  /** A clock's reading, from the origin. The tools write 0 for a time that they did not take. */
  time(ns: bigint | number | null | undefined): number {
    if (!ns) return NaN;
    return Number(BigInt(ns) - (this.originNs ??= BigInt(ns)));
  }

  /** The id of a grid's or a workgroup's size; 0 if it has none. */
  size(x: number, y = 1, z = 1): number {
    if (!(x > 0)) return 0;
    let id = this.sizeIds.get(x, y, z);
    if (id < 0) this.sizeIds.set(x, y, z, (id = this.sizes.push([x, y || 1, z || 1]) - 1));
    return id;
  }

  traitsOf(name: number): CallTraits {
    return ensure(this.traits, name, () => callTraits(this.texts.text(name)));
  }

  range(event: Timed, name: number): void {
    this.hostRow(HostKind.Range, event, name);
  }

  operator(event: Timed, name: number, shapes: number): void {
    const at = this.hostRow(HostKind.Operator, event, name);
    if (at >= 0) this.hostRows.cells[at + HostCell.Shapes] = shapes;
  }

  mark(event: Timed, name: number): void {
    this.hostRow(HostKind.Mark, event, name);
  }

  /** A function of the program, which the calls inside it take for their site. */
  frame(event: Timed, name: number): void {
    this.hostRow(HostKind.Frame, event, name);
  }

  /** A ROCTx range or mark, which is an operator if PyTorch made it. */
  marker(event: Timed, text: string): void {
    const { texts } = this;
    const details = text.search(OPERATOR_DETAILS);
    if (details < 0 && !text.startsWith('aten::')) {
      if (event.durationNs === 0) this.mark(event, texts.id(text));
      else this.range(event, texts.id(text));
      return;
    }
    const shapes = OPERATOR_SHAPES.exec(text)?.[1].replaceAll(' ', '') ?? '';
    this.operator(event, texts.id(details < 0 ? text : text.slice(0, details)), texts.id(shapes));
  }

  call(event: Timed, name: number, details: CallDetails = {}): void {
    const traits = this.traitsOf(name);
    const at = traits.inert ? -1 : this.hostRow(HostKind.Call, event, name);
    if (at < 0) return;
    if (traits.launchesGraph) event.process.graphLaunches.add(event.correlation);
    const { cells } = this.hostRows;
    cells[at + HostCell.Bytes] = whole(details.bytes);
    cells[at + HostCell.Direction] = details.direction || traits.direction;
    cells[at + HostCell.Grid] = details.grid ?? 0;
    cells[at + HostCell.Workgroup] = details.workgroup ?? 0;
  }

  memory(event: Timed, details: MemoryDetails): void {
    const at = this.hostRow(HostKind.Memory, event, 0);
    if (at < 0) return;
    const { cells } = this.hostRows;
    cells[at + HostCell.MemoryType] = details.type;
    cells[at + HostCell.MemoryFlags] = details.flags ?? 0;
    cells[at + HostCell.Device] = details.device;
    cells[at + HostCell.Address] = whole(details.address);
    cells[at + HostCell.Bytes] = whole(details.bytes);
    cells[at + HostCell.PoolUsedBytes] = whole(details.poolUsedBytes);
    cells[at + HostCell.PoolBytes] = whole(details.poolBytes);
  }

  /** Returns its `placeOf`. */
  kernel(event: Timed, details: KernelDetails): number {
    const at = this.deviceRow(DeviceKind.Kernel, event, details);
    const { cells } = this.deviceRows;
    event.process.kernels++;
    cells[at + DeviceCell.Name] = details.name;
    cells[at + DeviceCell.DispatchId] = whole(details.dispatchId);
    cells[at + DeviceCell.Owner] = details.owner || 0;
    cells[at + DeviceCell.SubmitNs] = details.submitNs ?? NaN;
    cells[at + DeviceCell.Grid] = details.grid ?? 0;
    cells[at + DeviceCell.Workgroup] = details.workgroup ?? 0;
    cells[at + DeviceCell.GroupBytes] = whole(details.groupBytes);
    cells[at + DeviceCell.PrivateBytes] = whole(details.privateBytes);
    return placeOf(event);
  }

  /** `bytes` is 0 or NaN if unknown, and `direction` a `COPY_DIRECTION`. */
  copy(event: Timed, place: DevicePlace, bytes: number, direction: number): void {
    const at = this.deviceRow(DeviceKind.Copy, event, place);
    this.deviceRows.cells[at + DeviceCell.Bytes] = whole(bytes);
    this.deviceRows.cells[at + DeviceCell.Direction] = direction;
  }

  fill(event: Timed, place: DevicePlace, bytes: number): void {
    const at = this.deviceRow(DeviceKind.Fill, event, place);
    this.deviceRows.cells[at + DeviceCell.Bytes] = whole(bytes);
  }

  /** Values of a dispatch whose `placeOf` is `place`. Those of one name add up. */
  counters(
    process: TraceProcess,
    dispatchId: number,
    place: number,
    values: Iterable<readonly [name: number, value: number]>,
  ): void {
    const { deviceRows: rows, counterIsFloat } = this;
    let [next, end] = [0, 0];
    for (const [name, value] of values) {
      if (name === 0 || !Number.isFinite(value)) continue;
      if (next === end) {
        const at = rows.add();
        rows.cells[at + DeviceCell.StartNs] = place;
        rows.cells[at + DeviceCell.Kind] = DeviceKind.Counters;
        rows.cells[at + DeviceCell.Process] = process.index;
        rows.cells[at + DeviceCell.DispatchId] = whole(dispatchId);
        [next, end] = [at + DeviceCell.FirstCounter, at + DeviceCell.WIDTH];
      }
      rows.cells[next++] = name;
      rows.cells[next++] = value;
      counterIsFloat.set(name, value !== whole(value) || (counterIsFloat.get(name) ?? false));
    }
  }

  close(): void {
    this.hostRows.close();
    this.deviceRows.close();
  }

  /** Notes an event's times, and returns whether it has any. */
  private admit(event: Timed): boolean {
    const { startNs, durationNs } = event;
    if (!isTimed(event)) {
      this.untimedEvents++;
      return false;
    }
    this.firstNs = Math.min(this.firstNs, startNs);
    this.lastNs = Math.max(this.lastNs, startNs, startNs + durationNs);
    return true;
  }

  /** Returns -1 for an event with no times: on the host, nothing can be said of it. */
  private hostRow(kind: HostKind, event: Timed, name: number): number {
    if (!this.admit(event)) return -1;
    const at = this.hostRows.add();
    const { cells } = this.hostRows;
    const durationNs = Math.max(0, event.durationNs);
    cells[at + HostCell.StartNs] = event.startNs;
    cells[at + HostCell.Order] = kind / 8 - durationNs;
    cells[at + HostCell.Kind] = kind;
    cells[at + HostCell.Process] = event.process.index;
    cells[at + HostCell.Thread] = event.thread || 0;
    cells[at + HostCell.DurationNs] = durationNs;
    cells[at + HostCell.Name] = name;
    cells[at + HostCell.Correlation] = event.correlation || 0;
    return at;
  }

  private deviceRow(kind: DeviceKind, event: Timed, place: DevicePlace): number {
    const at = this.deviceRows.add();
    const { cells } = this.deviceRows;
    const { queue = NaN, stream = NaN } = place;
    cells[at + DeviceCell.StartNs] = this.admit(event) ? event.startNs : UNTIMED;
    cells[at + DeviceCell.Kind] = kind;
    cells[at + DeviceCell.Process] = event.process.index;
    cells[at + DeviceCell.Thread] = event.thread || 0;
    cells[at + DeviceCell.DurationNs] = event.durationNs;
    cells[at + DeviceCell.Correlation] = event.correlation || 0;
    cells[at + DeviceCell.Device] = place.device;
    cells[at + DeviceCell.Queue] = queue >= 0 ? this.smallNumber(queue) : ABSENT;
    cells[at + DeviceCell.Stream] = stream >= 0 ? this.smallNumber(stream) + 1 : 0;
    return at;
  }

  /** Some tools know a stream or a queue by its address, which is too large for a record. */
  private smallNumber(number: number): number {
    return number < 2 ** 30 ? number : 2 ** 30 + this.texts.id(String(number));
  }
}
