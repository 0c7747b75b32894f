import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { attempt, invalid, wrapError } from '../../base/errors.js';
import { uptimeMs } from '../../base/uptime.js';
import { ownRank } from '../session/identity.js';
import { FileBusyError, OutputFile } from '../sinks/output-file.js';
import { laterParts } from '../sinks/part-names.js';

/** When this process began, by the wall clock. */
const STARTED_MS = Date.now() - uptimeMs();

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

function isLocked(file: string): boolean {
  try {
    new OutputFile(file, 'append').close();
    return false;
  } catch (error) {
    return error instanceof FileBusyError;
  }
}

export interface NameSettings {
  output?: string;
  rotateBytes?: number;
  /** Of the files that this recorder has written, the oldest beyond this many are deleted. */
  maxFiles?: number;
  notify: (message: string) => void;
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
  /** With `maxFiles`: those that exist, oldest first. */
  readonly #kept: string[] = [];

  /** Fails now, before the program starts, if no file could be made later. */
  constructor(private readonly settings: NameSettings) {
    const { output: chosen, rotateBytes, maxFiles } = settings;
    this.#first = expand(chosen ?? 'halprof-{time}.halprof');
    this.#chosen = chosen !== undefined;
    try {
      const existing = fs.statSync(this.#first, { throwIfNoEntry: false });
      if (existing?.isDirectory()) throw new Error('it is a folder');
      this.#special = this.#chosen && existing?.isFile() === false;
      this.isPipe = this.#special && existing?.isFIFO() === true;
      const hasParts = Boolean(rotateBytes) && laterParts(this.#first).length > 0;
      this.replacing = this.#chosen && (existing?.isFile() === true || hasParts);
      const alone = existing && this.#chosen && (this.#special || !rotateBytes);
      const place = alone ? this.#first : path.dirname(this.#first);
      fs.accessSync(place, fs.constants.W_OK);
    } catch (error) {
      throw wrapError(`cannot write ${this.#first}`, error);
    }
    if (this.#special && (rotateBytes ?? maxFiles))
      throw invalid(
        `--rotate and --max-files need files, and ${this.#first} is a pipe or a device`,
      );
  }

  /** Notes a new file of this recorder's, and deletes the oldest if there are too many. */
  keep(file: string): void {
    const { maxFiles, notify } = this.settings;
    if (!maxFiles || this.#kept.push(file) <= maxFiles) return;
    const oldest = this.#kept.shift() as string;
    try {
      fs.rmSync(oldest, { force: true });
    } catch (error) {
      notify(wrapError(`cannot delete ${oldest}`, error).message);
    }
  }

  /** Calls `open` with the next name that is no other recorder's. It may replace that file. */
  async claim(open: (file: string) => unknown): Promise<string> {
    const isFirst = this.#count === 0;
    for (;;) {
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
      this.keep(file);
      if (isFirst && this.#chosen && file !== this.#first) {
        const remedy = 'put {rank} or {pid} in -o to tell them apart';
        this.settings.notify(
          `${this.#first} is another recorder's, so this one writes ${file}: ${remedy}`,
        );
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
      if (this.#partsInTheWay(file, first && this.#chosen)) continue;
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

  /** A rotated capture's first file may have been closed or deleted, and its name is taken still. */
  #partsInTheWay(file: string, mayReplace: boolean): boolean {
    if (!this.settings.rotateBytes) return false;
    const parts = attempt(() => laterParts(file)) ?? [];
    return parts.some((part) => !mayReplace || this.#writtenSinceStart(part) || isLocked(part));
  }

  /** A file written since this process began is taken for another recorder's, even if unlocked. */
  #writtenSinceStart(file: string): boolean {
    const modifiedMs = fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    // A time in the future is that of a copied file, or of a server's clock.
    return modifiedMs > STARTED_MS && modifiedMs < Date.now() + 1000;
  }
}
