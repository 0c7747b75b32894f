// Calls as slices on their threads, and the start of each arrow that leads to a kernel or a copy.
//
// An arrow has an id of its own, which its call's slice must list. A file may have a call before or
// after its work, so both wait here for a while.
import { ensure, takeOldest } from '../../base/maps.js';
import { callEvents, type CallEvent } from '../../model/call-events.js';
import type { Process } from '../../model/scopes.js';
import type { Step, Timeline } from '../../model/timeline.js';
import type { TraceWriter } from './trace-writer.js';
import type { Tracks } from './tracks.js';

/** At least this many calls wait for their work, and three times as many arrows for their calls. */
const WAITING = 1 << 16;

/** Where an arrow starts if its call is never found: at its submission, if that is known. */
export interface Arrow {
  flow: number;
  track: number;
  submitNs: number;
}

const keyOf = (process: Process, callId: bigint): string => `${process.index} ${callId}`;

export class CallSlices {
  /** In file order, since of two slices that touch Perfetto needs the earlier one first. */
  private readonly calls: CallEvent[] = [];
  private readonly arrows = new Map<string, Arrow[]>();

  constructor(
    private readonly trace: TraceWriter,
    private readonly tracks: Tracks,
    private readonly timeline: Timeline,
  ) {}

  /** Returns how many calls were left out, for want of valid times. */
  add(step: Step): number {
    const { trace, calls } = this;
    const { originNs } = step.process.session;
    let leftOut = 0;
    for (const call of callEvents(this.timeline, step)) {
      const times = [call.startNs, call.endNs];
      if (times.every((ns) => ns !== null && trace.holds(Number(ns - originNs)))) {
        trace.note(Number((call.endNs ?? 0n) - originNs));
        calls.push(call);
      } else leftOut++;
    }
    if (calls.length >= 2 * WAITING) this.draw(calls.splice(0, calls.length - WAITING));
    return leftOut;
  }

  startArrow(process: Process, callId: bigint, arrow: Arrow): void {
    if (callId === 0n) return this.drawSubmissions([arrow]);
    ensure(this.arrows, keyOf(process, callId), () => []).push(arrow);
    if (this.arrows.size < 4 * WAITING) return;
    this.drawSubmissions(takeOldest(this.arrows, 3 * WAITING).flat());
  }

  finish(): void {
    this.draw(this.calls.splice(0));
    this.drawSubmissions(takeOldest(this.arrows, 0).flat());
  }

  private draw(calls: CallEvent[]): void {
    for (const call of calls) {
      const { process } = call;
      const startNs = Number(call.startNs - process.session.originNs);
      const endNs = Number((call.endNs ?? 0n) - process.session.originNs);
      const key = keyOf(process, call.callId);
      const starts = this.arrows.get(key)?.map(({ flow }) => flow);
      this.arrows.delete(key);
      const details = {
        result: call.result === 0 ? null : String(call.result),
        site: call.site,
        stream: call.stream,
        bytes: call.bytes || null,
        direction: call.direction,
        call_id: call.callId || null,
      };
      const track = this.tracks.callLanes(process, call.threadId).place(startNs, endNs);
      this.trace.slice(track, call.name, startNs, endNs, details, { starts });
    }
  }

  private drawSubmissions(arrows: Arrow[]): void {
    for (const { flow, track, submitNs } of arrows)
      this.trace.instant(track, 'submit', submitNs, {}, { starts: [flow] });
  }
}
