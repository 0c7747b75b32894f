import { QueueDeviceEventWord as Operation } from '../format/generated/words.js';
import { wordsOf } from '../format/words.js';
import { Ledger, type Accounts } from './ledger.js';
import { LiveSession, type LiveChunk } from './live-session.js';
import type { DispatchAccount } from './problems.js';
import { TickAudit } from './tick-audit.js';

/** Gives a session that is being written to the ledger that its readers will use. */
export class LiveLedger {
  /** A dispatch's or a queue operation's record was dropped. */
  lostDeviceTimes = false;
  private readonly live = new LiveSession();
  private readonly ticks = new TickAudit(this.live);
  private readonly ledger = new Ledger(this.live.scopes, () => this.ticks.timings());
  private readonly operatingDevices = new Set<number>();

  add(written: LiveChunk, endsProcess: boolean): void {
    const { chunk, process } = this.live.note(written);
    const { type } = chunk;
    this.ledger.add(chunk, process);
    if (type === 'dispatch-events' || type === 'queue-device-events')
      this.lostDeviceTimes ||= chunk.truncated;
    if (type === 'dispatch-events') this.ticks.add(chunk, process);
    if (type === 'queue-device-events') {
      const { words, step, end } = wordsOf(chunk.payload);
      for (let at = 0; at < end; at += step)
        this.operatingDevices.add(words[at + Operation.device]);
    }
    if (!endsProcess) return;
    this.ledger.forget(process);
    this.live.forget(process);
  }

  /** Whether the session holds ticks of this device. */
  hasTicksOf(device: number): boolean {
    return this.ticks.devices.has(device) || this.operatingDevices.has(device);
  }

  /** Of the session as if it ended well, now. Call it once all its events have been added. */
  accounts(): Accounts & { dispatches: DispatchAccount } {
    this.live.assumeEnded();
    return this.ledger.accounts() as Accounts & { dispatches: DispatchAccount };
  }
}
