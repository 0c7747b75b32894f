// The HTML report: one page with no script, which loads nothing.
import path from 'node:path';
import type { Analysis } from '../analysis/pass.js';
import type { Summary } from '../analysis/summary.js';
import { deviceLabel } from './columns.js';
import { counted, isUnknownCompleteness } from '../model/problems.js';
import { endOf, histogramChart, timeChart, type Axis, type TimeChart } from './charts.js';
import { kernelTable, SOURCES } from './kernel-table.js';
import { html, Markup, type Content } from './markup.js';
import { STYLE } from './style.js';
import { detailTables, groupTable, overview, unfinishedTable } from './summary-tables.js';
import type { Table } from './table.js';
import { bytes, integer, measure, percent } from '../base/units.js';

// These keep the page small whatever the capture holds.
const KERNEL_ROWS = 200;
const OTHER_ROWS = 50;
const CHARTS_OF_A_KIND = 48;
const NAME_LENGTH = 1000;

function cell(text: string, kind: Table['columns'][number]['kind']): Markup {
  if (kind !== 'name') return kind ? html`<td class="text">${text}</td>` : html`<td>${text}</td>`;
  const name = text.length > NAME_LENGTH ? `${text.slice(0, NAME_LENGTH)}…` : text;
  // Focus, as from a click, unfolds a long name.
  return html`<td class="name"><div tabindex="-1">${name}</div></td>`;
}

/** `histograms` go before the last column. */
function tableSection(table: Table, histograms?: Markup[]): Content {
  const { title, columns, rows, omitted, note } = table;
  if (rows.length === 0) return undefined;
  const head = columns.map((column) => html`<th class="${column.kind}">${column.title}</th>`);
  if (histograms) head.splice(-1, 0, html`<th class="text">Min to max</th>`);
  const body = rows.map((row, index) => {
    const cells = row.map((text, column) => cell(text, columns[column].kind));
    if (histograms) cells.splice(-1, 0, html`<td>${histograms[index]}</td>`);
    return html`<tr>
      ${cells}
    </tr>`;
  });
  return html`<section>
    <h2>${title}</h2>
    <div class="scroll">
      <table class="${histograms && 'wide'}">
        <thead>
          <tr>
            ${head}
          </tr>
        </thead>
        <tbody>
          ${body}
        </tbody>
      </table>
    </div>
    <p class="faint">${omitted > 0 && `And ${integer(omitted)} more. `}${note}</p>
  </section>`;
}

function completeness({ complete, problems }: Summary): Markup {
  if (complete) {
    return html`<div class="verdict">
      <strong>Complete:</strong> nothing that was requested was lost.
    </div>`;
  }
  return html`<div class="verdict bad">
    <strong
      >${problems.every(isUnknownCompleteness) ? 'Completeness unknown' : `Incomplete: ${counted(problems.length, 'problem')}`}</strong
    >
    <ul>
      ${problems.map(({ code, message }) => html`<li><code>${code}</code> ${message}</li>`)}
    </ul>
  </div>`;
}

function kernelSections({ summary, kernels }: Analysis): Content {
  return SOURCES.map((source) => {
    const own = kernels.filter((kernel) => kernel.summary.source === source);
    const histograms = own.slice(0, KERNEL_ROWS).map(({ durations }) => histogramChart(durations));
    return tableSection(kernelTable(summary, source, KERNEL_ROWS), histograms);
  });
}

function chartSections({ summary, devices, memory, metrics }: Analysis): Content {
  const name = (place: Parameters<typeof deviceLabel>[1]): string =>
    place.device === null ? 'Host' : `Device ${deviceLabel(summary, place)}`;
  const groups: Record<string, TimeChart[]> = {
    'Busy time': devices.flatMap(({ summary: device, plot }) => {
      const title = `${name(device)}, ${device.source} timing`;
      return plot ? { title, plot, top: 1, label: percent, filled: true } : [];
    }),
    'Live memory': memory.map(({ summary: pool, plot }) => {
      const title = `${name(pool)}, ${pool.kind}`;
      return { title, plot, label: bytes, filled: true, holds: true };
    }),
    'Metrics over time': metrics.map(({ summary: metric, plot }) => {
      const label = (value: number): string => measure(value, metric.unit);
      return { title: `${name(metric)}, ${metric.name}`, plot, label, filled: false };
    }),
  };
  // One axis for all, so that they can be read against each other.
  const axis = Object.values(groups)
    .flat()
    .reduce<Axis>(
      ([from, to], { plot }) => [Math.min(from, plot.startNs), Math.max(to, endOf(plot))],
      [Infinity, -Infinity],
    );
  return Object.entries(groups).map(([title, charts]) => {
    const omitted = charts.length - CHARTS_OF_A_KIND;
    return (
      charts.length > 0 &&
      html`<section>
        <h2>${title}</h2>
        <div class="charts">
          ${charts.slice(0, CHARTS_OF_A_KIND).map((chart) => timeChart(chart, axis))}
        </div>
        ${omitted > 0 && html`<p class="faint">And ${integer(omitted)} more: select a device.</p>`}
      </section>`
    );
  });
}

export function reportPage(analysis: Analysis, files: readonly string[]): string {
  const { summary } = analysis;
  const more = files.length > 1 ? ` and ${files.length - 1} more` : '';
  const title = `halprof: ${path.basename(files[0])}${more}`;
  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta
          http-equiv="Content-Security-Policy"
          content="default-src 'none'; style-src 'unsafe-inline'"
        />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>${title}</title>
        <style>
          ${new Markup(STYLE)}
        </style>
      </head>
      <body>
        <h1>${title}</h1>
        ${completeness(summary)}
        ${overview(summary).map((line) => html`<p class="faint">${line}</p>`)}
        ${tableSection(unfinishedTable(summary, OTHER_ROWS))}
        ${tableSection(groupTable(summary, KERNEL_ROWS))} ${kernelSections(analysis)}
        ${chartSections(analysis)}
        ${detailTables(summary, OTHER_ROWS).map((table) => tableSection(table))}
      </body>
    </html> `.text;
}
