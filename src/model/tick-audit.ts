// Finds a live session's invalid times for its ledger, without putting every dispatch on the host
// clock: that would cost the recorder as much again, and must wait for samples that come later.
// test/bench/drain.js protects the loop.
import { DispatchEventWord as Word } from '../format/generated/words.js';
import { joinRecords } from '../format/record-copy.js';
import { difference, isZero, magnitude, wordsOf } from '../format/words.js';
import type { Chunk } from './chunk.js';
import type { LiveSession } from './live-session.js';
import type { Process, Session } from './scopes.js';
import { flawTiming } from './span-decoder.js';
import { Timing } from './spans.js';

/** When this many chunks' suspects wait, the older half have long had their samples, and are judged. */
const MAX_WAITING = 2048;

interface DeviceTicks {
  /** How many dispatches have ticks that look sound by themselves. */
  sound: number;
  latestEnd: number;
}

/**
 * What a record shows by itself is counted exactly. Of the rest, each chunk's likeliest to be wrong
 * are kept and judged as a reader would: the first on each device, and those that end furthest
 * before and after the device's others.
 */
export class TickAudit {
  readonly devices = new Map<number, DeviceTicks>();
  private readonly counts = new Float64Array(Timing.OtherFlaw + 1);
  private readonly suspects: Chunk[] = [];
  private session: Session | undefined;

  constructor(private readonly live: LiveSession) {}

  /** Takes a chunk of dispatches. */
  add(chunk: Chunk, { session }: Process): void {
    this.session = session;
    const { words, step, end } = wordsOf(chunk.payload);
    const firsts = new Map<number, number>();
    let [earliest, latest, furthestBack, furthestOn] = [-1, -1, 0, 0];
    let [deviceWord, device] = [-1, { sound: 0, latestEnd: 0 }];
    for (let at = 0; at < end; at += step) {
      const flaw = words[at + Word.source] >>> 16;
      const start = at + Word.startTick;
      if (flaw) this.counts[flawTiming(flaw)]++;
      else if (isZero(words, start) || isZero(words, start + 2)) this.counts[Timing.Zero]++;
      else if (difference(words, start, start + 2) < 0) this.counts[Timing.Reversed]++;
      else {
        const endTick = magnitude(words, start + 2);
        if (words[at + Word.device] !== deviceWord) {
          deviceWord = words[at + Word.device];
          device = this.devices.get(deviceWord) ?? { sound: 0, latestEnd: endTick };
          this.devices.set(deviceWord, device);
          if (!firsts.has(deviceWord)) firsts.set(deviceWord, at);
        }
        const jump = endTick - device.latestEnd;
        if (jump < furthestBack) [earliest, furthestBack] = [at, jump];
        if (jump > furthestOn) [latest, furthestOn] = [at, jump];
        device.latestEnd = endTick;
        device.sound++;
      }
    }
    const places = [...new Set([...firsts.values(), earliest, latest])].filter((at) => at >= 0);
    if (places.length === 0) return;
    const records = places.map((at) => ({ payload: chunk.payload, row: at / step }));
    const payload = joinRecords(chunk.type, records);
    // As the session's own, because their process may be forgotten by the time they are judged.
    if (this.suspects.push({ ...chunk, processId: 0, payload }) === MAX_WAITING)
      this.judge(MAX_WAITING / 2);
  }

  /** How many dispatches had each `Timing` from `NoRate` on. `Stale` and `Future` may fall short. */
  timings(): Float64Array {
    this.judge(this.suspects.length);
    const { session, live } = this;
    const timings = this.counts.slice();
    for (const timing of [Timing.Stale, Timing.Future])
      timings[timing] += live.decoder.dispatchTimings[timing];
    for (const [word, { sound }] of this.devices) {
      if (session && !live.scopes.device(session, word).clock.hasRate)
        timings[Timing.NoRate] += sound;
    }
    return timings;
  }

  private judge(count: number): void {
    const { live } = this;
    live.refitClocks();
    for (const chunk of this.suspects.splice(0, count))
      live.decoder.decode(chunk, live.scopes.process(chunk));
  }
}
