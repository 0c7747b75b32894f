// Checks a batch's timestamps, and lays its launches out in time.
import { HalprofError } from '../../base/errors.js';

export interface BatchInterval {
  label: string;
  /** From the earliest start in the run. */
  startNs: number;
  endNs: number;
  /** As the device wrote them. Null if the run was timed by events. */
  startTick: bigint | null;
  endTick: bigint | null;
}

/** A time within the span when none of the batch's launches was running. */
export interface BatchGap {
  /** The labels on either side. */
  after: string;
  before: string;
  startNs: number;
  endNs: number;
}

export interface BatchLayout {
  /** In the order of the launches. */
  intervals: BatchInterval[];
  /** How long at least one launch was running. */
  unionNs: number;
  /** From the first start to the last end: the union and the gaps. */
  spanNs: number;
  gaps: BatchGap[];
}

export interface Ticks {
  label: string;
  startTick: bigint;
  endTick: bigint;
}

export const badTimestamps = (label: string, fault: string): HalprofError =>
  new HalprofError('DATA_LOSS', `the timestamps of '${label}' are ${fault}`);

/**
 * Throws if any ticks are unwritten, reversed, or left over from an earlier run, which ended at
 * `floor`. Returns the tick at which this run ended.
 */
export function checkTicks(all: readonly Ticks[], floor: bigint): bigint {
  let latest = floor;
  for (const { label, startTick, endTick } of all) {
    const ticks = `${startTick} to ${endTick}`;
    if (startTick === 0n || endTick === 0n) throw badTimestamps(label, `unwritten: ${ticks}`);
    if (endTick < startTick) throw badTimestamps(label, `reversed: ${ticks}`);
    if (startTick < floor || endTick <= floor) {
      throw badTimestamps(label, `stale: ${ticks}, and an earlier run ended at ${floor}`);
    }
    if (endTick > latest) latest = endTick;
  }
  return latest;
}

/** Ticks are subtracted as integers, since a double cannot hold one. */
export function intervalsOfTicks(all: readonly Ticks[], frequencyHz: number): BatchInterval[] {
  const origin = all.map(({ startTick }) => startTick).reduce((a, b) => (b < a ? b : a));
  const ns = (tick: bigint): number => Math.round((Number(tick - origin) * 1e9) / frequencyHz);
  return all.map((ticks) => ({ ...ticks, startNs: ns(ticks.startTick), endNs: ns(ticks.endTick) }));
}

export function layOut(intervals: BatchInterval[]): BatchLayout {
  const sorted = intervals.toSorted((a, b) => a.startNs - b.startNs);
  const gaps: BatchGap[] = [];
  let [last] = sorted;
  for (const next of sorted) {
    if (next.startNs > last.endNs) {
      gaps.push({
        after: last.label,
        before: next.label,
        startNs: last.endNs,
        endNs: next.startNs,
      });
    }
    if (next.endNs >= last.endNs) last = next;
  }
  const spanNs = last.endNs - sorted[0].startNs;
  const unionNs = gaps.reduce((busy, gap) => busy - (gap.endNs - gap.startNs), spanNs);
  return { intervals, unionNs, spanNs, gaps };
}
