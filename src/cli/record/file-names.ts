import fs from 'node:fs';
import path from 'node:path';
import { wrapError } from '../../format/errors.js';

function defaultName(): string {
  const now = new Date();
  const local = new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString();
  return `halprof-${local.slice(0, 19).replace(/[-:]/g, '').replace('T', '-')}.halprof`;
}

/** Names each capture: `run.halprof`, then `run-2.halprof`. Only a chosen name replaces a file. */
export class FileNames {
  /** A pipe or a device, which takes every capture. */
  readonly #special: boolean;
  readonly #first: string;
  readonly #chosen: boolean;
  #count = 0;

  /** Fails now, before the program starts, if no file could be made later. */
  constructor(chosen: string | undefined) {
    this.#first = chosen ?? defaultName();
    this.#chosen = chosen !== undefined;
    try {
      const existing = fs.statSync(this.#first, { throwIfNoEntry: false });
      if (existing?.isDirectory()) throw new Error('it is a folder');
      this.#special = existing?.isFile() === false;
      const place = existing && this.#chosen ? this.#first : path.dirname(this.#first);
      fs.accessSync(place, fs.constants.W_OK);
    } catch (error) {
      throw wrapError(`cannot write ${this.#first}`, error);
    }
  }

  /** The caller may replace the file: any but the chosen one has just been created, empty. */
  next(): string {
    const { dir, name, ext } = path.parse(this.#first);
    for (;;) {
      const first = ++this.#count === 1;
      if (this.#special || (first && this.#chosen)) return this.#first;
      const file = first ? this.#first : path.join(dir, `${name}-${this.#count}${ext}`);
      try {
        fs.closeSync(fs.openSync(file, 'wx'));
        return file;
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== 'EEXIST')
          throw wrapError(`cannot write ${file}`, error);
      }
    }
  }

  /** Undoes `next`, for a capture that could not begin. */
  giveBack(file: string): void {
    const chosen = this.#special || (this.#chosen && file === this.#first);
    if (!chosen) fs.rmSync(file, { force: true });
    this.#count--;
  }
}
