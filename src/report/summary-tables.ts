// A summary as sentences and tables, for the terminal and the HTML report alike.
import { median } from '../base/median.js';
import { textKey } from '../base/text-key.js';
import type { BusySummary, DeviceSummary } from '../analysis/activity.js';
import type { KernelSummary } from '../analysis/kernels.js';
import type { Summary } from '../analysis/summary.js';
import { counted } from '../model/problems.js';
import { TIMING_SOURCES } from '../model/symbols.js';
import { callsTable, idleTables, overlapTable, ranksTable, slowestStepsTable } from './answers.js';
import { deviceColumn, deviceLabel, sourceColumn, varies } from './columns.js';
import { collectionText, counterTables, resourcesTable } from './counter-tables.js';
import { launchTimingText } from './launch-timing-text.js';
import { streamTables } from './stream-tables.js';
import { memoryTables } from './memory-tables.js';
import { table, type Column, type Table } from './table.js';
import { bandwidth, bytes, duration, integer, measure, ordinal, percent } from '../base/units.js';

/** What was recorded, and what became of the dispatches. */
export function overview(summary: Summary): string[] {
  const { sessions, dispatches, clockUncertaintyNs } = summary;
  const processes = summary.processes.filter(({ kernelTime }) => kernelTime.length > 0);
  const hosts = [...new Set(sessions.map(({ host }) => host).filter(Boolean))];
  const [only] = sessions.length === 1 ? sessions : [];
  const scope = [
    counted(sessions.length, 'session'),
    processes.length > 1 && `${processes.length} processes with kernels`,
    only?.durationNs && duration(only.durationNs),
    hosts.length > 1 ? counted(hosts.length, 'host') : hosts.length > 0 && `on ${hosts[0]}`,
    only?.startedAt?.replace(/\.\d+Z$/, 'Z'),
  ];
  const tally = (counts: object): string =>
    Object.entries(counts as Record<string, number | null>)
      .flatMap(([name, count]) => (count ? `${integer(count)} ${name}` : []))
      .join(', ');
  const events = Object.entries(summary.records).filter(([type]) =>
    /-(events|samples|calls)$/.test(type),
  );
  const facts = [
    ['Capture', scope.filter(Boolean).join(', ')],
    ['Dispatches', tally(dispatches)],
    ['Invalid times, left out of statistics', tally(summary.invalidDispatches)],
    ['Launch timer', summary.launchTiming && launchTimingText(summary.launchTiming)],
    ['Counted and traced', collectionText(summary)],
    ['Records', tally(Object.fromEntries(events)) || 'no events'],
    ['Clock', clockUncertaintyNs && `device times are within ±${duration(clockUncertaintyNs)}`],
  ] as const;
  return facts.flatMap(([title, text]) => (text ? `${title}: ${text}` : []));
}

export function unfinishedTable({ unfinished }: Summary, limit: number): Table {
  return table('Unfinished dispatches', unfinished, limit, [
    { title: 'Pid', cell: (d) => ordinal(d.pid) },
    { title: 'Device', cell: (d) => ordinal(d.device) },
    { title: 'Queue', cell: (d) => ordinal(d.queue) },
    { title: 'Kernel', cell: (d) => d.name, kind: 'name' },
  ]);
}

/**
 * Compares each group with the median one, and names the kernel that explains most of any excess.
 */
export function groupTable(summary: Summary, limit: number): Table {
  const groups = summary.groups ?? [];
  const rows = TIMING_SOURCES.flatMap((source) => {
    const peers = groups.flatMap((group) => {
      const kernels = group.kernels.filter((kernel) => kernel.source === source);
      const totals = new Map(kernels.map(({ symbol, totalNs }) => [textKey(symbol), totalNs]));
      const sum = (key: 'totalNs' | 'count'): number => kernels.reduce((n, k) => n + k[key], 0);
      const [totalNs, count] = [sum('totalNs'), sum('count')];
      return kernels.length > 0 ? { ...group, source, kernels, totals, totalNs, count } : [];
    });
    const usualNs = median(peers.map(({ totalNs }) => totalNs));
    const symbols = new Set(peers.flatMap(({ totals }) => [...totals.keys()]));
    const usual = new Map(
      [...symbols].map((s) => [s, median(peers.map(({ totals }) => totals.get(s) ?? 0))]),
    );
    const excess = (k: KernelSummary): number => k.totalNs - (usual.get(textKey(k.symbol)) ?? 0);
    return peers
      .sort((a, b) => b.totalNs - a.totalNs)
      .map((peer) => {
        const [worst] = peer.kernels.sort((a, b) => excess(b) - excess(a));
        const cause = peer.totalNs > usualNs ? worst : undefined;
        const excessNs = cause ? excess(cause) : null;
        return { ...peer, ratio: peer.totalNs / usualNs, cause, excessNs };
      });
  });
  const byProcess = groups.some((group) => group.session !== null);
  return table(`Kernel time by ${byProcess ? 'process' : 'device'}`, rows, limit, [
    { title: 'Device', cell: (g) => deviceLabel(summary, g), when: !byProcess },
    {
      title: 'Host',
      cell: (g) => g.host,
      kind: 'name',
      when: byProcess && varies(rows, (g) => g.host),
    },
    { title: 'Session', cell: (g) => ordinal(g.session), when: varies(rows, (g) => g.session) },
    { title: 'Rank', cell: (g) => ordinal(g.rank), when: rows.some((g) => g.rank !== null) },
    { title: 'Pid', cell: (g) => ordinal(g.pid), when: byProcess },
    { title: 'Name', cell: (g) => g.name, kind: 'name', optional: 1 },
    sourceColumn(rows),
    { title: 'Count', cell: (g) => integer(g.count) },
    { title: 'Total', cell: (g) => duration(g.totalNs) },
    {
      title: 'To median',
      cell: (g) => (Number.isFinite(g.ratio) ? `${g.ratio.toFixed(2)}×` : '-'),
    },
    { title: 'Most excess', cell: (g) => duration(g.excessNs) },
    { title: 'In kernel', cell: (g) => g.cause?.name ?? '', kind: 'name' },
  ]);
}

function busyTables(summary: Summary, limit: number): Table[] {
  const { devices } = summary;
  const queues = devices.flatMap((device) =>
    device.queues.map((queue) => ({ ...device, ...queue })),
  );
  const place: Column<DeviceSummary>[] = [deviceColumn(summary), sourceColumn(devices)];
  const times: Column<BusySummary>[] = [
    { title: 'Kernels', cell: (t) => integer(t.count) },
    { title: 'Busy', cell: (t) => `${t.exact ? '' : '~'}${duration(t.busyNs)}` },
    { title: 'Span', cell: (t) => duration(t.spanNs) },
    { title: 'Busy %', cell: (t) => (t.spanNs > 0 ? percent(t.busyNs / t.spanNs) : '-') },
    { title: 'Gaps', cell: (t) => integer(t.gaps), optional: 1 },
  ];
  const note = (rows: BusySummary[]): string | undefined =>
    rows.every((row) => row.exact) ? undefined : '~ is an estimate: events came far out of order.';
  const model = (d: DeviceSummary): string =>
    [...new Set([d.name, d.gfxTarget, d.pciAddress])].filter(Boolean).join(' ');
  const latency = queues.some((q) => q.latency);
  const nameColumn: Column<DeviceSummary> = { title: 'Name', cell: model, kind: 'name' };
  return [
    table('Devices', devices, limit, [...place, ...times, nameColumn], note(devices)),
    table(
      latency ? 'Queues, with the wait from submission to start' : 'Queues',
      queues,
      limit,
      [
        ...place,
        {
          title: 'Session',
          cell: (q) => ordinal(q.session),
          when: varies(queues, (q) => q.session),
        },
        { title: 'Pid', cell: (q) => ordinal(q.pid), when: varies(queues, (q) => q.pid) },
        { title: 'Queue', cell: (q) => ordinal(q.queue) },
        ...times,
        { title: 'Wait p50', cell: (q) => duration(q.latency?.p50Ns ?? null), when: latency },
        { title: 'Wait p99', cell: (q) => duration(q.latency?.p99Ns ?? null), when: latency },
      ],
      note(queues),
    ),
  ];
}

/** The tables that follow the kernels. */
export function detailTables(summary: Summary, limit: number): Table[] {
  const { ranges, copies, metrics } = summary;
  const device = deviceColumn(summary);
  const measures = <Key extends string>(
    ...keys: Key[]
  ): Column<Record<Key, number> & { unit: string }>[] =>
    keys.map((key) => ({
      title: key[0].toUpperCase() + key.slice(1),
      cell: (row) => measure(row[key], row.unit),
    }));
  const sourced = ranges.filter((range) => range.source);
  return [
    ...counterTables(summary, limit),
    resourcesTable(summary, limit),
    slowestStepsTable(summary, limit),
    ...idleTables(summary, limit),
    ranksTable(summary, limit),
    overlapTable(summary, limit),
    callsTable(summary, limit),
    ...busyTables(summary, limit),
    ...streamTables(summary, limit),
    table('Ranges', ranges, limit, [
      { title: 'Kernel time', cell: (r) => duration(r.totalNs) },
      { title: 'Self', cell: (r) => duration(r.selfNs) },
      { title: 'Kernels', cell: (r) => integer(r.kernels) },
      sourceColumn(sourced),
      { title: 'Count', cell: (r) => integer(r.count) },
      { title: 'Open', cell: (r) => duration(r.openNs) },
      { title: 'p50', cell: (r) => duration(r.p50Ns) },
      { title: 'p99', cell: (r) => duration(r.p99Ns), optional: 1 },
      { title: 'Range', cell: (r) => r.name, kind: 'name' },
    ]),
    table('Copies', copies, limit, [
      device,
      { title: 'Type', cell: (c) => c.type, kind: 'text' },
      {
        title: 'Direction',
        cell: (c) => c.direction ?? '-',
        kind: 'text',
        when: copies.some((c) => c.direction),
      },
      { title: 'Timed on', cell: (c) => c.source, kind: 'text' },
      { title: 'Count', cell: (c) => integer(c.count) },
      { title: 'Untimed', cell: (c) => integer(c.untimed), when: copies.some((c) => c.untimed) },
      { title: 'Unsized', cell: (c) => integer(c.unsized), when: copies.some((c) => c.unsized) },
      { title: 'Bytes', cell: (c) => (c.unsized === c.count ? '-' : bytes(c.bytes)) },
      { title: 'Total', cell: (c) => duration(c.totalNs) },
      { title: 'Bandwidth', cell: (c) => bandwidth(c.bytesPerSecond) },
    ]),
    ...memoryTables(summary, limit),
    table('Device metrics', metrics, 4 * limit, [
      device,
      { title: 'Samples', cell: (m) => integer(m.samples) },
      ...measures('min', 'mean', 'max', 'last'),
      { title: 'Metric', cell: (m) => m.name, kind: 'name' },
    ]),
  ];
}
