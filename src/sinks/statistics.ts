import { demangle, stripDescriptorSuffix } from '../format/demangle.js';
import { HalprofError } from '../format/errors.js';
import type { ChunkType, ClockCorrelation } from '../format/generated/records.js';
import {
  DispatchEventWord as Dispatch,
  HostExecutionEventWord as Host,
} from '../format/generated/words.js';
import { Histogram, type DurationStatistics } from '../format/histogram.js';
import { ABSENT } from '../format/layout.js';
import { decodeRecords } from '../format/record-codec.js';
import { payloadOf } from '../format/session-chunks.js';
import type { Sink, SinkChunk } from '../format/sink.js';

export interface LiveKernel extends DurationStatistics {
  name: string;
  symbol: string;
  source: 'dispatch' | 'host';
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

interface Row extends Pick<LiveKernel, 'symbol' | 'source' | 'device' | 'invalid'> {
  /** In ticks for dispatches, because their rate is known only later. */
  durations: Histogram;
}

const TWO_32 = 2 ** 32;

/** Where the two kinds of timed record keep their words. Each has its ordinal after its executable. */
const TIMED = {
  dispatch: {
    start: Dispatch.startTick,
    end: Dispatch.endTick,
    executable: Dispatch.executableId,
    device: Dispatch.device,
  },
  host: {
    start: Host.startNs,
    end: Host.endNs,
    executable: Host.executableId,
    device: Host.device,
  },
};

class LiveSink implements StatisticsSink {
  #rows = new Map<string, Row>();
  #records: LiveStatistics['records'] = {};
  #dropped = 0;
  #serving = false;
  /** These two are of the current session. */
  readonly #symbols = new Map<string, string>();
  readonly #firstSamples = new Map<number | null, ClockCorrelation>();
  readonly #nsPerTick = new Map<number | null, number>();

  begin(): void {
    if (this.#serving)
      throw new HalprofError(
        'FAILED_PRECONDITION',
        'another session is using this statistics sink',
      );
    this.#serving = true;
  }

  write(chunk: SinkChunk): void {
    this.#records[chunk.type] = (this.#records[chunk.type] ?? 0) + chunk.recordCount;
    this.#dropped += chunk.droppedRecords;
    if (chunk.type === 'dispatch-events') this.#addTimes(chunk, 'dispatch');
    else if (chunk.type === 'host-execution-events') this.#addTimes(chunk, 'host');
    else if (chunk.type === 'clock-correlations')
      decodeRecords(chunk.type, payloadOf(chunk.bytes)).forEach((sample) => this.#fit(sample));
    else if (chunk.type === 'devices') {
      for (const { device, tickFrequencyHz } of decodeRecords(chunk.type, payloadOf(chunk.bytes))) {
        if (tickFrequencyHz && !this.#nsPerTick.has(device))
          this.#nsPerTick.set(device, 1e9 / Number(tickFrequencyHz));
      }
    } else if (chunk.type === 'executable-functions') {
      for (const { executableId, functionOrdinal, name } of decodeRecords(
        chunk.type,
        payloadOf(chunk.bytes),
      )) {
        this.#symbols.set(
          `${chunk.processId} ${executableId} ${functionOrdinal}`,
          stripDescriptorSuffix(name),
        );
      }
    }
  }

  end(): void {
    this.#serving = false;
    this.#symbols.clear();
    this.#firstSamples.clear();
  }

  snapshot(): LiveStatistics {
    const kernels = [...this.#rows.values()].map((row) => this.#describe(row));
    kernels.sort((a, b) => b.totalNs - a.totalNs);
    return { kernels, records: { ...this.#records }, droppedRecords: this.#dropped };
  }

  reset(): void {
    [this.#rows, this.#records, this.#dropped] = [new Map<string, Row>(), {}, 0];
  }

  #fit(sample: ClockCorrelation): void {
    const first = this.#firstSamples.get(sample.device) ?? sample;
    this.#firstSamples.set(sample.device, first);
    const twiceMiddle = (s: ClockCorrelation): bigint => s.hostTimeBeginNs + s.hostTimeEndNs;
    const ns = Number(twiceMiddle(sample) - twiceMiddle(first)) / 2;
    const blurNs = Number(
      sample.hostTimeEndNs - sample.hostTimeBeginNs + first.hostTimeEndNs - first.hostTimeBeginNs,
    );
    const ticks = Number(sample.deviceTick - first.deviceTick);
    // A rate that is known gives way only to a fit that is good to 0.1%.
    const good = !this.#nsPerTick.has(sample.device) || ns > 1000 * blurNs;
    if (ticks > 0 && ns > 0 && good) this.#nsPerTick.set(sample.device, ns / ticks);
  }

  #rowFor(symbol: string, source: Row['source'], device: number | null): Row {
    const key = `${source} ${device} ${symbol}`;
    const row = this.#rows.get(key) ?? {
      symbol,
      source,
      device,
      invalid: 0,
      durations: new Histogram(),
    };
    this.#rows.set(key, row);
    return row;
  }

  #addTimes({ bytes: chunk, processId }: SinkChunk, source: Row['source']): void {
    const { bytes, count, stride } = payloadOf(chunk);
    const words = new Uint32Array(bytes.buffer, bytes.byteOffset, (count * stride) / 4);
    const { start, end, executable, device } = TIMED[source];
    const rows = new Map<string, Row>();
    for (let at = 0; at < words.length; at += stride / 4) {
      const executableId = words[at + executable] + words[at + executable + 1] * TWO_32;
      const id = `${processId} ${executableId} ${words[at + executable + 2]}`;
      const place = words[at + device];
      let row = rows.get(`${place} ${id}`);
      if (!row) {
        row = this.#rowFor(this.#symbols.get(id) ?? '', source, place === ABSENT ? null : place);
        rows.set(`${place} ${id}`, row);
      }
      const duration =
        (words[at + end + 1] - words[at + start + 1]) * TWO_32 +
        (words[at + end] - words[at + start]);
      const flawed = source === 'dispatch' && words[at + Dispatch.source] >>> 16 !== 0;
      // As in a summary: a host execution may start at 0, and a dispatch may not.
      const stamp = at + (source === 'host' ? end : start);
      if (flawed || duration < 0 || (words[stamp] | words[stamp + 1]) === 0) row.invalid++;
      else row.durations.add(duration);
    }
  }

  #describe({ durations, invalid, ...row }: Row): LiveKernel {
    const scale = row.source === 'host' ? 1 : this.#nsPerTick.get(row.device);
    const timed = scale ? durations : new Histogram();
    const counts = { count: timed.count, invalid: invalid + durations.count - timed.count };
    return { name: demangle(row.symbol), ...row, ...counts, ...timed.statistics(scale) };
  }
}

export const statisticsSink = (): StatisticsSink => new LiveSink();
