// Fills many histograms at once. histogram.ts has their buckets, and reads them.
// test/bench/summary.js protects this.
import { dispose, F64s, I32s, List, newValues, newZeros, Values } from './memory.wasm';

const STEP_BITS = 6;
const STEPS = 1 << STEP_BITS;
/** Smaller values are rounded first. */
const LARGE = (1 << 30) as f64;
/** Buckets to spare at the end that a histogram grows at. */
const SLACK = STEPS / 4;

/** Adding this to a value below `STEPS` leaves its whole part at the start of the mantissa. */
const SMALL_SHIFT = STEPS as f64;

/** From 64 on, a bucket is a double's exponent and the start of its mantissa. */
function bucketOf(value: f64): i32 {
  const rounded = value < LARGE ? value + 0.5 : value;
  const large = (reinterpret<i64>(rounded) >> (52 - STEP_BITS)) as i32;
  const small = (reinterpret<i64>(floor(rounded) + SMALL_SHIFT) >> (52 - STEP_BITS)) as i32;
  return select(small - STEPS, large, rounded < SMALL_SHIFT) - (1022 + STEP_BITS) * STEPS;
}

function countOne(address: usize): void {
  store<f64>(address, load<f64>(address) + 1);
}

/** The figures are those of a `Histogram`, in its order. All are 0 while it is empty. */
@unmanaged
export class Tally {
  count!: f64;
  sum!: f64;
  min!: f64;
  max!: f64;
  pivot!: f64;
  squares!: f64;
  /** The address of the counts of `bucketCount` buckets, from `firstBucket` on. */
  counts!: usize;
  firstBucket!: i32;
  bucketCount!: i32;

  @inline
  holds(value: f64): bool {
    return (i32(value >= this.min) & i32(value <= this.max) & i32(this.bucketCount > 0)) > 0;
  }

  /** The address of the count of a value that it `holds`. */
  @inline
  countOf(value: f64): usize {
    return this.counts + 8 * (bucketOf(value) - this.firstBucket);
  }

  @inline
  addFigures(value: f64): void {
    const deviation = value - this.pivot;
    this.count += 1;
    this.sum += value;
    this.squares += deviation * deviation;
  }

  /** Adds all the values of another. */
  merge(other: Tally): void {
    if (other.count === 0) return;
    const isFirst = this.count === 0;
    this.widen(other.min);
    this.widen(other.max);
    if (isFirst) this.pivot = other.pivot;
    const ours = changetype<F64s>(this.countOf(other.min));
    const theirs = changetype<F64s>(other.countOf(other.min));
    for (let i = bucketOf(other.max) - bucketOf(other.min); i >= 0; i--) ours[i] += theirs[i];
    const shift = other.pivot - this.pivot;
    const deviations = other.sum - other.count * other.pivot;
    this.squares += other.squares + shift * (2 * deviations + other.count * shift);
    this.count += other.count;
    this.sum += other.sum;
  }

  /** Makes it hold the value. */
  widen(value: f64): void {
    const bucket = bucketOf(value);
    if (this.bucketCount === 0) {
      this.min = this.max = this.pivot = value;
      this.firstBucket = bucket;
    }
    if (value < this.min) this.min = value;
    if (value > this.max) this.max = value;
    const end = this.firstBucket + this.bucketCount;
    if (bucket >= this.firstBucket && bucket < end) return;
    const slack = this.count > 0 ? SLACK : 0;
    const first = bucket < this.firstBucket ? bucket - slack : this.firstBucket;
    const bucketCount = (bucket < end ? end : bucket + 1 + slack) - first;
    const counts = newZeros<f64>(bucketCount);
    memory.copy(counts.addressOf(this.firstBucket - first), this.counts, 8 * this.bucketCount);
    heap.free(this.counts);
    this.counts = counts.addressOf(0);
    this.firstBucket = first;
    this.bucketCount = bucketCount;
  }
}

/** A histogram for each id, from 0. Values are finite, and not negative. */
@unmanaged
export class Tallies {
  private readonly tallies: List<Tally> = new List<Tally>();

  constructor() {}

  /** It moves when a higher id is added. */
  of(id: i32): Tally {
    return this.tallies.ensure(id);
  }

  @inline
  add(id: i32, value: f64): void {
    const tally = this.tallies.ensure(id);
    if (!tally.holds(value)) tally.widen(value);
    tally.addFigures(value);
    countOne(tally.countOf(value));
  }

  /** Leaves out a negative id, and NaN. */
  addAll(ids: I32s, values: F64s, count: i32): void {
    const counts = newValues<usize>(count);
    for (let i = 0; (i = this.addHeld(ids, values, i, count, counts)) < count;)
      this.tallies.ensure(ids[i]).widen(values[i]);
    dispose(counts);
  }

  /** Adds all the values of one of another's histograms. */
  merge(id: i32, others: Tallies, otherId: i32): void {
    this.of(id).merge(others.of(otherId));
  }

  /** The same for a `Histogram`, given its `cells` and `offset`. */
  mergeCells(id: i32, cells: F64s, offset: i32): void {
    const other = changetype<Tally>(heap.alloc(offsetof<Tally>()));
    memory.copy(changetype<usize>(other), cells.addressOf(0), offsetof<Tally>('counts'));
    other.counts = cells.addressOf(0);
    other.firstBucket = -offset;
    this.of(id).merge(other);
    dispose(other);
  }

  clear(): void {
    for (let id = 0; id < this.tallies.length; id++) heap.free(this.tallies.at(id).counts);
    this.tallies.dropFirst(this.tallies.length);
  }

  free(): void {
    this.clear();
    this.tallies.free();
    dispose(this);
  }

  /**
   * Adds values up to the first that its histogram does not hold, and returns where that is. Counts are
   * seldom in the cache, so they have a loop of their own, in which many can be fetched at once.
   */
  private addHeld(ids: I32s, values: F64s, from: i32, count: i32, counts: Values<usize>): i32 {
    const tallies = this.tallies;
    let added = 0;
    let i = from;
    for (; i < count; i++) {
      const id = ids[i];
      const value = values[i];
      if (i32(id < 0) | i32(isNaN(value))) continue;
      if (id >= tallies.length) break;
      const tally = tallies.at(id);
      if (!tally.holds(value)) break;
      tally.addFigures(value);
      counts[added++] = tally.countOf(value);
    }
    for (let at = 0; at < added; at++) countOne(counts[at]);
    return i;
  }
}
