// The usual dispatch is named, sound, and on the same straight piece of its device's clock as the
// one before it on its queue. This handles those alone, from flat arrays, and leaves the rest to
// `SpanDecoder`. test/bench/summary.js protects it.
import { DispatchEventWord as Word } from '../format/generated/words.js';
import { viewOf } from '../format/layout.js';
import type { Payload } from '../format/record-codec.js';
import type { DispatchRecords } from './chunk.js';
import { valueIn } from '../base/id-table.js';
import type { Process, Queue } from './scopes.js';
import { Timing, type Spans } from './spans.js';
import { kernelId } from './symbols.js';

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

export class OwnDispatches implements DispatchRecords {
  readonly view: DataView;
  readonly stride: number;
  readonly ticksAt = 4 * Word.startTick;
  readonly executableAt = 4 * Word.executableId;
  readonly ordinalAt = 4 * Word.functionOrdinal;
  readonly shapeAt = 4 * Word.workgroupCount;
  readonly place = undefined;

  constructor({ bytes, stride }: Payload) {
    this.view = viewOf(bytes);
    this.stride = stride;
  }

  record(i: number): Uint32Array {
    return new Uint32Array(this.view.buffer, this.view.byteOffset + i * this.stride, Word.WORDS);
  }
}

export class DispatchShortcuts {
  /** A `Piece` for each queue. One that `learn` has not seen covers no ticks, so nothing matches it. */
  private pieces = new Float64Array(0);

  /** Call just after the queue's clock has mapped a valid dispatch, which began at `startNs`. */
  learn({ index, device: { clock: runs, latestNs } }: Queue, startNs: number): void {
    const { clock, base, untilNs } = runs.current;
    if (!base) return;
    if (this.pieces.length <= index * Piece.SIZE) {
      const old = this.pieces;
      this.pieces = new Float64Array(2 * (index + 1) * Piece.SIZE);
      this.pieces.set(old);
    }
    const { fromTick, toTick, tick, ns, slope } = clock.piece();
    const tickAt = (atNs: number): number => tick + (atNs - ns) / slope;
    // A start of zero may be invalid, and so may a dispatch that spans the end of its session.
    const [afterNs, beforeNs] = startNs > latestNs ? [latestNs, Infinity] : [-Infinity, latestNs];
    const zeroTick = -(base.high * HIGH + base.low) * (1 - 2 ** -40);
    const from = Math.max(fromTick, zeroTick + 1, tickAt(afterNs) + 1);
    const to = Math.min(toTick, tickAt(Math.min(beforeNs, untilNs)));
    const timing = clock.aligned ? Timing.Mapped : Timing.DurationOnly;
    const piece = [base.low, base.high, from, to, tick, ns, slope, clock.nsPerTick, timing];
    this.pieces.set(piece, index * Piece.SIZE);
  }

  /** Completes spans from `first` on, and returns the first that it cannot. */
  run(spans: Spans, first: number, records: DispatchRecords, process: Process): number {
    const { pieces } = this;
    const { view, stride, ticksAt, executableAt, ordinalAt, place } = records;
    const { count, kernel, queue, timing, startNs, endNs, durationNs, submitNs } = spans;
    const functions = process.functions.slots;
    const queues = process.queues.slots;
    const originLow = +process.session.origin.low;
    const originHigh = +process.session.origin.high;
    const placed = place !== undefined;
    let index = placed ? process.queues.get(place.device, place.queue, 0) : -1;
    for (let i = first, at = first * stride; i < count; i++, at += stride) {
      const symbol = valueIn(
        functions,
        view.getInt32(at + executableAt, true),
        view.getInt32(at + executableAt + 4, true),
        view.getInt32(at + ordinalAt, true),
      );
      let submitLow = 0;
      let submitHigh = 0;
      if (!placed) {
        // A flaw shares a word with the source, so a flawed dispatch matches no queue.
        index = valueIn(
          queues,
          view.getInt32(at + 4 * Word.device, true),
          view.getInt32(at + 4 * Word.queue, true),
          view.getInt32(at + 4 * Word.source, true),
        );
        submitLow = view.getInt32(at + 4 * Word.submitTimeNs, true);
        submitHigh = view.getInt32(at + 4 * Word.submitTimeNs + 4, true);
      }
      const piece = index * Piece.SIZE;
      if ((piece | symbol) < 0 || piece >= pieces.length) return i;
      const low = view.getUint32(at + ticksAt, true);
      const high = view.getUint32(at + ticksAt + 4, true);
      const ticks =
        (view.getUint32(at + ticksAt + 12, true) - high) * HIGH +
        (view.getUint32(at + ticksAt + 8, true) - low);
      const start =
        (high - pieces[piece + Piece.BaseHigh]) * HIGH + (low - pieces[piece + Piece.BaseLow]);
      const end = start + ticks;
      if (ticks < 0 || start < pieces[piece + Piece.FromTick]) return i;
      if (end >= pieces[piece + Piece.ToTick]) return i;
      const tick = pieces[piece + Piece.Tick];
      const ns = pieces[piece + Piece.Ns];
      const slope = pieces[piece + Piece.Slope];
      const ended = ns + (end - tick) * slope;
      // Two stores, because V8 would box the result of a choice between a double and NaN.
      if ((submitLow | submitHigh) === 0) submitNs[i] = NaN;
      else {
        const submit = (submitHigh - originHigh) * HIGH + ((submitLow >>> 0) - originLow);
        if (ended < submit && pieces[piece + Piece.Timing] === +Timing.Mapped) return i;
        submitNs[i] = submit;
      }
      kernel[i] = kernelId(symbol, 0);
      queue[i] = index;
      timing[i] = pieces[piece + Piece.Timing];
      startNs[i] = ns + (start - tick) * slope;
      endNs[i] = ended;
      durationNs[i] = ticks * pieces[piece + Piece.NsPerTick];
    }
    return count;
  }
}
