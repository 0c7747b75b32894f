// Checks the Python sources: `lint` and `format` run ruff, and `types` runs mypy.
import { spawnSync } from 'node:child_process';
import { pythonPrefix, root } from './tools.js';

const ruff = [
  '--config=python/pyproject.toml',
  '--no-cache',
  '--quiet',
  'python',
  'test/python',
  'test/bench/ranges.py',
  'scripts',
];
/** @type {Record<string, string[][]>} */
const TASKS = {
  lint: [
    ['ruff', 'check', ...ruff],
    ['ruff', 'format', '--check', ...ruff],
  ],
  format: [
    ['ruff', 'check', '--fix-only', '--select=I', ...ruff],
    ['ruff', 'format', ...ruff],
  ],
  types: [
    [
      'mypy',
      '--config-file=python/pyproject.toml',
      '--cache-dir=.tools/mypy',
      'python/halprof',
      'test/python/typed.py',
    ],
  ],
};

for (const [program, ...args] of TASKS[process.argv[2]]) {
  const options = { cwd: root, stdio: /** @type {const} */ ('inherit') };
  if (spawnSync(`${pythonPrefix()}/bin/${program}`, args, options).status !== 0)
    process.exitCode = 1;
}
