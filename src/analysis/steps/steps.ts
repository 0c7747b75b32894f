// How long the turns of a program's main loop took, and what the slow ones did that others did not.
import { ensure } from '../../base/maps.js';
import { textKey } from '../../base/text-key.js';
import { unnumbered } from '../../model/range-names.js';
import type { Process } from '../../model/scopes.js';
import type { TimelineView } from '../../model/timeline.js';
import type { Analysis } from '../pass.js';
import { ByLane } from '../time-order/by-lane.js';
import type { HeldEvents } from '../time-order/held-events.js';
import type { Stretch, Sweep } from '../time-order/stretch.js';
import { CopyTimes } from '../wasm.generated.js';
import { PartNames, type Part } from './parts.js';
import { PatternCutter } from './pattern-cutter.js';
import { PatternSteps, RangeSteps, type AwaitedWork, type ProcessSteps } from './process-steps.js';
import type { StepRule } from './step-rule.js';
import type { StepRun } from './step-run.js';
import { StepStatistics } from './step-statistics.js';

const SLOWEST_LISTED = 10;
const EXCESS_LISTED = 5;

export interface StepSummary {
  /** Counts from 0 in its process. */
  index: number;
  pid: number | null;
  rank: number | null;
  /** From the start of the capture. */
  startNs: number;
  /** Until both its range and its last kernel had ended. */
  wallNs: number;
  /** The union of its kernels. */
  busyNs: number;
  /** What took longer than in the median step, largest first. */
  excess: (Pick<Part, 'name' | 'kind'> & { ns: number })[];
}

/** Warm-up steps are in `count`, and in nothing else. The times are null if all steps are warm-up. */
export interface StepsSummary {
  name: string;
  /** Named by the user, marked by the program, the range that repeats, or a pattern of launches. */
  basis: 'named' | 'marked' | 'range' | 'pattern';
  count: number;
  warmUp: number;
  totalNs: number;
  p50Ns: number | null;
  p99Ns: number | null;
  maxNs: number | null;
  /** The median time from one step's end to the next's. It is below `p50Ns` where steps overlap. */
  intervalNs: number | null;
  slowest: StepSummary[];
}

/** Is given each step once it has ended. `names` says what the numbers in its `parts` stand for. */
export type StepListener = (step: StepRun, names: PartNames) => void;

export class Steps implements Sweep {
  private readonly names: PartNames;
  private readonly copies: ByLane<CopyTimes>;
  private statistics: StepStatistics;
  private readonly processes = new Map<Process, ProcessSteps>();
  /** What all steps so far are called, or null if they have nothing in common. */
  private name: string | null | undefined;

  constructor(
    private readonly timeline: TimelineView,
    private readonly rule: StepRule | undefined,
    private readonly listener?: StepListener,
    private readonly awaitedBy?: (process: Process) => readonly AwaitedWork[],
  ) {
    this.names = PartNames.of(timeline.scopes);
    this.copies = new ByLane(() => CopyTimes.make(timeline.scopes.arena));
    this.statistics = new StepStatistics(this.names);
  }

  /** See `ProcessSteps`. */
  steadyFromNs(process: Process): number {
    return this.processes.get(process)?.steadyFromNs ?? NaN;
  }

  take(stretch: Stretch): void {
    if (!this.rule) return;
    const { held, settledNs } = stretch;
    for (const step of held.steps) {
      const steps = this.stepsOf(step.process, held);
      if (steps instanceof RangeSteps) steps.addRange(step, held.labels.range(step.range.path));
    }
    this.addWork(stretch);
    for (const [process, steps] of this.processes)
      steps.settle(settledNs(process.session), this.awaitedBy?.(process) ?? []);
  }

  /** For a live session, as are `restart`, `forget` and `free`. */
  openSteps(): StepRun[] {
    return [...this.processes.values()].flatMap((steps) => steps.openSteps());
  }

  /** Later statistics leave out the steps that have ended. */
  restart(): void {
    this.statistics = new StepStatistics(this.names);
  }

  /** Finishes the steps of a process that has gone. */
  forget(process: Process): void {
    this.processes.get(process)?.settle(Infinity, []);
    this.processes.get(process)?.free();
    this.processes.delete(process);
  }

  free(): void {
    for (const owner of [...this.processes.values(), ...this.copies.all()]) owner.free();
  }

  finish(analysis: Analysis): void {
    const { rule, statistics } = this;
    const { count, wall } = statistics;
    analysis.steps = statistics;
    analysis.summary.steps = null;
    if (!rule || count === 0) return;
    const { totalNs, p50Ns, p99Ns, maxNs } = wall.statistics();
    analysis.summary.steps = {
      name: this.name ?? rule.name,
      basis: rule.basis,
      count,
      warmUp: statistics.warmUpCount,
      totalNs,
      p50Ns,
      p99Ns,
      maxNs,
      intervalNs: statistics.intervals.statistics().p50Ns,
      slowest: statistics
        .slowest()
        .slice(0, SLOWEST_LISTED)
        .map((step) => this.describe(step)),
    };
  }

  /** WebAssembly adds kernels for as long as it can tell their steps. */
  private addWork(stretch: Stretch): void {
    const [{ held, order }, { builder }] = [stretch, this.names];
    const [{ work }, count] = [held, order.length];
    const { queues } = this.timeline.scopes;
    builder.hosts = stretch.hosts;
    builder.copies = stretch.addressesOf((queue) => this.copies.of(queue));
    builder.forgetSteps();
    const turns = stretch.addressesOf(({ process }) => {
      const steps = this.stepsOf(process, held);
      return steps instanceof PatternSteps ? steps.cutter.turn : undefined;
    });
    const addFrom =
      this.rule?.basis === 'pattern'
        ? (at: number): number => builder.addToTurns(work.columns, order, at, count, turns)
        : (at: number): number => builder.addToRanges(work.columns, order, at, count);
    for (let at = addFrom(0); at < count; at = addFrom(at + 1))
      this.stepsOf(queues[work.queue[order[at]]].process, held).addKernel(work, order[at]);
  }

  private stepsOf(process: Process, held: HeldEvents): ProcessSteps {
    return this.processes.get(process) ?? this.newSteps(process, held);
  }

  private newSteps(process: Process, held: HeldEvents): ProcessSteps {
    const { rule, names, timeline } = this;
    const rest = [
      process,
      held.host(process),
      names.builder,
      (step: StepRun) => this.add(step),
    ] as const;
    const steps =
      rule?.basis === 'pattern'
        ? new PatternSteps(new PatternCutter(rule.pattern, timeline.scopes), ...rest)
        : new RangeSteps(timeline.selector, ...rest);
    this.processes.set(process, steps);
    return steps;
  }

  private add(step: StepRun): void {
    const { name } = this;
    if (name === undefined) this.name = step.name;
    else if (name !== null && name !== step.name) {
      const shared = unnumbered(step.name);
      this.name = shared === name || shared === unnumbered(name) ? shared : null;
    }
    this.listener?.(step, this.names);
    this.statistics.add(step);
  }

  private describe(step: StepRun): StepSummary {
    const { index, process, startNs, wallNs, busyNs } = step;
    // One call may be made from several sites.
    const byName = new Map<string, StepSummary['excess'][number]>();
    for (const { part, ns } of this.statistics.excessOf(step.parts)) {
      const { name, kind } = part;
      ensure(byName, textKey(name), () => ({ name, kind, ns: 0 })).ns += Math.round(ns);
    }
    const excess = [...byName.values()].sort((a, b) => b.ns - a.ns);
    return {
      index,
      pid: process.pid,
      rank: process.rank,
      startNs: Math.round(startNs),
      wallNs: Math.round(wallNs),
      busyNs: Math.round(busyNs),
      excess: excess.filter(({ ns }) => ns >= excess[0].ns / 100).slice(0, EXCESS_LISTED),
    };
  }
}
