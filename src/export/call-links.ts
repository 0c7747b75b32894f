// Pairs each call with the work that it started on a device, in bounded memory. A file may have a
// call before or after its work, so both wait here for a while.
import { ensure } from '../base/maps.js';
import type { CallEvent } from '../model/call-events.js';
import type { Process } from '../model/scopes.js';

/** At least this many calls wait for their work, and twice as much work for its calls. */
const WAITING = 1 << 16;

export interface LinkWriter<Work> {
  /** Calls come in file order. */
  call(call: CallEvent, work: Work[]): void;
  /** Its call was not recorded, is not selected, or lies too far from it in the file. */
  unlinked(work: Work): void;
}

const keyOf = (process: Process, callId: bigint): string => `${process.index} ${callId}`;

export class CallLinks<Work> {
  private readonly calls: CallEvent[] = [];
  private readonly work = new Map<string, Work[]>();
  private workCount = 0;

  constructor(private readonly writer: LinkWriter<Work>) {}

  addCall(call: CallEvent): void {
    if (this.calls.push(call) >= 2 * WAITING) this.writeCalls(() => true, WAITING);
  }

  addWork(process: Process, callId: bigint, work: Work): void {
    if (callId === 0n) return this.writer.unlinked(work);
    ensure(this.work, keyOf(process, callId), () => []).push(work);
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
      this.writer.call(call, this.take(keyOf(call.process, call.callId)));
    }
    this.calls.splice(0, written);
  }

  private giveUpWork(kept: number): void {
    for (const key of this.work.keys()) {
      if (this.workCount <= kept) break;
      for (const work of this.take(key)) this.writer.unlinked(work);
    }
  }

  private take(key: string): Work[] {
    const work = this.work.get(key) ?? [];
    this.work.delete(key);
    this.workCount -= work.length;
    return work;
  }
}
