import path from 'node:path';
import { SerialQueue } from '../../base/serial-queue.js';
import { counted, type Problem } from '../../model/problems.js';
import type { ExecutableFunction } from '../../record/recorder/events.js';
import type { Recorder } from '../../record/recorder/recorder.js';
import type { Device } from '../../record/session/device.js';
import type { HostBracket, InferenceRun } from './alignment.js';
import { profiledRuns } from './operators.js';
import type { ProfileEvent, ProfileFile } from './profile-file.js';

export interface InferenceOptions {
  /** Names the runs' ranges. By default it is the model file's name, or `model`. */
  name?: string | undefined;
  /** Whether an operator is named for its type, such as `Conv` (the default), or for its node. */
  nameBy?: 'type' | 'node' | undefined;
  /** For `InferenceSession.create`. `enableProfiling` and `profileFilePrefix` are replaced. */
  sessionOptions?: object | undefined;
}

export interface OperatorReport {
  /** The runs whose operators were recorded, and how many operators that was. */
  runs: number;
  operators: number;
  /** Runs that succeeded in the session, and whose operators ONNX Runtime did not give in full. */
  missingRuns: number;
  /** How far an operator's start or end may be from the truth; null if there are none. */
  uncertaintyNs: number | null;
}

export interface InferenceSessionLike {
  run(...args: never[]): Promise<unknown>;
  endProfiling(): void;
  release(): Promise<void>;
}

interface Setup {
  device: Device;
  recorder: Recorder;
  inference: InferenceSessionLike;
  file: ProfileFile;
  load: HostBracket;
  model: string | Uint8Array;
  options: InferenceOptions;
}

/** ONNX Runtime keeps this many events, and a run makes at least two. */
const MAX_EVENTS = 1_000_000;

/** Records one inference session's runs as they happen, and its operators when they can be had. */
export class InferenceProfiler {
  readonly #setup: Setup;
  readonly #name: string;
  /** ONNX Runtime's own methods, which `attach` replaces. */
  readonly #own: InferenceSessionLike;
  readonly #functions = new Map<string, ExecutableFunction>();
  /** Every run since loading, in a session or not: the profile has them all. */
  #runs: InferenceRun[] = [];
  /**
   * Counts the active session's runs that have not failed, and whose operators are not recorded
   * yet.
   */
  #owed = { runs: 0 };
  #report: OperatorReport | undefined;
  readonly #queue = new SerialQueue();

  constructor(setup: Setup) {
    const { inference, model, options } = setup;
    this.#setup = setup;
    this.#name = options.name ?? (typeof model === 'string' ? path.parse(model).name : 'model');
    this.#own = {
      run: inference.run.bind(inference),
      endProfiling: inference.endProfiling.bind(inference),
      release: inference.release.bind(inference),
    };
  }

  attach(): InferenceSessionLike {
    return Object.assign(this.#setup.inference, {
      // onnxruntime-node runs on the calling thread, so runs take turns anyway. Queueing them here
      // keeps the wait for one run out of the range of the next.
      run: (...args: never[]) => this.#queue.takeInBackground(() => this.#run(args)),
      endProfiling: () => this.#endProfiling(),
      release: () =>
        this.#queue.takeInBackground(() => {
          this.#endProfiling();
          return this.#own.release();
        }),
    });
  }

  async #run(args: never[]): Promise<unknown> {
    const { device, recorder } = this.#setup;
    const wanted = recorder.enabled('host-execution');
    const owed = wanted ? this.#owed : { runs: 0 };
    if (wanted) device.session?.beforeEnd.add(this.#conclude);
    owed.runs++;
    const range = recorder.beginRange(this.#name);
    const beforeNs = process.hrtime.bigint();
    let failed = true;
    try {
      const outputs = await this.#own.run(...args);
      failed = false;
      return outputs;
    } finally {
      const afterNs = process.hrtime.bigint();
      recorder.endRange(range);
      if (failed) owed.runs--;
      if (!this.#report && this.#runs.length < MAX_EVENTS / 2)
        this.#runs.push({ beforeNs, afterNs, failed, range: wanted ? range : 0 });
    }
  }

  /** The session's last chance to get the operators, or to say why it lacks them. */
  readonly #conclude = (): Problem[] => {
    this.#endProfiling();
    const { runs } = this.#owed;
    this.#owed = { runs: 0 };
    if (runs === 0) return [];
    const message =
      `${this.#name}: operator times are missing for ${counted(runs, 'run')}. ONNX Runtime ` +
      `profiles a loaded model once, until endProfiling or the end of a session, and for at most ` +
      `${MAX_EVENTS} events: load the model again, or profile fewer runs`;
    return [{ code: 'OPERATORS_MISSING', message }];
  };

  #endProfiling(): OperatorReport {
    if (this.#report) return this.#report;
    const { file, load, recorder } = this.#setup;
    const report: OperatorReport = { runs: 0, operators: 0, missingRuns: 0, uncertaintyNs: null };
    this.#report = report;
    try {
      this.#own.endProfiling();
      const profiled = this.#owed.runs > 0 ? profiledRuns(file, load, this.#runs) : [];
      for (const { run, origin, operators, unreadable } of profiled) {
        if (run.range === 0) continue;
        for (const event of operators) {
          const id = recorder.hostExecution({
            function: this.#functionOf(event),
            range: run.range,
            startNs: origin.hostNs(event.ts),
            endNs: origin.hostNs(event.ts + event.dur),
            commandIndex: integerOf(event.args?.node_index),
            payloadLength: integerOf(event.args?.output_size),
          });
          if (id !== 0) report.operators++;
        }
        report.runs++;
        report.uncertaintyNs = Math.max(report.uncertaintyNs ?? 0, Math.ceil(origin.uncertaintyNs));
        if (unreadable === 0) this.#owed.runs--;
      }
      if (report.uncertaintyNs !== null)
        recorder.mark(`${this.#name}: operators are placed within ${report.uncertaintyNs} ns`);
    } finally {
      report.missingRuns = this.#owed.runs;
      this.#runs = [];
      file.close();
    }
    return report;
  }

  #functionOf(event: ProfileEvent): ExecutableFunction {
    const { device, options } = this.#setup;
    const node = event.name.replace(/_kernel_time$/, '');
    const name = options.nameBy === 'node' ? node : (event.args?.op_name ?? node);
    const known = this.#functions.get(name);
    if (known) return known;
    const [added] = device.registerExecutable({ name: this.#name, functions: [name] }).functions;
    this.#functions.set(name, added);
    return added;
  }
}

const integerOf = (text: string | undefined): number | undefined =>
  text !== undefined && /^\d{1,15}$/.test(text) ? Number(text) : undefined;
