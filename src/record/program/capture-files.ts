import fs from 'node:fs';
import path from 'node:path';
import { HalprofError } from '../../base/errors.js';
import { SerialQueue } from '../../base/serial-queue.js';
import { counted } from '../../model/problems.js';
import { FlightRecorderSink } from '../sinks/flight-recorder.js';
import type { Sink } from '../sinks/sink.js';
import { controlReply } from './control-reply.js';
import { DeferredFile } from './deferred-file.js';
import type { SessionOutcome } from './end-session.js';
import { FileNames, type NameSettings } from './file-names.js';
import type { Destination } from './session-schedule.js';

/** The capture lists them all. */
const MAX_PROBLEMS_SAID = 10;

export interface FileSettings extends NameSettings {
  compress?: boolean;
  /** Keep this much in a flight recorder, and write files only from that. */
  flightBytes?: number;
}

/** Such as `10 dispatches, complete`. */
function describe({ result, hostExecutions }: SessionOutcome): string {
  const { complete, problems, dispatches } = result;
  const codes = [...new Set(problems.map(({ code }) => code))].join(', ');
  const parts = [
    (dispatches.recorded > 0 || hostExecutions === 0) &&
      counted(dispatches.recorded, 'dispatch', 'dispatches'),
    hostExecutions > 0 && counted(hostExecutions, 'host execution'),
    complete ? 'complete' : `incomplete (${codes})`,
  ];
  return parts.filter(Boolean).join(', ');
}

/** The destination of `halprof record`: a new file for each session, or for each dump. */
export class CaptureFiles implements Destination {
  /** A write never returned, and may keep Node from exiting. */
  stuck = false;
  readonly dump: Destination['dump'];
  readonly #names: FileNames;
  readonly #flight: FlightRecorderSink | undefined;
  /** Dumps come from requests, from slow steps and from the end. */
  readonly #dumping = new SerialQueue();
  #latestDump: string | undefined;
  #dumps = 0;
  #file: DeferredFile | undefined;
  #launched = false;
  #giveUp = (): void => {};
  readonly #givenUp = new Promise<void>((resolve) => (this.#giveUp = resolve));

  constructor(private readonly settings: FileSettings) {
    const { flightBytes, compress, notify } = settings;
    this.#names = new FileNames(settings);
    if (!flightBytes) return;
    const flight = (this.#flight = new FlightRecorderSink({ maxBytes: flightBytes, compress }));
    this.dump = async (reason = 'the flight recorder so far') => {
      const file = await this.#write(flight);
      notify(`wrote ${file}: ${reason}`);
      return file;
    };
  }

  get path(): string | undefined {
    return this.#file?.path;
  }

  /** The file that is being written or the latest, and the number of dumps if there can be any. */
  get progress(): { file: string | null; dumps: number | null } {
    const file = this.#latestDump ?? this.path;
    return { file: file ? path.resolve(file) : null, dumps: this.#flight ? this.#dumps : null };
  }

  /** See `FlightRecorderSink`. */
  reachesBackTo(hostTimeNs: bigint): boolean {
    return this.#flight?.reachesBackTo(hostTimeNs) ?? false;
  }

  nextSink(): Sink {
    const held = (this.#names.replacing || this.#names.isPipe) && !this.#launched;
    const { compress, rotateBytes } = this.settings;
    return (
      this.#flight ?? (this.#file = new DeferredFile(this.#names, { compress, rotateBytes }, held))
    );
  }

  launched(): void {
    this.#launched = true;
    void this.#file?.release();
  }

  hurry(timeoutMs: number): void {
    setTimeout(this.#giveUp, timeoutMs).unref();
  }

  async ended(outcome: SessionOutcome, uneventful: boolean): Promise<string> {
    const [{ result, failure }, { notify }, flight] = [outcome, this.settings, this.#flight];
    this.stuck ||= failure?.code === 'DEADLINE_EXCEEDED';
    for (const { code, message } of result.problems.slice(0, MAX_PROBLEMS_SAID))
      notify(`${code}: ${message}`);
    if (flight && uneventful && result.complete) {
      await this.#dumping.take(() => Promise.resolve());
      if (this.#dumps === 0) notify('nothing went wrong, so the flight recorder was not written');
      return '';
    }
    const file = flight ? await this.#write(flight) : this.path;
    const parts = this.#file?.parts ?? 1;
    const share = flight
      ? 'the last of '
      : parts > 1
        ? `the last of ${parts} parts, which hold `
        : '';
    const note = `${share}${describe(outcome)}`;
    notify(`${failure ? 'could not finish' : 'wrote'} ${file ?? 'the capture'}: ${note}`);
    return controlReply(file, note);
  }

  discard(): void {
    if (this.path && fs.lstatSync(this.path).isFile()) fs.rmSync(this.path);
  }

  #write(flight: FlightRecorderSink): Promise<string> {
    const written = this.#dumping.take(async () => {
      this.#latestDump = await this.#names.claim((file) => flight.dump(file, { overwrite: true }));
      this.#dumps++;
      return this.#latestDump;
    });
    if (!this.#names.isPipe) return written;
    const late = this.#givenUp.then(() => {
      this.stuck = true;
      throw new HalprofError('DEADLINE_EXCEEDED', 'the pipe had not taken the dump in time');
    });
    return Promise.race([written, late]);
  }
}
