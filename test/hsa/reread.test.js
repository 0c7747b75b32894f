// HIP after 7.2 reads a graph's last slot back, and must not find a signal of halprof's there.
// test/programs/hsa_reread.cc does the same, and an empty library with HIP's name says which HIP.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { run as runTool } from '../../scripts/tools.js';
import { requirement } from '../support/requirements.js';
import { CXX } from '../support/rocm-build.js';
import { codeObject, rocm, virtualGpu } from '../support/rocm.js';
import { scratchPath } from '../support/scratch.js';
import { assertExact, assertNoWrongTime, onEachRocm, profile, profileOnGpu } from './harness.js';
import { nativeProgram } from './native.js';

const { value: release, skip } = requirement(() => codeObject() && rocm('6.3.3'));
const REREADING_HIP = '7.13.26154';
const folder = scratchPath('hip');

function emptyLibrary(name) {
  const file = path.join(folder, name);
  fs.mkdirSync(folder, { recursive: true });
  if (!fs.existsSync(file)) runTool(CXX, ['-shared', '-x', 'c', '/dev/null', '-o', file]);
  return file;
}

const foundBy = ({ stdout }) => Number(/^found (\d+)$/m.exec(stdout)[1]);

const scenario = (name, args = [], { hip = REREADING_HIP, readIndex, ...options } = {}) =>
  profileOnGpu(release, 'hsa_reread', [`scenario=${name}`, ...args], {
    gpu: virtualGpu({ readIndex, preload: [emptyLibrary(`libamdhip64.so.${hip}`)] }),
    ...options,
  });

async function assertUnnoticed(run, count) {
  assert.equal(foundBy(run), 0);
  return assertExact(run, count);
}

describe('a program that rereads its last slot', { skip }, () => {
  for (const [packets, scope] of [
    [4, 'system'],
    [4, 'agent'],
    [1, 'system'],
  ]) {
    test(`finds no signal after a batch of ${packets} with a fence of ${scope} scope`, async () => {
      const run = await scenario('graphs', [`packets=${packets}`, `scope=${scope}`]);
      const dispatches = await assertUnnoticed(run, 20 * packets);
      assert.equal(new Set(dispatches.map(({ submissionId }) => submissionId)).size, 20);
    });
  }

  test('finds no signal when threads share a small queue', async () => {
    const run = await scenario('graphs', ['threads=3', 'rounds=200', 'packets=15', 'slots=64']);
    await assertUnnoticed(run, 9000);
  });

  test('finds no signal though it loses its core before it looks', async () => {
    await assertUnnoticed(await scenario('graphs', ['yield=1', 'threads=2']), 160);
  });

  for (const [spin, readIndex] of [
    [0, 'launch'],
    [1, 'end'],
  ]) {
    test(`has its batch run though it then only ${spin ? 'spins' : 'sleeps'}`, async () => {
      await assertUnnoticed(await scenario('silent', [`spin=${spin}`], { readIndex }), 4);
    });
  }

  test('has its batch run though its thread ends', async () => {
    await assertUnnoticed(await scenario('thread-ends'), 4);
  });

  test('has its whole batch counted when it exits at once', async () => {
    assert.equal((await scenario('exit')).result.dispatches.unfinished, 4);
  });

  test('has last packets dropped, not held, under a tool that may take over the queue', async () => {
    const other = release.program('index_tool', { flags: ['-shared', '-fPIC'] });
    // The tool switches on after 16 doorbells: the gate's, and those of these batches.
    const run = await scenario('unclosed', ['rounds=15'], {
      env: (env) => ({ ...env, HSA_TOOLS_LIB: `${env.HSA_TOOLS_LIB} ${other}` }),
    });
    assert.deepEqual([foundBy(run), run.gpu.readLog('dispatch').length], [0, 60]);
    assert.deepEqual(
      [(await assertNoWrongTime(run)).length, run.result.dispatches.dropped],
      [45, 15],
    );
    assert.ok(run.codes.includes('RECORDS_DROPPED'));
  });

  test('has nothing held from a plain launch, or with HIP 7.2, which does not reread', async () => {
    const plain = await scenario('silent', ['packets=1', 'scope=agent']);
    const older = await scenario('silent', [], { hip: '7.2.53211' });
    assert.deepEqual([foundBy(plain), foundBy(older)], [1, 1]);
  });
});

onEachRocm((each) => {
  test("a real HIP's graph is recorded exactly while its packets are held", async () => {
    const gpu = virtualGpu({ preload: [emptyLibrary(`libamdhip64.so.${REREADING_HIP}`)] });
    const run = await profileOnGpu(each, 'hip_graph', [], { gpu });
    const dispatches = await assertExact(run, gpu.readLog('dispatch').length);
    assert.equal(dispatches.filter(({ symbol }) => symbol.includes('graph_node')).length, 512);
  });
});

test("a HIP whose file name has no version is dated by ROCr's tables", async () => {
  const env = (variables) => ({ ...variables, LD_PRELOAD: emptyLibrary('libamdhip64.so') });
  const fake = nativeProgram('test/hsa/fake_rocr.cc');
  const found = async (bytes) =>
    foundBy(await profile(fake, ['reread', `ext_bytes=${bytes}`], { env }));
  assert.deepEqual([await found(608), await found(760)], [1, 0]);
});
