// Recording as a user would, through the package and the command line, and reading it back.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileSink, openDevice } from 'halprof';
import { root } from '../../scripts/tools.js';
import { halprof, withCapture } from './reading.js';
import { scratchPath } from './scratch.js';

/** Runs `halprof record` on a command. The result is `spawnSync`'s, plus the capture's `file`. */
export function record(command, { flags = [], ...options } = {}) {
  const file = scratchPath();
  const args = ['record', '-o', file, ...flags, '--', ...command];
  return { ...halprof(args, { timeout: 120_000, ...options }), file };
}

export const recordsOf = (files, type) =>
  withCapture(files, async (capture) => {
    const records = [];
    for await (const record of capture.records(type)) records.push(record);
    return records;
  });

/** A device that is closed when the test ends. */
export async function deviceFor(t, options = { driver: 'host' }) {
  const device = await openDevice(options);
  t.after(() => device.close());
  return device;
}

/** Runs `work(session)` in a session that writes a new file. Returns `{ file, result }`. */
export async function captureOf(device, options, work) {
  const file = scratchPath();
  const session = await device.beginProfiling({ sink: fileSink(file), ...options });
  await work(session);
  return { file, result: await session.end() };
}

/**
 * Starts a program. `ended` resolves with its `{ status, signal, stdout, stderr }`, and
 * `printed(pattern)` once its standard output matches.
 */
export function start(program, args, options = {}) {
  const child = spawn(program, args, options);
  const output = { stdout: '', stderr: '' };
  for (const name of Object.keys(output)) child[name]?.on('data', (text) => (output[name] += text));
  const ended = once(child, 'close').then(([status, signal]) => ({ status, signal, ...output }));
  const printed = async (pattern) => {
    while (!pattern.test(output.stdout)) {
      const over = await Promise.race([once(child.stdout, 'data').then(() => false), ended]);
      if (over && !pattern.test(over.stdout)) throw new Error(`It ended first: ${over.stderr}`);
    }
    return output.stdout;
  };
  return { child, ended, printed };
}

/** Runs an ES module, given as text, in a Node process of its own that can import 'halprof'. */
export function startScript(
  source,
  { node = [process.execPath], nodeFlags = [], ...options } = {},
) {
  const [program, ...args] = [...node, ...nodeFlags, '--input-type=module', '-e', source];
  return start(program, args, { cwd: root, ...options });
}
