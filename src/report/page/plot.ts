// The frame of a plot. Its shapes are SVG that is stretched to the box, and its labels and points are
// HTML, so that they keep their size at any width and need no script.
import { html, type Content, type Markup } from './markup.js';
import type { Scale } from './scales.js';

/** The size of the box in the units of a shape's path. */
export const [WIDTH, HEIGHT] = [1000, 1000];

const rounded = (value: number): number => Math.round(10 * value) / 10;
export const xOf = (scale: Scale, value: number): number => rounded(WIDTH * scale.at(value));
export const yOf = (scale: Scale, value: number): number =>
  Math.round(HEIGHT * (1 - scale.at(value)));

/** A fraction as a CSS length. */
export const share = (fraction: number): string => `${Math.round(1e4 * fraction) / 100}%`;

export const stretched = (shapes: Content, label: string): Markup =>
  html`<svg
    viewBox="0 0 ${WIDTH} ${HEIGHT}"
    preserveAspectRatio="none"
    role="img"
    aria-label="${label}"
  >
    ${shapes}
  </svg>`;

export const xAxis = (scale: Scale, title: string): Markup =>
  html`<div class="x-axis">
    ${scale.ticks.map(({ value, label }) => html`<span class="tick" style="left:${share(scale.at(value))}">${label}</span>`)}
    <span class="axis-title">${title}</span>
  </div>`;

export const xGrid = (scale: Scale): Markup =>
  html`<path
    class="grid"
    d="${scale.ticks.map(({ value }) => `M${xOf(scale, value)} 0v${HEIGHT}`)}"
  />`;

export interface Point {
  x: number;
  y: number;
  /** Shown when the reader points at it. */
  tip: string;
  /** Shown beside it. */
  label?: string | undefined;
  /** A class of style.ts, such as `slow` or `c1`. */
  style?: string;
}

export interface PlotParts {
  title: string;
  /** Follows the title. */
  note?: Content;
  x: Scale;
  y: Scale;
  xTitle: string;
  /** Paths, placed by `xOf` and `yOf`. */
  shapes?: Content;
  points?: Point[];
  tall?: boolean;
}

export function plotFigure(parts: PlotParts): Markup {
  const { title, note, x, y, points = [] } = parts;
  const yGrid = y.ticks.map(({ value }) => `M0 ${yOf(y, value)}h${WIDTH}`);
  const dot = (point: Point): Markup =>
    html`<b
      class="point ${point.style}"
      tabindex="0"
      data-tip="${point.tip}"
      style="left:${share(x.at(point.x))};bottom:${share(y.at(point.y))}"
      >${point.label && html`<span>${point.label}</span>`}</b
    >`;
  return html`<figure class="plot ${parts.tall && 'tall'}">
    <figcaption><strong>${title}</strong> <span>${note}</span></figcaption>
    <div class="y-axis">
      ${y.ticks.map(({ value, label }) => html`<span class="tick" style="bottom:${share(y.at(value))}">${label}</span>`)}
    </div>
    <div class="box">
      ${stretched([html`<path class="grid" d="${yGrid}" />`, parts.shapes], title)}
      ${points.map(dot)}
    </div>
    ${xAxis(x, parts.xTitle)}
  </figure>`;
}

/** Each entry is a class that sets a colour, and what that colour means. */
export const legend = (entries: [style: string, meaning: string][]): Markup =>
  html`<ul class="legend">
    ${entries.map(([style, meaning]) => html`<li><i class="${style}"></i>${meaning}</li>`)}
  </ul>`;
