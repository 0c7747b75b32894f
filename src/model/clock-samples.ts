import type { ClockSample } from './clock.js';

const MAX_SAMPLES = 1 << 13;

/** An unaligned sample voids the mapping, so it is never the one left out. */
const better = (a: ClockSample, b: ClockSample): ClockSample =>
  a.aligned && (!b.aligned || b.endNs - b.beginNs < a.endNs - a.beginNs) ? b : a;

/**
 * One device's samples, in bounded memory: the first, the last, and the narrowest of each equal run
 * between them. A run is one sample until there are thousands.
 */
export class ClockSamples {
  private kept: ClockSample[] = [];
  private runLength = 1;
  private roomInRun = 0;
  private ends: ClockSample[] = [];

  add(sample: ClockSample): void {
    const { kept } = this;
    this.ends = [this.ends.at(0) ?? sample, sample];
    if (this.roomInRun-- > 0) {
      kept[kept.length - 1] = better(kept[kept.length - 1], sample);
      return;
    }
    if (kept.length === MAX_SAMPLES) {
      this.kept = kept.flatMap((first, i) => (i % 2 ? [] : better(first, kept[i + 1])));
      this.runLength *= 2;
    }
    this.kept.push(sample);
    this.roomInRun = this.runLength - 1;
  }

  keepLatest(count: number): void {
    this.kept = this.kept.slice(-count);
    this.ends = [];
  }

  list(): ClockSample[] {
    return [...new Set([...this.ends.slice(0, 1), ...this.kept, ...this.ends.slice(1)])];
  }
}
