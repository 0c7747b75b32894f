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

export class Streams implements Pass {
  readonly types = ['dispatch-events'] as const;
  private readonly rows: Row[] = [];
  private readonly places = new IdTable();
  private readonly cache: KeyCache;
  /** By row. */
  private readonly sums: Sums;

  constructor(private readonly scopes: Scopes) {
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

  merge(later: this): void {
    later.rows.forEach(({ queue, streamKey }, row) => {
      const [own, theirs] = [this.sums.of(this.rowOf(queue, streamKey)), later.sums.of(row)];
      own.count += theirs.count;
      own.total += theirs.total;
    });
  }

  finish({ summary }: Analysis): void {
    const { queues } = this.scopes;
    const timed = this.rows.flatMap((row, index) => {
      const { count, total: totalNs } = this.sums.of(index);
      return count > 0 ? { ...row, count, totalNs } : [];
    });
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

  private rowOf(queue: number, streamKey: number): number {
    const { rows, places } = this;
    const known = places.get(queue, streamKey, 0);
    if (known >= 0) return known;
    if (rows.length >= MAX_ROWS && streamKey !== 0) return this.rowOf(queue, 0);
    places.set(queue, streamKey, 0, rows.length);
    return rows.push({ queue, streamKey }) - 1;
  }
}
