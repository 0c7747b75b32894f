import type { Chunk } from '../../model/chunk.js';
import type { DecodedChunk, Share } from '../../model/timeline.js';

export const SLICE_RECORDS = 1 << 16;

/** How a capture is shared out: slices of about `sliceRecords` go to `workers` readings in turn. */
export interface Slicing {
  workers: number;
  sliceRecords: number;
}

/** Counts off slices. Every reading of a capture sees the same chunks, and so makes the same cuts. */
export class Slicer implements Share {
  /** That of the latest chunk. */
  slice = 0;
  /** How many chunks and records have come, added up. */
  counted = 0;
  private nextCut: number;

  /** `turn` counts the workers from 0. With none, no chunk is its own. */
  constructor(
    private readonly slicing: Slicing,
    private readonly turn?: number,
  ) {
    this.nextCut = slicing.sliceRecords;
  }

  get ownsNext(): boolean {
    return this.owns(this.slice + Number(this.counted >= this.nextCut));
  }

  owns(slice: number): boolean {
    return slice % this.slicing.workers === this.turn;
  }

  take({ skippedRecords, payload }: Chunk): boolean {
    if (this.counted >= this.nextCut) {
      this.slice++;
      this.nextCut = this.counted + this.slicing.sliceRecords;
    }
    this.counted += 1 + (skippedRecords ?? payload.count);
    return this.owns(this.slice);
  }
}

/**
 * Gives `take` every chunk, and yields the number of each slice once it has had all of that one's. By then
 * the timeline has the next slice's first chunk too.
 */
export async function* endedSlices(
  chunks: AsyncIterable<DecodedChunk>,
  slicer: Slicer,
  take: (decoded: DecodedChunk) => void,
): AsyncGenerator<number, void> {
  let open = 0;
  for await (const decoded of chunks) {
    while (open < slicer.slice) yield open++;
    take(decoded);
  }
  while (open <= slicer.slice) yield open++;
}
