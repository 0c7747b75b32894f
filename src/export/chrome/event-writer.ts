// The text of a PyTorch trace: its header, its rows of processes and streams, and its exact times.
import { systemKeyOf } from '../../analysis/memory-sites.js';
import { ensure } from '../../base/maps.js';
import type { Outline } from '../../model/outline.js';
import type { Problem } from '../../model/problems.js';
import type { Device, Process } from '../../model/scopes.js';
import type { Selection } from '../../model/selection.js';
import type { TimedEvent } from '../../model/timed-events.js';

/** PyTorch counts from the start of a period this long, so that separate ranks' times agree. */
const PERIOD_NS = 7_889_238n * 10n ** 9n;
/** A GPU's pid is its number. Processes that would be taken for one get a pid above any of Linux's. */
const [LEAST_PID, PID_LIMIT] = [256, 2 ** 22];
/** The streams of each further process on a GPU get tids that are this much higher. */
const TIDS_OF_A_PROCESS = 1 << 16;
/** The text is kept in parts of about this length, since one string cannot hold a large trace. */
const PART_LENGTH = 1 << 20;

export interface ChromeEvent {
  cat: string;
  name: string;
  /** Null and undefined ones are left out. */
  args?: Record<string, unknown>;
  /** The id of the arrow that starts at a host's span, or ends at a device's. */
  flow?: number | undefined;
}

interface Times {
  startNs: bigint;
  endNs: bigint;
}

interface Row {
  pid: number;
  /** Counts the trace's processes from 0. */
  ordinal: number;
  /** The arguments by which each event names its process, as JSON members. */
  owner: string;
  /** What turns its host clock's times into the trace's. */
  shiftNs: bigint;
}

function microseconds(ns: bigint): string {
  if (ns < 0n) return `-${microseconds(-ns)}`;
  const digits = String(ns).padStart(4, '0');
  return `${digits.slice(0, -3)}.${digits.slice(-3)}`;
}

/** Each member ends with a comma. */
function members(args: ChromeEvent['args']): string {
  let text = '';
  for (const key in args)
    if ((args[key] ?? null) !== null) text += `"${key}": ${JSON.stringify(args[key])}, `;
  return text;
}

/** The start of the capture, since 1970 where any session says when that was. */
function startOf({ sessions, origins }: Outline): bigint {
  for (const { begin, hostKey } of sessions.values()) {
    if (begin?.wallTimeNs)
      return (origins.get(hostKey) ?? 0n) - begin.hostTimeNs + begin.wallTimeNs;
  }
  return [...origins.values()].at(0) ?? 0n;
}

/** The rank of the selected processes, if they have just one. */
function onlyRank({ sessions }: Outline, selection: Selection): number | undefined {
  const ranks = [...sessions.values()]
    .filter(({ id }) => (selection.session ?? Number(id)) === Number(id))
    .flatMap(({ processes }) => [...processes.values()])
    .flatMap(({ pid, rank }) => ((selection.pid ?? pid) === pid ? (rank ?? []) : []));
  return selection.rank ?? (new Set(ranks).size === 1 ? ranks[0] : undefined);
}

export class EventWriter {
  private readonly parts: string[] = [];
  private text: string;
  private separator = '';
  /** The trace's time for the start of the capture, and for the latest end so far. */
  private readonly startNs: bigint;
  private lastNs = 0n;
  private readonly rows = new Map<string, Row>();
  private readonly byProcess: Row[] = [];
  private readonly pids = new Set<number>();
  private readonly devices = new Map<Device, number>();
  private readonly streams = new Set<string>();

  constructor(outline: Outline, selection: Selection) {
    const [start, rank] = [startOf(outline), onlyRank(outline, selection)];
    this.startNs = start % PERIOD_NS;
    // HolisticTraceAnalysis finds the rank by searching the text, and needs the blank after its colon.
    const ranked = rank === undefined ? '' : `"distributedInfo": {"rank": ${rank}},\n`;
    const base = `"baseTimeNanoseconds": ${start - this.startNs},\n`;
    this.text = `{\n"schemaVersion": 1,\n${ranked}"displayTimeUnit": "ms",\n${base}"traceEvents": [`;
  }

  hostSpan(process: Process, times: Times & { threadId: number }, span: ChromeEvent): void {
    const row = this.rowOf(process);
    this.span(
      row,
      `"pid": ${row.pid}, "tid": ${times.threadId || row.pid}`,
      times,
      span,
      '"s"',
      '',
    );
  }

  deviceSpan(event: TimedEvent & Times, span: ChromeEvent): void {
    const { process, device, number } = event.queue;
    const [row, pid] = [this.rowOf(process), this.pidOf(device.identity)];
    const stream = event.stream ?? number ?? 0;
    const tid = stream + row.ordinal * TIDS_OF_A_PROCESS;
    const place = `"pid": ${pid}, "tid": ${tid}`;
    if (!this.streams.has(place))
      this.metadata('thread_name', pid, tid, { name: `stream ${stream}` });
    this.streams.add(place);
    // The duration is the summary's, which may differ a little from the time between the two ends.
    const times = { startNs: event.startNs, endNs: event.startNs + BigInt(event.durationNs ?? 0) };
    this.span(row, place, times, span, '"f", "bp": "e"', `"device": ${pid}, "stream": ${stream}, `);
  }

  mark(process: Process, threadId: number, ns: bigint, name: string): void {
    const { pid, owner, shiftNs } = this.rowOf(process);
    const place = `"pid": ${pid}, "tid": ${threadId || pid}, "ts": ${microseconds(ns + shiftNs)}`;
    const what = `"cat": "user_annotation", "name": ${JSON.stringify(name)}`;
    this.event(`{"ph": "i", "s": "t", ${what}, ${place}, "args": {${owner}}}`);
  }

  nameThread(process: Process, threadId: number, name: string): void {
    this.metadata('thread_name', this.rowOf(process).pid, threadId, { name });
  }

  /** The latest end of any span so far, on the clock of `process`, and no earlier than `leastNs`. */
  latestNs(process: Process, leastNs: bigint): bigint {
    const ns = this.lastNs - this.rowOf(process).shiftNs;
    return ns > leastNs ? ns : leastNs;
  }

  finish(problems: Problem[]): void {
    const devices = [...this.devices].map(([{ name, gfxTarget }, id]) => ({
      id,
      name: name || gfxTarget || 'GPU',
    }));
    this.text += `\n],\n${members({ deviceProperties: devices })}\n"halprofProblems": ${JSON.stringify(problems)}\n}\n`;
  }

  /** Hands over the text that has been written. A last part shorter than `minLength` stays behind. */
  take(minLength: number): string[] {
    if (this.text.length >= minLength) this.endPart();
    return this.parts.splice(0);
  }

  private span(
    row: Row,
    place: string,
    times: Times,
    span: ChromeEvent,
    flowPhase: string,
    more: string,
  ): void {
    const { cat, name, args, flow } = span;
    const [startNs, endNs] = [times.startNs + row.shiftNs, times.endNs + row.shiftNs];
    if (endNs > this.lastNs) this.lastNs = endNs;
    const at = `${place}, "ts": ${microseconds(startNs)}`;
    const what = `"cat": "${cat}", "name": ${JSON.stringify(name)}`;
    const rest = `"dur": ${microseconds(endNs - startNs)}, "args": {${more}${members(args)}${row.owner}}`;
    this.event(`{"ph": "X", ${what}, ${at}, ${rest}}`);
    if (flow)
      this.event(`{"ph": ${flowPhase}, "id": ${flow}, ${at}, "cat": "ac2g", "name": "ac2g"}`);
  }

  private metadata(name: string, pid: number, tid: number, args: object): void {
    const place = `"ts": ${microseconds(this.startNs)}, "pid": ${pid}, "tid": ${tid}`;
    this.event(`{"name": "${name}", "ph": "M", ${place}, "args": ${JSON.stringify(args)}}`);
  }

  private event(json: string): void {
    this.text += `${this.separator}\n${json}`;
    this.separator = ',';
    if (this.text.length >= PART_LENGTH) this.endPart();
  }

  private endPart(): void {
    this.parts.push(this.text);
    this.text = '';
  }

  private rowOf(process: Process): Row {
    const { session, index, pid, rank } = process;
    return (this.byProcess[index] ??= ensure(this.rows, systemKeyOf(process), () => {
      const ordinal = this.rows.size;
      const usable = pid !== null && pid >= LEAST_PID && pid <= PID_LIMIT && !this.pids.has(pid);
      const shown = usable ? pid : PID_LIMIT + 1 + ordinal;
      this.pids.add(shown);
      this.metadata('process_name', shown, 0, { name: process.title || 'process' });
      this.metadata('process_labels', shown, 0, { labels: 'CPU' });
      const owner = `${members({ rank })}"Host pid": ${pid ?? shown}`;
      return { pid: shown, ordinal, owner, shiftNs: this.startNs - session.originNs };
    }));
  }

  /** A GPU keeps its number, unless another host's has taken that. */
  private pidOf(device: Device): number {
    return ensure(this.devices, device, () => {
      const taken = new Set(this.devices.values());
      let pid = device.device ?? 0;
      while (taken.has(pid)) pid++;
      this.metadata('process_labels', pid, 0, { labels: `GPU ${pid}` });
      return pid;
    });
  }
}
