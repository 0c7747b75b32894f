// Turns one process's host events, which come in order of their starts, into ranges with parents,
// calls that do not overlap, and memory events.
import { Heap } from '../../../base/heap.js';
import { CALL_KIND, RANGE_EVENT_TYPE, RANGE_ROLE } from '../../../format/generated/layouts.js';
import type { CallName, StackFrame } from '../../../format/generated/records.js';
import {
  ApiCallWord as CallWord,
  CallFlag,
  MemoryEventWord as MemoryWord,
  RangeEventWord as RangeWord,
} from '../../../format/generated/words.js';
import { ABSENT } from '../../../format/layout.js';
import type { Base } from '../../../format/words.js';
import type { CallTraits } from '../call-kinds.js';
import { HostCell as Cell, HostKind } from '../rows.js';
import type { Row } from '../sorted-rows.js';
import type { Trace } from '../trace.js';
import { LaunchTally } from './loss-signs.js';
import { Recent } from './recent.js';
import { RecordBatch } from './record-batch.js';

/** Older traces cut starts and durations to microseconds, so a child may outlast its parent. */
const NESTING_SLACK_NS = 1000;
/** Keeps the search for a parent short among ranges that overlap, as those of requests do. */
const PARENTS_TRIED = 64;
const STACK_DEPTH = 8;

export interface OpenRange {
  id: number;
  thread: number;
  endNs: number;
}

/** A call, as the work that it asked for needs to know it. */
export interface Launch {
  /** 0 if it is not in the capture. */
  callId: number;
  traits: CallTraits;
  thread: number;
  rangeId: number;
  startNs: number;
  endNs: number;
  bytes: number;
  grid: number;
  workgroup: number;
  /** How many kernels it has been joined to. */
  kernels: number;
  /** Its number in `tally` until work is joined to it, and otherwise 0. */
  awaited: number;
  /** The call that it was made inside. The work of such a pair may cite either. */
  outer: Launch | undefined;
}

interface Thread {
  /** Outermost first. */
  ranges: OpenRange[];
  frames: { name: number; endNs: number }[];
  /** Its latest call that is in the capture. */
  lastCall: Launch | undefined;
  /** How many streams it is capturing into graphs, so that its launches run nothing. */
  captures: number;
}

/** Drops what has ended by `ns` from the top of a stack. */
function unwind(stack: { endNs: number }[], ns: number): void {
  while (stack.length > 0 && stack[stack.length - 1].endNs <= ns) stack.pop();
}

export class HostRecords {
  readonly ranges: RecordBatch;
  readonly calls: RecordBatch;
  readonly memory: RecordBatch;
  /** Not yet written. */
  readonly callNames: CallName[] = [];
  readonly stackFrames: Partial<StackFrame>[] = [];
  /** By their correlation ids. */
  readonly launches = new Recent<Launch>();
  readonly owners = new Recent<OpenRange>();
  readonly tally = new LaunchTally();

  private readonly threads = new Map<number, Thread>();
  private readonly ends = new Heap<OpenRange>((a, b) => (a.endNs - b.endNs || b.id - a.id) < 0);
  private readonly named = new Set<number>();
  private readonly stackIds = new Map<string, number>();
  private lastRangeId = 0;
  private lastCallId = 0;
  private lastMemoryId = 0;

  constructor(
    private readonly trace: Trace,
    origin: Base,
  ) {
    this.ranges = new RecordBatch('range-events', origin);
    this.calls = new RecordBatch('api-calls', origin);
    this.memory = new RecordBatch('memory-events', origin);
  }

  add(row: Row): void {
    const { cells, at } = row;
    const kind: HostKind = cells[at + Cell.Kind];
    const thread = this.threadOf(cells[at + Cell.Thread]);
    const startNs = cells[at + Cell.StartNs];
    const endNs = startNs + cells[at + Cell.DurationNs];
    unwind(thread.ranges, startNs);
    unwind(thread.frames, startNs);
    if (kind === HostKind.Frame) thread.frames.push({ name: cells[at + Cell.Name], endNs });
    else if (kind === HostKind.Memory) this.addMemory(row, thread);
    else if (kind === HostKind.Call) this.addCall(row, thread, startNs, endNs);
    else this.addRange(row, thread, startNs, endNs);
  }

  /** Writes the ends of the ranges that have ended by `ns`. */
  endRanges(ns: number): void {
    const { ranges, ends } = this;
    for (let range; (range = ends.first) && range.endNs <= ns; ends.removeFirst()) {
      const to = ranges.add();
      ranges.words[to + RangeWord.type] = RANGE_EVENT_TYPE.end;
      ranges.words[to + RangeWord.threadId] = range.thread;
      ranges.setLong(to + RangeWord.rangeId, range.id);
      ranges.setTime(to + RangeWord.hostTimeNs, range.endNs);
    }
  }

  private threadOf(id: number): Thread {
    let thread = this.threads.get(id);
    if (!thread) {
      thread = { ranges: [], frames: [], lastCall: undefined, captures: 0 };
      this.threads.set(id, thread);
    }
    return thread;
  }

  private addRange({ cells, at }: Row, thread: Thread, startNs: number, endNs: number): void {
    const { ranges, trace } = this;
    const kind: HostKind = cells[at + Cell.Kind];
    const range = { id: ++this.lastRangeId, thread: cells[at + Cell.Thread], endNs };
    this.endRanges(startNs);
    const to = ranges.add();
    const isMark = kind === HostKind.Mark;
    ranges.words[to + RangeWord.type] = isMark ? RANGE_EVENT_TYPE.mark : RANGE_EVENT_TYPE.begin;
    ranges.words[to + RangeWord.threadId] = range.thread;
    ranges.setLong(to + RangeWord.rangeId, range.id);
    ranges.setTime(to + RangeWord.hostTimeNs, startNs);
    ranges.setLong(to + RangeWord.parentId, parentOf(thread.ranges, startNs, endNs));
    ranges.setText(to + RangeWord.name, trace.texts, cells[at + Cell.Name]);
    if (kind === HostKind.Operator) {
      ranges.words[to + RangeWord.role] = RANGE_ROLE.operator;
      ranges.setText(to + RangeWord.shapes, trace.texts, cells[at + Cell.Shapes]);
    }
    if (isMark) return;
    thread.ranges.push(range);
    this.ends.push(range);
    if (cells[at + Cell.Correlation]) this.owners.set(cells[at + Cell.Correlation], range);
  }

  private addCall(row: Row, thread: Thread, startNs: number, endNs: number): void {
    const { cells, at } = row;
    const traits = this.trace.traitsOf(cells[at + Cell.Name]);
    thread.captures = Math.max(0, thread.captures + traits.captures);
    // A call that the runtime makes inside another is part of that one.
    const busyUntilNs = thread.lastCall?.endNs ?? -Infinity;
    const outer = startNs < busyUntilNs && endNs <= busyUntilNs ? thread.lastCall : undefined;
    const kept = !outer && traits.kind !== CALL_KIND.other;
    const correlation = cells[at + Cell.Correlation];
    const isLaunch = traits.kind === CALL_KIND.launch && correlation !== 0;
    const launch: Launch = {
      callId: kept ? ++this.lastCallId : (outer?.callId ?? 0),
      traits,
      thread: cells[at + Cell.Thread],
      rangeId: thread.ranges.at(-1)?.id ?? 0,
      startNs: kept ? Math.max(startNs, busyUntilNs) : startNs,
      endNs,
      bytes: cells[at + Cell.Bytes] || (outer?.bytes ?? 0),
      grid: cells[at + Cell.Grid],
      workgroup: cells[at + Cell.Workgroup],
      kernels: 0,
      awaited: isLaunch && !outer && thread.captures === 0 ? this.tally.add() : 0,
      outer,
    };
    if (correlation) this.launches.set(correlation, launch);
    if (!kept) return;
    this.writeCall(row, thread, launch);
    thread.lastCall = launch;
  }

  /** Notes that work on a device was joined to a call. */
  settle(call: Launch): void {
    const launch = call.outer ?? call;
    if (launch.awaited) this.tally.join(launch.awaited);
    launch.awaited = 0;
  }

  private writeCall({ cells, at }: Row, thread: Thread, launch: Launch): void {
    const { calls } = this;
    const { kind, waits } = launch.traits;
    const nameId = cells[at + Cell.Name];
    if (!this.named.has(nameId)) {
      this.named.add(nameId);
      this.callNames.push({ nameId, name: this.trace.texts.text(nameId) });
    }
    const to = calls.add();
    calls.setLong(to + CallWord.callId, launch.callId);
    calls.setTime(to + CallWord.startNs, launch.startNs);
    calls.setTime(to + CallWord.endNs, launch.endNs);
    calls.setLong(to + CallWord.rangeId, launch.rangeId);
    calls.setLong(to + CallWord.bytes, launch.bytes);
    const { words } = calls;
    words[to + CallWord.nameId] = nameId;
    words[to + CallWord.kind] = kind;
    words[to + CallWord.flags] = waits ? CallFlag.Waits : 0;
    words[to + CallWord.threadId] = launch.thread;
    words[to + CallWord.device] = ABSENT;
    words[to + CallWord.direction] = cells[at + Cell.Direction];
    if (kind !== CALL_KIND.launch) words[to + CallWord.stackId] = this.stackOf(thread);
  }

  private stackOf({ frames }: Thread): number {
    if (frames.length === 0) return 0;
    const names = frames.slice(-STACK_DEPTH).map(({ name }) => name);
    const key = names.join();
    const known = this.stackIds.get(key);
    if (known) return known;
    const stackId = this.stackIds.size + 1;
    this.stackIds.set(key, stackId);
    names.reverse().forEach((name, depth) => {
      this.stackFrames.push({ stackId, depth, symbol: this.trace.texts.text(name) });
    });
    return stackId;
  }

  private addMemory({ cells, at }: Row, thread: Thread): void {
    const { memory } = this;
    const to = memory.add();
    const device = cells[at + Cell.Device];
    memory.setLong(to + MemoryWord.eventId, ++this.lastMemoryId);
    memory.setTime(to + MemoryWord.hostTimeNs, cells[at + Cell.StartNs]);
    memory.setLong(to + MemoryWord.allocationId, cells[at + Cell.Address]);
    memory.setLong(to + MemoryWord.length, cells[at + Cell.Bytes]);
    memory.setLong(to + MemoryWord.poolBytesReserved, cells[at + Cell.PoolUsedBytes]);
    memory.setLong(to + MemoryWord.poolBytesCommitted, cells[at + Cell.PoolBytes]);
    const { words } = memory;
    words[to + MemoryWord.type] = cells[at + Cell.MemoryType];
    words[to + MemoryWord.flags] = cells[at + Cell.MemoryFlags];
    words[to + MemoryWord.stackId] = this.stackOf(thread);
    words[to + MemoryWord.device] = this.trace.devices.aliases.get(device) ?? device;
    words[to + MemoryWord.threadId] = cells[at + Cell.Thread];
    words[to + MemoryWord.queue] = words[to + MemoryWord.result] = ABSENT;
  }
}

/** The id of the innermost open range that holds these times. Ranges need not nest. */
function parentOf(open: OpenRange[], startNs: number, endNs: number): number {
  for (let i = open.length - 1; i >= Math.max(0, open.length - PARENTS_TRIED); i--) {
    if (open[i].endNs > startNs && open[i].endNs + NESTING_SLACK_NS >= endNs) return open[i].id;
  }
  return 0;
}
