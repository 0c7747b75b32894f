import { copyBytes } from './arena.js';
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

/** Adds all the values of a histogram, which may have come from another thread. */
export function addHistogram(tallies: Tallies, id: number, { cells, offset }: Histogram): void {
  const copy = tallies.arena.array(Float64Array, cells.length);
  copyBytes(cells, copy);
  tallies.mergeCells(id, copy, offset);
  tallies.arena.release(copy);
}
