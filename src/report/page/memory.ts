// Live memory by the site that allocated it: the leaks, and then the sites that held most.
import type { MemoryPlace } from '../../analysis/memory-sites.js';
import { bytes } from '../../base/units.js';
import { fitNames } from '../fit-names.js';
import { varies } from '../columns.js';
import { siteLabel } from '../memory-tables.js';
import { deviceName, sharedTimeScale, timeChart } from './charts.js';
import { html, type Content } from './markup.js';
import type { Report } from './section.js';

const MAX_CHARTS = 6;

const PLACE = ['host', 'device', 'pid', 'site', 'kind', 'memory'] as const;
const samePlace = (a: MemoryPlace, b: MemoryPlace): boolean =>
  PLACE.every((key) => a[key] === b[key]);

/** Each site has its own vertical scale: beside a model's weights, a leak would look flat. */
export function memorySection({ summary, memory, memoryBySite }: Report): Content {
  const sites = memoryBySite
    .map(({ summary: site, plot }) => {
      const leak = summary.leaks.find((leak) => !site.runtime && samePlace(leak, site));
      return { ...site, plot, leak };
    })
    .filter(({ site, leak }) => site !== null || leak)
    .sort((a, b) => (b.leak?.bytes ?? 0) - (a.leak?.bytes ?? 0))
    .slice(0, MAX_CHARTS);
  if (sites.length === 0) return undefined;
  const titles = fitNames(sites.map(siteLabel), 80);
  const x = sharedTimeScale([...memory, ...sites].map(({ plot }) => plot));
  const charts = sites.map((site, i) => {
    const { leak, plot } = site;
    const place = [
      deviceName(summary, site),
      site.memory !== 'device' && site.memory,
      varies(sites, ({ kind }) => kind) && site.kind,
      varies(sites, ({ pid }) => pid) && `pid ${site.pid}`,
    ];
    const badge = leak && html`<b class="badge">leaks ${bytes(leak.bytesPerSecond)}/s</b> · `;
    const note = [badge, place.filter(Boolean).join(', ')];
    const style = leak ? 'slow' : 'c2';
    return timeChart(
      {
        title: titles[i],
        note,
        plot,
        format: bytes,
        kind: 'bytes',
        lastLevel: site.liveBytes,
        style,
      },
      x,
    );
  });
  return html`<div class="charts">${charts}</div>`;
}
