// Lays out a wheel. Python's `wheel` tool then lists its files and zips it.
import fs from 'node:fs';
import { root, run } from '../tools.js';
import { GLIBC } from './toolchain.js';

/** libhalprof_python.so serves every CPython, so the wheel is tied to none. */
const TAG = `py3-none-manylinux_${GLIBC.replace('.', '_')}_x86_64`;

/** @param {Record<string, string>} fields */
const headers = (fields) =>
  Object.entries(fields)
    .map(([name, value]) => `${name}: ${value}\n`)
    .join('');

/**
 * Fills `folder`, and returns the name that its wheel will have.
 * @param {string} folder
 * @param {string} prefix The archive's contents.
 * @param {{ name: string, version: string, description: string, license: string }} manifest
 */
export function layOutWheel(folder, prefix, { name, version, description, license }) {
  const [data, info] = ['data', 'dist-info'].map((kind) => `${folder}/${name}-${version}.${kind}`);
  for (const made of [`${data}/data`, `${info}/licenses`]) fs.mkdirSync(made, { recursive: true });
  const installed = `${prefix}/libexec/halprof`;
  // The command is the archive's shell script, and not a Python entry point: Python changes signals
  // and variables as it starts, which the recorded program would inherit. An installer puts `scripts`
  // and `data` under one prefix, so the script finds the rest without knowing where site-packages is.
  run('cp', ['-al', `${prefix}/bin`, `${data}/scripts`]);
  run('cp', ['-al', `${prefix}/libexec`, `${data}/data`]);
  run('cp', ['-al', `${installed}/python/halprof`, folder]);
  run('cp', ['-al', `${installed}/LICENSE`, `${info}/licenses`]);
  run('cp', ['-al', `${installed}/node/licenses`, `${info}/licenses/node`]);
  const metadata = headers({
    'Metadata-Version': '2.1',
    Name: name,
    Version: version,
    Summary: description,
    License: license,
    'Requires-Python': '>=3.8',
    Classifier: 'Typing :: Typed',
    'Description-Content-Type': 'text/markdown',
  });
  fs.writeFileSync(`${info}/METADATA`, `${metadata}\n${fs.readFileSync(`${root}/README.md`)}`);
  fs.writeFileSync(
    `${info}/WHEEL`,
    headers({ 'Wheel-Version': '1.0', Generator: name, 'Root-Is-Purelib': 'false', Tag: TAG }),
  );
  return `${name}-${version}-${TAG}.whl`;
}
