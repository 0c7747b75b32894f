import fs from 'node:fs';
import path from 'node:path';
import { HalprofError } from '../../base/errors.js';
import { counted, type Problem, type SessionResult } from '../../model/problems.js';
import type { Device } from '../session/device.js';
import type { Request } from '../session/requests.js';
import type { ActiveSession } from '../session/session.js';
import { SerialQueue } from '../../base/serial-queue.js';
import { flightRecorder, type FlightRecorder } from '../sinks/flight-recorder.js';
import { CaptureFile } from './capture-file.js';
import { endSession } from './end-session.js';
import type { FileNames } from './file-names.js';
import type { RecordSettings } from './settings.js';

/** The capture lists them all. */
const MAX_PROBLEMS_SAID = 10;
/** How long a write may take once a signal has asked for the end. */
const HURRIED_WRITE_MS = 2000;

/** Where a session goes: to a file, or to memory. */
type Target =
  { file: CaptureFile; flight?: undefined } | { file?: undefined; flight: FlightRecorder };

type Window = Target & { session: ActiveSession; timer?: NodeJS.Timeout };

/** What `halprof control` prints: the file concerned, if there is one, then a line for people. */
const reply = (file: string | undefined, note: string): string =>
  `${file ? path.resolve(file) : ''}\n${note}`;

const refusal = (message: string): HalprofError => new HalprofError('FAILED_PRECONDITION', message);

function verdict(
  { complete, problems, dispatches }: SessionResult,
  hostExecutions: number,
): string {
  const codes = [...new Set(problems.map(({ code }) => code))].join(', ');
  const state = complete ? 'complete' : `incomplete (${codes})`;
  const work = [
    (dispatches.recorded > 0 || hostExecutions === 0) &&
      counted(dispatches.recorded, 'dispatch', 'dispatches'),
    hostExecutions > 0 && counted(hostExecutions, 'host execution'),
  ];
  return [...work.filter(Boolean), state].join(', ');
}

export interface Ending {
  /** Those that only the caller knows of. A death that the session knows of is not added twice. */
  problems?: Problem[];
  /** Nothing went wrong that the caller knows of, so a flight recorder need not be written. */
  uneventful?: boolean;
}

/** The stretches of time that `record` captures: one session and one file each, one at a time. */
export class Windows {
  /** How many have been opened. */
  count = 0;
  /** No capture has been incomplete. */
  complete = true;
  /** A capture could not be written. */
  failed = false;
  /** A program connected during one of them. */
  connected = false;
  /** A write never returned, and may keep Node from exiting. */
  stuck = false;
  /** Resolves when `--duration` first closes one. */
  readonly expired: Promise<void>;

  readonly #queue = new SerialQueue();
  #expire = (): void => {};
  #open: Window | undefined;
  #delay: NodeJS.Timeout | undefined;
  #finished = false;
  /** The command has started, or there is none. */
  #launched: boolean;
  #hurried = false;
  #runOutOfPatience = (): void => {};
  readonly #outOfPatience = new Promise<void>((resolve) => (this.#runOutOfPatience = resolve));

  constructor(
    private readonly device: Device,
    private readonly settings: RecordSettings,
    private readonly names: FileNames,
  ) {
    this.#launched = !settings.hasCommand;
    this.expired = new Promise((resolve) => (this.#expire = resolve));
    device.requests.handler = (request) => this.#queue.take(() => this.#obey(request));
  }

  /** Whether one is open, or will be without anyone asking. */
  get active(): boolean {
    return Boolean(this.#open ?? this.#delay) || this.#queue.busy;
  }

  /** Opens the first, now or later. Only a mistake in the options makes it fail. */
  async schedule(): Promise<void> {
    const { paused, delayMs } = this.settings;
    if (paused) return;
    if (delayMs > 0) {
      const start = (): void => void this.#queue.take(() => this.#start()).catch(this.#fail);
      this.#delay = setTimeout(start, delayMs);
      return;
    }
    await this.#queue
      .take(() => this.#start())
      .catch((error: HalprofError) => {
        // A full disk must not keep a server from starting.
        if (error.code !== 'RESOURCE_EXHAUSTED') throw error;
        this.#fail(error);
      });
  }

  /** The command has started, so an older capture may now be replaced. */
  launched(): void {
    this.#launched = true;
    void this.#open?.file?.release();
  }

  /** Somebody is waiting for the end, so a write that is stuck is soon given up. */
  hurry(): void {
    this.#hurried = true;
    setTimeout(this.#runOutOfPatience, HURRIED_WRITE_MS).unref();
    this.device.session?.hurry(HURRIED_WRITE_MS);
  }

  /** Closes the last. If `--delay` is still running, a capture says that it was missed. */
  finish(ending: Ending = {}): Promise<void> {
    return this.#queue
      .take(async () => {
        const problems = [...(ending.problems ?? [])];
        if (this.#delay) {
          problems.push({ code: 'WINDOW_MISSED', message: 'the end came before --delay was over' });
          await this.#start();
        }
        this.#finished = true;
        if (this.#open) await this.#stop(this.#open, { ...ending, problems });
        if (this.count > 0 || this.failed) return;
        this.complete = false;
        this.settings.notify('nothing was written: recording was never started');
      })
      .catch(this.#fail);
  }

  /** For a command that never ran: leaves no capture. */
  discard(): Promise<void> {
    return this.#queue.take(async () => {
      const window = this.#open;
      clearTimeout(this.#delay);
      clearTimeout(window?.timer);
      this.#finished = true;
      await window?.session.end().catch(() => {});
      const file = window?.file?.path;
      if (file && fs.lstatSync(file).isFile()) fs.rmSync(file);
    });
  }

  readonly #fail = (error: Error): void => {
    this.complete = false;
    this.failed = true;
    this.settings.notify(`nothing was recorded: ${error.message}`);
  };

  async #obey(request: Request): Promise<string> {
    const window = this.#open;
    if (request === 'begin') {
      if (window) return reply(window.file?.path, 'it was already recording');
      return reply((await this.#start()).file?.path, 'recording');
    }
    if (request === 'dump' && !this.settings.flightBytes)
      throw refusal('this recorder was started without --flight-recorder: use stop');
    if (!window) {
      if (request === 'dump') throw refusal('this recorder is not recording: use start');
      return reply(undefined, 'it was not recording');
    }
    if (request === 'end') return this.#stop(window);
    await window.session.flush();
    if (request === 'flush' || !window.flight) return reply(window.file?.path, 'flushed');
    const file = await this.#dump(window.flight);
    this.settings.notify(`wrote ${file}: the flight recorder so far`);
    return reply(file, 'dumped');
  }

  async #start(): Promise<Window> {
    if (this.#finished) throw refusal('this recorder is ending');
    clearTimeout(this.#delay);
    this.#delay = undefined;
    if (this.#open) return this.#open;
    const { families, filter, compress, flightBytes, bufferBytes, durationMs } = this.settings;
    const target: Target = flightBytes
      ? { flight: flightRecorder({ maxBytes: flightBytes }) }
      : {
          file: new CaptureFile(
            this.names,
            compress,
            (this.names.replacing || this.names.isPipe) && !this.#launched,
          ),
        };
    let warned = false;
    const beginning = this.device.beginProfiling({
      families,
      filter: { function: filter },
      sink: target.flight ?? target.file,
      maxBufferBytes: bufferBytes,
      onError: ({ message }) => {
        if (!warned) this.settings.notify(`${message}; trying again while the program runs on`);
        warned = true;
      },
    });
    if (this.#hurried) this.hurry();
    const session = (await beginning) as ActiveSession;
    const window: Window = { ...target, session };
    const expire = async (): Promise<void> => {
      if (this.#open === window) await this.#stop(window);
    };
    if (durationMs) {
      window.timer = setTimeout(
        () => void this.#queue.take(expire).catch(this.#fail).then(this.#expire),
        durationMs,
      );
    }
    this.count++;
    return (this.#open = window);
  }

  async #stop(window: Window, { problems = [], uneventful }: Ending = {}): Promise<string> {
    clearTimeout(window.timer);
    this.#open = undefined;
    const { result, failure, hostExecutions, connected } = await endSession(
      window.session,
      problems,
      { ...this.settings, dispatchesWanted: this.settings.families.includes('dispatch-events') },
    );
    this.connected ||= connected;
    this.complete &&= result.complete;
    this.failed ||= Boolean(failure);
    this.stuck ||= failure?.code === 'DEADLINE_EXCEEDED';
    for (const { code, message } of result.problems.slice(0, MAX_PROBLEMS_SAID))
      this.settings.notify(`${code}: ${message}`);
    if (window.flight && uneventful && result.complete) {
      this.settings.notify('nothing went wrong, so the flight recorder was not written');
      return '';
    }
    const file = window.flight ? await this.#dump(window.flight) : window.file.path;
    const outcome = `${window.flight ? 'the last of ' : ''}${verdict(result, hostExecutions)}`;
    this.settings.notify(
      `${failure ? 'could not finish' : 'wrote'} ${file ?? 'the capture'}: ${outcome}`,
    );
    return reply(file, outcome);
  }

  #dump(flight: FlightRecorder): Promise<string> {
    const dumped = this.names.claim((file) => flight.dump(file, { overwrite: true }));
    if (!this.names.isPipe) return dumped;
    const givenUp = this.#outOfPatience.then(() => {
      this.stuck = true;
      throw new HalprofError('DEADLINE_EXCEEDED', 'the pipe had not taken the dump in time');
    });
    return Promise.race([dumped, givenUp]);
  }
}
