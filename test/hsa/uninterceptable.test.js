// `halprof record` on the two kinds of runtime whose work halprof cannot see.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { root } from '../../scripts/tools.js';
import { codesOf, summaryOf } from '../support/reading.js';
import { record } from '../support/recording.js';
import { requirement } from '../support/requirements.js';
import { codeObject, rocm, virtualGpu } from '../support/rocm.js';

const queues = requirement(() => [rocm('6.3.3').program('hsa_queues'), codeObject()]);
// The virtual GPU has a stand-in for the libdrm header that KFD's includes.
const flags = [`-I${root}/test/vgpu`];
const direct = requirement(() => rocm('6.3.3').program('kfd_direct', { flags }));

async function recordOn(gpu, command) {
  const { status, stdout, stderr, file } = record(command, { env: gpu.env });
  assert.equal(status, 0, stderr);
  return { stdout, codes: codesOf(await summaryOf(file)) };
}

test('a runtime that writes the index and doorbell itself is QUEUE_UNSEEN', queues, async () => {
  const gpu = virtualGpu();
  const run = await recordOn(gpu, [...queues.value, 'scenario=bypass']);
  assert.deepEqual(run, { stdout: 'done\n', codes: ['QUEUE_UNSEEN'] });
  assert.equal(gpu.readLog('dispatch').length, 200);
});

test('a runtime that drives /dev/kfd without ROCr is ROCM_NOT_STARTED', direct, async () => {
  const gpu = virtualGpu();
  const run = await recordOn(gpu, [direct.value, String(gpu.devices[0].gpuId)]);
  assert.deepEqual(run, { stdout: '42\n', codes: ['ROCM_NOT_STARTED'] });
  assert.equal(gpu.readLog('copy').length, 1);
});
