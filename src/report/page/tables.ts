// A table of the summary as HTML, ready for the page's script to sort and filter.
import type { Namer } from '../../base/short-name.js';
import { integer } from '../../base/units.js';
import { fitNames } from '../fit-names.js';
import type { Table } from '../table.js';
import { html, type Content, type Markup } from './markup.js';

/** How much of a name is shown at first, and how much when it is unfolded. */
const [SHOWN_LENGTH, WHOLE_LENGTH] = [96, 2000];

const PREFIXES: Record<string, number> = {
  ...{ n: 1e-9, µ: 1e-6, m: 1e-3, k: 1e3, M: 1e6, G: 1e9, T: 1e12 },
  ...{ Ki: 2 ** 10, Mi: 2 ** 20, Gi: 2 ** 30, Ti: 2 ** 40 },
};

/** The quantity that a cell such as `~1.5 ms` or `1,024` shows, for sorting; NaN if it shows none. */
export function quantityOf(cell: string): number {
  const match =
    /^[~+]?(0x\w+|-?[\d,.]+(?:e[+-]\d+)?)(?: ([KMGT]i|[nµmkMGT])?\S*|[%×])?(?: ×\d+)?$/.exec(cell);
  return match ? Number(match[1].replaceAll(',', '')) * (PREFIXES[match[2]] ?? 1) : NaN;
}

function numberCell(text: string): Markup {
  const quantity = quantityOf(text);
  if (Number.isNaN(quantity)) return html`<td>${text}</td>`;
  return html`<td data-n="${Number(quantity.toPrecision(15))}">${text}</td>`;
}

function nameCells(names: string[], namer: Namer, fullNames: boolean): Markup[] {
  const whole = fitNames(names, WHOLE_LENGTH);
  const shown = fullNames ? whole : fitNames(names.map(namer), SHOWN_LENGTH);
  return shown.map((name, row) =>
    name === whole[row]
      ? html`<td class="name">${name}</td>`
      : html`<td class="name">
          <details>
            <summary>${name}</summary>
            ${whole[row]}
          </details>
        </td>`,
  );
}

/** Whether the last column names the row. One with a title such as `In` or `On queues` does not. */
const endsWithRowName = ({ columns, rows }: Table): boolean =>
  columns.findIndex(({ kind }) => kind === 'name') === columns.length - 1 &&
  !/^(In|On|Until|Host)\b/.test(columns[columns.length - 1].title) &&
  rows.every((row) => row.at(-1));

export interface TableOptions {
  namer: Namer;
  fullNames: boolean;
  /** Rows stop when they have taken this much of the file. */
  maxBytes: number;
  /** A last column that is a picture. */
  pictures?: { title: string; cell: (row: number) => Markup };
}

export function tableBlock(table: Table, options: TableOptions): Content {
  const { title, rows, note } = table;
  const { namer, fullNames, pictures } = options;
  if (rows.length === 0) return undefined;
  const columns = table.columns.map(({ title, kind }, index) => {
    const texts = rows.map((row) => row[index]);
    const cells =
      kind === 'name'
        ? nameCells(texts, namer, fullNames)
        : texts.map((text) => (kind ? html`<td class="text">${text}</td>` : numberCell(text)));
    return { kind, cells, head: html`<th class="${kind}"><button>${title}</button></th>` };
  });
  // A terminal has a row's name last. Here it leads, so that a narrow screen shows it.
  if (endsWithRowName(table)) columns.unshift(...columns.splice(-1));
  const body: Markup[] = [];
  for (let row = 0, bytes = 0; row < rows.length && bytes < options.maxBytes; row++) {
    const picture = pictures && html`<td>${pictures.cell(row)}</td>`;
    body.push(
      html`<tr>
        ${columns.map(({ cells }) => cells[row])}${picture}
      </tr>`,
    );
    bytes += Buffer.byteLength(body[row].text);
  }
  const omitted = table.omitted + rows.length - body.length;
  const more =
    omitted > 0 && `${integer(omitted)} more are left out: summary --json has them all. `;
  return html`<div class="table">
    <header><h3>${title}</h3></header>
    <div class="scroll">
      <table>
        <thead>
          <tr>
            ${columns.map(({ head }) => head)}${pictures && html`<th class="text">${pictures.title}</th>`}
          </tr>
        </thead>
        <tbody>
          ${body}
        </tbody>
      </table>
    </div>
    <p class="faint">${more}${note}</p>
  </div>`;
}
