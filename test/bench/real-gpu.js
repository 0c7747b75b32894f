// The launch timer's cost, and the accuracy of batches and of replay, on an NVIDIA GPU through the
// CUDA table. It needs nvcc:  node test/bench/real-gpu.js
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileSink, openCapture, openDevice } from 'halprof';
import { openGpu, replay, writeFixture } from 'halprof/hip';
import { median } from '../../dist/integrations/replay/comparison.js';
import { scratchPath } from '../support/scratch.js';

const [LAUNCHES, ROUNDS, REPLAYS] = [2000, 9, 20];
const STEPS = 50_000;
const backend = 'cuda';

function compile(steps) {
  const [source, output] = [path.join(import.meta.dirname, 'real-gpu.cu'), scratchPath('k.cubin')];
  execFileSync('nvcc', ['-cubin', '-arch=native', `-DSTEPS=${steps}`, source, '-o', output]);
  return output;
}

const us = (ns) => `${(ns / 1000).toFixed(2)} µs`;
const [control, planted] = [compile(STEPS), compile(STEPS + STEPS / 100)];
const gpu = openGpu({ backend });
const [stream, kernel] = [gpu.createStream(), gpu.loadModule(control).kernel('spin')];
const spinning = (ns) =>
  gpu.prepareLaunch({ kernel, grid: [1, 1, 1], block: [32, 1, 1], args: BigUint64Array.of(ns) });
console.log(`${gpu.name}, ${gpu.library}`);

/** Wall time of a loop with each timer over that with none, as the median of paired rounds. */
async function timerCost(device, ns) {
  const file = scratchPath();
  const sink = fileSink(file);
  const session = await device.beginProfiling({ families: ['dispatch-events'], sink });
  const launch = spinning(ns);
  const modes = { deferred: {}, 'every launch': { sampleEvery: 1, poolSize: 4096 } };
  const timers = Object.entries({ ...modes, serial: { mode: 'serial' } }).map(
    ([name, options]) => ({
      name,
      timer: gpu.createLaunchTimer({ device, ...options }),
      ratios: [],
    }),
  );
  const wallMs = (timer) => {
    const begin = performance.now();
    for (let i = 0; i < LAUNCHES; i++) {
      if (timer) timer.launch(stream, launch);
      else stream.launch(launch);
    }
    stream.synchronize();
    timer?.collect();
    return performance.now() - begin;
  };
  for (let round = -1; round < ROUNDS; round++) {
    for (const { timer, ratios } of timers) {
      const [plain, timed] = [wallMs(), wallMs(timer)];
      if (round >= 0) ratios.push(timed / plain);
      await session.flush();
    }
  }
  for (const { name, timer, ratios } of timers) {
    const { sampled, poolFull, invalid, failed } = timer.collect();
    const range = `${Math.min(...ratios).toFixed(4)} to ${Math.max(...ratios).toFixed(4)}`;
    const counts = JSON.stringify({ sampled, poolFull, invalid, failed });
    console.log(
      `${us(Number(ns))} kernel, ${name}: ${median(ratios).toFixed(4)}x (${range}) ${counts}`,
    );
    timer.close();
  }
  const { complete } = await session.end();
  const capture = await openCapture(file);
  const [durations, emptyPairs] = [[], []];
  for await (const { mode, durationNs, emptyPairNs } of capture.records('launch-samples')) {
    if (mode !== 'deferred') continue;
    durations.push(Number(durationNs));
    emptyPairs.push(emptyPairNs);
  }
  await capture.close();
  const [sample, empty] = [durations, emptyPairs].map((values) => us(median(values)));
  console.log(`  samples read ${sample}, an empty pair ${empty}; complete: ${complete}`);
}

const device = await openDevice({ driver: 'host' });
for (const ns of [5_000n, 20_000n, 100_000n]) await timerCost(device, ns);
await device.close();

const launches = [50_000n, 20_000n, 100_000n].map((ns) => ({
  label: `${ns}`,
  launch: spinning(ns),
}));
const batch = gpu.prepareBatch({ stream, launches });
await batch.run();
const { source, intervals, unionNs, spanNs } = await batch.run();
const lengths = intervals.map(({ label, startNs, endNs }) => `${label}: ${us(endNs - startNs)}`);
console.log(`batch, by ${source}: ${lengths.join(', ')}; ${us(unionNs)} of ${us(spanNs)}`);
gpu.close();

function fixtureOf(name, data) {
  const folder = scratchPath('fixture');
  const shape = { grid: [data.length / 128, 1, 1], block: [128, 1, 1] };
  const allocations = [{ address: 0x1000, data }];
  writeFixture(folder, { kernel: name, ...shape, args: BigUint64Array.of(0x1000n), allocations });
  return folder;
}

const chain = fixtureOf('chain', new Float32Array(128 * 128).fill(7));
for (const [title, candidate] of Object.entries({ 'A against A': control, '1% more': planted })) {
  const results = Array.from({ length: REPLAYS }, () =>
    replay(chain, { backend, module: control, candidate }),
  );
  const verdicts = {};
  for (const { verdict } of results) verdicts[verdict] = (verdicts[verdict] ?? 0) + 1;
  const ratios = results.map(({ ratio }) => ratio);
  const range = [Math.min(...ratios), Math.max(...ratios)].map((x) => x.toFixed(4)).join(' to ');
  const invalid = results.reduce((sum, result) => sum + result.invalid, 0);
  const match = results.every(({ outputsMatch }) => outputsMatch);
  console.log(
    `${title}, ${us(results[0].control.medianNs)} kernel: ${JSON.stringify(verdicts)}, ` +
      `ratio ${range}, ${invalid} invalid, outputs match: ${match}`,
  );
}

const outputDir = scratchPath('out');
const words = Uint32Array.from({ length: 1 << 20 }, (_, i) => i);
const options = { backend, module: control, candidate: control, launches: 4, outputDir };
const result = replay(fixtureOf('increment', words), options);
const once = fs
  .readFileSync(`${outputDir}/alloc-0.bin`)
  .equals(Buffer.from(words.map((x) => x + 1).buffer));
console.log(
  `x += 1: incremented once: ${once}, outputs match: ${result.outputsMatch}, ` +
    `repeatable: ${result.control.repeatable && result.candidate.repeatable}, ${result.verdict}`,
);
