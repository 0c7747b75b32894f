// Splits a time in which no kernel ran into pieces, each with its cause. test/bench/summary.js
// protects it.
import { dispose, larger, List, smaller } from '../../base/memory.wasm';
import { Host } from '../time-order/host.wasm';
import { Effect, NO_LABEL } from '../time-order/kinds';
import { Cause } from './cause';

const MAX_COPIES = 1 << 16;

@unmanaged
class CopyTime {
  startNs!: f64;
  endNs!: f64;
}

/** When copies ran on one device, since its last kernel. */
@unmanaged
export class CopyTimes {
  /** They do not touch. */
  readonly times: List<CopyTime> = new List<CopyTime>();

  constructor() {}

  /** Copies come in order of their starts. */
  add(startNs: f64, endNs: f64): void {
    const times = this.times;
    const last = times.at(times.length - 1);
    if (times.length > 0 && startNs <= last.endNs) last.endNs = larger(last.endNs, endNs);
    else {
      const next = times.push();
      next.startNs = startNs;
      next.endNs = endNs;
      if (times.length === 2 * MAX_COPIES) times.dropFirst(MAX_COPIES);
    }
  }

  /** Call with the start of each kernel. Only the last copy can outlast it. */
  @inline
  forgetBefore(ns: f64): void {
    const times = this.times;
    if (times.length > 0)
      times.dropFirst(times.length - i32(times.at(times.length - 1).endNs > ns));
  }

  free(): void {
    this.times.free();
    dispose(this);
  }
}

@unmanaged
export class Piece {
  ns!: f64;
  cause!: i32;
  /** Labels. */
  call!: i32;
  range!: i32;
  /** For the caller's use. */
  row!: i32;
}

/** What `explainGap` found last. */
export const pieces = new List<Piece>();

function addPiece(cause: Cause, call: i32, range: i32, ns: f64): void {
  const piece = pieces.push();
  piece.ns = ns;
  piece.cause = cause;
  piece.call = call;
  piece.range = range;
}

/** Follows the launching thread's calls and ranges. While `copying`, the copy is the cause. */
function followThread(host: Host, threadId: i32, fromNs: f64, toNs: f64, copying: bool): void {
  const thread = host.thread(threadId);
  const calls = thread.calls;
  const ranges = thread.ranges;
  let elsewhere = Cause.Host;
  if (!host.hasCalls && host.loads.hasBetween(fromNs, toNs)) elsewhere = Cause.CodeLoad;
  else if (!host.hasCalls && host.hasRuntime) elsewhere = Cause.HostUnseen;
  for (let ns = fromNs, untilNs = fromNs; ns < toNs; ns = untilNs) {
    const at = calls.seek(ns);
    const rangeAt = ranges.seek(ns);
    const range = rangeAt < 0 ? NO_LABEL : ranges.rows.at(rangeAt).label;
    untilNs = smaller(toNs, smaller(calls.nextNs(at), ranges.nextNs(rangeAt)));
    const call = calls.rows.at(at);
    if (at >= 0 && call.endNs > ns) {
      untilNs = smaller(untilNs, call.endNs);
      const label = copying && !(call.effects & Effect.Copies) ? NO_LABEL : call.label;
      const inCall = call.effects & Effect.LoadsCode ? Cause.CodeLoad : Cause.InCall;
      addPiece(copying ? Cause.Copy : inCall, label, range, untilNs - ns);
    } else if (copying) addPiece(Cause.Copy, NO_LABEL, range, untilNs - ns);
    else {
      const wait = thread.waitBefore(at);
      addPiece(wait === NO_LABEL ? elsewhere : Cause.AfterWait, wait, range, untilNs - ns);
    }
  }
}

function explainWithoutCopies(
  host: Host,
  threadId: i32,
  submitNs: f64,
  fromNs: f64,
  toNs: f64,
): void {
  if (isNaN(submitNs)) {
    const cause = host.loads.hasBetween(fromNs, toNs) ? Cause.CodeLoad : Cause.Unknown;
    addPiece(cause, NO_LABEL, NO_LABEL, toNs - fromNs);
  }
  if (submitNs > fromNs) followThread(host, threadId, fromNs, smaller(submitNs, toNs), false);
  if (submitNs < toNs) addPiece(Cause.Queued, NO_LABEL, NO_LABEL, toNs - larger(submitNs, fromNs));
}

/**
 * Fills `pieces` so that they add up to the time from `fromNs` to `toNs`. The thread submitted the work
 * that ended the gap at `submitNs`, which is NaN if it is not known, and infinite at the end of a step.
 */
export function explainGap(
  host: Host,
  threadId: i32,
  submitNs: f64,
  fromNs: f64,
  toNs: f64,
  copies: CopyTimes | null,
): void {
  pieces.length = 0;
  for (let at = 0; copies && at < copies.times.length; at++) {
    const startNs = larger(fromNs, copies.times.at(at).startNs);
    const endNs = smaller(toNs, copies.times.at(at).endNs);
    if (endNs <= startNs) continue;
    if (startNs > fromNs) explainWithoutCopies(host, threadId, submitNs, fromNs, startNs);
    followThread(host, threadId, startNs, endNs, true);
    fromNs = endNs;
  }
  if (toNs > fromNs) explainWithoutCopies(host, threadId, submitNs, fromNs, toNs);
}
