// Kernel time by a key that may take any number of values, in bounded memory.
import type { Arena } from '../base/arena.js';
import { Histogram, type DurationStatistics } from '../base/histogram.js';
import { addHistogram, histogramOf } from '../base/tallies.js';
import { keyOf, type Key } from '../base/key-cache.js';
import { KeyTable, Tallies } from '../base/wasm.generated.js';
import type { KeyColumns } from '../model/launch-shapes.js';
import { Timing, type Spans } from '../model/spans.js';
import { Crowd } from './wasm.generated.js';

/** Past this many keys, the half with the least time is folded. */
const MAX_KEYS = 1 << 15;
/** In a word of a key, stands for all the values that were folded. */
export const FOLDED = -1;

/** Valid launches. */
export interface Launches {
  durations: Histogram;
  /** How many more have no duration. */
  untimed: number;
}

export interface KeyedLaunches extends Launches {
  key: Key;
}

/** As for a kernel, the statistics are of those that have a duration. */
export interface LaunchStatistics extends DurationStatistics {
  count: number;
}

export const statisticsOf = ({ durations, untimed }: Launches): LaunchStatistics => ({
  count: durations.count + untimed,
  ...durations.statistics(),
});

export function sumOf(parts: readonly Launches[]): Launches {
  if (parts.length === 1) return parts[0];
  const sum = { durations: new Histogram(), untimed: 0 };
  for (const { durations, untimed } of parts) {
    sum.durations.merge(durations);
    sum.untimed += untimed;
  }
  return sum;
}

/** Most time first. Rounding keeps the order of the additions from deciding a tie. */
export const byTime = (a: Launches, b: Launches): number =>
  Math.round(b.durations.sum) - Math.round(a.durations.sum);

/** Launches by key. An id is the same in all three. */
class Rows {
  readonly keys: KeyTable;
  readonly durations: Tallies;
  readonly untimed = new Map<number, number>();

  constructor(arena: Arena) {
    this.keys = KeyTable.make(arena);
    this.durations = Tallies.make(arena);
  }

  /** Adds one of the rows of others to the row of `key`. */
  take(key: Key, others: Rows, theirs: number): void {
    const id = this.keys.numberKey(...key);
    this.durations.merge(id, others.durations, theirs);
    this.addUntimed(id, others.untimed.get(theirs) ?? 0);
  }

  addUntimed(id: number, count: number): void {
    if (count > 0) this.untimed.set(id, (this.untimed.get(id) ?? 0) + count);
  }

  /** Those with any valid launch, in the order of `byTime`, and then of their keys. */
  ranked(): { id: number; key: Key; totalNs: number }[] {
    const rows = [];
    for (let id = 0, size = this.keys.size(); id < size; id++) {
      const { count, sum } = this.durations.of(id);
      if (count > 0 || this.untimed.has(id))
        rows.push({ id, key: keyOf(this.keys, id), totalNs: Math.round(sum) });
    }
    return rows.sort(
      (a, b) =>
        b.totalNs - a.totalNs || a.key.reduce((order, word, i) => order || word - b.key[i], 0),
    );
  }

  free(): void {
    this.keys.free();
    this.durations.free();
  }
}

export class Breakdown {
  private own: Rows;
  private ids: Int32Array = new Int32Array(0);
  private limit = MAX_KEYS;
  /** Set once rows have been folded. */
  private crowd: Crowd | undefined;

  /**
   * `fold` gives the coarser key under which a small row is counted when room runs out. For a key that is
   * not folded yet, that is its first two words, `FOLDED`, and zeros. With `sparesLoners`, a row keeps its
   * key if no other would share the coarser one.
   */
  constructor(
    private readonly arena: Arena,
    private readonly fold: (key: Key) => Key,
    private readonly sparesLoners = false,
  ) {
    this.own = new Rows(arena);
  }

  /** The row of each span, for `add`. To leave a span out, set its row to -1. */
  rowsOf({ count, durationNs }: Spans, keys: KeyColumns): Int32Array {
    const ids = (this.ids = this.arena.scratch(this.ids, count));
    this.own.keys.numberRows(...keys, ids, count, !this.crowd);
    this.crowd?.place(this.own.keys, ...keys, durationNs, ids, count);
    return ids;
  }

  /** Invalid spans are left out too, and go to `onInvalid`. */
  add(spans: Spans, ids: Int32Array, onInvalid?: (i: number) => void): void {
    const { count, durationNs, timing } = spans;
    this.own.durations.addAll(ids, durationNs, count);
    for (let i = spans.timedUntil(); i < count; i++) {
      if (ids[i] < 0 || timing[i] <= +Timing.DurationOnly) continue;
      if (timing[i] !== +Timing.NoRate) onInvalid?.(i);
      else this.own.addUntimed(ids[i], 1);
    }
    this.keepBounded();
  }

  /** Takes in the `rows` of another, each under the key that `rekey` gives. */
  merge(rows: readonly KeyedLaunches[], rekey: (key: Key) => Key): void {
    const { own } = this;
    for (const { key, durations, untimed } of rows) {
      const id = own.keys.numberKey(...rekey(key));
      addHistogram(own.durations, id, durations);
      own.addUntimed(id, untimed);
    }
    this.keepBounded();
  }

  /** Those with any valid launch, most time first. */
  rows(): KeyedLaunches[] {
    const { durations, untimed } = this.own;
    return this.own.ranked().map(({ id, key }) => ({
      key,
      durations: histogramOf(durations, id),
      untimed: untimed.get(id) ?? 0,
    }));
  }

  /** If there are over `limit` rows, folds all but the half of that many with most time. */
  trim(limit: number): void {
    if (this.own.keys.size() > limit) this.keepOnly(limit / 2);
  }

  /** Returns the time of all rows. */
  private keepOnly(count: number): number {
    const [old, ranked] = [this.own, this.own.ranked()];
    const own = (this.own = new Rows(this.arena));
    for (const { id, key } of ranked.slice(0, count)) own.take(key, old, id);
    const coarseKeys = KeyTable.make(this.arena);
    const rest = ranked.slice(count);
    const groups = rest.map(({ key }) => coarseKeys.numberKey(...this.fold(key)));
    const sizes = new Int32Array(coarseKeys.size());
    for (const group of groups) sizes[group]++;
    rest.forEach(({ id, key }, i) =>
      own.take(this.sparesLoners && sizes[groups[i]] === 1 ? key : this.fold(key), old, id),
    );
    coarseKeys.free();
    old.free();
    return ranked.reduce((sum, { totalNs }) => sum + totalNs, 0);
  }

  private keepBounded(): void {
    if (this.own.keys.size() <= this.limit) return;
    const totalNs = this.keepOnly(MAX_KEYS / 2);
    this.crowd ??= Crowd.make(this.arena, FOLDED, totalNs);
    this.limit = Math.max(MAX_KEYS, 1.5 * this.own.keys.size());
  }
}
