import { Histogram } from '../base/histogram.js';
import { RANGE_EVENT_TYPE, RANGE_ROLE } from '../format/generated/layouts.js';
import { RangeEventWord as Word } from '../format/generated/words.js';
import { textKey } from '../base/text-key.js';
import { fillWhileSame } from '../base/wasm.generated.js';
import type { Columns } from '../format/columns.js';
import type { Chunk } from './chunk.js';
import { isMarkedStep, unnumbered, type StepTest } from './range-names.js';
import { Recent, type Key } from './recent.js';
import type { Process } from './scopes.js';
import type { Selector } from './selection.js';
import type { Spans } from './spans.js';
import { ThreadRanges } from './thread-ranges.js';
import { isZero, keyAt, nsSince, wordsOf } from '../format/words.js';

/** A dispatch may cite a range that has ended, so at least this many of those are remembered. */
const REMEMBERED = 1 << 17;
/** A flush's ranges all precede its events, so more are kept until those have come. */
const REMEMBERED_IN_A_FLUSH = 1 << 21;
/**
 * A program that names each range afresh (`step 17`) would otherwise grow without bound. Past this
 * many paths, a name gets one only if it has been seen before, and past twice as many only at the top.
 */
const MAX_PATHS = 1 << 17;
const MAX_LIVE_PATHS = 1 << 12;
const OVERFLOW = '(other ranges)';
const UNKNOWN = '(unknown range)';
/** Scratch for a range's id. */
const id = new Uint32Array(2);

/** All the ranges that have one name and one chain of parents. */
export interface RangePath {
  /** Into `Ranges.paths`. */
  index: number;
  name: string;
  parent: RangePath | undefined;
  /** By the `textKey` of their names. */
  children?: Map<string, RangePath>;
  /** How many began, and how long those that ended were open. */
  count: number;
  openNs: number;
  /** How long each was open. Most paths of a program that numbers its ranges have only one. */
  durations: Histogram | number | undefined;
  /** Its first range was a framework's operator. */
  operator: boolean;
}

/** A range's own name, and the path that it counts towards. */
interface Named {
  name: string;
  path: RangePath;
}

export interface Range extends Named {
  /** A `RangeRole`. */
  role: number;
  threadId: number;
  startNs: number;
  /** Infinite while it is open. */
  endNs: number;
  /** The step that it is or lies in. */
  step: StepRange | undefined;
  /** It, or a range around it, matches the selection. */
  selected: boolean;
  /** The outermost range around it is a framework's operator. */
  underOperator: boolean;
}

/** A range that is a step. `serial` counts them from 0, as they are read. */
export interface StepRange {
  serial: number;
  process: Process;
  range: Range;
}

/** Where a range was from one time on, since a range around it had ended. */
interface Move extends Range {
  fromNs: number;
}
/** Of one range's moves. Its events are seldom written more than a few moves late. */
const MOVES_KEPT = 64;

function addDuration(path: RangePath, ns: number): void {
  path.openNs += ns;
  if (typeof path.durations === 'number') {
    const first = path.durations;
    (path.durations = new Histogram()).add(first);
  }
  if (path.durations) path.durations.add(ns);
  else path.durations = ns;
}

/** Follows range events, so that the range that an event cites has a name. */
export class Ranges {
  readonly paths: RangePath[] = [];
  readonly threads = new ThreadRanges();
  /** The steps that began in the latest chunk. */
  newSteps: StepRange[] = [];
  /** Whether the program has called any range a step. */
  anyMarkedStep = false;
  private readonly processes = new Set<Process>();
  private stepCount = 0;
  private unknown: Range | undefined;
  private readonly roots = new Map<string, RangePath>();
  private readonly open = new Recent<Range>(REMEMBERED_IN_A_FLUSH);
  private readonly ended = new Recent<Range>(REMEMBERED_IN_A_FLUSH);
  /** A range may end on another thread, whose events may be written first. */
  private readonly earlyEnds = new Recent<number>(REMEMBERED_IN_A_FLUSH);

  private readonly moves = new Recent<Move[]>(REMEMBERED_IN_A_FLUSH);
  /** The `textKey` of each name that has a path, and of the latest that were refused one. */
  private readonly names = new Set<string>();
  private refused = [new Set<string>(), new Set<string>()];
  private lastSequence = NaN;
  /** Whether the path of any range depends on the time. */
  anyMoved = false;

  private readonly maxPaths: number;

  /** A `live` session has no end, so there `request 17` has the path of `request N`. */
  constructor(
    private readonly selector: Selector,
    private readonly isStep?: StepTest,
    private readonly live = false,
  ) {
    this.maxPaths = live ? MAX_LIVE_PATHS : MAX_PATHS;
  }

  /** How many processes have ranges. */
  get processCount(): number {
    return this.processes.size;
  }

  /** Whether any range has begun. */
  get anyBegun(): boolean {
    return this.pathCount > 0;
  }

  add(chunk: Chunk, process: Process): void {
    this.processes.add(process);
    if (chunk.sequence !== this.lastSequence + 1) {
      for (const map of [this.open, this.ended, this.earlyEnds, this.moves])
        map.ageBeyond(REMEMBERED);
    }
    this.lastSequence = chunk.sequence;
    this.newSteps = [];
    this.threads.changes = [];
    const { words, step, end } = wordsOf(chunk.payload);
    const { buffer, byteOffset, length } = chunk.payload.bytes;
    const heap = Buffer.from(buffer, byteOffset, length).subarray(end * 4);
    const timeAt = (at: number): number =>
      nsSince(words, at + Word.hostTimeNs, process.session.origin);
    const take = (at: number, parent: Range | undefined): void => {
      const key = keyAt(words, at + Word.rangeId);
      if (words[at + Word.type] === RANGE_EVENT_TYPE.reparent)
        return this.move(process, key, timeAt(at), parent);
      const from = words[at + Word.name];
      const name = heap.toString('utf8', from, from + words[at + Word.name + 1]);
      const role = words[at + Word.role];
      const range = this.inside(parent, name, role, words[at + Word.threadId], timeAt(at));
      this.begin(process, key, range, role, parent);
    };
    const parentOf = (at: number): Range | undefined =>
      this.find(process, keyAt(words, at + Word.parentId), timeAt(at));
    // A parent may have begun on another thread, whose events may be written later.
    const waiting: number[] = [];
    for (let at = 0; at < end; at += step) {
      const type = words[at + Word.type];
      if (type === RANGE_EVENT_TYPE.end)
        this.end(process, keyAt(words, at + Word.rangeId), timeAt(at));
      if (type !== RANGE_EVENT_TYPE.begin && type !== RANGE_EVENT_TYPE.reparent) continue;
      const parent = parentOf(at);
      if (parent || isZero(words, at + Word.parentId)) take(at, parent);
      else waiting.push(at);
    }
    for (const at of waiting.sort((a, b) => timeAt(a) - timeAt(b))) take(at, parentOf(at));
  }

  /** The range whose id is at `words[at]`, if there is one, as it was at `ns`, or else as it is. */
  at(process: Process, words: Uint32Array, at: number, ns = NaN): Range | undefined {
    if (isZero(words, at)) return undefined;
    const range = this.find(process, keyAt(words, at), ns);
    return range ?? (this.unknown ??= this.inside(undefined, UNKNOWN, 0, 0, NaN));
  }

  /**
   * Sets `into[i]` to the number of record `i`'s range, as it was at `times[i]`. `word` is where the
   * record has the range's id.
   */
  numberAll(
    process: Process,
    records: Spans | Columns,
    word: number,
    times: Float64Array,
    into: Int32Array,
    numberOf: (range: Range | undefined) => number,
  ): void {
    const [{ count }, low, high] = [records, records.column(word), records.column(word + 1)];
    const { arena } = 'columns' in records ? records.columns : records;
    for (let i = 0, end; i < count; i = end) {
      id[0] = low[i];
      id[1] = high[i];
      const number = numberOf(this.at(process, id, 0, times[i]));
      end = fillWhileSame(arena, low, high, into, number, i, this.anyMoved ? i + 1 : count);
    }
  }

  /** The path that a range of this name counts towards. */
  pathOf(parent: RangePath | undefined, name: string): RangePath {
    return this.place(parent, name).path;
  }

  /** For a live session: lets go of the ranges that had ended when this was last called. */
  forgetOlder(): void {
    for (const map of [this.ended, this.earlyEnds]) map.ageBeyond(-1);
  }

  /** For a live session: lets go of a process that has gone. */
  forget(process: Process): void {
    this.processes.delete(process);
    for (const map of [this.open, this.ended, this.earlyEnds, this.moves]) map.forget(process);
  }

  /**
   * For a live session whose `isStep` now answers otherwise: returns the steps among the ranges that
   * were open at `fromNs` or later. The ranges inside them have no `step`, so their kernels are
   * placed by thread and time.
   */
  findStepsAgain(fromNs: number): StepRange[] {
    const isInStep = ({ parent }: RangePath): boolean => {
      while (parent && !this.isStep?.(parent.name, 0)) parent = parent.parent;
      return parent !== undefined;
    };
    const steps: StepRange[] = [];
    for (const process of this.processes) {
      for (const range of [...this.open.values(process), ...this.ended.values(process)]) {
        const { name, role, path, endNs } = range;
        const isStep = endNs >= fromNs && this.isStep?.(name, role) && !isInStep(path);
        range.step = isStep ? { serial: this.stepCount++, process, range } : undefined;
        if (range.step) steps.push(range.step);
      }
    }
    return steps;
  }

  /** Leaves out the unknown range, which a reading of only some slices may never meet. */
  private get pathCount(): number {
    return this.paths.length - Number(this.roots.has(UNKNOWN));
  }

  private find(process: Process, key: Key, ns: number): Range | undefined {
    if (key === 0) return undefined;
    const moves = this.anyMoved ? this.moves.get(process, key) : undefined;
    const moved = moves?.findLast(({ fromNs }) => !(ns < fromNs));
    return moved ?? this.open.get(process, key) ?? this.ended.get(process, key);
  }

  /** A new range, with what it takes over from `parent`. */
  private inside(
    parent: Range | undefined,
    text: string,
    role: number,
    threadId: number,
    startNs: number,
  ): Range {
    const operator = role === RANGE_ROLE.operator;
    const { name, path } = this.place(parent?.path, text, operator);
    const selected = parent?.selected || this.selector.hasRange(name);
    const underOperator = parent?.underOperator ?? operator;
    const step = parent?.step;
    return { name, path, role, threadId, startNs, endNs: Infinity, step, selected, underOperator };
  }

  private begin(process: Process, key: Key, range: Range, role: number, parent?: Range): void {
    if (this.counts(range)) range.path.count++;
    this.anyMarkedStep ||= isMarkedStep(range.name, role);
    if (!range.step && this.isStep?.(range.name, role))
      this.newSteps.push((range.step = { serial: this.stepCount++, process, range }));
    this.threads.begin(
      process,
      range,
      this.selector.byRange && range.selected && !parent?.selected,
    );
    this.open.set(process, key, range);
    const endNs = this.earlyEnds.get(process, key);
    if (endNs === undefined) return;
    this.earlyEnds.delete(process, key);
    this.end(process, key, endNs);
  }

  private move(process: Process, key: Key, ns: number, parent: Range | undefined): void {
    const range = this.find(process, key, ns);
    if (!range) return;
    this.anyMoved = true;
    const moved = this.inside(parent, range.name, 0, range.threadId, range.startNs);
    if (range.step?.range === this.open.get(process, key)) moved.step = range.step;
    const earlier = this.moves.get(process, key)?.slice(1 - MOVES_KEPT) ?? [];
    this.moves.set(process, key, [...earlier, { ...moved, fromNs: ns }]);
  }

  private end(process: Process, key: Key, ns: number): void {
    const range = this.open.get(process, key);
    if (!range) return this.earlyEnds.set(process, key, ns);
    range.endNs = Math.max(ns, range.startNs);
    if (this.counts(range)) addDuration(range.path, range.endNs - range.startNs);
    this.threads.end(process, range);
    this.open.delete(process, key);
    this.ended.set(process, key, range);
  }

  private counts({ selected, startNs }: Range): boolean {
    return selected && this.selector.hasTime(startNs);
  }

  private place(parent: RangePath | undefined, name: string, operator = false): Named {
    const key = textKey(name);
    const known = (parent ? parent.children : this.roots)?.get(key);
    if (known) return { name: known.name, path: known };
    const shared = this.live ? unnumbered(name) : name;
    if (shared !== name) return { name, path: this.place(parent, shared, operator).path };
    const isOurs = name === OVERFLOW || (name === UNKNOWN && !parent);
    if (this.pathCount >= this.maxPaths && !isOurs && !this.admits(key)) {
      return { name, path: parent?.name === OVERFLOW ? parent : this.place(parent, OVERFLOW).path };
    }
    if (parent && this.pathCount >= 2 * this.maxPaths) return this.place(undefined, name, operator);
    const index = this.paths.length;
    const path = { index, name, parent, count: 0, openNs: 0, durations: undefined, operator };
    (parent ? (parent.children ??= new Map()) : this.roots).set(key, path);
    this.names.add(key);
    this.paths.push(path);
    return { name, path };
  }

  private admits(key: string): boolean {
    if (this.names.has(key)) return true;
    const [newer, older] = this.refused;
    if (newer.has(key) || older.has(key)) return this.names.size < 2 * this.maxPaths;
    if (newer.add(key).size === this.maxPaths) this.refused = [new Set(), newer];
    return false;
  }
}
