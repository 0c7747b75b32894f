// One kernel in both captures: the medians of its shapes, and one figure for them all.
import { groupBy } from '../../base/maps.js';
import type { Durations } from './durations.js';
import {
  blend,
  both,
  FEW_LAUNCHES,
  meanOf,
  mediansOf,
  quantile,
  type Both,
  type Estimate,
  type Series,
  type SummedSeries,
} from './estimates.js';
import type { KernelLaunches } from './launches.js';
import { matchShapes, sumOf, type ShapeMatch } from './matching.js';

/** A median is vague if it is not known to within this, as the log of a ratio. */
const VAGUE = 0.1;
/** About as many standard errors as an interval among dozens spans. */
const STRICT_T = 4;
/** Launches are taken to correspond if their ratios spread less than this share of their durations. */
const CORRESPONDING = 1 / 3;

export const summed = (durations: Durations): SummedSeries => ({
  count: durations.count,
  totalNs: durations.totalNs,
  values: durations.blockMeans(),
});

export interface ShapePair {
  match: ShapeMatch;
  series: Both<SummedSeries & { values: number[] }>;
  /** Its medians. Undefined unless both captures have it. */
  typical?: Both<Estimate>;
  /** `typical` holds means instead. See `replaceVagueMedians`. */
  byMean?: true;
}

/** Launches whose median is taken as one, and how many of them both captures have. */
interface Stratum {
  weight: number;
  series: Both<Series>;
  typical?: Both<Estimate>;
}

const sampledInBoth = ({ series }: ShapePair): number =>
  Math.min(series[0].values.length, series[1].values.length);

const launchedInBoth = ({ series }: ShapePair): number =>
  Math.min(series[0].count, series[1].count);

export class KernelPair {
  readonly shapes: ShapePair[];
  /** Those that both captures have. */
  readonly common: ShapePair[];
  /** The mean of the shapes' medians, for the same mix of them. Undefined if none is common. */
  typical: Both<Estimate> | undefined;
  private readonly byTag: Both<ShapePair[]>;

  constructor(readonly kernels: Both<KernelLaunches>) {
    this.shapes = matchShapes(kernels).map((match) => ({
      match,
      series: both(match, (own) => {
        return { count: sumOf(own, 'count'), totalNs: sumOf(own, 'totalNs'), values: [] };
      }),
    }));
    this.byTag = both(kernels, ({ steady, shapes }, side) => {
      const byTag = new Array<ShapePair>(shapes.size);
      for (const pair of this.shapes) for (const { tag } of pair.match[side]) byTag[tag] = pair;
      steady.forEach((ns, tag) => byTag[tag].series[side].values.push(ns));
      return byTag;
    });
    this.common = this.shapes.filter((pair) => sampledInBoth(pair) > 0);
  }

  /** Both captures launched each of its shapes equally often. */
  get sameWork(): boolean {
    return this.shapes.every(({ series }) => series[0].count === series[1].count);
  }

  /** Its launches, for a total. A mix of shapes is noise only if it is not the same in both. */
  seriesOf(side: 0 | 1): SummedSeries[] {
    const { shapes } = this;
    const apart =
      shapes.length > 1 &&
      this.sameWork &&
      shapes.every((pair) => sampledInBoth(pair) >= Math.min(FEW_LAUNCHES, launchedInBoth(pair))) &&
      2 * shapes.length <= this.kernels[side].steady.count;
    return apart ? shapes.map(({ series }) => series[side]) : [summed(this.kernels[side].steady)];
  }

  /** A frequent shape stands alone, and the rest are pooled. Call once the shapes have medians. */
  strata(): Stratum[] {
    const alone = (pair: ShapePair): Stratum => ({ ...pair, weight: launchedInBoth(pair) });
    const groups = groupBy(this.common, (pair) => sampledInBoth(pair) < FEW_LAUNCHES);
    const [rare = [], frequent = []] = [groups.get(true), groups.get(false)];
    return [...frequent.map(alone), ...(rare.length > 1 ? [this.pooled(rare)] : rare.map(alone))];
  }

  /** Equally many launches of each shape from both sides, scaled so that the shapes were alike before. */
  private pooled(pairs: ShapePair[]): Stratum {
    const beforeNs = ({ typical }: ShapePair): number => Math.max(1, typical?.[0].value ?? 0);
    const weight = pairs.reduce((sum, pair) => sum + launchedInBoth(pair), 0);
    const meanNs = pairs.reduce((sum, p) => sum + launchedInBoth(p) * beforeNs(p), 0) / weight;
    const series = both(this.kernels, ({ steady }, side) => {
      const left = new Map(pairs.map((pair) => [pair, sampledInBoth(pair)]));
      const values: number[] = [];
      steady.forEach((ns, tag) => {
        const pair = this.byTag[side][tag];
        const room = left.get(pair);
        if (!room) return;
        left.set(pair, room - 1);
        values.push((ns * meanNs) / beforeNs(pair));
      });
      return { count: weight, values };
    });
    return { weight, series };
  }
}

const doubt = (estimates: Both<Estimate>): number =>
  Math.max(...estimates.flatMap((estimate) => estimate.reach(STRICT_T)));

function fillMedians(all: Pick<Stratum, 'series' | 'typical'>[]): void {
  const [before, after] = [0, 1].map((side) => mediansOf(all.map(({ series }) => series[side])));
  all.forEach((one, i) => (one.typical = [before[i], after[i]]));
}

/**
 * Two problems may share a grid, as matrix products that differ only in depth do. The median then
 * falls in the gap between their times, and may be anywhere in it, while the mean is well known.
 */
function replaceVagueMedians(pair: ShapePair): void {
  if (!pair.typical || sampledInBoth(pair) < 2 * FEW_LAUNCHES) return;
  const means = both(pair.series, meanOf);
  if (doubt(pair.typical) > Math.max(VAGUE, 3 * doubt(means))) {
    [pair.typical, pair.byMean] = [means, true];
  }
}

/** The log of the ratio between the ninth decile and the first. */
function spreadOf(values: number[]): number {
  const sorted = Float32Array.from(values).sort();
  return Math.log(quantile(sorted, 0.9) / quantile(sorted, 0.1));
}

/**
 * Two runs of one program launch the same layers in the same order, and much of what looks like noise
 * in each is the difference between layers. Where the durations show this, the nth launches of both
 * runs are compared with each other, and the interval is that of their median ratio.
 */
function compareLaunchWithLaunch(pair: ShapePair): void {
  const { typical, series } = pair;
  const count = sampledInBoth(pair);
  // A random sample has lost the correspondence.
  const sampled = series.some((own) => own.values.length < own.count);
  if (!typical || count < FEW_LAUNCHES || sampled) return;
  const [before, after] = both(series, ({ values }) => values.slice(0, count));
  const scaled = after.map((ns, i) => (typical[0].value * ns) / Math.max(1, before[i]));
  if (!(spreadOf(scaled) < CORRESPONDING * Math.min(spreadOf(before), spreadOf(after)))) return;
  const [paired] = mediansOf([{ count, values: scaled }]);
  // The figure stays the one that is shown, so the interval must also reach from it to this one.
  const offset = Math.abs(Math.log(paired.value / typical[1].value));
  // One series has the noise of both captures, so they share its degrees of freedom.
  const df = Math.ceil(paired.df / 2);
  const estimates: Both<Estimate> = [
    { value: typical[0].value, df, reach: () => [0, 0] },
    { value: typical[1].value, df, reach: (t) => both(paired.reach(t), (log) => log + offset) },
  ];
  if (doubt(estimates) < doubt(typical)) pair.typical = estimates;
}

/**
 * Fills in `typical` for kernels of one timing source. They are estimated together, because a short
 * series takes its correlation from the others'.
 */
export function estimateMedians(kernels: KernelPair[]): void {
  const shapes = kernels.flatMap(({ common }) => common);
  fillMedians(shapes);
  shapes.forEach(replaceVagueMedians);
  shapes.forEach(compareLaunchWithLaunch);
  const strata = kernels.map((kernel) => kernel.strata());
  fillMedians(strata.flat().filter(({ typical }) => !typical));
  kernels.forEach((kernel, i) => {
    if (strata[i].length === 0) return;
    kernel.typical = both(kernel.kernels, (_, side) =>
      blend(
        strata[i].flatMap(({ typical, weight }) =>
          typical ? { estimate: typical[side], weight } : [],
        ),
      ),
    );
  });
}
