// Why each device ran no kernel.
import type { Histogram } from '../../base/histogram.js';
import { histogramOf } from '../../base/tallies.js';
import { keyOf } from '../../base/key-cache.js';
import type { Process, Scopes } from '../../model/scopes.js';
import { kernelOf, type TimingSource } from '../../model/symbols.js';
import type { DeviceSummary } from '../activity.js';
import type { DevicePlace } from '../by-device.js';
import type { Analysis } from '../pass.js';
import { ByLane } from '../time-order/by-lane.js';
import { Labels } from '../time-order/labels.js';
import type { Stretch, Sweep } from '../time-order/stretch.js';
import { IdleLane, sweepIdle, type LongestGaps } from '../wasm.generated.js';
import { CAUSE_NAMES, type IdleCause } from './cause-names.js';
import { Cause } from './cause.js';

const LONGEST_LISTED = 10;

interface IdleReason extends DevicePlace {
  source: TimingSource;
  cause: IdleCause;
  /** The call that the launching thread was in, or had last waited in, and where it was made. */
  call: string | null;
  site: string | null;
  /** The innermost range on that thread, with `N` for its numbers. */
  range: string | null;
  /** It came before the first step that is not warm-up. */
  warmUp: boolean;
}

/** A device's rows add up to its `idleNs`. */
export interface IdleSummary extends IdleReason {
  /** Of the gaps that it had a part in. */
  count: number;
  totalNs: number;
}

/** One gap, with the reason for most of it. */
export interface LongIdleSummary extends IdleReason {
  pid: number | null;
  startNs: number;
  durationNs: number;
  /** The name of the kernel that ended it. */
  after: string;
}

/** A row, with what findings need besides. */
export interface IdleEvidence extends IdleSummary {
  why: Cause;
  /** A `CallKind`. */
  callKind: number | undefined;
  /** Its range is a step, or lies in one. */
  inStep: boolean;
  parts: Histogram;
}

interface IdleRow {
  cause: Cause;
  /** Labels. */
  call: number;
  range: number;
  warmUp: boolean;
  /** What it took of each gap that it had a part in. */
  parts: Histogram;
}

interface LongGap {
  startNs: number;
  durationNs: number;
  /** The row that took most of it. */
  row: IdleRow;
  /** The kernel that ended it, and whose that was. */
  kernel: number;
  process: Process;
  /** Code was loaded in it, or most likely was. */
  loads: boolean;
}

/** One device's idle time after warm-up. */
export interface SteadyIdle {
  device: DeviceSummary;
  spanNs: number;
  rows: IdleEvidence[];
  longest: (Omit<LongGap, 'row'> & { row: IdleEvidence })[];
}

const idleRowsOf = ({ rows, parts }: IdleLane): IdleRow[] =>
  Array.from({ length: rows.size() }, (_, id) => {
    const [cause, call, range, warmUp] = keyOf(rows, id);
    return { cause, call, range, warmUp: warmUp > 0, parts: histogramOf(parts, id) };
  });

/** Makes whole numbers of the rows' times, such that they add up to `totalNs`. */
function roundTo(rows: IdleSummary[], totalNs: number): void {
  const scale = totalNs / rows.reduce((sum, row) => sum + row.totalNs, 0);
  let [exactNs, roundedNs] = [0, 0];
  for (const row of rows) {
    exactNs += row.totalNs * scale;
    row.totalNs = (row === rows.at(-1) ? totalNs : Math.round(exactNs)) - roundedNs;
    roundedNs += row.totalNs;
  }
}

export class Idle implements Sweep {
  private readonly lanes: ByLane<IdleLane>;
  private readonly labels: Labels;
  /** By index: those that a kept gap may name. */
  private readonly processes = new Map<number, Process>();

  /** `steadyFromNs` gives the end of a process's warm-up, or NaN if it has no steps. */
  constructor(
    private readonly scopes: Scopes,
    private readonly steadyFromNs: (process: Process) => number,
  ) {
    this.lanes = new ByLane(() => IdleLane.make(scopes.arena));
    this.labels = Labels.of(scopes);
  }

  take(stretch: Stretch): void {
    const { held, order, hosts, queues } = stretch;
    for (const { process } of queues) this.processes.set(process.index, process);
    const lanes = stretch.addressesOf((queue) => this.lanes.of(queue));
    const processes = stretch.numbersOf(({ process }) => process.index);
    const steadyFromNs = stretch.numbersOf(({ process }) => this.steadyFromNs(process));
    sweepIdle(
      this.scopes.arena,
      held.work.columns,
      order,
      order.length,
      lanes,
      hosts,
      processes,
      steadyFromNs,
    );
  }

  /** For a live session: later results leave out the gaps that have ended. */
  restart(): void {
    for (const lane of this.lanes.all()) lane.restart();
    this.processes.clear();
  }

  finish(analysis: Analysis): void {
    const { summary } = analysis;
    const longest: LongIdleSummary[] = [];
    summary.idle = [];
    analysis.idle = [];
    for (const { summary: device, identity, aligned } of analysis.devices) {
      const lane = aligned ? this.lanes.find(identity, device.source) : undefined;
      const rows = lane ? idleRowsOf(lane) : [];
      summary.idle.push(...this.rowsOf(rows, device));
      if (!lane) continue;
      const [warmUp, steady] = [lane.warmUpGaps, lane.steadyGaps].map((gaps) =>
        this.gapsOf(gaps, rows),
      );
      const spanNs = lane.reachNs - lane.steadyFromNs;
      if (spanNs > 0) analysis.idle.push(this.steadyIdle(rows, steady, spanNs, device));
      for (const { row, kernel, process, startNs, durationNs } of [...warmUp, ...steady]) {
        const after = kernelOf(this.scopes.symbols, kernel).name;
        const times = { startNs: Math.round(startNs), durationNs: Math.round(durationNs) };
        longest.push({ ...this.reason(row, device), pid: process.pid, ...times, after });
      }
    }
    longest.sort((a, b) => b.durationNs - a.durationNs);
    summary.longestIdle = [false, true].flatMap((warmUp) =>
      longest.filter((gap) => gap.warmUp === warmUp).slice(0, LONGEST_LISTED),
    );
  }

  private gapsOf(gaps: LongestGaps, rows: IdleRow[]): LongGap[] {
    return Array.from({ length: gaps.count() }, (_, index) => {
      const { startNs, durationNs, row, kernel, process, loads } = gaps.at(index);
      const whose = this.processes.get(process) as Process;
      return { startNs, durationNs, row: rows[row], kernel, process: whose, loads };
    });
  }

  private reason(
    { cause, call, range, warmUp }: Omit<IdleRow, 'parts'>,
    { host, device, source }: DeviceSummary,
  ): IdleReason {
    const { name = null, site = null } = this.labels.calls[call] ?? {};
    const where = { call: name, site, range: this.labels.ranges[range] };
    return { host, device, source, cause: CAUSE_NAMES[cause], ...where, warmUp };
  }

  private rowsOf(found: IdleRow[], device: DeviceSummary): IdleSummary[] {
    const rows = found.map((row) => {
      return { ...this.reason(row, device), count: row.parts.count, totalNs: row.parts.sum };
    });
    // Where events came far out of order, or have no host time, the two counts of idle time differ.
    const missingNs = device.idleNs - rows.reduce((sum, row) => sum + row.totalNs, 0);
    if (missingNs > 2 || rows.length === 0) {
      const reason = this.reason(
        { cause: Cause.Unknown, call: 0, range: 0, warmUp: false },
        device,
      );
      rows.push({ ...reason, count: rows.length > 0 ? 0 : device.gaps, totalNs: missingNs });
    }
    if (device.idleNs === 0) return [];
    roundTo(rows, device.idleNs);
    return rows.filter((row) => row.totalNs > 0).sort((a, b) => b.totalNs - a.totalNs);
  }

  private steadyIdle(
    rows: IdleRow[],
    gaps: LongGap[],
    spanNs: number,
    device: DeviceSummary,
  ): SteadyIdle {
    const evidence = (row: IdleRow): IdleEvidence => ({
      ...this.reason(row, device),
      count: row.parts.count,
      totalNs: row.parts.sum,
      why: row.cause,
      callKind: this.labels.calls[row.call]?.kind,
      inStep: this.labels.rangesInSteps.has(row.range),
      parts: row.parts,
    });
    return {
      device,
      spanNs,
      rows: rows.filter((row) => !row.warmUp).map(evidence),
      longest: gaps.map((gap) => ({ ...gap, row: evidence(gap.row) })),
    };
  }
}
