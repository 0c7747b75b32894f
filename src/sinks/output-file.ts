import fs from 'node:fs';
import { HalprofError, wrapError } from '../format/errors.js';

const { promisify } = process.getBuiltinModule('node:util');

const write = promisify(fs.write);

export type OpenMode = 'create' | 'replace' | 'append';

const { O_CREAT, O_EXCL, O_TRUNC, O_WRONLY } = fs.constants;
const MODE_FLAGS = { create: O_EXCL, replace: O_TRUNC, append: 0 };

/**
 * A file that only ever ends with a whole write. Each write goes to the end of the last good one, so
 * a write can be repeated, after a failure or at exit, without doubling anything.
 */
export class OutputFile {
  readonly path: string;
  readonly #fd: number;
  /** Pipes and devices cannot seek. */
  readonly #regular: boolean;
  #size: number;
  #appending = false;

  constructor(path: string, mode: OpenMode) {
    this.path = path;
    try {
      // Writing to a pipe or a device replaces nothing.
      const special = fs.statSync(path, { throwIfNoEntry: false })?.isFile() === false;
      this.#fd = fs.openSync(path, O_WRONLY | (special ? 0 : O_CREAT | MODE_FLAGS[mode]), 0o666);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST')
        throw wrapError(`opening ${path}`, error);
      throw new HalprofError(
        'ALREADY_EXISTS',
        `${path} exists: pass overwrite: true to replace it`,
      );
    }
    const status = fs.fstatSync(this.#fd);
    this.#regular = status.isFile();
    this.#size = this.#regular ? status.size : 0;
  }

  get size(): number {
    return this.#size;
  }

  async append(bytes: Uint8Array): Promise<void> {
    this.#appending = true;
    try {
      for (let done = 0; done < bytes.length;) {
        done += (await write(this.#fd, bytes, done, bytes.length - done, this.#position(done)))
          .bytesWritten;
      }
    } catch (error) {
      throw this.#undo(error);
    } finally {
      this.#appending = false;
    }
    this.#size += bytes.length;
  }

  appendSync(bytes: Uint8Array): void {
    try {
      for (let done = 0; done < bytes.length;) {
        done += fs.writeSync(this.#fd, bytes, done, bytes.length - done, this.#position(done));
      }
    } catch (error) {
      throw this.#undo(error);
    }
    this.#size += bytes.length;
  }

  close(): void {
    // Only at exit. The write still runs, and would go to the next file to get this descriptor.
    if (this.#appending) return;
    try {
      fs.closeSync(this.#fd);
    } catch (error) {
      throw wrapError(`closing ${this.path}`, error);
    }
  }

  #position(done: number): number | null {
    return this.#regular ? this.#size + done : null;
  }

  #undo(cause: unknown): HalprofError {
    const error = wrapError(`writing ${this.path}`, cause);
    try {
      if (this.#regular) fs.ftruncateSync(this.#fd, this.#size);
    } catch (later) {
      error.suppressed.push(wrapError(`cutting a partial write from ${this.path}`, later));
    }
    return error;
  }
}
