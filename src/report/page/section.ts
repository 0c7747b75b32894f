// What the sections of the page share.
import type { Analysis } from '../../analysis/pass.js';
import type { Summary } from '../../analysis/summary.js';
import type { Namer } from '../../base/short-name.js';
import { fitNames } from '../fit-names.js';
import type { Table } from '../table.js';
import { html, type Content, type Markup } from './markup.js';
import type { StepPlots } from './step-plots.js';

/** All that a section may draw from. */
export interface Report extends Analysis {
  stepPlots: StepPlots;
  /** Gives a kernel's shown name, and any other text as it is. */
  namer: Namer;
  fullNames: boolean;
}

export interface Section {
  title: string;
  content?: (report: Report) => Content;
  /** They follow the content. */
  tables?: (summary: Summary, maxRows: number) => Table[];
}

/** Cuts a user's text, which may be of any length, so that the page stays within its size. */
export const clipped = (text: string, length = 120): string => fitNames([text], length)[0];

/** A row of figures, each under its name. */
export const facts = (entries: [name: string, value: string][]): Markup =>
  html`<dl class="facts">
    ${entries.map(
      ([name, value]) =>
        html`<div>
          <dt>${name}</dt>
          <dd>${value}</dd>
        </div>`,
    )}
  </dl>`;

export const command = (line: string): Markup =>
  html`<code class="command">${clipped(line, 4000)}</code>`;
