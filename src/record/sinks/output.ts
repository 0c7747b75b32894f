import fs from 'node:fs';
import { wrapping } from '../../base/errors.js';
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

/** `mode` applies only to a regular file, and `patienceMs` only to a pipe or a device. */
export function openOutput(path: string, mode: OpenMode, patienceMs?: number): Output {
  const found = wrapping(`opening ${path}`, () => fs.statSync(path, { throwIfNoEntry: false }));
  return found?.isFile() === false ? new OutputPipe(path, patienceMs) : new OutputFile(path, mode);
}
