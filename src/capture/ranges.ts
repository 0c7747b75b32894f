import { RANGE_EVENT_TYPE } from '../format/generated/layouts.js';
import { RangeEventWord as Word } from '../format/generated/words.js';
import type { Chunk } from './chunk.js';
import type { Process } from './scopes.js';
import type { Selector } from './selection.js';
import { isZero, keyAt, nsSince, wordsOf } from '../format/words.js';

/** A dispatch may cite a range that has ended, so at least this many of those are remembered. */
const REMEMBERED = 1 << 17;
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

/** A map by process and id that forgets its oldest entries. */
class Recent<T> {
  private young: Map<Key, T>[] = [];
  private old: Map<Key, T>[] = [];
  private size = 0;

  get(process: Process, key: Key): T | undefined {
    return this.young[process.index]?.get(key) ?? this.old[process.index]?.get(key);
  }

  set(process: Process, key: Key, value: T): void {
    if (++this.size > REMEMBERED) [this.old, this.young, this.size] = [this.young, [], 1];
    (this.young[process.index] ??= new Map()).set(key, value);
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

  constructor(private readonly selector: Selector) {}

  add(chunk: Chunk, process: Process): void {
    const { words, step, end } = wordsOf(chunk.payload);
    const { buffer, byteOffset, length } = chunk.payload.bytes;
    const heap = Buffer.from(buffer, byteOffset, length).subarray(end * 4);
    for (let at = 0; at < end; at += step) {
      const key = keyAt(words, at + Word.rangeId);
      const ns = nsSince(words, at + Word.hostTimeNs, process.session.origin);
      if (words[at + Word.type] === RANGE_EVENT_TYPE.end) this.end(process, key, ns);
      if (words[at + Word.type] !== RANGE_EVENT_TYPE.begin) continue;
      const from = words[at + Word.name];
      const name = heap.toString('utf8', from, from + words[at + Word.name + 1]);
      const path = this.child(this.find(process, keyAt(words, at + Word.parentId)), name);
      if (this.selector.hasTime(ns)) path.count++;
      this.open.set(process, key, { path, startNs: ns });
      const endNs = this.earlyEnds.get(process, key);
      if (endNs === undefined) continue;
      this.earlyEnds.delete(process, key);
      this.end(process, key, endNs);
    }
  }

  /** The range whose id is at `words[at]`, if there is one. */
  at(process: Process, words: Uint32Array, at: number): RangePath | undefined {
    if (isZero(words, at)) return undefined;
    return this.find(process, keyAt(words, at)) ?? this.child(undefined, '(unknown range)');
  }

  private find(process: Process, key: Key): RangePath | undefined {
    if (key === 0) return undefined;
    return this.open.get(process, key)?.path ?? this.ended.get(process, key);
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
