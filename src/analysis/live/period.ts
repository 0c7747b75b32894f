// A minute or so of a live session. Findings are drawn from one period at a time, so that they are
// about the present, and so that the passes behind them take bounded memory.
import { decodeRecords } from '../../format/record-codec.js';
import type { Process } from '../../model/scopes.js';
import type { DecodedChunk, TimelineView } from '../../model/timeline.js';
import { Commands } from '../findings/commands.js';
import { findingsOf } from '../findings/findings.js';
import type { Idle, SteadyIdle } from '../idle/idle.js';
import { Kernels } from '../kernels.js';
import { Overlap } from '../overlap.js';
import { summaries, type Analysis } from '../pass.js';
import { Ranks } from '../ranks.js';
import type { Steps } from '../steps/steps.js';
import type { Stretch, Sweep } from '../time-order/stretch.js';
import type { BusyLanes, BusyMark } from './busy-lanes.js';
import type { LiveMemory } from './live-memory.js';

/** The sweeps that go on from one period to the next. */
export interface LastingSweeps {
  steps: Steps;
  idle: Idle;
  busy: BusyLanes;
}

export class Period implements Sweep {
  /** How many steps have ended in it; how many kernels were in those, and how many in all. */
  stepCount = 0;
  kernelsInSteps = 0;
  kernelCount = 0;
  private readonly kernels: Kernels;
  private readonly sweeps: [Overlap, Ranks];
  private readonly busyBefore: BusyMark;
  private readonly leftOut = { filtered: 0, skipped: 0, dropped: 0 };

  constructor(
    private readonly timeline: TimelineView,
    private readonly lasting: LastingSweeps,
    readonly startNs: number,
  ) {
    const { scopes } = timeline;
    const steadyFromNs = (process: Process): number => lasting.steps.steadyFromNs(process);
    this.kernels = new Kernels(scopes);
    this.sweeps = [new Overlap(scopes, steadyFromNs), new Ranks(scopes)];
    this.busyBefore = lasting.busy.mark();
  }

  add({ chunk, kernels }: DecodedChunk): void {
    if (kernels) this.kernels.addAll(kernels);
    if (chunk.type === 'dispatch-events') this.leftOut.dropped += chunk.droppedRecords;
    if (chunk.type !== 'dispatch-counts') return;
    for (const { filtered, skipped } of decodeRecords(chunk.type, chunk.payload)) {
      this.leftOut.filtered += Number(filtered);
      this.leftOut.skipped += Number(skipped);
    }
  }

  take(stretch: Stretch): void {
    this.kernelCount += stretch.order.length;
    for (const sweep of this.sweeps) sweep.take(stretch);
  }

  /** The parts of an analysis that findings are drawn from, and those. The period goes on. */
  analyze(nowNs: number, memory?: LiveMemory): Analysis {
    const { steps, idle } = this.lasting;
    const analysis = this.newAnalysis(nowNs);
    const summary = Object.assign(analysis.summary, { kernels: summaries(this.kernels.ranked()) });
    for (const sweep of [steps, idle, ...this.sweeps]) sweep.finish(analysis);
    summary.leaks = memory?.leaks(summary.steps) ?? [];
    summary.findings = findingsOf(analysis, this.timeline.selector, new Commands([], undefined));
    return analysis;
  }

  /** That part of `analyze`, at a fraction of the cost. */
  idle(nowNs: number): SteadyIdle[] {
    const analysis = this.newAnalysis(nowNs);
    this.lasting.idle.finish(analysis);
    return analysis.idle;
  }

  /** No more can be asked of it. */
  free(): void {
    for (const sweep of this.sweeps) sweep.free();
  }

  private newAnalysis(nowNs: number): Analysis {
    const spanNs = nowNs - this.startNs;
    const lanes = this.lasting.busy.since(this.busyBefore);
    const devices = lanes.map(({ identity, source, count, busyNs }) => {
      const times = { count, busyNs, spanNs, idleNs: Math.max(0, Math.round(spanNs - busyNs)) };
      return { summary: { ...identity, source, ...times }, identity, aligned: true };
    });
    return { summary: { dispatches: this.leftOut }, devices } as unknown as Analysis;
  }
}
