// What the page opens with: whether the capture can be trusted, and what is worth fixing.
import type { Summary } from '../../analysis/summary.js';
import { bytes, duration, integer } from '../../base/units.js';
import { counted, isUnknownCompleteness } from '../../model/problems.js';
import { html, type Content, type Markup } from './markup.js';
import { clipped, command, type Report } from './section.js';

const MAX_PROBLEMS = 40;
const MESSAGE_LENGTH = 1000;
/** Matches a suggested command that would only make this same page again. */
const THIS_PAGE = /^halprof report (?!.* --(?!step ))/;

export function completenessBanner({ complete, problems }: Summary): Markup {
  if (complete) {
    return html`<p class="verdict">
      <strong>Complete:</strong> nothing that was requested was lost.
    </p>`;
  }
  const items = problems
    .slice(0, MAX_PROBLEMS)
    .map(
      ({ code, message }) =>
        html`<li><code>${clipped(code)}</code> ${clipped(message, MESSAGE_LENGTH)}</li>`,
    );
  const omitted = problems.length - items.length;
  const [style, title] = problems.every(isUnknownCompleteness)
    ? ['unsure', 'Completeness unknown']
    : ['', `Incomplete: ${counted(problems.length, 'problem')}`];
  return html`<div class="verdict bad ${style}">
    <strong>${title}</strong>
    <ul>
      ${items} ${omitted > 0 && html`<li>And ${integer(omitted)} more.</li>`}
    </ul>
  </div>`;
}

export function findingsSection({ summary }: Report): Content {
  const { findings, notes, kernels, collection } = summary;
  const items = findings.map(
    ({ code, message, costNs, bytes: size, next }) =>
      html`<li>
        <div>
          <strong class="cost">${size > 0 ? bytes(size) : duration(costNs)}</strong
          ><code class="faint">${code}</code>
        </div>
        <div>
          <p>${clipped(message, MESSAGE_LENGTH)}</p>
          ${!THIS_PAGE.test(next) && command(next)}
        </div>
      </li>`,
  );
  const judged = kernels.length > 0 && !collection?.timingDisturbed;
  const none = judged && html`<p class="healthy">None: nothing stands out.</p>`;
  return [
    items.length > 0
      ? html`<ol class="findings">
          ${items}
        </ol>`
      : none,
    notes.map(({ message }) => html`<p class="faint note">${clipped(message, MESSAGE_LENGTH)}</p>`),
  ];
}
