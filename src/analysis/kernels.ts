import { kernelOf, type Kernel } from '../model/symbols.js';
import type { Scopes } from '../model/scopes.js';
import type { Launches } from './breakdown.js';
import type { Analysis } from './pass.js';
import { Timing, type Spans } from '../model/spans.js';
import { Histogram, type DurationStatistics } from '../base/histogram.js';
import type { Renumbering } from './slices/renumbering.js';

/** One kernel, timed one way. The statistics are of the `count - untimed` that have a duration. */
export interface KernelSummary extends Kernel, DurationStatistics {
  /** Leaves out `invalid`. */
  count: number;
  invalid: number;
  /** Valid, but on a device whose tick rate is unknown. */
  untimed: number;
  /** Of the total time of all rows with the same source, from 0 to 1. */
  share: number;
  /** For a row of the launch timer's samples: all its launches, and its mean times that many. */
  launches?: number;
  estimatedTotalNs?: number;
}

export interface KernelRow {
  durations: Histogram;
  invalid: number;
  untimed: number;
}

export const KERNEL_TYPES = ['dispatch-events', 'host-execution-events', 'launch-samples'] as const;

/** Durations by kernel and timing source. */
export class Kernels {
  /** By kernel id. */
  readonly rows: (KernelRow | undefined)[] = [];

  constructor(private readonly scopes: Scopes) {}

  addOne(spans: Spans, i: number): void {
    const row = this.rows[spans.kernel[i]] ?? this.newRow(spans.kernel[i]);
    const timing: Timing = spans.timing[i];
    if (timing <= Timing.DurationOnly) row.durations.add(spans.durationNs[i]);
    else if (timing === Timing.NoRate) row.untimed++;
    else row.invalid++;
  }

  addAll(spans: Spans): void {
    for (let i = 0; i < spans.count; i++) this.addOne(spans, i);
  }

  addMany(kernel: number, { durations, untimed }: Launches): void {
    const row = this.rows[kernel] ?? this.newRow(kernel);
    row.durations.merge(durations);
    row.untimed += untimed;
  }

  /** Takes in the `rows` of another. With `ids`, they are from another timeline. */
  merge(rows: Kernels['rows'], ids?: Renumbering): void {
    rows.forEach((theirs, id) => {
      if (!theirs) return;
      const kernel = ids?.kernels[id] ?? id;
      const row = this.rows[kernel] ?? this.newRow(kernel);
      row.durations.merge(theirs.durations);
      row.invalid += theirs.invalid;
      row.untimed += theirs.untimed;
    });
  }

  /** By total time. More may be added afterwards. */
  ranked(): Analysis['kernels'] {
    const { symbols } = this.scopes;
    const rows = this.rows.flatMap((row, id) => (row ? { ...row, ...kernelOf(symbols, id) } : []));
    const totals = { dispatch: 0, events: 0, host: 0 };
    for (const row of rows) totals[row.source] += row.durations.sum;
    return rows
      .sort((a, b) => b.durations.sum - a.durations.sum || (a.symbol < b.symbol ? -1 : 1))
      .map(({ name, symbol, source, durations, invalid, untimed }) => ({
        durations,
        summary: {
          name,
          symbol,
          source,
          count: durations.count + untimed,
          invalid,
          untimed,
          share: durations.sum / totals[source] || 0,
          ...durations.statistics(),
        },
      }));
  }

  private newRow(kernel: number): KernelRow {
    while (this.rows.length < kernel) this.rows.push(undefined);
    return (this.rows[kernel] = { durations: new Histogram(), invalid: 0, untimed: 0 });
  }
}
