// What is said of a running program is what `summary` says of its capture.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { seededRandom } from '../support/random.js';
import { summaryOf } from '../support/reading.js';
import { assertNear, MonitoredProgram, samplesOf } from './tools.js';

const MS = 1e6;
const codesOf = ({ findings }) => findings.map(({ code }) => code).sort();

/** The first token loads its code. `extra` runs before the wait. */
function token(program, index, scale, extra = () => {}) {
  for (const [name, ms] of Object.entries({ embed: 1, matmul: 6, attention: 4, sample: 1 }))
    program.launch(name, ms * MS * scale(), { loadNs: index === 0 ? 5 * MS : 0 });
  extra();
  program.wait({ site: 'next_token' });
}

const BASES = {
  named: (program, index, body) => program.range(`token ${index}`, body),
  marked: (program, index, body) => program.range('decode', body, 'step'),
  range: (program, index, body) => program.range(`request ${index}`, body),
  pattern: (program, index, body) => body(),
};

for (const [seed, [basis, inStep]] of Object.entries(BASES).entries()) {
  test(`metrics equal the summary over several periods, with ${basis} steps`, async () => {
    const random = seededRandom(seed + 1);
    const step = basis === 'named' ? 'token *' : undefined;
    const program = new MonitoredProgram({ step });
    for (let index = 0; index < 400; index++, program.tick()) {
      const onAnotherStream = () => {
        if (random() < 0.3) program.copy(20 * MS * random(), { stream: 2 });
        if (basis !== 'pattern') program.launch('prefetch', 15 * MS * random(), { stream: 3 });
      };
      inStep(program, index, () => token(program, index, () => 0.6 + random(), onAnotherStream));
      if (index % 20 === 19) program.rest(15e9 * random());
    }
    program.rest(1e9);
    assert.ok(program.ns > 120e9);
    const text = program.metrics();
    const summary = await summaryOf(program.end(), { step });

    const one = (name, labels = {}) =>
      samplesOf(text, name).find((s) => Object.keys(labels).every((k) => s[k] === labels[k])).value;
    for (const { name: kernel, count, totalNs } of summary.kernels) {
      assert.equal(one('kernel_seconds_count', { kernel }), count);
      assertNear(one('kernel_seconds_sum', { kernel }), totalNs / 1e9, kernel);
    }
    assert.equal(one('dispatches_total'), summary.dispatches.recorded);
    assertNear(one('device_busy_seconds_total'), summary.devices[0].busyNs / 1e9, 'busy');
    assert.deepEqual([summary.steps.basis, one('step_info', { basis })], [basis, 1]);
    assert.equal(one('step_seconds_count'), summary.steps.count - summary.steps.warmUp);
    assertNear(one('step_seconds_sum'), summary.steps.totalNs / 1e9, 'steps');
    const steady = summary.idle.filter(({ warmUp }) => !warmUp);
    for (const cause of new Set(steady.map((row) => row.cause))) {
      const ns = steady.reduce((sum, row) => sum + (row.cause === cause ? row.totalNs : 0), 0);
      assertNear(one('device_idle_seconds_total', { cause }), ns / 1e9, cause);
    }
  });
}

test("the findings are the summary's, and go when the fault has gone", async () => {
  const [faulty, mended] = [new MonitoredProgram(), new MonitoredProgram()];
  for (const program of [faulty, mended]) {
    for (let index = 0; index < 200; index++, program.tick()) {
      const rebuild = () => index % 40 === 39 && program.launch('rebuild_cache', 300 * MS);
      program.range('decode', () => token(program, index, () => 1, rebuild));
      if (index === 100) program.range('load adapter', () => program.rest(3e9));
    }
    program.rest(500 * MS);
  }
  const status = faulty.status();
  const { findings, steps } = await summaryOf(faulty.end());
  assert.deepEqual(codesOf(status), ['SLOW_STEPS', 'STALL']);
  assert.deepEqual(
    status.findings.map(({ message }) => message),
    findings.map(({ message }) => message),
  );
  const { name, basis, p50Ns, p99Ns, maxNs } = steps;
  assert.deepEqual(status.steps, { name, basis, count: 199, p50Ns, p99Ns, maxNs });

  const codesAt = (untilNs) => {
    for (; mended.ns < untilNs; mended.tick())
      mended.range('decode', () => token(mended, 1, () => 20));
    return codesOf(mended.status());
  };
  assert.ok(codesAt(90e9).includes('STALL'));
  assert.deepEqual(codesAt(125e9), []);
  assert.ok(mended.status().devices[0].busyShare > 0.99);
  mended.rest(11e9);
  assert.deepEqual([mended.status().devices[0].busyShare, mended.status().kernels], [0, []]);
});

test('the steps change when the program calls for others, and not back and forth', () => {
  let changes = 0;
  const program = new MonitoredProgram({ listener: { stepsChanged: () => changes++ } });
  for (let tensor = 0; tensor < 30; tensor++, program.tick())
    program.range(`load ${tensor}`, () => (program.launch('fill', MS), program.work(20 * MS)));
  assert.equal(program.status().steps.name, 'load N');
  for (let index = 0; index < 1500; index++, program.tick())
    program.range(['forward', 'backward'][index % 2], () => token(program, 1, () => 1));
  const { name, p50Ns, maxNs } = program.status().steps;
  assert.deepEqual([changes, /ward$/.test(name), maxNs < 1.01 * p50Ns], [2, true, true]);
});

test("in a short run, top's kernels are the summary's", async () => {
  const [random, program] = [seededRandom(9), new MonitoredProgram()];
  for (let index = 0; index < 300; index++, program.tick())
    token(program, index, () => 0.2 + random());
  program.rest(1e9);
  const figures = ({ kernels }) =>
    kernels.map(({ name, count, totalNs, p50Ns, p99Ns }) => [name, count, totalNs, p50Ns, p99Ns]);
  const live = figures(program.status());
  assert.equal(live.length, 4);
  assert.deepEqual(live, figures(await summaryOf(program.end())));
});
