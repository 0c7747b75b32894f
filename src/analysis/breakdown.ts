// Kernel time by a key that may take any number of values, in bounded memory.
import { Histogram, HistogramSet, type DurationStatistics } from '../base/histogram.js';
import { KeyTable, type Key } from '../base/key-table.js';
import { groupBy } from '../base/maps.js';
import { Timing, type Spans } from '../model/spans.js';

/** Past this many keys, the half with the least time is folded. */
const MAX_KEYS = 1 << 15;
/** After that, a new key gets a row each time those without have had this share of all the time. */
const ADMITTED_SHARE = 1 / 4096;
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
  private table = new KeyTable();
  private durations = new HistogramSet();
  private readonly untimed = new Map<number, number>();
  private ids = new Int32Array(0);
  private limit = MAX_KEYS;
  /** Once rows have been folded: roughly all time so far, and that since a new key last got a row. */
  private crowded: { totalNs: number; refusedNs: number } | undefined;

  /**
   * `fold` gives the coarser key under which a small row is counted when room runs out. With
   * `sparesLoners`, a row keeps its key if no other would share the coarser one.
   */
  constructor(
    private readonly fold: (key: Key) => Key,
    private readonly sparesLoners = false,
  ) {}

  /**
   * `number` fills `ids` with each span's number in `table`, or -1 to leave the span out. Invalid
   * spans are left out too, and go to `onInvalid`.
   */
  add(
    spans: Spans,
    number: (table: KeyTable, ids: Int32Array) => void,
    onInvalid?: (i: number) => void,
  ): void {
    const { count, durationNs, timing } = spans;
    if (this.ids.length < count) this.ids = new Int32Array(spans.record.length);
    const { ids, durations, untimed } = this;
    this.table.refused = this.crowded && [];
    number(this.table, ids);
    this.placeRefused(spans);
    for (let i = 0; (i = durations.addWithin(ids, durationNs, i, count)) < count; i++) {
      const id = ids[i];
      if (id < 0) continue;
      if (timing[i] <= +Timing.DurationOnly) durations.add(id, durationNs[i]);
      else if (timing[i] === +Timing.NoRate) untimed.set(id, (untimed.get(id) ?? 0) + 1);
      else onInvalid?.(i);
    }
    this.keepBounded();
  }

  merge(later: Breakdown): void {
    for (const row of later.rows()) this.put(row.key, row);
    this.keepBounded();
  }

  /** Those with any valid launch, most time first. */
  rows(): KeyedLaunches[] {
    return Array.from({ length: this.table.size }, (_, id) => ({
      key: this.table.keyOf(id),
      durations: this.durations.get(id),
      untimed: this.untimed.get(id) ?? 0,
    }))
      .filter(({ durations, untimed }) => durations.count + untimed > 0)
      .sort((a, b) => byTime(a, b) || byKey(a, b));
  }

  /** If there are over `limit` rows, folds all but the half of that many with most time. */
  trim(limit: number): void {
    const kept = limit / 2;
    if (this.table.size <= limit) return;
    const rows = this.rows();
    [this.table, this.durations] = [new KeyTable(), new HistogramSet()];
    this.untimed.clear();
    for (const row of rows.slice(0, kept)) this.put(row.key, row);
    const coarse = new KeyTable();
    const groups = groupBy(rows.slice(kept), ({ key }) => coarse.idOf(...this.fold(key)));
    for (const [id, group] of groups) {
      this.put(
        this.sparesLoners && group.length === 1 ? group[0].key : coarse.keyOf(id),
        sumOf(group),
      );
    }
  }

  /**
   * Making a row for every new key only to fold it would take most of the time. One that matters
   * soon gets its own, and the others go straight to their coarser key's, if that has a row.
   */
  private placeRefused({ count, durationNs }: Spans): void {
    const { table, ids, crowded } = this;
    const { refused } = table;
    if (!refused || !crowded) return;
    const admitted: [number, Key][] = [];
    for (let i = 0; i < count; i++) {
      const ns = durationNs[i] || 0;
      crowded.totalNs += ns;
      if (ids[i] >= -1) continue;
      const key = refused[-2 - ids[i]];
      const due = (crowded.refusedNs += ns) > ADMITTED_SHARE * crowded.totalNs;
      if (due) crowded.refusedNs = 0;
      if (due || (ids[i] = table.idOf(...this.fold(key))) < 0) admitted.push([i, key]);
    }
    table.refused = undefined;
    for (const [i, key] of admitted) ids[i] = table.idOf(...key);
  }

  private keepBounded(): void {
    if (this.table.size <= this.limit) return;
    this.crowded ??= {
      totalNs: this.rows().reduce((ns, { durations }) => ns + durations.sum, 0),
      refusedNs: 0,
    };
    this.trim(MAX_KEYS);
    this.limit = Math.max(MAX_KEYS, 1.5 * this.table.size);
  }

  private put(key: Key, { durations, untimed }: Launches): void {
    const id = this.table.idOf(...key);
    this.durations.add(id, durations);
    if (untimed) this.untimed.set(id, (this.untimed.get(id) ?? 0) + untimed);
  }
}
