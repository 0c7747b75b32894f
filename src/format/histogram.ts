/** Each doubling has this many buckets, so a bucket's middle is within 1/128 of all it holds. */
const STEPS = 64;
/** The largest relative error of a percentile. */
export const PERCENTILE_ERROR = 1 / (2 * STEPS);

function largeBucket(value: number): number {
  const shift = Math.floor(Math.log2(value)) - 6;
  return shift * STEPS + Math.floor(value / 2 ** shift);
}

/** Values below 128 have a bucket each. */
function bucketOf(value: number): number {
  if (value >= 0x7fffffff) return largeBucket(value);
  const whole = (value + 0.5) | 0;
  const shift = 25 - Math.clz32(whole | STEPS);
  return shift * STEPS + (whole >>> shift);
}

function lowestIn(bucket: number): number {
  const shift = Math.max(0, Math.floor(bucket / STEPS) - 1);
  return (bucket - shift * STEPS) * 2 ** shift;
}

const middleOf = (bucket: number): number => (lowestIn(bucket) + lowestIn(bucket + 1) - 1) / 2;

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
 * the ratio of largest to smallest, 512 bytes a doubling. test/bench/summary.js protects `add`.
 */
export class Histogram {
  count = 0;
  sum = 0;
  min = Infinity;
  max = -Infinity;
  /** Squares are taken about the first value, which keeps their sum from cancelling. */
  private pivot = 0;
  private squares = 0;
  private firstBucket = 0;
  private counts = new Float64Array(0);

  add(value: number): void {
    const bucket = bucketOf(value);
    if ((bucket - this.firstBucket) >>> 0 >= this.counts.length) this.cover(bucket, value);
    this.counts[bucket - this.firstBucket]++;
    this.count++;
    this.sum += value;
    this.squares += (value - this.pivot) * (value - this.pivot);
    if (value < this.min) this.min = value;
    if (value > this.max) this.max = value;
  }

  /** The nearest-rank percentile, for a `fraction` from 0 to 1, or NaN if there are no values. */
  percentile(fraction: number): number {
    const rank = Math.max(1, Math.ceil(fraction * this.count - 1e-9));
    if (rank === this.count) return this.max;
    if (rank === 1) return this.count ? this.min : NaN;
    let index = 0;
    for (let seen = this.counts[0]; seen < rank; seen += this.counts[index]) index++;
    return Math.min(this.max, Math.max(this.min, middleOf(this.firstBucket + index)));
  }

  /** The buckets that hold anything, rising. */
  *buckets(): Generator<{ value: number; count: number }> {
    for (const [index, count] of this.counts.entries()) {
      if (count > 0) yield { value: middleOf(this.firstBucket + index), count };
    }
  }

  /** In whole nanoseconds. */
  statistics(): DurationStatistics {
    const { count, sum } = this;
    const whole = (value: number): number | null => (count ? Math.round(value) : null);
    const spread = this.squares - count * (sum / count - this.pivot) ** 2;
    return {
      totalNs: Math.round(sum),
      minNs: whole(this.min),
      meanNs: whole(sum / count),
      stddevNs: whole(count > 1 ? Math.sqrt(Math.max(0, spread) / (count - 1)) : 0),
      p50Ns: whole(this.percentile(0.5)),
      p99Ns: whole(this.percentile(0.99)),
      maxNs: whole(this.max),
    };
  }

  private cover(bucket: number, value: number): void {
    if (this.count === 0) {
      this.pivot = value;
      this.firstBucket = bucket;
    }
    const slack = STEPS / 4;
    const end = this.firstBucket + this.counts.length;
    const first = bucket < this.firstBucket ? Math.max(0, bucket - slack) : this.firstBucket;
    const counts = new Float64Array((bucket >= end ? bucket + slack : end) - first);
    counts.set(this.counts, this.firstBucket - first);
    this.counts = counts;
    this.firstBucket = first;
  }
}
