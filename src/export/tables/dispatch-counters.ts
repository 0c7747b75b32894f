// The counters and derived metrics of each dispatch, for the table of kernels. A sample may come
// before or after its dispatch, and its columns must be known before the first row, so they are
// gathered in a reading of their own.
import { IdTable } from '../../base/id-table.js';
import { ensure } from '../../base/maps.js';
import { CounterFlag } from '../../format/generated/words.js';
import type { CaptureSource } from '../../model/chunk.js';
import {
  metricOf,
  SampleReader,
  type Sample,
  type SampledSet,
} from '../../model/counters/samples.js';
import { outlineOf } from '../../model/outline.js';
import type { Process } from '../../model/scopes.js';
import { Timeline } from '../../model/timeline.js';
import type { ColumnType } from './values.js';

const OVERLAPPED = 'counters_overlapped';
/** A sample's cells start with where its dispatch's previous sample is, or -1, and its layout. */
const HEAD_CELLS = 2;
const BLOCK_CELLS = 1 << 16;

export class DispatchCounters {
  readonly columns: { name: string; type: ColumnType }[] = [];
  private readonly columnIndices = new Map<string, number>();
  /** For each set, from a column to the place of its value in a sample. */
  private readonly layouts: Map<number, number>[] = [];
  private readonly layoutIndices = new Map<SampledSet, number>();
  /** For each process's index, from a dispatch's id to the first cell of its latest sample. */
  private readonly samples = new Map<number, IdTable>();
  private readonly blocks: Float64Array[] = [];
  private cellCount = 0;

  static async read(source: CaptureSource): Promise<DispatchCounters> {
    const counters = new DispatchCounters();
    const { sessions } = await outlineOf(source);
    if (![...sessions.values()].some(({ hasCounters }) => hasCounters)) return counters;
    const timeline = await Timeline.open(source);
    const reader = new SampleReader(timeline);
    for await (const decoded of timeline.chunks()) {
      if (decoded.chunk.type !== 'counter-samples') continue;
      const ids = ensure(counters.samples, decoded.process.index, () => new IdTable());
      for (const sample of reader.read(decoded)) counters.add(sample, ids);
    }
    return counters;
  }

  /** Returns what gives a column's value for the process's dispatch whose id has these words. */
  of(process: Process, column: number): (low: number, high: number) => number | null {
    const ids = this.samples.get(process.index);
    return (low, high) => {
      let cell = ids?.get(low >>> 0, high >>> 0, 0) ?? -1;
      for (; cell >= 0; cell = this.cellAt(cell)) {
        const place = this.layouts[this.cellAt(cell + 1)].get(column);
        const value = place === undefined ? NaN : this.cellAt(cell + HEAD_CELLS + place);
        if (!Number.isNaN(value)) return value;
      }
      return null;
    };
  }

  private cellAt(index: number): number {
    return this.blocks[Math.floor(index / BLOCK_CELLS)][index % BLOCK_CELLS];
  }

  private add(sample: Sample, ids: IdTable): void {
    const { set, event, values, overlapped } = sample;
    if (!event) return;
    const layout = ensure(this.layoutIndices, set, () => this.layouts.push(this.layoutOf(set)) - 1);
    const previous = ids.get(event.low, event.high, 0);
    ids.set(event.low, event.high, 0, this.cellCount);
    const metrics = set.metrics.map((metric) => metricOf(metric, sample));
    for (const cell of [previous, layout, Number(overlapped), ...values, ...metrics]) {
      const at = this.cellCount++ % BLOCK_CELLS;
      if (at === 0) this.blocks.push(new Float64Array(BLOCK_CELLS));
      this.blocks[this.blocks.length - 1][at] = cell;
    }
  }

  private layoutOf({ counters, metrics }: SampledSet): Map<number, number> {
    const columns = [
      { name: OVERLAPPED, type: 'int64' as const },
      ...counters.map(({ name, flags }) => ({
        name,
        type: flags & CounterFlag.Fractional ? ('double' as const) : ('uint64' as const),
      })),
      ...metrics.map(({ name }) => ({ name, type: 'double' as const })),
    ];
    return new Map(
      columns.map((column, place) => {
        const index = ensure(this.columnIndices, column.name, () => this.columns.push(column) - 1);
        // One of several traces may have only whole values of another tool's metric.
        if (column.type === 'double') this.columns[index].type = 'double';
        return [index, place];
      }),
    );
  }
}
