// Compares the demangler with LLVM's on real symbols, whole and damaged.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { demangle } from '../../dist/base/demangle.js';
import { condaPrefix, run } from '../../scripts/tools.js';
import { requirement } from '../support/requirements.js';
import { compileHip } from '../support/rocm-build.js';
import { scratchPath } from '../support/scratch.js';

const { value: llvm, skip } = requirement(() => condaPrefix('llvm-tools', ['llvm-tools=19']));

function mangledSymbols(...nmArguments) {
  const names = run(`${llvm}/bin/llvm-nm`, ['-j', ...nmArguments]).match(/^_Z[^@\n]*/gm);
  return [...new Set(names)];
}

/** Symbols with LLVM's reading of them, less those that it cannot read. */
function readByLlvm(symbols) {
  const lines = run(`${llvm}/bin/llvm-cxxfilt`, [], { input: symbols.join('\n') }).split('\n');
  return symbols.map((symbol, i) => [symbol, lines[i]]).filter(([symbol, text]) => text !== symbol);
}

function assertAgreement(symbols, atLeast) {
  const readings = readByLlvm(symbols);
  assert.ok(readings.length >= atLeast, `only ${readings.length} symbols to compare`);
  for (const [symbol, expected] of readings) {
    assert.deepEqual([symbol, demangle(symbol)], [symbol, expected]);
  }
}

function compileKernels() {
  const object = scratchPath('kernels.bc');
  const source = path.join(import.meta.dirname, 'demangle/kernels.hip');
  const flags = ['-std=c++20', '-O0', '-w', '--cuda-device-only', '-emit-llvm'];
  compileHip('gfx90a', [...flags, '-c', source, '-o', object]);
  return mangledSymbols(object);
}

const { value: kernels, skip: noKernels } = skip ? { skip } : requirement(compileKernels);

test('agrees with LLVM on the symbols of libstdc++ and libLLVM', { skip }, () => {
  const libraries = fs
    .readdirSync(`${llvm}/lib`)
    .filter((name) => /^lib(stdc\+\+\.so\.6|LLVM\.so\.19\.1)$/.test(name))
    .map((name) => `${llvm}/lib/${name}`);
  assert.equal(libraries.length, 2);
  assertAgreement(mangledSymbols('-D', ...libraries), 30_000);
});

test('reads every kernel that clang compiles from HIP, as LLVM does', { skip: noKernels }, () => {
  assert.deepEqual(
    kernels.filter((symbol) => demangle(symbol) === symbol),
    [],
  );
  // LLVM 19 misreads a template template parameter that is substituted, and an empty pack of
  // values. demangle.test.js has the right readings.
  assertAgreement(
    kernels.filter((symbol) => !/4gemm|5mergeITpTniJE/.test(symbol)),
    90,
  );
});

test('damaged symbols give a bounded name or come back unchanged', { skip: noKernels }, () => {
  let state = 1;
  const below = (limit) => (state = (state * 48271) % 0x7fffffff) % limit;
  const anyKernel = () => kernels[below(kernels.length)];
  let readCount = 0;
  for (let round = 0; round < 30_000; round++) {
    let symbol = anyKernel();
    for (let edits = 1 + below(3); edits > 0; edits--) {
      const [at, donor] = [below(symbol.length), anyKernel()];
      const graft = donor.slice(below(donor.length)).slice(0, below(8));
      symbol = `_Z${symbol.slice(2, at)}${graft}${symbol.slice(at + below(4))}`;
    }
    const name = demangle(symbol);
    assert.ok(name.length > 0 && name.length <= 1025 * symbol.length, symbol);
    assert.doesNotMatch(name, /undefined|NaN|\[object/, symbol);
    if (name !== symbol) readCount++;
  }
  assert.ok(readCount > 1000 && readCount < 29_000, `${readCount} were read`);
});
