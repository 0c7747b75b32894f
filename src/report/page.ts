// The HTML report: one page, which loads nothing. docs/report.md describes it.
import { createHash } from 'node:crypto';
import path from 'node:path';
import { analyze, type Passes } from '../analysis/passes.js';
import type { Feed } from '../analysis/steps/step-rule.js';
import type { Summary, SummaryOptions } from '../analysis/summary.js';
import { shortNames, type NameOptions } from '../base/short-name.js';
import type { CaptureSource } from '../model/chunk.js';
import { Timeline } from '../model/timeline.js';
import { slowestStepsTable } from './answers.js';
import { counterTables } from './counter-tables.js';
import { kernelsIn } from './kernel-names.js';
import { memoryTables } from './memory-tables.js';
import { findingsSection, completenessBanner } from './page/findings.js';
import { idleSection } from './page/idle.js';
import { kernelsSection } from './page/kernels.js';
import { html, Markup } from './page/markup.js';
import { memorySection } from './page/memory.js';
import { overTimeSection } from './page/over-time.js';
import { rooflineSection } from './page/roofline.js';
import { SCRIPT } from './page/script.js';
import { clipped, type Report, type Section } from './page/section.js';
import { LatencySeries, readComparisons } from './page/step-plots.js';
import { timelineSection } from './page/step-timeline.js';
import { stepsSection } from './page/steps.js';
import { STYLE } from './page/style.js';
import { tableBlock } from './page/tables.js';
import { detailTables, groupTable, overview, unfinishedTable } from './summary-tables.js';

// Every section has limits, which keep the page under 5 MB whatever the capture holds.
const [TABLE_ROWS, TABLE_BYTES] = [200, 50_000];

/** In the order of the page. One that has nothing to show is left out. */
const SECTIONS: Section[] = [
  { title: 'Unfinished', tables: (summary, rows) => [unfinishedTable(summary, rows)] },
  { title: 'Findings', content: findingsSection },
  { title: 'Steps', content: stepsSection },
  {
    title: 'Slow step and median step',
    content: timelineSection,
    tables: (summary, rows) => [slowestStepsTable(summary, rows)],
  },
  { title: 'Idle time', content: idleSection },
  { title: 'Memory', content: memorySection, tables: memoryTables },
  { title: 'Kernels', content: kernelsSection },
  { title: 'Counters', content: rooflineSection, tables: counterTables },
  { title: 'Over time', content: overTimeSection },
  {
    title: 'Details',
    tables: (summary, rows) => [groupTable(summary, rows), ...detailTables(summary, rows)],
  },
  {
    title: 'Capture',
    content: ({ summary }) => overview(summary).map((line) => html`<p>${clipped(line, 2000)}</p>`),
  },
];

/** The page's own script may run, and nothing else may run or load. */
const POLICY = `default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${createHash('sha256').update(SCRIPT).digest('base64')}'`;

function pageOf(report: Report, files: readonly string[]): Markup {
  const more = files.length > 1 ? ` and ${files.length - 1} more` : '';
  const title = `halprof: ${path.basename(files[0])}${more}`;
  // A table stands in the first section that has it, which leaves the rest to the details.
  const placed = new Set<string>();
  const sections = SECTIONS.map(({ title, content, tables }) => {
    const own = (tables?.(report.summary, TABLE_ROWS) ?? []).filter((t) => !placed.has(t.title));
    for (const table of own) placed.add(table.title);
    const blocks = own.map((table) => tableBlock(table, { ...report, maxBytes: TABLE_BYTES }));
    const id = title.toLowerCase().replaceAll(' ', '-');
    return { title, id, body: html`${content?.(report)}${blocks}` };
  }).filter(({ body }) => body.text !== '');
  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content="${POLICY}" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>${title}</title>
        ${new Markup(`<style>${STYLE}</style>`)}
      </head>
      <body>
        <h1>${title}</h1>
        <nav>${sections.map(({ title, id }) => html`<a href="#${id}">${title}</a>`)}</nav>
        ${completenessBanner(report.summary)}
        ${sections.map(
          ({ title, id, body }) =>
            html`<section id="${id}">
              <h2>${title}</h2>
              ${body}
            </section>`,
        )}
        ${new Markup(`<script>${SCRIPT}</script>`)}
      </body>
    </html> `;
}

/** Reads the capture for its summary, and once more for the steps whose timelines are drawn. */
export async function reportPage(
  source: CaptureSource,
  options: SummaryOptions & NameOptions,
  inThreads?: Feed<Passes>,
): Promise<{ page: string; summary: Summary }> {
  let latency = new LatencySeries();
  const analysis = await analyze(source, options, inThreads, () => {
    latency = new LatencySeries();
    return (step) => latency.add(step);
  });
  const { summary, steps } = analysis;
  const comparisons = await readComparisons(steps, () =>
    Timeline.open(source, { ...options, onProgress: undefined }),
  );
  const names = kernelsIn(summary).map(({ name }) => name);
  const report = {
    ...analysis,
    stepPlots: { latency, comparisons },
    namer: shortNames(names, options),
    fullNames: options.fullNames ?? false,
  };
  return { page: pageOf(report, source.files).text, summary };
}
