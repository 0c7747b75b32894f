// The charts that several sections use.
import { max, min } from 'd3-array';
import type { DevicePlace } from '../../analysis/by-device.js';
import type { Plot } from '../../analysis/series.js';
import type { Summary } from '../../analysis/summary.js';
import type { Histogram } from '../../base/histogram.js';
import { duration } from '../../base/units.js';
import { deviceLabel } from '../columns.js';
import { html, type Content, type Markup } from './markup.js';
import { HEIGHT, plotFigure, WIDTH, xOf, yOf } from './plot.js';
import { linearScale, timeScale, type ValueFormat, type Scale } from './scales.js';
import { clipped } from './section.js';

const BARS = 32;

/** Durations on a logarithmic axis from the shortest to the longest. */
export function histogramChart(durations: Histogram): Markup {
  if (durations.count === 0) return html``;
  const buckets = [...durations.buckets()];
  const [low, high] = [buckets[0], buckets[buckets.length - 1]].map((b) => Math.log(b.value + 1));
  const bars = new Array<number>(BARS).fill(0);
  // A bucket is spread over the bars that it covers; otherwise a narrow range looks like a comb.
  const [from, to] = [low - 1 / 128, high + 1 / 128];
  const position = (log: number): number => ((log - from) / (to - from)) * BARS;
  for (const { value, count } of buckets) {
    const [left, right] = [-1, 1].map((side) => position(Math.log(value + 1) + side / 128));
    for (let bar = Math.max(0, Math.floor(left)); bar < Math.min(right, BARS); bar++) {
      bars[bar] += (count * (Math.min(right, bar + 1) - Math.max(left, bar))) / (right - left);
    }
  }
  const tallest = Math.max(...bars);
  // A bar has a least height, so that even one outlier shows.
  const heights = bars.map((count) =>
    count > 0 ? Math.max(2, Math.round((20 * count) / tallest)) : 0,
  );
  const path = heights.map((height, bar) => `V${20 - height}H${bar + 1}`).join('');
  const label = `From ${duration(durations.min)} to ${duration(durations.max)}, logarithmic`;
  return html`<svg class="histogram" viewBox="0 0 ${BARS} 20" preserveAspectRatio="none" role="img">
    <title>${label}</title>
    <path d="M0 20${path}V20z" />
  </svg>`;
}

export interface TimeChart {
  title: string;
  note?: Content;
  plot: Plot;
  format: ValueFormat;
  /** A share is an area up to 1, bytes are an area too, and samples are a line. */
  kind: 'share' | 'bytes' | 'samples';
  /** What holds from the plot's end to the axis's. */
  lastLevel?: number;
  /** A class that sets its colour. */
  style?: string;
}

export const CAPTURE_TIME = 'time since the capture began';

/** One axis for several plots, so that they can be read against each other. */
export function sharedTimeScale(plots: Plot[]): Scale {
  const drawn = plots.filter(({ values }) => values.length > 0);
  return timeScale(
    min(drawn, ({ startNs }) => startNs) ?? 0,
    max(drawn, ({ startNs, binNs, values }) => startNs + binNs * values.length) ?? 1,
  );
}

export function timeChart(chart: TimeChart, x: Scale): Markup {
  const { plot, kind, lastLevel } = chart;
  const known = plot.values.flatMap((value, bin) => (Number.isFinite(value) ? { value, bin } : []));
  const values = known.map(({ value }) => value);
  const most = kind === 'share' ? 1 : Math.max(lastLevel ?? 0, ...values);
  const y = linearScale(Math.min(0, ...values), most, chart.format, kind === 'bytes');
  const xAt = (bin: number): number => Math.round(xOf(x, plot.startNs + bin * plot.binNs));
  const levels = known.map(
    ({ value, bin }) => `V${yOf(y, value)}H${Math.max(xAt(bin + 1), xAt(bin) + 1)}`,
  );
  const points = known.map(({ value, bin }) => `${xAt(bin + 0.5)} ${yOf(y, value)}`);
  const rest = lastLevel ? `V${yOf(y, lastLevel)}H${WIDTH}` : '';
  const area = `M${xAt(0)} ${HEIGHT}${levels.join('')}${rest}V${HEIGHT}z`;
  const [shape, path] = kind === 'samples' ? ['line', `M${points.join(' ')}h0`] : ['area', area];
  const shapes = known.length > 0 && html`<path class="${shape} ${chart.style}" d="${path}" />`;
  return plotFigure({ title: chart.title, note: chart.note, x, y, xTitle: CAPTURE_TIME, shapes });
}

export const deviceName = (summary: Summary, place: DevicePlace): string =>
  place.device === null ? 'Host' : `Device ${clipped(deviceLabel(summary, place))}`;
