// Kernel time by the runtime's streams.
import { IdTable } from '../base/id-table.js';
import { KeyCache } from '../base/key-cache.js';
import { groupBy } from '../base/maps.js';
import { Sums } from '../base/wasm.generated.js';
import { DispatchEventWord as Word } from '../format/generated/words.js';
import { streamOf, type Scopes } from '../model/scopes.js';
import type { DecodedChunk } from '../model/timeline.js';
import type { DevicePlace } from './by-device.js';
import type { Analysis, Pass } from './pass.js';
import type { Renumbering } from './slices/renumbering.js';

/** A program may make a stream for each request. Those that come after this many share rows. */
const MAX_ROWS = 8192;

/** The kernels of one stream on one device that have a duration. */
export interface StreamSummary extends DevicePlace {
  session: number;
  pid: number | null;
  /** Null for all those that came too late to be listed. */
  stream: number | null;
  /** The hardware queues that it ran on. */
  queues: number[];
  count: number;
  totalNs: number;
}

/** A stream on one queue. */
interface Row {
  queue: number;
  streamKey: number;
}

type SummedRow = Row & Pick<StreamSummary, 'count' | 'totalNs'>;

export class Streams implements Pass<SummedRow[]> {
  readonly types = ['dispatch-events'] as const;
  private rows: Row[] = [];
  private places = new IdTable();
  private readonly cache: KeyCache;
  /** By row. */
  private readonly sums: Sums;

  /** A slice that starts `midway` cannot know which streams came too late, so it lists all. */
  constructor(
    private readonly scopes: Scopes,
    private readonly midway: boolean,
  ) {
    this.cache = new KeyCache(scopes.arena);
    this.sums = Sums.make(scopes.arena);
  }

  add({ columns, kernels: spans }: DecodedChunk): void {
    if (!spans || columns.constant(Word.streamKey) === 0) return;
    const keys = [spans.queue, spans.column(Word.streamKey)];
    const rows = this.cache.lookUp(0, keys, spans.count, (queue, streamKey) =>
      streamKey === 0 ? -1 : this.rowOf(queue, streamKey),
    );
    this.sums.addAll(rows, spans.durationNs, spans.count);
  }

  takeSubtotal(): SummedRow[] {
    const subtotal = this.summedRows();
    [this.rows, this.places] = [[], new IdTable()];
    this.cache.clear();
    this.sums.clear();
    return subtotal;
  }

  merge(subtotal: SummedRow[], { queues }: Renumbering): void {
    for (const { queue, streamKey, count, totalNs } of subtotal)
      this.sums.addMany(this.rowOf(queues[queue], streamKey), count, totalNs);
  }

  finish({ summary }: Analysis): void {
    const { queues } = this.scopes;
    const timed = this.summedRows().filter(({ count }) => count > 0);
    const streams = groupBy(timed, ({ queue, streamKey }) => {
      const { process, device } = queues[queue];
      return `${process.index} ${device.number} ${streamKey}`;
    });
    summary.streams = [...streams.values()]
      .map((rows) => {
        const { process, device } = queues[rows[0].queue];
        const numbers = new Set(rows.flatMap(({ queue }) => queues[queue].number ?? []));
        return {
          host: process.session.host,
          device: device.identity.device,
          session: Number(process.session.facts.id),
          pid: process.pid,
          stream: streamOf(rows[0].streamKey),
          queues: [...numbers].sort((a, b) => a - b),
          count: rows.reduce((sum, row) => sum + row.count, 0),
          totalNs: Math.round(rows.reduce((sum, row) => sum + row.totalNs, 0)),
        };
      })
      .sort((a, b) => b.totalNs - a.totalNs);
  }

  private summedRows(): SummedRow[] {
    return this.rows.map(({ queue, streamKey }, index) => {
      const { count, total: totalNs } = this.sums.of(index);
      return { queue, streamKey, count, totalNs };
    });
  }

  private rowOf(queue: number, streamKey: number): number {
    const { rows, places } = this;
    const known = places.get(queue, streamKey, 0);
    if (known >= 0) return known;
    if (rows.length >= MAX_ROWS && streamKey !== 0 && !this.midway) return this.rowOf(queue, 0);
    places.set(queue, streamKey, 0, rows.length);
    return rows.push({ queue, streamKey }) - 1;
  }
}
