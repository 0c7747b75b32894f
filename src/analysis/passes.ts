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
import { readWithStepRule, type Feed, type StepRule } from './steps/step-rule.js';
import { Steps, type StepListener } from './steps/steps.js';
import type { Summary, SummaryOptions } from './summary.js';
import { TimeOrder } from './time-order/time-order.js';
import type { Renumbering } from './slices/renumbering.js';
import { endedSlices, SLICE_RECORDS, Slicer } from './slices/slicer.js';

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
  private readonly activity: Activity;
  private readonly order: TimeOrder;
  private readonly commands: Commands;

  /**
   * With `midway`, they get only some slices, whose subtotals another thread merges. They then hold what
   * depends on the slices before.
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
    this.order = new TimeOrder(timeline, [steps, ...sweeps, new Ranks(scopes)], true);
    this.activity = new Activity(scopes);
    this.list = [
      new Shapes(scopes),
      new Resources(scopes),
      new Streams(scopes, midway),
      new Graphs(scopes),
      ...(by ? [new Groups(scopes, by)] : []),
      new LaunchTiming(timeline),
      this.activity,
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

  merge(subtotals: unknown[], ids: Renumbering): void {
    this.list.forEach((pass, index) => pass.merge(subtotals[index], ids));
  }

  /**
   * Lets go of older events. Call it after each slice, whether that was added or merged: what comes too late
   * is then the same on any number of threads.
   */
  catchUp(): void {
    this.activity.catchUp();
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

async function inOneThread(passes: Passes, timeline: Timeline): Promise<boolean> {
  const slicer = new Slicer({ workers: 1, sliceRecords: SLICE_RECORDS }, 0);
  const slices = endedSlices(timeline.chunks({ share: slicer }), slicer, (decoded) =>
    passes.add(decoded),
  );
  while (!(await slices.next()).done) passes.catchUp();
  return true;
}

/** `listen` makes a listener for the steps. If it is called again, the first one's steps were wrong. */
export async function analyze(
  source: CaptureSource,
  options: SummaryOptions,
  inThreads?: Feed<Passes>,
  listen?: () => StepListener,
): Promise<Analysis> {
  const { by } = options;
  if (by !== undefined && by !== 'process' && by !== 'device') {
    throw invalid(`by must be process or device, not ${String(by)}`);
  }
  const open = (timeline: Timeline, rule: StepRule | undefined): Passes =>
    new Passes(timeline, { ...options, rule, onStep: listen?.(), files: source.files });
  const feeds = inThreads ? [inThreads, inOneThread] : [inOneThread];
  const passes = await readWithStepRule(source, options, open, undefined, feeds);
  return passes.finish();
}
