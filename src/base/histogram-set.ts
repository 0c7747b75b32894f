import type { Arena } from './arena.js';
import { Histogram } from './histogram.js';
import { ensure } from './maps.js';
import { Tallies } from './wasm.generated.js';

/** A copy of one of the histograms that WebAssembly has filled. */
export function histogramOf(tallies: Tallies, id: number): Histogram {
  const { arena, count, sum, min, max, pivot, squares, counts, firstBucket, bucketCount } =
    tallies.of(id);
  if (count === 0) return new Histogram();
  const buckets = arena.arrayAt(Float64Array, counts, bucketCount);
  return Histogram.from([count, sum, min, max, pivot, squares], firstBucket, buckets);
}

/** Histograms by number. WebAssembly adds values to `tallies`, and whole histograms are kept beside those. */
export class HistogramSet {
  readonly tallies: Tallies;
  private readonly merged = new Map<number, Histogram>();

  constructor(arena: Arena) {
    this.tallies = Tallies.make(arena);
  }

  /** A copy. */
  get(id: number): Histogram {
    const [histogram, merged] = [histogramOf(this.tallies, id), this.merged.get(id)];
    if (merged) histogram.merge(merged);
    return histogram;
  }

  merge(id: number, histogram: Histogram): void {
    ensure(this.merged, id, () => new Histogram()).merge(histogram);
  }

  clear(): void {
    this.tallies.clear();
    this.merged.clear();
  }
}
