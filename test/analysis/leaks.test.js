// Growth is a leak, and nothing else is.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { FOLLOWED, memoryRun, MIB, PART_OF_POOL, RUNTIME_OWNED } from '../support/memory-run.js';
import { seededRandom } from '../support/random.js';
import { halprof, summaryOf } from '../support/reading.js';

const pick = (rows, ...keys) => rows.map((row) => keys.map((key) => row[key]));
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const leaksOf = async (run, options) =>
  pick((await summaryOf(run.end(), options)).leaks, 'site', 'count', 'bytes');

/** A server with a random choice of all that is not a leak. Returns it, and what it leaked. */
function randomServer(seed, { leaks, stacks }) {
  const random = seededRandom(seed);
  const between = (low, high) => low + Math.floor(random() * (high - low + 1));
  const maybe = () => random() < 0.5;
  const run = memoryRun({ stacks });
  const [steps, stepNs, layers] = [between(30, 300), 10 ** between(3, 7), between(1, 6)];

  const [loadNs, loader] = [10 ** between(3, 10), ['', '__amd_rocclr_copyBuffer'][between(0, 1)]];
  const kept = times(between(0, 300), () => {
    run.wait(loadNs);
    if (loader) run.launch(loader);
    return run.allocate('load', between(1, 64) * MIB);
  });
  const [cacheSteps, lazyStep] = [between(0, 0.6 * steps), between(0, steps)];
  const [period, perStep, leakBytes] = [between(1, 3), between(1, 3), 2 ** between(8, 22)];
  const [scratch, ring, ringSize] = [between(0, 4), [], between(0, 0.2 * steps)];
  let leaked = 0;
  for (let step = 0; step <= steps; step++) {
    if (step < cacheSteps) kept.push(run.allocate('cache', MIB));
    if (step === lazyStep) times(3, () => kept.push(run.allocate('lazy', MIB)));
    if (step % 7 === 0) run.allocate('pool', MIB, { flags: FOLLOWED | RUNTIME_OWNED });
    ring.push(run.allocate('request', MIB));
    if (ring.length > ringSize) run.free(ring.shift());
    for (let i = 0; leaks && step % period === 0 && i < perStep; i++, leaked++)
      kept.push(run.allocate('grow', leakBytes));
    const inFlight = times(layers, () => {
      const buffers = times(scratch, () => run.allocate('scratch', between(1, 8) * MIB));
      run.launch();
      return buffers;
    });
    if (step === steps && maybe()) break;
    inFlight.flat().forEach(run.free);
    run.wait(random() < 0.01 ? 1000 * stepNs : stepNs);
  }
  if (maybe()) run.wait(100e9);
  if (maybe()) kept.reverse().forEach(run.free);
  return { run, leaked, leakBytes };
}

const SEEDS = times(Number(process.env.SEEDS ?? 12), (index) => index + 1);

test('a healthy server has no leak, with stacks or without', async () => {
  for (const seed of SEEDS) {
    const { run } = randomServer(seed, { leaks: false, stacks: seed % 2 === 0 });
    assert.deepEqual(await leaksOf(run), [], `seed ${seed}`);
  }
});

test('the same server with a leak has that one, counted exactly', async () => {
  for (const seed of SEEDS) {
    const { run, leaked, leakBytes } = randomServer(seed, { leaks: true, stacks: true });
    assert.deepEqual(await leaksOf(run), [['grow()', leaked, leaked * leakBytes]], `seed ${seed}`);
  }
});

test('without stacks the leak is still found, and has no site', async () => {
  for (const seed of SEEDS) {
    const { run } = randomServer(seed, { leaks: true, stacks: false });
    assert.deepEqual(pick(await leaksOf(run), 0), [[null]], `seed ${seed}`);
  }
});

/** Runs `work(step)` before the kernel of each step, 10 ms apart. */
function serve(run, steps, work, kernel) {
  for (let step = 0; step < steps; step++) {
    const startNs = run.now();
    work(step);
    run.launch(kernel);
    run.wait(startNs + 10e6 - run.now());
  }
  return run;
}

test('a leak has its rate, its times and its callers, also beside weights from the same function', async () => {
  const run = memoryRun();
  times(200, () => run.allocate('alloc load main', 64 * MIB));
  const startNs = run.now() + 1000;
  serve(run, 100, () => run.allocate('alloc decode main', MIB));
  const capture = run.end();
  const [{ count, firstNs, ...leak }, ...others] = (await summaryOf(capture)).leaks;
  // The first step's allocation precedes the first kernel, as the weights do.
  assert.deepEqual([count, firstNs, others], [99, startNs + 10e6, []]);
  assert.deepEqual(leak, {
    site: 'alloc()',
    bytes: 99 * MIB,
    bytesPerSecond: 100 * MIB,
    lastNs: startNs + 990e6,
    host: 'host',
    device: 0,
    pid: 100,
    kind: 'buffer',
    memory: 'device',
    stack: ['alloc()', 'decode()', 'main()'],
  });
  const file = capture.write();
  const { stdout } = halprof(['summary', file]);
  assert.match(stdout, /99.0 MiB +99 +100 MiB\/s .* alloc\(\) from decode\(\) from main\(\)/);

  const [finding] = (await summaryOf(file)).findings.filter(({ code }) => code === 'LEAK');
  assert.deepEqual(finding, {
    code: 'LEAK',
    message:
      'alloc(), called from decode(), leaks device memory at 100 MiB/s: ' +
      '99.0 MiB in 99 allocations over 980 ms. ' +
      'A cache that is still filling, or a model that is still loading, looks the same.',
    costNs: 0,
    bytes: 99 * MIB,
    next: `halprof report ${file} -o report.html`,
  });
  assert.match(halprof(['report', file, '-o', '-']).stdout, /alloc\(\) from decode\(\)/);
});

test('a leak is found if it starts midway, or has only a few steps', async () => {
  const late = memoryRun();
  serve(late, 200, (step) => step >= 120 && late.allocate('grow', 10));
  assert.deepEqual(await leaksOf(late), [['grow()', 80, 800]]);
  const short = memoryRun();
  serve(short, 8, () => short.allocate('grow', 10));
  assert.deepEqual(await leaksOf(short), [['grow()', 8, 80]]);
});

test('weights that are each converted by a kernel are no leak, nor part of one', async () => {
  for (const leaks of [false, true]) {
    const run = memoryRun({ stacks: false });
    serve(run, 100, () => run.allocate('load', 64 * MIB));
    serve(run, 200, () => leaks && run.allocate('grow', MIB));
    const found = await leaksOf(run);
    assert.equal(found.length, Number(leaks));
    for (const [, , bytes] of found) assert.ok(bytes > 180 * MIB && bytes <= 200 * MIB, `${bytes}`);
  }
});

test('selecting some kernels neither makes a leak nor hides one', async () => {
  const run = memoryRun();
  serve(run, 100, () => run.allocate('load', 64 * MIB), 'convert');
  serve(run, 200, () => run.allocate('grow', 10), 'decode');
  const capture = run.end();
  for (const name of ['*', 'convert', 'decode', 'absent']) {
    const { leaks } = await summaryOf(capture, { name });
    assert.deepEqual(pick(leaks, 'site', 'bytes'), [['grow()', 2000]], name);
  }
});

test('a cache that fills ever more slowly, and a buffer that is regrown, are no leaks', async () => {
  const [run, random, cached] = [memoryRun(), seededRandom(1), new Set()];
  let buffer = run.allocate('resize', 1);
  serve(run, 1000, (step) => {
    const key = Math.floor(random() * 200);
    if (!cached.has(key) && cached.add(key)) run.allocate('cache', MIB);
    const larger = run.allocate('resize', step * MIB);
    run.free(buffer);
    buffer = larger;
  });
  assert.deepEqual(await leaksOf(run), []);
});

test('activations that pile up in each of a few long steps are no leak', async () => {
  for (const steps of [2, 3, 5, 10]) {
    const run = memoryRun();
    for (let step = 0; step < steps; step++) {
      const held = [];
      serve(run, 50, () => held.push(run.allocate('forward', MIB)));
      if (step < steps - 1) held.forEach(run.free);
    }
    assert.deepEqual(await leaksOf(run), [], `${steps} steps`);
  }
});

test('with no kernel, growth is judged by time', async () => {
  for (const [idleNs, expected] of [
    [0, [['grow()', 100, 1000]]],
    [5e9, []],
  ]) {
    const run = memoryRun();
    times(100, () => [run.allocate('grow', 10), run.wait(10e6)]);
    run.wait(idleNs);
    assert.deepEqual(await leaksOf(run), expected);
  }
});

test('a model that is loading is no leak, but the same growth beside kernels is', async () => {
  const leaksWhile = (copiedBytes, { kernel, direction = 'host-to-device', ...selection } = {}) => {
    const run = memoryRun();
    const copies = times(100, () => {
      run.allocate('load', MIB);
      run.launch(kernel ?? '__amd_rocclr_copyBuffer');
      const startTick = run.gpu.tick(run.now());
      run.wait(10e6);
      const ticks = { startTick, endTick: startTick + 1000n };
      return { type: 'copy', device: 0, direction, payloadLength: BigInt(copiedBytes), ...ticks };
    });
    run.gpu.session.add('queue-device-events', copies);
    if (selection.toNs) times(100, () => [run.launch(), run.wait(10e6)]);
    return leaksOf(run, selection);
  };
  assert.deepEqual(await leaksWhile(MIB), []);
  assert.deepEqual(await leaksWhile(MIB, { toNs: 0.9e9 }), []);
  const leak = [['load()', 100, 100 * MIB]];
  assert.deepEqual(await leaksWhile(MIB, { kernel: 'matmul' }), leak);
  assert.deepEqual(await leaksWhile(MIB, { direction: 'device-to-host' }), leak);
  assert.deepEqual(await leaksWhile(1024), leak);
});

test('frees that were dropped do not make a leak', async () => {
  const run = memoryRun();
  serve(run, 50, () => run.allocate('scratch', MIB)).flush({ droppedRecords: 50 });
  assert.deepEqual(await leaksOf(run), []);
});

test("what the program takes from a pool is its own, and the rest is the runtime's", async () => {
  const run = memoryRun();
  const piece = { type: 'queue-alloca', flags: FOLLOWED | PART_OF_POOL };
  serve(run, 100, (step) => {
    if (step % 10 === 0) run.allocate('scratch', 12 * MIB, { flags: FOLLOWED | RUNTIME_OWNED });
    run.free(run.allocate('scratch', 2 * MIB, piece));
    run.allocate('grow', MIB, piece);
  });
  const { leaks, memory, memoryBySite } = await summaryOf(run.end());
  assert.deepEqual(pick(leaks, 'site', 'bytes'), [['grow()', 100 * MIB]]);
  assert.deepEqual(pick(memory, 'kind', 'liveBytes'), [['buffer', 120 * MIB]]);
  assert.deepEqual(pick(memoryBySite, 'site', 'runtime', 'liveBytes'), [
    ['grow()', false, 100 * MIB],
    [null, true, 20 * MIB],
    ['scratch()', false, 0],
  ]);
});

test('a window has the live total, and only its own growth', async () => {
  for (const flags of [FOLLOWED, 0]) {
    const run = memoryRun();
    run.free(run.allocate('stage', 5000, { flags }));
    run.allocate('load', 1000, { flags });
    serve(run, 100, () => run.allocate('grow', 10, { flags }));
    const { memory, memoryBySite, leaks } = await summaryOf(run.end(), { fromNs: 595e6 });
    // The released fields of a runtime's own events are those of the window alone.
    const live = flags ? 2000 : 400;
    assert.deepEqual(pick(memory, 'allocations', 'peakBytes', 'liveBytes', 'totalLiveBytes'), [
      [40, live, live, 2000],
    ]);
    assert.deepEqual(pick(memoryBySite, 'site', 'allocations', 'peakBytes'), [
      ['load()', 0, 1000],
      ['grow()', 40, 1000],
    ]);
    assert.deepEqual(pick(leaks, 'site', 'count', 'bytes'), [['grow()', 40, 400]]);
  }
});

test('sites past the limit share a row, and lose no bytes', async () => {
  const run = memoryRun();
  times(9000, (index) => run.allocate(`f${index}`, 1));
  const { memoryBySite } = await summaryOf(run.end());
  assert.equal(memoryBySite.length, 100);
  assert.deepEqual(pick([memoryBySite[0]], 'site', 'liveBytes'), [['(other sites)', 9000 - 8192]]);
});
