import assert from 'node:assert/strict';
import { test } from 'node:test';
import { root, run } from '../../scripts/tools.js';
import { CXX, CXX_FLAGS } from '../support/rocm-build.js';
import { scratchPath } from '../support/scratch.js';

test('the clock that times calls keeps to the host clock, and never goes back', () => {
  const program = scratchPath('quick_clock');
  run(CXX, [...CXX_FLAGS, `-I${root}/hal`, `${import.meta.dirname}/quick_clock.cc`, '-o', program]);
  const { behind, ahead, back } = JSON.parse(run(program, []));
  assert.ok(behind <= 300 && ahead <= 20, `${behind} ns behind, ${ahead} ns ahead`);
  assert.equal(back, 0);
});
