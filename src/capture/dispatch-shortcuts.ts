// The usual dispatch is named, sound, and on the same straight piece of its device's clock as the
// one before it on its queue. This handles those alone, from flat arrays, and leaves the rest to
// `SpanDecoder`. test/bench/summary.js protects it.
import { DispatchEventWord as Word } from '../format/generated/words.js';
import type { Queue } from './scopes.js';
import { Timing, type Spans } from './spans.js';
import { kernelId } from './symbols.js';
import type { Base } from './words.js';

const HIGH = 2 ** 32;

/** What is kept for each queue. Ticks count from the base, as in `DeviceClock`. */
const enum Piece {
  BaseLow,
  BaseHigh,
  FromTick,
  ToTick,
  Tick,
  Ns,
  Slope,
  NsPerTick,
  Timing,
  SIZE,
}

export class DispatchShortcuts {
  /** A queue that has not been learnt has an empty range of ticks. Only `dispatch` ones are. */
  private pieces = new Float64Array(0);

  /** Call just after the queue's clock has mapped one of its valid dispatches. */
  learn({ index, device: { clock, base, latestNs } }: Queue): void {
    if (!base) return;
    if (this.pieces.length <= index * Piece.SIZE) {
      const old = this.pieces;
      this.pieces = new Float64Array(2 * (index + 1) * Piece.SIZE);
      this.pieces.set(old);
    }
    const { fromTick, toTick, tick, ns, slope } = clock.piece();
    // A start of zero and an end beyond the latest time may be invalid, so they fall outside.
    const from = Math.max(fromTick, -(base.high * HIGH + base.low) * (1 - 2 ** -40) + 1);
    const to = Math.min(toTick, tick + (latestNs - ns) / slope);
    const timing = clock.aligned ? Timing.Mapped : Timing.DurationOnly;
    const piece = [base.low, base.high, from, to, tick, ns, slope, clock.nsPerTick, timing];
    this.pieces.set(piece, index * Piece.SIZE);
  }

  /**
   * Completes spans from `first` up to `to`, and returns the first that it cannot. On entry their `kernel`
   * holds a symbol and their `queue` an index, or -1 where those are not known.
   */
  run(spans: Spans, first: number, to: number, step: number, origin: Base): number {
    const { pieces } = this;
    const { words, record, kernel, queue, timing } = spans;
    const { startNs, endNs, durationNs, submitNs } = spans;
    const { low: originLow, high: originHigh } = origin;
    for (let i = first, at = first * step; i < to; i++, at += step) {
      const piece = queue[i] * Piece.SIZE;
      const symbol = kernel[i];
      if ((piece | symbol) < 0 || piece >= pieces.length) return i;
      const low = words[at + Word.startTick];
      const high = words[at + Word.startTick + 1];
      const ticks = (words[at + Word.endTick + 1] - high) * HIGH + (words[at + Word.endTick] - low);
      const start =
        (high - pieces[piece + Piece.BaseHigh]) * HIGH + (low - pieces[piece + Piece.BaseLow]);
      const end = start + ticks;
      if (
        ticks < 0 ||
        start < pieces[piece + Piece.FromTick] ||
        end >= pieces[piece + Piece.ToTick]
      )
        return i;
      const tick = pieces[piece + Piece.Tick];
      const ns = pieces[piece + Piece.Ns];
      const slope = pieces[piece + Piece.Slope];
      const submitLow = words[at + Word.submitTimeNs];
      const submitHigh = words[at + Word.submitTimeNs + 1] | 0;
      const submit = (submitHigh - originHigh) * HIGH + (submitLow - originLow);
      const submitted = (submitLow | submitHigh) !== 0;
      const ended = ns + (end - tick) * slope;
      if (submitted && ended < submit && pieces[piece + Piece.Timing] === +Timing.Mapped) return i;
      record[i] = at;
      kernel[i] = kernelId(symbol, 0);
      timing[i] = pieces[piece + Piece.Timing];
      startNs[i] = ns + (start - tick) * slope;
      endNs[i] = ended;
      durationNs[i] = ticks * pieces[piece + Piece.NsPerTick];
      // Two stores, because V8 would box the result of a choice between a double and NaN.
      if (submitted) submitNs[i] = submit;
      else submitNs[i] = NaN;
    }
    return to;
  }
}
