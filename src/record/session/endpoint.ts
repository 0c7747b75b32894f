import os from 'node:os';
import path from 'node:path';
import { wrapError } from '../../base/errors.js';
import { libraryPath } from '../native/addon.js';
import { TemporaryFolder } from './temporary-folder.js';

/** A socket's whole path must fit in 107 bytes. */
const MAX_FOLDER_BYTES = 80;

/** A device's own socket, in a folder that only this user can enter. It is made on first use. */
export class PrivateEndpoint {
  #folder: TemporaryFolder | undefined;

  constructor(private readonly listen: (socket: string) => void) {}

  get path(): string {
    const socketIn = (folder: TemporaryFolder): string => path.join(folder.path, 'socket');
    if (this.#folder) return socketIn(this.#folder);
    const temporary = path.resolve(os.tmpdir());
    const parent = Buffer.byteLength(temporary) <= MAX_FOLDER_BYTES ? temporary : '/tmp';
    try {
      this.#folder = new TemporaryFolder(parent);
      this.listen(socketIn(this.#folder));
    } catch (error) {
      this.remove();
      throw wrapError(`making a socket in ${parent} (TMPDIR chooses the place)`, error);
    }
    return socketIn(this.#folder);
  }

  remove(): void {
    this.#folder?.remove();
    this.#folder = undefined;
  }
}

/** The variables that make ROCr load libhalprof.so, beside whatever tools `base` already names. */
export function toolVariables(base: NodeJS.ProcessEnv): Record<string, string> {
  const library = libraryPath();
  const others = base.HSA_TOOLS_LIB?.trim() ?? '';
  // The list is split at spaces, except inside double quotes.
  const ours = library.includes(' ') ? `"${library}"` : library;
  return {
    HSA_TOOLS_LIB: others.includes(library) ? others : `${others} ${ours}`.trim(),
    // Without this, ROCr skips HSA_TOOLS_LIB in silence whenever a rocprofiler-sdk client is in the
    // process, and PyTorch has one.
    HSA_TOOLS_ROCPROFILER_V1_TOOLS: '1',
  };
}
