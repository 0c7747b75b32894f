import assert from 'node:assert/strict';
import { test } from 'node:test';
import { compare } from '../../dist/analysis/diff/diff.js';
import { Durations, DurationsPool } from '../../dist/analysis/diff/durations.js';
import { KernelLaunches, UNKNOWN_SHAPE } from '../../dist/analysis/diff/launches.js';
import { studentT } from '../../dist/base/student-t.js';
import { gpuSession } from '../support/gpu-session.js';
import { seededRandom } from '../support/random.js';
import { diffOf } from '../support/reading.js';
import { trainingCapture } from '../support/training-capture.js';

/** 300 kernels, of which 60 have over 1% of the time, with 5% noise that lingers as `rho` says. */
function noisyRun(random, { runs, rho, shared, slowdown = 1 }) {
  const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  const drift = () => {
    let state = normal();
    return Array.from(
      { length: runs },
      () => (state = rho * state + Math.sqrt(1 - rho ** 2) * normal()),
    );
  };
  const [common, pool] = [drift(), new DurationsPool()];
  const kernels = Array.from({ length: 300 }, (_, k) => {
    const kernel = { name: `k${k}`, symbol: `k${k}`, source: 'dispatch' };
    const launches = new KernelLaunches(kernel, pool);
    const shape = launches.addShape(UNKNOWN_SHAPE);
    const usualNs = (k < 60 ? 100_000 : 4000) * (k === 0 ? slowdown : 1);
    drift().forEach((own, i) =>
      launches.add(usualNs * Math.exp(0.05 * (shared * common[i] + (1 - shared) * own)), shape),
    );
    return launches;
  });
  return { problems: [], kernels };
}

for (const noise of [
  { runs: 3, rho: 0.9, shared: 0 },
  { runs: 8, rho: 0.7, shared: 0 },
  { runs: 30, rho: 0.7, shared: 0 },
  { runs: 100, rho: 0.9, shared: 0 },
  { runs: 100, rho: 0.9, shared: 0.8 },
]) {
  test(`A against A fails at most 5% of trials, even at a limit of 0: ${JSON.stringify(noise)}`, () => {
    const random = seededRandom(noise.runs);
    let [previous, failures] = [noisyRun(random, noise), 0];
    for (let trial = 0; trial < 60; trial++) {
      const next = noisyRun(random, noise);
      if (!compare([previous, next], { failAbove: 0 }).check.passed) failures++;
      previous = next;
    }
    assert.ok(failures <= 3, `${failures} of 60`);
  });
}

test('in the same noise, one kernel that is 20% slower is caught, and its interval holds', () => {
  const random = seededRandom(7);
  const noise = { runs: 200, rho: 0.7, shared: 0 };
  for (let trial = 0; trial < 10; trial++) {
    const { check, kernels } = compare(
      [noisyRun(random, noise), noisyRun(random, { ...noise, slowdown: 1.2 })],
      { failAbove: 5 },
    );
    assert.match(check.failures.join(), /^the median of k0 rose by at least [\d.]+%$/);
    const [low, high] = kernels[0].intervalPercent;
    assert.ok(low < 20 && 20 < high);
  }
});

test("Student's t matches the tables", () => {
  const values = [
    [0.95, 1],
    [0.95, 2],
    [0.95, 9],
    [0.999, 18],
  ].map((args) => studentT(...args).toFixed(3));
  assert.deepEqual(values, ['12.706', '4.303', '2.262', '3.922']);
});

test('thinning a sample is not fooled by a loop of two', () => {
  const durations = new Durations();
  for (let i = 0; i < 40_000; i++) {
    durations.add(i % 2);
    if (durations.sampled === 4096) durations.thin();
  }
  const sample = durations.sample();
  assert.ok(Math.abs(sample.reduce((a, b) => a + b) / sample.length - 0.5) < 0.03);
  assert.deepEqual(new Set(durations.blockMeans()), new Set([0.5]));
});

test('the limit applies to the lower bound, of the total and of each large kernel', async () => {
  const before = trainingCapture().write();
  const after = trainingCapture({
    seed: 2,
    slowdown: (_, kernel) => (kernel === 1 ? 1.25 : 1),
  }).write();
  const failures = async (failAbove) => (await diffOf(before, after, { failAbove })).check.failures;
  assert.match(
    (await failures(4)).join(),
    /^total dispatch time.*,the median of void flash_attention/,
  );
  assert.equal((await failures(20)).length, 1);
  assert.deepEqual(await failures(25), []);
  assert.equal((await diffOf(after, before, { failAbove: 0 })).check.passed, true);
  assert.equal((await diffOf(before, after)).check, null);
});

/** Twenty runs of each kernel, at a constant duration. */
const steady = (...kernels) =>
  gpuSession().dispatch(
    kernels.flatMap(([name, ns, fields]) => Array(20).fill([name, 1, 1 + ns, fields])),
  );

test('kernels match by symbol and source, and a tiny one cannot fail the check', async () => {
  const before = steady(['big', 100_000], ['tiny', 10], ['moved', 50]).end();
  const after = steady(
    ['big.kd', 100_000],
    ['tiny', 30],
    ['moved', 50, { source: 'events' }],
  ).end();
  const { kernels, added, vanished, check } = await diffOf(before, after, { failAbove: 1 });
  assert.deepEqual(
    kernels.map((k) => [k.symbol, k.changePercent, k.checked]),
    [
      ['tiny', 200, false],
      ['big', 0, true],
    ],
  );
  assert.deepEqual(
    [...added, ...vanished].map((k) => `${k.name} ${k.source}`),
    ['moved events', 'moved dispatch'],
  );
  assert.equal(check.passed, true);
});

test('a new kernel, an incomplete capture and no common kernel each fail', async () => {
  const before = steady(['a', 1000]).end();
  for (const [after, reason] of [
    [steady(['a', 1000], ['b', 500]).end(), /total dispatch time rose/],
    [steady(['a', 1000]).capture, /after is incomplete/],
    [steady(['b', 1000]).end(), /no kernel/],
  ]) {
    assert.match((await diffOf(before, after, { failAbove: 10 })).check.failures.join(), reason);
  }
});

test('a single run has a change but no interval', async () => {
  const [before, after] = [10, 20].map((ns) =>
    gpuSession()
      .dispatch([['k', 1, 1 + ns]])
      .end(),
  );
  const { kernels, totals } = await diffOf(before, after);
  for (const { changePercent, intervalPercent } of [kernels[0], totals[0]]) {
    assert.deepEqual([changePercent, intervalPercent], [100, null]);
  }
});

test('a kernel that is only untimed in one capture is neither new nor vanished', async () => {
  const timed = steady(['a', 1000], ['b.llvm.1', 500], ['gone', 10]).end();
  const untimed = steady(['a', 1000], ['b.llvm.2', 500, { flaw: 'untimed' }]).end();
  const names = (kernels) => kernels.map(({ name }) => name);
  const forward = await diffOf(timed, untimed, { failAbove: 5 });
  assert.deepEqual([names(forward.added), names(forward.vanished)], [[], ['gone']]);
  assert.equal(forward.notes[0].code, 'UNTIMED_KERNELS');
  assert.match(forward.notes[0].message, /from after, b\.llvm\.1 ran with no valid duration/);
  assert.equal(forward.check.passed, false);
  const backward = await diffOf(untimed, timed);
  assert.deepEqual([names(backward.added), names(backward.vanished)], [['gone'], []]);
  assert.match(backward.notes[0].message, /from before/);
});

test('in one pass through 35 layers that differ, a kernel that is 30% slower is caught', () => {
  const random = seededRandom(3);
  const run = (slowdown) => {
    const kernel = { name: 'attention', symbol: 'attention', source: 'dispatch' };
    const launches = new KernelLaunches(kernel, new DurationsPool());
    const shape = launches.addShape(UNKNOWN_SHAPE);
    for (let layer = 0; layer < 35; layer++)
      launches.add(slowdown * (100_000 + 3000 * layer) * (1 + 0.03 * random()), shape);
    return { problems: [], kernels: [launches] };
  };
  for (let trial = 0; trial < 20; trial++) {
    const { check, kernels } = compare([run(1), run(1.3)], { failAbove: 5 });
    assert.match(check.failures.join(), /the median of attention rose/);
    const [low, high] = kernels[0].intervalPercent;
    assert.ok(low < 30 && 30 < high, `${low} to ${high}`);
    assert.deepEqual(compare([run(1), run(1)], { failAbove: 0 }).check.failures, []);
  }
});
