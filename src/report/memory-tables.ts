// The tables of leaks and of memory.
import type { MemoryPlace } from '../analysis/memory-sites.js';
import type { Summary } from '../analysis/summary.js';
import { textKey } from '../base/text-key.js';
import { deviceColumn, varies } from './columns.js';
import { table, type Column, type Table } from './table.js';
import { bytes, duration, integer, ordinal } from '../base/units.js';

/** What a row of `memoryBySite` or of `leaks` is called. */
export const siteLabel = ({ site, runtime }: MemoryPlace & { runtime?: boolean }): string =>
  site ?? (runtime ? "(the runtime's own)" : '(no stack)');

function placeColumns(summary: Summary, rows: MemoryPlace[]): Column<MemoryPlace>[] {
  const places = rows.map((row) => [row.host, row.device, row.pid, row.memory, siteLabel(row)]);
  const needsKind = new Set(places.map((place) => textKey(place.join()))).size < rows.length;
  return [
    {
      title: 'Pid',
      cell: (row) => ordinal(row.pid),
      when: varies(summary.memoryBySite, (row) => row.pid),
    },
    deviceColumn(summary),
    {
      title: 'Memory',
      cell: (row) => row.memory,
      kind: 'text',
      when: rows.some(({ memory }) => memory !== 'device'),
    },
    {
      title: 'Kind',
      cell: (row) => row.kind,
      kind: 'text',
      when: needsKind,
      optional: 1,
    },
  ];
}

export function memoryTables(summary: Summary, limit: number): Table[] {
  const { memory, memoryBySite, leaks } = summary;
  const sites = memoryBySite.some(({ site, runtime }) => site !== null || runtime)
    ? memoryBySite
    : [];
  return [
    table('Leaks', leaks, limit, [
      ...placeColumns(summary, leaks),
      { title: 'Grew by', cell: (leak) => bytes(leak.bytes) },
      { title: 'Allocations', cell: (leak) => integer(leak.count) },
      { title: 'Rate', cell: (leak) => `${bytes(leak.bytesPerSecond)}/s` },
      { title: 'From', cell: (leak) => duration(leak.firstNs), optional: 2 },
      {
        title: 'Site',
        cell: (leak) => leak.stack.slice(0, 3).join(' from ') || siteLabel(leak),
        kind: 'name',
      },
    ]),
    table('Memory', memory, limit, [
      deviceColumn(summary),
      { title: 'Kind', cell: (m) => m.kind, kind: 'text' },
      {
        title: 'Peak',
        cell: (m) =>
          `${m.exact && m.totalLiveBytes === m.liveBytes ? '' : '~'}${bytes(m.peakBytes)}`,
      },
      { title: 'At', cell: (m) => duration(m.peakNs) },
      { title: 'Allocations', cell: (m) => integer(m.allocations) },
      { title: 'Frees', cell: (m) => integer(m.frees), optional: 1 },
      { title: 'Live at end', cell: (m) => bytes(m.totalLiveBytes) },
    ]),
    table('Memory by site', sites, limit, [
      ...placeColumns(summary, sites),
      { title: 'Peak', cell: (m) => bytes(m.peakBytes) },
      { title: 'Live at end', cell: (m) => bytes(m.liveBytes) },
      { title: 'Allocations', cell: (m) => integer(m.allocations), optional: 2 },
      { title: 'Site', cell: siteLabel, kind: 'name' },
    ]),
  ];
}
