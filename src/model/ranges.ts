import { RANGE_EVENT_TYPE } from '../format/generated/layouts.js';
import { RangeEventWord as Word } from '../format/generated/words.js';
import type { Chunk } from './chunk.js';
import type { Process } from './scopes.js';
import type { Selector } from './selection.js';
import { isZero, keyAt, nsSince, wordsOf } from '../format/words.js';

/** A dispatch may cite a range that has ended, so at least this many of those are remembered. */
const REMEMBERED = 1 << 17;
/** A flush's ranges all precede its events, so more are kept until those have come. */
const REMEMBERED_IN_A_FLUSH = 1 << 21;
/** A program that names each range afresh (`step 17`) would otherwise grow without bound. */
const MAX_PATHS = 1 << 14;

/** All the ranges that have one name and one chain of parents. */
export interface RangePath {
  /** Into `Ranges.paths`. */
  index: number;
  name: string;
  parent: RangePath | undefined;
  children: Map<string, RangePath>;
  /** How many began, and how long those that ended were open. */
  count: number;
  openNs: number;
}

type Key = number | bigint;

/** Where a range was from one time on, since a range around it had ended. */
interface Move {
  fromNs: number;
  path: RangePath;
}
/** Of one range's moves. Its events are seldom written more than a few moves late. */
const MOVES_KEPT = 64;

/** A map by process and id that forgets its oldest entries. */
class Recent<T> {
  private young: Map<Key, T>[] = [];
  private old: Map<Key, T>[] = [];
  private size = 0;

  get(process: Process, key: Key): T | undefined {
    return this.young[process.index]?.get(key) ?? this.old[process.index]?.get(key);
  }

  set(process: Process, key: Key, value: T): void {
    this.ageBeyond(REMEMBERED_IN_A_FLUSH);
    this.size++;
    (this.young[process.index] ??= new Map()).set(key, value);
  }

  ageBeyond(size: number): void {
    if (this.size > size) [this.old, this.young, this.size] = [this.young, [], 0];
  }

  delete(process: Process, key: Key): void {
    if (this.young[process.index]?.delete(key)) this.size--;
    else this.old[process.index]?.delete(key);
  }
}

/** Follows range events, so that the range that an event cites has a name. */
export class Ranges {
  readonly paths: RangePath[] = [];
  private readonly roots = new Map<string, RangePath>();
  private readonly open = new Recent<{ path: RangePath; startNs: number }>();
  private readonly ended = new Recent<RangePath>();
  /** A range may end on another thread, whose events may be written first. */
  private readonly earlyEnds = new Recent<number>();

  private readonly moves = new Recent<Move[]>();
  private lastSequence = NaN;
  /** Whether the path of any range depends on the time. */
  anyMoved = false;

  constructor(private readonly selector: Selector) {}

  add(chunk: Chunk, process: Process): void {
    if (chunk.sequence !== this.lastSequence + 1) {
      for (const map of [this.open, this.ended, this.earlyEnds, this.moves])
        map.ageBeyond(REMEMBERED);
    }
    this.lastSequence = chunk.sequence;
    const { words, step, end } = wordsOf(chunk.payload);
    const { buffer, byteOffset, length } = chunk.payload.bytes;
    const heap = Buffer.from(buffer, byteOffset, length).subarray(end * 4);
    const timeAt = (at: number): number =>
      nsSince(words, at + Word.hostTimeNs, process.session.origin);
    const take = (at: number, parent: RangePath | undefined): void => {
      const key = keyAt(words, at + Word.rangeId);
      if (words[at + Word.type] === RANGE_EVENT_TYPE.reparent)
        return this.move(process, key, timeAt(at), parent);
      const from = words[at + Word.name];
      const name = heap.toString('utf8', from, from + words[at + Word.name + 1]);
      this.begin(process, key, timeAt(at), this.child(parent, name));
    };
    const parentOf = (at: number): RangePath | undefined =>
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
  at(process: Process, words: Uint32Array, at: number, ns = NaN): RangePath | undefined {
    if (isZero(words, at)) return undefined;
    return this.find(process, keyAt(words, at), ns) ?? this.child(undefined, '(unknown range)');
  }

  private find(process: Process, key: Key, ns: number): RangePath | undefined {
    if (key === 0) return undefined;
    const moves = this.anyMoved ? this.moves.get(process, key) : undefined;
    const moved = moves?.findLast(({ fromNs }) => !(ns < fromNs));
    return moved?.path ?? this.open.get(process, key)?.path ?? this.ended.get(process, key);
  }

  private begin(process: Process, key: Key, ns: number, path: RangePath): void {
    if (this.selector.hasTime(ns)) path.count++;
    this.open.set(process, key, { path, startNs: ns });
    const endNs = this.earlyEnds.get(process, key);
    if (endNs === undefined) return;
    this.earlyEnds.delete(process, key);
    this.end(process, key, endNs);
  }

  private move(process: Process, key: Key, ns: number, parent: RangePath | undefined): void {
    const name = this.find(process, key, ns)?.name;
    if (name === undefined) return;
    this.anyMoved = true;
    const earlier = this.moves.get(process, key)?.slice(1 - MOVES_KEPT) ?? [];
    this.moves.set(process, key, [...earlier, { fromNs: ns, path: this.child(parent, name) }]);
  }

  private end(process: Process, key: Key, ns: number): void {
    const range = this.open.get(process, key);
    if (!range) return this.earlyEnds.set(process, key, ns);
    if (this.selector.hasTime(range.startNs)) range.path.openNs += Math.max(0, ns - range.startNs);
    this.open.delete(process, key);
    this.ended.set(process, key, range.path);
  }

  private child(parent: RangePath | undefined, name: string): RangePath {
    const siblings = parent?.children ?? this.roots;
    let path = siblings.get(name);
    if (path) return path;
    const overflow = '(other ranges)';
    if (this.paths.length >= MAX_PATHS && name !== overflow) {
      return parent?.name === overflow ? parent : this.child(parent, overflow);
    }
    path = { index: this.paths.length, name, parent, children: new Map(), count: 0, openNs: 0 };
    siblings.set(name, path);
    this.paths.push(path);
    return path;
  }
}
