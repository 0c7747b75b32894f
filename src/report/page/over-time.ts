// Busy time, live memory and sensors, on one time axis.
import { bytes, integer, measure, percent } from '../../base/units.js';
import { deviceName, sharedTimeScale, timeChart, type TimeChart } from './charts.js';
import { html, type Content } from './markup.js';
import { clipped, type Report } from './section.js';

const CHARTS_OF_A_KIND = 32;

export function overTimeSection({ summary, devices, memory, metrics }: Report): Content {
  const busy = devices.flatMap(({ summary: device, plot }): TimeChart | [] => {
    const title = `${deviceName(summary, device)}, busy`;
    const note = device.source !== 'dispatch' && `by ${device.source} timing`;
    return plot ? { title, note, plot, format: percent, kind: 'share' } : [];
  });
  const live = memory.map(({ summary: pool, plot }): TimeChart => {
    const title = `${deviceName(summary, pool)}, live ${pool.kind} memory`;
    return {
      title,
      plot,
      format: bytes,
      kind: 'bytes',
      lastLevel: pool.totalLiveBytes,
      style: 'c2',
    };
  });
  const sensors = metrics.map(({ summary: metric, plot }): TimeChart => {
    const title = `${deviceName(summary, metric)}, ${clipped(metric.name)}`;
    const format = (value: number): string => measure(value, metric.unit);
    return { title, plot, format, kind: 'samples', style: 'c3' };
  });
  const kinds = [busy, live, sensors].filter((charts) => charts.length > 0);
  const x = sharedTimeScale(kinds.flat().map(({ plot }) => plot));
  return kinds.map((charts) => {
    const omitted = charts.length - CHARTS_OF_A_KIND;
    return html`<div class="charts">
        ${charts.slice(0, CHARTS_OF_A_KIND).map((chart) => timeChart(chart, x))}
      </div>
      ${omitted > 0 && html`<p class="faint">And ${integer(omitted)} more: select a device.</p>`}`;
  });
}
