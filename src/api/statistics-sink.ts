import { demangle, stripDescriptorSuffix } from '../base/demangle.js';
import { HalprofError } from '../base/errors.js';
import type { ChunkType, ClockCorrelation } from '../format/generated/records.js';
import {
  DispatchEventWord as Dispatch,
  HostExecutionEventWord as Host,
  LaunchSampleWord as Sample,
} from '../format/generated/words.js';
import { Histogram, type DurationStatistics } from '../base/histogram.js';
import { ABSENT } from '../format/layout.js';
import { decodeRecords } from '../format/record-codec.js';
import { payloadOf } from '../format/session-chunks.js';
import type { Sink, SinkChunk } from '../record/sinks/sink.js';
import { difference, isZero, magnitude } from '../format/words.js';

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

interface Row extends Pick<LiveKernel, 'symbol' | 'source' | 'device' | 'invalid'> {
  /** In ticks for dispatches, because their rate is known only later. */
  durations: Histogram;
}

const TWO_32 = 2 ** 32;

interface TimedLayout {
  /** The function's ordinal follows it. */
  executable: number;
  device: number;
  /** Of the record at `at`. Negative if a summary would call it invalid. */
  duration(words: Uint32Array, at: number): number;
}

const TIMED: Record<Row['source'], TimedLayout> = {
  dispatch: {
    executable: Dispatch.executableId,
    device: Dispatch.device,
    duration: (words, at) =>
      words[at + Dispatch.source] >>> 16 !== 0 || isZero(words, at + Dispatch.startTick)
        ? -1
        : difference(words, at + Dispatch.startTick, at + Dispatch.endTick),
  },
  events: {
    executable: Sample.executableId,
    device: Sample.device,
    duration(words, at) {
      const ns = (words[at + Sample.durationNs + 1] | 0) * TWO_32 + words[at + Sample.durationNs];
      return words[at + Sample.flaw] !== 0 || ns === 0 ? -1 : ns;
    },
  },
  host: {
    executable: Host.executableId,
    device: Host.device,
    duration: (words, at) =>
      isZero(words, at + Host.endNs) ? -1 : difference(words, at + Host.startNs, at + Host.endNs),
  },
};

/** Clock samples that lie on one line. A GPU that sleeps and wakes starts another. */
interface SteadyRun {
  first: ClockCorrelation;
  last: ClockCorrelation;
}

function between(
  a: ClockCorrelation,
  b: ClockCorrelation,
): Record<'ns' | 'blurNs' | 'ticks', number> {
  return {
    ns: Number(b.hostTimeBeginNs + b.hostTimeEndNs - a.hostTimeBeginNs - a.hostTimeEndNs) / 2,
    blurNs: Number(b.hostTimeEndNs - b.hostTimeBeginNs + a.hostTimeEndNs - a.hostTimeBeginNs),
    ticks: Number(b.deviceTick - a.deviceTick),
  };
}

function extended(run: SteadyRun | undefined, sample: ClockCorrelation): SteadyRun {
  const step = run && between(run.last, sample);
  if (!run || !step || step.ticks <= 0) return { first: sample, last: sample };
  const { ns, ticks, blurNs } = between(run.first, run.last);
  const slack = 0.01 * step.ns + step.blurNs + (blurNs * step.ticks) / ticks;
  const strays = Math.abs((step.ticks * ns) / ticks - step.ns) > slack;
  return { first: strays ? run.last : run.first, last: sample };
}

class LiveSink implements StatisticsSink {
  #rows = new Map<string, Row>();
  #records: LiveStatistics['records'] = {};
  #dropped = 0;
  #serving = false;
  /** These two are of the current session. */
  readonly #symbols = new Map<number, Map<string, string>>();
  readonly #steadyRuns = new Map<number | null, SteadyRun>();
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
    else if (chunk.type === 'launch-samples') this.#addTimes(chunk, 'events');
    else if (chunk.type === 'host-execution-events') this.#addTimes(chunk, 'host');
    else if (chunk.type === 'clock-correlations')
      decodeRecords(chunk.type, payloadOf(chunk.bytes)).forEach((sample) => this.#fit(sample));
    else if (chunk.type === 'devices') {
      for (const { device, tickFrequencyHz } of decodeRecords(chunk.type, payloadOf(chunk.bytes))) {
        if (tickFrequencyHz && !this.#nsPerTick.has(device))
          this.#nsPerTick.set(device, 1e9 / Number(tickFrequencyHz));
      }
    } else if (chunk.type === 'executable-functions') {
      const symbols = this.#symbols.get(chunk.processId) ?? new Map<string, string>();
      this.#symbols.set(chunk.processId, symbols);
      for (const { executableId, functionOrdinal, name } of decodeRecords(
        chunk.type,
        payloadOf(chunk.bytes),
      )) {
        symbols.set(`${executableId} ${functionOrdinal}`, stripDescriptorSuffix(name));
      }
    }
    if (chunk.endsProcess) this.#symbols.delete(chunk.processId);
  }

  end(): void {
    this.#serving = false;
    this.#symbols.clear();
    this.#steadyRuns.clear();
  }

  abort(): void {
    this.end();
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
    const run = extended(this.#steadyRuns.get(sample.device), sample);
    this.#steadyRuns.set(sample.device, run);
    const { ns, blurNs, ticks } = between(run.first, sample);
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
    const layout = TIMED[source];
    const { executable, device } = layout;
    const rows = new Map<string, Row>();
    for (let at = 0; at < words.length; at += stride / 4) {
      const executableId = magnitude(words, at + executable);
      const id = `${executableId} ${words[at + executable + 2]}`;
      const place = words[at + device];
      let row = rows.get(`${place} ${id}`);
      if (!row) {
        row = this.#rowFor(
          this.#symbols.get(processId)?.get(id) ?? '(unnamed)',
          source,
          place === ABSENT ? null : place,
        );
        rows.set(`${place} ${id}`, row);
      }
      const duration = layout.duration(words, at);
      if (duration < 0) row.invalid++;
      else row.durations.add(duration);
    }
  }

  #describe({ durations, invalid, ...row }: Row): LiveKernel {
    const scale = row.source === 'dispatch' ? this.#nsPerTick.get(row.device) : 1;
    const timed = scale ? durations : new Histogram();
    const counts = { count: timed.count, invalid: invalid + durations.count - timed.count };
    return { name: demangle(row.symbol), ...row, ...counts, ...timed.statistics(scale) };
  }
}

export const statisticsSink = (): StatisticsSink => new LiveSink();
