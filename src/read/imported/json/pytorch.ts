// PyTorch's Chrome JSON, which its profiler, Kineto, writes.
import { ensure } from '../../../base/maps.js';
import { CALL_KIND, MEMORY_EVENT_TYPE } from '../../../format/generated/layouts.js';
import { counted } from '../../../model/problems.js';
import type { GridUnit, Timed, Trace, TraceProcess } from '../trace.js';
import { Category, Field, PytorchEvent } from './pytorch-event.js';
import { Byte, JsonFault, type JsonObject, type JsonScanner } from './scanner.js';
import { integerOf, listOf, numberOf, objectOf, textOf } from './values.js';

const [SPAN, INSTANT, METADATA] = Buffer.from('XiM');
/** The keys beside `traceEvents` that matter. They may come before it or after. */
const HEADER_KEYS = new Set([
  'baseTimeNanoseconds',
  'deviceProperties',
  'distributedInfo',
  'host_name',
  'rocprofiler-sdk_version',
]);
/** PyTorch's numbers for CUDA and HIP devices. */
const GPU_DEVICE_TYPES = [1, 6];
/** 2001. A clock that reads later counts from 1970, and not from boot. */
const WALL_CLOCK_NS = 10n ** 18n;
const MAX_WORKGROUP = 1024;
/** Memory events number GPUs their own way, so their numbers are set apart until all are known. */
const MEMORY_DEVICES = 2 ** 33;
/** Python functions that are no site: built-in ones, modules' names, and PyTorch's own. */
const NOT_THE_PROGRAM = /^(nn\.Module: |(.*\/)?torch\/|contextlib\.py)/;
const ANGLE_BRACKET = 0x3c;

const product = ([x, y, z]: readonly number[]): number => x * y * z;

export class PytorchParser {
  /** Whether the file has shown itself to be such a trace. */
  recognized = false;
  private readonly header: JsonObject = {};
  private readonly event: PytorchEvent;
  private originUs: number | undefined;
  /** The process of events that name no rank. */
  private unranked: TraceProcess | undefined;
  private exportedByUs = false;
  private readonly processNames = new Map<number, string>();
  private readonly threadNames = new Map<number, Map<number, string>>();
  private readonly memoryDevices = new Map<number, { process: TraceProcess; number: number }>();
  private readonly isSite = new Map<number, boolean>();
  private readonly isStep = new Map<number, boolean>();
  /** What holds for the `grid` and `block` of every kernel so far. */
  private readonly shapes = { validBlocks: true, blocksHoldGrids: true, gridsHoldBlocks: true };

  constructor(
    private readonly json: JsonScanner,
    private readonly trace: Trace,
  ) {
    this.event = new PytorchEvent(json, trace);
  }

  /** Reads the value of one of the file's top-level keys. */
  async member(key: string): Promise<void> {
    const { json } = this;
    this.recognized ||= key === 'deviceProperties';
    if (key === 'traceEvents') await this.events();
    else if (HEADER_KEYS.has(key)) this.header[key] = await json.step(() => json.value());
    else await json.skipLarge();
  }

  /** Reads the array of events, and goes on past any that is damaged. */
  async events(): Promise<void> {
    const { json, trace } = this;
    let [faults, first]: [number, JsonFault?] = [0];
    await json.step(() => json.enter(Byte.OpenArray));
    try {
      for (;;) {
        try {
          return await json.remainingItems(() => this.readEvent());
        } catch (fault) {
          if (!(fault instanceof JsonFault) || fault.cut || !(await json.resumeAt('ph')))
            throw fault;
          first ??= fault;
          faults++;
        }
      }
    } finally {
      if (first) {
        const where = `${counted(faults, 'place')}, first at byte ${first.offset}`;
        const message = `${trace.file} is damaged in ${where}: ${first.message}; the events there were skipped`;
        trace.problems.push({ code: 'FILE_DAMAGED', message });
      }
    }
  }

  /** Applies what the header says, once all that there is of the file has been read. */
  finish(): void {
    const { trace, header, unranked } = this;
    const baseNs = integerOf(header.baseTimeNanoseconds) ?? 0n;
    trace.originNs = baseNs + BigInt(this.originUs ?? 0) * 1000n;
    trace.wallClock = trace.originNs > WALL_CLOCK_NS;
    trace.hostName = textOf(header.host_name);
    trace.gridUnit = this.gridUnit();
    const rank = numberOf(objectOf(header.distributedInfo).rank);
    if (unranked && rank >= 0) unranked.rank = rank;
    for (const process of trace.processes) {
      process.title = this.processNames.get(process.pid) ?? '';
      process.threadNames = this.threadNames.get(process.pid) ?? process.threadNames;
      this.placeMemory(process);
      this.nameDevices(process);
    }
  }

  private readEvent(): void {
    const { event, trace } = this;
    event.read();
    const { category, phase, numbers } = event;
    if (phase === METADATA) return this.addMetadata();
    if (phase === INSTANT) return this.addInstant();
    if (phase !== SPAN || category === Category.Other) return;
    this.recognized = true;
    if (category <= Category.Fill) return this.addDeviceEvent();
    if (category === Category.PythonFunction) return this.addFrame();
    const name = event.nameId();
    if (category === Category.Call) {
      const isCopy = trace.traitsOf(name).kind === CALL_KIND.copy;
      return trace.call(this.timed(true, numbers[Field.Correlation]), name, {
        bytes: numbers[Field.Bytes],
        direction: isCopy ? event.direction() : 0,
        grid: event.grid,
        workgroup: event.block,
      });
    }
    const timed = this.timed(true, numbers[Field.ExternalId]);
    // PyTorch 1 has no category for annotations, so there a step looks like an operator.
    const isRange =
      category === Category.Annotation ||
      numbers[Field.UserRange] === 1 ||
      ensure(this.isStep, name, () => event.nameText().startsWith('ProfilerStep#'));
    if (isRange) trace.range(timed, name);
    else trace.operator(timed, name, event.shapesId());
  }

  private timed(onHost: boolean, correlation: number): Timed {
    const { numbers, startUs, startExtraNs, durationNs } = this.event;
    if (Number.isFinite(startUs)) this.originUs ??= startUs;
    return {
      process: this.processOf(onHost),
      thread: onHost ? numbers[Field.Tid] >>> 0 : 0,
      startNs: (startUs - (this.originUs ?? 0)) * 1000 + startExtraNs,
      durationNs,
      correlation,
    };
  }

  /** A trace is of one process, unless it was merged from several and each event names its own. */
  private processOf(onHost: boolean): TraceProcess {
    const { numbers } = this.event;
    const [pid, rank, hostPid] = [numbers[Field.Pid], numbers[Field.Rank], numbers[Field.HostPid]];
    // An operator of a single process may have an argument that is called `rank`.
    const merged = hostPid >= 0 || (rank >= 0 && !(onHost && pid === this.unranked?.pid));
    const key = hostPid >= 0 ? `${rank} ${hostPid}` : rank;
    const process = merged ? this.trace.process(key) : (this.unranked ??= this.trace.process(''));
    this.exportedByUs ||= hostPid >= 0;
    if (merged && rank >= 0) process.rank = rank;
    process.pid ||= hostPid || (onHost ? numbers[Field.RawPid] || pid || 0 : 0);
    return process;
  }

  private addDeviceEvent(): void {
    const { event, trace } = this;
    const { numbers, grid, block } = event;
    const timed = this.timed(false, numbers[Field.Correlation]);
    const number = numbers[Field.Device] >= 0 ? numbers[Field.Device] : numbers[Field.Pid];
    const stream = numbers[Field.Stream] >= 0 ? numbers[Field.Stream] : numbers[Field.Tid];
    const queue = numbers[Field.Queue] >= 0 ? numbers[Field.Queue] : stream;
    const device = trace.devices.use(number, this.deviceScope(timed.process));
    if (event.category !== Category.Kernel) {
      const place = { device, queue, stream };
      if (event.category === Category.Fill) trace.fill(timed, place, numbers[Field.Bytes]);
      else trace.copy(timed, place, numbers[Field.Bytes], event.direction());
      return;
    }
    if (grid && block) this.noteShape(trace.sizes[grid], trace.sizes[block]);
    trace.kernel(timed, {
      name: event.nameId(),
      device,
      queue,
      stream,
      owner: numbers[Field.ExternalId],
      grid,
      workgroup: block,
      groupBytes: numbers[Field.SharedMemory],
    });
  }

  /** Merged ranks each number their own GPUs. In our own export, a number is one GPU throughout. */
  private deviceScope(process: TraceProcess): unknown {
    return this.exportedByUs ? undefined : process;
  }

  private noteShape(grid: readonly number[], block: readonly number[]): void {
    const { shapes } = this;
    shapes.validBlocks &&= product(block) <= MAX_WORKGROUP;
    shapes.blocksHoldGrids &&=
      product(grid) <= MAX_WORKGROUP && grid.every((size, i) => block[i] >= size);
    shapes.gridsHoldBlocks &&= grid.every((size, i) => size % block[i] === 0);
  }

  /**
   * Sizes are those of the launch call. But the backend that uses rocprofiler-sdk once took them
   * from the dispatch, and at first swapped them. No version number tells which it did.
   */
  private gridUnit(): GridUnit {
    const { validBlocks, blocksHoldGrids, gridsHoldBlocks } = this.shapes;
    const usesSdk = 'rocprofiler-sdk_version' in this.header;
    if (blocksHoldGrids && (usesSdk || !validBlocks)) return 'swapped';
    return usesSdk && gridsHoldBlocks ? 'work-items' : 'by-call';
  }

  private addFrame(): void {
    const { event } = this;
    // Checked first, because such names hold addresses and so are all different.
    if (this.json.bytes[event.name.from] === ANGLE_BRACKET) return;
    const name = event.nameId();
    if (!ensure(this.isSite, name, () => !NOT_THE_PROGRAM.test(event.nameText()))) return;
    this.trace.frame(this.timed(true, 0), name);
  }

  private addInstant(): void {
    const { event, trace } = this;
    const { numbers } = event;
    event.durationNs = 0;
    if (event.category === Category.Annotation) trace.mark(this.timed(true, 0), event.nameId());
    const bytes = numbers[Field.Bytes];
    if (!GPU_DEVICE_TYPES.includes(numbers[Field.DeviceType]) || !bytes) return;
    if (event.nameText() !== '[memory]') return;
    const timed = this.timed(true, 0);
    const number = numbers[Field.Device] >>> 0;
    const device = MEMORY_DEVICES * (timed.process.index + 1) + number;
    ensure(this.memoryDevices, device, () => ({ process: timed.process, number }));
    trace.memory(timed, {
      type: MEMORY_EVENT_TYPE[bytes > 0 ? 'pool-reserve' : 'pool-release'],
      device,
      address: numbers[Field.Address],
      bytes: Math.abs(bytes),
      poolUsedBytes: numbers[Field.TotalAllocated],
      poolBytes: numbers[Field.TotalReserved],
    });
  }

  private addMetadata(): void {
    const { event } = this;
    const [pid, what, name] = [
      event.numbers[Field.Pid],
      event.nameText(),
      event.nameArgumentText(),
    ];
    if (what === 'process_name') this.processNames.set(pid, name);
    if (what !== 'thread_name') return;
    ensure(this.threadNames, pid, () => new Map()).set(event.numbers[Field.Tid] >>> 0, name);
  }

  /**
   * Memory events give PyTorch's index of a GPU, but kernels may give its node number, which is
   * larger. The two rise together, so where there are as many of each they are paired in order.
   */
  private placeMemory(process: TraceProcess): void {
    const { devices } = this.trace;
    const scope = this.deviceScope(process);
    const working = [...devices.numbersIn(scope).keys()].sort((a, b) => a - b);
    const own = [...this.memoryDevices].filter(([, memory]) => memory.process === process);
    own.sort(([a], [b]) => a - b);
    own.forEach(([alias, { number }], i) => {
      const paired = own.length === working.length ? working[i] : number;
      devices.aliases.set(alias, devices.use(paired, scope));
    });
  }

  /** A kernel's device need not be the listed one of that number, so only a common name is sure. */
  private nameDevices(process: TraceProcess): void {
    const { devices } = this.trace;
    const listed = listOf(this.header.deviceProperties).map(objectOf);
    const common = new Set(listed.map(({ name }) => name)).size === 1 ? listed[0] : undefined;
    for (const [number, device] of devices.numbersIn(this.deviceScope(process))) {
      const { name } = common ?? listed.find(({ id }) => id === number) ?? {};
      devices.facts.set(device, { name: textOf(name) });
    }
  }
}
