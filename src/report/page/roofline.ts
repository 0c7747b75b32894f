// Each counted kernel under the two roofs of its device.
import type { Verdict } from '../../analysis/counters/roofline.js';
import { groupBy } from '../../base/maps.js';
import { bandwidth, measure } from '../../base/units.js';
import { deviceName } from './charts.js';
import { html, type Content } from './markup.js';
import { legend, plotFigure, xOf, yOf } from './plot.js';
import { logScale } from './scales.js';
import { clipped, type Report } from './section.js';

const [MAX_DEVICES, MAX_KERNELS, LABELLED_KERNELS] = [8, 200, 5];
/** The room that a label takes, as shares of the plot. */
const [LABEL_WIDTH, LABEL_HEIGHT] = [0.16, 0.08];

const COLOURS: Record<Verdict['bound'], [style: string, meaning: string]> = {
  memory: ['c1', 'nearer the roof of memory'],
  compute: ['c2', 'nearer the roof of compute'],
  'too-small': ['other', 'too small to fill the device'],
};

const count = (value: number): string => measure(value, 'count');

export function rooflineSection({ summary, namer }: Report): Content {
  const rows = summary.counterMetrics.flatMap(({ roofline, kernel, ...row }) =>
    roofline && kernel !== null ? { ...row, ...roofline, kernel: clipped(namer(kernel), 40) } : [],
  );
  if (rows.length === 0) return undefined;
  const devices = [...groupBy(rows, (row) => deviceName(summary, row))].slice(0, MAX_DEVICES);
  const plots = devices.map(([title, all]) => {
    const kernels = all.slice(0, MAX_KERNELS);
    const { peakOperationsPerSecond: peak, peakBytesPerSecond } = kernels[0];
    const ridge = peak / peakBytesPerSecond;
    const intensities = kernels.map((row) => row.operationsPerByte);
    const rates = kernels.map((row) => row.operationsPerSecond);
    const left = 10 ** Math.floor(Math.log10(Math.min(ridge / 10, ...intensities)));
    const right = 10 ** Math.ceil(Math.log10(Math.max(ridge * 4, ...intensities)));
    const x = logScale(left, right, count);
    const y = logScale(
      Math.min(left * peakBytesPerSecond, ...rates),
      Math.max(peak, ...rates),
      count,
    );
    const corners = [
      [left, left * peakBytesPerSecond],
      [ridge, peak],
      [right, peak],
    ];
    const roof = corners.map(([across, up]) => `${xOf(x, across)} ${yOf(y, up)}`).join(' ');
    const labelled: number[] = [];
    const crowds = (a: number, b: number): boolean =>
      Math.abs(x.at(intensities[a]) - x.at(intensities[b])) < LABEL_WIDTH &&
      Math.abs(y.at(rates[a]) - y.at(rates[b])) < LABEL_HEIGHT;
    for (let rank = 0; rank < kernels.length && labelled.length < LABELLED_KERNELS; rank++)
      if (!labelled.some((other) => crowds(rank, other))) labelled.push(rank);
    return plotFigure({
      ...{ title, x, y, tall: true },
      note: `vector operations a second; the roofs are ${bandwidth(peakBytesPerSecond)} and ${count(peak)}`,
      xTitle: 'vector operations for each byte of memory',
      shapes: html`<path class="line c0" d="M${roof}" />`,
      points: kernels.map(({ kernel, verdict, operationsPerByte, operationsPerSecond }, rank) => ({
        x: operationsPerByte,
        y: operationsPerSecond,
        tip: verdict ? `${kernel}: ${verdict.message}` : kernel,
        label: labelled.includes(rank) ? clipped(kernel, 24) : undefined,
        style: verdict ? COLOURS[verdict.bound][0] : 'c0',
      })),
    });
  });
  return [plots, legend(Object.values(COLOURS))];
}
