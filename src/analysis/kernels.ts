import { kernelOf, type Kernel, type Symbols } from '../capture/symbols.js';
import { Timing, type Spans } from '../capture/spans.js';
import { Histogram, type DurationStatistics } from '../format/histogram.js';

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

interface Row {
  durations: Histogram;
  invalid: number;
  untimed: number;
}

/** Durations by kernel and timing source. */
export class KernelTable {
  private readonly rows: (Row | undefined)[] = [];
  /** Those of `rows`, one step nearer, for test/bench/summary.js. */
  private readonly durations: (Histogram | undefined)[] = [];

  addAll(spans: Spans): void {
    const { durations } = this;
    const { count, kernel, timing, durationNs } = spans;
    for (let i = 0; i < count; i++) {
      const known = kernel[i] < durations.length ? durations[kernel[i]] : undefined;
      if (known !== undefined && timing[i] <= +Timing.DurationOnly) known.add(durationNs[i]);
      else this.add(spans, i);
    }
  }

  add(spans: Spans, i: number): void {
    const row = this.rows[spans.kernel[i]] ?? this.newRow(spans.kernel[i]);
    const timing: Timing = spans.timing[i];
    if (timing <= Timing.DurationOnly) row.durations.add(spans.durationNs[i]);
    else if (timing === Timing.NoRate) row.untimed++;
    else row.invalid++;
  }

  /** Ranked by total time. */
  ranked(symbols: Symbols): { summary: KernelSummary; durations: Histogram }[] {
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

  private newRow(kernel: number): Row {
    while (this.rows.length < kernel) this.durations[this.rows.push(undefined) - 1] = undefined;
    const durations = (this.durations[kernel] = new Histogram());
    return (this.rows[kernel] = { durations, invalid: 0, untimed: 0 });
  }
}
