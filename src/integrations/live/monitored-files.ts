// The destination of a recorder that also answers for what it records: with metrics, with a status,
// or with a dump of a slow step.
import { wrapError, type HalprofError } from '../../base/errors.js';
import type { CaptureFiles } from '../../record/program/capture-files.js';
import type { SessionOutcome } from '../../record/program/end-session.js';
import type { Destination } from '../../record/program/session-schedule.js';
import type { Sink } from '../../record/sinks/sink.js';
import { DumpTrigger } from './dump-trigger.js';
import { IN_TICKS } from './live-feed.js';
import { Monitor } from './monitor.js';
import { statusOf } from './status.js';

export interface MonitorSettings {
  step?: string;
  dumpAboveNs?: number;
  notify: (message: string) => void;
}

export class MonitoredFiles implements Destination {
  readonly dump: Destination['dump'];
  readonly #monitor: Monitor;
  readonly #trigger: DumpTrigger | undefined;
  /** Why the monitor has stopped, if it has. */
  #failure: HalprofError | undefined;

  constructor(
    private readonly files: CaptureFiles,
    private readonly settings: MonitorSettings,
  ) {
    const { step, dumpAboveNs, notify } = settings;
    this.#monitor = new Monitor(step);
    this.dump = files.dump;
    if (dumpAboveNs === undefined) return;
    this.#trigger = new DumpTrigger(dumpAboveNs, {
      reachesBackTo: (hostTimeNs) => files.reachesBackTo(hostTimeNs),
      write: (reason) =>
        void files.dump?.(reason).catch(({ message }: Error) => {
          notify(`${reason}, and the dump failed: ${message}`);
        }),
    });
    this.#monitor.listeners.push(this.#trigger);
  }

  /** Throws if it has failed, so that nobody takes its old figures for new. */
  get monitor(): Monitor {
    if (this.#failure) throw this.#failure;
    return this.#monitor;
  }

  get path(): string | undefined {
    return this.files.path;
  }

  /**
   * A sink that writes to the files, and then to the monitor. Unlike in a tee, the monitor's
   * failure never fails the capture.
   */
  nextSink(): Sink {
    const sink = this.files.nextSink();
    return {
      begin: async (info) => {
        await sink.begin(info);
        this.#guarded((monitor) => monitor.begin(info));
      },
      write: async (chunk) => {
        await sink.write(chunk);
        this.#guarded((monitor) => monitor.write(chunk));
      },
      expectChunk: sink.expectChunk,
      get unkeptTypes() {
        return sink.unkeptTypes?.filter((type) => !IN_TICKS.has(type));
      },
      flushed: (hostTimeNs) => this.#guarded((monitor) => monitor.flushed(hostTimeNs)),
      end: (info) => {
        this.#guarded((monitor) => monitor.end());
        return sink.end(info);
      },
      writeAtExit: (chunk) => sink.writeAtExit?.(chunk),
      abort: (reason) => {
        this.#monitor.abort();
        sink.abort?.(reason);
      },
    };
  }

  status(): string {
    return JSON.stringify(statusOf(this.monitor, this.files.progress));
  }

  launched(): void {
    this.files.launched();
  }

  hurry(timeoutMs: number): void {
    this.files.hurry(timeoutMs);
  }

  discard(): void {
    this.files.discard();
  }

  ended(outcome: SessionOutcome, uneventful: boolean): Promise<string> {
    const { step, notify } = this.settings;
    if (this.#monitor.stepCount === 0 && !this.#failure) {
      if (step !== undefined) notify(`no range that ended matches --step '${step}'`);
      else if (this.#trigger) notify('--dump-above found no steps: name their ranges with --step');
    }
    const reason = this.#trigger?.takeReason();
    if (reason) notify(reason);
    return this.files.ended(outcome, uneventful && !reason);
  }

  #guarded(call: (monitor: Monitor) => void): void {
    try {
      if (!this.#failure) call(this.#monitor);
    } catch (error) {
      this.#monitor.abort();
      this.#failure = wrapError('the live analysis has stopped', error);
      this.settings.notify(`${this.#failure.message}; the recording goes on`);
    }
  }
}
