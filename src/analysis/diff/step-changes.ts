// Whether two captures' steps are the same thing, how their latency changed, and what made it change.
import { ensure } from '../../base/maps.js';
import { studentT } from '../../base/student-t.js';
import { textKey } from '../../base/text-key.js';
import type { Kernel } from '../../model/symbols.js';
import {
  both,
  changeOf,
  mediansOf,
  STEP_CORRELATION,
  totalOf,
  type Both,
  type Change,
  type Estimate,
} from './estimates.js';
import type { Durations } from './durations.js';
import { summed, type KernelPair } from './kernel-pair.js';
import type { Latency, PartChange, Times } from './result.js';
import type { StepTimes } from './step-times.js';

/** Launches outside the steps blur how many a step has, by less than this factor. */
const LIKE_LAUNCHES = 4 / 3;

export const timesOf = ([beforeNs, afterNs]: Both<number>): Times => ({
  beforeNs: Math.round(beforeNs) || 0,
  afterNs: Math.round(afterNs) || 0,
});

/**
 * Steps that were guessed may be a layer in one capture and a token in the other. Two patterns are
 * taken for the same if some kernel comes equally often in a turn of each.
 */
export function areAlike(steps: Both<StepTimes>, kernels: KernelPair[]): boolean {
  const [before, after] = both(steps, ({ summary }) => summary);
  if ([before, after].every(({ basis }) => basis === 'named' || basis === 'marked')) return true;
  if (before.name === after.name) return true;
  if (before.basis !== 'pattern' || after.basis !== 'pattern') return false;
  return kernels.some((pair) => {
    const perStep = both(pair.kernels, ({ steady }, side) => steady.count / steps[side].wall.count);
    return Math.max(1, ...perStep) < LIKE_LAUNCHES * Math.min(...perStep);
  });
}

/** The mean of a series with one value for each step. */
export function meanOfSteps(series: Durations): Estimate {
  const total = totalOf([summed(series)], STEP_CORRELATION);
  return { ...total, value: total.value / series.count };
}

interface PartRow extends Pick<PartChange, 'kind' | 'name' | 'site'> {
  siteNs: number;
  meanNs: Both<number>;
  /** Of the means. A call's sites may rise and fall together, so their errors are added as they are. */
  errorNs: Both<number>;
}

function partChanges(
  steps: Both<StepTimes>,
  kernels: KernelPair[],
  confidence: number,
): PartChange[] {
  const formerly = new Map<string, Kernel>(
    kernels.map(({ kernels: [before, after] }) => [textKey(after.kernel.symbol), before.kernel]),
  );
  const inflation = (1 + STEP_CORRELATION) / (1 - STEP_CORRELATION);
  const rows = new Map<string, PartRow>();
  steps.forEach(({ parts, wall: { count } }, side) => {
    for (const { part, totalNs, squares } of parts) {
      const { kind } = part;
      const { symbol, call } = kind === 'overlap' ? {} : part;
      const site = call?.site ?? null;
      const former = side === 1 && symbol !== undefined ? formerly.get(textKey(symbol)) : undefined;
      const name = former?.name ?? part.name;
      const row = ensure(rows, textKey(`${kind} ${former?.symbol ?? symbol ?? name}`), () => {
        return { kind, name, site, siteNs: 0, meanNs: [0, 0], errorNs: [0, 0] } satisfies PartRow;
      });
      const meanNs = totalNs / count;
      const spread = Math.max(0, squares / count - meanNs ** 2);
      row.meanNs[side] += meanNs;
      row.errorNs[side] += Math.sqrt((inflation * spread) / (count - 1));
      if (meanNs > row.siteNs) [row.site, row.siteNs] = [site, meanNs];
    }
  });
  const df = Math.min(...both(steps, ({ wall }) => wall.count - 1), 30);
  const t = df > 0 ? studentT(confidence, df) : NaN;
  const size = ({ beforeNs, afterNs }: Times): number => Math.abs(afterNs - beforeNs);
  return [...rows.values()]
    .map(({ kind, name, site, meanNs, errorNs }): PartChange => {
      const [changeNs, reachNs] = [meanNs[1] - meanNs[0], t * Math.hypot(...errorNs)];
      const bounds = both([-reachNs, reachNs], (ns) => Math.round(changeNs + ns) || 0);
      return { kind, name, site, ...timesOf(meanNs), intervalNs: df > 0 ? bounds : null };
    })
    .filter(({ beforeNs, afterNs }) => beforeNs !== 0 || afterNs !== 0)
    .sort((a, b) => size(b) - size(a) || b.afterNs - a.afterNs);
}

export function latencyChange(
  steps: Both<StepTimes>,
  kernels: KernelPair[],
  confidence: number,
): Omit<Latency, 'checked'> {
  const compared = (of: (wall: Durations) => Estimate): Times & Change => {
    const estimates = both(steps, ({ wall }) => of(wall));
    return {
      ...timesOf(both(estimates, ({ value }) => value)),
      ...changeOf(estimates, confidence),
    };
  };
  return {
    p50: compared(
      (wall) => mediansOf([{ count: wall.count, values: wall.sample() }], STEP_CORRELATION)[0],
    ),
    mean: compared(meanOfSteps),
    p99: timesOf(both(steps, ({ summary }) => summary.p99Ns ?? 0)),
    parts: partChanges(steps, kernels, confidence),
  };
}
