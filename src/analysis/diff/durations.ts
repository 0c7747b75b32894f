// A series of durations in the order they ran, in bounded memory. Order matters: neighbours are
// alike, and an interval that ignores this is too narrow.

/** For all series of a capture together. */
const MAX_SAMPLED = 1 << 22;
const MIN_SAMPLE = 64;
const MAX_BLOCKS = 512;

export class Durations {
  count = 0;
  totalNs = 0;
  /** Exact sums of `blockLength` durations each. The last may be short. */
  private blocks: number[] = [];
  private blockLength = 1;
  private blockRoom = 0;
  /** One duration from each run of `stride`, drawn at random so that no loop's period can bias it. */
  private picks = new Float32Array(8);
  private tags = new Uint16Array(8);
  private stride = 1;
  private untilPick = 0;
  private leftInRun = 0;
  private random = 1;
  sampled = 0;

  /** Returns whether it was sampled. `tag` stays with it, and is below 65,536. */
  add(ns: number, tag = 0): boolean {
    if (this.blockRoom === 0) this.openBlock();
    this.blockRoom--;
    this.blocks[this.blocks.length - 1] += ns;
    this.count++;
    this.totalNs += ns;
    if (this.leftInRun-- === 0) {
      this.leftInRun = this.stride - 1;
      this.untilPick = this.below(this.stride);
    }
    if (this.untilPick-- !== 0) return false;
    if (this.sampled === this.picks.length) this.resize(2 * this.sampled);
    this.tags[this.sampled] = tag;
    this.picks[this.sampled++] = ns;
    return true;
  }

  /** Halves the sample, and the rate of sampling from now on. */
  thin(): void {
    this.sampled >>= 1;
    for (let i = 0; i < this.sampled; i++) {
      const kept = 2 * i + this.below(2);
      this.picks[i] = this.picks[kept];
      this.tags[i] = this.tags[kept];
    }
    this.stride *= 2;
    this.resize(2 * this.sampled);
  }

  sample(): Float32Array {
    return this.picks.subarray(0, this.sampled);
  }

  /** Calls `visit` with each sampled duration, in order. */
  forEach(visit: (ns: number, tag: number) => void): void {
    for (let i = 0; i < this.sampled; i++) visit(this.picks[i], this.tags[i]);
  }

  /** The means of equal, consecutive runs of durations. */
  blockMeans(): number[] {
    const full = this.blockRoom > 0 ? this.blocks.slice(0, -1) : this.blocks;
    return full.map((sum) => sum / this.blockLength);
  }

  private openBlock(): void {
    const { blocks } = this;
    if (blocks.length === MAX_BLOCKS) {
      this.blocks = Array.from(
        { length: MAX_BLOCKS / 2 },
        (_, i) => blocks[2 * i] + blocks[2 * i + 1],
      );
      this.blockLength *= 2;
    }
    this.blocks.push(0);
    this.blockRoom = this.blockLength;
  }

  private resize(length: number): void {
    const { picks, tags, sampled } = this;
    (this.picks = new Float32Array(length)).set(picks.subarray(0, sampled));
    (this.tags = new Uint16Array(length)).set(tags.subarray(0, sampled));
  }

  /** A linear congruential generator: the same capture always gives the same answer. */
  private below(limit: number): number {
    this.random = (Math.imul(this.random, 1664525) + 1013904223) | 0;
    return Math.floor(((this.random >>> 8) / 2 ** 24) * limit);
  }
}

/** Makes series whose samples share one limit. */
export class DurationsPool {
  private readonly all: Durations[] = [];
  private room = MAX_SAMPLED;

  make(): Durations {
    const durations = new Durations();
    this.all.push(durations);
    return durations;
  }

  add(durations: Durations, ns: number, tag?: number): void {
    if (durations.add(ns, tag) && --this.room < 0) this.thinLargest();
  }

  private thinLargest(): void {
    for (const durations of this.all.sort((a, b) => b.sampled - a.sampled)) {
      if (this.room > MAX_SAMPLED / 8 || durations.sampled < 2 * MIN_SAMPLE) break;
      durations.thin();
      this.room += durations.sampled;
    }
    // With very many short series there is nothing to thin, and no use in looking again soon.
    this.room = Math.max(this.room, MAX_SAMPLED / 8);
  }
}
