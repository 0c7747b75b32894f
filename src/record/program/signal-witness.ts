import { spawn } from 'node:child_process';
import { launcherPath } from '../native/addon.js';

/**
 * Tells whether a signal went to the whole process group, by asking a child in the group whether it
 * got one too: see hal/launch/witness.cc. If that child has died, the answer is always no.
 */
export class SignalWitness {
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
