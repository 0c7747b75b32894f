// SLOW_STEPS: one finding for each reason that steps were slow.
import { ensure } from '../../base/maps.js';
import { textKey } from '../../base/text-key.js';
import { duration, integer } from '../../base/units.js';
import { CALL_KIND } from '../../format/generated/layouts.js';
import { Cause } from '../idle/causes.js';
import type { Analysis } from '../pass.js';
import type { Part } from '../steps/parts.js';
import type { StepRun } from '../steps/step-builder.js';
import type { Excess, StepStatistics } from '../steps/step-statistics.js';
import type { Summary } from '../summary.js';
import { kindOfKernel, WorkKind } from '../time-order/work.js';
import type { Commands } from './commands.js';
import { fromSite, MAX_FINDINGS, partName, type Finding } from './finding.js';

/** With fewer steps, the median says nothing of what is usual. */
const MIN_STEPS = 3;
const INDICES_LISTED = 3;

/** Steps that were slow for one reason. */
interface Group extends Pick<Excess, 'part' | 'usualNs'> {
  /** Those that were kept, slowest first. `count` estimates all. */
  steps: StepRun[];
  count: number;
  /** Over the median: of the steps, and of `part` alone. */
  costNs: number;
  partNs: number;
}

/** The kernel with most excess, if kernels are most of it, and otherwise the largest other part. */
function reasonIn(excess: Excess[]): Excess | undefined {
  const kernelsLead =
    excess.reduce((ns, e) => ns + (e.part.kind === 'kernel' ? e.ns : -e.ns), 0) > 0;
  return excess.find(({ part }) => (part.kind === 'kernel') === kernelsLead);
}

function groupsOf(statistics: StepStatistics): Group[] {
  const groups = new Map<string, Group>();
  for (const { step, weight } of statistics.weighted()) {
    const reason = statistics.isSlow(step) && reasonIn(statistics.excessOf(step.parts));
    if (!reason) continue;
    const { part, usualNs } = reason;
    const group = ensure(groups, textKey(`${part.name}\0${part.site}`), () => {
      return { part, usualNs, steps: [] as StepRun[], count: 0, costNs: 0, partNs: 0 };
    });
    group.steps.push(step);
    group.count += weight;
    group.costNs += weight * (step.wallNs - statistics.peersOf(step).percentile(0.5));
    group.partNs += weight * reason.ns;
  }
  return [...groups.values()];
}

/** Time that passes while a thread, a device or another rank is woken up. A busy host stretches it. */
const isWaiting = ({ cause, callKind, symbol }: Part): boolean =>
  cause === Cause.Queued ||
  cause === Cause.Unknown ||
  (cause === Cause.InCall && callKind === CALL_KIND.wait) ||
  (symbol !== undefined && kindOfKernel(symbol) === WorkKind.Communication);

/** The host's scheduler cannot make a kernel run longer, or a step do what others do not. */
const isCertain = ({ part, usualNs }: Group): boolean =>
  !isWaiting(part) && (part.kind === 'kernel' || (usualNs === 0 && part.name !== '(host)'));

/** Noise lands anywhere and is short, so an uncertain reason must be large, repeated and alone. */
function stands(group: Group, doubtfulNs: number, { wall }: StepStatistics): boolean {
  const { part, count, costNs } = group;
  if (isCertain(group)) return costNs >= wall.sum / 200;
  if (count < 3 || costNs < 0.6 * doubtfulNs || costNs / count < wall.percentile(0.5) / 2)
    return false;
  if (isWaiting(part)) return costNs >= wall.sum / 10 && costNs / count >= 25e6;
  return costNs >= wall.sum / 33;
}

function whatTookLonger({ part, usualNs, partNs, count }: Group, summary: Summary): string {
  const time = duration(partNs / count);
  const name = partName(part, summary);
  if (part.kind === 'idle')
    return `the GPU is idle ${time} longer ${name}${fromSite(part.site).replace('from', 'in')}`;
  const subject = `${name}${fromSite(part.site)}`;
  if (usualNs > 0) return `${subject} takes ${time} longer in them`;
  return `they spend ${time} in ${subject}, which the median step does not`;
}

/** `stalls` are times that other findings have explained. */
export function slowSteps(
  { steps: statistics, summary }: Analysis,
  commands: Commands,
  stalls: readonly number[],
): Finding[] {
  const { wall } = statistics;
  if (!summary.steps || wall.count < MIN_STEPS) return [];
  const isStall = ({ startNs, endNs }: StepRun): boolean =>
    stalls.some((ns) => ns >= startNs && ns < endNs);
  const groups = groupsOf(statistics).filter(({ steps, part }) => {
    return part.kind === 'kernel' || steps.length > 1 || !isStall(steps[0]);
  });
  const doubtfulNs = groups.reduce((ns, group) => ns + (isCertain(group) ? 0 : group.costNs), 0);
  return groups
    .filter((group) => stands(group, doubtfulNs, statistics))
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
