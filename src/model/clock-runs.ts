// A GPU's counter may stop, restart or read as anything while the GPU is suspended. So its samples
// are split into runs that each lie on one line, and an event is placed by the run that it belongs to.
import { baseOf, ticksSince, type Base } from '../format/words.js';
import { DeviceClock, type ClockSample } from './clock.js';

/** Two samples are on one line unless they are further off it than both of these together. */
const SLACK_NS = 1e6;
const SLACK_FRACTION = 0.01;

export interface ClockRun {
  clock: DeviceClock;
  /** What `clock` counts from. Without samples, the first tick that is seen. */
  base: Base | undefined;
  /** The times of its first and last sample, and of the next run's first. */
  firstNs: number;
  lastNs: number;
  untilNs: number;
}

const elapsedNs = (a: ClockSample, b: ClockSample): number =>
  Number(b.beginNs + b.endNs - a.beginNs - a.endNs) / 2;

function onOneLine(a: ClockSample, b: ClockSample, nsPerTick: number, slackNs = SLACK_NS): boolean {
  const blurNs = Number(a.endNs - a.beginNs + b.endNs - b.beginNs) + 2 * nsPerTick;
  const offNs = Math.abs(Number(b.tick - a.tick) * nsPerTick - elapsedNs(a, b));
  return offNs <= slackNs + SLACK_FRACTION * elapsedNs(a, b) + blurNs;
}

/** The nominal rate if any samples bear it out, or else the usual one. NaN if there is neither. */
function usualNsPerTick(samples: ClockSample[], nominalHz: number): number {
  const nominal = nominalHz > 0 ? 1e9 / nominalHz : NaN;
  const steps = samples.slice(1).map((b, i) => [samples[i], b] as const);
  // Those of samples that are close together say little, and agree with any rate.
  const telling = steps.filter(([a, b]) => b.tick > a.tick && elapsedNs(a, b) > SLACK_NS);
  if (telling.length === 0 || telling.some(([a, b]) => onOneLine(a, b, nominal, 0))) return nominal;
  const slopes = telling.map(([a, b]) => elapsedNs(a, b) / Number(b.tick - a.tick));
  return Float64Array.from(slopes).sort()[slopes.length >> 1];
}

function split(samples: ClockSample[], nsPerTick: number): ClockSample[][] {
  const stoodStill = (a: ClockSample | undefined, b: ClockSample | undefined): boolean =>
    a !== undefined && a.tick === b?.tick && !onOneLine(a, b, nsPerTick);
  const runs: ClockSample[][] = [];
  samples.forEach((sample, i) => {
    if (stoodStill(samples[i - 1], sample) || stoodStill(sample, samples[i + 1])) return;
    const run = runs.at(-1);
    if (run && onOneLine(run[run.length - 1], sample, nsPerTick)) run.push(sample);
    else runs.push([sample]);
  });
  return runs.length > 0 ? runs : [[]];
}

/** One device's clock through a session. */
export class ClockRuns {
  /** The run of the event that was placed last. */
  current: ClockRun;
  /** The time of the last sample, if there are two or more. */
  readonly lastSampleNs: number;
  private readonly runs: ClockRun[];

  /** As `DeviceClock`'s. */
  constructor(samples: readonly ClockSample[], nominalHz: number, originNs: bigint) {
    const sorted = samples.toSorted((a, b) => -elapsedNs(a, b));
    const nsPerTick = usualNsPerTick(sorted, nominalHz);
    const splittable = nsPerTick > 0 && samples.every(({ aligned }) => aligned);
    const groups = splittable ? split(sorted, nsPerTick) : [sorted];
    const since = (ns: bigint | undefined): number =>
      ns === undefined ? Infinity : Number(ns - originNs);
    this.runs = groups.map((group, i) => {
      const clock = new DeviceClock(
        group,
        groups.length > 1 ? 1e9 / nsPerTick : nominalHz,
        originNs,
      );
      return {
        clock,
        base: clock.baseTick === undefined ? undefined : baseOf(clock.baseTick),
        firstNs: since(group.at(0)?.beginNs),
        lastNs: since(group.at(-1)?.endNs),
        untilNs: since(groups.at(i + 1)?.[0].beginNs),
      };
    });
    this.current = this.runs[this.runs.length - 1];
    this.lastSampleNs = groups.length > 1 ? this.current.lastNs : this.current.clock.lastSampleNs;
  }

  /** Whether all samples lie on one line. */
  get unbroken(): boolean {
    return this.runs.length === 1;
  }

  /** Whether ticks give durations. */
  get hasRate(): boolean {
    return this.current.clock.nsPerTick > 0;
  }

  /** Whether ticks map to host time. */
  get aligned(): boolean {
    return this.current.clock.aligned;
  }

  /**
   * The run for the tick at `words[at]`: the one that puts it nearest to its own samples, and not
   * before `submitNs`, which may be NaN.
   */
  choose(words: Uint32Array, at: number, submitNs: number): ClockRun {
    const { runs } = this;
    if (runs.length === 1) return this.current;
    const misfitNs = ({ clock, base, firstNs, lastNs }: ClockRun): number => {
      const ns = base ? clock.toNs(ticksSince(words, at, base)) : Infinity;
      const early = ns < submitNs - SLACK_NS ? submitNs - ns : 0;
      return Math.max(0, firstNs - ns, ns - lastNs) + early;
    };
    if (Number.isNaN(submitNs) && misfitNs(this.current) === 0) return this.current;
    // An event belongs to the last run that began before its submission, or to the next.
    const begun = submitNs < runs[0].firstNs ? 0 : this.indexAt(submitNs) + 1;
    const candidates = Number.isNaN(submitNs)
      ? runs
      : runs.slice(Math.max(0, begun - 1), begun + 1);
    let least = Infinity;
    for (const run of candidates) {
      const misfit = misfitNs(run);
      if (misfit < least) [this.current, least] = [run, misfit];
    }
    return this.current;
  }

  /** As `DeviceClock`'s, over the runs that those times touch. */
  uncertaintyNs(fromNs: number, toNs: number): number {
    const { runs } = this;
    if (runs.length === 1) return this.current.clock.uncertaintyNs(fromNs, toNs);
    const [first, last] = [this.nearest(fromNs), this.nearest(toNs)];
    let worst = 0;
    for (let i = first; i <= last; i++) {
      const { clock, firstNs, lastNs } = runs[i];
      const from = i === first ? fromNs : firstNs;
      worst = Math.max(worst, clock.uncertaintyNs(from, i === last ? toNs : lastNs));
    }
    return worst;
  }

  /** The last run that began by `ns`, or the first. */
  private indexAt(ns: number): number {
    let [low, high] = [0, this.runs.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >>> 1;
      if (this.runs[middle].firstNs <= ns) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  private nearest(ns: number): number {
    const index = this.indexAt(ns);
    const { lastNs, untilNs } = this.runs[index];
    return untilNs - ns < ns - lastNs ? index + 1 : index;
  }
}
