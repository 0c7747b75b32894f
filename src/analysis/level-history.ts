/** How much is allocated. */
export interface Level {
  count: number;
  bytes: number;
}

/** Consecutive changes of a level. `count` and `bytes` are those after the last. */
export interface LevelSpan extends Level {
  firstNs: number;
  lastNs: number;
  minCount: number;
  minBytes: number;
  maxBytes: number;
}

const enum Cell {
  FirstNs,
  LastNs,
  Changes,
  Count,
  Bytes,
  MinCount,
  MinBytes,
  MaxBytes,
  SIZE,
}

/**
 * A level over time, in bounded memory. A stretch holds a small share both of the time and of the
 * changes, so neither a long idle spell nor a burst of allocations blurs the rest.
 */
export class LevelHistory {
  /** The stretches. As objects, those of a thousand sites take hundreds of megabytes. */
  private cells = new Float64Array(2 * Cell.SIZE);
  private end = 0;
  private changes = 0;

  /** `resolution` is the inverse of that share. Up to eight times as many stretches are kept. */
  constructor(private readonly resolution: number) {}

  add(ns: number, { count, bytes }: Level): void {
    if (this.end === this.cells.length) {
      const full = this.cells;
      (this.cells = new Float64Array(2 * full.length)).set(full);
    }
    const { cells, end } = this;
    if (end > 0) ns = Math.max(ns, cells[end - Cell.SIZE + Cell.LastNs]);
    this.changes++;
    cells[end + Cell.FirstNs] = cells[end + Cell.LastNs] = ns;
    cells[end + Cell.Changes] = 1;
    cells[end + Cell.Count] = cells[end + Cell.MinCount] = count;
    cells[end + Cell.Bytes] = cells[end + Cell.MinBytes] = cells[end + Cell.MaxBytes] = bytes;
    if (end > 0 && this.join(end - Cell.SIZE, end, ns)) return;
    this.end += Cell.SIZE;
    if (this.end < 8 * this.resolution * Cell.SIZE) return;
    let kept = 0;
    for (let at = +Cell.SIZE; at < this.end; at += Cell.SIZE)
      if (!this.join(kept, at, ns)) cells.copyWithin((kept += Cell.SIZE), at, at + Cell.SIZE);
    this.end = kept + Cell.SIZE;
  }

  stretches(): LevelSpan[] {
    const { cells } = this;
    const stretches = [];
    for (let at = 0; at < this.end; at += Cell.SIZE) {
      stretches.push({
        firstNs: cells[at + Cell.FirstNs],
        lastNs: cells[at + Cell.LastNs],
        count: cells[at + Cell.Count],
        bytes: cells[at + Cell.Bytes],
        minCount: cells[at + Cell.MinCount],
        minBytes: cells[at + Cell.MinBytes],
        maxBytes: cells[at + Cell.MaxBytes],
      });
    }
    return stretches;
  }

  /** The lowest level between each two neighbours of `boundsNs`. Later changes are ignored. */
  floors(boundsNs: readonly number[]): Level[] {
    const stretches = this.stretches().filter(
      ({ lastNs }) => lastNs <= boundsNs[boundsNs.length - 1],
    );
    let next = 0;
    return boundsNs.slice(1).map((toNs, part) => {
      const fromNs = boundsNs[part];
      while (next < stretches.length && stretches[next].lastNs <= fromNs) next++;
      const inside = next < stretches.length && stretches[next].firstNs <= fromNs;
      const carried = next > 0 ? stretches[next - 1] : { count: 0, bytes: 0 };
      let [count, bytes] = inside ? [Infinity, Infinity] : [carried.count, carried.bytes];
      for (let i = next; i < stretches.length && stretches[i].firstNs <= toNs; i++) {
        count = Math.min(count, stretches[i].minCount);
        bytes = Math.min(bytes, stretches[i].minBytes);
      }
      return { count, bytes };
    });
  }

  /** Adds the stretch at `later` to the one at `at`, unless that would make it too large. */
  private join(at: number, later: number, nowNs: number): boolean {
    const { cells, resolution } = this;
    const changes = cells[at + Cell.Changes] + cells[later + Cell.Changes];
    const spanNs = cells[later + Cell.LastNs] - cells[at + Cell.FirstNs];
    if (changes * resolution > this.changes) return false;
    if (spanNs * resolution > nowNs - cells[Cell.FirstNs]) return false;
    cells[at + Cell.Changes] = changes;
    cells[at + Cell.LastNs] = cells[later + Cell.LastNs];
    cells[at + Cell.Count] = cells[later + Cell.Count];
    cells[at + Cell.Bytes] = cells[later + Cell.Bytes];
    cells[at + Cell.MinCount] = Math.min(cells[at + Cell.MinCount], cells[later + Cell.MinCount]);
    cells[at + Cell.MinBytes] = Math.min(cells[at + Cell.MinBytes], cells[later + Cell.MinBytes]);
    cells[at + Cell.MaxBytes] = Math.max(cells[at + Cell.MaxBytes], cells[later + Cell.MaxBytes]);
    return true;
  }
}
