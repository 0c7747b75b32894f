// Brings a checkout up to date: dependencies, the native build and the TypeScript build.
import fs from 'node:fs';
import path from 'node:path';
import { root, run } from './tools.js';

/** @param {string} file */
const modified = (file) =>
  fs.statSync(path.join(root, file), { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** @type {(title: string, program: string, args: string[]) => void} */
function step(title, program, args) {
  console.error(title);
  run(program, args, { cwd: root });
}

if (modified('node_modules/.package-lock.json') < modified('package-lock.json')) {
  // No dependency needs its install script, and ONNX Runtime's would download CUDA files.
  step('Installing dependencies', 'npm', ['ci', '--ignore-scripts', '--include=dev']);
}
step('Compiling TypeScript', 'npx', ['tsc']);
