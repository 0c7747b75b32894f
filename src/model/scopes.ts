// What the ids in a record are relative to: its session, process, device and queue.
import type { FunctionRecord } from '../format/generated/records.js';
import { ABSENT } from '../format/layout.js';
import type { Chunk, UnknownChunk } from './chunk.js';
import { ClockRuns } from './clock-runs.js';
import { IdTable } from '../base/id-table.js';
import { SessionFacts, type Outline } from './outline.js';
import { TIMING_SOURCES, Symbols, type TimingSource } from './symbols.js';
import { baseOf, type Base } from '../format/words.js';

/** Beyond this many, functions that no record names share one name. */
const MAX_UNNAMED = 4096;
/** Events are not expected this long after their session's end. */
const FUTURE_NS = 10e9;

export const optional = (word: number): number | null => (word === ABSENT ? null : word);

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
  facts: SessionFacts;
  host: string;
  /** Its host clock's reading at the start of the capture. Times that are doubles count from it. */
  originNs: bigint;
  origin: Base;
  devices: Map<number, SessionDevice>;
  processes: Map<number, Process>;
}

export interface Process {
  /** Into `Scopes.processes`. */
  index: number;
  session: Session;
  id: number;
  pid: number | null;
  rank: number | null;
  title: string;
  /** From executable id and ordinal to symbol. */
  functions: IdTable;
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
  readonly sessions = new Map<bigint, Session>();
  readonly processes: Process[] = [];
  readonly queues: Queue[] = [];
  private readonly identities = new Map<string, Device>();
  private unnamed = 0;

  constructor(private readonly outline: Outline) {}

  process(chunk: Chunk | UnknownChunk): Process {
    const session = this.sessions.get(chunk.sessionKey) ?? this.newSession(chunk);
    const id = chunk.processId;
    let process = session.processes.get(id);
    if (!process) {
      const { pid = null, rank = null, title = '' } = session.facts.processes.get(id) ?? {};
      const [index, functions, queues] = [this.processes.length, new IdTable(), new IdTable()];
      process = { index, session, id, pid, rank, title, functions, queues };
      session.processes.set(id, process);
      this.processes.push(process);
    }
    return process;
  }

  /** `word` is the device field as stored. */
  device(session: Session, word: number): SessionDevice {
    let device = session.devices.get(word);
    if (!device) session.devices.set(word, (device = this.newDevice(session, word)));
    return device;
  }

  queue(process: Process, deviceWord: number, queueWord: number, source: number): Queue {
    const known = process.queues.get(deviceWord, queueWord, source);
    if (known >= 0) return this.queues[known];
    const index = this.queues.length;
    const device = this.device(process.session, deviceWord);
    process.queues.set(deviceWord, queueWord, source, index);
    this.queues.push({
      index,
      process,
      device,
      number: optional(queueWord),
      source: TIMING_SOURCES[source],
    });
    return this.queues[index];
  }

  define(process: Process, { executableId, functionOrdinal, name }: FunctionRecord): void {
    if (!name) return;
    const { low, high } = baseOf(executableId);
    process.functions.set(low, high, functionOrdinal ?? ABSENT, this.symbols.intern(name));
  }

  /** The symbol of a function that has no name. */
  unnamedSymbol(process: Process, low: number, high: number, ordinal: number): number {
    if (this.unnamed === MAX_UNNAMED) return this.symbols.intern('(unnamed)');
    this.unnamed++;
    const id = (BigInt(high) << 32n) | BigInt(low);
    const symbol = this.symbols.intern(
      ordinal === ABSENT ? '(unnamed)' : `executable${id}#${ordinal}`,
    );
    process.functions.set(low, high, ordinal, symbol);
    return symbol;
  }

  private newSession(chunk: Chunk | UnknownChunk): Session {
    const facts = this.outline.sessions.get(chunk.sessionKey) ?? new SessionFacts(chunk);
    const originNs = this.outline.origins.get(facts.hostKey) ?? 0n;
    const session: Session = {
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
    const { facts, originNs } = session;
    const number = optional(word);
    const key = identityKey(facts, number);
    const record = facts.devices.get(number);
    const identity = this.identities.get(key) ?? {
      device: number,
      host: session.host,
      name: record?.name ?? '',
      uuid: record?.uuid.some(Boolean) ? Buffer.from(record.uuid).toString('hex') : null,
      pciAddress: record?.pciAddress || null,
      gfxTarget: record?.gfxTarget || null,
    };
    this.identities.set(key, identity);

    const samples = facts.samples.get(word)?.list() ?? [];
    const stated = Number(record?.tickFrequencyHz ?? 0);
    const nominalHz = stated || (samples.length < 2 ? this.rateElsewhere(key) : 0);
    const clock = new ClockRuns(samples, nominalHz, originNs);
    const endNs = facts.end?.hostTimeNs ? Number(facts.end.hostTimeNs - originNs) : -Infinity;
    const bounded = facts.end?.statusCode === 0 && !Number.isNaN(clock.lastSampleNs);
    return {
      number,
      identity,
      clock,
      latestNs: bounded ? Math.max(endNs, clock.lastSampleNs) : Infinity,
    };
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
    const place = facts.begin?.bootId ? facts.hostKey : facts.file;
    return `${place}\n${number} ${facts.devices.get(number)?.name ?? ''}`;
  }
  // The partitions of one GPU may share both.
  const twins = [...facts.devices.keys()].filter((device) => hardware(device) === own);
  return `${facts.hostKey}\n${own} ${twins.indexOf(number)}`;
}
