import fs from 'node:fs';
import { cached, flatbuffersPrefix, root, run } from '../../scripts/tools.js';
import { CXX, CXX_FLAGS } from './rocm-build.js';

/** Builds the verifier on first use and returns its path. Pass this to `requirement`. */
export function verifierProgram() {
  const prefix = flatbuffersPrefix();
  const [schema, source] = [`${root}/schemas/chunk.fbs`, `${import.meta.dirname}/verify_chunks.cc`];
  const recipe = prefix + fs.readFileSync(schema, 'utf8') + fs.readFileSync(source, 'utf8');
  const folder = cached('verifier', recipe, (out) => {
    run(`${prefix}/bin/flatc`, ['--cpp', '-o', out, schema]);
    const includes = ['-isystem', `${prefix}/include`, '-isystem', out];
    run(CXX, [...CXX_FLAGS, ...includes, source, '-o', `${out}/verify`]);
  });
  return `${folder}/verify`;
}

/** Returns how many chunks of a .halprof FlatBuffers' C++ verifier accepted: all, or it throws. */
export function verifyChunks(file) {
  const input = fs.openSync(file);
  try {
    return Number(run(verifierProgram(), [], { stdio: [input, 'pipe', 'pipe'] }));
  } finally {
    fs.closeSync(input);
  }
}
