import { Histogram } from './histogram.js';
import type { Tallies } from './wasm.generated.js';

/** A copy of one of the histograms that WebAssembly has filled. */
export function histogramOf(tallies: Tallies, id: number): Histogram {
  const { arena, count, sum, min, max, pivot, squares, counts, firstBucket, bucketCount } =
    tallies.of(id);
  if (count === 0) return new Histogram();
  const buckets = arena.arrayAt(Float64Array, counts, bucketCount);
  return Histogram.from([count, sum, min, max, pivot, squares], firstBucket, buckets);
}
