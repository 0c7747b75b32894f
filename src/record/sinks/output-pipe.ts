import fs from 'node:fs';
import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import { HalprofError, wrapError } from '../../base/errors.js';
import type { Output } from './output.js';

const { O_NOCTTY, O_NONBLOCK, O_WRONLY } = fs.constants;

/** Retry without sleeping for this long: a reader that keeps up makes room before a timer fires. */
const SPIN_MS = 0.3;
const MAX_NAP_MS = 20;
/** At exit, how long a reader may take nothing. */
const EXIT_PATIENCE_MS = 1000;

/**
 * A pipe or a device. Its reader may never come, or stop reading, and a blocked call could not be
 * taken back and would keep the process from exiting. So nothing here blocks.
 */
export class OutputPipe implements Output {
  size = 0;
  #fd: number | undefined;
  readonly #closing = new AbortController();
  /** Bytes of the current write that the pipe has taken. A write repeated at exit resumes there. */
  #done = 0;

  /** A write fails once the reader has taken nothing for `patienceMs`. */
  constructor(
    readonly path: string,
    private readonly patienceMs = Infinity,
  ) {}

  async append(bytes: Uint8Array): Promise<void> {
    const { signal } = this.#closing;
    for (const idleMs of this.#attempts(bytes, this.patienceMs)) {
      if (idleMs < SPIN_MS) await setImmediate();
      else await sleep(Math.min(idleMs, MAX_NAP_MS), undefined, { signal }).catch(() => {});
    }
  }

  appendSync(bytes: Uint8Array): void {
    const nap = new Int32Array(new SharedArrayBuffer(4));
    for (const idleMs of this.#attempts(bytes, EXIT_PATIENCE_MS))
      Atomics.wait(nap, 0, 0, Math.min(idleMs, MAX_NAP_MS));
  }

  close(): void {
    this.#closing.abort();
    if (this.#fd !== undefined) fs.closeSync(this.#fd);
    this.#fd = undefined;
  }

  /** Yields whenever it must wait, with the time since the reader last took anything. */
  *#attempts(bytes: Uint8Array, patienceMs: number): Generator<number> {
    for (let since = performance.now(); this.#done < bytes.length;) {
      if (this.#closing.signal.aborted)
        throw new HalprofError('ABORTED', `writing ${this.path} was given up`);
      if (this.#writeSome(bytes)) {
        since = performance.now();
      } else if (performance.now() - since < patienceMs) {
        yield performance.now() - since;
      } else throw new HalprofError('DEADLINE_EXCEEDED', `nobody is reading ${this.path}`);
    }
    this.size += bytes.length;
    this.#done = 0;
  }

  #writeSome(bytes: Uint8Array): boolean {
    try {
      this.#fd ??= fs.openSync(this.path, O_WRONLY | O_NONBLOCK | O_NOCTTY);
      this.#done += fs.writeSync(this.#fd, bytes, this.#done);
      return true;
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      const unopened = code === 'ENXIO' && fs.statSync(this.path).isFIFO();
      if (code === 'EAGAIN' || unopened) return false;
      this.#done = 0;
      throw wrapError(`${this.#fd === undefined ? 'opening' : 'writing'} ${this.path}`, error);
    }
  }
}
