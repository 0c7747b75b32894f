// The list of passes, and how a capture is run through them.
import { invalid } from '../base/errors.js';
import { PERCENTILE_ERROR } from '../base/histogram.js';
import type { CaptureSource } from '../model/chunk.js';
import { Timeline, type Step } from '../model/timeline.js';
import { Activity } from './activity.js';
import { Copies } from './copies.js';
import { Counters } from './counters.js';
import { Graphs } from './graphs.js';
import { Groups } from './groups.js';
import { Inventory } from './inventory.js';
import { LaunchTiming } from './launch-timing.js';
import { Memory } from './memory.js';
import { Metrics } from './metrics.js';
import type { Analysis, Pass } from './pass.js';
import { RangeTimes } from './range-times.js';
import { Shapes } from './shapes.js';
import { Streams } from './streams.js';
import type { Summary, SummaryOptions } from './summary.js';

/** Every pass, over one slice of a timeline. */
export class Passes {
  private readonly list: Pass[];

  /**
   * With `midway`, this slice is to be merged into an earlier one. Passes that depend on what came
   * before then hold their events until that, so memory grows with such a slice.
   */
  constructor(
    private readonly timeline: Timeline,
    { by }: SummaryOptions,
    midway = false,
  ) {
    const { scopes } = timeline;
    this.list = [
      new Shapes(scopes),
      new Streams(scopes),
      new Graphs(scopes),
      ...(by ? [new Groups(scopes, by)] : []),
      new LaunchTiming(timeline),
      new Activity(scopes, midway),
      new RangeTimes(timeline.ranges),
      new Copies(scopes),
      new Memory(timeline, midway),
      new Metrics(timeline),
      new Counters(timeline),
      new Inventory(),
    ];
  }

  add(step: Step): void {
    for (const pass of this.list) if (pass.types?.includes(step.chunk.type) ?? true) pass.add(step);
  }

  merge(later: Passes): void {
    this.list.forEach((pass, index) => pass.merge(later.list[index]));
  }

  finish(): Analysis {
    const { ledger, scopes } = this.timeline;
    const { unfinished, ...accounts } = ledger.accounts();
    const summary = {
      complete: accounts.problems.length === 0,
      ...accounts,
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
    return analysis;
  }
}

export async function analyze(source: CaptureSource, options: SummaryOptions): Promise<Analysis> {
  const { by } = options;
  if (by !== undefined && by !== 'process' && by !== 'device') {
    throw invalid(`by must be process or device, not ${String(by)}`);
  }
  const timeline = await Timeline.open(source, options);
  const passes = new Passes(timeline, options);
  for await (const step of timeline.steps()) passes.add(step);
  return passes.finish();
}
