import { wrapError, type HalprofError, type Status } from '../../base/errors.js';
import { CHUNK_TYPES } from '../../format/generated/layouts.js';
import { decodeLog } from '../native/log-entries.js';
import type { Problem, SessionResult } from '../../model/problems.js';
import { checkOptions } from '../../options/check.js';
import { closeGate, openGate, ringsOf, type Gate } from '../recorder/gate.js';
import type { PendingChunk } from './pending-chunk.js';
import { Failures } from './failures.js';
import { tellFlushed } from '../sinks/check-sink.js';
import { GuardedSink } from './guarded-sink.js';
import { identityChunks } from './identity.js';
import { BacklogReader } from './backlog-reader.js';
import { LiveLedger } from '../../model/live-ledger.js';
import { explainEmptiness, type Observations } from './empty-capture.js';
import { ProblemLog } from './problem-log.js';
import { metadataChunks } from './metadata-chunks.js';
import { Outbox } from './outbox.js';
import type { ProviderSet } from './providers.js';
import type { Surroundings } from './producer-state.js';
import { SerialQueue } from '../../base/serial-queue.js';

export interface EndOptions {
  /** How long to wait for dispatches that are still running; 2,000 by default. */
  timeoutMs?: number | undefined;
}

export interface Session extends AsyncDisposable {
  /** Counts from 1 for each device. A session that was asked for nothing has 0. */
  readonly id: number;
  /**
   * Resolves once every event recorded before it, every finished dispatch and then a clock sample
   * have been written. It waits for no kernel. If the sink fails, nothing is lost yet: the next
   * flush tries again.
   */
  flush(): Promise<void>;
  /**
   * Stops admitting at once, waits for admitted dispatches, writes the rest and cleans up. Loss
   * gives `complete: false`. It rejects only if a sink or a cleanup step fails, with the result on
   * the error. Calling it again gives the same result, and does not reject.
   */
  end(options?: EndOptions): Promise<SessionResult>;
}

/** How long a producer has to hand over finished work. Only a stopped or stuck one needs it. */
const HARVEST_MS = 1000;
const HARVEST_AT_BEGIN_MS = 200;
const HARVEST_AT_EXIT_MS = 200;

export interface SessionSetup extends Surroundings {
  id: number;
  driver: string;
  gate: Gate;
  providers: ProviderSet;
  /** Whether the device has been set up to record other programs. */
  expectsPrograms: () => boolean;
  /** The session is over, and the device is free for the next. */
  onOver(): void;
}

export class ActiveSession implements Session {
  readonly id: number;
  /** Lets the session's owner add problems just before the end is written. It gets those so far. */
  review: ((stored: Problem[]) => Problem[]) | undefined;
  /** Each is called once as the session ends, while it still admits events that were held back. */
  readonly beforeEnd = new Set<() => Problem[]>();

  readonly #setup: SessionSetup;
  readonly #ledger = new LiveLedger();
  readonly #problems = new ProblemLog();
  readonly #queue: SerialQueue;
  readonly #sink: GuardedSink;
  readonly #backlog: BacklogReader;
  readonly #outbox: Outbox;
  #state: 'beginning' | 'recording' | 'ending' | 'over' = 'beginning';
  #timer: NodeJS.Timeout | undefined;
  #failing = false;
  #warned = false;
  #ended: Promise<SessionResult> | undefined;

  constructor(setup: SessionSetup) {
    this.id = setup.id;
    this.#setup = setup;
    this.#queue = new SerialQueue(setup.settings.sinkTimeoutMs > 0);
    this.#sink = new GuardedSink(setup.settings.sink, setup.settings.sinkTimeoutMs);
    this.#backlog = new BacklogReader(setup, this.#problems);
    this.#outbox = new Outbox(setup.id, this.#ledger);
  }

  get observed(): Observations {
    return this.#backlog.observed;
  }

  /** If a step fails, undoes the earlier ones in reverse, and the device can begin again. */
  begin(): Promise<void> {
    return this.#queue.take(async () => {
      const { backend, settings, providers, driver } = this.#setup;
      const { families, filter } = settings;
      let sinkBegan = false;
      try {
        const counters = await providers.prepare(this.id);
        await backend.openClocks();
        this.#setup.excuses.read(); // Those that are over concern no session.
        // Stacks have no ring, but their gate tells a producer to take them.
        const stacks = settings.stacks ? [CHUNK_TYPES['stack-frames'].id] : [];
        const epoch = backend.prepare(
          Uint8Array.from([...ringsOf(families), ...stacks]),
          settings.ringCapacity,
          settings.maxBufferBytes,
          filter.toString(),
          providers.plan?.text ?? '',
        );
        const metrics = families.includes('device-metrics')
          ? [...decodeLog(backend.openMetrics(settings.metricsIntervalMs))]
          : [];
        await this.#sink.begin(
          this.#outbox.begin(identityChunks(driver, settings, providers.plan?.collection ?? 0)),
        );
        sinkBegan = true;
        await backend.settle(0, 0, false);
        this.#outbox.add(this.#backlog.collect(false));
        this.#outbox.add([...counters, ...metadataChunks(0, metrics)]);
        await this.#write();
        await providers.enable();
        backend.startSampling();
        if (this.#state === 'beginning') this.#admit(epoch);
        // Programs that are running say what they have allocated, before the session can end.
        if (families.includes('memory-events')) await backend.settle(HARVEST_AT_BEGIN_MS, 0, false);
      } catch (error) {
        const failures = new Failures();
        failures.add('beginProfiling', error);
        await this.#finish(failures, sinkBegan);
        throw failures.first ?? error;
      }
    });
  }

  flush(): Promise<void> {
    return this.#queue.take(() => this.#flush(HARVEST_MS));
  }

  async end(options: EndOptions = {}): Promise<SessionResult> {
    checkOptions('end', 'EndOptions', options);
    if (this.#ended) return this.#ended;
    const failures = new Failures();
    this.#callBeforeEnd(failures);
    this.#stopAdmitting();
    this.#ended = this.#queue.take(() => this.#end(options.timeoutMs ?? 2000, failures));
    const result = await this.#ended;
    if (failures.first) throw Object.assign(failures.first, { result });
    return result;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.end();
  }

  /** Somebody is waiting for the end: from now on, no sink call may take longer than this. */
  hurry(sinkTimeoutMs: number): void {
    this.#sink.shortenTimeout(sinkTimeoutMs);
  }

  /** Flushes early because the backlog is large. A sink that is failing is left to the timer. */
  relieve(): void {
    if (!this.#failing) this.#flushInBackground();
  }

  #flushInBackground(): void {
    const { flushIntervalMs, onError } = this.#setup.settings;
    if (
      this.#state !== 'recording' ||
      flushIntervalMs === 0 ||
      this.#queue.busy ||
      this.#sink.timedOut
    )
      return;
    this.#queue
      .takeInBackground(() => this.#flush(0))
      // Restart the timer. If a slow flush left it due, flushes would follow each other without a
      // break, and the process could never exit.
      .finally(() => this.#state === 'recording' && this.#timer?.refresh())
      .catch((cause: unknown) => {
        const error = wrapError('a timed flush', cause);
        if (!onError) throw error;
        return onError(error);
      })
      .catch((error: Error) => {
        if (!this.#warned) process.emitWarning(error);
        this.#warned = true;
      });
  }

  /** Writes what it can without the event loop, and no end: the capture will say so. */
  drainAtExit(): void {
    const { backend, settings } = this.#setup;
    if (
      this.#state === 'beginning' ||
      this.#state === 'over' ||
      this.#sink.timedOut ||
      !settings.sink.writeAtExit
    )
      return;
    this.#callBeforeEnd(new Failures());
    this.#stopAdmitting();
    backend.settleSync(HARVEST_AT_EXIT_MS, 0, true);
    this.#outbox.add(this.#collect(true));
    for (let chunk; (chunk = this.#outbox.peek()); this.#outbox.advance(true))
      settings.sink.writeAtExit(chunk);
  }

  #admit(epoch: number): void {
    const { backend, gate, settings } = this.#setup;
    this.#state = 'recording';
    backend.setAdmitting(true);
    openGate(gate, epoch, settings.families, !settings.filter.isEmpty);
    if (settings.flushIntervalMs > 0) {
      this.#timer = setInterval(() => this.#flushInBackground(), settings.flushIntervalMs).unref();
    }
  }

  #callBeforeEnd(failures: Failures): void {
    for (const call of this.beforeEnd) {
      this.beforeEnd.delete(call);
      try {
        for (const problem of call()) this.#problems.report(problem);
      } catch (error) {
        failures.add('end', error);
      }
    }
  }

  #stopAdmitting(): void {
    if (this.#state === 'over') return;
    this.#state = 'ending';
    clearInterval(this.#timer);
    closeGate(this.#setup.gate);
    this.#setup.backend.setAdmitting(false);
  }

  /** Reports clock faults of the GPUs that did work. An idle one may have been suspended throughout. */
  #reportClocks(): void {
    this.#setup.backend.clockFaults().forEach((fault, device) => {
      if (!fault || !this.#ledger.hasTicksOf(device)) return;
      const message = `the clock of device ${device} could not be sampled: ${fault.message}`;
      this.#problems.report({ code: 'CLOCK_FAILED', message });
    });
  }

  #collect(last: boolean): Iterable<PendingChunk> {
    return this.#backlog.collect(last, () => this.#setup.providers.chunks(this.#backlog.sdk));
  }

  async #write(): Promise<void> {
    let failing = true;
    try {
      for (let chunk; (chunk = this.#outbox.peek()); this.#outbox.advance()) {
        const written = this.#sink.write(chunk);
        try {
          const next = this.#outbox.prepareNext();
          if (next) this.#setup.settings.sink.expectChunk?.(next);
        } finally {
          await written;
        }
      }
      failing = false;
    } finally {
      if (failing !== this.#failing) this.#setup.backend.setSinkFailing((this.#failing = failing));
    }
  }

  async #flush(harvestMs: number): Promise<void> {
    if (this.#state === 'over') return;
    // What an earlier flush left comes first. While that fails, the rest stays in the backlog.
    await this.#write();
    const [failures, startNs] = [new Failures(), process.hrtime.bigint()];
    await this.#setup.providers.drain(failures);
    await this.#setup.backend.settle(harvestMs, 0, false);
    this.#outbox.add(this.#collect(false));
    await failures.attempt('flush', async () => {
      await this.#write();
      tellFlushed(this.#setup.settings.sink, startNs);
    });
    if (failures.first) throw failures.first;
  }

  async #end(timeoutMs: number, failures: Failures): Promise<SessionResult> {
    if (this.#state === 'over') return this.#result();
    await this.#setup.backend.settle(
      Math.min(HARVEST_MS, Math.max(timeoutMs, HARVEST_AT_EXIT_MS)),
      timeoutMs,
      true,
    );
    await this.#setup.providers.drain(failures);
    this.#outbox.add(this.#collect(true));
    await failures.attempt('end', () => this.#write());
    await this.#finish(failures, true);
    return this.#result(failures.first);
  }

  #status(failure: HalprofError | undefined): Status {
    return failure?.code ?? (this.#ledger.lostDeviceTimes ? 'RESOURCE_EXHAUSTED' : 'OK');
  }

  #result(failure?: HalprofError): SessionResult {
    const { problems, dispatches, droppedRecords } = this.#ledger.accounts();
    if (failure) problems.unshift({ code: 'SESSION_FAILED', message: failure.message });
    const [status, complete] = [this.#status(failure), problems.length === 0];
    return { sessionId: this.id, status, complete, problems, dispatches, droppedRecords };
  }

  /** A session that was to record other programs' dispatches, and has none, must say why. */
  #reportEmptiness(): void {
    const { settings, expectsPrograms } = this.#setup;
    if (!expectsPrograms() || !settings.families.includes('dispatch-events')) return;
    const { dispatches } = this.#ledger.accounts();
    const filtering = !settings.filter.isEmpty;
    const problem = explainEmptiness(dispatches, this.observed, this.#problems.all, filtering);
    if (problem) this.#problems.report(problem);
  }

  /** Cleans up, whatever has happened. */
  async #finish(failures: Failures, sinkBegan: boolean): Promise<void> {
    const { backend, providers } = this.#setup;
    this.#stopAdmitting();
    const unwritten = this.#outbox.abandon();
    this.#state = 'over';
    this.#reportClocks();
    backend.end();
    await providers.disable(failures);
    await failures.attempt('end', () => {
      for (const problem of this.review?.(this.#problems.all) ?? []) this.#problems.report(problem);
      if (!failures.first) this.#reportEmptiness();
      const end = this.#outbox.end(
        unwritten,
        this.#problems.chunks(),
        this.#status(failures.first),
      );
      return sinkBegan && !this.#sink.timedOut ? this.#sink.end(end) : undefined;
    });
    this.#setup.onOver();
  }
}

/** What `beginProfiling` returns when no family is asked for. It does nothing. */
export function idleSession(): Session {
  const end = (): Promise<SessionResult> => {
    const dispatches = {
      submitted: 0,
      recorded: 0,
      filtered: 0,
      skipped: 0,
      dropped: 0,
      unfinished: 0,
    };
    const nothingLost = { complete: true, problems: [], dispatches, droppedRecords: 0 };
    return Promise.resolve({ sessionId: 0, status: 'OK', ...nothingLost });
  };
  const nothing = (): Promise<void> => Promise.resolve();
  return { id: 0, flush: nothing, end, [Symbol.asyncDispose]: nothing };
}
