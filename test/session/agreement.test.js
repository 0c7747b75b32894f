// A session's result, its live statistics and its file's summary say the same.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { memorySink, statisticsSink, teeSink } from 'halprof';
import { seededRandom } from '../support/random.js';
import { codesOf, summaryOf } from '../support/reading.js';
import { captureOf, deviceFor, start } from '../support/recording.js';
import { fileOf } from '../support/sinks.js';

const FAULTS = ['none', 'zero', 'reversed', 'stale', 'future', 'no clock', 'dropped', 'late rate'];

/** A device that ticks once a nanosecond from the host clock's zero. */
async function recordWith(fault, random, device, sink) {
  const { functions } = device.registerExecutable({ functions: ['a', 'b'] });
  const recorder = device.createRecorder({ device: device.registerDevice({ name: fault }).index });
  const session = await device.beginProfiling({
    families: ['dispatch-events', 'host-execution'],
    flushIntervalMs: 0,
    ringCapacity: fault === 'dropped' ? 16 : 1024,
    sink,
  });
  let now = Number(process.hrtime.bigint());
  const sample = () =>
    recorder.clockSample({ deviceTick: now, hostTimeBeginNs: now, hostTimeEndNs: now });
  const faulty = Math.floor(300 * random());
  for (let i = 0; i < 300; i++, now += 1e5) {
    if (i % 100 === 0 && fault !== 'no clock' && (fault !== 'late rate' || i === 0)) sample();
    const ticks = { startTick: now + 1000, endTick: now + 2000 + Math.floor(5e4 * random()) };
    const wrong = {
      zero: { startTick: 0 },
      reversed: { endTick: now },
      stale: { startTick: now - 1e9, endTick: now - 1e9 + 5 },
      future: { endTick: now + 1e12 },
    };
    const event = { function: functions[i % 2], submitTimeNs: now, ...ticks };
    recorder.dispatch({ ...event, ...(i === faulty && wrong[fault]) });
    recorder.hostExecution({ type: i % 3 ? 'copy' : 'dispatch', startNs: now, endNs: now + i });
    // A hundred events span 10 ms, and must have happened before they are flushed.
    if (i % 100 === 99) await setTimeout(12).then(() => session.flush());
  }
  if (fault !== 'no clock') sample();
  return session.end();
}

const figures = (kernels) =>
  kernels
    .map((k) => [
      k.name,
      k.source,
      k.count - (k.untimed ?? 0),
      k.invalid + (k.untimed ?? 0),
      k.totalNs,
      k.p99Ns,
    ])
    .sort();

for (const fault of FAULTS) {
  test(`the three agree when the fault is '${fault}'`, async (t) => {
    for (let seed = 1; seed <= 5; seed++) {
      const [memory, live] = [memorySink(), statisticsSink()];
      const result = await recordWith(
        fault,
        seededRandom(seed),
        await deviceFor(t),
        teeSink(memory, live),
      );
      const summary = await summaryOf(fileOf(memory.bytes()));
      assert.equal(summary.complete, fault === 'none' || fault === 'late rate');
      for (const key of ['complete', 'problems', 'dispatches', 'droppedRecords'])
        assert.deepEqual(result[key], summary[key], key);
      assert.deepEqual(figures(live.snapshot().kernels), figures(summary.kernels));
    }
  });
}

test('a session that was given a program, and saw nothing of it, says why', async (t) => {
  const device = await deviceFor(t);
  const families = ['dispatch-events'];
  assert.ok((await captureOf(device, { families }, () => {})).result.complete);
  const run = () => start('true', [], { env: device.childEnv() }).ended;
  const { file, result } = await captureOf(device, { families }, run);
  assert.deepEqual(codesOf(result), ['ROCM_NOT_STARTED']);
  assert.deepEqual((await summaryOf(file)).problems, result.problems);
});
