import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';
import { halprof } from '../support/reading.js';
import { rocm, SYSTEM_LOADER_VERSIONS, virtualGpu } from '../support/rocm.js';
import { skip } from './programs.js';

function doctor(env) {
  const { status, stdout } = halprof(['doctor', '--json'], { env });
  const { findings } = JSON.parse(stdout);
  const about = (topic) => findings.filter((finding) => finding.topic === topic);
  return { status, about, problems: findings.filter(({ level }) => level === 'problem') };
}

for (const version of SYSTEM_LOADER_VERSIONS) {
  test(`a sound machine with ROCm ${version} has no problem`, { skip }, () => {
    const gpu = virtualGpu({ gpus: 2 });
    const { status, about } = doctor({ ...gpu.env, LD_LIBRARY_PATH: rocm(version).libDir });
    assert.equal(status, 0);
    gpu.devices.forEach(({ pciAddress }, i) =>
      assert.match(about('gpu')[i].message, RegExp(pciAddress)),
    );
    assert.match(about('clock')[1].message, /device 1 ticks at (100\.\d|99\.\d) MHz.*±/);
    const release = path.parse(version).name;
    assert.match(about('rocm')[0].message, RegExp(`^ROCm ${release} .* loads halprof$`));
  });
}

for (const [fault, topic, remedy] of [
  ['no-kfd', 'driver', /--device \/dev\/kfd/],
  ['no-permission', 'permissions', /usermod -aG render/],
  ['zero-counter', 'clock', /renderD/],
]) {
  test(`${fault} is a problem with a remedy`, { skip }, () => {
    const { status, problems } = doctor(virtualGpu({ fault }).env);
    assert.deepEqual([status, problems[0].topic], [1, topic]);
    assert.match(problems[0].remedy, remedy);
  });
}

test('conflicting settings are warnings, each with a remedy', { skip }, () => {
  const settings = {
    HSA_TOOLS_LIB: 'other.so',
    HIP_VISIBLE_DEVICES: '',
    AMD_SERIALIZE_KERNEL: '3',
  };
  const { stdout } = halprof(['doctor'], { env: { ...virtualGpu().env, ...settings } });
  for (const name of Object.keys(settings))
    assert.match(stdout, RegExp(`^warning +settings +${name}=.*\\n +Remedy: unset`, 'm'));
});
