// The steps of one process, as they are found: from its ranges, or from its pattern of launches.
import { isProfilerStep } from '../../model/range-names.js';
import type { Range, StepRange } from '../../model/ranges.js';
import type { Process } from '../../model/scopes.js';
import type { Selector } from '../../model/selection.js';
import type { Work } from '../time-order/work.js';
import type { Host, StepBuilder } from '../wasm.generated.js';
import type { PatternCutter } from './pattern-cutter.js';
import { StepLookup, type Findable } from './step-lookup.js';
import { StepRun } from './step-run.js';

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

  /** Takes a kernel that WebAssembly could not place by itself. Kernels come in order of their starts. */
  abstract addKernel(work: Work, i: number): void;

  /** Lets go of what it has in the arena. */
  abstract free(): void;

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
  private awaiting = new Set<OpenRange | undefined>();

  constructor(
    private readonly selector: Selector,
    ...rest: ConstructorParameters<typeof ProcessSteps>
  ) {
    super(...rest);
  }

  addRange({ serial, range }: StepRange, label: number): void {
    const { name, threadId, startNs } = range;
    const step = new StepRun(this.builder, this.process, name, threadId, startNs, label, serial);
    this.open.add({ serial, startNs, range, step, admitted: false });
    this.sorted = false;
    if (Number.isNaN(this.steadyFromNs)) this.steadyFromNs = Infinity;
  }

  addKernel(work: Work, i: number): void {
    this.sort();
    const key = work.step[i];
    const ns = Number.isNaN(work.submitNs[i]) ? work.startNs[i] : work.submitNs[i];
    const times = this.open.find(key, work.threadId[i], ns)?.step.times;
    if (key >= 0) this.builder.rememberStep(key, times?.address ?? 0);
    if (times) this.builder.addKernel(times, work.columns, i);
  }

  free(): void {
    for (const { step } of this.open.list) step.free();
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
      const isOver = entry.admitted && ended;
      if (left-- <= MAX_OPEN && !isOver) return true;
      // A step that the time window cuts would seem short.
      const whole = selector.hasTime(range.startNs) && range.endNs <= selector.toNs;
      if (isOver && whole && (range.selected || step.hasKernels)) {
        step.finish(this.host, range.endNs);
        // PyTorch's profiler opens one more step as it stops.
        const isLast = left === 0 && settledNs === Infinity && step.index > 0;
        step.stub = isLast && step.kernels === 0 && isProfilerStep(step.name);
        this.onStep(step);
      }
      step.free();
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
    readonly cutter: PatternCutter,
    ...rest: ConstructorParameters<typeof ProcessSteps>
  ) {
    super(...rest);
  }

  addKernel(work: Work, i: number): void {
    const { cutter, current: previous } = this;
    const launchNs = work.submitNs[i] < work.startNs[i] ? work.submitNs[i] : work.startNs[i];
    const freeNs = Math.min(previous?.times.endNs ?? this.doneNs, work.startNs[i]);
    const paused = this.isPause(launchNs - freeNs);
    const startsTurn = cutter.startsTurn(work, i, this.host);
    if (startsTurn || !previous || (paused && cutter.turnIsFull)) {
      const followsStep = this.finishCurrent(paused);
      const startNs = followsStep && !paused ? freeNs : Math.max(freeNs, launchNs);
      this.freeNs = freeNs;
      this.current = new StepRun(
        this.builder,
        this.process,
        cutter.pattern.name,
        work.threadId[i],
        startNs,
      );
    } else if (cutter.turnIsFull) this.withoutTail ??= previous.copy();
    const { times } = this.current as StepRun;
    cutter.turn.times = times.address;
    cutter.turn.count(work.columns, i);
    this.builder.addKernel(times, work.columns, i);
  }

  free(): void {
    for (const owner of [this.current, this.withoutTail, this.cutter.turn]) owner?.free();
  }

  settle(settledNs: number, awaited: readonly AwaitedWork[]): void {
    const { current, cutter } = this;
    const quietUntilNs = Math.min(settledNs, ...awaited.map(({ submitNs }) => submitNs));
    const paused = current && cutter.turnIsFull && this.isPause(quietUntilNs - current.times.endNs);
    if (paused) this.doneNs = current.times.endNs;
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
    const { current, withoutTail, cutter } = this;
    const step = (stops && withoutTail) || current;
    this.current = this.withoutTail = undefined;
    if (step) step.stub = stops && !cutter.turnIsFull;
    const isStep = cutter.endTurn() && step !== undefined;
    if (isStep) {
      step.finish(this.host);
      this.admit(step, this.freeNs, step.endNs);
      this.onStep(step);
    }
    current?.free();
    withoutTail?.free();
    return isStep;
  }
}
