// Kernel time by the runtime's streams. test/bench/summary.js protects `add`.
import { IdTable } from '../base/id-table.js';
import { groupBy } from '../base/maps.js';
import { DispatchEventWord as Word } from '../format/generated/words.js';
import { streamOf, type Scopes } from '../model/scopes.js';
import { Timing } from '../model/spans.js';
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
  count: number;
  totalNs: number;
}

export class Streams implements Pass {
  readonly types = ['dispatch-events'] as const;
  private readonly rows: Row[] = [];
  private readonly places = new IdTable();
  /** By queue index. A queue seldom changes streams, so few dispatches need `places`. */
  private readonly latest: (Row | undefined)[] = [];

  constructor(private readonly scopes: Scopes) {}

  add({ chunk, kernels: spans }: DecodedChunk): void {
    // IREE records no streams, and looking would convert its dispatches.
    if (!spans || chunk.unconverted) return;
    const { words, record, count, queue, timing, durationNs } = spans;
    const { latest } = this;
    while (latest.length < this.scopes.queues.length) latest.push(undefined);
    for (let i = 0; i < count; i++) {
      const streamKey = words[record[i] + Word.streamKey];
      if (streamKey === 0 || timing[i] > +Timing.DurationOnly) continue;
      let row = latest[queue[i]];
      if (row?.streamKey !== streamKey) row = latest[queue[i]] = this.rowOf(queue[i], streamKey);
      row.count++;
      row.totalNs += durationNs[i];
    }
  }

  merge(later: this): void {
    for (const { queue, streamKey, count, totalNs } of later.rows) {
      const row = this.rowOf(queue, streamKey);
      row.count += count;
      row.totalNs += totalNs;
    }
  }

  finish({ summary }: Analysis): void {
    const { queues } = this.scopes;
    const streams = groupBy(this.rows, ({ queue, streamKey }) => {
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

  private rowOf(queue: number, streamKey: number): Row {
    const { rows, places } = this;
    const known = places.get(queue, streamKey, 0);
    if (known >= 0) return rows[known];
    if (rows.length >= MAX_ROWS && streamKey !== 0) return this.rowOf(queue, 0);
    places.set(queue, streamKey, 0, rows.length);
    return (rows[rows.length] = { queue, streamKey, count: 0, totalNs: 0 });
  }
}
