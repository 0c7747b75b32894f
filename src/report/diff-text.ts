import type { Diff } from '../analysis/diff/diff.js';
import type { Change } from '../analysis/diff/estimates.js';
import type { NameOptions } from '../base/short-name.js';
import { tableNamer } from './kernel-names.js';
import { problemLines } from './summary-text.js';
import { table, type Column, type Table } from './table.js';
import { joinBlocks, paragraph, tableLines } from './terminal.js';
import { duration, integer, percent } from '../base/units.js';

const signed = (value: number): string =>
  `${value <= -0.05 ? '-' : '+'}${Math.abs(value).toFixed(Math.abs(value) < 100 ? 1 : 0)}%`;

function direction({ intervalPercent }: Change): string {
  if (!intervalPercent) return '';
  return intervalPercent[0] > 0 ? 'slower' : intervalPercent[1] < 0 ? 'faster' : '';
}

const CHANGE: Column<Change>[] = [
  { title: 'Change', cell: (c) => (c.changePercent === null ? '-' : signed(c.changePercent)) },
  { title: 'Interval', cell: (c) => c.intervalPercent?.map(signed).join(' to ') ?? 'too few runs' },
  { title: '', cell: direction, kind: 'text' },
];

/** What `halprof diff` prints. */
export function diffText(
  diff: Diff,
  width: number,
  limit: number,
  names: NameOptions = {},
): string {
  const { totals, kernels, added, vanished, check } = diff;
  const mixed = new Set([...kernels, ...added, ...vanished].map((k) => k.source)).size > 1;
  const named: Column<{ name: string; source: string }>[] = [
    { title: 'Source', cell: (k) => k.source, kind: 'text', when: mixed },
    { title: 'Kernel', cell: (k) => k.name, kind: 'name' },
  ];
  const unmatched = (title: string, rows: Diff['added']): Table =>
    table(title, rows, limit, [
      { title: 'Total', cell: (k) => duration(k.totalNs) },
      { title: 'Share', cell: (k) => percent(k.share) },
      { title: 'Count', cell: (k) => integer(k.count) },
      { title: 'p50', cell: (k) => duration(k.p50Ns) },
      ...named,
    ]);
  const counts = ({ before, after }: Diff['kernels'][number]): string =>
    [...new Set([before.count, after.count])].map(integer).join(' to ');
  const tables = [
    table('Total kernel time', totals, limit, [
      { title: 'Before', cell: (t) => duration(t.beforeNs) },
      { title: 'After', cell: (t) => duration(t.afterNs) },
      ...CHANGE,
      { title: 'Source', cell: (t) => t.source, kind: 'text' },
    ]),
    table(
      'Median of each kernel, by effect on the total',
      kernels,
      limit,
      [
        { title: 'Before', cell: (k) => duration(k.before.p50Ns) },
        { title: 'After', cell: (k) => duration(k.after.p50Ns) },
        ...CHANGE,
        { title: 'Share', cell: (k) => percent(k.after.share), optional: 2 },
        { title: 'Count', cell: counts, optional: 1 },
        ...named,
      ],
      `Intervals hold together with ${100 * diff.confidence}% confidence. They allow for noise ` +
        'within each capture, not for what differs from one run to the next.',
    ),
    unmatched('New kernels', added),
    unmatched('Vanished kernels', vanished),
  ].map(tableNamer([...kernels, ...added, ...vanished], names));
  return joinBlocks([
    problemLines(diff.before.problems, width, 'capture from before'),
    problemLines(diff.after.problems, width, 'capture from after'),
    kernels.length === 0 ? ['No kernel was timed the same way in both captures.'] : [],
    ...tables.map((rows) => tableLines(rows, width)),
    check ? checkLines(diff, check, width) : [],
  ]);
}

function checkLines(diff: Diff, check: NonNullable<Diff['check']>, width: number): string[] {
  const limit = `--fail-above ${check.failAbove}`;
  if (!check.passed) {
    return [`FAILED ${limit}`, ...check.failures.flatMap((text) => paragraph(text, width, '  '))];
  }
  const judged: Change[] = [...diff.totals, ...diff.kernels.filter((kernel) => kernel.checked)];
  const blind = judged.filter((change) => !change.intervalPercent).length;
  const caveat = blind > 0 ? `, but ${blind} of ${judged.length} had too few runs to judge` : '';
  return paragraph(`Passed ${limit}: no slowdown beyond it is proven${caveat}.`, width);
}
