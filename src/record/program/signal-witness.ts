import type { Socket } from 'node:net';
import { addon, launcherPath } from '../native/addon.js';

/**
 * Tells whether a signal went to the whole process group, by asking a child in the group whether it
 * got one too: see hal/launch/witness.cc. If that child has died, the answer is always no.
 */
export class SignalWitness {
  #child = addon().launch.startWitness(launcherPath());
  /** Opened for the first question, because most runs have none and need not load node:net. */
  #socket: Socket | undefined;
  readonly #askers: ((answer: boolean) => void)[] = [];

  wentToGroup(signal: number): Promise<boolean> {
    if (!this.#child || this.#socket?.destroyed) return Promise.resolve(false);
    (this.#socket ??= this.#open(this.#child.socket)).write(Uint8Array.of(signal));
    return new Promise((resolve) => this.#askers.push(resolve));
  }

  close(): void {
    if (this.#child) addon().launch.killAndReap(this.#child.pid);
    this.#child = undefined;
  }

  #open(fd: number): Socket {
    const net = process.getBuiltinModule('node:net');
    return new net.Socket({ fd })
      .on('data', (answers: Buffer) => {
        for (const answer of answers) this.#askers.shift()?.(answer === 1);
      })
      .on('error', () => {}) // It closes next.
      .on('close', () => {
        for (const asker of this.#askers.splice(0)) asker(false);
      });
  }
}
