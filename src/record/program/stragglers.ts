// Finds the command's descendants that run on after it, and have yet to connect. Linux gives them to
// init, so they are known by the environment that they inherited.
import fs from 'node:fs';
import { attempt } from '../../base/errors.js';
import { addon } from '../native/addon.js';

export interface Straggler {
  /** How messages name it. */
  label: string;
  /** It made itself a daemon or has ROCm loaded, so it is no mere helper of a script. */
  mayUseGpu: boolean;
}

const read = (pid: string, name: string): string =>
  attempt(() => fs.readFileSync(`/proc/${pid}/${name}`, 'latin1')) ?? '';

/** Undefined if the process has gone, or is being reaped, when Linux gives -1. */
function sessionOf(pid: string): string | undefined {
  const stat = read(pid, 'stat');
  const session = stat.slice(stat.lastIndexOf(')')).split(' ').at(4);
  return session === '-1' ? undefined : session;
}

/** True under `nohup`. SIGHUP is the lowest bit of the mask. */
const ignoresHangup = (pid: string): boolean => /^SigIgn:.*[13579bdf]$/m.test(read(pid, 'status'));

/**
 * Finds the processes with `mark` in their environment. If the command itself started with
 * `hangupIgnored`, ignoring SIGHUP is no sign of a daemon.
 */
export function findStragglers(mark: string, hangupIgnored: boolean): Straggler[] {
  const ownSession = sessionOf('self');
  return addon()
    .launch.findByEnvironment(mark)
    .map(String)
    .map((pid) => ({
      label: `${read(pid, 'comm').trim()} (pid ${pid})`,
      mayUseGpu:
        (sessionOf(pid) ?? ownSession) !== ownSession ||
        (ignoresHangup(pid) && !hangupIgnored) ||
        /\/lib(hsa-runtime64|amdhip64|halprof)\.so/.test(read(pid, 'maps')),
    }));
}
