// The steps of one process, as they are found: from its ranges, or from its pattern of launches.
import { isProfilerStep } from '../../model/range-names.js';
import type { Range, StepRange } from '../../model/ranges.js';
import type { Process } from '../../model/scopes.js';
import type { Selector } from '../../model/selection.js';
import type { Host } from '../time-order/host.js';
import type { Work } from '../time-order/work.js';
import type { PatternCutter } from './pattern-cutter.js';
import { StepRun, type StepBuilder } from './step-builder.js';
import { StepLookup, type Findable } from './step-lookup.js';

/** Of steps whose range never ends. Beyond it, the oldest are given up. */
const MAX_OPEN = 1 << 20;

/** In a live session: the first dispatch of a queue that has not finished. */
export interface AwaitedWork {
  /** See `stepKey`. */
  step: number;
  threadId: number;
  submitNs: number;
  /** Of the next on its queue, or infinite. Any that was submitted since may be behind that one. */
  nextSubmitNs: number;
}

export abstract class ProcessSteps {
  /** When its first step that is not warm-up began. Infinite until then, and NaN with no step yet. */
  steadyFromNs = NaN;
  private count = 0;

  constructor(
    protected readonly process: Process,
    protected readonly host: Host,
    protected readonly builder: StepBuilder,
    protected readonly onStep: (step: StepRun) => void,
  ) {}

  /** Kernels come in order of their starts. */
  abstract addKernel(work: Work, i: number): void;

  /** Finishes the steps that can have no more kernels, since all but `awaited` have come up to `settledNs`. */
  abstract settle(settledNs: number, awaited: readonly AwaitedWork[]): void;

  /** The steps after warm-up whose range is open or whose kernel is awaited. A pattern has none. */
  openSteps(): StepRun[] {
    return [];
  }

  protected get warming(): boolean {
    return !Number.isFinite(this.steadyFromNs);
  }

  /** Numbers the next step. It is warm-up if it leads, and code was loaded between these times. */
  protected admit(step: StepRun, fromNs: number, toNs: number): void {
    step.index = this.count++;
    if (!this.warming) return;
    step.warmUp = this.host.likelyLoadedBetween(fromNs, toNs);
    this.steadyFromNs = step.warmUp ? Infinity : step.startNs;
  }
}

interface OpenRange extends Findable {
  range: Range;
  step: StepRun;
  admitted: boolean;
}

export class RangeSteps extends ProcessSteps {
  private readonly open = new StepLookup<OpenRange>();
  private sorted = true;
  private last: OpenRange | undefined;
  private awaiting = new Set<OpenRange | undefined>();

  constructor(
    private readonly selector: Selector,
    ...rest: ConstructorParameters<typeof ProcessSteps>
  ) {
    super(...rest);
  }

  addRange({ serial, range }: StepRange, label: number): void {
    const { name, threadId, startNs } = range;
    const step = new StepRun(this.process, name, threadId, startNs, label, serial);
    this.open.add({ serial, startNs, range, step, admitted: false });
    this.sorted = false;
    if (Number.isNaN(this.steadyFromNs)) this.steadyFromNs = Infinity;
  }

  addKernel(work: Work, i: number): void {
    if (work.step[i] !== this.last?.serial) {
      this.sort();
      const ns = Number.isNaN(work.submitNs[i]) ? work.startNs[i] : work.submitNs[i];
      this.last = this.open.find(work.step[i], work.threadId[i], ns);
    }
    if (this.last) this.builder.addKernel(this.last.step, this.host, work, i);
  }

  override openSteps(): StepRun[] {
    const isOpen = (entry: OpenRange): boolean =>
      entry.range.endNs === Infinity || this.awaiting.has(entry);
    return this.warming ? [] : this.open.list.filter(isOpen).map(({ step }) => step);
  }

  settle(settledNs: number, awaited: readonly AwaitedWork[]): void {
    const { selector, open } = this;
    this.sort();
    // A kernel that stays on the device for ever must hold up no step but its own.
    this.awaiting = new Set(awaited.map((one) => open.find(one.step, one.threadId, one.submitNs)));
    for (const { nextSubmitNs } of awaited) settledNs = Math.min(settledNs, nextSubmitNs);
    this.last = undefined;
    let left = open.list.length;
    let inTurn = true;
    open.filter((entry) => {
      const { step, range } = entry;
      const ended = range.endNs < settledNs && !this.awaiting.has(entry);
      if (!entry.admitted) {
        // Whether a step is warm-up shows only once it has ended.
        inTurn &&= ended || settledNs === Infinity || (!this.warming && step.startNs < settledNs);
        if (inTurn) this.admit(step, step.startNs, range.endNs);
        entry.admitted = inTurn;
      }
      if (!entry.admitted || !ended) return left-- <= MAX_OPEN;
      left--;
      // A step that the time window cuts would seem short.
      const whole = selector.hasTime(range.startNs) && range.endNs <= selector.toNs;
      if (whole && (range.selected || step.kernels > 0)) {
        this.builder.finish(step, this.host, range.endNs);
        // PyTorch's profiler opens one more step as it stops.
        const isLast = left === 0 && settledNs === Infinity && step.index > 0;
        step.stub = isLast && step.kernels === 0 && isProfilerStep(step.name);
        this.onStep(step);
      }
      return false;
    });
  }

  private sort(): void {
    if (!this.sorted) this.open.sort();
    this.sorted = true;
  }
}

/** The host's work between two steps belongs to the later one, unless it is a pause this long. */
const PAUSE_STEPS = 20;
const PAUSE_NS = 100e6;

export class PatternSteps extends ProcessSteps {
  private current: StepRun | undefined;
  /** `current` as it was when it had all its usual launches, if others have followed. */
  private withoutTail: StepRun | undefined;
  /** When the device had done all that came before `current`. */
  private freeNs = -Infinity;
  /** The end of the last turn that `settle` finished. */
  private doneNs = -Infinity;

  constructor(
    private readonly cutter: PatternCutter,
    ...rest: ConstructorParameters<typeof ProcessSteps>
  ) {
    super(...rest);
  }

  addKernel(work: Work, i: number): void {
    const { cutter, current: previous } = this;
    const launchNs = work.submitNs[i] < work.startNs[i] ? work.submitNs[i] : work.startNs[i];
    const freeNs = Math.min(previous?.endNs ?? this.doneNs, work.startNs[i]);
    const paused = this.isPause(launchNs - freeNs);
    const startsTurn = cutter.startsTurn(work, i, this.host);
    if (startsTurn || !previous || (paused && cutter.turnIsFull)) {
      const followsStep = this.finishCurrent(paused);
      const startNs = followsStep && !paused ? freeNs : Math.max(freeNs, launchNs);
      this.freeNs = freeNs;
      this.current = new StepRun(this.process, cutter.pattern.name, work.threadId[i], startNs);
    } else if (cutter.turnIsFull) this.withoutTail ??= this.builder.copyOf(previous);
    cutter.count(work.kernel[i]);
    this.builder.addKernel(this.current as StepRun, this.host, work, i);
  }

  settle(settledNs: number, awaited: readonly AwaitedWork[]): void {
    const { current, cutter } = this;
    const quietUntilNs = Math.min(settledNs, ...awaited.map(({ submitNs }) => submitNs));
    const paused = current && cutter.turnIsFull && this.isPause(quietUntilNs - current.endNs);
    if (paused) this.doneNs = current.endNs;
    if (paused || settledNs === Infinity) this.finishCurrent(true);
  }

  private isPause(ns: number): boolean {
    return ns > Math.max(PAUSE_NS, PAUSE_STEPS * this.cutter.pattern.turnNs);
  }

  /**
   * Returns whether the kernels since the last cut made a step. A prompt's, say, do not. Where the
   * loop `stops`, what follows the last step's usual launches is no part of it.
   */
  private finishCurrent(stops: boolean): boolean {
    const step = (stops && this.withoutTail) || this.current;
    this.current = this.withoutTail = undefined;
    if (step) step.stub = stops && !this.cutter.turnIsFull;
    if (!this.cutter.endTurn() || !step) return false;
    this.builder.finish(step, this.host);
    this.admit(step, this.freeNs, step.endNs);
    this.onStep(step);
    return true;
  }
}
