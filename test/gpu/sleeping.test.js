// GPUs whose clock counter says nothing of use until a program wakes them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { skip, worker } from '../record/programs.js';
import { codesOf, csvRowsOf, halprof, summaryOf } from '../support/reading.js';
import { record, startScript } from '../support/recording.js';
import { rocm, virtualGpu } from '../support/rocm.js';

const flags = ['--strict'];

async function assertRightTimes({ status, stderr, file }, gpu) {
  assert.equal(status, 0, stderr);
  const truth = new Map(gpu.readLog('dispatch').map((line) => [`${line.startTick}`, line.startNs]));
  const rows = await csvRowsOf(file);
  assert.deepEqual([(await summaryOf(file)).problems, rows.length], [[], 10]);
  for (const row of rows) {
    const offNs = Math.abs(Number(BigInt(row.start_ns) - truth.get(row.start_tick)));
    assert.ok(offNs <= row.uncertainty_ns && row.uncertainty_ns < 1e6, `${offNs} ns off`);
  }
}

for (const counter of ['asleep-zero', 'asleep-all-ones', 'asleep-high', 'asleep-frozen']) {
  // With the delay, most samples are from before the GPU woke.
  for (const delay of [0, 1]) {
    test(`times are right on a GPU that is ${counter} for ${delay} s`, { skip }, async () => {
      const gpu = virtualGpu({ counter });
      const command = ['sh', '-c', `sleep ${delay}; exec "$@"`, 'sh', ...worker];
      await assertRightTimes(record(command, { env: gpu.env, flags }), gpu);
    });
  }
}

test('a counter of zero matters only on a GPU that is used', { skip }, async () => {
  const unused = virtualGpu({ gpus: 2, counter: ['running', 'zero'] });
  await assertRightTimes(record(worker, { env: unused.env, flags }), unused);
  const env = { ...unused.env, LD_LIBRARY_PATH: rocm('6.3.3').libDir };
  const doctor = halprof(['doctor'], { env });
  assert.equal(doctor.status, 0);
  assert.match(doctor.stdout, /^warning +clock +the counter of device 1 reads as zero/m);

  const used = record(worker, {
    env: virtualGpu({ gpus: 2, counter: ['zero', 'running'] }).env,
    flags,
  });
  const summary = await summaryOf(used.file);
  assert.deepEqual(
    [used.status, codesOf(summary), summary.kernels[0].count],
    [1, ['CLOCK_FAILED'], 10],
  );
  assert.match(summary.problems[0].message, /device 0.*counter of zero.*renderD/);
});

test('/dev/kfd is open only during a session', async () => {
  const script = `
    import fs from 'node:fs';
    import { memorySink, openDevice } from 'halprof';
    const count = () => console.log(fs.readdirSync('/proc/self/fd').length);
    const device = await openDevice();
    for (let i = 0; i < 2; i++) {
      const session = await device.beginProfiling({ families: ['dispatch-events'], sink: memorySink() });
      count();
      await session.end();
      count();
    }`;
  const { stdout, stderr } = await startScript(script, { env: virtualGpu().env }).ended;
  const [, , during, after] = stdout.split('\n').map(Number);
  assert.equal(during - after, 1, stderr);
});
