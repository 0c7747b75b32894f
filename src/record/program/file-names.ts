import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { wrapError } from '../../base/errors.js';
import { ownRank } from '../session/identity.js';
import { FileBusyError } from '../sinks/output-file.js';

function timeStamp(): string {
  const now = new Date();
  const local = new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString();
  return local.slice(0, 19).replace(/[-:]/g, '').replace('T', '-');
}

/** Fills in the four placeholders. Any other braces are part of the name. */
function expand(template: string): string {
  const values = { rank: ownRank() ?? 0, host: os.hostname(), pid: process.pid, time: timeStamp() };
  return template.replace(/\{(rank|host|pid|time)\}/g, (_, key: keyof typeof values) =>
    String(values[key]),
  );
}

/** Names each capture: `run.halprof`, then `run-2.halprof`. Only a chosen name replaces a file. */
export class FileNames {
  /** The output is a pipe or a device, so every capture goes to the same name. */
  readonly #special: boolean;
  readonly #first: string;
  /** The user gave the name. */
  readonly #chosen: boolean;
  /** The output is a named pipe, whose reader may be slow to come, or never read. */
  readonly isPipe: boolean;
  /** The next capture would replace a file. */
  replacing: boolean;
  /** This recorder has opened the chosen file, so it may have changed its time. */
  #touched = false;
  #count = 0;

  /** Fails now, before the program starts, if no file could be made later. */
  constructor(
    chosen: string | undefined,
    private readonly notify: (message: string) => void,
  ) {
    this.#first = expand(chosen ?? 'halprof-{time}.halprof');
    this.#chosen = chosen !== undefined;
    try {
      const existing = fs.statSync(this.#first, { throwIfNoEntry: false });
      if (existing?.isDirectory()) throw new Error('it is a folder');
      this.#special = this.#chosen && existing?.isFile() === false;
      this.isPipe = this.#special && existing?.isFIFO() === true;
      this.replacing = this.#chosen && existing?.isFile() === true;
      const place = existing && this.#chosen ? this.#first : path.dirname(this.#first);
      fs.accessSync(place, fs.constants.W_OK);
    } catch (error) {
      throw wrapError(`cannot write ${this.#first}`, error);
    }
  }

  /** Calls `open` with the next name that is no other recorder's. It may replace that file. */
  async claim(open: (file: string) => unknown): Promise<string> {
    for (let taken = false; ; taken = true) {
      const { file, created } = this.#next();
      try {
        if (!created && !this.#special && !this.#touched && this.#writtenSinceStart(file)) continue;
        this.#touched = true;
        await open(file);
      } catch (error) {
        if (error instanceof FileBusyError) continue;
        if (created) fs.rmSync(file, { force: true });
        this.#count--;
        throw error;
      }
      this.replacing = false;
      if (taken && this.#chosen) {
        const remedy = 'put {rank} or {pid} in -o to tell them apart';
        this.notify(`${this.#first} is another recorder's, so this one writes ${file}: ${remedy}`);
      }
      return file;
    }
  }

  #next(): { file: string; created: boolean } {
    if (this.#special) return { file: this.#first, created: false };
    const { dir, name, ext } = path.parse(this.#first);
    for (;;) {
      const first = ++this.#count === 1;
      const file = first ? this.#first : path.join(dir, `${name}-${this.#count}${ext}`);
      try {
        fs.closeSync(fs.openSync(file, 'wx'));
        return { file, created: true };
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== 'EEXIST')
          throw wrapError(`cannot write ${file}`, error);
        if (first && this.#chosen) return { file, created: false };
      }
    }
  }

  /** A file written since this process began is taken for another recorder's, even if unlocked. */
  #writtenSinceStart(file: string): boolean {
    const modifiedMs = fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    // A time in the future is that of a copied file, or of a server's clock.
    return modifiedMs > performance.timeOrigin && modifiedMs < Date.now() + 1000;
  }
}
