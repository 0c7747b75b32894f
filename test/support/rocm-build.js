// Compiles the virtual GPU and the test programs into `.tools/`, named by what they are made of.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { cached, condaPrefix, run } from '../../scripts/tools.js';

export const CXX = process.env.CXX ?? 'g++';
export const CXX_FLAGS = ['-std=c++17', '-O2', '-Wall', '-Wextra', '-Werror', '-pthread'];

export const filesIn = (folder, pattern) =>
  fs
    .readdirSync(folder)
    .filter((name) => pattern.test(name))
    .map((name) => path.join(folder, name));

/**
 * Returns the path of the file `name`, which `make(path)` writes unless one was already made from
 * the same `sources` and `settings`.
 */
export function built(name, sources, settings, make) {
  const hash = createHash('sha256').update(JSON.stringify([settings, String(make)]));
  for (const source of sources) hash.update(fs.readFileSync(source));
  const digest = hash.digest('hex').slice(0, 16);
  const folder = cached(`built-${name}-${digest}`, digest, (folder) => {
    fs.mkdirSync(folder);
    make(path.join(folder, name));
  });
  return path.join(folder, name);
}

/** Compiles HIP source without AMD's device libraries: test/programs/hip_device.h stands in. */
export function compileHip(gfxTarget, args) {
  const bin = `${condaPrefix('clang', ['clang-19', 'lld=19', 'clang-tools=19'])}/bin`;
  const host = ['--target=x86_64-linux-gnu', '--sysroot=/', '--gcc-toolchain=/usr', '-fPIC'];
  const device = [`--offload-arch=${gfxTarget}`, '-nogpulib', '-nogpuinc'];
  const abi = ['-mcode-object-version=4', '-fhip-new-launch-api']; // What both releases accept.
  run(`${bin}/clang++-19`, ['-x', 'hip', ...CXX_FLAGS, ...host, ...device, ...abi, ...args]);
}
