import type { LaunchTimingSummary } from '../analysis/launch-timing.js';
import { counted } from '../model/problems.js';
import { duration, integer } from '../base/units.js';

const REASONS: Record<keyof LaunchTimingSummary['skipped'], string> = {
  unsampled: 'between samples',
  defaultStream: 'on the default stream',
  capturing: 'under graph capture',
  poolFull: 'with the pool full',
  failed: 'that the runtime refused',
  unfinished: 'still running at the end',
};

export function launchTimingText(timing: LaunchTimingSummary): string {
  const { samples, serial, emptyPairNs } = timing;
  const skips = Object.entries(REASONS).flatMap(([reason, words]) => {
    const count = timing.skipped[reason as keyof typeof REASONS];
    return count > 0 ? `${integer(count)} ${words}` : [];
  });
  const sentences = [
    `${counted(samples, 'sample')}, whose times are upper bounds`,
    emptyPairNs !== null && `An empty event pair measures ${duration(emptyPairNs)}`,
    serial > 0 &&
      `Serial mode waited for ${counted(serial, 'launch', 'launches')}, which slows the program`,
    skips.length > 0 && `Skipped ${skips.join(', ')}`,
    skips.length > 0 && 'Totals marked ~ are estimates, scaled up from the samples',
  ];
  return `${sentences.filter(Boolean).join('. ')}.`;
}
