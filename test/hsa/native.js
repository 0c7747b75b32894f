import path from 'node:path';
import { root, run } from '../../scripts/tools.js';
import { built, CXX, CXX_FLAGS, filesIn } from '../support/rocm-build.js';

/** Builds a program that needs no ROCm from `sources`, which are relative to the repository. */
export function nativeProgram(...sources) {
  const files = sources.map((source) => path.join(root, source));
  const headers = ['hal/base', 'hal/protocol', 'hal/generated', 'test/programs'].flatMap((folder) =>
    filesIn(path.join(root, folder), /\.h$/),
  );
  return built(path.parse(files[0]).name, [...files, ...headers], [CXX, CXX_FLAGS], (output) => {
    const input = files.map((file) => `#include "${file}"\n`).join('');
    run(CXX, [...CXX_FLAGS, `-I${root}/hal`, '-x', 'c++', '-', '-o', output, '-ldl'], { input });
  });
}
