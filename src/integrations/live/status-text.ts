// The screen of `halprof top`.
import { bytes, duration, integer, ordinal, percent } from '../../base/units.js';
import { counted } from '../../model/problems.js';
import { fitNames } from '../../report/fit-names.js';
import { printable } from '../../report/printable.js';
import { table } from '../../report/table.js';
import { paragraph, tableLines } from '../../report/terminal.js';
import type { RecorderStatus, SessionStatus } from './status.js';

const BAR_CELLS = 20;
/** Flushes come four times a second. */
const STALE_NS = 3e9;
const LONG_KERNEL_NS = 1e9;
/** On a low screen, sentences give way before the kernels have fewer rows than this. */
const MIN_KERNELS = 3;
/** A command line is cut to fit one line, but to no fewer cells than this. */
const MIN_TITLE = 20;

function clock(ns: number): string {
  const seconds = Math.floor(ns / 1e9);
  const rest = [Math.floor(seconds / 60) % 60, seconds % 60];
  return [Math.floor(seconds / 3600), ...rest.map((n) => String(n).padStart(2, '0'))].join(':');
}

const lastOf = (ns: number): string => `last ${Math.max(1, Math.round(ns / 1e9))} s`;
const bar = (share: number): string =>
  '█'.repeat(Math.round(share * BAR_CELLS)).padEnd(BAR_CELLS, '·');

function heading(status: RecorderStatus, width: number): string[] {
  const { elapsedNs, processes = [], processCount = 0, dumps, file } = status;
  const totals = [
    `${integer(status.dispatches)} dispatches`,
    `${integer(status.droppedRecords)} dropped`,
    ...(dumps === null ? [] : [counted(dumps, 'dump')]),
  ].join(', ');
  if (elapsedNs === undefined)
    return [`Not recording: ${totals} so far.`, ...(file ? [`The latest file is ${file}`] : [])];
  const more =
    processCount > 1 ? `, and ${counted(processCount - 1, 'more process', 'more processes')}` : '';
  const [who = 'No program is at work.'] = processes.map(({ pid, title }) => {
    const rest = ` (pid ${ordinal(pid)})${more}`;
    return fitNames([printable(title)], Math.max(MIN_TITLE, width - rest.length))[0] + rest;
  });
  return [`Recording for ${clock(elapsedNs)}: ${totals}.`, who];
}

function deviceLines({ devices, memory, recentNs }: SessionStatus, width: number): string[] {
  const memoryOf = (device: number | null): string =>
    memory
      .filter((row) => row.device === device)
      .map(({ kind, liveBytes }) => `${bytes(liveBytes)}${kind === 'buffer' ? '' : ` ${kind}`}`)
      .join(', ');
  const withoutKernels = [...new Set(memory.map(({ device }) => device))].filter((device) =>
    devices.every((row) => row.device !== device),
  );
  const rows = [
    ...devices.map((row) => ({ device: row.device, work: row })),
    ...withoutKernels.map((device) => ({ device, work: undefined })),
  ];
  const mixed = devices.some(({ source }) => source !== 'dispatch');
  return tableLines(
    table(`Devices, ${lastOf(recentNs)}`, rows, Infinity, [
      { title: 'GPU', cell: ({ device }) => String(device ?? 'host') },
      { title: 'Source', cell: ({ work }) => work?.source ?? '', kind: 'text', when: mixed },
      { title: 'Busy', cell: ({ work }) => (work ? percent(work.busyShare) : '') },
      {
        title: '',
        cell: ({ work }) => (work ? bar(work.busyShare) : ''),
        kind: 'text',
        optional: 2,
      },
      { title: 'Kernels/s', cell: ({ work }) => (work ? integer(work.kernelsPerSecond) : '') },
      { title: 'Memory', cell: ({ device }) => memoryOf(device), when: memory.length > 0 },
      { title: 'Name', cell: ({ work }) => work?.name ?? '', kind: 'name', optional: 1 },
    ]),
    width,
  );
}

function stepsSentence({ steps, periodNs }: SessionStatus): string {
  if (!steps) return 'Steps: none found yet.';
  const { name, count, p50Ns, p99Ns, maxNs } = steps;
  const times = `; p50 ${duration(p50Ns)}, p99 ${duration(p99Ns)}, max ${duration(maxNs)}`;
  return `Steps, ${lastOf(periodNs)}: ${integer(count)} of ${name}${count > 0 ? times : ''}`;
}

/** Most urgent first. */
function warnings({ sinceFlushNs, oldestRunning, problems, findings }: SessionStatus): string[] {
  const stale = `These figures are ${duration(sinceFlushNs)} old: the recorder cannot write.`;
  const { name, pid = null, ageNs = 0 } = oldestRunning ?? {};
  const stuck = `${name} (pid ${ordinal(pid)}) has not finished after ${duration(ageNs)}.`;
  return [
    ...(sinceFlushNs > STALE_NS ? [stale] : []),
    ...(ageNs > LONG_KERNEL_NS ? [stuck] : []),
    ...[...problems.slice(-1), ...findings].map(({ code, message }) => `${code}: ${message}`),
  ];
}

function kernelLines({ kernels, recentNs }: SessionStatus, width: number, rows: number): string[] {
  const mixed = kernels.some(({ source }) => source !== kernels[0].source);
  return tableLines(
    table(`Kernels, ${lastOf(recentNs)}`, kernels.slice(0, rows), Infinity, [
      { title: 'Share', cell: (row) => percent(row.share) },
      { title: 'Total', cell: (row) => duration(row.totalNs), optional: 1 },
      { title: 'Count', cell: (row) => integer(row.count), optional: 3 },
      { title: 'p50', cell: (row) => duration(row.p50Ns) },
      { title: 'p99', cell: (row) => duration(row.p99Ns), optional: 2 },
      { title: 'Source', cell: (row) => row.source, kind: 'text', when: mixed },
      { title: 'Kernel', cell: (row) => row.name, kind: 'name' },
    ]),
    width,
  );
}

/** At most `height` lines. */
export function statusLines(status: RecorderStatus, width: number, height: number): string[] {
  const wrapped = (sentences: string[]): string[] =>
    sentences.flatMap((sentence) => paragraph(sentence, width));
  const spaced = (...blocks: string[][]): string[] =>
    blocks.flatMap((lines) => (lines.length > 0 ? ['', ...lines] : []));
  const lines = wrapped(heading(status, width));
  if (!status.recording) return lines.slice(0, height);
  const session = status as SessionStatus;
  lines.push(...spaced(deviceLines(session, width), wrapped([stepsSentence(session)])));

  // A blank line, a title and the names of the columns come before the kernels.
  const kernelRoom = (above: string[]): number => height - lines.length - spaced(above).length - 3;
  const all = warnings(session);
  let said = wrapped(all);
  for (let count = all.length - 1; count > 0 && kernelRoom(said) < MIN_KERNELS; count--)
    said = wrapped([...all.slice(0, count), `… and ${all.length - count} more`]);
  const kernels = kernelLines(session, width, Math.max(0, kernelRoom(said)));
  return [...lines, ...spaced(said, kernels)].slice(0, height);
}
