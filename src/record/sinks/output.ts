import fs from 'node:fs';
import { wrapError } from '../../base/errors.js';
import { OutputFile, type OpenMode } from './output-file.js';
import { OutputPipe } from './output-pipe.js';

/** Where a capture's bytes go. A write can be repeated at exit without doubling anything. */
export interface Output {
  readonly path: string;
  readonly size: number;
  append(bytes: Uint8Array): Promise<void>;
  appendSync(bytes: Uint8Array): void;
  /** May be called during a write. */
  close(): void;
}

/** Writing to a pipe or a device replaces nothing, so `mode` is for files, and `patienceMs` for those. */
export function openOutput(path: string, mode: OpenMode, patienceMs?: number): Output {
  let found;
  try {
    found = fs.statSync(path, { throwIfNoEntry: false });
  } catch (error) {
    throw wrapError(`opening ${path}`, error);
  }
  return found?.isFile() === false ? new OutputPipe(path, patienceMs) : new OutputFile(path, mode);
}
