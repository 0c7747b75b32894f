// STALL, RECURRING_WAIT and LAUNCH_BOUND: what kept a device idle after warm-up.
import { ensure } from '../../base/maps.js';
import { textKey } from '../../base/text-key.js';
import { duration, integer } from '../../base/units.js';
import { CALL_KIND } from '../../format/generated/layouts.js';
import { Cause } from '../idle/cause.js';
import type { IdleEvidence, SteadyIdle } from '../idle/idle.js';
import type { Analysis } from '../pass.js';
import type { Commands } from './commands.js';
import { clipped, fromSite, share, type Finding } from './finding.js';

/** A gap that comes this many times for one reason is a recurring one, and not a stall. */
const RECURS = 5;

const sum = (rows: readonly IdleEvidence[], value: (row: IdleEvidence) => number): number =>
  rows.reduce((total, row) => total + value(row), 0);

/** A row's time, with each of its gaps cut to a usual length, so that a few long ones add nothing. */
function usualNs({ parts }: IdleEvidence): number {
  if (parts.count < RECURS) return 0;
  const mostNs = 1.5 * parts.percentile(0.75);
  if (parts.max <= mostNs) return parts.sum;
  let totalNs = 0;
  for (const { value, count } of parts.buckets()) totalNs += count * Math.min(value, mostNs);
  return Math.min(totalNs, parts.sum);
}

const largest = (rows: readonly IdleEvidence[]): IdleEvidence =>
  rows.reduce((best, row) => (usualNs(row) > usualNs(best) ? row : best));

const callOf = ({ call, site }: IdleEvidence): string => `${clipped(call ?? '')}${fromSite(site)}`;

/** The range that a thread was in, unless that is only the step. */
const innerRange = ({ range }: IdleEvidence, { summary }: Analysis): string | null =>
  range === summary.steps?.name ? null : range;

function inRange(row: IdleEvidence, analysis: Analysis): string {
  const range = innerRange(row, analysis);
  return range === null ? '' : `, in the range ${clipped(range)}`;
}

const deviceName = ({ device }: SteadyIdle, { idle }: Analysis): string =>
  idle.length > 1 && device.device !== null ? `GPU ${device.device}` : 'The GPU';

function activity(row: IdleEvidence): string {
  const call = row.call === null ? '' : callOf(row);
  if (row.why === Cause.Queued) return 'its next kernel waited in the queue for something else';
  if (row.why === Cause.Copy) return `a copy ran${call && ` for ${call}`}`;
  if (row.why === Cause.CodeLoad) return `the runtime loaded code${call && ` in ${call}`}`;
  if (row.why === Cause.InCall) return `the host was in ${call || 'a runtime call'}`;
  if (row.why === Cause.AfterWait) return `the host did its own work after ${call}`;
  if (row.why === Cause.Unknown) return 'the host did something that the capture does not show';
  return 'the host launched nothing';
}

/** Whether a gap looks like a server that waits for requests: its thread is in no call and no range. */
const awaitsRequests = ({ range, why, call }: IdleEvidence): boolean =>
  range === null && (why === Cause.AfterWait || call === null);

/** Of several devices' findings about one thing, keeps the costliest. */
class Worst {
  readonly findings = new Map<string, Finding>();

  add(subject: string, finding: Finding): void {
    const key = textKey(subject);
    if (finding.costNs > (this.findings.get(key)?.costNs ?? 0)) this.findings.set(key, finding);
  }
}

/** Whether a gap is time spent waking up, which the host's scheduler alone could have caused. */
const isWaking = ({ why, callKind }: IdleEvidence): boolean =>
  why === Cause.Queued ||
  (why === Cause.InCall && (callKind === CALL_KIND.wait || callKind === CALL_KIND.launch));

/** How long a gap the scheduler makes again and again in this capture, or 0. */
function noiseNs({ idle }: Analysis): number {
  const gaps = idle.flatMap(({ longest }) => longest.filter(({ row }) => isWaking(row)));
  return gaps.map((gap) => gap.durationNs).sort((a, b) => b - a)[RECURS - 1] ?? 0;
}

/**
 * The STALL findings, and a time in the middle of each stall, so that SLOW_STEPS does not repeat
 * it.
 */
export function stalls(analysis: Analysis, commands: Commands): [Finding[], number[]] {
  const { steps } = analysis.summary;
  const worst = new Worst();
  const middles: number[] = [];
  const ordinaryNs = Math.max(steps?.p50Ns ?? 0, 2 * noiseNs(analysis));
  for (const lane of analysis.idle) {
    const byReason = new Map<string, SteadyIdle['longest']>();
    for (const gap of lane.longest) {
      const { row, durationNs } = gap;
      const inCall = row.why !== Cause.AfterWait && row.call !== null && !isWaking(row);
      const named = inCall || innerRange(row, analysis) !== null;
      const floorNs = named ? Math.max(20e6, ordinaryNs) : Math.max(50e6, 2 * ordinaryNs);
      const recurs = row.count >= RECURS && row.parts.percentile(0.5) > durationNs / 4;
      // Without steps, nothing tells a first launch from a late one.
      if (recurs || (gap.loads && !steps)) continue;
      if (durationNs < Math.max(floorNs, Math.min(1e9, lane.spanNs / 50))) continue;
      ensure(byReason, textKey(`${activity(row)}\0${row.range}`), () => []).push(gap);
    }
    for (const [reason, gaps] of byReason) {
      const [{ row, startNs, durationNs }] = gaps;
      if (awaitsRequests(row) && gaps.length >= RECURS) continue;
      middles.push(...gaps.map((gap) => gap.startNs + gap.durationNs / 2));
      const more = gaps.length > 1 ? `, the longest of ${gaps.length} such gaps,` : '';
      worst.add(reason, {
        code: 'STALL',
        message:
          `${deviceName(lane, analysis)} was idle for ${duration(durationNs)} at ${duration(startNs)}${more} ` +
          `while ${activity(row)}${inRange(row, analysis)}.`,
        costNs: Math.round(gaps.reduce((ns, gap) => ns + gap.durationNs, 0)),
        bytes: 0,
        next: commands.around('export', startNs, startNs + durationNs),
      });
    }
  }
  return [[...worst.findings.values()], middles];
}

/** A timeline of the median step, or of the whole capture. */
function usualTimeline({ steps }: Analysis, commands: Commands): string {
  const step = steps.medianStep();
  return step
    ? commands.around('export', step.startNs, step.endNs + step.wallNs)
    : commands.whole('export');
}

/** Turns a count of events on one device into a number for each step of one process. */
const timesAStep = (count: number, { steps }: Analysis): number =>
  (count * steps.processes.size) / steps.wall.count;

/**
 * Every loop that reads a result waits for it once, and takes a moment to wake. That is not worth a
 * finding, but the host's work after it is, and so are further waits and calls that are no waits.
 * Returns the row that is most to blame, if any is.
 */
function worthAvoiding(
  rows: IdleEvidence[],
  count: number,
  spanNs: number,
  schedulerNs: number,
  analysis: Analysis,
): IdleEvidence | undefined {
  const work = rows.filter(
    (row) => !isWaking(row) && !(row.why === Cause.InCall && row.callKind === CALL_KIND.copy),
  );
  // The host's work is there every time. Where the scheduler makes such gaps too, only that counts.
  const workNs = sum(work, (row) =>
    row.parts.percentile(0.75) > 4 * schedulerNs
      ? usualNs(row)
      : Math.min(usualNs(row), 2 * row.count * row.parts.percentile(0.25)),
  );
  // On a busy host, a thread that has just woken runs on cold caches, so even trivial work is slow.
  const briefNs = Math.min(Math.max(50e3, schedulerNs / 4), 500e3);
  const leastShare = workNs / count >= briefNs ? 1 / 50 : 1 / 10;
  if (workNs / count >= 10e3 && workNs >= leastShare * spanNs) return largest(work);
  const onceAStep = timesAStep(count, analysis) < 1.5;
  return !onceAStep && sum(rows, usualNs) >= spanNs / 10 ? largest(rows) : undefined;
}

/** How long the slowest tenth of wakings take, at the place where they take longest. */
function slowWakingNs({ idle }: Analysis): number {
  const rows = idle.flatMap((lane) =>
    lane.rows.filter((row) => isWaking(row) && row.parts.count >= RECURS),
  );
  return rows.reduce((most, { parts }) => Math.max(most, parts.percentile(0.9)), 0);
}

export function recurringWaits(analysis: Analysis, commands: Commands): Finding[] {
  const worst = new Worst();
  const schedulerNs = slowWakingNs(analysis);
  for (const lane of analysis.idle) {
    const byCall = new Map<string, IdleEvidence[]>();
    for (const row of lane.rows) {
      const blocks = row.call !== null && row.callKind !== CALL_KIND.launch;
      const rare = timesAStep(row.count, analysis) < 0.5;
      // What only a few steps do is reported as SLOW_STEPS instead.
      const inSteps = row.inStep || analysis.summary.steps?.basis === 'pattern';
      if (!blocks || usualNs(row) === 0 || (rare && (inSteps || awaitsRequests(row)))) continue;
      ensure(byCall, textKey(`${callOf(row)}\0${rare}`), () => []).push(row);
    }
    for (const [call, rows] of byCall) {
      const count = Math.max(...rows.map((row) => row.count));
      const row = worthAvoiding(rows, count, lane.spanNs, schedulerNs, analysis);
      if (!row) continue;
      const costNs = sum(rows, usualNs);
      worst.add(call, {
        code: 'RECURRING_WAIT',
        message:
          `${deviceName(lane, analysis)} was idle ${integer(count)} times for about ${duration(costNs / count)}, ` +
          `${share(costNs / lane.spanNs)} of its time, while ${activity(row)}${inRange(row, analysis)}.`,
        costNs: Math.round(costNs),
        bytes: 0,
        next: usualTimeline(analysis, commands),
      });
    }
  }
  return [...worst.findings.values()];
}

/** A call that takes a millisecond to launch one kernel is loading its code, which a trace may not say. */
const launches = ({ why, callKind, call, parts }: IdleEvidence): boolean =>
  why === Cause.InCall &&
  callKind === CALL_KIND.launch &&
  (parts.percentile(0.75) < 1e6 || /graph/i.test(call ?? ''));

export function launchBound(analysis: Analysis, commands: Commands): Finding[] {
  const worst = new Worst();
  for (const lane of analysis.idle) {
    const rows = lane.rows.filter(
      (row) => row.why === Cause.Host || row.why === Cause.HostUnseen || launches(row),
    );
    const costNs = sum(rows, usualNs);
    if (costNs < Math.max(lane.spanNs / 4, 1e6) || lane.device.source === 'host') continue;
    const row = largest(rows);
    const mostly = usualNs(row) > costNs / 2 ? inRange(row, analysis).replace(',', ', mostly') : '';
    const kernelNs = lane.device.busyNs / lane.device.count;
    worst.add('', {
      code: 'LAUNCH_BOUND',
      message:
        `${deviceName(lane, analysis)} was idle ${share(costNs / lane.spanNs)} of its time because the host had ` +
        `not launched the next kernel yet${mostly}. Its kernels average ${duration(kernelNs)}.`,
      costNs: Math.round(costNs),
      bytes: 0,
      next: usualTimeline(analysis, commands),
    });
  }
  return [...worst.findings.values()];
}
