// The two ways to time the launches of a batch.
import { HalprofError } from '../../base/errors.js';
import { badTimestamps, checkTicks, intervalsOfTicks } from './batch-intervals.js';
import type { BatchInterval } from './batch-intervals.js';
import type { GpuContext } from './context.js';
import type { Launch } from './launch.js';
import type { TickSource } from './native.js';
import { EventSet, type Stream } from './stream.js';

export interface BatchEntry {
  label: string;
  launch: Launch;
}

export interface BatchTimes {
  /** `events` means that raw ticks were not available, and that each interval is an upper bound. */
  source: 'dispatch' | 'events';
  /** These two are null with events. The queue is the hardware's, as captures number it. */
  tickFrequencyHz: number | null;
  queue: number | null;
  intervals: BatchInterval[];
}

export interface BatchClock {
  submit(index: number, stream: Stream): void;
  /** Call it only once every submitted launch has finished. */
  read(): BatchTimes;
  close(): void;
}

/** Reads the ticks that the GPU writes into each dispatch's completion signal. */
export class TickClock implements BatchClock {
  readonly #signals: bigint[];
  /** The signals that the latest run's packets had, which may be HIP's own. */
  readonly #used: bigint[] = [];
  #queue = 0;
  #latest = 0n;
  #frequencyHz: number | undefined;

  constructor(
    private readonly context: GpuContext,
    private readonly native: TickSource,
    private readonly entries: readonly BatchEntry[],
  ) {
    this.#signals = entries.map(() => native.createSignal(context.gpu));
  }

  submit(index: number, stream: Stream): void {
    const tapped = this.entries[index].launch.submit((packed) =>
      this.native.launch(this.context.gpu, stream.handle, packed, this.#signals[index]),
    );
    this.#used[index] = tapped.signal;
    this.#queue = tapped.queue;
  }

  read(): BatchTimes {
    const { gpu } = this.context;
    const ticks = this.entries.map(({ label }, index) => {
      const signal = this.#used[index];
      if (!signal) throw badTimestamps(label, 'unwritten: another thread submitted its packet');
      const [startTick, endTick] = this.native.read(gpu, signal);
      return { label, startTick, endTick };
    });
    this.#latest = checkTicks(ticks, this.#latest);
    const tickFrequencyHz = (this.#frequencyHz ??= this.native.frequency(gpu, this.#latest));
    if (!tickFrequencyHz) throw new HalprofError('UNAVAILABLE', 'ROCr gave no tick frequency');
    const intervals = intervalsOfTicks(ticks, tickFrequencyHz);
    return { source: 'dispatch', tickFrequencyHz, queue: this.#queue, intervals };
  }

  close(): void {
    for (const signal of this.#signals) this.native.destroySignal(this.context.gpu, signal);
  }
}

/** Records a stream event on either side of each launch. */
export class EventClock implements BatchClock {
  readonly #events: EventSet;

  constructor(
    context: GpuContext,
    private readonly entries: readonly BatchEntry[],
  ) {
    this.#events = new EventSet(context, 2 * entries.length);
  }

  submit(index: number, stream: Stream): void {
    this.#events.record(2 * index, stream);
    stream.launch(this.entries[index].launch);
    this.#events.record(2 * index + 1, stream);
  }

  read(): BatchTimes {
    const intervals = this.entries.map(({ label }, index) => {
      const offset = index === 0 ? 0 : (this.#events.elapsedNs(0, 2 * index) ?? NaN);
      const length = this.#events.elapsedNs(2 * index, 2 * index + 1) ?? NaN;
      if (offset < 0) throw badTimestamps(label, `stale: ${-offset} ns before the run began`);
      if (length < 0) throw badTimestamps(label, `reversed: ${length} ns`);
      if (length === 0 || !Number.isFinite(offset + length))
        throw badTimestamps(label, 'unwritten');
      const [startNs, endNs] = [Math.round(offset), Math.round(offset + length)];
      return { label, startNs, endNs, startTick: null, endTick: null };
    });
    return { source: 'events', tickFrequencyHz: null, queue: null, intervals };
  }

  close(): void {
    this.#events.close();
  }
}
