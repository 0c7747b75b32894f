// Finds the captures in a folder.
import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { wrapError } from '../base/errors.js';

/** rocprofv3 writes as deep as FOLDER/pmc_1/HOST/FILE. */
const MAX_DEPTH = 3;
const MAY_BE_A_CAPTURE = /\.(halprof|ireeprof|json|[ct]sv|db|rpd|sqlite3?)(\.gz)?$/i;
/** If one of these cannot be read, passing over it would hide a loss. */
const MUST_BE_A_CAPTURE = /(\.(halprof|ireeprof|rpd|pt\.trace\.json)|kernel_trace\.csv)(\.gz)?$/i;

/** rocprofiler-compute joins its passes in this file, so the tables beside it repeat its kernels. */
const JOINED_PASSES = 'pmc_perf.csv';

export interface FoundFile {
  path: string;
  /** It was only found in a folder, and is passed over if it is no capture. */
  optional: boolean;
}

export const isFolder = (path: string): Promise<boolean> =>
  stat(path).then(
    (stats) => path !== '-' && stats.isDirectory(),
    () => false,
  );

/** In order of name. Hidden files, and links to folders, are left out. */
export async function filesIn(folder: string, depth = 0): Promise<FoundFile[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch((error: unknown) => {
    throw wrapError(`cannot open ${folder}`, error);
  });
  if (entries.some(({ name }) => name === JOINED_PASSES))
    return [{ path: join(folder, JOINED_PASSES), optional: false }];
  const found: FoundFile[][] = [];
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    const path = join(folder, entry.name);
    if (entry.name.startsWith('.')) continue;
    if (entry.isDirectory() && depth < MAX_DEPTH) found.push(await filesIn(path, depth + 1));
    else if ((entry.isFile() || entry.isSymbolicLink()) && MAY_BE_A_CAPTURE.test(path)) {
      found.push([{ path, optional: !MUST_BE_A_CAPTURE.test(path) }]);
    }
  }
  return found.flat();
}
