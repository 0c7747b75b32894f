import { RANGE_EVENT_TYPE } from '../format/generated/layouts.js';
import { RangeEventWord as Word } from '../format/generated/words.js';
import { textKey } from '../base/text-key.js';
import type { Chunk } from './chunk.js';
import type { Process } from './scopes.js';
import type { Selector } from './selection.js';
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
const OVERFLOW = '(other ranges)';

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
}

type Key = number | bigint;

/** One range: its own name, and the path that it counts towards. */
export interface Range {
  name: string;
  path: RangePath;
}

/** Where a range was from one time on, since a range around it had ended. */
interface Move extends Range {
  fromNs: number;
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
  private readonly open = new Recent<Range & { startNs: number }>();
  private readonly ended = new Recent<Range>();
  /** A range may end on another thread, whose events may be written first. */
  private readonly earlyEnds = new Recent<number>();

  private readonly moves = new Recent<Move[]>();
  /** The `textKey` of each name that has a path, and of the latest that were refused one. */
  private readonly names = new Set<string>();
  private refused = [new Set<string>(), new Set<string>()];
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
      this.begin(process, key, timeAt(at), this.place(parent, name));
    };
    const parentOf = (at: number): RangePath | undefined =>
      this.find(process, keyAt(words, at + Word.parentId), timeAt(at))?.path;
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
    return this.find(process, keyAt(words, at), ns) ?? this.place(undefined, '(unknown range)');
  }

  private find(process: Process, key: Key, ns: number): Range | undefined {
    if (key === 0) return undefined;
    const moves = this.anyMoved ? this.moves.get(process, key) : undefined;
    const moved = moves?.findLast(({ fromNs }) => !(ns < fromNs));
    return moved ?? this.open.get(process, key) ?? this.ended.get(process, key);
  }

  private begin(process: Process, key: Key, ns: number, { name, path }: Range): void {
    if (this.selector.hasTime(ns)) path.count++;
    this.open.set(process, key, { name, path, startNs: ns });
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
    this.moves.set(process, key, [...earlier, { fromNs: ns, ...this.place(parent, name) }]);
  }

  private end(process: Process, key: Key, ns: number): void {
    const range = this.open.get(process, key);
    if (!range) return this.earlyEnds.set(process, key, ns);
    if (this.selector.hasTime(range.startNs)) range.path.openNs += Math.max(0, ns - range.startNs);
    this.open.delete(process, key);
    this.ended.set(process, key, range);
  }

  private place(parent: RangePath | undefined, name: string): Range {
    const key = textKey(name);
    const known = (parent ? parent.children : this.roots)?.get(key);
    if (known) return { name: known.name, path: known };
    if (this.paths.length >= MAX_PATHS && name !== OVERFLOW && !this.admits(key)) {
      return { name, path: parent?.name === OVERFLOW ? parent : this.place(parent, OVERFLOW).path };
    }
    if (parent && this.paths.length >= 2 * MAX_PATHS) return this.place(undefined, name);
    const path = { index: this.paths.length, name, parent, count: 0, openNs: 0 };
    (parent ? (parent.children ??= new Map()) : this.roots).set(key, path);
    this.names.add(key);
    this.paths.push(path);
    return { name, path };
  }

  private admits(key: string): boolean {
    if (this.names.has(key)) return true;
    const [newer, older] = this.refused;
    if (newer.has(key) || older.has(key)) return this.names.size < 2 * MAX_PATHS;
    if (newer.add(key).size === MAX_PATHS) this.refused = [new Set(), newer];
    return false;
  }
}
