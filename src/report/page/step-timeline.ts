// A slow step's timeline above the median step's, on one scale.
import { group, rollups, sum } from 'd3-array';
import { textKey } from '../../base/text-key.js';
import { duration } from '../../base/units.js';
import { counted } from '../../model/problems.js';
import { fitNames } from '../fit-names.js';
import { html, type Content, type Markup } from './markup.js';
import { HEIGHT, legend, share, stretched, WIDTH, xAxis, xGrid, xOf } from './plot.js';
import { timeScale, type Scale } from './scales.js';
import type { Report } from './section.js';
import { LANE_KINDS, type StepLane, type Bar, type NameTotals } from './step-lanes.js';
import type { StepPair, DrawnStep } from './step-plots.js';
import { excessTexts, stepName } from './steps.js';

const COLOURS = 8;
/** The busiest lanes of a step that are shown, by kind; and the names of a lane that get a tip. */
const MAX_LANES = { ranges: 2, calls: 2, device: 8 };
const MAX_TIPS = 16;
const NAME_LENGTH = 60;
/** A mark is at least this wide, and has its name on it from this width on. */
const [MIN_WIDTH, LABELLED_WIDTH] = [0.8, 70];

/** How the names of one comparison look. */
interface Appearance {
  x: Scale;
  shown: (name: string) => string;
  colour: (name: string) => string;
}

const byTime = (a: { totalNs: number }, b: { totalNs: number }): number => b.totalNs - a.totalNs;

const tipped = (lane: StepLane): NameTotals[] =>
  [...lane.tallies.values()].sort(byTime).slice(0, MAX_TIPS);

function shownLanes(lanes: StepLane[]): StepLane[] {
  const collator = new Intl.Collator('en', { numeric: true });
  return LANE_KINDS.flatMap((kind) =>
    lanes
      .filter((lane) => lane.kind === kind)
      .sort(byTime)
      .slice(0, MAX_LANES[kind])
      .sort((a, b) => collator.compare(a.label, b.label)),
  );
}

function laneRow(lane: StepLane, stepNs: number, { x, shown, colour }: Appearance): Markup {
  const named = new Set(tipped(lane));
  const marks = lane.marks();
  const widthOf = (mark: Bar): number => xOf(x, mark.durationNs);
  const least = lane.isExact ? MIN_WIDTH : 0.1;
  const paths = [...group(marks, ({ tally }) => (named.has(tally) ? tally : undefined))].map(
    ([tally, own], i) => {
      const path = own.map(
        (mark) => `M${xOf(x, mark.startNs)} ${HEIGHT / 2}h${Math.max(least, widthOf(mark))}`,
      );
      const tip = tally
        ? `${shown(tally.name)}: ${duration(tally.totalNs)} in ${counted(tally.count, 'event')}`
        : 'Others';
      // Ranges often touch, so every other name is paler.
      const grey = i % 2 === 0 ? 'other' : 'other pale';
      const style = tally && lane.kind !== 'ranges' ? colour(tally.name) : grey;
      return html`<path class="marks ${style}" data-tip="${tip}" d="${path}" />`;
    },
  );
  const labels = marks
    .filter((mark) => widthOf(mark) >= LABELLED_WIDTH && named.has(mark.tally))
    .slice(0, WIDTH / LABELLED_WIDTH)
    .map(
      ({ tally, startNs, durationNs }) =>
        html`<b style="left:${share(x.at(startNs))};width:${share(x.at(durationNs))}"
          >${shown(tally.name)}</b
        >`,
    );
  const after = html`<path
    class="outside"
    d="M${xOf(x, stepNs)} 0H${WIDTH}V${HEIGHT}H${xOf(x, stepNs)}z"
  />`;
  return html`<span>${lane.label}</span>
    <div class="track">${stretched([after, xGrid(x), paths], lane.label)}${labels}</div>`;
}

function stepRows(title: string, { step, lanes }: DrawnStep, look: Appearance): Markup {
  const shown = shownLanes(lanes);
  const omitted = lanes.length - shown.length;
  return html`<h4>
      ${title}: ${duration(step.wallNs)}
      <span
        >· GPU busy ${duration(step.busyNs)} · began at
        ${duration(step.startNs)}${omitted > 0 && ` · ${counted(omitted, 'lane')} not shown`}</span
      >
    </h4>
    ${shown.map((lane) => laneRow(lane, step.wallNs, look))}`;
}

function panel({ slow, median }: StepPair, report: Report): Markup {
  const lanes = [slow, median].flatMap((drawn) => shownLanes(drawn.lanes));
  const names = lanes.flatMap(tipped).map(({ name }) => name);
  const fitted = fitNames(names.map(report.namer), NAME_LENGTH);
  const shown = new Map(names.map((name, i) => [textKey(name), fitted[i]]));
  const coloured = rollups(
    lanes.filter(({ kind }) => kind !== 'ranges').flatMap(tipped),
    (tallies) => sum(tallies, ({ totalNs }) => totalNs),
    ({ name }) => textKey(name),
  ).sort(([, a], [, b]) => b - a);
  const colours = new Map(coloured.slice(0, COLOURS).map(([key], i) => [key, `c${i}`]));
  const look: Appearance = {
    x: timeScale(0, Math.max(slow.step.wallNs, median.step.wallNs)),
    shown: (name) => shown.get(textKey(name)) ?? '',
    colour: (name) => colours.get(textKey(name)) ?? 'other',
  };
  const excess = excessTexts(slow.step, report, 3);
  const dense = lanes.some((lane) => !lane.isExact);
  return html`<figure class="panel">
    ${excess.length > 0 && html`<p>Over the median step: <strong>${excess.join(', ')}</strong>.</p>`}
    <div class="rows">
      ${stepRows(stepName(slow.step, report), slow, look)}
      ${stepRows(`${stepName(median.step, report)}, a median one`, median, look)}
      ${xAxis(look.x, 'time since the step began')}
    </div>
    ${legend([
      ...[...colours].map(([key, style]): [string, string] => [style, shown.get(key) ?? '']),
      ['other', 'ranges and others'],
    ])}
    ${dense && html`<p class="faint">Where events are too many to draw, a paler lane is a less busy one.</p>`}
  </figure>`;
}

export function timelineSection(report: Report): Content {
  const { comparisons } = report.stepPlots;
  const buttons = comparisons.map(
    ({ slow: { step } }) =>
      html`<button>${stepName(step, report)} · ${duration(step.wallNs)}</button>`,
  );
  const calm = comparisons.some(({ slow }) => !report.steps.isSlow(slow.step));
  return [
    calm && html`<p class="faint">No step stands out, so this is merely the slowest.</p>`,
    buttons.length > 1 && html`<div class="picker" hidden>${buttons}</div>`,
    comparisons.map((comparison) => panel(comparison, report)),
  ];
}
