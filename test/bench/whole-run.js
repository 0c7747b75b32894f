// The CPU time and peak memory of a command, with all the processes that it starts.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { start } from '../support/recording.js';

/** A process may end between any two readings. */
function read(file) {
  try {
    return fs.readFileSync(file, 'utf8');
  } catch {
    return '';
  }
}

function residentKiB(pid) {
  const children = read(`/proc/${pid}/task/${pid}/children`).split(' ').filter(Boolean);
  const own = Number(/^VmRSS:\s*(\d+)/m.exec(read(`/proc/${pid}/status`))?.[1] ?? 0);
  return children.reduce((sum, child) => sum + residentKiB(child), own);
}

/** Memory is the sum of resident sizes, so a page that two processes share counts twice. */
export async function wholeRun(command, env) {
  const timed = ['-c', 'TIMEFORMAT="%U %S"; time "$@" >/dev/null', 'bash', ...command];
  const { child, ended } = start('bash', timed, { env });
  let peakKiB = 0;
  const watch = setInterval(() => (peakKiB = Math.max(peakKiB, residentKiB(child.pid))), 10);
  const { status, stderr } = await ended;
  clearInterval(watch);
  assert.equal(status, 0, stderr);
  const [user, system] = stderr.trimEnd().split('\n').at(-1).split(' ').map(Number);
  return { cpuSeconds: user + system, peakMiB: peakKiB / 1024 };
}
