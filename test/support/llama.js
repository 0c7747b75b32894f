// Debian's llama.cpp with its HIP backend, and a model for it.
import fs from 'node:fs';
import path from 'node:path';
import { ToolUnavailable } from '../../scripts/tools.js';
import { debianSuiteRoot } from './debian.js';
import { tinyLlama } from './gguf.js';
import { built } from './rocm-build.js';

/**
 * Installs llama.cpp, and the ROCm that it was built for: 480 MB to download, and 5.7 GB unpacked.
 * `command('llama-bench', ...args)` gives the words that start one of its programs. It runs in
 * another folder, so paths must be absolute.
 */
export function llamaCpp() {
  if (process.platform !== 'linux' || process.arch !== 'x64') {
    throw new ToolUnavailable("Debian's llama.cpp is only for Linux on x86-64");
  }
  const { folder, versions } = debianSuiteRoot('llama.cpp', {
    suite: 'sid',
    packages: ['llama.cpp-tools', 'libggml0-backend-hip'],
    expected: {},
  });
  const libDir = `${folder}/usr/lib/x86_64-linux-gnu`;
  const loader = [`${libDir}/ld-linux-x86-64.so.2`, '--library-path', `${libDir}:${libDir}/llama`];
  // ggml looks for its backends under /usr, beside the executable, and in the current folder.
  const inBackendFolder = ['env', '-C', `${libDir}/ggml/backends0`];
  return {
    /** @type {string} */
    version: versions['llama.cpp-tools'],
    /** @type {string} */
    rocmVersion: versions['libhsa-runtime64-1'],
    /** @type {(program: string, ...args: string[]) => string[]} */
    command: (program, ...args) => [
      ...inBackendFolder,
      ...loader,
      `${folder}/usr/bin/${program}`,
      ...args,
    ],
  };
}

/**
 * The path of a four-layer model with random weights. llama.cpp multiplies Q4_0 weights with
 * kernels of its own, and F16 weights with rocBLAS.
 * @param {'Q4_0' | 'F16'} [weights]
 */
export function tinyModel(weights = 'Q4_0') {
  const generator = path.join(import.meta.dirname, 'gguf.js');
  return built(`tiny-${weights}.gguf`, [generator], [], (/** @type {string} */ file) =>
    fs.writeFileSync(file, tinyLlama(weights)),
  );
}
