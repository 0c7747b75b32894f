// Draws the few things worth fixing from what the passes found.
import type { Selector } from '../../model/selection.js';
import type { Analysis } from '../pass.js';
import type { Commands } from './commands.js';
import { MAX_FINDINGS, type Finding } from './finding.js';
import { launchBound, recurringWaits, stalls } from './idle-device.js';
import { leaks } from './leaks.js';
import { exposedCommunication, slowRanks } from './ranks.js';
import { slowSteps } from './slow-steps.js';

/** Orders findings by cost and cuts the list. Each code keeps its costliest finding. */
function mostWorthFixing(findings: Finding[]): Finding[] {
  findings.sort((a, b) => b.costNs - a.costNs || b.bytes - a.bytes);
  const firsts = new Set(new Map(findings.toReversed().map((one) => [one.code, one])).values());
  let room = MAX_FINDINGS - firsts.size;
  return findings.filter((finding) => firsts.has(finding) || room-- > 0).slice(0, MAX_FINDINGS);
}

export function findingsOf(analysis: Analysis, selector: Selector, commands: Commands): Finding[] {
  if (analysis.summary.collection?.timingDisturbed)
    return mostWorthFixing(leaks(analysis, commands));
  const { filtered, skipped, dropped } = analysis.summary.dispatches;
  // Kernels that were left out leave gaps that are not idle time.
  const gapsAreTrue = !selector.leavesHoles && filtered + skipped + dropped === 0;
  const [stalled, stallTimes] = gapsAreTrue ? stalls(analysis, commands) : [[], []];
  const others = gapsAreTrue ? [recurringWaits, launchBound, exposedCommunication] : [];
  return mostWorthFixing([
    ...stalled,
    ...(gapsAreTrue ? slowSteps(analysis, commands, stallTimes) : []),
    ...[slowRanks, leaks, ...others].flatMap((find) => find(analysis, commands)),
  ]);
}
