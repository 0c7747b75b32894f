// The list of passes, and how a capture is run through them.
import { invalid } from '../base/errors.js';
import { PERCENTILE_ERROR } from '../base/histogram.js';
import type { CaptureSource } from '../model/chunk.js';
import type { DecodedChunk, Timeline } from '../model/timeline.js';
import { Activity } from './activity.js';
import { Calls } from './calls.js';
import { Copies } from './copies.js';
import { Counters } from './counters/counters.js';
import { Resources } from './counters/resources.js';
import { Graphs } from './graphs.js';
import { Commands } from './findings/commands.js';
import { findingsOf } from './findings/findings.js';
import { Groups } from './groups.js';
import { Idle } from './idle/idle.js';
import { Inventory } from './inventory.js';
import { LaunchTiming } from './launch-timing.js';
import { Memory } from './memory.js';
import { Metrics } from './metrics.js';
import { Notes } from './notes.js';
import { Overlap } from './overlap.js';
import { offer, type Analysis, type Pass } from './pass.js';
import { RangeTimes } from './range-times.js';
import { Shapes } from './shapes.js';
import { Streams } from './streams.js';
import { Ranks } from './ranks.js';
import { readWithStepRule, type Shortcut, type StepRule } from './steps/step-rule.js';
import { Steps, type StepListener } from './steps/steps.js';
import type { Summary, SummaryOptions } from './summary.js';
import { TimeOrder } from './time-order/time-order.js';
import type { Renumbering } from './slices/renumbering.js';

export interface PassOptions extends SummaryOptions {
  /** What a step is. Its `isStep` must be the timeline's. */
  rule?: StepRule | undefined;
  onStep?: StepListener | undefined;
  /** For the commands that findings suggest. */
  files?: readonly string[] | undefined;
}

/** Every pass, over a timeline or some slices of one. */
export class Passes {
  readonly rangeTimes: RangeTimes;
  private readonly list: Pass[];
  private readonly order: TimeOrder;
  private readonly commands: Commands;

  /**
   * With `midway`, they get slices whose subtotals another thread merges. Passes that depend on what came
   * before then only hold their events, so memory grows with a slice.
   */
  constructor(
    private readonly timeline: Timeline,
    { by, step, rule, onStep, files = [] }: PassOptions,
    midway = false,
  ) {
    const { scopes } = timeline;
    const steps = new Steps(timeline, rule, onStep);
    const steadyFromNs = steps.steadyFromNs.bind(steps);
    const sweeps = [new Idle(scopes, steadyFromNs), new Overlap(scopes, steadyFromNs)];
    this.commands = new Commands(files, step);
    this.rangeTimes = new RangeTimes(timeline);
    this.order = new TimeOrder(timeline, [steps, ...sweeps, new Ranks(scopes)], midway);
    this.list = [
      new Shapes(scopes),
      new Resources(scopes),
      new Streams(scopes, midway),
      new Graphs(scopes),
      ...(by ? [new Groups(scopes, by)] : []),
      new LaunchTiming(timeline),
      new Activity(scopes, midway),
      this.order,
      this.rangeTimes,
      new Calls(timeline),
      new Copies(timeline),
      new Memory(timeline, midway),
      new Metrics(timeline),
      new Counters(timeline),
      new Inventory(),
      new Notes(),
    ];
  }

  add(decoded: DecodedChunk): void {
    offer(this.list, decoded);
  }

  takeSubtotals(last: boolean): unknown[] {
    return this.list.map((pass) => pass.takeSubtotal(last));
  }

  /** Calls `release` as soon as it has no more need of the subtotals. */
  merge(subtotals: unknown[], ids: Renumbering, release: () => void): void {
    this.list.forEach((pass, index) => pass.merge(subtotals[index], ids));
    release();
    this.order.catchUp();
  }

  finish(): Analysis {
    const { ledger, scopes } = this.timeline;
    const { unfinished, ...accounts } = ledger.accounts();
    const summary = {
      complete: accounts.problems.length === 0,
      ...accounts,
      findings: [] as Summary['findings'],
      unfinished: unfinished.map(({ process, symbol, device, queue }) => ({
        name: scopes.symbols.name(symbol),
        symbol: scopes.symbols.symbol(symbol),
        pid: process.pid,
        device,
        queue,
      })),
      clockUncertaintyNs: null,
      percentileError: PERCENTILE_ERROR,
    } as Summary;
    const analysis = { summary } as Analysis;
    for (const pass of this.list) pass.finish(analysis);
    summary.findings = findingsOf(analysis, this.timeline.selector, this.commands);
    return analysis;
  }
}

/** `listen` makes a listener for the steps. If it is called again, the first one's steps were wrong. */
export async function analyze(
  source: CaptureSource,
  options: SummaryOptions,
  shortcut?: Shortcut<Passes>,
  listen?: () => StepListener,
): Promise<Analysis> {
  const { by } = options;
  if (by !== undefined && by !== 'process' && by !== 'device') {
    throw invalid(`by must be process or device, not ${String(by)}`);
  }
  const open = (timeline: Timeline, rule: StepRule | undefined): Passes =>
    new Passes(timeline, { ...options, rule, onStep: listen?.(), files: source.files });
  const passes = await readWithStepRule(source, options, open, undefined, shortcut);
  return passes.finish();
}
