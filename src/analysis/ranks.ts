// What each rank of a job spent on computing and on communication.
import { Histogram } from '../base/histogram.js';
import { ensure } from '../base/maps.js';
import type { Process, Scopes } from '../model/scopes.js';
import type { Analysis } from './pass.js';
import type { ProcessStatistics } from './steps/step-statistics.js';
import type { Stretch, Sweep } from './time-order/stretch.js';
import { RankTimes, sweepRanks } from './wasm.generated.js';

export interface RankSummary {
  rank: number;
  host: string;
  kernels: number;
  /** From the start of its first kernel to the end of its last. */
  spanNs: number;
  /** Sums of kernel times. A rank that arrives early waits inside its communication kernels. */
  computeNs: number;
  communicationNs: number;
  /** Its steps after warm-up, and their median. */
  steps: number;
  stepP50Ns: number | null;
}

export class Ranks implements Sweep {
  private readonly processes = new Map<Process, RankTimes>();

  constructor(private readonly scopes: Scopes) {}

  take(stretch: Stretch): void {
    const [{ held, order, queues }, { arena }] = [stretch, this.scopes];
    if (queues.every(({ process }) => process.rank === null)) return;
    const times = stretch.addressesOf(({ process }) =>
      process.rank === null
        ? undefined
        : ensure(this.processes, process, () => RankTimes.make(arena)),
    );
    sweepRanks(arena, held.work.columns, order, order.length, times);
  }

  /** For a live session, whose arena outlasts this. */
  free(): void {
    for (const times of this.processes.values()) times.free();
  }

  /** A rank may have had several processes, or sessions. */
  finish(analysis: Analysis): void {
    const ranks = new Map<number, { summary: RankSummary; steps: ProcessStatistics }>();
    for (const [process, times] of this.processes) {
      if (times.kernels === 0) continue;
      const rank = process.rank as number;
      const { summary, steps } = ensure(ranks, rank, () => {
        const sums = { kernels: 0, spanNs: 0, computeNs: 0, communicationNs: 0 };
        return {
          summary: { rank, host: process.session.host, ...sums, steps: 0, stepP50Ns: null },
          steps: { wall: new Histogram(), compute: new Histogram(), own: new Histogram() },
        };
      });
      const theirs = analysis.steps.processes.get(process);
      if (theirs)
        for (const key of ['wall', 'compute', 'own'] as const) steps[key].merge(theirs[key]);
      summary.kernels += times.kernels;
      summary.spanNs += Math.round(times.endNs - times.startNs);
      summary.computeNs += Math.round(times.computeNs);
      summary.communicationNs += Math.round(times.communicationNs);
      summary.steps = steps.wall.count;
      summary.stepP50Ns = steps.wall.statistics().p50Ns;
    }
    analysis.ranks = [...ranks.values()].sort((a, b) => a.summary.rank - b.summary.rank);
    analysis.summary.ranks = analysis.ranks.map(({ summary }) => summary);
  }
}
