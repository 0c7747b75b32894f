// The amdgpu driver of the SDK, on the virtual GPU. No ROCm is involved.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { codesOf, summaryOf } from '../support/reading.js';
import { recordsOf, startScript } from '../support/recording.js';
import { virtualGpu } from '../support/rocm.js';
import { scratchPath } from '../support/scratch.js';

/** Runs the body of an async function on `gpu`, and gives back its value or its error. */
async function on(gpu, body) {
  const { stdout, stderr } = await startScript(
    `import { fileSink, memorySink, openDevice } from 'halprof';
     import { setTimeout as sleep } from 'node:timers/promises';
     const value = await (async () => { ${body} })().catch(({ code, message }) => ({ code, message }));
     console.log(JSON.stringify(value ?? null));`,
    { env: gpu.env },
  ).ended;
  assert.equal(stderr, '');
  return JSON.parse(stdout);
}

test('auto finds every GPU, with its UUID, PCI address and gfx target', async () => {
  const gpu = virtualGpu({ gpus: 3 });
  const { driver, found } = await on(
    gpu,
    `const d = await openDevice(); return { driver: d.driver, found: d.physicalDevices };`,
  );
  assert.equal(driver, 'amdgpu');
  assert.deepEqual(
    found.map(({ index, uuid, pciAddress, gfxTarget }) => ({ index, uuid, pciAddress, gfxTarget })),
    gpu.devices.map(({ uuid, pciAddress }, index) => ({
      index,
      uuid,
      pciAddress,
      gfxTarget: 'gfx90a',
    })),
  );
});

for (const [fault, code, remedy] of [
  ['no-kfd', 'NOT_FOUND', /\/dev\/kfd does not exist.*--device \/dev\/kfd/],
  ['no-permission', 'PERMISSION_DENIED', /\/dev\/kfd.*usermod -aG render/],
]) {
  test(`a GPU with ${fault} is an error with its remedy, and the host driver still opens`, async () => {
    const gpu = virtualGpu({ fault });
    const error = await on(gpu, `await openDevice({ driver: 'auto' });`);
    assert.equal(error.code, code);
    assert.match(error.message, remedy);
    assert.equal(await on(gpu, `return (await openDevice({ driver: 'host' })).driver;`), 'host');
  });
}

test('without the driver, auto picks host, which has no clock, and amdgpu is refused', async () => {
  const gpu = virtualGpu();
  fs.rmSync(path.join(gpu.root, 'sys/devices/virtual/kfd'), { recursive: true });
  const result = await on(
    gpu,
    `const device = await openDevice(), sink = memorySink();
     await (await device.beginProfiling({ families: ['dispatch-events'], sink })).end();
     return [device.driver, sink.chunks.map((chunk) => chunk.type)];`,
  );
  assert.deepEqual(result, ['host', ['devices', 'queues']]);
  const error = await on(gpu, `await openDevice({ driver: 'amdgpu' });`);
  assert.equal(error.code, 'NOT_FOUND');
  assert.match(error.message, /\/dev\/kfd/);
});

test('clocks are sampled at begin, at flush, at end, and while the event loop is blocked', async () => {
  const [gpu, file] = [virtualGpu({ gpus: 2, driftPpm: 200 }), scratchPath()];
  const marks = await on(
    gpu,
    `const device = await openDevice(), now = () => String(process.hrtime.bigint());
     const sink = fileSink(${JSON.stringify(file)});
     const session = await device.beginProfiling({ families: ['queue-events'], flushIntervalMs: 0, sink });
     const marks = [now()];
     Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1000);
     marks.push(now());
     await session.flush();
     marks.push(now());
     await session.end();
     return marks;`,
  );
  const samples = await recordsOf(file, 'clock-correlations');
  assert.deepEqual(
    samples.map((s) => s.sampleId),
    samples.map((_, index) => BigInt(index + 1)),
  );
  for (const { device, deviceTick, hostTimeBeginNs, hostTimeEndNs } of samples) {
    assert.ok(
      gpu.tickAt(device, hostTimeBeginNs) <= deviceTick &&
        deviceTick <= gpu.tickAt(device, hostTimeEndNs),
    );
  }
  for (const device of [0, 1]) {
    const phases = samples
      .filter((sample) => sample.device === device)
      .map((sample) => marks.filter((mark) => BigInt(mark) < sample.hostTimeBeginNs).length);
    assert.deepEqual([...new Set(phases)], [0, 1, 2, 3]);
  }
});

test('device metrics are sampled on a timer, and refused where there are no sensors', async () => {
  const [gpu, file] = [virtualGpu(), scratchPath()];
  const body = `
    const device = await openDevice(), sink = fileSink(${JSON.stringify(file)});
    const session = await device.beginProfiling({ families: ['device-metrics'], metricsIntervalMs: 5, flushIntervalMs: 0, sink });
    await sleep(1500);
    await session.end();`;
  assert.equal((await on(gpu, body)).code, 'NOT_FOUND');
  assert.ok(!fs.existsSync(file), 'the sink was not touched');

  const sensors = path.join(gpu.root, 'sys/bus/pci/devices', gpu.devices[0].pciAddress);
  fs.mkdirSync(sensors, { recursive: true });
  fs.writeFileSync(`${sensors}/gpu_busy_percent`, '73\n');
  fs.writeFileSync(`${sensors}/mem_info_vram_used`, '123456789012\n');
  assert.equal(await on(gpu, body), null);
  const names = new Map(
    (await recordsOf(file, 'device-metric-descriptors')).map((d) => [d.metricId, d.name]),
  );
  const samples = await recordsOf(file, 'device-metric-samples');
  assert.ok(samples.length >= 3, `${samples.length} samples`);
  for (const { values } of samples) {
    assert.deepEqual(
      Object.fromEntries(values.map((value) => [names.get(value.metricId), value.valueBits])),
      {
        'activity.compute': 73_000n,
        'memory.local.used': 123456789012n,
      },
    );
  }
  assert.deepEqual(codesOf(await summaryOf(file)), []);
});
