// Runs the summary's pass over kernels on a session as it is written.
import { Groups } from '../analysis/groups.js';
import { HalprofError } from '../base/errors.js';
import type { DurationStatistics } from '../base/histogram.js';
import type { ChunkType } from '../format/generated/records.js';
import { chunksIn, payloadOf } from '../format/session-chunks.js';
import type { Chunk } from '../model/chunk.js';
import { LiveSession } from '../model/live-session.js';
import type { Process } from '../model/scopes.js';
import { Timing } from '../model/spans.js';
import type { BeginInfo, Sink, SinkChunk } from '../record/sinks/sink.js';

/** Enough for an exact rate, and few enough to fit a clock to at every flush. */
const CLOCK_SAMPLES = 32;
/** Of dispatches that wait for the samples after them, or for their device's rate. */
const MAX_WAITING_BYTES = 16 << 20;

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

/** A chunk of events, or without one the end of its process. */
interface Waiting {
  chunk?: Chunk;
  process: Process;
}

class LiveSink implements StatisticsSink {
  readonly #live = new LiveSession();
  #kernels = this.#newPass();
  #waiting: Waiting[] = [];
  #waitingBytes = 0;
  #records: LiveStatistics['records'] = {};
  #dropped = 0;
  #serving = false;

  begin({ header }: BeginInfo): void {
    if (this.#serving)
      throw new HalprofError(
        'FAILED_PRECONDITION',
        'another session is using this statistics sink',
      );
    this.#serving = true;
    for (const chunk of chunksIn(header)) this.#live.note(chunk);
  }

  write({ type, sequence, processId, droppedRecords, bytes, endsProcess }: SinkChunk): void {
    const payload = payloadOf(bytes);
    this.#records[type] = (this.#records[type] ?? 0) + payload.count;
    this.#dropped += droppedRecords;
    const { chunk, process } = this.#live.note({
      type,
      sequence,
      processId,
      droppedRecords,
      payload,
    });
    if (type === 'executable-functions') this.#live.scopes.define(chunk, process);
    if (type === 'dispatch-events') {
      this.#waiting.push({ chunk, process });
      this.#waitingBytes += payload.bytes.length;
    } else if (type === 'host-execution-events' || type === 'launch-samples') {
      this.#kernels.add(this.#live.decoder.decode(chunk, process));
    } else if (endsProcess) this.#waiting.push({ process });
    if (type === 'clock-correlations' || endsProcess) this.#settle(false);
    if (this.#waitingBytes > MAX_WAITING_BYTES) this.#settle(true);
  }

  end(): void {
    this.#settle(true);
    this.#live.end();
    this.#serving = false;
  }

  abort(): void {
    this.end();
  }

  snapshot(): LiveStatistics {
    const all = this.#newPass();
    all.merge(this.#kernels);
    this.#live.refitClocks(CLOCK_SAMPLES);
    for (const { chunk, process } of this.#waiting) {
      if (chunk) all.add(this.#live.decoder.decode(chunk, process));
    }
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
    this.#settle(true);
    [this.#kernels, this.#records, this.#dropped] = [this.#newPass(), {}, 0];
  }

  #newPass(): Groups {
    return new Groups(this.#live.scopes, 'device');
  }

  /** Adds what waits, in order. Unless `forced`, it stops at a device whose rate is not known yet. */
  #settle(forced: boolean): void {
    const live = this.#live;
    live.refitClocks(CLOCK_SAMPLES);
    for (; this.#waiting.length > 0; this.#waiting.shift()) {
      const [{ chunk, process }] = this.#waiting;
      const step = chunk && live.decoder.decode(chunk, process);
      const timings = step?.spans?.timing.subarray(0, step.spans.count);
      if (!forced && timings?.includes(Timing.NoRate)) return;
      if (step) this.#kernels.add(step);
      else live.forget(process);
      this.#waitingBytes -= chunk?.payload.bytes.length ?? 0;
    }
  }
}

export const statisticsSink = (): StatisticsSink => new LiveSink();
