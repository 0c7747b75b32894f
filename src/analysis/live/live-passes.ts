// The summary's passes, over a session that is still being written. They advance with the clock,
// answer at any moment, and keep nothing of a process that has gone. test/bench/soak.js protects
// their cost.
import { Histogram } from '../../base/histogram.js';
import { Ranges } from '../../model/ranges.js';
import type { Process, Scopes } from '../../model/scopes.js';
import { Selector } from '../../model/selection.js';
import type { DecodedChunk, TimelineView } from '../../model/timeline.js';
import type { Finding } from '../findings/finding.js';
import { Idle, type SteadyIdle } from '../idle/idle.js';
import { offer, type Analysis } from '../pass.js';
import type { StepRun } from '../steps/step-run.js';
import type { StepRule } from '../steps/step-rule.js';
import { Steps } from '../steps/steps.js';
import type { Stretch } from '../time-order/stretch.js';
import { TimeOrder } from '../time-order/time-order.js';
import { BusyLanes } from './busy-lanes.js';
import { LiveMemory } from './live-memory.js';
import { Period, type LastingSweeps } from './period.js';
import { RecentWork } from './recent-work.js';
import { REPORT_DELAY_NS, Running } from './running.js';
import { StepRuleWatch } from './step-rule-watch.js';

/** By this time after its launch, a kernel has been recorded or is listed as unfinished. */
const LAG_NS = 250e6;
/** Other queues' kernels wait this long for one that is still running, so as to come after it. */
const MAX_WAIT_NS = 2e9;
const PERIOD_NS = 60e9;
/** A period lasts until it has this many steps, but no longer than `MAX_PERIOD_NS`. */
const PERIOD_STEPS = 20;
const MAX_PERIOD_NS = 600e9;
/** A younger period has too little to go by, if there is an older one to speak for it. */
const MIN_EVIDENCE_NS = 10e9;
/** An analysis takes many milliseconds, so it is kept for this share of its period's age. */
const FRESH_SHARE = 1 / 4;
const MAX_ANALYSIS_AGE_NS = 5e9;

export interface LiveListener {
  /** A step has ended, warm-up or not. */
  step(step: StepRun): void;
  /** Steps are found another way from now on, so the earlier ones do not compare with the later. */
  ruleChanged(rule: StepRule): void;
  /** A period has ended with this idle time. */
  periodEnded(idle: SteadyIdle[]): void;
}

/** Of the present period and the one before. */
export interface LiveAnswers {
  startNs: number;
  stepName: string | undefined;
  /** Without warm-up. */
  stepTimes: Histogram;
  findings: Finding[];
}

export class LivePasses {
  readonly running: Running;
  readonly memory: LiveMemory;
  readonly busy: BusyLanes;
  readonly recent: RecentWork;
  /** The time of the latest flush, and that up to which work has been put in order. */
  nowNs = 0;
  horizonNs = 0;

  private readonly timeline: TimelineView;
  private readonly watch: StepRuleWatch;
  private readonly order: TimeOrder;
  private readonly lasting: LastingSweeps;
  private stepsRule: StepRule | undefined;
  private period: Period;
  private previous: { startNs: number; analysis: Analysis } | undefined;
  private latest: { untilNs: number; analysis: Analysis } | undefined;
  /** Processes that have gone and are not forgotten yet, each with when that was heard of. */
  private readonly leaving = new Map<Process, number>();

  /** `glob` is the user's for steps. */
  constructor(
    scopes: Scopes,
    glob: string | undefined,
    private readonly listener: LiveListener,
  ) {
    const selector = new Selector({}, scopes.symbols);
    this.watch = new StepRuleWatch(glob, () => this.timeline);
    this.timeline = { scopes, selector, ranges: new Ranges(selector, this.watch.isStep, true) };
    this.running = new Running(this.timeline);
    this.memory = new LiveMemory(this.timeline);
    this.busy = new BusyLanes();
    this.recent = new RecentWork(scopes, this.busy);
    this.order = new TimeOrder(this.timeline, [{ take: (stretch) => this.take(stretch) }]);
    const idle = new Idle(scopes, (process) => this.lasting.steps.steadyFromNs(process));
    this.lasting = { steps: this.newSteps(), idle, busy: this.busy };
    this.period = new Period(this.timeline, this.lasting, 0);
    this.watch.searchForPattern();
  }

  get rule(): StepRule | undefined {
    return this.stepsRule;
  }

  add(decoded: DecodedChunk): void {
    const { chunk, process, kernels } = decoded;
    if (chunk.type === 'range-events') this.timeline.ranges.add(chunk, process);
    if (chunk.type === 'unfinished-dispatches') this.running.replace(decoded, this.nowNs);
    if (kernels) this.recent.add(kernels);
    this.watch.add(decoded);
    this.period.add(decoded);
    this.memory.add(decoded);
    offer([this.order], decoded);
  }

  /** No more will come from this process. */
  leave(process: Process): void {
    this.running.forget(process);
    this.memory.forget(process);
    this.leaving.set(process, Infinity);
  }

  /** All that was recorded before `nowNs` has been added. Returns the processes that it has let go of. */
  advance(nowNs: number): Process[] {
    this.nowNs = nowNs;
    const waitedFor = this.running.all().find(({ sinceNs }) => nowNs - sinceNs < MAX_WAIT_NS);
    const horizonNs = Math.min(nowNs - LAG_NS, waitedFor?.sinceNs ?? Infinity);
    this.horizonNs = Math.max(this.horizonNs, horizonNs);
    const gone = new Set<Process>();
    for (const [process, leftNs] of this.leaving) {
      if (leftNs <= this.horizonNs) gone.add(process);
      else this.leaving.set(process, Math.min(leftNs, nowNs));
    }
    this.reviewRanges(nowNs);
    this.order.advance(this.horizonNs, gone);
    for (const process of gone) this.forget(process);
    this.memory.advance(nowNs - REPORT_DELAY_NS);
    this.recent.advance(this.horizonNs);
    const ageNs = this.horizonNs - this.period.startNs;
    const full = !this.rule || this.period.stepCount >= PERIOD_STEPS;
    if (ageNs >= (full ? PERIOD_NS : MAX_PERIOD_NS)) this.startPeriod();
    return [...gone];
  }

  /** The session has ended. */
  end(): void {
    this.nowNs = Infinity;
    this.reviewRanges(Infinity);
    this.order.drain();
  }

  /** The steps that have not ended and are not warm-up, each with the least that it will have taken. */
  *openSteps(): Generator<{ step: StepRun; ageNs: number }> {
    for (const step of this.lasting.steps.openSteps())
      yield { step, ageNs: this.nowNs - REPORT_DELAY_NS - step.startNs };
  }

  answers(): LiveAnswers {
    const { period, previous } = this;
    const present = this.analyze();
    const analyses = previous ? [present, previous.analysis] : [present];
    const young = previous && this.horizonNs - period.startNs < MIN_EVIDENCE_NS;
    const own = present.summary.findings.filter(({ code }) => !young || code === 'LEAK');
    const older = previous?.analysis.summary.findings ?? [];
    const stepTimes = new Histogram();
    for (const { steps } of analyses) stepTimes.merge(steps.wall);
    return {
      startNs: (previous ?? period).startNs,
      stepName: analyses.find(({ summary }) => summary.steps)?.summary.steps?.name,
      stepTimes,
      findings: [...own, ...older.filter(({ code }) => own.every((one) => one.code !== code))],
    };
  }

  /** Of the present period alone. */
  idle(): SteadyIdle[] {
    return this.period.idle(this.horizonNs);
  }

  /** Its findings may be a few seconds old, but its `steps` go on counting. */
  private analyze(): Analysis {
    const { period, horizonNs } = this;
    if (!this.latest || horizonNs > this.latest.untilNs) {
      const freshNs = Math.min(MAX_ANALYSIS_AGE_NS, FRESH_SHARE * (horizonNs - period.startNs));
      this.latest = {
        untilNs: horizonNs + freshNs,
        analysis: period.analyze(horizonNs, this.memory),
      };
    }
    return this.latest.analysis;
  }

  private reviewRanges(nowNs: number): void {
    this.watch.reviewRanges(nowNs);
    if (this.followRule()) this.order.findStepsAgain();
  }

  private take(stretch: Stretch): void {
    this.watch.reviewLaunches(stretch, this.nowNs);
    this.followRule();
    const { steps, idle, busy } = this.lasting;
    for (const sweep of [steps, idle, busy, this.period]) sweep.take(stretch);
  }

  /** Returns whether the rule has changed. */
  private followRule(): boolean {
    if (this.watch.rule === this.stepsRule) return false;
    this.lasting.steps.free();
    this.lasting.steps = this.newSteps();
    this.previous = this.latest = undefined;
    return true;
  }

  private newSteps(): Steps {
    const rule = (this.stepsRule = this.watch.rule);
    if (rule) this.listener.ruleChanged(rule);
    const onStep = (step: StepRun): void => {
      this.period.stepCount++;
      this.period.kernelsInSteps += step.kernels;
      this.listener.step(step);
    };
    return new Steps(this.timeline, rule, onStep, (process) => this.running.of(process));
  }

  private startPeriod(): void {
    const { period, lasting, horizonNs } = this;
    const analysis = period.analyze(horizonNs);
    this.previous = { startNs: period.startNs, analysis };
    this.latest = undefined;
    this.listener.periodEnded(analysis.idle);
    if (period.kernelsInSteps < period.kernelCount / 2) this.watch.searchForPattern();
    lasting.steps.restart();
    lasting.idle.restart();
    this.timeline.ranges.forgetOlder();
    period.free();
    this.period = new Period(this.timeline, lasting, horizonNs);
  }

  private forget(process: Process): void {
    this.leaving.delete(process);
    for (const holder of [this.lasting.steps, this.order, this.watch, this.timeline.ranges])
      holder.forget(process);
  }
}
