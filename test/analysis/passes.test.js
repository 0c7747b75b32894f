// However a capture is split, the merged passes give the answer of the whole.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { analyze } from '../../dist/analysis/passes.js';
import { mergeSlices, readSlices } from '../../dist/analysis/slices/slices.js';
import { openSource } from '../../dist/read/open-source.js';
import { assertAlike } from '../support/alike.js';
import { gpuSession } from '../support/gpu-session.js';
import { seededRandom } from '../support/random.js';
import { ScriptedProgram } from '../support/scripted-program.js';
import { trainingCapture } from '../support/training-capture.js';

/** Overlapping kernels on several queues, out of order, with what the training capture lacks. */
function mixedCapture(random) {
  const below = (limit) => Math.floor(random() * limit);
  const gpu = gpuSession({ devices: [{ gfxTarget: 'gfx90a' }, {}] });
  const { session, host } = gpu;
  session.add('counters', [{ counterSetId: 1n, name: 'WAVES', sampleValueCount: 1 }]);
  for (const processId of [1, 2]) {
    session.add('counter-sets', [{ counterSetId: 1n, computeUnits: 104, clockMhz: 1000 }], {
      processId,
    });
    session.add('counters', [{ counterSetId: 1n, name: 'SQ_WAVES', sampleValueCount: 1 }], {
      processId,
    });
  }
  for (let round = 0; round < 60; round++) {
    const processId = 1 + below(2);
    const add = (type, records) => session.add(type, records, { processId });
    const named = () => ({
      ...gpu.functionOf(`k${below(4)}`, processId),
      device: below(2),
      queue: below(3),
    });
    const at = () => 1e7 * round + below(3e7);
    const rows = Array.from({ length: 40 }, () => {
      const [start, submitTimeNs] = [1e4 + at(), host(1)];
      const fields = {
        device: below(2),
        queue: below(3),
        submitTimeNs,
        workgroupCount: [below(4), 1, 1],
        streamKey: below(4),
        graph: below(3),
        graphNode: below(3),
        flaw: below(30) ? 0 : 'stale',
      };
      return [`k${below(4)}`, start, start + 1 + below(10 ** (1 + below(6))), fields];
    });
    gpu.dispatch(rows, { processId });
    const startNs = host(at());
    const type = below(3) ? 'dispatch' : 'copy';
    const times = { startNs, endNs: startNs + BigInt(1 + below(1e6)) };
    add('host-execution-events', [{ ...named(), ...times, type, payloadLength: 64n }]);
    const sample = {
      enqueueNs: host(at()),
      durationNs: BigInt(1 + below(1e4)),
      emptyPairNs: 1 + below(99),
    };
    add('launch-samples', [{ ...named(), ...sample, mode: below(2) ? 'serial' : 'deferred' }]);
    add('launch-counts', [{ ...named(), sampled: 1n, unsampled: BigInt(below(9)) }]);
    const name = `k${below(4)}`;
    const registers = { waveSize: 64, vectorRegisters: 1 + below(200) };
    add('executable-functions', [{ ...gpu.functionOf(name, processId), name, ...registers }]);
    add('libraries', [{ path: `lib${below(5)}.so` }]);
    session.add('counter-samples', [
      { device: below(2), counterSetId: 1n, values: [BigInt(below(99))] },
    ]);
    add('counter-samples', [{ ...named(), counterSetId: 1n, values: [BigInt(below(99))] }]);
    const allocation = {
      allocationId: BigInt(1 + below(8)),
      device: 0,
      length: BigInt(below(999)),
    };
    const memory = below(2) ? 'buffer-allocate' : 'buffer-free';
    add('memory-events', [{ ...allocation, type: memory, hostTimeNs: host(at()) }]);
  }
  return gpu.end();
}

/** Steps with calls, copies and a collective, flushed at any point. Every seventh is slow. */
function servedCapture(random, ranges) {
  const program = new ScriptedProgram({ rank: 0 });
  const decode = (step) => {
    for (const name of ['gemm', 'attention', 'ncclDevKernel']) {
      program.launch(name, 1e5 + 1e4 * random(), { loadNs: step === 0 ? 1e6 : 0 });
      if (random() < 0.3) program.flush();
    }
    if (step % 7 === 6) program.launch('compact', 9e6);
    program.copy(1e4);
    program.wait({ site: 'sample' });
    const work = () => program.work(1e5 * random());
    if (ranges) program.range(['sample', 'log', 'send'][Math.floor(3 * random())], work);
    else work();
  };
  for (let step = 0; step < 40; step++) {
    if (ranges) program.range('decode', () => decode(step));
    else decode(step);
  }
  return program.end();
}

/** With `slicing`, each worker has a timeline of its own, and its results are cloned as between threads. */
async function analysisOf(file, options, slicing) {
  const source = await openSource(file);
  const start = (job) => {
    const results = readSlices(source, job);
    return async () => structuredClone((await results.next()).value);
  };
  const inSlices = async (passes, timeline, rule) => {
    const job = { ...slicing, options, rule: rule?.isStep && rule };
    assert.ok(await mergeSlices(passes, timeline, job, start), 'a worker gave up');
    return true;
  };
  const { summary, ...drawn } = await analyze(source, options, slicing && inSlices);
  await source.close();
  const plots = ['devices', 'memory', 'metrics'].map((key) => drawn[key].map(({ plot }) => plot));
  return { summary, plots };
}

const SELECTIONS = [
  { by: 'process' },
  { by: 'device' },
  { fromNs: 2e7 },
  { name: '*m*' },
  { range: 'decode' },
  {},
  { device: 0 },
];

test('any split of a capture, merged, gives the answer of the whole', async () => {
  const filled = new Set();
  for (let seed = 1; seed <= 32; seed++) {
    const random = seededRandom(seed);
    const usual = () => (seed % 2 ? mixedCapture(random) : trainingCapture({ seed, steps: 10 }));
    const file = (seed > 24 ? servedCapture(random, seed % 2) : usual()).write();
    const options = SELECTIONS[seed % SELECTIONS.length];
    const whole = await analysisOf(file, options);
    for (const most of [1, 50, 2000]) {
      const slicing = {
        workers: 1 + Math.floor(3 * random()),
        sliceRecords: Math.ceil(most * random()),
      };
      assertAlike(await analysisOf(file, options, slicing), whole, `seed ${seed}`);
    }
    for (const [key, value] of Object.entries(whole.summary))
      if (value !== null && value.length !== 0) filled.add(key);
    if (whole.summary.kernels.some(({ resources }) => resources)) filled.add('resources');
  }
  for (const key of ['streams', 'graphs', 'steps', 'findings', 'idle', 'calls', 'overlap', 'ranks'])
    assert.ok(filled.has(key), `no capture had ${key}`);
  for (const key of [
    'groups',
    'launchTiming',
    'ranges',
    'copies',
    'memory',
    'metrics',
    'counters',
    'counterMetrics',
    'resources',
  ])
    assert.ok(filled.has(key), `no capture had ${key}`);
});
