import type { Device } from '../model/scopes.js';

const BINS = 256;
const NO_BINS = new Float64Array(0);

/** Values over time, in equal bins. Bins with no data are NaN. */
export interface Plot {
  startNs: number;
  binNs: number;
  values: number[];
}

/** Is told each value as it is found. `ns` is NaN where its time is not known. */
export type Observer = (
  device: Device,
  name: string,
  unit: string,
  ns: number,
  value: number,
) => void;

/** A fixed number of time bins, which double in width whenever the data outgrows them. */
export class Series {
  /** A structured clone leaves it out, and so `merge` can take a series from another thread. */
  readonly #combine: (a: number, b: number) => number;
  private bins = NO_BINS;
  private startNs = NaN;
  private binNs = 64;
  private firstNs = Infinity;
  private lastNs = -Infinity;

  /** `combine` gives the value of a bin that holds two. */
  constructor(combine: (a: number, b: number) => number) {
    this.#combine = combine;
  }

  add(ns: number, value: number): void {
    const bin = this.binAt(ns);
    this.bins[bin] = Number.isNaN(this.bins[bin]) ? value : this.#combine(this.bins[bin], value);
  }

  merge(later: Series): void {
    if (later.bins.length === 0) return;
    this.cover(later.firstNs, later.lastNs);
    later.bins.forEach((value, bin) => {
      const ns = Math.max(later.firstNs, later.startNs + bin * later.binNs);
      if (!Number.isNaN(value)) this.add(ns, value);
    });
  }

  /** Makes room for a stretch of time, so that adding within it leaves the bins as they are. */
  cover(fromNs: number, toNs: number): void {
    this.binAt(fromNs);
    this.binAt(toNs);
  }

  /** The value of the bin that holds `ns`, and that bin's bounds. */
  at(ns: number): { value: number; startNs: number; endNs: number } {
    const bin = this.binAt(ns);
    const startNs = this.startNs + bin * this.binNs;
    return { value: this.bins[bin], startNs, endNs: startNs + this.binNs };
  }

  plot(): Plot {
    const { startNs, binNs } = this;
    if (Number.isNaN(startNs)) return { startNs: 0, binNs, values: [] };
    const [first, last] = [this.binAt(this.firstNs), this.binAt(this.lastNs)];
    const values = [...this.bins.subarray(first, last + 1)];
    return { startNs: startNs + first * binNs, binNs, values };
  }

  private binAt(ns: number): number {
    if (ns < this.firstNs) this.firstNs = ns;
    if (ns > this.lastNs) this.lastNs = ns;
    if (!(ns >= this.startNs && ns < this.startNs + BINS * this.binNs)) this.regrid();
    return Math.min(BINS - 1, Math.floor((ns - this.startNs) / this.binNs));
  }

  private regrid(): void {
    const { bins, startNs, binNs } = this;
    // Far from zero, doubles are too sparse for narrow bins.
    const finest = Math.max(Math.abs(this.firstNs), Math.abs(this.lastNs)) / 2 ** 48;
    for (; ; this.binNs *= 2) {
      this.startNs = Math.floor(this.firstNs / this.binNs) * this.binNs;
      if (this.binNs >= finest && this.lastNs < this.startNs + BINS * this.binNs) break;
    }
    this.bins = new Float64Array(BINS).fill(NaN);
    bins.forEach((value, old) => {
      if (Number.isNaN(value)) return;
      const bin = Math.floor((startNs + old * binNs - this.startNs) / this.binNs);
      this.bins[bin] = Number.isNaN(this.bins[bin]) ? value : this.#combine(this.bins[bin], value);
    });
  }
}

/** A level that holds until it is next set, such as the bytes that are allocated. */
export class LevelSeries {
  private readonly highest = new Series(Math.max);
  private readonly latest = new Series((_, later) => later);

  add(ns: number, level: number): void {
    this.highest.add(ns, level);
    this.latest.add(ns, level);
  }

  /** The highest level in each bin, counting what it inherited from the one before. */
  plot(): Plot {
    const [highest, latest] = [this.highest.plot(), this.latest.plot()];
    let carried = 0;
    const values = highest.values.map((value, bin) => {
      const level = Math.max(carried, value || 0);
      if (!Number.isNaN(value)) carried = latest.values[bin];
      return level;
    });
    return { ...highest, values };
  }
}
