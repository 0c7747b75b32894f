import { setImmediate, setTimeout } from 'node:timers/promises';
import { HalprofError, precondition } from '../../base/errors.js';
import { checkOptions } from '../../options/check.js';
import { EventClock, TickClock } from './batch-clocks.js';
import type { BatchClock, BatchEntry, BatchTimes } from './batch-clocks.js';
import { layOut, type BatchLayout } from './batch-intervals.js';
import { Resource } from './context.js';
import type { Gpu } from './gpu.js';
import { checkLaunch } from './launch.js';
import { libraryBindings } from './native.js';
import { checkStream, EventSet, type Stream } from './stream.js';

export interface BatchOptions {
  stream: Stream;
  /** At most 1,024. */
  launches: readonly BatchEntry[];
}

export interface BatchRunOptions {
  /** How long to wait for the device. By default, for ever. */
  timeoutMs?: number | undefined;
}

export interface BatchRun extends BatchTimes, BatchLayout {
  pid: number;
  /** The runtime's ordinal, and the address by which a session knows the same device. */
  device: number;
  pciAddress: string;
  /** Tells apart the batches of this process. */
  recorderId: number;
  /** Counts this batch's runs, from 1. */
  executionId: number;
}

/** A short run is polled at every turn of the event loop, since a timer would outlast it. */
const EAGER_MS = 2;

/** Labelled launches that are prepared once, and timed each time they run. */
export class Batch extends Resource {
  /** @internal */
  static prepare(gpu: Gpu, options: BatchOptions): Batch {
    checkOptions('prepareBatch', 'BatchOptions', options);
    const { context } = gpu;
    const entries = options.launches.map(({ label, launch }, index) => {
      checkLaunch(`prepareBatch: launches[${index}].launch`, launch, context);
      return { label, launch };
    });
    checkStream('prepareBatch: stream', options.stream, context);
    const { ticks } = libraryBindings();
    // Without direct dispatch, a thread of HIP's own submits the packets.
    const clock =
      ticks.available(context.gpu) && process.env.AMD_DIRECT_DISPATCH !== '0'
        ? new TickClock(context, ticks, entries)
        : new EventClock(context, entries);
    const id = context.runtime.newId();
    return new Batch(gpu, id, options.stream, entries, clock, new EventSet(context, 1));
  }

  #executions = 0;
  /** Someone awaits the latest run. After a timeout nobody does, yet the device may be at work. */
  #awaited = false;

  private constructor(
    private readonly gpu: Gpu,
    private readonly id: number,
    private readonly stream: Stream,
    private readonly entries: readonly BatchEntry[],
    private readonly clock: BatchClock,
    /** An event after a run's last launch, which tells when the run is over. */
    private readonly fence: EventSet,
  ) {
    super(gpu.context, 'batch');
  }

  /** Makes the launches at once, and waits for them without blocking the event loop. */
  async run(options: BatchRunOptions = {}): Promise<BatchRun> {
    checkOptions('run', 'BatchRunOptions', options);
    this.use();
    this.stream.use();
    for (const { launch } of this.entries) launch.kernel.module.use();
    if (this.#awaited || this.#running()) {
      throw precondition(`run ${this.#executions} of this batch is still in flight`);
    }
    const executionId = ++this.#executions;
    try {
      this.entries.forEach((_, index) => this.clock.submit(index, this.stream));
    } finally {
      this.fence.record(0, this.stream);
    }
    this.#awaited = true;
    try {
      await this.#finished(options.timeoutMs ?? Infinity);
    } finally {
      this.#awaited = false;
    }
    this.use();
    const reading = this.clock.read();
    const { device, pciAddress } = this.gpu;
    const ids = { pid: process.pid, device, pciAddress, recorderId: this.id, executionId };
    return { ...ids, ...reading, ...layOut(reading.intervals) };
  }

  protected release(): void {
    // The device will still write the timestamps of a run in flight, so their memory is left to it.
    if (!this.#running()) this.clock.close();
    this.fence.close();
  }

  #running(): boolean {
    return this.#executions > 0 && this.fence.elapsedNs(0, 0) === undefined;
  }

  async #finished(timeoutMs: number): Promise<void> {
    const begin = performance.now();
    for (; this.#running(); this.use()) {
      const waitedMs = performance.now() - begin;
      if (waitedMs > timeoutMs) {
        const message = `run ${this.#executions} did not finish in ${timeoutMs} ms, and is still in flight`;
        throw new HalprofError('DEADLINE_EXCEEDED', message);
      }
      await (waitedMs < EAGER_MS ? setImmediate() : setTimeout(1));
    }
  }
}
