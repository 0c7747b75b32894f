// LEAK: a site whose memory grows through the run.
import { groupBy } from '../../base/maps.js';
import { textKey } from '../../base/text-key.js';
import { bytes, duration, integer } from '../../base/units.js';
import type { LeakSummary } from '../leaks.js';
import type { Analysis } from '../pass.js';
import type { Commands } from './commands.js';
import { clipped, type Finding } from './finding.js';

function culprit({ site, stack }: LeakSummary): string {
  if (site === null) return 'Code with no call stack';
  return stack.length > 1 ? `${clipped(site)}, called from ${clipped(stack[1])},` : clipped(site);
}

/** A site that leaks in several processes, or on several GPUs, is one thing to fix. */
export function leaks({ summary }: Analysis, commands: Commands): Finding[] {
  const bySite = groupBy(summary.leaks, ({ memory, site }) => textKey(`${memory} ${site}`));
  return [...bySite.values()].map(([worst, ...others]) => {
    const otherBytes = others.reduce((sum, leak) => sum + leak.bytes, 0);
    const elsewhere = `, and ${bytes(otherBytes)} more in other processes or on other GPUs`;
    return {
      code: 'LEAK',
      message:
        `${culprit(worst)} leaks ${worst.memory} memory at ${bytes(worst.bytesPerSecond)}/s: ` +
        `${bytes(worst.bytes)} in ${integer(worst.count)} allocations ` +
        `over ${duration(worst.lastNs - worst.firstNs)}${others.length > 0 ? elsewhere : ''}. ` +
        'A cache that is still filling, or a model that is still loading, looks the same.',
      costNs: 0,
      bytes: worst.bytes + otherBytes,
      next: commands.whole('report'),
    };
  });
}
