// Splits a time in which no kernel ran into pieces, each with its cause.
import { CallRow, Effect, RANGE_LABEL, type Host } from '../time-order/host.js';
import { NO_LABEL } from '../time-order/labels.js';

export const enum Cause {
  Queued,
  Copy,
  CodeLoad,
  InCall,
  AfterWait,
  Host,
  /** The next kernel had not been submitted, and its thread's calls were not recorded. */
  HostUnseen,
  Unknown,
}

/** By `Cause`. docs/analysis.md says what each means. */
export const CAUSE_NAMES = [
  'queued',
  'copy',
  'code-load',
  'in-call',
  'after-wait',
  'host',
  'unknown',
  'unknown',
] as const;
export type IdleCause = (typeof CAUSE_NAMES)[number];

export interface PieceTaker {
  /** `call` and `range` are labels. */
  piece(cause: Cause, call: number, range: number, ns: number): void;
}

/** The work that ended a gap, or for the end of a step that step itself. */
export interface Launcher {
  host: Host;
  threadId: number;
  /** NaN if it is not known, and infinite at the end of a step. */
  submitNs: number;
}

const MAX_COPIES = 1 << 16;

/** When copies ran on one device, since its last kernel. */
export class CopyTimes {
  /** Starts and ends by turns, of intervals that do not touch. */
  readonly bounds: number[] = [];

  /** Copies come in order of their starts. */
  add(startNs: number, endNs: number): void {
    const { bounds } = this;
    const last = bounds.length - 1;
    if (last > 0 && startNs <= bounds[last]) bounds[last] = Math.max(bounds[last], endNs);
    else if (bounds.push(startNs, endNs) === 4 * MAX_COPIES) bounds.splice(0, 2 * MAX_COPIES);
  }

  /** Call with the start of each kernel. Only the last copy can outlast it. */
  forgetBefore(ns: number): void {
    const { bounds } = this;
    if (bounds.length > 0)
      bounds.splice(0, bounds.length - (bounds[bounds.length - 1] > ns ? 2 : 0));
  }
}

/** Follows the launching thread's calls and ranges. While `copying`, the copy is the cause. */
function followThread(
  { host, threadId }: Launcher,
  fromNs: number,
  toNs: number,
  copying: boolean,
  taker: PieceTaker,
): void {
  const thread = host.thread(threadId);
  const { calls, ranges } = thread;
  let elsewhere = Cause.Host;
  if (!host.hasCalls && host.loadedBetween(fromNs, toNs)) elsewhere = Cause.CodeLoad;
  else if (!host.hasCalls && host.hasRuntime) elsewhere = Cause.HostUnseen;
  for (let ns = fromNs, untilNs; ns < toNs; ns = untilNs) {
    const at = calls.seek(ns);
    const rangeAt = ranges.seek(ns);
    const range = rangeAt < 0 ? NO_LABEL : ranges.data[rangeAt + RANGE_LABEL];
    untilNs = Math.min(toNs, calls.nextNs(at), ranges.nextNs(rangeAt));
    if (at >= 0 && calls.data[at + CallRow.EndNs] > ns) {
      untilNs = Math.min(untilNs, calls.data[at + CallRow.EndNs]);
      const effects = calls.data[at + CallRow.Effects];
      const call =
        copying && !(effects & Effect.Copies) ? NO_LABEL : calls.data[at + CallRow.Label];
      const inCall = effects & Effect.LoadsCode ? Cause.CodeLoad : Cause.InCall;
      taker.piece(copying ? Cause.Copy : inCall, call, range, untilNs - ns);
    } else if (copying) taker.piece(Cause.Copy, NO_LABEL, range, untilNs - ns);
    else {
      const wait = thread.waitBefore(at);
      taker.piece(wait === NO_LABEL ? elsewhere : Cause.AfterWait, wait, range, untilNs - ns);
    }
  }
}

function explainWithoutCopies(
  launcher: Launcher,
  fromNs: number,
  toNs: number,
  taker: PieceTaker,
): void {
  const { host, submitNs } = launcher;
  if (Number.isNaN(submitNs)) {
    const cause = host.loadedBetween(fromNs, toNs) ? Cause.CodeLoad : Cause.Unknown;
    return taker.piece(cause, NO_LABEL, NO_LABEL, toNs - fromNs);
  }
  if (submitNs > fromNs) followThread(launcher, fromNs, Math.min(submitNs, toNs), false, taker);
  if (submitNs < toNs)
    taker.piece(Cause.Queued, NO_LABEL, NO_LABEL, toNs - Math.max(submitNs, fromNs));
}

/** Gives `taker` pieces that add up to the time from `fromNs` to `toNs`. */
export function explainGap(
  launcher: Launcher,
  fromNs: number,
  toNs: number,
  copies: CopyTimes | undefined,
  taker: PieceTaker,
): void {
  for (let at = 0; copies && at < copies.bounds.length; at += 2) {
    const startNs = Math.max(fromNs, copies.bounds[at]);
    const endNs = Math.min(toNs, copies.bounds[at + 1]);
    if (endNs <= startNs) continue;
    if (startNs > fromNs) explainWithoutCopies(launcher, fromNs, startNs, taker);
    followThread(launcher, startNs, endNs, true, taker);
    fromNs = endNs;
  }
  if (toNs > fromNs) explainWithoutCopies(launcher, fromNs, toNs, taker);
}
