import assert from 'node:assert/strict';
import { test } from 'node:test';
import { record, recordsOf } from '../support/recording.js';
import { codeObject, virtualGpu } from '../support/rocm.js';
import { onEachRocm } from './harness.js';

onEachRocm((release) => {
  test('a device keeps its number, UUID and address whatever ordinal a process sees', async () => {
    const gpu = virtualGpu({ gpus: 4 });
    const hsa = `"${release.program('hsa_stress')}" "${codeObject()}" dispatches=5`;
    const hip = `"${release.program('hip_module')}" "${codeObject()}" launches=5 timed=0`;
    const script = [
      `ROCR_VISIBLE_DEVICES=3,1 HIP_VISIBLE_DEVICES=1 ${hip}`,
      `ROCR_VISIBLE_DEVICES=${gpu.devices[2].uuid} ${hsa}`,
      `HIP_VISIBLE_DEVICES=3 ${hip}`,
      `ROCR_VISIBLE_DEVICES=3,0 ${hsa} gpus=2`,
    ].join(' && ');
    const { file, status, stderr } = record(['sh', '-c', script], {
      env: gpu.env,
      flags: ['--strict'],
    });
    assert.equal(status, 0, stderr);

    const devices = new Map((await recordsOf(file, 'devices')).map((d) => [d.device, d]));
    assert.deepEqual(
      [...devices.values()].map(({ uuid, pciAddress }) => [
        Buffer.from(uuid).readBigUInt64BE(),
        pciAddress,
      ]),
      gpu.devices.map(({ uniqueId, pciAddress }) => [uniqueId, pciAddress]),
    );
    const log = gpu.readLog('dispatch');
    const places = [...new Set(log.map((line) => `${line.pid} ${line.gpu}`))];
    assert.deepEqual(places.map((place) => place.at(-1)).sort(), ['0', '1', '2', '3', '3']);
    assert.deepEqual(
      (await recordsOf(file, 'dispatch-events')).map((d) => `${d.device} ${d.endTick}`).sort(),
      log.map((line) => `${line.gpu} ${line.endTick}`).sort(),
    );
  });
});
