// Uses what `halprof/hip` exported in 0.1.0. Its argument is the test kernels' code object.
import assert from 'node:assert/strict';
import { fileSink, openDevice } from 'halprof';
import { openGpu, replay, writeFixture } from 'halprof/hip';
import type * as hip from 'halprof/hip';

const [codeObject] = process.argv.slice(2);
const choice: hip.GpuOptions = { backend: 'hip', device: 0, dispatchTicks: true };
const gpu: hip.Gpu = openGpu(choice);
assert.ok(gpu.name && gpu.library && gpu.memoryBytes > 0 && gpu.defaultStream);
const module: hip.Module = gpu.loadModule(codeObject);
const kernel: hip.Kernel = module.kernel('increment_words');
const stream: hip.Stream = gpu.createStream();
const words: hip.Allocation = gpu.allocate(1024);
words.write(new Uint32Array(words.byteLength / 4), 0);
const args = BigUint64Array.of(words.address, 256n);
const shape: hip.LaunchOptions = {
  kernel,
  grid: [4, 1, 1],
  block: [64, 1, 1],
  sharedBytes: 0,
  args,
};
const launch: hip.Launch = gpu.prepareLaunch(shape);

const device = await openDevice({ driver: 'amdgpu' });
assert.equal(device.physicalDevices[0].pciAddress, gpu.pciAddress);
const sampling: hip.LaunchTimerOptions = {
  device,
  mode: 'serial',
  sampleEvery: 1,
  poolSize: 8,
  allowDefaultStream: false,
};
const timer: hip.LaunchTimer = gpu.createLaunchTimer(sampling);
const session = await device.beginProfiling({
  families: ['dispatch-events'],
  sink: fileSink('timer.halprof'),
});
const labels: hip.LaunchLabels = { backend: 'custom', phase: 'decode' };
for (let i = 0; i < 10; i++) timer.launch(stream, launch, labels);
stream.synchronize();
const counts: hip.LaunchCounts = timer.collect();
assert.deepEqual([counts.sampled, counts.pending, counts.failed], [10, 0, 0]);
assert.equal((await session.end()).complete, true);

const list: hip.BatchOptions = { stream, launches: ['a', 'b'].map((label) => ({ label, launch })) };
const batch: hip.Batch = gpu.prepareBatch(list);
const limit: hip.BatchRunOptions = { timeoutMs: 60_000 };
const run: hip.BatchRun = await batch.run(limit);
const [a, b]: hip.BatchInterval[] = run.intervals;
const idleNs = run.gaps.reduce((sum, gap: hip.BatchGap) => sum + gap.endNs - gap.startNs, 0);
assert.deepEqual(
  [run.source, run.executionId, a.label, b.label, typeof b.endTick],
  ['dispatch', 1, 'a', 'b', 'bigint'],
);
assert.equal(run.unionNs + idleNs, run.spanNs);
stream.launch(launch);
stream.synchronize();
assert.equal(words.read(1020, 4).readUint32LE(), 13);

const fixture: hip.FixtureOptions = {
  kernel: kernel.name,
  grid: shape.grid,
  block: shape.block,
  args,
  allocations: [words],
};
writeFixture('fixture', fixture);
const comparison: hip.ReplayOptions = {
  module: codeObject,
  candidate: codeObject,
  pairs: 2,
  warmup: 0,
  timing: 'dispatch',
};
const result: hip.ReplayResult = replay('fixture', comparison);
assert.deepEqual(
  [result.outputsMatch, result.kernel, result.control.repeatable],
  [true, 'increment_words', true],
);

for (const resource of [batch, timer, words, stream, module, gpu]) resource.close();
await device.close();
