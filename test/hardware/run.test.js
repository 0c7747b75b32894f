import assert from 'node:assert/strict';
import { test } from 'node:test';
import { start } from '../support/recording.js';
import { requirement } from '../support/requirements.js';
import { codeObject, rocm, virtualGpu } from '../support/rocm.js';

const runtime = requirement(() => [rocm('6.3.3').program('hip_module'), codeObject()]);

function runOn(options, ...words) {
  const env = { ...virtualGpu({ log: false, ...options }).env, ROCM_PATH: '/nowhere' };
  return start(process.execPath, [`${import.meta.dirname}/run.js`, ...words], { env }).ended;
}

test(
  'the hardware checks pass on the virtual GPU, and say that it is virtual',
  runtime,
  async () => {
    const { status, stdout, stderr } = await runOn({ largeBar: true });
    assert.equal(status, 0, stdout + stderr);
    assert.match(stdout, /VIRTUAL gfx90a.*\n0 of 13 checks failed/s);
    assert.match(stdout, /^skip +SQ_WAVES .*install hsa-amd-aqlprofile/m);
    assert.match(stdout, /^ok +the read index .*: at its launch$/m);
    assert.match(stdout, /^ok .* device memory: \d+ ns a submit against \d+$/m);
  },
);

test('the firmware checks tell firmware that behaves otherwise', runtime, async () => {
  const firmware = { fetch: 'ahead', readIndex: 'end', profilingLatch: 'creation' };
  const { status, stdout, stderr } = await runOn(firmware, 'fetched', 'read index', 'copy kernel');
  assert.equal(status, 1, stdout + stderr);
  assert.match(stdout, /^FAIL +no packet past .*: \d+ of 20 were fetched early$/m);
  assert.match(stdout, /^ok +the read index .*: at its end$/m);
  assert.match(stdout, /^FAIL +a copy kernel .*COPIES_UNTIMED/ms);
});
