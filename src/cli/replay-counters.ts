import type { CountedReplayResult, ModuleCounters } from '../api/replay-counters.js';
import { measure } from '../base/units.js';
import { table } from '../report/table.js';
import { joinBlocks, tableLines } from '../report/terminal.js';

/** What `replay --counters` prints after the times: a row for each metric and counter. */
export function countersText({ control, candidate }: CountedReplayResult['counters']): string {
  const valuesOf = ({ metrics, counters }: ModuleCounters): Map<string, string> =>
    new Map(
      [...metrics, ...counters].map(({ name, unit, value }) => [
        name,
        value === null ? '-' : measure(value, unit),
      ]),
    );
  const [first, second] = [valuesOf(control), candidate && valuesOf(candidate)];
  const values = table('Counters, of one launch', [...first.keys()], Infinity, [
    { title: candidate ? 'Control' : 'Value', cell: (name) => first.get(name) ?? '-' },
    { title: 'Candidate', cell: (name) => second?.get(name) ?? '-', when: second !== null },
    { title: 'Name', cell: (name) => name, kind: 'text' },
  ]);
  const verdicts = Object.entries(candidate ? { control, candidate } : { kernel: control }).flatMap(
    ([role, { verdict }]) => (verdict ? `The ${role} is ${verdict.message}.` : []),
  );
  return `\n${joinBlocks([verdicts, tableLines(values, Infinity)])}`;
}
