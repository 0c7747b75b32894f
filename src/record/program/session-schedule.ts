import { precondition, type HalprofError } from '../../base/errors.js';
import { SerialQueue } from '../../base/serial-queue.js';
import type { DispatchAccount, Problem, SessionResult } from '../../model/problems.js';
import type { Family } from '../recorder/gate.js';
import type { Device } from '../session/device.js';
import type { ProfilingOptions } from '../session/options.js';
import { noStatus, type Request } from '../session/requests.js';
import type { ActiveSession } from '../session/session.js';
import type { Sink } from '../sinks/sink.js';
import { controlReply } from './control-reply.js';
import { endSession, type SessionOutcome } from './end-session.js';

/** How long a write may take once somebody is waiting for the end. */
const HURRIED_WRITE_MS = 2000;
/** Bounds the total of a recorder that runs sessions for ever. */
const MAX_PROBLEMS = 1000;

export interface RecordSettings {
  session: ProfilingOptions & { families: readonly Family[] };
  delayMs?: number;
  durationMs?: number;
  listen?: string;
  /** No session begins until one is requested. */
  paused?: boolean;
  preload?: boolean;
  /** A first session that finds no room is a `failure`, and does not keep a server from starting. */
  startsOnFullDisk?: boolean;
  /** Hears each line that is meant for the user. */
  notify: (message: string) => void;
}

/** Where a recorder's sessions go. Only files need more than the first method. */
export interface Destination {
  nextSink(): Sink;
  /** The file of the latest session. */
  readonly path?: string;
  /** Writes what a flight recorder holds, and resolves with the file. The user is told `reason`. */
  readonly dump?: (reason?: string) => Promise<string>;
  /** JSON for `halprof control status`. */
  status?(): string;
  /** The command has started, or there is none. */
  launched?(): void;
  /** Somebody is waiting for the end: give up a write that has not returned in this time. */
  hurry?(timeoutMs: number): void;
  /**
   * The latest session has ended. `uneventful` says that the command has too, with status 0.
   * Resolves with the answer for `halprof control`.
   */
  ended?(outcome: SessionOutcome, uneventful: boolean): Promise<string>;
  /** The latest session has ended, and its command never ran. */
  discard?(): void;
}

function sum(earlier: SessionResult, later: SessionResult): SessionResult {
  const dispatches = { ...later.dispatches };
  for (const key of Object.keys(dispatches) as (keyof DispatchAccount)[])
    dispatches[key] += earlier.dispatches[key];
  return {
    ...later,
    status: earlier.status === 'OK' ? later.status : earlier.status,
    complete: earlier.complete && later.complete,
    problems: [...earlier.problems, ...later.problems].slice(0, MAX_PROBLEMS),
    dispatches,
    droppedRecords: earlier.droppedRecords + later.droppedRecords,
  };
}

/** Begins and ends a recorder's sessions, one at a time: by the clock, and on request. */
export class SessionSchedule {
  /** The sum of the sessions that have ended. */
  result: SessionResult | undefined;
  /** The first reason why a session could not be begun or written. */
  failure: Error | undefined;
  /** A program connected during some session. */
  connected = false;
  /** Resolves when `durationMs` first ends a session. */
  readonly expired: Promise<void>;

  readonly #queue = new SerialQueue();
  #expire = (): void => {};
  #session: ActiveSession | undefined;
  #delayTimer: NodeJS.Timeout | undefined;
  #durationTimer: NodeJS.Timeout | undefined;
  #finished = false;
  #hurried = false;

  constructor(
    private readonly device: Device,
    private readonly settings: RecordSettings,
    private readonly destination: Destination,
    private readonly hasCommand: boolean,
  ) {
    this.expired = new Promise((resolve) => (this.#expire = resolve));
    device.requests.handler = async (request) => {
      if (request !== 'status') return this.#queue.take(() => this.#obey(request));
      if (!destination.status) throw noStatus();
      return destination.status();
    };
  }

  /** Whether a session is open, or will be without anyone asking. */
  get active(): boolean {
    return Boolean(this.#session ?? this.#delayTimer) || this.#queue.busy;
  }

  /** Begins the first session, now or after the delay. */
  async start(): Promise<void> {
    const { paused, delayMs } = this.settings;
    const begin = (): Promise<void> => this.#queue.take(() => this.#begin());
    if (delayMs) {
      this.#delayTimer = setTimeout(() => void begin().catch(this.#fail), delayMs);
    } else if (!paused) {
      await begin().catch((error: HalprofError) => {
        if (error.code !== 'RESOURCE_EXHAUSTED' || !this.settings.startsOnFullDisk) throw error;
        this.#fail(error);
      });
    }
  }

  /** Somebody is waiting for the end, so a write that is stuck is soon given up. */
  hurry(): void {
    this.#hurried = true;
    this.destination.hurry?.(HURRIED_WRITE_MS);
    this.device.session?.hurry(HURRIED_WRITE_MS);
  }

  /**
   * Ends the last session, adding the problems that only the caller knows of. If the delay is still
   * running, a session is made to say that it was missed.
   */
  finish(problems: Problem[] = [], uneventful = false): Promise<void> {
    return this.#queue
      .take(async () => {
        if (this.#delayTimer) {
          problems.push({ code: 'WINDOW_MISSED', message: 'the end came before --delay was over' });
          await this.#begin();
        }
        this.#finished = true;
        await this.#end(problems, uneventful);
        if (!this.result && !this.failure)
          this.settings.notify('nothing was written: recording was never started');
      })
      .catch(this.#fail);
  }

  /** Gives up because the command could not start. A capture that cannot be removed says why. */
  abandon({ message }: Error): Promise<void> {
    return this.#queue.take(async () => {
      clearTimeout(this.#delayTimer);
      this.#finished = true;
      if (await this.#endSession([{ code: 'PROCESS_UNRECORDED', message }]))
        this.destination.discard?.();
    });
  }

  readonly #fail = (error: Error): void => {
    this.failure ??= error;
    this.settings.notify(`nothing was recorded: ${error.message}`);
  };

  async #obey(request: Request): Promise<string> {
    const [session, { destination }] = [this.#session, this];
    if (request === 'begin') {
      if (!session) await this.#begin();
      return controlReply(destination.path, session ? 'it was already recording' : 'recording');
    }
    if (request === 'dump') {
      if (!destination.dump)
        throw precondition('this recorder was started without --flight-recorder: use stop');
      if (!session) throw precondition('this recorder is not recording: use start');
      await session.flush();
      return controlReply(await destination.dump(), 'dumped');
    }
    if (!session) return controlReply(undefined, 'it was not recording');
    if (request === 'end') return this.#end();
    await session.flush();
    return controlReply(destination.path, 'flushed');
  }

  async #begin(): Promise<void> {
    if (this.#finished) throw precondition('this recorder is ending');
    clearTimeout(this.#delayTimer);
    this.#delayTimer = undefined;
    if (this.#session) return;
    const { durationMs, notify } = this.settings;
    let warned = false;
    const beginning = this.device.beginProfiling({
      onError({ message }) {
        if (!warned) notify(`${message}; trying again while the program runs on`);
        warned = true;
      },
      ...this.settings.session,
      sink: this.destination.nextSink(),
    });
    if (this.#hurried) this.hurry();
    const session = (this.#session = (await beginning) as ActiveSession);
    if (!durationMs) return;
    const expire = async (): Promise<unknown> => this.#session === session && (await this.#end());
    this.#durationTimer = setTimeout(
      () => void this.#queue.take(expire).catch(this.#fail).then(this.#expire),
      durationMs,
    );
  }

  /** Resolves with the answer for `halprof control`. */
  async #end(problems: Problem[] = [], uneventful = false): Promise<string> {
    const outcome = await this.#endSession(problems);
    if (!outcome) return '';
    this.result = this.result ? sum(this.result, outcome.result) : outcome.result;
    this.failure ??= outcome.failure;
    this.connected ||= outcome.connected;
    return (await this.destination.ended?.(outcome, uneventful)) ?? '';
  }

  async #endSession(problems: Problem[]): Promise<SessionOutcome | undefined> {
    const session = this.#session;
    if (!session) return undefined;
    clearTimeout(this.#durationTimer);
    this.#session = undefined;
    const { hasCommand, settings } = this;
    return endSession(session, problems, { hasCommand, listen: settings.listen });
  }
}
