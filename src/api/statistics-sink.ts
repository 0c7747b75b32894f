// Runs the summary's pass over kernels on a session as it is written.
import { Groups } from '../analysis/groups.js';
import { KERNEL_TYPES } from '../analysis/kernels.js';
import { HalprofError } from '../base/errors.js';
import type { DurationStatistics } from '../base/histogram.js';
import type { ChunkType } from '../format/generated/records.js';
import { LiveFeed } from '../integrations/live/live-feed.js';
import type { BeginInfo, Sink, SinkChunk } from '../record/sinks/sink.js';

export interface LiveKernel extends DurationStatistics {
  name: string;
  symbol: string;
  source: 'dispatch' | 'events' | 'host';
  device: number | null;
  /** Leaves out `invalid`. */
  count: number;
  /** With zero, reversed or flawed times, or on a device whose tick rate is not known yet. */
  invalid: number;
}

export interface LiveStatistics {
  /** By `totalNs`, descending. */
  kernels: LiveKernel[];
  /** How many records of each type have come. */
  records: Partial<Record<ChunkType, number>>;
  droppedRecords: number;
}

export interface StatisticsSink extends Sink {
  /** The statistics of all that has been flushed since the sink was made or reset. */
  snapshot(): LiveStatistics;
  reset(): void;
}

class LiveSink implements StatisticsSink {
  readonly #feed: LiveFeed = new LiveFeed({
    types: KERNEL_TYPES,
    add: (decoded) => this.#kernels.add(decoded),
    leave: (process) => this.#feed.session.forget(process),
  });
  #kernels = this.#newPass();
  #records: LiveStatistics['records'] = {};
  #dropped = 0;
  #serving = false;

  begin(info: BeginInfo): void {
    if (this.#serving)
      throw new HalprofError(
        'FAILED_PRECONDITION',
        'another session is using this statistics sink',
      );
    this.#serving = true;
    this.#feed.begin(info);
  }

  write(chunk: SinkChunk): void {
    this.#records[chunk.type] = (this.#records[chunk.type] ?? 0) + chunk.recordCount;
    this.#dropped += chunk.droppedRecords;
    this.#feed.write(chunk);
  }

  end(): void {
    this.#feed.settle(true);
    this.#feed.session.end();
    this.#serving = false;
  }

  abort(): void {
    this.end();
  }

  snapshot(): LiveStatistics {
    const all = this.#kernels.copy();
    for (const decoded of this.#feed.peek()) all.add(decoded);
    const kernels = all.rows().flatMap(({ device, kernels }) =>
      // eslint-disable-next-line @typescript-eslint/no-unused-vars -- a share is of one device only
      kernels.map(({ share, untimed, count, invalid, ...row }) => ({
        ...row,
        device,
        count: count - untimed,
        invalid: invalid + untimed,
      })),
    );
    kernels.sort((a, b) => b.totalNs - a.totalNs);
    return { kernels, records: { ...this.#records }, droppedRecords: this.#dropped };
  }

  reset(): void {
    this.#feed.settle(true);
    [this.#kernels, this.#records, this.#dropped] = [this.#newPass(), {}, 0];
  }

  #newPass(): Groups {
    return new Groups(this.#feed.session.scopes, 'device');
  }
}

export const statisticsSink = (): StatisticsSink => new LiveSink();
