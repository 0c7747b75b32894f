// Why each device ran no kernel.
import type { Histogram } from '../../base/histogram.js';
import type { Process, Scopes } from '../../model/scopes.js';
import { kernelOf, type TimingSource } from '../../model/symbols.js';
import type { DeviceSummary } from '../activity.js';
import type { DevicePlace } from '../by-device.js';
import type { Analysis } from '../pass.js';
import { ByLane } from '../time-order/by-lane.js';
import { Host } from '../time-order/host.js';
import { Labels } from '../time-order/labels.js';
import type { Stretch, Sweep } from '../time-order/time-order.js';
import { WorkKind } from '../time-order/work.js';
import { Cause, CAUSE_NAMES, type IdleCause, type Launcher } from './causes.js';
import { IdleLane, type IdleRow, type LongGap } from './idle-lane.js';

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

/** One device's idle time after warm-up. */
export interface SteadyIdle {
  device: DeviceSummary;
  spanNs: number;
  rows: IdleEvidence[];
  longest: (Omit<LongGap, 'row'> & { row: IdleEvidence })[];
}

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

  /** `steadyFromNs` gives the end of a process's warm-up, or NaN if it has no steps. */
  constructor(
    private readonly scopes: Scopes,
    private readonly steadyFromNs: (process: Process) => number,
  ) {
    this.lanes = new ByLane(scopes, () => new IdleLane());
    this.labels = Labels.of(scopes);
  }

  take({ held, order }: Stretch): void {
    const { startNs, endNs, submitNs, threadId, kernel, kind, queue } = held.work;
    const launcher: Launcher = { host: new Host(), threadId: 0, submitNs: NaN };
    let process: Process | undefined;
    let steadyFromNs = NaN;
    for (let at = 0; at < order.length; at++) {
      const i = order[at];
      const lane = this.lanes.ofQueue(queue[i]);
      if (kind[i] === +WorkKind.Copy) {
        lane.copies.add(startNs[i], endNs[i]);
        continue;
      }
      if (this.scopes.queues[queue[i]].process !== process) {
        ({ process } = this.scopes.queues[queue[i]]);
        launcher.host = held.host(process);
        // The `+` keeps V8 from boxing it on every turn.
        steadyFromNs = +this.steadyFromNs(process);
      }
      // Without steps, warm-up lasts until the device's first kernel that is not a copy.
      const setsUp = Number.isNaN(steadyFromNs)
        ? kind[i] === +WorkKind.CopyKernel
        : startNs[i] < steadyFromNs;
      const cold = Number.isNaN(lane.steadyFromNs);
      if (startNs[i] > lane.reachNs) {
        launcher.threadId = threadId[i];
        launcher.submitNs = submitNs[i];
        lane.addGap(launcher, process, kernel[i], startNs[i], cold || lane.reachNs < steadyFromNs);
      }
      if (cold && !setsUp) lane.steadyFromNs = startNs[i];
      if (!(lane.reachNs >= endNs[i])) lane.reachNs = endNs[i];
      lane.copies.forgetBefore(startNs[i]);
    }
  }

  /** For a live session: later results leave out the gaps that have ended. */
  restart(): void {
    for (const lane of this.lanes.all()) lane.restart();
  }

  finish(analysis: Analysis): void {
    const { summary } = analysis;
    const longest: LongIdleSummary[] = [];
    summary.idle = [];
    analysis.idle = [];
    for (const { summary: device, identity, aligned } of analysis.devices) {
      const lane = (aligned && this.lanes.find(identity, device.source)) || new IdleLane();
      summary.idle.push(...this.rowsOf(lane, device));
      if (lane.reachNs > lane.steadyFromNs) analysis.idle.push(this.steadyIdle(lane, device));
      for (const { row, kernel, process, startNs, durationNs } of [
        ...lane.warmUpGaps,
        ...lane.steadyGaps,
      ]) {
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

  private reason(
    { cause, call, range, warmUp }: Omit<IdleRow, 'parts' | 'pendingNs'>,
    { host, device, source }: DeviceSummary,
  ): IdleReason {
    const { name = null, site = null } = this.labels.calls[call] ?? {};
    const where = { call: name, site, range: this.labels.ranges[range] };
    return { host, device, source, cause: CAUSE_NAMES[cause], ...where, warmUp };
  }

  private rowsOf(lane: IdleLane, device: DeviceSummary): IdleSummary[] {
    const rows = lane.rows.map((row) => {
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

  private steadyIdle(lane: IdleLane, device: DeviceSummary): SteadyIdle {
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
      spanNs: lane.reachNs - lane.steadyFromNs,
      rows: lane.rows.filter((row) => !row.warmUp).map(evidence),
      longest: lane.steadyGaps.map((gap) => ({ ...gap, row: evidence(gap.row) })),
    };
  }
}
