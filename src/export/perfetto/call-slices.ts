// Calls as slices on their threads, and the start of each arrow that leads to a kernel or a copy.
// An arrow has an id of its own, which its call's slice must list.
import { ApiCallWord as Word } from '../../format/generated/words.js';
import { keyAt, nsSince, wordsOf } from '../../format/words.js';
import { isSelectedCall } from '../../model/call-events.js';
import { streamOf, type Process } from '../../model/scopes.js';
import { directionOf } from '../../model/timed-events.js';
import type { DecodedChunk, Timeline } from '../../model/timeline.js';
import { CallLinks, type LinkedCall, type LinkWriter } from '../call-links.js';
import { detailKeys, type TraceWriter } from './trace-writer.js';
import type { Tracks } from './tracks.js';

/** Where an arrow starts if its call is never found: at its submission, if that is known. */
export interface Arrow {
  flow: number;
  track: number;
  submitNs: number;
}

/** A call's record is at `at` in `words`, which outlast its chunk. */
interface Call extends LinkedCall {
  words: Uint32Array;
  at: number;
}

export class CallSlices implements LinkWriter<Call, Arrow> {
  private readonly links = new CallLinks<Call, Arrow>(this);
  private readonly keys = detailKeys('result', 'site', 'stream', 'bytes', 'direction', 'call_id');

  constructor(
    private readonly trace: TraceWriter,
    private readonly tracks: Tracks,
    private readonly timeline: Timeline,
  ) {}

  /** Returns how many calls were left out, for want of valid times. */
  add({ chunk, process }: DecodedChunk): number {
    if (chunk.type !== 'api-calls') return 0;
    const { trace } = this;
    const { origin } = process.session;
    const { words: all, step, end } = wordsOf(chunk.payload);
    const drawn: number[] = [];
    let leftOut = 0;
    for (let at = 0; at < end; at += step) {
      if (!isSelectedCall(this.timeline, process, all, at)) continue;
      const startNs = nsSince(all, at + Word.startNs, origin);
      const endNs = nsSince(all, at + Word.endNs, origin);
      if (startNs <= endNs && trace.holds(startNs) && trace.holds(endNs)) {
        trace.note(endNs);
        drawn.push(at);
      } else leftOut++;
    }
    // A waiting call keeps its chunk's words, so a chunk of which few are drawn is not kept whole.
    const whole = drawn.length * step === end;
    const words = whole ? all.slice() : new Uint32Array(drawn.length * step);
    for (let i = 0, at = 0; i < drawn.length; i++, at += step) {
      if (!whole) words.set(all.subarray(drawn[i], drawn[i] + step), at);
      this.links.addCall({ process, callId: keyAt(words, at + Word.callId), words, at });
    }
    return leftOut;
  }

  startArrow(process: Process, callId: LinkedCall['callId'], arrow: Arrow): void {
    this.links.addWork(process, callId, arrow);
  }

  finish(): void {
    this.links.finish();
  }

  /** Calls come in file order, which matters: of two that touch, Perfetto needs the earlier first. */
  call({ process, callId, words, at }: Call, arrows: Arrow[]): void {
    const { trace, keys } = this;
    const { callSites, session } = process;
    const startNs = nsSince(words, at + Word.startNs, session.origin);
    const endNs = nsSince(words, at + Word.endNs, session.origin);
    const result = words[at + Word.result] | 0;
    const track = this.tracks.callLanes(process, words[at + Word.threadId]).place(startNs, endNs);
    trace.openSlice(track, callSites.callName(words[at + Word.nameId]), startNs);
    for (const { flow } of arrows) trace.startArrow(flow);
    trace
      .detail(keys.result, result === 0 ? null : String(result))
      .detail(keys.site, callSites.site(words[at + Word.stackId]))
      .detail(keys.stream, streamOf(words[at + Word.streamKey]))
      .detail(keys.bytes, keyAt(words, at + Word.bytes) || null)
      .detail(keys.direction, directionOf(words[at + Word.direction]))
      .detail(keys.call_id, callId || null)
      .closeSlice(track, endNs);
  }

  unlinked({ flow, track, submitNs }: Arrow): void {
    if (this.trace.holds(submitNs))
      this.trace.openInstant(track, 'submit', submitNs).startArrow(flow).close();
  }
}
