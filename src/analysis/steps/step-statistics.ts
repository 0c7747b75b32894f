// What is kept of any number of steps: histograms, the slowest steps, and a fair sample of all.
import { Histogram } from '../../base/histogram.js';
import { ensure } from '../../base/maps.js';
import { median } from '../../base/median.js';
import type { Process } from '../../model/scopes.js';
import type { Part, PartNames } from './parts.js';
import type { StepRun } from './step-run.js';

/** At least this many of the slowest are kept, and of the sample at most twice as many. */
const KEPT = 512;
/** Of a kept step's parts, only the longest are. */
const PARTS_KEPT = 256;
/** A process with fewer steps is held to the median of all. */
const MIN_STEPS = 5;

export interface ProcessStatistics {
  wall: Histogram;
  /** The time of its kernels that are not communication. */
  compute: Histogram;
  /** The wall time, less that in which only communication ran. */
  own: Histogram;
}

/** How much longer a part took than in the median step. */
export interface Excess {
  part: Part;
  ns: number;
  usualNs: number;
}

const bySlowness = (a: StepRun, b: StepRun): number => b.wallNs - a.wallNs;

/** From 0 to 1. Every nth step would miss a fault that comes at a fixed period, or see nothing else. */
function lotOf({ index, process }: StepRun): number {
  let hash = Math.imul(index + 1, 0x9e3779b1) ^ Math.imul(process.index, 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 15), 0xc2b2ae35);
  return ((hash ^ (hash >>> 13)) >>> 0) / 2 ** 32;
}

/** Well above the median of `usual`: by a quarter of a step, and against the spread below it. */
function standsOut(ns: number, usual: Histogram, wall: Histogram): boolean {
  const [p25, p50] = [usual.percentile(0.25), usual.percentile(0.5)];
  return ns - p50 > Math.max(wall.percentile(0.5) / 4, 6 * (p50 - p25));
}

/** Only a step with twice too many is worth the sorting. */
function trimParts(step: StepRun): StepRun {
  const { parts } = step;
  if (parts.length <= 4 * PARTS_KEPT) return step;
  const times = Float64Array.from({ length: parts.length / 2 }, (_, i) => parts[2 * i + 1]).sort();
  const leastNs = times[times.length - PARTS_KEPT];
  // Parts that are all equally long would otherwise all stay.
  step.parts = parts.filter((_, at) => parts[at | 1] >= leastNs).slice(0, 4 * PARTS_KEPT);
  return step;
}

/** Each part's median time over `steps`, where a step that lacks it counts as 0. */
export function medianParts(steps: readonly StepRun[]): Map<number, number> {
  const times = new Map<number, number[]>();
  for (const { parts } of steps) {
    for (let at = 0; at < parts.length; at += 2)
      ensure(times, parts[at], () => []).push(parts[at + 1]);
  }
  const padded = (list: number[]): number[] =>
    list.concat(Array(steps.length - list.length).fill(0));
  const common = [...times].filter(([, list]) => 2 * list.length >= steps.length);
  return new Map(common.map(([part, list]) => [part, median(padded(list))]));
}

export class StepStatistics {
  /** With warm-up. All else leaves it out. */
  count = 0;
  warmUpCount = 0;
  readonly warmUps: StepRun[] = [];
  readonly wall = new Histogram();
  /** From the end of one step to the end of the next in its process. */
  readonly intervals = new Histogram();
  private readonly lastEnds = new Map<Process, number>();
  readonly processes = new Map<Process, ProcessStatistics>();
  /** Each step has the chance `sampleShare` of being in it. */
  sample: StepRun[] = [];
  private sampleShare = 1;
  private slow: StepRun[] = [];
  private slowerThanNs = -1;
  private usual: Map<number, number> | undefined;

  constructor(readonly names: PartNames) {}

  add(step: StepRun): void {
    this.count++;
    if (step.stub) return;
    if (step.warmUp) {
      this.warmUpCount++;
      if (this.warmUps.length < KEPT) this.warmUps.push(trimParts(step));
      return;
    }
    const { wallNs, busyNs, computeNs } = step;
    const own = ensure(this.processes, step.process, () => {
      return { wall: new Histogram(), compute: new Histogram(), own: new Histogram() };
    });
    const intervalNs = step.endNs - (this.lastEnds.get(step.process) ?? NaN);
    if (intervalNs >= 0) this.intervals.add(intervalNs);
    this.lastEnds.set(step.process, step.endNs);
    this.wall.add(wallNs);
    own.wall.add(wallNs);
    own.compute.add(computeNs);
    own.own.add(Math.max(0, wallNs - (busyNs - computeNs)));
    this.usual = undefined;
    if (wallNs > this.slowerThanNs && this.slow.push(trimParts(step)) === 2 * KEPT) {
      this.slow = this.slowest().slice(0, KEPT);
      this.slowerThanNs = this.slow[KEPT - 1].wallNs;
    }
    if (lotOf(step) < this.sampleShare && this.sample.push(trimParts(step)) > 2 * KEPT) {
      this.sampleShare /= 2;
      this.sample = this.sample.filter((kept) => lotOf(kept) < this.sampleShare);
    }
  }

  slowest(): StepRun[] {
    return this.slow.toSorted(bySlowness);
  }

  /** All kept steps, slowest first, each with how many steps it stands for. */
  weighted(): { step: StepRun; weight: number }[] {
    const exact = new Set(this.slow);
    const others = this.sample.filter((step) => !exact.has(step)).sort(bySlowness);
    const weight = (this.wall.count - exact.size) / others.length;
    return [
      ...this.slowest().map((step) => ({ step, weight: 1 })),
      ...others.map((step) => ({ step, weight })),
    ];
  }

  /** The kept step whose time is nearest the median. */
  medianStep(): StepRun | undefined {
    return this.sample.toSorted(bySlowness).at(this.sample.length >> 1);
  }

  /** The times that a step is compared with: its own process's, since one rank may be slow throughout. */
  peersOf({ process }: StepRun): Histogram {
    const own = this.processes.get(process)?.wall;
    return own && own.count >= MIN_STEPS ? own : this.wall;
  }

  isSlow(step: StepRun): boolean {
    const wall = this.peersOf(step);
    return !step.warmUp && standsOut(step.wallNs, wall, wall);
  }

  /** Its kernels alone would make it slow. That shows even where the host's delays vary far more. */
  computesLong(step: StepRun): boolean {
    const compute = this.processes.get(step.process)?.compute;
    const wall = this.peersOf(step);
    if (!compute || step.wallNs <= wall.percentile(0.5)) return false;
    return standsOut(step.computeNs, compute, wall);
  }

  /** The parts that took longer than they do in `usual`, by default the median step; largest first. */
  excessOf(parts: readonly number[], usual = (this.usual ??= medianParts(this.sample))): Excess[] {
    const excess: Excess[] = [];
    for (let at = 0; at < parts.length; at += 2) {
      const usualNs = usual.get(parts[at]) ?? 0;
      const ns = parts[at + 1] - usualNs;
      if (ns >= 1) excess.push({ part: this.names.describe(parts[at]), ns, usualNs });
    }
    return excess.sort((a, b) => b.ns - a.ns);
  }
}
