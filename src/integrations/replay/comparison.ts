// From paired times to a ratio, its interval and a verdict. test/replay/comparison.test.js measures
// how often the interval is wrong.
import { studentT } from '../../base/student-t.js';

export interface TimedSample {
  deviceNs: number;
  /** From before the first launch was made until the last was seen to be done. */
  hostNs: number;
}

/** Two samples, taken one straight after the other. */
export interface Pair {
  control: TimedSample;
  candidate: TimedSample;
  controlFirst: boolean;
}

export type SpeedVerdict = 'same' | 'faster' | 'slower' | 'inconclusive';

export interface Comparison {
  /** Candidate time over control time. Null if no pair is valid. */
  ratio: number | null;
  /** Its 95% bounds. Null with fewer than two valid pairs. */
  interval: [number, number] | null;
  verdict: SpeedVerdict;
  /** The pairs that were used: those with no invalid sample. */
  pairs: number;
  /** Samples that were not positive, or exceeded their host time. */
  invalid: number;
}

/**
 * The chance that each bound may be on the wrong side. It is below 2.5%, because taking out the
 * effect of order draws the middle values together.
 */
const TAIL = 0.01;

export const isValid = ({ deviceNs, hostNs }: TimedSample): boolean =>
  deviceNs > 0 && deviceNs <= hostNs;

export function median(values: readonly number[]): number {
  const sorted = Float64Array.from(values).sort();
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** How many of `n` sorted values, from each end, may be taken as outside the median's bounds. */
function rankOfBound(n: number): number {
  let [rank, tail, logChance] = [-1, 0, -n * Math.LN2];
  while ((tail += Math.exp(logChance)) <= TAIL) {
    rank++;
    logChance += Math.log((n - rank) / (rank + 1));
  }
  return rank;
}

/** The log of the ratio, then of its lower and upper bounds if there are enough pairs for those. */
function estimate(pairs: readonly Pair[]): number[] {
  const logs = pairs.map(({ control, candidate }) =>
    Math.log(candidate.deviceNs / control.deviceNs),
  );
  const n = logs.length;
  const rank = rankOfBound(n);
  if (rank < 0) {
    // With too few pairs for ranks to give bounds, use Student's t.
    const mean = logs.reduce((sum, log) => sum + log) / n;
    if (n < 2) return [mean];
    const variance = logs.reduce((sum, log) => sum + (log - mean) ** 2, 0) / (n - 1);
    const reach = studentT(1 - 2 * TAIL, n - 1) * Math.sqrt(variance / n);
    return [mean, mean - reach, mean + reach];
  }
  // Steady drift, and a cache that the first of a pair warms for the second, move the two orders
  // by equal and opposite amounts.
  const [ab, ba] = [true, false].map((first) =>
    median(logs.filter((_, i) => pairs[i].controlFirst === first)),
  );
  const order = (ab - ba) / 2 || 0;
  const sorted = logs.map((log, i) => log - (pairs[i].controlFirst ? order : -order));
  sorted.sort((a, b) => a - b);
  return [median(sorted), sorted[rank], sorted[n - 1 - rank]];
}

export function verdictOf(interval: [number, number] | null, marginPercent: number): SpeedVerdict {
  if (!interval) return 'inconclusive';
  const [low, high] = interval;
  if (low >= 1 - marginPercent / 100 && high <= 1 + marginPercent / 100) return 'same';
  return high < 1 ? 'faster' : low > 1 ? 'slower' : 'inconclusive';
}

/** A median of the pairs' ratios, bounded by ranks, so that outliers move neither. */
export function comparePairs(all: readonly Pair[], marginPercent: number): Comparison {
  const pairs = all.filter(({ control, candidate }) => isValid(control) && isValid(candidate));
  const invalid = all.flatMap((p) => [p.control, p.candidate]).filter((s) => !isValid(s)).length;
  const ratios = (pairs.length > 0 ? estimate(pairs) : []).map(Math.exp);
  const interval: Comparison['interval'] = ratios.length > 1 ? [ratios[1], ratios[2]] : null;
  const verdict = verdictOf(interval, marginPercent);
  return { ratio: ratios.at(0) ?? null, interval, verdict, pairs: pairs.length, invalid };
}
