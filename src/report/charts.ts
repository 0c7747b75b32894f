// Inline SVG. Shapes are stretched to their box, and labels are HTML, so that text keeps its size.
import type { Plot } from '../analysis/series.js';
import type { Histogram } from '../base/histogram.js';
import { html, type Markup } from './markup.js';
import { duration } from '../base/units.js';

const BARS = 32;
const [WIDTH, HEIGHT] = [1000, 100];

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
  plot: Plot;
  /** The value at the top edge. The bottom is zero, or the lowest value if that is negative. */
  top?: number;
  label: (value: number) => string;
  /** True draws an area, as for an amount. False draws a line through samples, as for a sensor. */
  filled: boolean;
  /** The plot's last value lasts until the end of the axis. */
  holds?: boolean;
}

export type Axis = [fromNs: number, toNs: number];

export const endOf = ({ startNs, binNs, values }: Plot): number => startNs + binNs * values.length;

export function timeChart(chart: TimeChart, [fromNs, toNs]: Axis): Markup {
  const { plot, label, filled } = chart;
  const known = plot.values.flatMap((value, bin) => (Number.isFinite(value) ? { value, bin } : []));
  const values = known.map(({ value }) => value);
  const [bottom, top] = [Math.min(0, ...values), chart.top ?? Math.max(0, ...values)];
  const x = (bin: number): number =>
    Math.round((WIDTH * (plot.startNs + bin * plot.binNs - fromNs)) / (toNs - fromNs));
  const y = (value: number): number =>
    Math.round(HEIGHT * (1 - ((value - bottom) / (top - bottom) || 0)));
  const steps = known.map(({ value, bin }) => `V${y(value)}H${Math.max(x(bin + 1), x(bin) + 1)}`);
  const points = known.map(({ value, bin }) => `${x(bin + 0.5)} ${y(value)}`);
  const path = filled
    ? `M${x(0)} ${HEIGHT}${steps.join('')}${chart.holds ? `H${WIDTH}` : ''}V${HEIGHT}z`
    : `M${points.join(' ')}h0`;
  return html`<figure>
    <figcaption>
      <span>${chart.title}</span><span>${bottom && label(bottom)} to ${label(top)}</span>
    </figcaption>
    <svg
      viewBox="0 0 ${WIDTH} ${HEIGHT}"
      preserveAspectRatio="none"
      role="img"
      aria-label="${chart.title}"
    >
      <path class="${filled ? 'area' : 'line'}" d="${path}" />
    </svg>
    <div class="axis">
      ${[0, 0.5, 1].map((part) => html`<span>${duration(Math.round(fromNs + part * (toNs - fromNs)))}</span>`)}
    </div>
  </figure>`;
}
