// Runs programs that use the checkout's Python package.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { root } from '../../scripts/tools.js';
import { csvRowsOf, HALPROF } from './reading.js';
import { scratchPath } from './scratch.js';

export const withPackage = (env = process.env) => ({ ...env, PYTHONPATH: `${root}/python` });

/** Runs a command, which must succeed. */
export function succeed([program, ...args], options = {}) {
  const settings = { encoding: 'utf8', maxBuffer: 1 << 28, env: withPackage(), ...options };
  const result = spawnSync(program, args, settings);
  assert.equal(result.status, 0, result.error?.message ?? `${result.signal} ${result.stderr}`);
  return result;
}

/** The same under `halprof record`. The result also has the capture's `file`. */
export function recorded(command, { flags = ['--strict'], halprof = [HALPROF], ...options } = {}) {
  const file = scratchPath();
  return {
    ...succeed([...halprof, 'record', '-o', file, ...flags, '--', ...command], options),
    file,
  };
}

/**
 * Checks that each `here(path)` of test/python/probe.py was recorded in that path: its mark, and with
 * `kernels` its kernel. Resolves with the table of ranges.
 */
export async function assertProbes({ stdout, file }, { kernels = false } = {}) {
  const probes = stdout.trim().split('\n').map(JSON.parse);
  const expected = probes.map(([pid, number, path]) => `${pid} ${number} ${path}`).sort();
  const ranges = await csvRowsOf(file, { table: 'ranges' });
  const marks = ranges
    .filter(({ type }) => type === 'mark')
    .map(({ pid, name, range_path }) => `${pid} ${name} ${range_path.replace(/\/?\d+$/, '')}`);
  assert.deepEqual(marks.sort(), expected);
  const unended = ranges.filter(({ end_ns }) => end_ns === '');
  assert.deepEqual(unended, []);
  if (kernels) {
    const rows = (await csvRowsOf(file)).filter(({ name }) => name === 'timed_wait');
    assert.deepEqual(
      rows.map((row) => `${row.pid} ${row.grid_x} ${row.range_path}`).sort(),
      expected,
    );
  }
  return ranges;
}
