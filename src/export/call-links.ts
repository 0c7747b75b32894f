// Pairs each call with the work that it started on a device, in bounded memory. A file may have a
// call before or after its work, so both wait here for a while.
import type { Process } from '../model/scopes.js';

/** At least this many calls wait for their work, and twice as much work for its calls. */
const WAITING = 1 << 16;
/** Calls are written this many at a time. */
const BATCH = 1 << 13;

/** A call's id as `keyAt` gives it, so that equal ids have the same type. 0 means no call. */
type CallId = number | bigint;

export interface LinkedCall {
  process: Process;
  callId: CallId;
}

export interface LinkWriter<Call, Work> {
  /** Calls come in file order. */
  call(call: Call, work: Work[]): void;
  /** Its call was not recorded, is not selected, or lies too far from it in the file. */
  unlinked(work: Work): void;
}

export class CallLinks<Call extends LinkedCall, Work> {
  private readonly calls: Call[] = [];
  /** By process, and then by call. */
  private readonly work = new Map<number, Map<CallId, Work[]>>();
  private workCount = 0;

  constructor(private readonly writer: LinkWriter<Call, Work>) {}

  addCall(call: Call): void {
    if (this.calls.push(call) >= WAITING + BATCH) this.writeCalls(() => true, BATCH);
  }

  addWork({ index }: Process, callId: CallId, work: Work): void {
    if (!callId) return this.writer.unlinked(work);
    let byCall = this.work.get(index);
    if (!byCall) this.work.set(index, (byCall = new Map<CallId, Work[]>()));
    const earlier = byCall.get(callId);
    if (earlier) earlier.push(work);
    else byCall.set(callId, [work]);
    if (++this.workCount < 4 * WAITING) return;
    // A few launches of graphs may hold all this work.
    this.writeCalls(() => this.workCount > 2 * WAITING, this.calls.length);
    this.giveUpWork(3 * WAITING);
  }

  finish(): void {
    this.writeCalls(() => true, this.calls.length);
    this.giveUpWork(0);
  }

  /** Writes the oldest calls, up to `most` of them, for as long as `needed`. */
  private writeCalls(needed: () => boolean, most: number): void {
    let written = 0;
    for (; written < most && needed(); written++) {
      const call = this.calls[written];
      this.writer.call(call, this.take(this.work.get(call.process.index), call.callId));
    }
    this.calls.splice(0, written);
  }

  /** Each process gives up the same share of its work, the oldest first. */
  private giveUpWork(kept: number): void {
    while (this.workCount > kept) {
      const share = 1 - kept / this.workCount;
      for (const byCall of this.work.values()) {
        for (const callId of [...byCall.keys()].slice(0, Math.ceil(share * byCall.size)))
          for (const work of this.take(byCall, callId)) this.writer.unlinked(work);
      }
    }
  }

  private take(byCall: Map<CallId, Work[]> | undefined, callId: CallId): Work[] {
    const work = byCall?.get(callId);
    if (!work) return [];
    byCall?.delete(callId);
    this.workCount -= work.length;
    return work;
  }
}
