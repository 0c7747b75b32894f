import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { HalprofError, wrapError } from '../../base/errors.js';
import { sha256 } from '../../base/sha256.js';
import { ROCTX_VARIABLE } from '../generated/protocol.js';
import { preloadPath } from '../native/addon.js';

/** LD_PRELOAD is split at spaces and colons, expands `$`, and has no quoting. */
const UNSPEAKABLE = /[\s:$]/;
const ASAN_OPTION = 'verify_asan_link_order=0';

/**
 * Makes a link to the library whose path LD_PRELOAD can hold. It is never removed, because processes
 * that outlive us would print an error for a library that has gone.
 */
function linkTo(library: string): string {
  const temporary = path.resolve(os.tmpdir());
  const user = process.geteuid?.();
  const folder = path.join(UNSPEAKABLE.test(temporary) ? '/tmp' : temporary, `halprof-${user}`);
  const link = path.join(folder, `${sha256(library).toString('hex')}.so`);
  try {
    fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
    const { uid, mode } = fs.lstatSync(folder);
    if (uid !== user || mode & 0o022)
      throw new HalprofError('PERMISSION_DENIED', 'another user can change that folder');
    fs.symlinkSync(library, link);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST' || !fs.existsSync(link))
      throw wrapError(`linking to ${library} from ${folder} (TMPDIR chooses the place)`, error);
  }
  return link;
}

/** The variables that put hal/preload into a child, after whatever `base` already preloads. */
export function preloadVariables(base: NodeJS.ProcessEnv): Record<string, string> {
  const library = preloadPath();
  const ours = UNSPEAKABLE.test(library) ? linkTo(library) : library;
  const { LD_PRELOAD: others = '', ASAN_OPTIONS: asan = '' } = base;
  const joined = (...parts: string[]): string => parts.filter(Boolean).join(':');
  return {
    LD_PRELOAD: others.includes(ours) ? others : joined(others, ours),
    // It outlives a script that replaces LD_PRELOAD, which lets libhalprof.so report that.
    [ROCTX_VARIABLE]: '1',
    ASAN_OPTIONS: asan.includes(ASAN_OPTION) ? asan : joined(asan, ASAN_OPTION),
  };
}
