// What makes `diff --fail-above` fail.
import { isUnknownCompleteness } from '../../model/problems.js';
import type { Change } from './estimates.js';
import type { Diff, KernelChange } from './result.js';

export function failuresOf(diff: Omit<Diff, 'check'>, failAbove: number): string[] {
  const slower = (what: string, { intervalPercent }: Change, where = ''): string[] =>
    intervalPercent && intervalPercent[0] > failAbove
      ? [`${what} rose by at least ${Number(intervalPercent[0].toPrecision(3))}%${where}`]
      : [];
  const slowerKernel = (kernel: KernelChange): string[] => {
    const byMean = kernel.shapes.some(({ statistic }) => statistic === 'mean');
    const whole = kernel.checked
      ? slower(`the ${byMean ? 'mean' : 'median'} of ${kernel.name}`, kernel)
      : [];
    if (whole.length > 0) return whole;
    return kernel.shapes.flatMap(({ after, checked, statistic, ...change }) => {
      const where = after?.grid ? ` at grid ${after.grid.join('×')}` : ' at its other shapes';
      return checked ? slower(`the ${statistic} of ${kernel.name}`, change, where) : [];
    });
  };
  const latency = diff.steps?.latency;
  const slowerSteps = latency?.checked
    ? [...slower('the median step', latency.p50), ...slower('the mean step', latency.mean)]
    : [];
  return [
    ...(['before', 'after'] as const).flatMap((side) =>
      diff[side].problems.every(isUnknownCompleteness)
        ? []
        : `the capture from ${side} is incomplete`,
    ),
    ...(diff.kernels.some(({ compared }) => compared)
      ? []
      : ['no kernel was timed the same way in both captures']),
    ...diff.totals.flatMap((total) =>
      slower(`total ${total.source} time`, total, total.perStep ? ' per step' : ''),
    ),
    ...slowerSteps.slice(0, 1),
    ...diff.kernels.flatMap(slowerKernel),
  ];
}
