// The outline of a capture: its sessions, devices, processes and clocks, from a first reading.
// Clock samples follow the events that they place, and a process may be renamed at any time, so
// both are read ahead. It steps over events, and so costs little.
import type {
  ChunkType,
  DeviceRecord,
  ProcessRecord,
  SessionBegin,
  SessionEnd,
} from '../format/generated/records.js';
import { ClockCorrelationWord as Word, ClockFlag } from '../format/generated/words.js';
import { ensure } from '../base/maps.js';
import { decodeRecords } from '../format/record-codec.js';
import {
  IMPORTED_FORMATS,
  type CaptureFormat,
  type CaptureSource,
  type Chunk,
  type ImportedFormat,
  type UnknownChunk,
} from './chunk.js';
import { ClockSamples } from './clock-samples.js';
import { unsignedAt, wordsOf } from '../format/words.js';

/** What a GPU that is powered down reads as. */
const ALL_ONES = 2n ** 64n - 1n;

/** What the first reading learns of one session. */
export class SessionFacts {
  readonly id: bigint;
  readonly key: bigint;
  readonly format: CaptureFormat;
  readonly file: string;
  begin: SessionBegin | undefined;
  end: SessionEnd | undefined;
  /** The format of the other tool's trace that it was converted from, if it was. */
  importedFrom: ImportedFormat | undefined;
  /** On its host's clock. An IREE session does not say, so its earliest known time stands in. */
  startNs: bigint | undefined;
  readonly devices = new Map<number | null, DeviceRecord>();
  readonly processes = new Map<number, ProcessRecord>();
  readonly samples = new Map<number, ClockSamples>();
  hasCounters = false;

  constructor(chunk: Chunk | UnknownChunk) {
    this.id = chunk.sessionId;
    this.key = chunk.sessionKey;
    this.format = chunk.format;
    this.file = chunk.file;
  }

  /** Sessions with equal keys share a monotonic clock. */
  get hostKey(): string {
    // Other tools give no boot id, and count either from boot or from 1970.
    const epoch = this.importedFrom && this.begin?.wallTimeNs ? '1970' : this.begin?.bootId;
    return `${this.begin?.hostName ?? ''}\n${epoch ?? ''}`;
  }

  noteTime(ns: bigint): void {
    if (this.begin?.hostTimeNs || ns === 0n) return;
    if (this.startNs === undefined || ns < this.startNs) this.startNs = ns;
  }
}

export interface Outline {
  /** By session key, in order of appearance. */
  sessions: Map<bigint, SessionFacts>;
  /** In order of time, if there are several. */
  files: string[] | undefined;
  /** For each host key, its clock's reading at the start of the capture. */
  origins: Map<string, bigint>;
}

export const OUTLINED = new Set<ChunkType>([
  'session-begin',
  'session-end',
  'devices',
  'processes',
  'clock-correlations',
  'counters',
]);
const HOST_TIMED = new Set<ChunkType>(['queue-events', 'memory-events', 'host-execution-events']);
const EVENTS = new Set<ChunkType>([
  ...HOST_TIMED,
  'dispatch-events',
  'range-events',
  'launch-samples',
]);

function takeSamples(facts: SessionFacts, chunk: Chunk): void {
  const { words, step, end } = wordsOf(chunk.payload);
  for (let at = 0; at < end; at += step) {
    const tick = unsignedAt(words, at + Word.deviceTick);
    let beginNs = BigInt.asIntN(64, unsignedAt(words, at + Word.hostTimeBeginNs));
    let endNs = BigInt.asIntN(64, unsignedAt(words, at + Word.hostTimeEndNs));
    const bracketed = endNs !== 0n && endNs >= beginNs;
    if (bracketed) facts.noteTime(beginNs);
    // The driver's own clock is not the host clock, but it runs at nearly the same rate.
    else beginNs = endNs = unsignedAt(words, at + Word.hostCpuTimestampNs);
    if (tick === 0n || tick === ALL_ONES || endNs === 0n) continue;
    const aligned = bracketed && !(words[at + Word.flags] & ClockFlag.DeviceTickUnaligned);
    const device = words[at + Word.device];
    ensure(facts.samples, device, () => new ClockSamples()).add({ tick, beginNs, endNs, aligned });
  }
}

/** The sequence number behind each record that is kept: files may come in any order. */
const latest = new WeakMap<object, number>();

/** Takes a chunk of one of the `OUTLINED` types. */
export function learn(facts: SessionFacts, chunk: Chunk): void {
  const replace = <K, V extends object>(map: Map<K, V>, key: K, record: V): void => {
    if ((latest.get(map.get(key) ?? record) ?? -1) > chunk.sequence) return;
    latest.set(record, chunk.sequence);
    map.set(key, record);
  };
  const { type, payload } = chunk;
  if (type === 'session-begin') {
    [facts.begin] = decodeRecords(type, payload);
    facts.importedFrom = IMPORTED_FORMATS.find((format) => format === facts.begin?.writer);
    if (facts.begin.hostTimeNs) facts.startNs = facts.begin.hostTimeNs;
  } else if (type === 'session-end') {
    [facts.end] = decodeRecords(type, payload);
  } else if (type === 'devices') {
    for (const record of decodeRecords(type, payload)) {
      replace(facts.devices, record.device, record);
    }
  } else if (type === 'processes') {
    for (const record of decodeRecords(type, payload)) {
      replace(facts.processes, chunk.processId, record);
    }
  } else if (type === 'counters') {
    facts.hasCounters = true;
  } else takeSamples(facts, chunk);
}

/** Looks at the first few events, for sessions that have neither a start time nor clock samples. */
async function findStart(source: CaptureSource, sessions: Outline['sessions']): Promise<void> {
  let chunksLeft = 16;
  for await (const item of source.read({ types: HOST_TIMED })) {
    if (item.type === 'damage' || item.type === 'unknown') continue;
    const type = item.type as 'queue-events' | 'memory-events' | 'host-execution-events';
    if (item.payload.count === 0) continue;
    const { stride, bytes } = item.payload;
    const [first] = decodeRecords(type, { count: 1, stride, bytes });
    sessions.get(item.sessionKey)?.noteTime('startNs' in first ? first.startNs : first.hostTimeNs);
    if (--chunksLeft === 0) break;
  }
}

/** Hosts line up by their wall-clock anchors. One that has none starts when the capture does. */
function alignHosts(sessions: Outline['sessions']): Outline['origins'] {
  const firsts = new Map<string, SessionFacts>();
  for (const facts of sessions.values()) {
    const earliest = firsts.get(facts.hostKey)?.startNs;
    if (earliest === undefined || (facts.startNs ?? earliest) < earliest) {
      firsts.set(facts.hostKey, facts);
    }
  }
  const walls = [...firsts.values()].flatMap(({ begin }) => begin?.wallTimeNs || []);
  const wallOrigin = walls.reduce((a, b) => (b < a ? b : a), walls[0]);
  return new Map(
    [...firsts].map(([key, { begin, startNs = 0n }]) => [
      key,
      begin?.wallTimeNs ? begin.hostTimeNs - (begin.wallTimeNs - wallOrigin) : startNs,
    ]),
  );
}

/** Orders files by their first events, so that the parts of a session are read as they were written. */
async function orderFiles(source: CaptureSource, outline: Outline): Promise<string[]> {
  const places = [];
  for (const file of source.files) {
    const place = { file, startNs: 0, sequence: 0 };
    for await (const item of source.read({ types: EVENTS, files: [file] })) {
      if (item.type === 'damage' || item.restates) continue;
      const facts = outline.sessions.get(item.sessionKey);
      const originNs = outline.origins.get(facts?.hostKey ?? '') ?? 0n;
      place.startNs = Number((facts?.startNs ?? originNs) - originNs);
      place.sequence = item.sequence;
      break;
    }
    places.push(place);
  }
  places.sort((a, b) => a.startNs - b.startNs || a.sequence - b.sequence);
  return places.map(({ file }) => file);
}

async function readOutline(source: CaptureSource): Promise<Outline> {
  const sessions: Outline['sessions'] = new Map();
  for await (const item of source.read({ types: OUTLINED })) {
    if (item.type === 'damage' || item.type === 'unknown') continue;
    learn(
      ensure(sessions, item.sessionKey, () => new SessionFacts(item)),
      item,
    );
  }
  if ([...sessions.values()].some((facts) => facts.startNs === undefined)) {
    await findStart(source, sessions);
  }
  const outline: Outline = { sessions, files: undefined, origins: alignHosts(sessions) };
  if (source.files.length > 1) outline.files = await orderFiles(source, outline);
  return outline;
}

const outlines = new WeakMap<CaptureSource, Outline>();

/** A source never changes, so its outline is read once. */
export async function outlineOf(source: CaptureSource): Promise<Outline> {
  const outline = outlines.get(source) ?? (await readOutline(source));
  outlines.set(source, outline);
  return outline;
}
