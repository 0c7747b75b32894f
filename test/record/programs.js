// The programs of these tests, and a recorder that runs beside them.
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { run } from '../../scripts/tools.js';
import { HALPROF } from '../support/reading.js';
import { start } from '../support/recording.js';
import { requirement } from '../support/requirements.js';
import { built, CXX, CXX_FLAGS } from '../support/rocm-build.js';
import { codeObject, rocm } from '../support/rocm.js';
import { scratchPath } from '../support/scratch.js';

const here = (name) => path.join(import.meta.dirname, name);

/** `worker` is the command line of worker.cc, before its options. */
export const { value: worker, skip } = requirement(() => [
  rocm('6.3.3').program(here('worker.cc')),
  codeObject(),
]);

/** Builds a source of this folder that needs no ROCm. */
export const compiled = (source, output, flags = []) =>
  built(output, [here(source)], [CXX, flags], (file) =>
    run(CXX, [...CXX_FLAGS, here(source), '-o', file, ...flags, '-ldl']),
  );

export function scratchFolder(name = 'folder') {
  const folder = scratchPath(name);
  fs.mkdirSync(folder);
  return folder;
}

export async function until(condition) {
  for (const deadline = Date.now() + 60_000; Date.now() < deadline; await sleep(20)) {
    const result = await condition();
    if (result) return result;
  }
  throw new Error(`Gave up waiting for ${condition}`);
}

/** Starts a program in a process group of its own, which is killed when the test ends. */
export function startGroup(t, [program, ...args], { env = process.env, ...options } = {}) {
  // A recorder that is killed leaves its socket behind.
  const TMPDIR = scratchFolder('tmp');
  const running = start(program, args, { detached: true, env: { ...env, TMPDIR }, ...options });
  let [stderr, over] = ['', false];
  running.child.stderr.on('data', (text) => (stderr += text));
  running.child.stdin.on('error', () => {});
  running.ended.then(() => (over = true));
  t.after(() => {
    // The group is empty, and its number free, only once all that hold the pipes have gone.
    if (!over) process.kill(-running.child.pid, 'SIGKILL');
  });
  const said = (pattern) =>
    until(() => {
      if (over && !pattern.test(stderr)) throw new Error(`It ended first: ${stderr}`);
      return pattern.test(stderr) && stderr;
    });
  return { ...running, said };
}

/** Starts `halprof record` as a shell would. */
export function startRecord(t, command, { flags = [], ...options } = {}) {
  const file = path.join(scratchFolder(), 'run.halprof');
  const line = [HALPROF, 'record', '-o', file, ...flags, '--', ...command];
  return { ...startGroup(t, line, options), file };
}

/** Has a worker with `end=lines` run its batch number `count`, and waits for it. */
export function batch({ child, printed }, count) {
  if (count > 1) child.stdin.write('\n');
  return printed(new RegExp(`batch ${count} \\d+\\n`));
}
