// hal/preload/hip_functions.inc and hal/calls/hip_structs.h against AMD's headers and libraries.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { root, run } from '../../scripts/tools.js';
import { onEachRocm } from '../hsa/harness.js';
import { requirement } from '../support/requirements.js';
import { CXX } from '../support/rocm-build.js';
import { rocm } from '../support/rocm.js';

const TABLE = fs.readFileSync(path.join(root, 'hal/preload/hip_functions.inc'), 'utf8');
const ROWS = [...TABLE.matchAll(/^HIP_FUNCTION\((\w+), "(.*?)", \w+, "(.*?)"/gm)].map(
  ([, symbol, version, signature]) => ({ symbol, version, signature }),
);

onEachRocm(({ libDir, version }) => {
  // A program binds to ours only if the symbol's version is HIP's own.
  test('each function has the symbol version that HIP gives it', () => {
    const symbols = run('nm', ['-D', '--defined-only', `${libDir}/libamdhip64.so`]);
    const theirs = new Map([...symbols.matchAll(/(\w+)@@hip_(.*)/g)].map(([, s, v]) => [s, v]));
    const present = ROWS.filter(({ symbol }) => theirs.has(symbol));
    assert.ok(version === '7.2' ? present.length === ROWS.length : present.length > 100);
    assert.deepEqual(
      present.filter((row) => theirs.get(row.symbol) !== row.version),
      [],
    );
  });
});

/** The parameters of each function that has a struct in hip_prof_str.h. */
function tracedParameters(includeDir) {
  const header = fs.readFileSync(`${includeDir}/hip/amd_detail/hip_prof_str.h`, 'utf8');
  return new Map(
    [...header.matchAll(/^ {4}struct \{([^{}]*)\} (\w+);/gm)].map(([, body, name]) => [
      name,
      body.match(/\w+(?=;)/g).filter((member) => !member.endsWith('__val')),
    ]),
  );
}

for (const version of ['6.4', '7.2']) {
  const { value: release, skip } = requirement(() => rocm(version));

  test(`signatures and structs are those of the headers of HIP ${version}`, { skip }, () => {
    const { includeDir } = release;
    const traced = tracedParameters(includeDir);
    const typed = fs.readFileSync(`${includeDir}/hip/amd_detail/hip_api_trace.hpp`, 'utf8');
    const checks = ROWS.flatMap(({ symbol, signature }) => [
      ...(typed.includes(`(*t_${symbol})`) ? [`SIGNATURE(t_${symbol}, "${signature}");`] : []),
      ...[...signature.matchAll(/[a-z]/gi)].flatMap(({ 0: letter, index }, place) =>
        traced.has(symbol) && /[A-Z]/.test(letter)
          ? `TRACED(${symbol}.${traced.get(symbol)[place]}, "${signature.slice(0, index + 1)}");`
          : [],
      ),
    ]);
    for (const macro of ['SIGNATURE', 'TRACED'])
      assert.ok(checks.filter((check) => check.startsWith(macro)).length > 100, macro);
    const includes = [`-I${root}/hal`, `-I${import.meta.dirname}`, '-isystem', includeDir];
    const { status, stderr } = spawnSync(
      CXX,
      ['-std=c++17', '-fsyntax-only', '-D__HIP_PLATFORM_AMD__', ...includes, '-x', 'c++', '-'],
      { encoding: 'utf8', input: ['#include "table_check.h"', ...checks].join('\n') },
    );
    assert.equal(status, 0, stderr);
  });
}
