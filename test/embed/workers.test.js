import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { Worker } from 'node:worker_threads';
import { memorySink, openSharedDevice } from 'halprof';
import { root } from '../../scripts/tools.js';
import { ADDRESS } from '../native/sanitizers.js';
import { csvRowsOf } from '../support/reading.js';
import { deviceFor, recordsOf, start } from '../support/recording.js';
import { requirement } from '../support/requirements.js';
import { scratchPath } from '../support/scratch.js';
import { recordsIn } from '../support/sinks.js';
import { example, here } from './programs.js';

const options = { timeout: 120_000 };

test('workers register and record while the main thread is blocked', options, async (t) => {
  const file = scratchPath();
  const { ended } = start(process.execPath, [example('workers.js'), file], { signal: t.signal });
  const { stdout, stderr } = await ended;
  assert.equal(stdout, 'Complete\n', stderr);
  const rows = await csvRowsOf(file);
  // More than a ring holds, so something emptied them meanwhile.
  for (const queue of ['0', '1']) {
    const own = rows.filter((row) => row.queue === queue && row.name === `hash on worker ${queue}`);
    assert.equal(own.length, 40_000);
  }
  assert.equal(new Set(rows.map((row) => row.event_id)).size, 80_000);
  const events = await recordsOf(file, 'host-execution-events');
  assert.equal(new Set(events.map(({ threadId }) => threadId)).size, 2);
});

test('a handle is checked, and does not outlive its device', async (t) => {
  const device = await deviceFor(t);
  const handle = structuredClone(device.share());
  const shared = await openSharedDevice(handle);
  await assert.rejects(openSharedDevice({}), { code: 'INVALID_ARGUMENT' });
  await device.close();
  await assert.rejects(openSharedDevice(handle), { code: 'FAILED_PRECONDITION' });
  assert.throws(() => shared.createRecorder(), { code: 'FAILED_PRECONDITION' });
});

test('an event that its session did not wait for gets no id, and is in no session', async (t) => {
  const device = await deviceFor(t);
  const sinks = [memorySink(), memorySink()];
  const begin = (sink) => device.beginProfiling({ families: ['host-execution'], sink });
  const resume = new Int32Array(new SharedArrayBuffer(4));
  const first = await begin(sinks[0]);
  const worker = new Worker(here('slow-event.js'), {
    workerData: { handle: device.share(), resume },
  });
  t.after(() => worker.terminate());
  await once(worker, 'message');
  await first.end();
  const second = await begin(sinks[1]);
  Atomics.store(resume, 0, 1);
  Atomics.notify(resume, 0);
  const [[before, during, after]] = await once(worker, 'message');
  await second.end();
  assert.equal(during, 0);
  assert.deepEqual(
    sinks.map((sink) => recordsIn(sink, 'host-execution-events').map((e) => Number(e.eventId))),
    [[before], [after]],
  );
});

const { value: addon, skip } = requirement(() => ADDRESS.runtime && ADDRESS.addon());

test(
  'under AddressSanitizer, a worker that dies loses nothing',
  { ...options, skip },
  async (t) => {
    // A copy of the package, whose addon is the sanitized one.
    const copy = scratchPath('package');
    for (const [from, to] of [
      [path.join(root, 'dist'), 'dist'],
      [path.join(root, 'package.json'), 'package.json'],
      [here('worker-fates.js'), 'main.js'],
      [addon, 'build/Release/halprof_addon.node'],
    ]) {
      fs.cpSync(from, path.join(copy, to), { recursive: true });
    }
    fs.symlinkSync(path.join(root, 'node_modules'), path.join(copy, 'node_modules'));

    const file = scratchPath();
    const env = {
      ...process.env,
      LD_PRELOAD: [ADDRESS.runtime, process.env.LD_PRELOAD].filter(Boolean).join(':'),
      ASAN_OPTIONS: 'detect_leaks=0', // Node frees little at exit.
    };
    const { ended } = start(process.execPath, [`${copy}/main.js`, file], { env, signal: t.signal });
    const { status, stdout, stderr } = await ended;
    assert.deepEqual({ status, stderr }, { status: 0, stderr: '' }, stderr);
    const { counts, problems } = JSON.parse(stdout);
    assert.deepEqual(problems, []);

    const seen = counts.map(() => 0);
    for (const { queue, submissionId } of await recordsOf(file, 'queue-events')) {
      assert.equal(Number(submissionId), seen[queue]++);
    }
    // A worker can die between recording an event and counting it.
    counts.forEach((count, queue) => assert.ok(count > 0 && [0, 1].includes(seen[queue] - count)));
  },
);
