// rocprofv3's JSON. Each process lists its agents, strings and symbols before the records that cite them.
import { basename } from 'node:path';
import { ABSENT } from '../../../format/layout.js';
import { directionIn } from '../call-kinds.js';
import {
  addAllocation,
  addRegion,
  CALL_ARGUMENTS,
  CountedDispatches,
  routeOf,
} from '../rocprofv3.js';
import { pciAddress } from '../trace-devices.js';
import type { Timed, Trace, TraceProcess } from '../trace.js';
import { Byte, type JsonObject, type JsonScanner, type JsonValue } from './scanner.js';
import { integerOf, listOf, numberOf, objectOf, textOf } from './values.js';

export const ROCPROFV3_KEY = 'rocprofiler-sdk-tool';
const GPU_AGENT = 2;

/** Left as it is, because a handle may be past 2^53. */
const handleOf = (value: JsonValue | undefined): JsonValue | undefined => objectOf(value).handle;

class ProcessParser {
  private hostName = '';
  private readonly agents = new Map<unknown, JsonObject>();
  /** Text ids, by kernel id and by counter id. */
  private readonly kernelNames = new Map<unknown, number>();
  private readonly counterNames = new Map<unknown, number>();
  private readonly markerTexts = new Map<unknown, string>();
  private readonly domains: JsonObject[] = [];
  /** Made at the first record of counters, which come before the kernel trace. */
  private counted: CountedDispatches | undefined;

  constructor(
    private readonly json: JsonScanner,
    private readonly trace: Trace,
    private readonly process: TraceProcess,
  ) {}

  read(): Promise<void> {
    const { json, trace } = this;
    const lists: Record<string, ((item: JsonObject) => unknown) | undefined> = {
      '/agents': (agent) => this.agents.set(handleOf(agent.id), agent),
      '/counters': ({ id, name }) =>
        this.counterNames.set(handleOf(id), trace.texts.id(textOf(name))),
      '/kernel_symbols': (symbol) => {
        const name = trace.texts.id(
          textOf(symbol.formatted_kernel_name) || textOf(symbol.kernel_name),
        );
        this.kernelNames.set(symbol.kernel_id, name);
      },
      '/strings/buffer_records': (domain) => this.domains.push(domain),
      '/strings/marker_api': ({ key, value }) => this.markerTexts.set(key, textOf(value)),
      '/callback_records/counter_collection': (record) => this.addCounters(record),
      '/buffer_records/kernel_dispatch': (record) => this.addDispatch(record),
      '/buffer_records/hip_api': (record) => this.addRegion(record),
      '/buffer_records/hsa_api': (record) => this.addRegion(record),
      '/buffer_records/rccl_api': (record) => this.addRegion(record),
      '/buffer_records/marker_api': (record) => this.addRegion(record),
      '/buffer_records/memory_copy': (record) => this.addCopy(record),
      '/buffer_records/memory_allocation': (record) => this.addAllocation(record),
    };
    const visit = async (path: string): Promise<void> => {
      const add = lists[path];
      if (add) await json.items(() => add(objectOf(json.value())));
      else if (path === '/metadata') this.describe(objectOf(await json.step(() => json.value())));
      else if (!Object.keys(lists).some((list) => list.startsWith(`${path}/`)))
        await json.skipLarge();
      else await json.members((key) => visit(`${path}/${key}`));
    };
    return visit('');
  }

  private describe({ pid, command, node }: JsonObject): void {
    this.process.pid = numberOf(pid) || 0;
    this.process.title = basename(textOf(listOf(command)[0]));
    this.hostName = textOf(objectOf(node).hostname);
    this.trace.hostName ||= this.hostName;
  }

  private deviceOf(handle: unknown): number {
    const agent = this.agents.get(handle);
    if (agent?.type !== GPU_AGENT) return ABSENT;
    const { hostName } = this;
    return this.trace.devices.use(numberOf(agent.logical_node_id ?? agent.node_id), hostName, {
      name: textOf(agent.product_name),
      gfxTarget: textOf(agent.name),
      pciAddress: hostName && pciAddress(numberOf(agent.domain) || 0, numberOf(agent.location_id)),
    });
  }

  private timed(record: JsonObject): Timed {
    const startNs = this.trace.time(integerOf(record.start_timestamp));
    return {
      process: this.process,
      thread: numberOf(record.thread_id),
      startNs,
      durationNs: this.trace.time(integerOf(record.end_timestamp)) - startNs,
      correlation: numberOf(objectOf(record.correlation_id).internal),
    };
  }

  private operationOf({ kind, operation }: JsonObject): string {
    return textOf(listOf(this.domains[numberOf(kind)]?.operations)[numberOf(operation)]);
  }

  /** Returns the dispatch's place, for its counters. */
  private addDispatch(record: JsonObject): number {
    const { trace } = this;
    const info = objectOf(record.dispatch_info);
    const dispatchId = numberOf(info.dispatch_id);
    const size = ({ x, y, z }: JsonObject): number =>
      trace.size(numberOf(x), numberOf(y), numberOf(z));
    const add = (): number => {
      const timed = this.timed(record);
      return trace.kernel(timed, {
        name:
          this.kernelNames.get(info.kernel_id) ??
          trace.texts.id(`kernel ${numberOf(info.kernel_id)}`),
        dispatchId,
        owner: timed.correlation,
        device: this.deviceOf(handleOf(info.agent_id)),
        queue: numberOf(handleOf(info.queue_id)),
        stream: numberOf(handleOf(record.stream_id)),
        grid: size(objectOf(info.grid_size)),
        workgroup: size(objectOf(info.workgroup_size)),
        groupBytes: numberOf(info.group_segment_size),
        privateBytes: numberOf(info.private_segment_size),
      });
    };
    return this.counted ? this.counted.placeOf(this.process, dispatchId, add) : add();
  }

  private addCounters(record: JsonObject): void {
    this.counted ??= new CountedDispatches();
    const dispatch = { ...record, ...objectOf(record.dispatch_data) };
    const values = listOf(record.records).map((item) => {
      const { counter_id: id, value } = objectOf(item);
      const name = this.counterNames.get(handleOf(id));
      return [
        name ?? this.trace.texts.id(`counter ${numberOf(handleOf(id))}`),
        numberOf(value),
      ] as const;
    });
    const dispatchId = numberOf(objectOf(dispatch.dispatch_info).dispatch_id);
    this.trace.counters(this.process, dispatchId, this.addDispatch(dispatch), values);
  }

  private addRegion(record: JsonObject): void {
    const domain = textOf(this.domains[numberOf(record.kind)]?.kind);
    const id = objectOf(record.correlation_id).internal;
    const text = domain.startsWith('MARKER') ? this.markerTexts.get(id) : undefined;
    const argument = (...names: string[]): string =>
      textOf(
        listOf(record.args)
          .map(objectOf)
          .find(({ name }) => names.includes(textOf(name)))?.value,
      );
    addRegion(this.trace, this.timed(record), domain, text ?? this.operationOf(record), {
      bytes: Number(argument(...CALL_ARGUMENTS.bytes)),
      direction: directionIn(argument(CALL_ARGUMENTS.direction)),
    });
  }

  private addCopy(record: JsonObject): void {
    const [source, target] = [handleOf(record.src_agent_id), handleOf(record.dst_agent_id)];
    const [direction, agent] = routeOf(this.operationOf(record), source, target);
    const place = { device: this.deviceOf(agent), stream: numberOf(handleOf(record.stream_id)) };
    this.trace.copy(this.timed(record), place, numberOf(record.bytes), direction);
  }

  private addAllocation(record: JsonObject): void {
    addAllocation(this.trace, this.timed(record), this.operationOf(record), {
      device: this.deviceOf(handleOf(record.agent_id)),
      address: numberOf(handleOf(record.address) ?? record.address),
      bytes: numberOf(record.allocation_size),
    });
  }
}

/** Reads the value of `ROCPROFV3_KEY`: a list of processes, or in early versions one process. */
export async function readRocprofv3Json(json: JsonScanner, trace: Trace): Promise<void> {
  const readProcess = (): Promise<void> =>
    new ProcessParser(json, trace, trace.process(trace.processes.length)).read();
  if ((await json.step(() => json.peek())) === Byte.OpenObject) return readProcess();
  await json.step(() => json.enter(Byte.OpenArray));
  while (!(await json.step(() => json.leave(Byte.CloseArray)))) await readProcess();
}
