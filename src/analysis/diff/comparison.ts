// The kernels of two captures that were timed the same way, and how each of them and their total changed.
import { TIMING_SOURCES, type TimingSource } from '../../model/symbols.js';
import type { Durations } from './durations.js';
import {
  both,
  changeOf,
  NO_CHANGE_KNOWN,
  quantile,
  totalOf,
  type Both,
  type Estimate,
} from './estimates.js';
import { estimateMedians, summed, type KernelPair, type ShapePair } from './kernel-pair.js';
import { UNKNOWN_SHAPE, type KernelLaunches } from './launches.js';
import {
  SHAPES_LISTED,
  type KernelChange,
  type KernelFigures,
  type ShapeChange,
  type TotalChange,
} from './result.js';
import { meanOfSteps, timesOf } from './step-changes.js';
import type { StepTimes } from './step-times.js';

/** A kernel or a shape with less of the total than this, both before and after, cannot fail the check. */
const CHECKED_SHARE = 0.01;

const p50NsOf = (values: ArrayLike<number>): number =>
  Math.round(quantile(new Float32Array(values).sort(), 0.5));

export class Comparison {
  /** Of all launches, and of those after warm-up. */
  readonly allNs: Both<number>;
  readonly steadyNs: Both<number>;
  /** Each step's time in these kernels. Undefined if the steps of either capture have none. */
  readonly stepTimes: Both<Durations> | undefined;

  constructor(
    readonly source: TimingSource,
    readonly pairs: KernelPair[],
    readonly unmatched: Both<KernelLaunches[]>,
    steps: Both<StepTimes> | undefined,
  ) {
    const totalNs = (key: 'all' | 'steady'): Both<number> =>
      both(unmatched, (own, side) =>
        [...pairs.map(({ kernels }) => kernels[side]), ...own].reduce(
          (ns, k) => ns + k[key].totalNs,
          0,
        ),
      );
    [this.allNs, this.steadyNs] = [totalNs('all'), totalNs('steady')];
    const times =
      steps && both(steps, ({ kernelTime }) => kernelTime[TIMING_SOURCES.indexOf(source)]);
    this.stepTimes = times?.every(({ totalNs }) => totalNs > 0) ? times : undefined;
    estimateMedians(pairs);
  }

  /** Both captures have such kernels. */
  get hasTotal(): boolean {
    return this.pairs.length > 0 || this.unmatched.every(({ length }) => length > 0);
  }

  /**
   * Whether the total leaves out work outside the steps. It does if the captures differ in their
   * number of steps, since such work does not grow with that.
   */
  get onlyInSteps(): boolean {
    return this.stepTimes?.[0].count !== this.stepTimes?.[1].count;
  }

  /** Each kernel that both captures have was launched equally often. */
  get sameLaunches(): boolean {
    return this.pairs.every(({ kernels }) => kernels[0].steady.count === kernels[1].steady.count);
  }

  /** How many of its intervals can fail the check. */
  get checkedCount(): number {
    const shapes = this.pairs.flatMap((pair) =>
      pair.common.filter((s) => this.checksShape(pair, s)),
    );
    return (
      Number(this.hasTotal) + this.pairs.filter((pair) => this.checks(pair)).length + shapes.length
    );
  }

  total(confidence: number): TotalChange {
    const estimates = both(this.unmatched, (_, side) => this.totalEstimate(side));
    return {
      source: this.source,
      ...timesOf(this.allNs),
      ...changeOf(estimates, confidence),
      compared: timesOf(both(estimates, ({ value }) => value)),
      perStep: this.stepTimes !== undefined,
    };
  }

  figures({ all }: KernelLaunches, side: 0 | 1): KernelFigures {
    return {
      count: all.count,
      totalNs: Math.round(all.totalNs),
      p50Ns: p50NsOf(all.sample()),
      share: all.totalNs / this.allNs[side] || 0,
    };
  }

  kernelChange(pair: KernelPair, confidence: number): KernelChange {
    const { kernels, typical, shapes } = pair;
    const { symbol } = kernels[1].kernel;
    const size = ({ series }: ShapePair): number => this.shareOf(series);
    return {
      ...kernels[0].kernel,
      ...(symbol !== kernels[0].kernel.symbol && { afterSymbol: symbol }),
      before: this.figures(kernels[0], 0),
      after: this.figures(kernels[1], 1),
      ...(typical ? changeOf(typical, confidence) : NO_CHANGE_KNOWN),
      compared: typical ? timesOf(both(typical, ({ value }) => value)) : null,
      checked: this.checks(pair),
      shapes: shapes
        .toSorted((a, b) => size(b) - size(a))
        .slice(0, SHAPES_LISTED)
        .map((shape) => this.shapeChange(pair, shape, confidence)),
    };
  }

  private totalEstimate(side: 0 | 1): Estimate {
    const steps = this.stepTimes?.[side];
    const value =
      steps && this.onlyInSteps
        ? steps.totalNs / steps.count
        : this.steadyNs[side] / (steps?.count ?? 1);
    // Where the launches differ in number, that may be chance, and only the steps can show it.
    if (steps && steps.count > 1 && (this.onlyInSteps || !this.sameLaunches)) {
      return { ...meanOfSteps(steps), value };
    }
    const series = [
      ...this.pairs.flatMap((pair) => pair.seriesOf(side)),
      ...this.unmatched[side].map(({ steady }) => summed(steady)),
    ];
    return { ...totalOf(series.filter(({ count }) => count > 0)), value };
  }

  private shapeChange(kernel: KernelPair, pair: ShapePair, confidence: number): ShapeChange {
    const [before, after] = both(pair.match, (shapes, side) => {
      const { count, totalNs, values } = pair.series[side];
      if (count === 0) return null;
      const { grid, workgroup } = shapes.length === 1 ? shapes[0] : UNKNOWN_SHAPE;
      // Sampling may have left a rare shape no launch.
      const p50Ns = values.length > 0 ? p50NsOf(values) : Math.round(totalNs / count);
      const share = totalNs / this.steadyNs[side] || 0;
      return { grid, workgroup, count, totalNs: Math.round(totalNs), p50Ns, share };
    });
    const change = pair.typical ? changeOf(pair.typical, confidence) : NO_CHANGE_KNOWN;
    const statistic = pair.byMean ? 'mean' : 'median';
    return { before, after, statistic, ...change, checked: this.checksShape(kernel, pair) };
  }

  private shareOf(times: Both<{ totalNs: number }>): number {
    return Math.max(...both(times, ({ totalNs }, side) => totalNs / this.steadyNs[side] || 0));
  }

  private checks({ kernels, typical }: KernelPair): boolean {
    return !!typical && this.shareOf(both(kernels, ({ steady }) => steady)) >= CHECKED_SHARE;
  }

  /** A kernel's only shape is checked as that kernel. */
  private checksShape({ common }: KernelPair, { series, typical }: ShapePair): boolean {
    return common.length > 1 && !!typical && this.shareOf(series) >= CHECKED_SHARE;
  }
}
