// Kernel time by a key that may take any number of values, in bounded memory.
import type { Arena } from '../base/arena.js';
import { Histogram, type DurationStatistics } from '../base/histogram.js';
import { HistogramSet } from '../base/histogram-set.js';
import { keyOf, type Key } from '../base/key-cache.js';
import { groupBy } from '../base/maps.js';
import { KeyTable } from '../base/wasm.generated.js';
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

const byKey = ({ key: a }: KeyedLaunches, { key: b }: KeyedLaunches): number =>
  a.reduce((order, word, i) => order || word - b[i], 0);

export class Breakdown {
  private readonly table: KeyTable;
  private readonly durations: HistogramSet;
  private readonly untimed = new Map<number, number>();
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
    this.table = KeyTable.make(arena);
    this.durations = new HistogramSet(arena);
  }

  /** The row of each span, for `add`. To leave a span out, set its row to -1. */
  rowsOf({ count, durationNs }: Spans, keys: KeyColumns): Int32Array {
    const ids = (this.ids = this.arena.atLeast(this.ids, count));
    this.table.numberRows(...keys, ids, count, !this.crowd);
    this.crowd?.place(...keys, durationNs, ids, count);
    return ids;
  }

  /** Invalid spans are left out too, and go to `onInvalid`. */
  add(spans: Spans, ids: Int32Array, onInvalid?: (i: number) => void): void {
    const { count, durationNs, timing } = spans;
    this.durations.tallies.addAll(ids, durationNs, count);
    for (let i = spans.timedUntil(); i < count; i++) {
      if (ids[i] < 0 || timing[i] <= +Timing.DurationOnly) continue;
      if (timing[i] !== +Timing.NoRate) onInvalid?.(i);
      else this.untimed.set(ids[i], (this.untimed.get(ids[i]) ?? 0) + 1);
    }
    this.keepBounded();
  }

  merge(later: Breakdown): void {
    for (const row of later.rows()) this.put(row.key, row);
    this.keepBounded();
  }

  /** Those with any valid launch, most time first. */
  rows(): KeyedLaunches[] {
    return Array.from({ length: this.table.size() }, (_, id) => ({
      key: keyOf(this.table, id),
      durations: this.durations.get(id),
      untimed: this.untimed.get(id) ?? 0,
    }))
      .filter(({ durations, untimed }) => durations.count + untimed > 0)
      .sort((a, b) => byTime(a, b) || byKey(a, b));
  }

  /** If there are over `limit` rows, folds all but the half of that many with most time. */
  trim(limit: number): void {
    if (this.table.size() > limit) this.keep(this.rows(), limit / 2);
  }

  private keep(rows: KeyedLaunches[], kept: number): void {
    for (const store of [this.table, this.durations, this.untimed]) store.clear();
    for (const row of rows.slice(0, kept)) this.put(row.key, row);
    for (const group of groupBy(rows.slice(kept), ({ key }) => this.fold(key).join()).values()) {
      const [{ key }] = group;
      this.put(this.sparesLoners && group.length === 1 ? key : this.fold(key), sumOf(group));
    }
  }

  private keepBounded(): void {
    if (this.table.size() <= this.limit) return;
    const rows = this.rows();
    const totalNs = rows.reduce((ns, { durations }) => ns + durations.sum, 0);
    this.crowd ??= Crowd.make(this.arena, this.table, FOLDED, totalNs);
    this.keep(rows, MAX_KEYS / 2);
    this.limit = Math.max(MAX_KEYS, 1.5 * this.table.size());
  }

  private put(key: Key, { durations, untimed }: Launches): void {
    const id = this.table.numberKey(...key);
    this.durations.merge(id, durations);
    if (untimed) this.untimed.set(id, (this.untimed.get(id) ?? 0) + untimed);
  }
}
