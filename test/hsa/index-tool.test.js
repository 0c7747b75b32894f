// Beside another tool that shadows the write index too: test/programs/index_tool.cc.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { requirement } from '../support/requirements.js';
import { codeObject, rocm } from '../support/rocm.js';
import { assertExact, assertNoWrongTime, profileOnGpu } from './harness.js';

const { value: release, skip } = requirement(() => codeObject() && rocm('6.3.3'));

/** A tool that is loaded later lies above, so the program's calls reach it first. */
function beside(place, name, args, variables = {}) {
  const other = release.program('index_tool', { flags: ['-shared', '-fPIC'] });
  return profileOnGpu(release, name, args, {
    env: ({ HSA_TOOLS_LIB: ours, ...rest }) => ({
      ...rest,
      ...variables,
      HSA_TOOLS_LIB: place === 'below' ? `${other} ${ours}` : `${ours} ${other}`,
    }),
  });
}

const STRESS = ['queues=2', 'dispatches=320', 'signals=mixed'];

describe('a tool that shadows the write index, and is switched on and off', { skip }, () => {
  for (const place of ['above', 'below']) {
    test(`${place} ours: the capture is exact, though the program exits first`, async () => {
      const delay = { INDEX_TOOL_DELAY_MS: '60000' };
      const run = await beside(place, 'hsa_queues', ['scenario=gated', 'slots=64'], delay);
      assert.match(run.stdout, /^index tool traced 32$/m);
      await assertExact(run, 63);
    });
  }

  test('below ours: the capture is exact while the program reuses its signals', async () => {
    const run = await beside('below', 'hsa_stress', STRESS);
    assert.match(run.stdout, /^index tool traced 320$/m);
    await assertExact(run, 640);
  });

  // Those signals are never destroyed. This ROCm, unlike Debian's builds, does not warn of that.
  test('below ours: it may still hold our signals when their queue is destroyed', async () => {
    const run = await beside('below', 'hsa_stress', ['dispatches=32'], {
      INDEX_TOOL_DELAY_MS: '300',
    });
    assert.match(run.stdout, /^index tool traced 16$/m);
    await assertExact(run, 32);
  });

  // It releases packets to the device before halprof sees them, so the device can win the race.
  test('above ours: no time is wrong, and a dispatch that the device took first is reported', async () => {
    const run = await beside('above', 'hsa_stress', STRESS);
    assert.match(run.stdout, /^index tool traced 320$/m);
    assert.equal(run.gpu.readLog('dispatch').length, 640);
    const timed = (await assertNoWrongTime(run)).filter(({ flaw }) => flaw === 'none').length;
    assert.ok(timed > 320, `only ${timed} were timed`);
    assert.ok(timed === 640 || !run.result.complete, `complete with ${timed} of 640`);
  });
});
