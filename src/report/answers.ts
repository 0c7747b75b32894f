// The sentences and tables that say why a program was slow.
import type { IdleSummary, LongIdleSummary } from '../analysis/idle/idle.js';
import type { StepsSummary } from '../analysis/steps/steps.js';
import type { Summary } from '../analysis/summary.js';
import { shortNames } from '../base/short-name.js';
import { duration, integer, ordinal, percent } from '../base/units.js';
import { deviceColumn, sourceColumn, varies } from './columns.js';
import { kernelParts } from './kernel-parts.js';
import { table, type Column, type Table } from './table.js';

const LONGEST_GAPS = 5;

const BASES: Record<StepsSummary['basis'], (name: string) => string> = {
  named: (name) => `the ranges ${name}`,
  marked: (name) => `${name}, which the program marks as steps`,
  range: (name) => `the range ${name}, the outermost that repeats`,
  pattern: (name) => `a pattern of ${name} that repeats`,
};

function stepsSentence(steps: StepsSummary): string {
  const { count, warmUp, basis, name, p50Ns, p99Ns, maxNs, intervalNs } = steps;
  const what = `Steps: ${integer(count)} of ${BASES[basis](name)}`;
  if (p50Ns === null) return `${what}. All are warm-up: each loads code.`;
  const times = `p50 ${duration(p50Ns)}, p99 ${duration(p99Ns)}, max ${duration(maxNs)}`;
  const overlap =
    intervalNs !== null && intervalNs < 0.8 * p50Ns
      ? ` They overlap, and one ends every ${duration(intervalNs)}.`
      : '';
  return `${what}; ${times}${warmUp > 0 ? `, leaving out ${integer(warmUp)} of warm-up` : ''}.${overlap}`;
}

/** Which launches of the top kernel take its time, if they differ. */
function shapeSentence({ kernels }: Summary): string[] {
  const top = kernels.reduce((a, b) => (b.totalNs > a.totalNs ? b : a), kernels[0]);
  const part = kernels.length > 0 && top.shapes.length > 1 ? kernelParts(top).at(0) : undefined;
  if (!part) return [];
  const name = shortNames(kernels.map((kernel) => kernel.name))(top.name);
  const ofTime = percent(part.totalNs / top.totalNs);
  const launches = `${integer(part.count)} of its ${integer(top.count)} launches`;
  return [`Top kernel: ${name}. ${ofTime} of its time is in ${part.label}, ${launches}.`];
}

function communicationSentence({ overlap }: Summary): string[] {
  const total = (key: 'communicationNs' | 'exposedCommunicationNs'): number =>
    overlap.reduce((ns, row) => ns + row[key], 0);
  const ns = total('communicationNs');
  const hidden = percent(1 - total('exposedCommunicationNs') / ns);
  return ns > 0 ? [`Communication: ${duration(ns)}, ${hidden} of it hidden behind compute.`] : [];
}

/** The sentences that follow the findings: steps, the top kernel and communication. */
export const headlines = (summary: Summary): string[] => [
  ...(summary.steps ? [stepsSentence(summary.steps)] : []),
  ...shapeSentence(summary),
  ...communicationSentence(summary),
];

export function slowestStepsTable({ steps }: Summary, limit: number): Table {
  const rows = steps && steps.slowest.length > 1 ? steps.slowest : [];
  const ranked = rows.some((step) => step.rank !== null);
  return table('Slowest steps, with what exceeds the median step most', rows, limit, [
    { title: 'Rank', cell: (step) => ordinal(step.rank), when: ranked },
    {
      title: 'Pid',
      cell: (step) => ordinal(step.pid),
      when: !ranked && varies(rows, (s) => s.pid),
    },
    { title: 'Step', cell: (step) => ordinal(step.index) },
    { title: 'At', cell: (step) => duration(step.startNs), optional: 1 },
    { title: 'Took', cell: (step) => duration(step.wallNs) },
    { title: 'Busy', cell: (step) => duration(step.busyNs) },
    { title: 'Excess', cell: (step) => duration(step.excess.at(0)?.ns ?? null) },
    { title: 'In', cell: (step) => step.excess.at(0)?.name ?? '', kind: 'name' },
  ]);
}

function reasonColumns<Row extends IdleSummary | LongIdleSummary>(rows: Row[]): Column<Row>[] {
  const text = (title: string, key: 'call' | 'site' | 'range'): Column<Row> => {
    return {
      title,
      cell: (row) => row[key] ?? '',
      kind: 'name',
      when: rows.some((row) => row[key]),
    };
  };
  return [
    { title: 'Cause', cell: (row) => row.cause, kind: 'text' },
    text('Call', 'call'),
    text('Site', 'site'),
    text('Range', 'range'),
  ];
}

/** Of a device's warm-up, only each cause's total is worth a row. */
function byCauseAlone(rows: IdleSummary[]): IdleSummary[] {
  const totals = new Map<string, IdleSummary>();
  for (const row of rows) {
    const key = JSON.stringify([row.host, row.device, row.source, row.cause]);
    const totalNs = row.totalNs + (totals.get(key)?.totalNs ?? 0);
    totals.set(key, { ...row, call: null, site: null, range: null, totalNs });
  }
  return [...totals.values()];
}

export function idleTables(summary: Summary, limit: number): Table[] {
  const { idle, longestIdle, devices } = summary;
  const place = [{ ...deviceColumn(summary), when: devices.length > 1 }, sourceColumn(devices)];
  const byTime = (a: IdleSummary, b: IdleSummary): number => b.totalNs - a.totalNs;
  const steady = idle.filter((row) => !row.warmUp).sort(byTime);
  const warmUp = byCauseAlone(idle.filter((row) => row.warmUp)).sort(byTime);
  const gaps = longestIdle.filter((gap) => !gap.warmUp).slice(0, LONGEST_GAPS);
  const after = warmUp.length > 0 ? ', after warm-up' : '';
  const total: Column<IdleSummary> = { title: 'Idle', cell: (row) => duration(row.totalNs) };
  return [
    table(`Idle time by cause${after}`, steady, limit, [
      ...place,
      total,
      { title: 'Gaps', cell: (row) => integer(row.count) },
      ...reasonColumns(steady),
    ]),
    table(`Longest gaps${after}`, gaps, limit, [
      ...place,
      { title: 'Idle', cell: (gap) => duration(gap.durationNs) },
      { title: 'At', cell: (gap) => duration(gap.startNs) },
      ...reasonColumns(gaps),
      { title: 'Until', cell: (gap) => gap.after, kind: 'name', optional: 1 },
    ]),
    table('Idle time in warm-up', warmUp, limit, [...place, total, ...reasonColumns(warmUp)]),
  ];
}

export function overlapTable(summary: Summary, limit: number): Table {
  const rows = summary.overlap.filter((row) => row.communicationNs + row.copyNs > 0);
  const communicates = rows.some((row) => row.communicationNs > 0);
  const copies = rows.some((row) => row.copyNs > 0);
  const note = 'Exposed time is that which no compute hides.';
  const columns: Column<(typeof rows)[number]>[] = [
    deviceColumn(summary),
    sourceColumn(rows),
    { title: 'Compute', cell: (row) => duration(row.computeNs) },
    { title: 'Communication', cell: (row) => duration(row.communicationNs), when: communicates },
    { title: 'Exposed', cell: (row) => duration(row.exposedCommunicationNs), when: communicates },
    { title: 'Copies', cell: (row) => duration(row.copyNs), when: copies },
    { title: 'Exposed copies', cell: (row) => duration(row.exposedCopyNs), when: copies },
  ];
  return table('Compute, communication and copies', rows, limit, columns, note);
}

export function ranksTable({ ranks }: Summary, limit: number): Table {
  const rows = ranks.length > 1 ? ranks.toSorted((a, b) => b.computeNs - a.computeNs) : [];
  const stepped = rows.some((row) => row.steps > 0);
  return table('Ranks', rows, limit, [
    { title: 'Rank', cell: (row) => ordinal(row.rank) },
    { title: 'Compute', cell: (row) => duration(row.computeNs) },
    { title: 'Communication', cell: (row) => duration(row.communicationNs) },
    { title: 'Steps', cell: (row) => integer(row.steps), when: stepped },
    { title: 'Step p50', cell: (row) => duration(row.stepP50Ns), when: stepped },
    { title: 'Host', cell: (row) => row.host, kind: 'name', when: varies(rows, (row) => row.host) },
  ]);
}

export function callsTable({ calls }: Summary, limit: number): Table {
  return table('Runtime calls', calls, limit, [
    { title: 'Total', cell: (call) => duration(call.totalNs) },
    { title: 'Count', cell: (call) => integer(call.count) },
    { title: 'Failed', cell: (call) => integer(call.failed), when: calls.some((c) => c.failed) },
    { title: 'p50', cell: (call) => duration(call.p50Ns) },
    { title: 'p99', cell: (call) => duration(call.p99Ns) },
    { title: 'Max', cell: (call) => duration(call.maxNs), optional: 1 },
    { title: 'Call', cell: (call) => call.name, kind: 'name' },
  ]);
}
