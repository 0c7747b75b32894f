/** How much is allocated. */
export interface Level {
  count: number;
  bytes: number;
}

/** Consecutive changes of a level. `count` and `bytes` are those after the last. */
export interface Stretch extends Level {
  firstNs: number;
  lastNs: number;
  changes: number;
  minCount: number;
  minBytes: number;
  maxBytes: number;
}

/**
 * A level over time, in bounded memory. A stretch holds a small share both of the time and of the
 * changes, so neither a long idle spell nor a burst of allocations blurs the rest.
 */
export class LevelHistory {
  stretches: Stretch[] = [];
  private changes = 0;

  /** `resolution` is the inverse of that share. Up to eight times as many stretches are kept. */
  constructor(private readonly resolution: number) {}

  add(ns: number, { count, bytes }: Level): void {
    const last = this.stretches.at(-1);
    ns = Math.max(ns, last?.lastNs ?? ns);
    this.changes++;
    const next = {
      firstNs: ns,
      lastNs: ns,
      changes: 1,
      count,
      bytes,
      minCount: count,
      minBytes: bytes,
      maxBytes: bytes,
    };
    if (last && this.join(last, next, ns)) return;
    if (this.stretches.push(next) < 8 * this.resolution) return;
    const kept = [this.stretches[0]];
    for (const stretch of this.stretches.slice(1))
      if (!this.join(kept[kept.length - 1], stretch, ns)) kept.push(stretch);
    this.stretches = kept;
  }

  /** The lowest level between each two neighbours of `boundsNs`. Later changes are ignored. */
  floors(boundsNs: readonly number[]): Level[] {
    const stretches = this.stretches.filter(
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

  /** Adds `later` to `stretch`, unless that would make it too large. */
  private join(stretch: Stretch, later: Stretch, nowNs: number): boolean {
    const { resolution, changes, stretches } = this;
    if ((stretch.changes + later.changes) * resolution > changes) return false;
    if ((later.lastNs - stretch.firstNs) * resolution > nowNs - stretches[0].firstNs) return false;
    stretch.lastNs = later.lastNs;
    stretch.changes += later.changes;
    stretch.count = later.count;
    stretch.bytes = later.bytes;
    stretch.minCount = Math.min(stretch.minCount, later.minCount);
    stretch.minBytes = Math.min(stretch.minBytes, later.minBytes);
    stretch.maxBytes = Math.max(stretch.maxBytes, later.maxBytes);
    return true;
  }
}
