import { HalprofError } from '../../base/errors.js';
import { CHUNK_TYPES } from '../../format/generated/layouts.js';
import type { DeviceRecord } from '../../format/generated/records.js';
import {
  decodeLog,
  joinFunctions,
  type FunctionEntry,
  type LogEntry,
} from '../native/log-entries.js';
import type { Problem } from '../../model/problems.js';
import { decodeRecords } from '../../format/record-codec.js';
import { SDK_SOURCE } from '../generated/protocol.js';
import type { Backend } from '../native/addon.js';
import { isWanted } from '../recorder/gate.js';
import { OWN_PROCESS, streamIdOf } from './pending-chunk.js';
import { CounterPlan } from './counter-plan.js';
import type { Excuses } from './excuses.js';
import type { Settings } from './options.js';
import type { PhysicalDevices } from './physical-devices.js';

/** What one producer may make the session remember. No working program comes near. */
const MAX_DEVICES = 1024;
const MAX_QUEUES = 1 << 16;

/** What a session needs in order to take in its sources. */
export interface Surroundings {
  backend: Backend;
  devices: PhysicalDevices;
  excuses: Excuses;
  plan: CounterPlan | undefined;
  settings: Settings;
}

/** What one session knows of one source of records: the SDK's threads, or one native producer. */
export class ProducerState {
  readonly processId: number;
  /** Problems that the producer itself has logged. Whoever reports them empties this. */
  readonly problems: Problem[] = [];
  /** The session's device numbers, by the producer's. */
  readonly deviceNumbers: number[] = [];
  /** The `unfinished-dispatches` payload that was written last. */
  unfinished: Uint8Array = new Uint8Array(0);
  announcedQueues = 0;
  untimedCopies = 0;
  /** Set when the producer has exceeded a limit, so that it is disconnected after this flush. */
  fault: HalprofError | undefined;

  readonly #around: Surroundings;
  readonly #announcedDevices: DeviceRecord[] = [];
  readonly #queues: Set<bigint>;
  readonly #selected = new Map<number, Set<number | null>>();
  #functionCount = 0;
  #title = '';

  /** `ownQueues` is shared by the sources that are in the session's own process. */
  constructor(
    readonly id: number,
    readonly pid: number,
    around: Surroundings,
    ownQueues: Set<bigint>,
  ) {
    this.#around = around;
    this.processId = pid === process.pid ? OWN_PROCESS : id;
    this.#queues = pid === process.pid ? ownQueues : new Set();
  }

  /** The producer's name in messages. */
  get label(): string {
    return this.#title ? `${this.#title} (pid ${this.pid})` : `pid ${this.pid}`;
  }

  selectsFunction(executableId: number, ordinal: number | null): boolean {
    return (
      !this.#around.settings.filter.judgesNames ||
      this.#selected.get(executableId)?.has(ordinal) === true
    );
  }

  /** The entry that declares a queue, unless it has been declared. */
  declareQueue(device: number, queue: number): LogEntry | undefined {
    const streamId = streamIdOf(device, queue);
    if (this.#queues.has(streamId)) return undefined;
    if (this.#queues.size >= MAX_QUEUES && this.id !== SDK_SOURCE) {
      this.fault ??= new HalprofError('DATA_LOSS', `it has more than ${MAX_QUEUES} queues`);
      return undefined;
    }
    this.#queues.add(streamId);
    return { type: 'queues', record: { device, queue, streamId }, bytes: 0 };
  }

  /** Appends the log's entries that belong in the capture, in the session's terms. May throw `DATA_LOSS`. */
  readLog(log: Buffer, entries: LogEntry[]): void {
    for (const entry of decodeLog(log)) {
      if (!CHUNK_TYPES[entry.type].metadata || entry.type === 'session-begin') {
        throw new HalprofError('DATA_LOSS', `its metadata holds ${entry.type}`);
      }
      const taken = this.#take(entry);
      if (taken) entries.push(taken);
    }
  }

  #take(entry: LogEntry): LogEntry | undefined {
    if (entry.type === 'executable-functions') return this.#judge(entry);
    if (entry.type === 'devices') return void this.#addDevice(entry.record);
    if ('device' in entry.record) entry.record.device = this.#deviceNumber(entry.record.device);
    const { families } = this.#around.settings;
    switch (entry.type) {
      case 'problems': {
        const problem = CounterPlan.ownProblem(this.#around.plan, entry.record);
        return void (problem && this.problems.push(problem));
      }
      case 'counter-sets':
        return this.#around.plan?.nameSet(entry.record) ? entry : undefined;
      case 'counters':
        return this.#around.plan?.nameCounter(entry.record) ? entry : undefined;
      case 'processes':
        this.#title = entry.record.title;
        // The pid that the socket reports is in our namespace. A container's own could equal another's.
        entry.record.pid = this.pid || entry.record.pid;
        return this.processId === OWN_PROCESS ? undefined : entry;
      case 'stack-frames':
        return this.#around.settings.stacks ? entry : undefined;
      case 'queues': {
        const { device, queue } = entry.record;
        this.announcedQueues++;
        return device === null || queue === null ? undefined : this.declareQueue(device, queue);
      }
      default:
        return isWanted(entry.type, families) ? entry : undefined;
    }
  }

  #addDevice(record: DeviceRecord): void {
    if (this.deviceNumbers.length >= MAX_DEVICES && this.id !== SDK_SOURCE) {
      throw new HalprofError('DATA_LOSS', `it has more than ${MAX_DEVICES} devices`);
    }
    const occurrence = this.#announcedDevices.filter(({ name }) => name === record.name).length;
    this.#announcedDevices.push(record);
    this.deviceNumbers.push(this.#around.devices.resolve(record, occurrence));
  }

  #deviceNumber(device: number | null): number | null {
    if (device === null || this.id === SDK_SOURCE) return device;
    if (device < this.deviceNumbers.length) return this.deviceNumbers[device];
    throw new HalprofError(
      'DATA_LOSS',
      `its metadata names device ${device + 1}, which it never registered`,
    );
  }

  #judge(entry: FunctionEntry): FunctionEntry {
    const { backend, settings } = this.#around;
    const index = this.#functionCount++;
    if (!settings.filter.judgesNames) return entry;
    const [{ executableId, functionOrdinal, name }] = decodeRecords(
      entry.type,
      joinFunctions([entry]),
    );
    if (settings.filter.selectsName(name)) {
      const ordinals = this.#selected.get(Number(executableId)) ?? new Set<number | null>();
      this.#selected.set(Number(executableId), ordinals.add(functionOrdinal));
    } else backend.rejectFunction(this.id, index);
    return entry;
  }
}
