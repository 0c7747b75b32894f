// Columns that many tables have.
import type { DevicePlace } from '../analysis/by-device.js';
import type { Summary } from '../analysis/summary.js';
import { ordinal } from '../base/units.js';
import type { Column } from './table.js';

export const varies = <T>(rows: readonly T[], key: (row: T) => unknown): boolean =>
  new Set(rows.map(key)).size > 1;

/** Names a device, with its host if there are several. */
export const deviceLabel = ({ sessions }: Summary, { host, device }: DevicePlace): string =>
  varies(sessions, (session) => session.host) ? `${host}:${ordinal(device)}` : ordinal(device);

export const deviceColumn = (summary: Summary): Column<DevicePlace> => ({
  title: 'Device',
  cell: (row) => deviceLabel(summary, row),
});

interface Sourced {
  source: string | null;
}

/** The timing source, shown only if `rows` have more than one. */
export function sourceColumn(rows: readonly Sourced[]): Column<Sourced> {
  const when = varies(rows, (row) => row.source);
  return { title: 'Source', cell: (row) => row.source ?? '-', kind: 'text', when };
}
