// How long the steps of one capture took, and what that time was made of.
import { ensure } from '../../base/maps.js';
import type { CaptureSource } from '../../model/chunk.js';
import { Selector } from '../../model/selection.js';
import { TIMING_SOURCES } from '../../model/symbols.js';
import type { DecodedChunk, Timeline, TimelineOptions } from '../../model/timeline.js';
import { offer, type Analysis, type Pass } from '../pass.js';
import { RangeTimes } from '../range-times.js';
import type { Part, PartNames } from '../steps/parts.js';
import type { StepRun } from '../steps/step-run.js';
import { readWithStepRule, type StepRule } from '../steps/step-rule.js';
import { Steps, type StepsSummary } from '../steps/steps.js';
import type { Stretch, Sweep } from '../time-order/stretch.js';
import { TimeOrder } from '../time-order/time-order.js';
import { DurationsPool, type Durations } from './durations.js';

/** Kernels that ran at the same time add up to more than they took. This part takes that back. */
const OVERLAP = { kind: 'overlap', name: '(kernels overlapping)' } as const;
/** No part of `PartNames` has this number. */
const OVERLAP_PART = -1;

/** Over all steps. */
export interface PartTime {
  part: Part | typeof OVERLAP;
  totalNs: number;
  squares: number;
}

/** All but `summary` leaves warm-up out. */
export interface StepTimes {
  summary: StepsSummary;
  wall: Durations;
  /** Each step's time in the selected kernels, for each of `TIMING_SOURCES`. */
  kernelTime: Durations[];
  /** They add up to `wall`. */
  parts: PartTime[];
  /** False if the selected ranges lie inside the steps, so that the rest of a step would seem idle. */
  whole: boolean;
  /** When each process's warm-up, or else all that came before its steps, ended; by its index. */
  warmUntilNs: Map<number, number>;
}

class StepReading implements Sweep {
  readonly rangeTimes: RangeTimes;
  private readonly order: TimeOrder;
  private readonly passes: Pass[];
  private readonly pool = new DurationsPool();
  private readonly wall = this.pool.make();
  private readonly kernelTime = TIMING_SOURCES.map(() => this.pool.make());
  private readonly parts = new Map<number, PartTime>();
  private readonly warmUntilNs = new Map<number, number>();
  private readonly byName: Selector;
  private selectedSteps = 0;

  constructor(
    private readonly timeline: Timeline,
    rule: StepRule | undefined,
    name: string | undefined,
  ) {
    const steps = new Steps(timeline, rule, (step, names) => this.addStep(step, names));
    this.rangeTimes = new RangeTimes(timeline);
    this.order = new TimeOrder(timeline, [this, steps]);
    this.passes = rule ? [this.rangeTimes, this.order] : [this.rangeTimes];
    this.byName = new Selector({ name }, timeline.scopes.symbols);
  }

  add(decoded: DecodedChunk): void {
    offer(this.passes, decoded);
  }

  take({ held }: Stretch): void {
    for (const { range } of held.steps) if (range.selected) this.selectedSteps++;
  }

  times(): StepTimes | undefined {
    const analysis = { summary: {} } as Analysis;
    this.order.finish(analysis);
    const { steps: summary } = analysis.summary;
    const { wall, kernelTime, parts, warmUntilNs } = this;
    if (!summary || wall.count === 0) return undefined;
    const whole = !this.timeline.selector.byRange || this.selectedSteps >= summary.count;
    return { summary, wall, kernelTime, parts: [...parts.values()], whole, warmUntilNs };
  }

  private addStep(step: StepRun, names: PartNames): void {
    if (step.stub) return;
    const { pool, warmUntilNs } = this;
    const { parts, process } = step;
    // The host may begin a step while the device is still on the one before.
    const untilNs = warmUntilNs.get(process.index);
    if (step.warmUp) {
      warmUntilNs.set(process.index, Math.max(untilNs ?? -Infinity, step.endNs));
      return;
    }
    if (untilNs === undefined) warmUntilNs.set(process.index, step.startNs);
    const selectedNs = TIMING_SOURCES.map(() => 0);
    let overlapNs = step.busyNs;
    for (let at = 0; at < parts.length; at += 2) {
      const [part, ns] = [parts[at], parts[at + 1]];
      this.addPart(part, ns, names);
      if (part % 2 === 1) continue;
      const kernel = part / 2;
      overlapNs -= ns;
      if (this.byName.hasSymbol(Math.floor(kernel / 3))) selectedNs[kernel % 3] += ns;
    }
    this.addPart(OVERLAP_PART, overlapNs, names);
    pool.add(this.wall, step.wallNs);
    selectedNs.forEach((ns, source) => pool.add(this.kernelTime[source], ns));
  }

  private addPart(part: number, ns: number, names: PartNames): void {
    const time = ensure(this.parts, part, () => {
      return {
        part: part === OVERLAP_PART ? OVERLAP : names.describe(part),
        totalNs: 0,
        squares: 0,
      };
    });
    time.totalNs += ns;
    time.squares += ns * ns;
  }
}

/** Undefined if the capture has no step after warm-up. */
export async function readStepTimes(
  source: CaptureSource,
  { name, ...options }: TimelineOptions,
): Promise<StepTimes | undefined> {
  // Steps are cut from all kernels, whichever of them are to be compared.
  const open = (timeline: Timeline, rule: StepRule | undefined): StepReading =>
    new StepReading(timeline, rule, name);
  return (await readWithStepRule(source, options, open)).times();
}
