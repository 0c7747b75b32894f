// What `halprof diff` prints.
import type { Change } from '../analysis/diff/estimates.js';
import type { Diff, Latency, PartChange, StepsChange } from '../analysis/diff/result.js';
import { shortNames, type NameOptions } from '../base/short-name.js';
import { duration, integer } from '../base/units.js';
import { CHANGE_COLUMNS, direction, kernelTables } from './diff-kernels.js';
import { tableNamer } from './kernel-names.js';
import { problemLines } from './summary-text.js';
import { table, type Table } from './table.js';
import { joinBlocks, paragraph, tableLines } from './terminal.js';

/** A part that moved by less than this share of a step is not worth a row. */
const SHOWN_SHARE = 0.002;

const signedTime = (ns: number): string => `${ns < 0 ? '-' : '+'}${duration(Math.abs(ns))}`;

function stepsTitle({ before, after }: StepsChange): string {
  const names = [...new Set([before.name, after.name])].join(' to ');
  const [was, is] = [before, after].map(({ compared }) => integer(compared));
  const warmUp = before.warmUp + after.warmUp > 0 ? ', without warm-up' : '';
  return `Steps (${names}): ${was} before and ${is} after${warmUp}`;
}

function latencyTables(title: string, { p50, mean, p99, parts }: Latency, limit: number): Table[] {
  const rows = [
    { ...p50, name: 'p50' },
    { ...mean, name: 'mean' },
    { ...p99, changePercent: null, intervalPercent: null, name: 'p99' },
  ];
  const changeNs = ({ beforeNs, afterNs }: PartChange): number => afterNs - beforeNs;
  const moved = parts.filter((part) => Math.abs(changeNs(part)) > SHOWN_SHARE * mean.beforeNs);
  return [
    table(title, rows, Infinity, [
      ...CHANGE_COLUMNS,
      { title: 'Latency', cell: (row) => row.name, kind: 'text' },
    ]),
    table(
      `What makes up the ${signedTime(mean.afterNs - mean.beforeNs)} of the mean step`,
      moved,
      limit,
      [
        { title: 'Before', cell: (p) => duration(p.beforeNs) },
        { title: 'After', cell: (p) => duration(p.afterNs) },
        { title: 'Change', cell: (p) => signedTime(changeNs(p)) },
        { title: '', cell: (p) => direction(p.intervalNs), kind: 'text' },
        { title: 'Kind', cell: (p) => p.kind, kind: 'text', optional: 1 },
        {
          title: 'Part',
          cell: (p) => (p.site ? `${p.name} from ${p.site}` : p.name),
          kind: 'name',
        },
      ],
      'A call counts while no kernel of the step ran. A change with no word beside it may be noise.',
    ),
  ];
}

function totalTable({ totals }: Diff, limit: number): Table {
  const perStep = totals.filter((total) => total.perStep).length;
  const mixed = perStep > 0 && perStep < totals.length;
  return table(
    perStep > 0 && !mixed ? 'Total kernel time per step' : 'Total kernel time',
    totals.map((total) => ({ ...total, ...total.compared })),
    limit,
    [
      ...CHANGE_COLUMNS,
      { title: 'Source', cell: (t) => t.source, kind: 'text' },
      { title: 'Of', cell: (t) => (t.perStep ? 'a step' : 'the run'), kind: 'text', when: mixed },
    ],
  );
}

export function diffText(
  diff: Diff,
  width: number,
  limit: number,
  names: NameOptions = {},
): string {
  const { steps, kernels, added, vanished, notes, check } = diff;
  const parts = steps?.latency?.parts.filter(({ kind }) => kind === 'kernel') ?? [];
  const named = [...kernels, ...added, ...vanished, ...parts];
  const tables = [
    ...(steps?.latency ? latencyTables(stepsTitle(steps), steps.latency, limit) : []),
    totalTable(diff, limit),
    ...kernelTables(diff, limit),
  ].map(tableNamer(named, names));
  const shown = shortNames(
    named.map(({ name }) => name),
    names,
  );
  const shorten = (failure: string): string =>
    failure.replace(/(?<=^the (?:median|mean) of ).*(?= rose by )/s, shown);
  return joinBlocks([
    problemLines(diff.before.problems, width, 'capture from before'),
    problemLines(diff.after.problems, width, 'capture from after'),
    notes.flatMap(({ message }) => paragraph(message, width)),
    kernels.length === 0 ? ['No kernel was timed the same way in both captures.'] : [],
    steps && !steps.latency ? paragraph(stepsTitle(steps), width) : [],
    ...tables.map((rows) => tableLines(rows, width)),
    check
      ? checkLines(diff, { ...check, failures: check.failures.map(shorten) }, width, limit)
      : [],
  ]);
}

function checkLines(
  { steps, totals, kernels }: Diff,
  { failAbove, passed, failures }: NonNullable<Diff['check']>,
  width: number,
  limit: number,
): string[] {
  const flag = `--fail-above ${failAbove}`;
  if (!passed) {
    const more = failures.length - limit;
    return [
      `FAILED ${flag}`,
      ...failures.slice(0, limit).flatMap((text) => paragraph(text, width, '  ')),
      ...(more > 0 ? [`  … and ${integer(more)} more`] : []),
    ];
  }
  const judged: Change[] = [
    ...(steps?.latency?.checked ? [steps.latency.p50] : []),
    ...totals,
    ...kernels.filter((kernel) => kernel.checked),
  ];
  const blind = judged.filter((change) => !change.intervalPercent).length;
  const caveat = blind > 0 ? `, but ${blind} of ${judged.length} had too few runs to judge` : '';
  return paragraph(`Passed ${flag}: no slowdown beyond it is proven${caveat}.`, width);
}
