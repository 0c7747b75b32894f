// Pairs each call with the work that it started on a device, in bounded memory. A file may have a
// call before or after its work, so both wait here for a while.
import type { Process } from '../model/scopes.js';
import { WaitingWork, type CallId } from './waiting-work.js';

/** At least this many calls wait for their work, and twice as much work for its calls. */
const WAITING = 1 << 16;
/** Calls are written this many at a time. */
const BATCH = 1 << 13;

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
  private readonly work = new WaitingWork<Work>();

  constructor(private readonly writer: LinkWriter<Call, Work>) {}

  addCall(call: Call): void {
    if (this.calls.push(call) >= WAITING + BATCH) this.writeCalls(() => true, BATCH);
  }

  addWork({ index }: Process, callId: CallId, work: Work): void {
    if (!callId) return this.writer.unlinked(work);
    this.work.add(index, callId, work);
    if (this.work.count < 4 * WAITING) return;
    // A few launches of graphs may hold all this work.
    this.writeCalls(() => this.work.count > 2 * WAITING, this.calls.length);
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
      this.writer.call(call, this.work.take(call.process.index, call.callId));
    }
    this.calls.splice(0, written);
  }

  /** Each process gives up the same share of its work, the oldest first. */
  private giveUpWork(kept: number): void {
    while (this.work.count > kept) {
      const share = 1 - kept / this.work.count;
      for (const [process, calls] of this.work.callsByProcess()) {
        for (const { callId } of calls.slice(0, Math.ceil(share * calls.length)))
          for (const work of this.work.take(process, callId)) this.writer.unlinked(work);
      }
    }
  }
}
