// Runs every test/**/*.test.js, or the files and folders given. Node 20's runner takes no globs.
// test/llama needs a large download, and runs only when it is named.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { root } from './tools.js';

const args = process.argv.slice(2);
const flags = args.filter((arg) => arg.startsWith('-'));
const places = args.filter((arg) => !arg.startsWith('-'));

/** @param {string} place */
const testsIn = (place) =>
  fs.statSync(place).isFile()
    ? [place]
    : fs
        .readdirSync(place, { recursive: true, encoding: 'utf8' })
        .filter((file) => file.endsWith('.test.js'))
        .map((file) => path.join(place, file));

const llama = path.join(root, 'test/llama/');
const usual = () => testsIn(path.join(root, 'test')).filter((file) => !file.startsWith(llama));
const files = (places.length ? places.flatMap(testsIn) : usual()).sort();
const { status } = spawnSync(
  process.execPath,
  ['--test', '--test-concurrency=2', '--test-reporter=spec', ...flags, ...files],
  { stdio: 'inherit', env: { ...process.env, ORT_DISABLE_TELEMETRY: '1' } },
);
process.exitCode = status ?? 1;
