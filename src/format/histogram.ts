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

// The first cells of a histogram. Squares are taken about a pivot, the first value, which keeps
// their sum from cancelling.
const COUNT = 0;
const SUM = 1;
const MIN = 2;
const MAX = 3;
const PIVOT = 4;
const SQUARES = 5;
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
 * the ratio of largest to smallest, 512 bytes a doubling. test/bench/summary.js protects both adds.
 */
export class Histogram {
  /** The figures and then the buckets. As fields, each double would be a heap object of its own. */
  private cells = Float64Array.of(0, 0, Infinity, -Infinity, 0, 0);
  /** Added to a bucket's number, gives its cell. */
  private offset = 0;

  get count(): number {
    return this.cells[COUNT];
  }

  get sum(): number {
    return this.cells[SUM];
  }

  get min(): number {
    return this.cells[MIN];
  }

  get max(): number {
    return this.cells[MAX];
  }

  add(value: number): void {
    const bucket = bucketOf(value);
    // Any bucket between the extremes has a cell.
    if (!(value >= this.cells[MIN] && value <= this.cells[MAX])) this.widen(bucket, value);
    const { cells } = this;
    const deviation = value - cells[PIVOT];
    cells[bucket + this.offset]++;
    cells[COUNT]++;
    cells[SUM] += value;
    cells[SQUARES] += deviation * deviation;
  }

  /** Adds the first `count` values. */
  addAll(values: Float64Array, count: number): void {
    for (let i = 0; (i = this.addWithin(values, i, count)) < count; i++) {
      this.add(values[i]);
    }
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
    for (const [cell, count] of this.cells.entries()) {
      if (cell >= FIGURES && count > 0) yield { value: middleOf(cell - this.offset), count };
    }
  }

  /** In whole nanoseconds, for values that are `scale` nanoseconds each. */
  statistics(scale = 1): DurationStatistics {
    const { cells, count, sum } = this;
    const whole = (value: number): number | null => (count ? Math.round(value * scale) : null);
    const spread = cells[SQUARES] - count * (sum / count - cells[PIVOT]) ** 2;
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
    const min = cells[MIN];
    const max = Math.min(cells[MAX], LARGE - 1);
    const pivot = cells[PIVOT];
    let sum = cells[SUM];
    let squares = cells[SQUARES];
    let i = from;
    for (; i < to; i++) {
      const value = values[i];
      if (!(value >= min && value <= max)) break;
      cells[smallBucket(value) + offset]++;
      sum += value;
      squares += (value - pivot) * (value - pivot);
    }
    cells[COUNT] += i - from;
    cells[SUM] = sum;
    cells[SQUARES] = squares;
    return i;
  }

  private widen(bucket: number, value: number): void {
    const old = this.cells;
    if (old[COUNT] === 0) {
      old[PIVOT] = value;
      this.offset = FIGURES - bucket;
    }
    old[MIN] = Math.min(old[MIN], value);
    old[MAX] = Math.max(old[MAX], value);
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
