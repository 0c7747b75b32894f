// What the ids in a record are relative to: its session, process, device and queue.
import type {
  CounterRecord,
  CounterSetRecord,
  FunctionRecord,
  MetricDescriptorRecord,
} from '../format/generated/records.js';
import { Arena } from '../base/arena.js';
import { HalprofError } from '../base/errors.js';
import { ensure } from '../base/maps.js';
import { decodeRecords } from '../format/record-codec.js';
import { ABSENT } from '../format/layout.js';
import { Builds } from './builds.js';
import { CallSites } from './call-sites.js';
import type { Chunk, UnknownChunk } from './chunk.js';
import { ClockRuns } from './clock-runs.js';
import { IdTable } from '../base/id-table.js';
import { SessionFacts, type Outline } from './outline.js';
import { TIMING_SOURCES, Symbols, type TimingSource } from './symbols.js';
import { baseOf, unsignedAt, type Base } from '../format/words.js';

/** Beyond this many, functions that no record names share one name. */
export const MAX_UNNAMED = 4096;
/** Each takes about a kilobyte to analyse, and a damaged or made-up file could name billions. */
const MAX_QUEUES = 1 << 19;
const MAX_DEVICES = 1 << 12;
/** Events are not expected this long after their session's end. */
const FUTURE_NS = 10e9;

const tooMany = (what: string, limit: number): HalprofError =>
  new HalprofError(
    'RESOURCE_EXHAUSTED',
    `the capture has more than ${limit} ${what}, which is halprof's limit`,
  );

/** The number of the stream that a `stream_key` field stands for. */
export const streamOf = (key: number): number | null => (key === 0 ? null : key - 1);

export const optional = (word: number): number | null => (word === ABSENT ? null : word);

export const registersKey = (executableId: bigint, ordinal: number): string =>
  `${executableId} ${ordinal}`;

/** One physical device, which several sessions may have seen. */
export interface Device {
  /** Its number in the first session that saw it. */
  device: number | null;
  host: string;
  name: string;
  uuid: string | null;
  pciAddress: string | null;
  gfxTarget: string | null;
}

/** A device as one session saw it. */
export interface SessionDevice {
  session: Session;
  number: number | null;
  identity: Device;
  clock: ClockRuns;
  /** When the session ended; infinite where that is not known for sure. */
  latestNs: number;
}

/**
 * Whether an event began in its session and ended long after it, which no finished event can. Ticks
 * that lie wholly elsewhere may count from a zero of their own, so they are left alone.
 */
export const outlastsSession = (device: SessionDevice, startNs: number, endNs: number): boolean =>
  endNs > device.latestNs + FUTURE_NS && startNs <= device.latestNs && startNs >= -FUTURE_NS;

export interface Session {
  /** Counts the capture's sessions from 0. */
  index: number;
  facts: SessionFacts;
  host: string;
  /** Its host clock's reading at the start of the capture. Times that are doubles count from it. */
  originNs: bigint;
  origin: Base;
  devices: Map<number, SessionDevice>;
  processes: Map<number, Process>;
}

export interface Process {
  /** Counts the capture's processes from 0. */
  index: number;
  session: Session;
  id: number;
  pid: number | null;
  rank: number | null;
  title: string;
  /** From executable id and ordinal to symbol, for the functions that events have cited. */
  functions: IdTable;
  /** The names of the others. A library declares thousands that never run. */
  uncited?: { places: IdTable; names: string[] };
  callSites: CallSites;
  /** By source and metric id. */
  metrics?: Map<string, MetricDescriptorRecord>;
  /** By counter set, then by ordinal. */
  counters?: Map<bigint, Map<number, CounterRecord>>;
  counterSets?: Map<bigint, CounterSetRecord>;
  /** The functions whose registers are known, by `registersKey`. */
  registers?: Map<string, FunctionRecord>;
  /** From device, queue and source to `Scopes.queues`. */
  queues: IdTable;
}

/** The events of one process on one queue that were timed one way. */
export interface Queue {
  /** Into `Scopes.queues`. */
  index: number;
  process: Process;
  device: SessionDevice;
  number: number | null;
  source: TimingSource;
}

/** Makes each scope when it is first referred to, so that lost metadata costs only its names. */
export class Scopes {
  readonly symbols = new Symbols();
  readonly builds = new Builds();
  readonly sessions = new Map<bigint, Session>();
  devices: SessionDevice[] = [];
  readonly queues: Queue[] = [];
  /** The physical devices, by a text that is the same in every reading. */
  readonly identities = new Map<string, Device>();
  /** How many functions were cited that no record names. */
  unnamed = 0;
  /** Counts up whenever `symbolAt` may no longer answer as it did. */
  renames = 0;
  private madeArena: Arena | undefined;
  private processCount = 0;
  /** Places in `queues` that forgotten processes have left. */
  private readonly freeQueues: number[] = [];

  constructor(private readonly outline: Outline) {}

  /** Where the passes over these scopes keep what WebAssembly works on. It is made on first use. */
  get arena(): Arena {
    return (this.madeArena ??= new Arena());
  }

  process(chunk: Chunk | UnknownChunk): Process {
    const session = this.sessions.get(chunk.sessionKey) ?? this.newSession(chunk);
    const id = chunk.processId;
    let process = session.processes.get(id);
    if (!process) {
      const { pid = null, rank = null, title = '' } = session.facts.processes.get(id) ?? {};
      const [index, functions, queues] = [this.processCount++, new IdTable(), new IdTable()];
      const callSites = new CallSites();
      process = { index, session, id, pid, rank, title, functions, callSites, queues };
      session.processes.set(id, process);
    }
    return process;
  }

  /** `word` is the device field as stored. */
  device(session: Session, word: number): SessionDevice {
    return session.devices.get(word) ?? this.newDevice(session, word);
  }

  queue(process: Process, deviceWord: number, queueWord: number, source: number): Queue {
    const known = process.queues.get(deviceWord, queueWord, source);
    if (known >= 0) return this.queues[known];
    const index = this.freeQueues.pop() ?? this.queues.length;
    if (index === MAX_QUEUES) throw tooMany('queues', MAX_QUEUES);
    const device = this.device(process.session, deviceWord);
    process.queues.set(deviceWord, queueWord, source, index);
    const number = optional(queueWord);
    return (this.queues[index] = {
      index,
      process,
      device,
      number,
      source: TIMING_SOURCES[source],
    });
  }

  /** Takes in a chunk's names for what later events cite. Chunks of other types are ignored. */
  define(chunk: Chunk, process: Process): void {
    const { type, payload } = chunk;
    if (type === 'executable-functions') {
      for (const record of decodeRecords(type, payload)) this.defineFunction(process, record);
    } else if (type === 'executables') {
      this.builds.define(chunk, process);
    } else if (type === 'call-names' || type === 'stack-frames') {
      process.callSites.define(chunk);
    } else if (type === 'device-metric-descriptors') {
      for (const record of decodeRecords(type, payload))
        (process.metrics ??= new Map()).set(`${record.sourceId} ${record.metricId}`, record);
    } else if (type === 'counter-sets') {
      for (const record of decodeRecords(type, payload))
        (process.counterSets ??= new Map()).set(record.counterSetId, record);
    } else if (type === 'counters') {
      process.counters ??= new Map();
      for (const record of decodeRecords(type, payload))
        ensure(process.counters, record.counterSetId, () => new Map()).set(
          record.counterOrdinal,
          record,
        );
    }
  }

  /** The symbol of the function whose executable id is at `words[at]`, followed by its ordinal. */
  symbolAt(process: Process, words: Uint32Array, at: number): number {
    const [low, high, ordinal] = [words[at], words[at + 1], words[at + 2]];
    const known = process.functions.get(low, high, ordinal);
    if (known >= 0) return known;
    let name = process.uncited?.names[process.uncited.places.get(low, high, ordinal)];
    if (name === undefined) {
      if (this.unnamed === MAX_UNNAMED) return this.symbols.intern('(unnamed)');
      this.unnamed++;
      name = ordinal === ABSENT ? '(unnamed)' : `executable${unsignedAt(words, at)}#${ordinal}`;
    }
    const symbol = this.symbols.intern(name);
    process.functions.set(low, high, ordinal, symbol);
    return symbol;
  }

  /** For a live session: maps each device's ticks anew, by the samples that have come so far. */
  refitClocks(session: Session): void {
    for (const [word, device] of session.devices)
      Object.assign(device, this.clockOf(session, word));
  }

  /** For a live session: lets go of a process that has gone. Later queues take its queues' places. */
  forget(process: Process): void {
    process.session.processes.delete(process.id);
    process.session.facts.processes.delete(process.id);
    this.freeQueues.push(...process.queues.values());
    this.renames++;
    // Its queues refer to it until their places are taken.
    process.uncited = process.registers = undefined;
  }

  /** For a live session that has ended. */
  forgetSession(key: bigint): void {
    this.sessions.delete(key);
    this.devices = this.devices.filter(({ session }) => session.facts.key !== key);
  }

  private defineFunction(process: Process, record: FunctionRecord): void {
    const { executableId, functionOrdinal, name } = record;
    if (!name) return;
    const { low, high } = baseOf(executableId);
    const ordinal = functionOrdinal ?? ABSENT;
    if (record.waveSize)
      (process.registers ??= new Map()).set(registersKey(executableId, ordinal), record);
    const cited = process.functions.get(low, high, ordinal) >= 0;
    if (cited || this.unnamed === MAX_UNNAMED) this.renames++;
    if (cited) {
      process.functions.set(low, high, ordinal, this.symbols.intern(name));
    } else {
      const { places, names } = (process.uncited ??= { places: new IdTable(), names: [] });
      places.set(low, high, ordinal, names.push(name) - 1);
    }
  }

  private newSession(chunk: Chunk | UnknownChunk): Session {
    const facts = this.outline.sessions.get(chunk.sessionKey) ?? new SessionFacts(chunk);
    const originNs = this.outline.origins.get(facts.hostKey) ?? 0n;
    const session: Session = {
      index: this.sessions.size,
      facts,
      host: facts.begin?.hostName ?? '',
      originNs,
      origin: baseOf(originNs),
      devices: new Map(),
      processes: new Map(),
    };
    this.sessions.set(chunk.sessionKey, session);
    return session;
  }

  private newDevice(session: Session, word: number): SessionDevice {
    if (session.devices.size === MAX_DEVICES) throw tooMany('devices in a session', MAX_DEVICES);
    const number = optional(word);
    const record = session.facts.devices.get(number);
    const identity = ensure(this.identities, identityKey(session.facts, number), () => ({
      device: number,
      host: session.host,
      name: record?.name ?? '',
      uuid: record?.uuid.some(Boolean) ? Buffer.from(record.uuid).toString('hex') : null,
      pciAddress: record?.pciAddress || null,
      gfxTarget: record?.gfxTarget || null,
    }));
    const device = { session, number, identity, ...this.clockOf(session, word) };
    this.devices.push(device);
    session.devices.set(word, device);
    return device;
  }

  private clockOf(
    { facts, originNs }: Session,
    word: number,
  ): Pick<SessionDevice, 'clock' | 'latestNs'> {
    const samples = facts.samples.get(word)?.list() ?? [];
    const stated = Number(facts.devices.get(optional(word))?.tickFrequencyHz ?? 0);
    const nominalHz =
      stated || (samples.length < 2 ? this.rateElsewhere(identityKey(facts, optional(word))) : 0);
    const clock = new ClockRuns(samples, nominalHz, originNs);
    const endNs = facts.end?.hostTimeNs ? Number(facts.end.hostTimeNs - originNs) : -Infinity;
    const bounded = facts.end?.statusCode === 0 && !Number.isNaN(clock.lastSampleNs);
    return { clock, latestNs: bounded ? Math.max(endNs, clock.lastSampleNs) : Infinity };
  }

  /** The frequency that another session measured for the same device, or 0. */
  private rateElsewhere(key: string): number {
    for (const facts of this.outline.sessions.values()) {
      for (const [word, kept] of facts.samples) {
        const samples = identityKey(facts, optional(word)) === key ? kept.list() : [];
        if (samples.length < 2) continue;
        return 1e9 / new ClockRuns(samples, 0, samples[0].beginNs).current.clock.nsPerTick || 0;
      }
    }
    return 0;
  }
}

/** UUID and PCI address where there are any. Two devices of one session are never the same. */
function identityKey(facts: SessionFacts, number: number | null): string {
  const hardware = (device: number | null): string => {
    const record = facts.devices.get(device);
    const known = record && (record.pciAddress || record.uuid.some(Boolean));
    return known ? `${record.uuid.join()} ${record.pciAddress}` : '';
  };
  const own = hardware(number);
  if (!own) {
    const recording = facts.importedFrom ? facts.key : facts.file;
    const place = facts.begin?.bootId ? facts.hostKey : recording;
    return `${place}\n${number} ${facts.devices.get(number)?.name ?? ''}`;
  }
  // The partitions of one GPU may share both.
  const twins = [...facts.devices.keys()].filter((device) => hardware(device) === own);
  return `${facts.hostKey}\n${own} ${twins.indexOf(number)}`;
}
