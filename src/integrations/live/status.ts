// What `halprof control status` prints and `halprof top` shows. docs/production.md describes it.
import type { Finding } from '../../analysis/findings/finding.js';
import { clipped } from '../../analysis/findings/finding.js';
import type { KernelSummary } from '../../analysis/kernels.js';
import type { MemoryLevel } from '../../analysis/live/live-memory.js';
import type { StepsSummary } from '../../analysis/steps/steps.js';
import { shortNames } from '../../base/short-name.js';
import type { Problem } from '../../model/problems.js';
import type { TimingSource } from '../../model/symbols.js';
import type { Monitor, MonitoredSession } from './monitor.js';

// An answer must fit in the socket's buffer, since the recorder never waits for a reader.
const KERNELS_LISTED = 40;
const PLACES_LISTED = 64;
const PROCESSES_LISTED = 8;
const MAX_MESSAGE = 400;

/** Of the last `recentNs`. */
export interface DeviceStatus {
  device: number | null;
  name: string;
  source: TimingSource;
  /** From 0 to 1. */
  busyShare: number;
  kernelsPerSecond: number;
}

export interface SessionStatus {
  /** Since it began, and since its latest flush. */
  elapsedNs: number;
  sinceFlushNs: number;
  processCount: number;
  processes: { pid: number | null; rank: number | null; title: string }[];
  problems: Problem[];
  recentNs: number;
  devices: DeviceStatus[];
  /** By `totalNs`, descending, and with short names. */
  kernels: Pick<
    KernelSummary,
    'name' | 'source' | 'count' | 'totalNs' | 'share' | 'p50Ns' | 'p99Ns'
  >[];
  /** The kernel that has been first in its queue for longest, if one has for a while. */
  oldestRunning: { name: string; pid: number | null; ageNs: number } | null;
  memory: MemoryLevel[];
  /** Of the last `periodNs`, as are the findings. `count` leaves out warm-up. */
  steps: Pick<StepsSummary, 'name' | 'basis' | 'count' | 'p50Ns' | 'p99Ns' | 'maxNs'> | null;
  periodNs: number;
  findings: Omit<Finding, 'next'>[];
}

/** What the recorder's files add. */
export interface FileStatus {
  /** The file that is being written, or the latest. */
  file: string | null;
  /** How many a flight recorder has written; null for any other recorder. */
  dumps: number | null;
}

export interface RecorderStatus extends FileStatus, Partial<SessionStatus> {
  /** While this is false, the fields of a session are missing. */
  recording: boolean;
  /** These two are of all the recorder's sessions. */
  dispatches: number;
  droppedRecords: number;
}

export const sinceFlushNs = ({ session, passes }: MonitoredSession): number =>
  Math.max(0, Number(process.hrtime.bigint() - session.originNs) - passes.nowNs);

function recentStatus({
  passes,
  scopes,
}: MonitoredSession): Pick<SessionStatus, 'recentNs' | 'devices' | 'kernels' | 'oldestRunning'> {
  const { startNs, kernels: all, lanes } = passes.recent.figures();
  const recentNs = Math.round(passes.horizonNs - startNs);
  const perNs = (value: number): number => (recentNs > 0 ? value / recentNs : 0);
  const kernels = all.slice(0, KERNELS_LISTED);
  const oldest = passes.running.all().at(0);
  const oldestName = oldest ? scopes.symbols.name(oldest.symbol) : '';
  const shown = shortNames([oldestName, ...kernels.map(({ name }) => name)]);
  return {
    recentNs,
    devices: lanes.slice(0, PLACES_LISTED).map(({ identity, source, count, busyNs }) => ({
      device: identity.device,
      name: clipped(identity.name),
      source,
      busyShare: Math.min(1, perNs(busyNs)),
      kernelsPerSecond: Math.round(1e9 * perNs(count)),
    })),
    kernels: kernels.map(({ name, source, count, totalNs, share, p50Ns, p99Ns }) => {
      return { name: shown(name), source, count, totalNs, share, p50Ns, p99Ns };
    }),
    oldestRunning: oldest
      ? {
          name: shown(oldestName),
          pid: oldest.process.pid,
          ageNs: Math.round(passes.nowNs - oldest.sinceNs),
        }
      : null,
  };
}

function sessionStatus(current: MonitoredSession): SessionStatus {
  const { passes, processes, problems } = current;
  const { rule } = passes;
  const { stepName, stepTimes, findings, startNs } = passes.answers();
  const { p50Ns, p99Ns, maxNs } = stepTimes.statistics();
  const times = { count: stepTimes.count, p50Ns, p99Ns, maxNs };
  return {
    elapsedNs: Math.round(passes.nowNs),
    sinceFlushNs: Math.round(sinceFlushNs(current)),
    processCount: processes.size,
    processes: [...processes]
      .slice(0, PROCESSES_LISTED)
      .map(({ pid, rank, title }) => ({ pid, rank, title: clipped(title.replace(/^\S*\//, '')) })),
    problems: problems.map(({ code, message }) => ({
      code,
      message: message.slice(0, MAX_MESSAGE),
    })),
    ...recentStatus(current),
    memory: passes.memory.levels().slice(0, PLACES_LISTED),
    steps: rule ? { name: clipped(stepName ?? rule.name), basis: rule.basis, ...times } : null,
    periodNs: Math.round(passes.horizonNs - startNs),
    findings: findings.map(({ code, message, costNs, bytes }) => ({
      code,
      message,
      costNs,
      bytes,
    })),
  };
}

export function statusOf(monitor: Monitor, files: FileStatus): RecorderStatus {
  const { current, dispatches, droppedRecords } = monitor;
  const recording = current !== undefined;
  return {
    recording,
    ...files,
    dispatches,
    droppedRecords,
    ...(current && sessionStatus(current)),
  };
}
