// Idle time by cause: each device's share of it, and the reasons that took most.
import { max, rollups, sum } from 'd3-array';
import type { IdleCause } from '../../analysis/idle/cause-names.js';
import type { IdleSummary } from '../../analysis/idle/idle.js';
import { textKey } from '../../base/text-key.js';
import { duration, integer, percent } from '../../base/units.js';
import { counted } from '../../model/problems.js';
import { fitNames } from '../fit-names.js';
import { deviceName } from './charts.js';
import { html, type Content, type Markup } from './markup.js';
import { HEIGHT, legend, stretched, xAxis, xGrid, xOf } from './plot.js';
import { linearScale, timeScale, type Scale } from './scales.js';
import type { Report } from './section.js';

const [MAX_DEVICES, MAX_REASONS] = [16, 8];

const CAUSES: Record<IdleCause, [style: string, meaning: string]> = {
  'in-call': ['c1', 'the launching thread was inside a call'],
  'after-wait': ['c4', 'it had waited for the device, and not launched since'],
  host: ['c3', 'it was elsewhere'],
  queued: ['c5', 'the next kernel was already submitted'],
  copy: ['c2', 'a copy was running'],
  'code-load': ['c7', 'the runtime was loading code'],
  unknown: ['other', 'the capture cannot tell'],
};

interface Segment {
  style: string;
  value: number;
  tip: string;
}

function bar(label: Content, segments: Segment[], x: Scale): Markup {
  let from = 0;
  const paths = segments.map(({ style, value, tip }) => {
    const path = `M${xOf(x, from)} ${HEIGHT / 2}H${xOf(x, (from += value))}`;
    return html`<path class="marks ${style}" data-tip="${tip}" d="${path}" />`;
  });
  const tips = segments.map(({ tip }) => tip).join('; ');
  return html`<span>${label}</span>
    <div class="track">${stretched([xGrid(x), paths], tips)}</div>`;
}

const totalOf = (rows: IdleSummary[]): number => sum(rows, (row) => row.totalNs);

function reasonText({ cause, call, site, range }: IdleSummary): string {
  const where = [call, site && `from ${site}`, range && `in ${range}`].filter(Boolean).join(' ');
  return where ? `${cause}: ${where}` : cause;
}

function deviceBars({ idle, summary }: Report): Markup {
  const x = linearScale(0, 1, percent);
  const devices = idle
    .filter(({ spanNs }) => spanNs > 0)
    .map((device) => ({ ...device, idle: totalOf(device.rows) / device.spanNs }));
  const shown =
    devices.length > MAX_DEVICES
      ? devices.toSorted((a, b) => b.idle - a.idle).slice(0, MAX_DEVICES)
      : devices;
  const bars = shown.map(({ device, spanNs, rows, idle }) => {
    const segment = (style: string, name: string, ns: number): Segment => {
      return {
        style,
        value: ns / spanNs,
        tip: `${name}: ${duration(ns)}, ${percent(ns / spanNs)}`,
      };
    };
    const causes = Object.entries(CAUSES).flatMap(([cause, [style]]) => {
      const ns = totalOf(rows.filter((row) => row.cause === cause));
      return ns > 0 ? segment(style, cause, ns) : [];
    });
    const source = device.source === 'dispatch' ? '' : `, ${device.source} timing`;
    const label = html`${deviceName(summary, device)}${source}:
      <strong>${percent(idle)} idle</strong>`;
    return bar(label, [segment('c0', 'busy', spanNs * (1 - idle)), ...causes], x);
  });
  const note = shown !== devices && `the ${MAX_DEVICES} idlest of ${integer(devices.length)}`;
  return html`<figure>
    <figcaption><strong>Each device</strong> <span>${note}</span></figcaption>
    <div class="rows">
      ${bars}${xAxis(x, 'share of the time from its first kernel to its last')}
    </div>
  </figure>`;
}

function reasonBars(rows: IdleSummary[]): Markup {
  const reasons = rollups(
    rows,
    (own) => ({ ...own[0], totalNs: totalOf(own), count: sum(own, (row) => row.count) }),
    (row) => textKey(reasonText(row)),
  )
    .map(([, reason]) => reason)
    .sort((a, b) => b.totalNs - a.totalNs)
    .filter(({ totalNs }, rank, [most]) => rank < MAX_REASONS && totalNs >= most.totalNs / 100);
  const x = timeScale(0, max(reasons, (reason) => reason.totalNs) ?? 1);
  const texts = fitNames(reasons.map(reasonText), 140);
  const bars = reasons.map(({ cause, totalNs, count }, i) => {
    const tip = `${duration(totalNs)} in ${counted(count, 'gap')}`;
    const segment = { style: CAUSES[cause][0], value: totalNs, tip };
    return bar(html`<strong>${duration(totalNs)}</strong> ${texts[i]}`, [segment], x);
  });
  return html`<figure>
    <figcaption><strong>The largest reasons</strong></figcaption>
    <div class="rows">${bars}${xAxis(x, 'idle time')}</div>
  </figure>`;
}

export function idleSection(report: Report): Content {
  const rows = report.idle.flatMap((device) => device.rows).filter((row) => row.totalNs > 0);
  if (rows.length === 0) return undefined;
  const warmUpNs = totalOf(report.summary.idle.filter((row) => row.warmUp));
  const causes = Object.entries(CAUSES)
    .filter(([cause]) => rows.some((row) => row.cause === cause))
    .map(([cause, [style, meaning]]): [string, string] => [style, `${cause}: ${meaning}`]);
  return [
    deviceBars(report),
    legend([['c0', 'busy'], ...causes]),
    reasonBars(rows),
    warmUpNs > 0 &&
      html`<p class="faint">Warm-up is left out, with ${duration(warmUpNs)} of idle time.</p>`,
  ];
}
