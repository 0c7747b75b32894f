// Maps one device's ticks to host time. Doubles cannot hold a 64-bit tick, so ticks count from
// `baseTick` and times from an origin; both subtractions are done on integers.

/** One tick, read at some moment between two host times. */
export interface ClockSample {
  tick: bigint;
  beginNs: bigint;
  endNs: bigint;
  /** False if events count from another zero: the sample then gives the rate alone. */
  aligned: boolean;
}

interface Knot {
  tick: number;
  /** The middle of the bracket, and half its width. */
  ns: number;
  errorNs: number;
}

/** A bracket this many times the median is a preempted thread, and its middle means little. */
const WIDE_BRACKET = 2;
/** How far a crystal may be from its nominal frequency. */
const NOMINAL_ERROR = 250e-6;
/** How far the rate may stray between two samples, and beyond the last one. */
const WANDER_BETWEEN = 1e-6;
const WANDER_BEYOND = 10e-6;
/** Samples fewer than this many half-brackets apart would only tilt the line between them. */
const MIN_SPACING = 2000;

const median = (values: number[]): number => Float64Array.from(values).sort()[values.length >> 1];

/** Drops wide brackets, and samples that contradict the one before. */
function soundKnots(all: Knot[]): Knot[] {
  // The lower median, so that of two samples a wide one cannot excuse itself.
  const limit = WIDE_BRACKET * -median(all.map((knot) => -knot.errorNs));
  const rising: Knot[] = [];
  for (const knot of all.sort((a, b) => a.ns - b.ns)) {
    const last = rising.at(-1);
    if (!last || (knot.tick > last.tick && knot.ns > last.ns)) rising.push(knot);
  }
  const narrow = rising.filter((knot) => knot.errorNs <= limit);
  if (narrow.length === 0) return rising;
  // At either end, even a wide bracket may say more than extrapolating to it would.
  const [first, last] = [narrow[0], narrow[narrow.length - 1]];
  const drift = narrow.length > 1 ? Math.min(NOMINAL_ERROR, rateError(first, last)) : NOMINAL_ERROR;
  const helps = (knot: Knot, nearest: Knot): boolean =>
    knot.errorNs < nearest.errorNs + Math.abs(knot.ns - nearest.ns) * drift;
  const kept = rising.filter(
    (knot) =>
      knot.errorNs <= limit ||
      (knot.ns < first.ns && helps(knot, first)) ||
      (knot.ns > last.ns && helps(knot, last)),
  );
  return kept.length > 1 ? kept : rising;
}

const rateError = (a: Knot, b: Knot): number => (a.errorNs + b.errorNs) / (b.ns - a.ns);
const slope = (a: Knot, b: Knot): number => (b.ns - a.ns) / (b.tick - a.tick);

/** Of samples that are close together, keeps the narrowest. */
function spaced(knots: Knot[]): Knot[] {
  const kept: Knot[] = [];
  for (const knot of knots) {
    const last = kept.at(-1);
    if (!last || knot.ns - last.ns >= MIN_SPACING * Math.min(knot.errorNs, last.errorNs)) {
      kept.push(knot);
    } else if (knot.errorNs < last.errorNs) kept[kept.length - 1] = knot;
  }
  return kept;
}

/** The rate over all samples, less any stretch in which one clock stood still, as in a suspend. */
function fitRate(knots: Knot[]): { nsPerTick: number; error: number } {
  const wide = spaced(knots);
  const used = wide.length > 2 ? wide : [knots[0], knots[knots.length - 1]];
  const steps = used.slice(1).map((knot, i) => [used[i], knot] as const);
  const usual = median(steps.map(([a, b]) => slope(a, b)));
  let [ns, ticks] = [0, 0];
  for (const [a, b] of steps) {
    if (Math.abs(slope(a, b) / usual - 1) > 0.01 + rateError(a, b)) continue;
    ns += b.ns - a.ns;
    ticks += b.tick - a.tick;
  }
  return { nsPerTick: ns / ticks, error: (used[0].errorNs + used[used.length - 1].errorNs) / ns };
}

/** Piecewise linear through the samples, and at the overall rate beyond them. */
export class DeviceClock {
  /** For durations. NaN if neither samples nor a nominal frequency give a rate. */
  readonly nsPerTick: number = NaN;
  /** Whether `toNs` gives host time. If not, it still orders and spaces the device's events. */
  readonly aligned: boolean;
  /** The time of the last sample, if there are two or more. */
  readonly lastSampleNs: number = NaN;
  baseTick: bigint | undefined;

  private readonly knots: Knot[] = [];
  private readonly rateError: number = NOMINAL_ERROR;
  // The piece that was used last, which is nearly always the next one needed.
  private fromTick = NaN;
  private toTick = NaN;
  private pieceTick = NaN;
  private pieceNs = NaN;
  private pieceSlope = NaN;
  private lastCount = 0;

  /** `nominalHz` is 0 if unknown. `toNs` counts from the host time `originNs`. */
  constructor(samples: readonly ClockSample[], nominalHz: number, originNs: bigint) {
    if (nominalHz > 0) this.nsPerTick = 1e9 / nominalHz;
    const base = (this.baseTick = samples.at(0)?.tick) ?? 0n;
    const knots = soundKnots(
      samples.map(({ tick, beginNs, endNs }) => {
        const errorNs = Number(endNs - beginNs) / 2;
        return { tick: Number(tick - base), ns: Number(beginNs - originNs) + errorNs, errorNs };
      }),
    );
    if (knots.length > 1) {
      const fit = fitRate(knots);
      const agrees = Math.abs(this.nsPerTick / fit.nsPerTick - 1) <= fit.error + NOMINAL_ERROR;
      if (fit.error < NOMINAL_ERROR || !agrees) {
        this.nsPerTick = fit.nsPerTick;
        this.rateError = fit.error;
      }
    }
    this.aligned = knots.length > 0 && this.nsPerTick > 0 && samples.every((s) => s.aligned);
    if (!this.aligned) {
      this.baseTick = undefined;
      return;
    }
    if (knots.length > 1) this.lastSampleNs = knots[knots.length - 1].ns;
    this.knots = spaced(knots);
  }

  /** `tick` counts from `baseTick`. */
  toNs(tick: number): number {
    if (!(tick >= this.fromTick && tick < this.toTick)) this.seek(tick);
    return this.pieceNs + (tick - this.pieceTick) * this.pieceSlope;
  }

  /** The straight piece that `toNs` used last. */
  piece(): { fromTick: number; toTick: number; tick: number; ns: number; slope: number } {
    const { fromTick, toTick, pieceTick: tick, pieceNs: ns, pieceSlope: slope } = this;
    return { fromTick, toTick, tick, ns, slope };
  }

  /** The largest error of any mapped time from `fromNs` to `toNs`. The clock must be aligned. */
  uncertaintyNs(fromNs: number, toNs: number): number {
    const { knots } = this;
    let worst = 0;
    const last = this.knotsUpTo(toNs);
    for (let next = this.knotsUpTo(fromNs); next <= last; next++) {
      const [a, b] = [next > 0 ? knots[next - 1] : undefined, knots.at(next)];
      if (a && b) {
        const distance = Math.min(toNs - a.ns, b.ns - fromNs, (b.ns - a.ns) / 2);
        worst = Math.max(worst, Math.max(a.errorNs, b.errorNs) + distance * WANDER_BETWEEN);
      } else {
        const [knot, distance] = a ? [a, toNs - a.ns] : [knots[0], knots[0].ns - fromNs];
        worst = Math.max(worst, knot.errorNs + distance * (this.rateError + WANDER_BEYOND));
      }
    }
    return Math.ceil(worst + this.nsPerTick);
  }

  /** An export asks for every dispatch, and nearly always between the same two knots as before. */
  private knotsUpTo(ns: number): number {
    const { knots, lastCount: count } = this;
    const same =
      count > 0 && count < knots.length && knots[count - 1].ns <= ns && ns < knots[count].ns;
    return same ? count : (this.lastCount = this.countUpTo('ns', ns));
  }

  private countUpTo(axis: 'tick' | 'ns', value: number): number {
    let [low, high] = [0, this.knots.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.knots[middle][axis] <= value) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  private seek(tick: number): void {
    const next = this.countUpTo('tick', tick);
    const [a, b] = [next > 0 ? this.knots[next - 1] : undefined, this.knots.at(next)];
    this.fromTick = a?.tick ?? -Infinity;
    this.toTick = b?.tick ?? Infinity;
    this.pieceTick = (a ?? b)?.tick ?? 0;
    this.pieceNs = (a ?? b)?.ns ?? 0;
    this.pieceSlope = a && b ? slope(a, b) : this.nsPerTick;
  }
}
