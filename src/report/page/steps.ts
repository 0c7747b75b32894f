// Step latency over time, with the slow steps marked.
import type { Plot } from '../../analysis/series.js';
import type { StepRun } from '../../analysis/steps/step-run.js';
import { duration, integer } from '../../base/units.js';
import { headlines } from '../answers.js';
import { CAPTURE_TIME, sharedTimeScale } from './charts.js';
import { html, type Content } from './markup.js';
import { legend, plotFigure, WIDTH, xOf, yOf, type Point } from './plot.js';
import { linearScale, logScale } from './scales.js';
import { clipped, facts, type Report } from './section.js';

const [MAX_MARKED, MAX_LABELLED, MAX_DOTS] = [200, 8, 60];
/** A stall of this many medians would flatten all other steps on a linear axis. */
const LOGARITHMIC_FROM = 12;

/** A step's title, with its rank or pid if several processes have steps. */
export function stepName({ index, process }: StepRun, { steps }: Report): string {
  const { rank, pid } = process;
  const owner = rank === null ? `pid ${pid ?? 'unknown'}` : `rank ${rank}`;
  return `Step ${index}${steps.processes.size > 1 ? ` of ${owner}` : ''}`;
}

/** The parts of a step that took most over the median step's, each as `+2 ms in gemm`. */
export const excessTexts = (step: StepRun, { steps, namer }: Report, count: number): string[] =>
  steps
    .excessOf(step.parts)
    .filter(({ ns }, _, [most]) => ns >= most.ns / 20)
    .slice(0, count)
    .map(({ part: { kind, name, call }, ns }) => {
      const from = call?.site ? ` from ${clipped(call.site)}` : '';
      return `+${duration(ns)} ${kind === 'idle' ? 'idle' : 'in'} ${clipped(namer(name))}${from}`;
    });

/** The bins in which steps began, in runs that end where the program paused between two steps. */
function runsOf({ values, binNs }: Plot): number[][] {
  const runs: number[][] = [];
  let reach = -1;
  values.forEach((longestNs, bin) => {
    if (Number.isNaN(longestNs)) return;
    if (bin > reach) runs.push([]);
    runs[runs.length - 1].push(bin);
    reach = Math.max(reach, bin + 2 + (2 * longestNs) / binNs);
  });
  return runs;
}

export function stepsSection(report: Report): Content {
  const { steps, summary, stepPlots } = report;
  if (!summary.steps) return undefined;
  const { count, warmUp, p50Ns, p99Ns, maxNs } = summary.steps;
  const sentence = html`<p class="faint">${clipped(headlines(summary)[0], 400)}</p>`;
  if (p50Ns === null) return sentence;
  const { latency } = stepPlots;
  const [least, most, sums, counts] = [
    latency.least,
    latency.most,
    latency.sums,
    latency.counts,
  ].map((series) => series.plot());
  const { min, max } = steps.wall;
  const logarithmic = p50Ns > 0 && max > LOGARITHMIC_FROM * p50Ns;
  const x = sharedTimeScale([most]);
  const y = logarithmic
    ? logScale(Math.max(min, p50Ns / 10), 1.2 * max, duration)
    : linearScale(0, 1.1 * max, duration);
  const through = (bins: number[], ns: (bin: number) => number): string =>
    bins
      .map((bin) => `${xOf(x, most.startNs + (bin + 0.5) * most.binNs)} ${yOf(y, ns(bin))}`)
      .join(' ');
  const runs = runsOf(most);
  const band = runs.map(
    (bins) =>
      `M${through(bins, (i) => most.values[i])} ${through(bins.toReversed(), (i) => least.values[i])}z`,
  );
  const line = runs.map((bins) => `M${through(bins, (i) => sums.values[i] / counts.values[i])}h0`);
  const dots = runs.flat().map((bin) => `M${through([bin], (i) => most.values[i])}h0`);
  const shared = counts.values.some((value) => value > 1);

  const slow = steps.slowest().filter((step) => steps.isSlow(step));
  const labelled: StepRun[] = [];
  const points = slow.slice(0, MAX_MARKED).map((step, rank): Point => {
    const isClear = (other: StepRun): boolean =>
      Math.abs(x.at(other.startNs) - x.at(step.startNs)) > 0.1 ||
      Math.abs(y.at(other.wallNs) - y.at(step.wallNs)) > 0.15;
    const label = rank < MAX_LABELLED && labelled.every(isClear) && labelled.push(step);
    const took = `${stepName(step, report)} took ${duration(step.wallNs)}`;
    return {
      x: step.startNs,
      y: step.wallNs,
      tip: [took, ...excessTexts(step, report, 1)].join(': '),
      label: label ? String(step.index) : undefined,
      style: 'slow',
    };
  });
  const marked = slow.length > MAX_MARKED ? `the ${MAX_MARKED} slowest steps` : 'slow step';
  return [
    facts([
      [warmUp > 0 ? 'Steps after warm-up' : 'Steps', integer(count - warmUp)],
      ['Median', duration(p50Ns)],
      ['p90', duration(steps.wall.percentile(0.9))],
      ['p99', duration(p99Ns)],
      ['Slowest', duration(maxNs)],
    ]),
    plotFigure({
      title: 'Step latency',
      note: logarithmic && 'on a logarithmic axis',
      x,
      y,
      xTitle: CAPTURE_TIME,
      tall: true,
      points,
      shapes: html`<path class="guide" d="M0 ${yOf(y, p50Ns)}h${WIDTH}" />
        ${shared && html`<path class="band" d="${band}" />`}
        <path class="line" d="${line}" />
        ${!shared && dots.length <= MAX_DOTS && html`<path class="line dots" d="${dots}" />`}`,
    }),
    legend([
      ['c0', shared ? 'mean, within the fastest and slowest' : 'each step'],
      ['dashed', 'median'],
      ...(slow.length > 0 ? [['slow round', marked] as [string, string]] : []),
    ]),
    sentence,
  ];
}
