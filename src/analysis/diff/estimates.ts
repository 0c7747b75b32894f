// Confidence intervals for series in which neighbours are correlated, by the method of batch means.
import { studentT } from '../../base/student-t.js';

/** Few and long, so that they are nearly independent even when noise drifts slowly. */
const BATCHES = 10;
/** The fewest independent values that a measured correlation makes a series count as. */
const MIN_EFFECTIVE = 1.5;
/** A kernel with fewer launches cannot show how long its noise lingers, so this much is assumed. */
export const FEW_LAUNCHES = 20;
const LAUNCH_CORRELATION = 0.9;
/** The same for steps, which are further apart than one kernel's launches. */
export const STEP_CORRELATION = 0.5;
/** Two captures' tick rates may be off by this much, relative to each other. */
const RATE_ERROR = 5e-4;

export interface Estimate {
  value: number;
  /** Degrees of freedom; 0 if the data says nothing of its own noise. */
  df: number;
  /** How far below and above `value` the truth may be at `t` standard errors, as logs of ratios. */
  reach(t: number): [number, number];
}

/** Durations in the order they ran: how many, and a fair sample or the means of equal runs of them. */
export interface Series {
  count: number;
  values: ArrayLike<number>;
}

export interface SummedSeries extends Series {
  totalNs: number;
}

interface Noise {
  /** What each tenth of the series adds to its mean's error. Their squares add up to a variance. */
  batches: Float64Array;
  /** The mean square about the mean, and the correlation between neighbours. */
  spread: number;
  correlation: number;
}

function noiseOf(series: ArrayLike<number>): Noise {
  const n = series.length;
  const batches = new Float64Array(BATCHES);
  if (n < 2) return { batches, spread: 0, correlation: 0 };
  let [mean, squares, lagged] = [0, 0, 0];
  for (let i = 0; i < n; i++) mean += series[i] / n;
  const used = Math.min(n, BATCHES);
  const scale = Math.sqrt(used / (used - 1)) / n;
  for (let i = 0; i < n; i++) {
    const deviation = series[i] - mean;
    batches[Math.floor((i * BATCHES) / n)] += deviation * scale;
    squares += deviation * deviation;
    if (i > 0) lagged += deviation * (series[i - 1] - mean);
  }
  return { batches, spread: squares / n, correlation: lagged / squares || 0 };
}

const sumOfSquares = (values: Float64Array): number => values.reduce((sum, x) => sum + x * x, 0);

/** A series of `n` understates its own correlation by about (1 + 4 rho) / n. */
const unbiased = (seen: number, n: number): number => seen + (1 + 4 * seen) / n;

/** How many independent values `n` are worth, in a first-order autoregression. */
function effectiveCount(n: number, correlation: number): number {
  const rho = Math.max(0, Math.min(correlation, 1));
  return Math.max(MIN_EFFECTIVE, (n * (1 - rho)) / (1 + rho));
}

/** The same for durations. Few of them are taken to be at least as correlated as `assumed`. */
function effectiveDurations(n: number, correlation: number, assumed: number): number {
  if (n >= FEW_LAUNCHES) return effectiveCount(n, correlation);
  const rho = Math.max(assumed, Math.min(correlation, LAUNCH_CORRELATION));
  let pairs = n;
  for (let lag = 1; lag < n; lag++) pairs += 2 * (n - lag) * rho ** lag;
  return (n * n) / pairs;
}

export function quantile(sorted: Float32Array, fraction: number): number {
  const position = fraction * (sorted.length - 1);
  const [below, above] = [sorted[Math.floor(position)], sorted[Math.ceil(position)]];
  return below + (above - below) * (position % 1);
}

/**
 * Woodruff's interval: bound the fraction of durations below the median, then look the bounds up.
 * `effective` is how many independent values the durations are worth.
 */
function medianEstimate(sorted: Float32Array, sides: Noise, effective: number): Estimate {
  const n = sorted.length;
  const value = quantile(sorted, 0.5);
  // Which side of the median a value falls on is less correlated than the value, by up to ln 2.
  const modelled = 0.25 * ((1 - Math.LN2) / n + Math.LN2 / (effective - 1));
  const error = Math.sqrt(Math.max(sumOfSquares(sides.batches), modelled));
  return {
    value,
    df: Math.min(n >> 1, BATCHES - 1, Math.ceil(2 * effective)),
    reach(t) {
      // In log-odds, quantiles are nearly linear. The sample's tails are too thin to use, so a
      // bound that falls in one carries on at the slope of the middle.
      const logOdds = 4 * t * error;
      const used = Math.min(logOdds, 2);
      const distance = (side: number): number => {
        const bound = quantile(sorted, 1 / (1 + Math.exp(-side * used)));
        return (logOdds / used) * Math.abs(Math.log(Math.max(bound, 1) / Math.max(value, 1)));
      };
      return [distance(-1), distance(1)];
    },
  };
}

/**
 * The median of each series. Among hundreds of short series, some look steadier than they are, so
 * each is taken to be at least as correlated as is usual among those of about its length.
 */
export function mediansOf(series: Series[], assumed = LAUNCH_CORRELATION): Estimate[] {
  const peers = new Map<number, number[]>();
  const measured = series.map(({ count, values }) => {
    const sample = new Float32Array(values);
    const sorted = sample.toSorted();
    const median = quantile(sorted, 0.5);
    const sides = noiseOf(sample.map((ns) => Math.sign(ns - median) / 2));
    // From signs, so that outliers cannot hide it.
    const seen = Math.sin((Math.PI / 2) * sides.correlation);
    const size = Math.round(Math.log2(count));
    const alike = peers.get(size) ?? [];
    peers.set(size, alike);
    alike.push(unbiased(seen, sample.length));
    return { sorted, sides, seen, alike };
  });
  for (const alike of peers.values()) alike.sort((a, b) => a - b);
  return measured.map(({ sorted, sides, seen, alike }) => {
    const correlation = Math.max(seen, alike[alike.length >> 1]);
    return medianEstimate(sorted, sides, effectiveDurations(sorted.length, correlation, assumed));
  });
}

/**
 * The sum over series. Each is measured about its own mean, so the mix of them is not taken for
 * noise; the same tenth of each is added up, so a slow spell that they share is.
 */
export function totalOf(series: SummedSeries[], assumed = LAUNCH_CORRELATION): Estimate {
  const shared = new Float64Array(BATCHES);
  let [value, separate, repeatedNs, spreadNs, onceSquared, df] = [0, 0, 0, 0, 0, 0];
  for (const { count, totalNs, values } of series) {
    value += totalNs;
    if (count === 1) {
      onceSquared += totalNs ** 2;
      continue;
    }
    const n = values.length;
    const { batches, spread, correlation } = noiseOf(values);
    const effective = effectiveDurations(n, unbiased(correlation, n), assumed);
    const variance = Math.max(sumOfSquares(batches), spread / (effective - 1));
    batches.forEach((error, batch) => (shared[batch] += error * count));
    separate += variance * count ** 2;
    repeatedNs += totalNs;
    spreadNs += Math.sqrt(variance * count) * count;
    df += Math.min(count >> 1, BATCHES - 1) * totalNs;
  }
  // A kernel that ran once is taken to be as noisy as the others, if they are most of the time.
  const once = onceSquared * (spreadNs / repeatedNs) ** 2;
  const independent = effectiveCount(BATCHES, noiseOf(shared).correlation + 1 / BATCHES);
  const together = (sumOfSquares(shared) * BATCHES) / independent;
  const error = Math.sqrt(Math.max(together, separate) + once) / value;
  return {
    value,
    df: repeatedNs > value / 2 ? Math.round(df / repeatedNs) : 0,
    reach: (t) => [t * error, t * error],
  };
}

/** The mean, judged by the means of long runs, in which a mix that keeps repeating is no noise. */
export function meanOf({ count, totalNs, values }: SummedSeries): Estimate {
  const length = Math.floor(values.length / FEW_LAUNCHES);
  const means = new Float64Array(FEW_LAUNCHES);
  for (let i = 0; i < length * means.length; i++)
    means[Math.floor(i / length)] += values[i] / length;
  return { ...totalOf([{ count, totalNs, values: means }]), value: totalNs / count };
}

/**
 * The mean of medians, each of which stands for `weight` launches. Their errors are added as they
 * are, since they may share a slow spell. A few that have no interval are taken to be like the rest.
 */
export function blend(parts: { estimate: Estimate; weight: number }[]): Estimate {
  if (parts.length === 1) return parts[0].estimate;
  const sum = (some: typeof parts, of: (estimate: Estimate) => number): number =>
    some.reduce((total, { estimate, weight }) => total + weight * of(estimate), 0);
  const known = parts.filter(({ estimate }) => estimate.df > 0);
  const [allNs, knownNs] = [parts, known].map((some) => sum(some, ({ value }) => value));
  const mean = (of: (estimate: Estimate) => number): number =>
    sum(known, (estimate) => estimate.value * of(estimate)) / knownNs;
  return {
    value: allNs / sum(parts, () => 1),
    df: knownNs > allNs / 2 ? Math.round(mean(({ df }) => df)) : 0,
    reach: (t) => [mean((one) => one.reach(t)[0]), mean((one) => one.reach(t)[1])],
  };
}

export interface Change {
  /** After over before, less one, in percent. Null if before was zero. */
  changePercent: number | null;
  /** Its bounds. Null if there are too few durations to tell. */
  intervalPercent: [number, number] | null;
}

/** One figure, from before and from after. */
export type Both<T> = [T, T];

export const both = <T, U>([before, after]: Both<T>, of: (one: T, side: 0 | 1) => U): Both<U> => [
  of(before, 0),
  of(after, 1),
];

export const NO_CHANGE_KNOWN: Change = { changePercent: null, intervalPercent: null };

export function changeOf([before, after]: Both<Estimate>, confidence: number): Change {
  if (before.value === 0) return NO_CHANGE_KNOWN;
  const change = Math.log(after.value / before.value);
  const percent = (log: number): number =>
    Math.round(1e6 * Math.expm1(Math.min(log, 50))) / 1e4 || 0;
  const df = 2 * Math.min(before.df, after.df);
  if (df === 0 || after.value === 0)
    return { changePercent: percent(change), intervalPercent: null };
  const t = studentT(confidence, df);
  const [[beforeDown, beforeUp], [afterDown, afterUp]] = [before.reach(t), after.reach(t)];
  return {
    changePercent: percent(change),
    intervalPercent: [
      percent(change - Math.hypot(afterDown, beforeUp, RATE_ERROR)),
      percent(change + Math.hypot(afterUp, beforeDown, RATE_ERROR)),
    ],
  };
}
