// Gathers what the page draws of steps, which a summary does not hold.
import { groups, least, sum } from 'd3-array';
import { Series } from '../../analysis/series.js';
import type { StepRun } from '../../analysis/steps/step-run.js';
import type { StepStatistics } from '../../analysis/steps/step-statistics.js';
import { textKey } from '../../base/text-key.js';
import type { Timeline } from '../../model/timeline.js';
import { readLanes, type StepLane } from './step-lanes.js';

const MAX_COMPARISONS = 4;

/** The latency of any number of steps, by when they began. Warm-up is left out. */
export class LatencySeries {
  readonly least = new Series(Math.min);
  readonly most = new Series(Math.max);
  readonly sums = new Series((a, b) => a + b);
  readonly counts = new Series((a, b) => a + b);

  add({ warmUp, stub, startNs, wallNs }: StepRun): void {
    if (warmUp || stub) return;
    for (const series of [this.least, this.most, this.sums]) series.add(startNs, wallNs);
    this.counts.add(startNs, 1);
  }
}

export interface DrawnStep {
  step: StepRun;
  lanes: StepLane[];
}

export interface StepPair {
  slow: DrawnStep;
  median: DrawnStep;
}

export interface StepPlots {
  latency: LatencySeries;
  comparisons: StepPair[];
}

/** The slowest step for each reason that steps were slow, by what that reason cost in all. */
function stepsWorthSeeing(statistics: StepStatistics): StepRun[] {
  const slowest = statistics.slowest();
  const slow = slowest.filter((step) => statistics.isSlow(step));
  if (slow.length === 0) return slowest.length > 1 ? [slowest[0]] : [];
  const reason = (step: StepRun): string =>
    textKey(statistics.excessOf(step.parts).at(0)?.part.name ?? '');
  const cost = (steps: StepRun[]): number =>
    sum(steps, (step) => step.wallNs - statistics.peersOf(step).percentile(0.5));
  return groups(slow, reason)
    .sort(([, a], [, b]) => cost(b) - cost(a))
    .slice(0, MAX_COMPARISONS)
    .map(([, [step]]) => step);
}

/** The median step of the same process, if that has another. */
function medianFor(slow: StepRun, statistics: StepStatistics): StepRun | undefined {
  const others = statistics.sample.filter((step) => step !== slow);
  const own = others.filter((step) => step.process === slow.process);
  const medianNs = statistics.peersOf(slow).percentile(0.5);
  return least(own.length > 0 ? own : others, (step) => Math.abs(step.wallNs - medianNs));
}

/** `open` starts another reading of the capture, and is called only if there are steps to draw. */
export async function readComparisons(
  statistics: StepStatistics,
  open: () => Promise<Timeline>,
): Promise<StepPair[]> {
  const pairs = stepsWorthSeeing(statistics).flatMap((slow) => {
    const median = medianFor(slow, statistics);
    return median && slow.wallNs > 0 ? { slow, median } : [];
  });
  if (pairs.length === 0) return [];
  const steps = [...new Set(pairs.flatMap(({ slow, median }) => [slow, median]))];
  const lanes = await readLanes(await open(), steps);
  const drawn = (step: StepRun): DrawnStep => ({ step, lanes: lanes[steps.indexOf(step)] });
  return pairs.map(({ slow, median }) => ({ slow: drawn(slow), median: drawn(median) }));
}
