import { constants } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import type { Program } from './program.js';
import type { Witness } from './witness.js';

const ENDING: NodeJS.Signals[] = ['SIGHUP', 'SIGINT', 'SIGQUIT', 'SIGTERM'];
const RELAYED: NodeJS.Signals[] = [...ENDING, 'SIGUSR1', 'SIGUSR2', 'SIGALRM'];

/**
 * Catches signals from now on, so that none ends us before the file is finished. While a program
 * runs they are its own, and reach it once. Otherwise they ask us to stop.
 */
export class Signals {
  /** Resolves at the first request to stop. */
  readonly stop: Promise<void>;
  /** The program was sent SIGINT or SIGTERM, so somebody is waiting for the end. */
  hurried = false;
  #target: { program: Program; witness: Witness } | undefined;
  /** The signals being decided, and whether the witness must be asked again. */
  readonly #unasked = new Map<NodeJS.Signals, boolean>();

  constructor(ignored: number[]) {
    this.stop = new Promise((resolve) => {
      for (const name of RELAYED) {
        const ends = ENDING.includes(name) && !ignored.includes(constants.signals[name]);
        process.on(name, () => {
          if (this.#target && !this.#target.program.end) void this.#relay(name, this.#target);
          else if (ends) resolve();
        });
      }
    });
  }

  relayTo(program: Program, witness: Witness): void {
    this.#target = { program, witness };
  }

  /** Repeats that arrive while it decides count as one, as they do while a signal is pending. */
  async #relay(
    name: NodeJS.Signals,
    target: { program: Program; witness: Witness },
  ): Promise<void> {
    this.hurried ||= name === 'SIGINT' || name === 'SIGTERM';
    const deciding = this.#unasked.has(name);
    this.#unasked.set(name, true);
    if (deciding) return;
    let wentToGroup = false;
    while (this.#unasked.get(name)) {
      this.#unasked.set(name, false);
      if (await target.witness.wentToGroup(constants.signals[name])) wentToGroup = true;
      // Our own copy of the signal that the witness saw may be just behind its answer.
      await setImmediate();
    }
    this.#unasked.delete(name);
    if (!wentToGroup || !target.program.inOurGroup) target.program.signal(name);
  }
}
