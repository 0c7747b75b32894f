import { constants } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import { addon } from '../native/addon.js';
import { attempt } from '../../base/errors.js';
import type { Interruption } from './program.js';
import type { SignalWitness } from './signal-witness.js';

const ENDING: NodeJS.Signals[] = ['SIGHUP', 'SIGINT', 'SIGQUIT', 'SIGTERM'];
const RELAYED: NodeJS.Signals[] = [...ENDING, 'SIGUSR1', 'SIGUSR2', 'SIGALRM'];

/**
 * Catches this process's signals for the rest of its life, so that none ends it before the file is
 * finished. While a program runs, each reaches that program once. Otherwise they ask us to stop.
 */
export class SignalRelay implements Interruption {
  readonly stop: Promise<void>;
  hurried = false;
  /** The running program. Clear it when the program ends, since its pid may then be reused. */
  target: { pid: number; witness: SignalWitness } | undefined;
  /** The signals that are being relayed, and whether each came again since the witness was asked. */
  readonly #repeated = new Map<NodeJS.Signals, boolean>();

  /** `ignored` are the signals that this process started with ignored. They never ask it to stop. */
  constructor(ignored: number[]) {
    this.stop = new Promise((resolve) => {
      for (const name of RELAYED) {
        const ends = ENDING.includes(name) && !ignored.includes(constants.signals[name]);
        process.on(name, () => {
          if (this.target) void this.#relay(name, this.target.pid, this.target.witness);
          else if (ends) resolve();
        });
      }
    });
  }

  /**
   * Sends the signal on, unless it went to the process group and so has reached the program already.
   * Repeats that arrive meanwhile count as one, as they do while a signal is pending.
   */
  async #relay(name: NodeJS.Signals, pid: number, witness: SignalWitness): Promise<void> {
    this.hurried ||= name === 'SIGINT' || name === 'SIGTERM';
    const relaying = this.#repeated.has(name);
    this.#repeated.set(name, true);
    if (relaying) return;
    let wentToGroup = false;
    while (this.#repeated.get(name)) {
      this.#repeated.set(name, false);
      if (await witness.wentToGroup(constants.signals[name])) wentToGroup = true;
      // Our own copy of the signal that the witness saw may be just behind its answer.
      await setImmediate();
    }
    this.#repeated.delete(name);
    if (!this.target || (wentToGroup && addon().launch.sharesGroup(pid))) return;
    // This fails if the program has become another user, whom the sender could not signal either.
    attempt(() => process.kill(pid, name));
  }
}
