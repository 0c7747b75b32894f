// hal/hsa/abi.h against AMD's own headers. The compiler does the comparing: see abi_check.cc.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { root } from '../../scripts/tools.js';
import { CXX } from '../support/rocm-build.js';
import { onEachRocm } from './harness.js';

const CHECK = path.join(root, 'test/hsa/abi_check.cc');

onEachRocm(({ includeDir }) => {
  test('the offsets, sizes, constants and signatures are those of the headers', () => {
    const includes = [`-I${root}/hal`, '-isystem', includeDir, '-DAMD_INTERNAL_BUILD'];
    const args = ['-std=c++17', '-fsyntax-only', ...includes, CHECK];
    const { status, stderr } = spawnSync(CXX, args, { encoding: 'utf8' });
    assert.equal(status, 0, stderr);
  });
});

test('every table entry is checked there, but for those that no release at hand has', () => {
  const abi = fs.readFileSync(path.join(root, 'hal/hsa/abi.h'), 'utf8');
  const check = fs.readFileSync(CHECK, 'utf8');
  const entries = [...abi.matchAll(/^using (\w+) =\s+(?:Core|AmdExt)</gm)].map(([, name]) => name);
  assert.deepEqual(
    entries.filter((name) => !new RegExp(`\\(${name},`).test(check)),
    ['CountedQueueAcquire', 'CountedQueueRelease', 'AsyncBatchCopy', 'QueueCreateFromDescriptors'],
  );
});
