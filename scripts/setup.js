// Brings a checkout up to date: dependencies, the native build and the TypeScript build.
import fs from 'node:fs';
import path from 'node:path';
import { modified, root, run } from './tools.js';

/** @type {(title: string, program: string, args: string[]) => void} */
function step(title, program, args) {
  console.error(title);
  // Warnings are errors only in CI, since a user's newer compiler may find new ones.
  const strict =
    process.env.CI === 'true' ? { CXXFLAGS: `${process.env.CXXFLAGS ?? ''} -Werror` } : {};
  run(program, args, { cwd: root, env: { ...process.env, ...strict } });
}

if (modified('node_modules/.package-lock.json') < modified('package-lock.json')) {
  // No dependency needs its install script, and ONNX Runtime's would download CUDA files.
  step('Installing dependencies', 'npm', ['ci', '--ignore-scripts', '--include=dev']);
}
if (process.platform === 'linux') {
  if (modified('build/Makefile') < modified('binding.gyp')) {
    // Node's own headers save a download, where they are installed beside it.
    const prefix = path.resolve(process.execPath, '../..');
    const headers = fs.existsSync(`${prefix}/include/node/common.gypi`)
      ? [`--nodedir=${prefix}`]
      : [];
    step('Configuring the native build', 'npx', ['node-gyp', 'configure', ...headers]);
  }
  step('Compiling C++', 'npx', ['node-gyp', 'build', '--jobs', 'max']);
}
step('Compiling TypeScript', process.execPath, ['scripts/compile.js']);
