// The tables of `halprof diff` that list kernels.
import {
  SHAPES_LISTED,
  type Diff,
  type KernelChange,
  type ShapeChange,
  type Times,
} from '../analysis/diff/result.js';
import type { Change } from '../analysis/diff/estimates.js';
import { duration, integer, percent } from '../base/units.js';
import { shapeKey } from '../model/launch-shapes.js';
import { shapeText } from './kernel-parts.js';
import { table, type Column, type Table } from './table.js';

const SHAPES_SHOWN = 4;

export const signed = (value: number): string =>
  `${value <= -0.05 ? '-' : '+'}${Math.abs(value).toFixed(Math.abs(value) < 100 ? 1 : 0)}%`;

export function direction(interval: [number, number] | null): string {
  if (!interval) return '';
  return interval[0] > 0 ? 'slower' : interval[1] < 0 ? 'faster' : '';
}

export type ChangeRow = Change & { [Key in keyof Times]: number | null };

export const CHANGE_COLUMNS: Column<ChangeRow>[] = [
  { title: 'Before', cell: (c) => duration(c.beforeNs) },
  { title: 'After', cell: (c) => duration(c.afterNs) },
  { title: 'Change', cell: (c) => (c.changePercent === null ? '-' : signed(c.changePercent)) },
  {
    title: 'Interval',
    cell: (c) =>
      c.intervalPercent?.map(signed).join(' to ') ??
      (c.changePercent === null ? '-' : 'too few runs'),
  },
  { title: '', cell: (c) => direction(c.intervalPercent), kind: 'text' },
];

interface KernelRow extends ChangeRow {
  name: string;
  source: string;
  share: number;
  counts: number[];
}

function shapeLabel({ before, after }: ShapeChange, { shapes }: KernelChange): string {
  const among = shapes.flatMap((shape) => [shape.before ?? [], shape.after ?? []].flat());
  const [was, is] = [before, after].map(
    (s) => s && (s.grid ? shapeText(s, among) : 'other shapes'),
  );
  if (!was || !is) return is ? `${is}, new` : `${was}, vanished`;
  return was === is ? is : `${was} → ${is.replace(/^grid /, '')}`;
}

const isRetuned = ({ before, after }: ShapeChange): boolean =>
  !!before?.grid && !!after?.grid && shapeKey(before) !== shapeKey(after);

const isNews = (shape: ShapeChange): boolean =>
  !shape.before || !shape.after || direction(shape.intervalPercent) !== '';

function comparedNs(shape: ShapeChange, side: 'before' | 'after'): number | null {
  const figures = shape[side];
  return figures && (shape.statistic === 'mean' ? figures.totalNs / figures.count : figures.p50Ns);
}

/** The shapes that changed most, if the kernel matters and they say more than its own row does. */
function shapeRows(kernel: KernelChange): KernelRow[] {
  const { shapes, source, checked } = kernel;
  if (!checked || !(shapes.some(isRetuned) || (shapes.length > 1 && shapes.some(isNews))))
    return [];
  const effect = ({ before, changePercent }: ShapeChange): number =>
    changePercent === null ? -1 : Math.abs(changePercent) * (before?.share ?? 0);
  const shown = shapes.toSorted((a, b) => effect(b) - effect(a)).slice(0, SHAPES_SHOWN);
  return shown.map((shape, i) => ({
    ...shape,
    beforeNs: comparedNs(shape, 'before'),
    afterNs: comparedNs(shape, 'after'),
    name: `${i < shapes.length - 1 ? '├' : '└'} ${shapeLabel(shape, kernel)}`,
    source,
    share: shape.after?.share ?? 0,
    counts: [shape.before?.count ?? 0, shape.after?.count ?? 0],
  }));
}

function kernelRows(kernel: KernelChange): KernelRow[] {
  const { compared, shapes } = kernel;
  if (!compared) return [];
  // The kernel's own figures include warm-up, and its shapes' do not.
  const listed = shapes.length < SHAPES_LISTED;
  const sum = (side: 'before' | 'after', key: 'count' | 'share'): number =>
    listed ? shapes.reduce((all, shape) => all + (shape[side]?.[key] ?? 0), 0) : kernel[side][key];
  const [share, counts] = [sum('after', 'share'), [sum('before', 'count'), sum('after', 'count')]];
  return [{ ...kernel, ...compared, share, counts }, ...shapeRows(kernel)];
}

export function kernelTables(
  { kernels, added, vanished, confidence }: Diff,
  limit: number,
): Table[] {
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
  const compared = kernels.filter((kernel) => kernel.compared);
  const medians = table(
    'Median of each kernel, shape for shape, by effect on the total',
    compared.slice(0, limit).flatMap(kernelRows),
    Infinity,
    [
      ...CHANGE_COLUMNS,
      { title: 'Share', cell: (k) => percent(k.share), optional: 2 },
      {
        title: 'Count',
        cell: (k) => [...new Set(k.counts)].map(integer).join(' to '),
        optional: 1,
      },
      ...named,
    ],
    `Intervals hold together with ${100 * confidence}% confidence. They allow for noise ` +
      'within each capture, not for what differs from one run to the next.',
  );
  return [
    { ...medians, omitted: Math.max(0, compared.length - limit) },
    unmatched('New kernels', added),
    unmatched('Vanished kernels', vanished),
  ];
}
