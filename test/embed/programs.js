// Builds the programs that use halprof.h, and the addon that uses ROCm.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { includeDir, libraryDir } from 'halprof/paths';
import { root, run } from '../../scripts/tools.js';
import { start } from '../support/recording.js';
import { built, CXX, CXX_FLAGS } from '../support/rocm-build.js';
import { scratchPath } from '../support/scratch.js';

export const example = (name) => path.join(root, 'docs/examples', name);
export const here = (name) => path.join(import.meta.dirname, name);

export const HALPROF_FLAGS = [
  `-I${includeDir}`,
  `-L${libraryDir}`,
  `-Wl,-rpath,${libraryDir}`,
  '-lhalprof',
];

/** The Node installation whose headers the project's own addon was built with. */
export const nodeDir = () =>
  /"nodedir": "(.*)"/.exec(fs.readFileSync(path.join(root, 'build/config.gypi'), 'utf8'))[1];

/** Builds a C99 or C++ source against halprof.h. */
export function program(source) {
  const c99 = ['-x', 'c', '-std=c99', '-pedantic', '-Wall', '-Wextra', '-Werror'];
  const flags = source.endsWith('.c') ? c99 : [...CXX_FLAGS, '-O1'];
  const sources = [source, path.join(includeDir, 'halprof.h')];
  return built(path.parse(source).name, sources, [CXX, flags, HALPROF_FLAGS], (output) => {
    run(CXX, [...flags, source, '-o', output, ...HALPROF_FLAGS]);
  });
}

/** hsa_addon.cc, linked to one ROCm release. */
export function hsaAddon(release) {
  const flags = ['-O1', '-shared', '-fPIC', '-isystem', `${nodeDir()}/include/node`];
  const addon = scratchPath('hsa.node');
  fs.copyFileSync(release.program(here('hsa_addon.cc'), { flags }), addon);
  return addon;
}

/** The command line of one of scenes.cc's programs. */
export const scene = (...args) => [program(here('scenes.cc')), ...args.map(String)];

/** Runs it for a device of this process. `ended` checks that it ended well. */
export function startScene(device, ...args) {
  const [command, ...rest] = scene(...args);
  const running = start(command, rest, { env: { ...process.env, ...device.childEnv() } });
  const ended = running.ended.then((result) => {
    assert.equal(result.status, 0, result.stderr);
    return result;
  });
  return { ...running, ended };
}
