// Processes that could not connect say so with a symbolic link, as hal/producer/excuse.h describes.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { attempt, STATUS_NAMES, wrapError } from '../../base/errors.js';
import type { Problem } from '../../model/problems.js';
import { addon } from '../native/addon.js';
import { TemporaryFolder } from './temporary-folder.js';

/** Between sessions nobody reads the excuses of processes that have ended. */
const PURGE_PERIOD_MS = 60_000;

const isWritable = (folder: string): boolean =>
  attempt(() => (fs.accessSync(folder, fs.constants.W_OK), true)) ?? false;

function othersCanEnter(folder: string): boolean {
  const parent = path.dirname(folder);
  return (fs.statSync(folder).mode & 0o001) !== 0 && (parent === folder || othersCanEnter(parent));
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

function problemOf(pid: number, text: string): Problem {
  const [, name = '', status = '', failure = ''] = /^([^/]*)\/(\d+)\/(.*)$/s.exec(text) ?? [];
  const reason =
    STATUS_NAMES[Number(status)] === 'PERMISSION_DENIED'
      ? "it may not use the recorder's socket: run halprof as the user that it runs as"
      : `it could not connect (${failure.slice(0, 400)})`;
  const message = `${name.slice(0, 100)} (pid ${pid}) was not recorded, because ${reason}`;
  return { code: 'PROCESS_UNRECORDED', message };
}

/** The folders in which a device's producers leave their excuses. */
export class Excuses {
  readonly #folders: string[] = [];
  #shared: { parent: TemporaryFolder; folder: string } | undefined;
  readonly #purging: NodeJS.Timeout;

  constructor(inSession: () => boolean) {
    this.#purging = setInterval(() => inSession() || this.read(), PURGE_PERIOD_MS).unref();
  }

  /**
   * The folder for descendants, made on first use. Any user can write there who knows its name, and
   * only the descendants' environment has that. It takes nothing but excuses.
   */
  get sharedFolder(): string {
    if (this.#shared) return this.#shared.folder;
    let parent: TemporaryFolder | undefined;
    try {
      const temporary = fs.realpathSync(os.tmpdir());
      const reachable = [temporary, '/tmp'].filter(
        (place) => isWritable(place) && othersCanEnter(place),
      );
      parent = new TemporaryFolder(reachable.at(0) ?? temporary);
      const folder = path.join(parent.path, addon().randomBytes(12).toString('hex'));
      fs.mkdirSync(folder);
      fs.chmodSync(folder, 0o1733);
      fs.chmodSync(parent.path, 0o711);
      this.#folders.push(folder);
      this.#shared = { parent, folder };
      return folder;
    } catch (error) {
      parent?.remove();
      throw wrapError(`making a folder in ${os.tmpdir()} (TMPDIR chooses the place)`, error);
    }
  }

  /** Whether `sharedFolder` has been asked for, as it is for the environment of every program. */
  get handedOut(): boolean {
    return this.#shared !== undefined;
  }

  /** For this user's programs that were started elsewhere. A killed recorder's folder is reused. */
  acceptBeside(socket: string): void {
    const folder = `${socket}.excuses`;
    const found = fs.lstatSync(folder, { throwIfNoEntry: false });
    if (!found) fs.mkdirSync(folder, 0o700);
    if (!found || (found.isDirectory() && found.uid === process.geteuid?.()))
      this.#folders.push(folder);
  }

  /** An excuse stays, for later sessions too, as long as its process runs and has not connected. */
  read(): Problem[] {
    const problems: Problem[] = [];
    for (const folder of this.#folders) {
      for (const name of attempt(() => fs.readdirSync(folder)) ?? []) {
        const [, pid, over] = /^([1-9]\d{0,8})(\.over)?$/.exec(name) ?? [];
        const link = path.join(folder, name);
        const text = pid && attempt(() => fs.readlinkSync(link));
        if (!text) continue;
        problems.push(problemOf(Number(pid), text));
        if (over || !isRunning(Number(pid))) attempt(() => fs.unlinkSync(link));
      }
    }
    return problems;
  }

  remove(): void {
    clearInterval(this.#purging);
    this.#shared?.parent.remove();
    this.#shared = undefined;
    for (const folder of this.#folders.splice(0))
      fs.rmSync(folder, { recursive: true, force: true });
  }
}
