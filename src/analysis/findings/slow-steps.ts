// SLOW_STEPS: one finding for each reason that steps were slow.
import { ensure } from '../../base/maps.js';
import { textKey } from '../../base/text-key.js';
import { duration, integer } from '../../base/units.js';
import { CALL_KIND } from '../../format/generated/layouts.js';
import { Cause } from '../idle/cause.js';
import type { Analysis } from '../pass.js';
import type { Part } from '../steps/parts.js';
import type { StepRun } from '../steps/step-run.js';
import type { Excess, StepStatistics } from '../steps/step-statistics.js';
import type { StepsSummary } from '../steps/steps.js';
import type { Summary } from '../summary.js';
import { WorkKind } from '../time-order/kinds.js';
import { kindOfKernel } from '../time-order/work.js';
import type { Commands } from './commands.js';
import { clipped, fromSite, MAX_FINDINGS, partName, type Finding } from './finding.js';

/** With fewer steps, the median says nothing of what is usual. */
const MIN_STEPS = 3;
const INDICES_LISTED = 3;
/** In a very short run, even a small share of its time can be too little to act on. */
const MIN_COST_NS = 100e3;

/** Steps that were slow for one reason. */
interface Group extends Pick<Excess, 'part' | 'usualNs'> {
  /** The slow steps that are still in memory, slowest first. `count` estimates how many there were. */
  steps: StepRun[];
  count: number;
  /** Over the median: of the steps, and of `part` alone. */
  costNs: number;
  partNs: number;
}

type Cost = Pick<Group, 'count' | 'costNs'>;

/** Why a step was slow, if it was, and what that cost. */
function reasonFor(step: StepRun, statistics: StepStatistics): [Excess, number] | undefined {
  const [isSlow, computesLong] = [statistics.isSlow(step), statistics.computesLong(step)];
  if (!isSlow && !computesLong) return undefined;
  const excess = statistics.excessOf(step.parts);
  const overNs = step.wallNs - statistics.peersOf(step).percentile(0.5);
  const kernels = excess.filter(({ part }) => part.kind === 'kernel');
  const others = excess.filter(({ part }) => part.kind !== 'kernel');
  // The kernel with most excess, if kernels are most of it, and otherwise the largest other part.
  const most = (totalOf(kernels) > totalOf(others) ? kernels : others).at(0);
  if (most && isSlow && !(computesLong && isWaiting(most.part))) return [most, overNs];
  const computing = kernels.filter(({ part }) => !isCollective(part));
  return computing.length > 0 ? [computing[0], Math.min(overNs, totalOf(computing))] : undefined;
}

const totalOf = (excess: Excess[]): number => excess.reduce((sum, { ns }) => sum + ns, 0);

/**
 * Whether only the first or last turn of a pattern was slow. Such work, like a model's head, lies
 * outside the loop.
 */
const isOutsideLoop = ({ steps, usualNs }: Group, { basis, count }: StepsSummary): boolean =>
  basis === 'pattern' &&
  usualNs === 0 &&
  steps.every(({ index }) => index === 0 || index === count - 1);

function groupsOf(statistics: StepStatistics): Group[] {
  const groups = new Map<string, Group>();
  for (const { step, weight } of statistics.weighted()) {
    const reason = reasonFor(step, statistics);
    if (!reason) continue;
    const [{ part, usualNs, ns }, costNs] = reason;
    const group = ensure(groups, textKey(`${part.name}\0${part.call?.site}`), () => {
      return { part, usualNs, steps: [] as StepRun[], count: 0, costNs: 0, partNs: 0 };
    });
    group.steps.push(step);
    group.count += weight;
    group.costNs += weight * costNs;
    group.partNs += weight * ns;
  }
  return [...groups.values()];
}

const isCollective = ({ symbol = '' }: Pick<Part, 'symbol'>): boolean =>
  kindOfKernel(symbol) === WorkKind.Communication;

/** Time that may pass while a thread, a device or another rank wakes up. A busy host stretches it. */
const isWaiting = ({ cause, call, range, symbol }: Part): boolean =>
  cause === Cause.Queued ||
  cause === Cause.Unknown ||
  (cause === Cause.Host && !range) ||
  (cause === Cause.InCall && call?.kind === CALL_KIND.wait) ||
  isCollective({ symbol });

/**
 * Whether the reason cannot be noise: a scheduler neither makes a kernel run longer nor adds work
 * to a step.
 */
const isCertain = ({ part, usualNs }: Group): boolean =>
  !isWaiting(part) && (part.kind === 'kernel' || usualNs === 0);

/**
 * Noise lands anywhere and is short. So an uncertain reason must be large and repeated, and either
 * nearly alone among the `doubtful` ones, or most of their time and longer than the others.
 */
function stands(group: Group, doubtful: Cost, { wall }: StepStatistics): boolean {
  const { part, count, costNs } = group;
  if (isCertain(group)) return costNs >= wall.sum / 200;
  const [eachNs, ofDoubtful] = [costNs / count, costNs / doubtful.costNs];
  const othersEachNs = (doubtful.costNs - costNs) / (doubtful.count - count);
  const apart = ofDoubtful >= 0.9 || (ofDoubtful >= 0.6 && eachNs >= 3 * othersEachNs);
  if (count < 3 || !apart || eachNs < wall.percentile(0.5) / 2) return false;
  if (isWaiting(part)) return costNs >= wall.sum / 10 && eachNs >= 25e6;
  return costNs >= wall.sum / 33;
}

function whatTookLonger({ part, usualNs, partNs, count }: Group, summary: Summary): string {
  const { kind, cause, call, range } = part;
  const time = duration(partNs / count);
  const [they, them, their, s] =
    count < 1.5 ? ['it', 'it', 'its', 's'] : ['they', 'them', 'their', ''];
  if (kind !== 'idle') {
    const subject = `${partName(part, summary)}${fromSite(call?.site)}`;
    const hint = isCollective(part) ? ', as when another rank comes late' : '';
    if (usualNs > 0) return `${subject} takes ${time} longer in ${them}${hint}`;
    return `${they} spend${s} ${time} in ${subject}, which the median step does not`;
  }
  if (call)
    return `the host works ${time} longer after ${clipped(call.name)}${fromSite(call.site)}`;
  if (cause === Cause.Host)
    return `the host works ${time} longer${range ? ` in the range ${clipped(range)}` : ''}`;
  if (cause === Cause.Queued) return `${their} kernels wait ${time} longer in the queue`;
  if (cause === Cause.Copy) return `${they} wait${s} ${time} longer for copies`;
  if (cause === Cause.CodeLoad) return `the runtime loads code for ${time} in ${them}`;
  return `the GPU is idle ${time} longer in ${them}`;
}

/** `stalls` are times that other findings have explained. */
export function slowSteps(
  { steps: statistics, summary }: Analysis,
  commands: Commands,
  stalls: readonly number[],
): Finding[] {
  const { wall } = statistics;
  const all = summary.steps;
  if (!all || wall.count < MIN_STEPS) return [];
  const isStall = ({ startNs, endNs }: StepRun): boolean =>
    stalls.some((ns) => ns >= startNs && ns < endNs);
  const groups = groupsOf(statistics).filter(({ steps, part }) => {
    return part.kind === 'kernel' || steps.length > 1 || !isStall(steps[0]);
  });
  const doubtful = { count: 0, costNs: 0 };
  for (const { count, costNs } of groups.filter((group) => !isCertain(group))) {
    doubtful.count += count;
    doubtful.costNs += costNs;
  }
  return groups
    .filter((group) => group.costNs >= MIN_COST_NS && !isOutsideLoop(group, all))
    .filter((group) => stands(group, doubtful, statistics))
    .sort((a, b) => b.costNs - a.costNs)
    .slice(0, MAX_FINDINGS)
    .map((group) => {
      const { steps, count, costNs } = group;
      const indices = [...new Set(steps.map(({ index }) => index))];
      const listed = indices.slice(0, INDICES_LISTED).sort((a, b) => a - b);
      const which = `${listed.join(', ')}${indices.length > INDICES_LISTED ? ', …' : ''}`;
      const many = `${count === steps.length ? '' : 'About '}${integer(Math.round(count))}`;
      const usual = duration(statistics.peersOf(steps[0]).percentile(0.5));
      const took = `${steps.length > 1 ? 'up to ' : ''}${duration(steps[0].wallNs)}, not ${usual}`;
      return {
        code: 'SLOW_STEPS',
        message: `${many} of ${integer(wall.count)} steps (${which}) took ${took}: ${whatTookLonger(group, summary)}.`,
        costNs: Math.round(costNs),
        bytes: 0,
        next: commands.around('summary', steps[0].startNs, steps[0].endNs),
      };
    });
}
