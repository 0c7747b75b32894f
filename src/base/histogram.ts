/** Each doubling has this many buckets, so a bucket's middle is within 1/128 of all it holds. */
const STEPS = 64;
/** The largest relative error of a percentile. */
export const PERCENTILE_ERROR = 1 / (2 * STEPS);

/** From here on, values do not fit the 32-bit arithmetic of `smallBucket`. */
const LARGE = 2 ** 30;

function largeBucket(value: number): number {
  const shift = Math.floor(Math.log2(value)) - 6;
  return (shift * STEPS + Math.floor(value / 2 ** shift)) | 0;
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
 * the ratio of largest to smallest, 512 bytes a doubling.
 */
export class Histogram {
  /** The figures and then the buckets. */
  cells: Float64Array = Float64Array.of(0, 0, Infinity, -Infinity, 0, 0);
  /** Added to a bucket's number, gives its cell. */
  offset = 0;

  /** `figures` are in the order of `Cell`, and `counts` are those of the buckets from `firstBucket` on. */
  static from(figures: number[], firstBucket: number, counts: Float64Array): Histogram {
    const histogram = new Histogram();
    histogram.cells = new Float64Array(FIGURES + counts.length);
    histogram.cells.set(figures);
    histogram.cells.set(counts, FIGURES);
    histogram.offset = FIGURES - firstBucket;
    return histogram;
  }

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

  /** Adds all the values of another, which may have come from another thread. */
  merge(other: Pick<Histogram, 'cells' | 'offset'>): void {
    const { cells: theirs } = other;
    const [count, sum] = [theirs[Cell.Count], theirs[Cell.Sum]];
    const [min, max] = [theirs[Cell.Min], theirs[Cell.Max]];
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
