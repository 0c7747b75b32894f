import fs from 'node:fs';
import { HalprofError, wrapError, wrapping } from '../../base/errors.js';
import { addon } from '../native/addon.js';
import type { Output } from './output.js';

const { promisify } = process.getBuiltinModule('node:util');

const write = promisify(fs.write);

export type OpenMode = 'create' | 'replace' | 'append';

const { O_CREAT, O_EXCL, O_WRONLY } = fs.constants;

/** Another recorder, in this process or another, has the file open. */
export class FileBusyError extends HalprofError {
  constructor(path: string) {
    super('ALREADY_EXISTS', `another recorder is writing ${path}`);
  }
}

/** Opens and locks a file, and only then empties it. */
function claim(path: string, mode: OpenMode): number {
  let fd: number | undefined;
  try {
    fd = fs.openSync(path, O_WRONLY | O_CREAT | (mode === 'create' ? O_EXCL : 0), 0o666);
    if (addon().lockFile(fd) === 'busy') throw new FileBusyError(path);
    if (mode === 'replace') fs.ftruncateSync(fd);
    return fd;
  } catch (error) {
    if (fd !== undefined) fs.closeSync(fd);
    if (error instanceof FileBusyError) throw error;
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST')
      throw wrapError(`opening ${path}`, error);
    throw new HalprofError('ALREADY_EXISTS', `${path} exists: pass overwrite: true to replace it`);
  }
}

/**
 * A regular file that only ever ends with a whole write. Each write goes to the end of the last good
 * one, so it can be repeated after a failure too. No other recorder can open the file meanwhile.
 */
export class OutputFile implements Output {
  readonly #fd: number;
  #size: number;
  #appending = false;
  #closed = false;

  constructor(
    readonly path: string,
    mode: OpenMode,
  ) {
    this.#fd = claim(path, mode);
    this.#size = fs.fstatSync(this.#fd).size;
  }

  get size(): number {
    return this.#size;
  }

  async append(bytes: Uint8Array): Promise<void> {
    this.#appending = true;
    try {
      for (let done = 0; done < bytes.length;) {
        done += (await write(this.#fd, bytes, done, bytes.length - done, this.#size + done))
          .bytesWritten;
      }
    } catch (error) {
      throw this.#undo(error);
    } finally {
      this.#appending = false;
      if (this.#closed) this.close();
    }
    this.#size += bytes.length;
  }

  appendSync(bytes: Uint8Array): void {
    try {
      for (let done = 0; done < bytes.length;) {
        done += fs.writeSync(this.#fd, bytes, done, bytes.length - done, this.#size + done);
      }
    } catch (error) {
      throw this.#undo(error);
    }
    this.#size += bytes.length;
  }

  close(): void {
    this.#closed = true;
    // Closed now, the descriptor could go to another file under a write that is still running.
    // `append` closes it when that write is over.
    if (!this.#appending) wrapping(`closing ${this.path}`, () => fs.closeSync(this.#fd));
  }

  #undo(cause: unknown): HalprofError {
    const error = wrapError(`writing ${this.path}`, cause);
    try {
      fs.ftruncateSync(this.#fd, this.#size);
    } catch (later) {
      error.suppressed.push(wrapError(`cutting a partial write from ${this.path}`, later));
    }
    return error;
  }
}
