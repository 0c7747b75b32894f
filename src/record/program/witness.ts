import { spawn } from 'node:child_process';
import { launcherPath } from '../native/addon.js';

/** Asks hal/launch/witness.cc about signals. If that has died, no signal went to the group. */
export class Witness {
  readonly ready: Promise<unknown>;
  readonly #child = spawn(launcherPath(), ['witness'], {
    argv0: 'signal-witness',
    env: {},
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  readonly #askers: ((answer: boolean) => void)[] = [];
  #gone = false;

  constructor() {
    const lose = (): void => {
      this.#gone = true;
      for (const asker of this.#askers.splice(0)) asker(false);
    };
    this.#child.on('error', lose).on('close', lose).stdin.on('error', lose);
    this.#child.stdout.on('data', (answers: Buffer) => {
      for (const answer of answers) this.#askers.shift()?.(answer === 1);
    });
    this.ready = this.#nextAnswer();
  }

  wentToGroup(signal: number): Promise<boolean> {
    if (this.#gone) return Promise.resolve(false);
    this.#child.stdin.write(Uint8Array.of(signal));
    return this.#nextAnswer();
  }

  close(): void {
    this.#child.kill('SIGKILL');
  }

  #nextAnswer(): Promise<boolean> {
    return new Promise((resolve) => this.#askers.push(resolve));
  }
}
