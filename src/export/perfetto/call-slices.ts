// Calls as slices on their threads, and the start of each arrow that leads to a kernel or a copy.
// An arrow has an id of its own, which its call's slice must list.
import { callEvents, type CallEvent } from '../../model/call-events.js';
import type { Process } from '../../model/scopes.js';
import type { Step, Timeline } from '../../model/timeline.js';
import { CallLinks, type LinkWriter } from '../call-links.js';
import type { TraceWriter } from './trace-writer.js';
import type { Tracks } from './tracks.js';

/** Where an arrow starts if its call is never found: at its submission, if that is known. */
export interface Arrow {
  flow: number;
  track: number;
  submitNs: number;
}

export class CallSlices implements LinkWriter<Arrow> {
  private readonly links = new CallLinks<Arrow>(this);

  constructor(
    private readonly trace: TraceWriter,
    private readonly tracks: Tracks,
    private readonly timeline: Timeline,
  ) {}

  /** Returns how many calls were left out, for want of valid times. */
  add(step: Step): number {
    const { trace } = this;
    const { originNs } = step.process.session;
    let leftOut = 0;
    for (const call of callEvents(this.timeline, step)) {
      const times = [call.startNs, call.endNs];
      if (times.every((ns) => ns !== null && trace.holds(Number(ns - originNs)))) {
        trace.note(Number((call.endNs ?? 0n) - originNs));
        this.links.addCall(call);
      } else leftOut++;
    }
    return leftOut;
  }

  startArrow(process: Process, callId: bigint, arrow: Arrow): void {
    this.links.addWork(process, callId, arrow);
  }

  finish(): void {
    this.links.finish();
  }

  /** Calls come in file order, which matters: of two that touch, Perfetto needs the earlier first. */
  call(call: CallEvent, arrows: Arrow[]): void {
    const { process } = call;
    const startNs = Number(call.startNs - process.session.originNs);
    const endNs = Number((call.endNs ?? 0n) - process.session.originNs);
    const details = {
      result: call.result === 0 ? null : String(call.result),
      site: call.site,
      stream: call.stream,
      bytes: call.bytes || null,
      direction: call.direction,
      call_id: call.callId || null,
    };
    const track = this.tracks.callLanes(process, call.threadId).place(startNs, endNs);
    const starts = arrows.map(({ flow }) => flow);
    this.trace.slice(track, call.name, startNs, endNs, details, { starts });
  }

  unlinked({ flow, track, submitNs }: Arrow): void {
    this.trace.instant(track, 'submit', submitNs, {}, { starts: [flow] });
  }
}
