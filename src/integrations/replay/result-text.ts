import { counted } from '../../model/problems.js';
import { printable } from '../../report/printable.js';
import { duration } from '../../base/units.js';
import type { ModuleResult, ReplayResult } from './replay.js';

const TIMINGS = { dispatch: 'dispatch timestamps', events: 'stream events, an upper bound' };

function verdictLine({ verdict, ratio, marginPercent }: ReplayResult): string {
  if (verdict === 'same') return `same, to within ${marginPercent}%`;
  if (verdict === 'inconclusive') return 'inconclusive: try more --pairs or more --launches';
  const change = (100 * Math.abs((ratio ?? 1) - 1)).toFixed(2);
  return `${verdict}: the candidate takes ${change}% ${verdict === 'faster' ? 'less' : 'more'} time`;
}

/** What `halprof replay` prints. `unit` is what mismatches are counted in. */
export function resultText(result: ReplayResult, unit: 'byte' | 'element'): string {
  const { candidate, ratio, interval, pairs, invalid, mismatches } = result;
  const timeOf = ({ module, medianNs, prepared }: ModuleResult): string =>
    `${duration(medianNs)}  ${module}${prepared ? ', after its prep kernel' : ''}`;
  const rows = [
    ['Kernel', `${result.kernel} on ${result.device}, timed by ${TIMINGS[result.timing]}`],
    [candidate ? 'Control' : 'One run', timeOf(result.control)],
  ];
  if (candidate) {
    const bounds = interval ? ` (95%: ${interval.map((x) => x.toFixed(4)).join(' to ')})` : '';
    const left = invalid > 0 ? `; ${counted(invalid, 'invalid sample')} left out` : '';
    const differences = mismatches.map(
      ({ alloc, count, firstOffset }) =>
        `MISMATCH in alloc ${alloc}: ${counted(count, unit)}, the first at offset ${firstOffset}`,
    );
    rows.push(
      ['Candidate', timeOf(candidate)],
      ['Ratio', `${ratio?.toFixed(4) ?? '-'}${bounds} from ${counted(pairs, 'pair')}${left}`],
      ['Verdict', verdictLine(result)],
      ...(differences.length > 0 ? differences : ['match']).map((text) => ['Outputs', text]),
    );
  }
  return rows.map(([title, text]) => `${title.padEnd(9)}  ${printable(text)}\n`).join('');
}
