// Adds kernels to their steps, and explains the time between them. test/bench/summary.js protects it.
import { KeyTable } from '../../base/key-table.wasm';
import { dispose, I32s, larger, List, newValues, unset } from '../../base/memory.wasm';
import { fill } from '../../base/vectors.wasm';
import { Cause } from '../idle/cause';
import { CopyTimes, explainGap, pieces } from '../idle/gaps.wasm';
import { Host } from '../time-order/host.wasm';
import { NO_LABEL, WorkKind } from '../time-order/kinds';
import { WorkColumns } from '../time-order/work.wasm';
import { Turn } from './pattern-cutter.wasm';

/** A step's repeats of a part are added up once it has this many more entries than four for each part. */
const UNTIDY_PARTS = 1024;
/** How many steps are found by their serial number without asking JavaScript. */
const KNOWN_STEPS = 1 << 10;

/** Both are doubles, so that JavaScript can take a list of them as it is. See parts.ts for the numbers. */
@unmanaged
class PartTime {
  part!: f64;
  ns!: f64;
}

@unmanaged
class PartPlace {
  /** Into the list that is being tidied, plus 1, or else 0. */
  after!: i32;
}

/** What a step's kernels have added up to. `StepRun` explains the figures. */
@unmanaged
export class StepTimes {
  endNs: f64;
  computeEndNs: f64;
  busyNs: f64 = 0;
  computeNs: f64 = 0;
  kernels: f64 = 0;
  readonly rangeLabel: i32;
  tidyAt: i32 = UNTIDY_PARTS;
  parts: List<PartTime> = new List<PartTime>();

  constructor(startNs: f64, rangeLabel: i32) {
    this.endNs = startNs;
    this.computeEndNs = startNs;
    this.rangeLabel = rangeLabel;
  }

  @inline
  addPart(part: i32, ns: f64): void {
    if (!(ns > 0)) return;
    const time = this.parts.push();
    time.part = part;
    time.ns = ns;
  }

  partsAt(): usize {
    return changetype<usize>(this.parts.at(0));
  }

  copy(): StepTimes {
    const copy = new StepTimes(0, NO_LABEL);
    const parts = copy.parts;
    memory.copy(changetype<usize>(copy), changetype<usize>(this), offsetof<StepTimes>());
    parts.append(this.parts, 0);
    copy.parts = parts;
    return copy;
  }

  free(): void {
    this.parts.free();
    dispose(this);
  }
}

/** One serves all steps of a reading. */
@unmanaged
export class StepBuilder {
  /** The parts that are no kernel. Each key is a cause, and the labels of a call and a range. */
  readonly idleParts: KeyTable = new KeyTable();
  /** By queue, for the stretch in hand: its `Host`, and its device's `CopyTimes`. */
  hosts: I32s = unset<I32s>();
  copies: I32s = unset<I32s>();
  /** By part. */
  private readonly places: List<PartPlace> = new List<PartPlace>();
  /** By the low bits of a serial number: that number, and its `StepTimes` or 0. */
  private readonly serials: I32s = newValues<i32>(KNOWN_STEPS);
  private readonly known: I32s = newValues<i32>(KNOWN_STEPS);
  /** The next step will most likely have as many entries as the last one. */
  private usualParts: i32 = 0;

  constructor() {}

  /** Kernels come in order of their starts. */
  addKernel(step: StepTimes, work: WorkColumns, i: i32): void {
    this.add(step, work, i);
  }

  /** Call before each stretch, since steps may have been freed. */
  forgetSteps(): void {
    fill(this.serials, -1, 0, KNOWN_STEPS);
  }

  /** `times` is the address of the step's times, or 0 if it has ended. */
  rememberStep(serial: i32, times: usize): void {
    this.serials[serial & (KNOWN_STEPS - 1)] = serial;
    this.known[serial & (KNOWN_STEPS - 1)] = times as i32;
  }

  /** Adds the work from `order[from]` on. Returns where it met a kernel whose step it does not know. */
  addToRanges(work: WorkColumns, order: I32s, from: i32, count: i32): i32 {
    for (let at = from; at < count; at++) {
      const i = order[at];
      const serial = work.step[i];
      const slot = serial & (KNOWN_STEPS - 1);
      if (work.kind[i] === WorkKind.Copy) this.addCopy(work, i);
      else if (serial < 0 || this.serials[slot] !== serial) return at;
      else if (this.known[slot]) this.add(changetype<StepTimes>(this.known[slot]), work, i);
    }
    return count;
  }

  /** The same for a pattern, up to a kernel that may start or end a step. `turns` has each queue's `Turn`. */
  addToTurns(work: WorkColumns, order: I32s, from: i32, count: i32, turns: I32s): i32 {
    for (let at = from; at < count; at++) {
      const i = order[at];
      const turn = changetype<Turn>(turns[work.queue[i]]);
      if (work.kind[i] === WorkKind.Copy) this.addCopy(work, i);
      else if (!turn.goesOnWith(work, i)) return at;
      else this.add(changetype<StepTimes>(turn.times), work, i);
    }
    return count;
  }

  /** A step lasts until both its last kernel and its range, at `rangeEndNs`, have ended. */
  finish(step: StepTimes, host: Host, threadId: i32, rangeEndNs: f64): void {
    if (rangeEndNs > step.endNs) {
      explainGap(host, threadId, Infinity, step.endNs, rangeEndNs, null);
      this.addPieces(step);
      step.endNs = rangeEndNs;
    }
    this.usualParts = min(step.parts.length, UNTIDY_PARTS);
  }

  /** Leaves each part in the step's list once, and returns how many there are. */
  tidy(step: StepTimes): i32 {
    const parts = step.parts;
    let kept = 0;
    for (let i = 0; i < parts.length; i++) {
      const part = parts.at(i).part;
      const ns = parts.at(i).ns;
      const place = this.places.ensure(part as i32);
      if (place.after > 0) parts.at(place.after - 1).ns += ns;
      else {
        parts.at(kept).part = part;
        parts.at(kept).ns = ns;
        place.after = ++kept;
      }
    }
    for (let i = 0; i < kept; i++) this.places.at(parts.at(i).part as i32).after = 0;
    parts.length = kept;
    step.tidyAt = 4 * kept + UNTIDY_PARTS;
    return kept;
  }

  private addCopy(work: WorkColumns, i: i32): void {
    changetype<CopyTimes>(this.copies[work.queue[i]]).add(work.startNs[i], work.endNs[i]);
  }

  @inline
  private add(step: StepTimes, work: WorkColumns, i: i32): void {
    const startNs = work.startNs[i];
    const endNs = work.endNs[i];
    if (step.kernels === 0) step.parts.reserve(this.usualParts);
    if (startNs > step.endNs) this.explainWait(step, work, i);
    step.addPart(2 * work.kernel[i], endNs - startNs);
    step.kernels += 1;
    step.busyNs += larger(0, endNs - larger(startNs, step.endNs));
    step.endNs = larger(step.endNs, endNs);
    if (work.kind[i] !== WorkKind.Communication) {
      step.computeNs += larger(0, endNs - larger(startNs, step.computeEndNs));
      step.computeEndNs = larger(step.computeEndNs, endNs);
    }
    if (step.parts.length > step.tidyAt) this.tidy(step);
  }

  private explainWait(step: StepTimes, work: WorkColumns, i: i32): void {
    const host = changetype<Host>(this.hosts[work.queue[i]]);
    const copies = changetype<CopyTimes>(this.copies[work.queue[i]]);
    explainGap(host, work.threadId[i], work.submitNs[i], step.endNs, work.startNs[i], copies);
    this.addPieces(step);
    copies.forgetBefore(work.startNs[i]);
  }

  /** The host's own time goes by the range inside the step that it was in, and the rest by call. */
  private addPieces(step: StepTimes): void {
    for (let at = 0; at < pieces.length; at++) {
      const piece = pieces.at(at);
      const range = piece.range === step.rangeLabel ? NO_LABEL : piece.range;
      const onHost =
        piece.cause === Cause.Host ||
        piece.cause === Cause.HostUnseen ||
        (piece.cause === Cause.AfterWait && range !== NO_LABEL);
      const key = onHost
        ? i32x4(Cause.Host, NO_LABEL, range, 0)
        : i32x4(piece.cause, piece.call, NO_LABEL, 0);
      step.addPart(2 * this.idleParts.number(key, i32x4.splat(0)) + 1, piece.ns);
    }
  }
}
