// SLOW_RANK and EXPOSED_COMMUNICATION: what holds back a job of several GPUs.
import { median } from '../../base/median.js';
import { duration } from '../../base/units.js';
import { Cause } from '../idle/cause.js';
import type { Analysis } from '../pass.js';
import { medianParts } from '../steps/step-statistics.js';
import { WorkKind } from '../time-order/kinds.js';
import { kindOfKernel } from '../time-order/work.js';
import type { Commands } from './commands.js';
import { clipped, partName, share, type Finding } from './finding.js';

type Rank = Analysis['ranks'][number];
type Evidence = { costNs: number; text: string } | undefined;

const MIN_STEPS = 2;
/** In a large job, a rank is compared with this many others. */
const PEERS = 64;

/** What a rank's steps spend most extra time on, other than communication. */
function mostlyIn({ steps, summary }: Analysis, rank: number, onlyKernels: boolean): string {
  const partsOf = (own: boolean): Map<number, number> =>
    medianParts(steps.sample.filter(({ process }) => (process.rank === rank) === own));
  const most = steps
    .excessOf([...partsOf(true)].flat(), partsOf(false))
    .filter(({ part }) => !onlyKernels || part.kind === 'kernel')
    .find(({ part }) => kindOfKernel(part.symbol ?? '') !== WorkKind.Communication);
  if (!most) return '';
  const { cause, call, range } = most.part;
  if (cause !== Cause.Host && cause !== Cause.AfterWait)
    return `, most of all in ${partName(most.part, summary)}`;
  const where = call ? ` after ${clipped(call.name)}` : range && ` in the range ${clipped(range)}`;
  return `, most of all on the host${where ?? ''}`;
}

/**
 * Judges a rank by its steps. Kernel times are steady, so a tenth more stands out. Time on the host
 * is noisier, and must differ by more.
 */
function bySteps(rank: Rank, others: Rank[], analysis: Analysis): Evidence {
  const usual = (key: keyof Rank['steps'], fraction: number): number =>
    median(others.map(({ steps }) => steps[key].percentile(fraction)));
  for (const [key, ratio, verb] of [
    ['compute', 1.1, 'computes'],
    ['own', 1.2, 'works'],
  ] as const) {
    const [ns, usualNs] = [rank.steps[key].percentile(0.5), usual(key, 0.5)];
    const apart = rank.steps[key].percentile(0.25) > usual(key, 0.75);
    if (!apart || ns < ratio * usualNs || ns - usualNs < rank.steps.wall.percentile(0.5) / 20)
      continue;
    const text = `it ${verb} for ${duration(ns)} a step where they take ${duration(usualNs)}`;
    const costNs = (ns - usualNs) * rank.summary.steps;
    return { costNs, text: text + mostlyIn(analysis, rank.summary.rank, key === 'compute') };
  }
  return undefined;
}

/** Judges a rank that has no steps by its totals, against ranks that did about as much work. */
function byTotals({ summary }: Rank, others: Rank[]): Evidence {
  const usual = (key: 'kernels' | 'computeNs' | 'communicationNs'): number =>
    median(others.map((other) => other.summary[key]));
  const [computeNs, communicationNs] = [usual('computeNs'), usual('communicationNs')];
  const moreNs = summary.computeNs - computeNs;
  if (moreNs >= Math.max(computeNs / 10, summary.spanNs / 20)) {
    const text = `it computes for ${duration(summary.computeNs)} where they take ${duration(computeNs)}`;
    return { costNs: moreNs, text };
  }
  const lessNs = communicationNs - summary.communicationNs;
  const alike = Math.abs(summary.kernels - usual('kernels')) <= summary.kernels / 10;
  if (!alike || lessNs < Math.max(communicationNs / 4, summary.spanNs / 20)) return undefined;
  const text =
    `it comes last to collectives, and so spends ${duration(summary.communicationNs)} in them ` +
    `where they wait for ${duration(communicationNs)}`;
  return { costNs: lessNs, text };
}

export function slowRanks(analysis: Analysis, commands: Commands): Finding[] {
  const { ranks } = analysis;
  const haveSteps = ranks.every(({ summary }) => summary.steps >= MIN_STEPS);
  const peers = ranks.filter((_, at) => at % Math.ceil(ranks.length / PEERS) === 0);
  return ranks.flatMap((rank) => {
    const others = peers.filter((other) => other !== rank);
    if (others.length === 0) return [];
    const evidence = haveSteps ? bySteps(rank, others, analysis) : byTotals(rank, others);
    if (!evidence) return [];
    return {
      code: 'SLOW_RANK',
      message: `The other ranks are held back by rank ${rank.summary.rank}: ${evidence.text}.`,
      costNs: Math.round(evidence.costNs),
      bytes: 0,
      next: commands.whole('summary', '--by process'),
    };
  });
}

export function exposedCommunication(
  { steadyOverlap, summary }: Analysis,
  commands: Commands,
): Finding[] {
  // A trace that was cut down to its collectives has nothing to hide them behind.
  const [worst] = steadyOverlap
    .filter(
      ({ computeNs, exposedCommunicationNs: ns, spanNs }) =>
        computeNs > 0 && ns >= Math.max(computeNs / 9, spanNs / 50),
    )
    .sort((a, b) => b.exposedCommunicationNs - a.exposedCommunicationNs);
  if (!worst) return [];
  const { communicationNs, exposedCommunicationNs: costNs, spanNs, device } = worst;
  const where = steadyOverlap.length > 1 && device !== null ? `GPU ${device}` : 'the GPU';
  // The summary's own figures count the warm-up too.
  const whole = summary.overlap.find((row) => row.device === device);
  const when = whole?.communicationNs === communicationNs ? '' : ' after warm-up';
  const hidden = costNs > 0.995 * communicationNs ? 'None' : share(1 - costNs / communicationNs);
  const message =
    `Communication is not hidden behind compute: ${where} spent ${duration(costNs)}, ` +
    `${share(costNs / spanNs)} of its time${when}, on it alone. ${hidden} of it overlaps.`;
  return [
    { code: 'EXPOSED_COMMUNICATION', message, costNs, bytes: 0, next: commands.whole('export') },
  ];
}
