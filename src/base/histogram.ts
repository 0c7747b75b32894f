import { ensure } from './maps.js';

/** Each doubling has this many buckets, so a bucket's middle is within 1/128 of all it holds. */
const STEPS = 64;
/** The largest relative error of a percentile. */
export const PERCENTILE_ERROR = 1 / (2 * STEPS);

/** From here on, values do not fit the 32-bit arithmetic of `smallBucket`. */
const LARGE = 2 ** 30;

function largeBucket(value: number): number {
  const shift = Math.floor(Math.log2(value)) - 6;
  return (shift * STEPS + value / 2 ** shift) | 0;
}

/** Values below 128 have a bucket each. */
function smallBucket(value: number): number {
  const whole = (value + 0.5) | 0;
  const shift = 25 - Math.clz32(whole | STEPS);
  return shift * STEPS + (whole >>> shift);
}

const bucketOf = (value: number): number =>
  value < LARGE ? smallBucket(value) : largeBucket(value);

function lowestIn(bucket: number): number {
  const shift = Math.max(0, Math.floor(bucket / STEPS) - 1);
  return (bucket - shift * STEPS) * 2 ** shift;
}

const middleOf = (bucket: number): number => (lowestIn(bucket) + lowestIn(bucket + 1) - 1) / 2;

/**
 * The first cells of a histogram; as fields, each would be a heap object. Squares are taken about a
 * pivot, the first value, which keeps their sum from cancelling.
 */
const enum Cell {
  Count,
  Sum,
  Min,
  Max,
  Pivot,
  Squares,
}
const FIGURES = 6;

/** Statistics of durations in nanoseconds. Each is null if there were none. */
export interface DurationStatistics {
  totalNs: number;
  minNs: number | null;
  meanNs: number | null;
  /** The sample standard deviation. */
  stddevNs: number | null;
  p50Ns: number | null;
  p99Ns: number | null;
  maxNs: number | null;
}

/**
 * The distribution of finite values from zero up. Only percentiles are approximate. Memory follows
 * the ratio of largest to smallest, 512 bytes a doubling. test/bench/summary.js protects `addAll`.
 */
export class Histogram {
  /** The figures and then the buckets. This and `offset` are for `HistogramSet` alone. */
  cells: Float64Array = Float64Array.of(0, 0, Infinity, -Infinity, 0, 0);
  /** Added to a bucket's number, gives its cell. */
  offset = 0;

  get count(): number {
    return this.cells[Cell.Count];
  }

  get sum(): number {
    return this.cells[Cell.Sum];
  }

  get min(): number {
    return this.cells[Cell.Min];
  }

  get max(): number {
    return this.cells[Cell.Max];
  }

  add(value: number): void {
    const bucket = bucketOf(value);
    // Any bucket between the extremes has a cell.
    if (!(value >= this.cells[Cell.Min] && value <= this.cells[Cell.Max]))
      this.widen(bucket, value);
    const { cells } = this;
    const deviation = value - cells[Cell.Pivot];
    cells[bucket + this.offset]++;
    cells[Cell.Count]++;
    cells[Cell.Sum] += value;
    cells[Cell.Squares] += deviation * deviation;
  }

  /** Adds the first `count` values. */
  addAll(values: Float64Array, count: number): void {
    for (let i = 0; (i = this.addWithin(values, i, count)) < count; i++) {
      this.add(values[i]);
    }
  }

  /** Adds all the values of another. */
  merge(other: Histogram): void {
    const { cells: theirs, count, sum, min, max } = other;
    if (count === 0) return;
    for (const value of [min, max]) this.widen(bucketOf(value), value);
    const { cells } = this;
    for (let bucket = bucketOf(min); bucket <= bucketOf(max); bucket++)
      cells[bucket + this.offset] += theirs[bucket + other.offset];
    const shift = theirs[Cell.Pivot] - cells[Cell.Pivot];
    const deviations = sum - count * theirs[Cell.Pivot];
    cells[Cell.Squares] += theirs[Cell.Squares] + shift * (2 * deviations + count * shift);
    cells[Cell.Count] += count;
    cells[Cell.Sum] += sum;
  }

  /** The nearest-rank percentile, for a `fraction` from 0 to 1, or NaN if there are no values. */
  percentile(fraction: number): number {
    const { cells, count, min, max } = this;
    const rank = Math.max(1, Math.ceil(fraction * count - 1e-9));
    if (rank === count) return max;
    if (rank === 1) return count ? min : NaN;
    let cell = FIGURES;
    for (let seen = cells[cell]; seen < rank; seen += cells[cell]) cell++;
    return Math.min(max, Math.max(min, middleOf(cell - this.offset)));
  }

  /** The buckets that hold anything, rising. */
  *buckets(): Generator<{ value: number; count: number }> {
    const { cells, offset } = this;
    for (let cell = FIGURES; cell < cells.length; cell++) {
      if (cells[cell] > 0) yield { value: middleOf(cell - offset), count: cells[cell] };
    }
  }

  /** In whole nanoseconds, for values that are `scale` nanoseconds each. */
  statistics(scale = 1): DurationStatistics {
    const { cells, count, sum } = this;
    const whole = (value: number): number | null => (count ? Math.round(value * scale) : null);
    const spread = cells[Cell.Squares] - count * (sum / count - cells[Cell.Pivot]) ** 2;
    return {
      totalNs: Math.round(sum * scale),
      minNs: whole(this.min),
      meanNs: whole(sum / count),
      stddevNs: whole(count > 1 ? Math.sqrt(Math.max(0, spread) / (count - 1)) : 0),
      p50Ns: whole(this.percentile(0.5)),
      p99Ns: whole(this.percentile(0.99)),
      maxNs: whole(this.max),
    };
  }

  /** Stops at a new extreme or a large value, and returns where. A loop with no call is faster. */
  private addWithin(values: Float64Array, from: number, to: number): number {
    const { cells, offset } = this;
    const min = cells[Cell.Min];
    const max = Math.min(cells[Cell.Max], LARGE - 1);
    const pivot = cells[Cell.Pivot];
    let sum = cells[Cell.Sum];
    let squares = cells[Cell.Squares];
    let i = from;
    for (; i < to; i++) {
      const value = values[i];
      if (!(value >= min && value <= max)) break;
      cells[smallBucket(value) + offset]++;
      sum += value;
      squares += (value - pivot) * (value - pivot);
    }
    cells[Cell.Count] += i - from;
    cells[Cell.Sum] = sum;
    cells[Cell.Squares] = squares;
    return i;
  }

  private widen(bucket: number, value: number): void {
    const old = this.cells;
    if (old[Cell.Min] === Infinity) {
      old[Cell.Pivot] = value;
      this.offset = FIGURES - bucket;
    }
    old[Cell.Min] = Math.min(old[Cell.Min], value);
    old[Cell.Max] = Math.max(old[Cell.Max], value);
    const cell = bucket + this.offset;
    if (cell >= FIGURES && cell < old.length) return;
    const slack = STEPS / 4;
    const shift = cell < FIGURES ? FIGURES - cell + slack : 0;
    this.cells = new Float64Array(shift ? old.length + shift : cell + slack);
    this.cells.set(old.subarray(0, FIGURES));
    this.cells.set(old.subarray(FIGURES), FIGURES + shift);
    this.offset += shift;
  }
}

/**
 * Histograms by number, whose cells lie in one array: going through each one's object costs more
 * than the arithmetic does. test/bench/summary.js protects `addWithin`.
 */
export class HistogramSet {
  private readonly members = new Map<number, Histogram>();
  /** Starts with the figures of an empty histogram, which stands for any that is missing. */
  private pool = new Histogram().cells;
  private used = FIGURES;
  /** Two for each: where its cells start in `pool`, and where its bucket 0 would be. */
  private places = new Int32Array(0);

  /** Returns a member for reading. Adding to it directly would leave the shared array behind. */
  get(id: number): Histogram {
    return ensure(this.members, id, () => new Histogram());
  }

  add(id: number, values: number | Histogram): void {
    const member = this.get(id);
    const { cells } = member;
    if (typeof values === 'number') member.add(values);
    else member.merge(values);
    if (member.cells === cells) return;
    if (this.used + member.cells.length <= this.pool.length) this.place(id, member);
    else this.repack();
  }

  /**
   * Adds `values[i]` to the histogram `ids[i]`, for `i` from `from`. Stops at `to`, at NaN, at a
   * negative id or at a value that needs `add`, and returns where.
   */
  addWithin(ids: Int32Array, values: Float64Array, from: number, to: number): number {
    const { pool, places } = this;
    for (let i = from; i < to; i++) {
      const place = 2 * ids[i];
      if (place < 0 || place >= places.length) return i;
      const at = places[place];
      const value = values[i];
      if (!(value >= pool[at + Cell.Min] && value <= pool[at + Cell.Max] && value < LARGE))
        return i;
      const deviation = value - pool[at + Cell.Pivot];
      pool[smallBucket(value) + places[place + 1]]++;
      pool[at + Cell.Count]++;
      pool[at + Cell.Sum] += value;
      pool[at + Cell.Squares] += deviation * deviation;
    }
    return to;
  }

  private place(id: number, member: Histogram): void {
    if (2 * id >= this.places.length) {
      const old = this.places;
      (this.places = new Int32Array(4 * id + 2)).set(old);
    }
    const at = this.used;
    this.used += member.cells.length;
    this.pool.set(member.cells, at);
    member.cells = this.pool.subarray(at, this.used);
    this.places[2 * id] = at;
    this.places[2 * id + 1] = at + member.offset;
  }

  /** Leaves behind the cells that members have outgrown. */
  private repack(): void {
    let length = FIGURES;
    for (const { cells } of this.members.values()) length += cells.length;
    const empty = this.pool.subarray(0, FIGURES);
    (this.pool = new Float64Array(Math.ceil(1.5 * length))).set(empty);
    this.used = FIGURES;
    for (const [id, member] of this.members) this.place(id, member);
  }
}
