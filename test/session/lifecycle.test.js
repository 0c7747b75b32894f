import assert from 'node:assert/strict';
import fs from 'node:fs';
import os from 'node:os';
import { test } from 'node:test';
import { setImmediate as tick } from 'node:timers/promises';
import { fileSink, HalprofError, memorySink, openDevice } from 'halprof';
import { codesOf, summaryOf } from '../support/reading.js';
import { captureOf, deviceFor, recordsOf } from '../support/recording.js';
import { scratchPath } from '../support/scratch.js';
import { recordsIn, spySink, until } from '../support/sinks.js';

const QUEUE = { families: ['queue-events'], flushIntervalMs: 0 };
const submit = (recorder, submissionId) => recorder.queueEvent({ type: 'dispatch', submissionId });
const submissions = (records) => records.map((record) => Number(record.submissionId));

test("chunks come in IREE's order, and metadata only once", async (t) => {
  const device = await deviceFor(t);
  const recorder = device.createRecorder();
  const { functions } = device.registerExecutable({
    functions: ['a'],
    codeObject: Uint8Array.of(1, 2, 3),
    loads: [{ device: 0, loadDelta: -8 }],
  });
  device.registerCommandBuffer({ operations: [{ type: 'dispatch', function: functions[0] }] });
  const sink = spySink();
  const families = [
    'queue-events',
    'memory-events',
    'dispatch-events',
    'device-queue-events',
    'executable-metadata',
  ];
  const session = await device.beginProfiling({ families, sink, flushIntervalMs: 0 });
  assert.deepEqual(sink.calls.splice(0), [
    'begin',
    'devices',
    'queues',
    'executables',
    'executable-code-objects',
    'executable-code-object-loads',
    'executable-functions',
    'command-buffers',
    'command-operations',
  ]);
  recorder.clockSample({ deviceTick: 1, hostTimeBeginNs: 1, hostTimeEndNs: 2 });
  recorder.deviceQueueEvent({ type: 'copy', startTick: 1, endTick: 2 });
  const late = device.registerExecutable({ functions: ['b'] });
  recorder.dispatch({ function: late.functions[0], startTick: 1, endTick: 2 });
  recorder.memoryEvent({ type: 'buffer-free' });
  submit(recorder, 1);
  await session.flush();
  assert.deepEqual(sink.calls.splice(0), [
    'executables',
    'executable-functions',
    'queue-events',
    'memory-events',
    'dispatch-events',
    'queue-device-events',
    'clock-correlations',
  ]);
  await session.flush();
  await session.end();
  assert.deepEqual(sink.calls, ['end OK']);
  assert.deepEqual(
    sink.chunks.map((chunk) => chunk.sequence),
    sink.chunks.map((_, index) => sink.chunks[0].sequence + index),
  );
  assert.deepEqual(
    sink.chunks.map((chunk) => chunk.metadata),
    [...Array(10).fill(true), ...Array(5).fill(false)],
  );
  assert.deepEqual(recordsIn(sink, 'executable-code-objects')[0].data, Uint8Array.of(1, 2, 3));
  assert.equal(recordsIn(sink, 'executable-code-object-loads')[0].loadDelta, -8n);

  const next = memorySink();
  await (await device.beginProfiling({ ...QUEUE, sink: next })).end();
  assert.deepEqual(
    recordsIn(next, 'executable-functions').map((f) => f.name),
    ['a', 'b'],
  );
  assert.deepEqual(
    recordsIn(next, 'executable-code-objects'),
    [],
    'code objects need their family',
  );
});

test('a capture says who recorded it, where and when', async (t) => {
  const device = await deviceFor(t);
  const before = [process.hrtime.bigint(), Date.now()];
  const { file } = await captureOf(
    device,
    { ...QUEUE, attributes: { model: 'ocr', batch: 8 } },
    () => {},
  );
  const [begin] = await recordsOf(file, 'session-begin');
  assert.equal(begin.hostName, os.hostname());
  assert.equal(begin.bootId, fs.readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim());
  assert.deepEqual(JSON.parse(begin.attributes), { model: 'ocr', batch: 8 });
  assert.ok(before[0] <= begin.hostTimeNs && begin.hostTimeNs <= process.hrtime.bigint());
  const wallMs = Number(begin.wallTimeNs / 1_000_000n);
  assert.ok(before[1] <= wallMs && wallMs <= Date.now());
  assert.deepEqual(
    (await recordsOf(file, 'processes')).map((p) => p.pid),
    [process.pid],
  );
});

test('options that ask for nothing do nothing, even during a session', async (t) => {
  const device = await deviceFor(t);
  const [recorder, untouched] = [device.createRecorder(), spySink()];
  const { file } = await captureOf(device, QUEUE, async () => {
    const idle = await device.beginProfiling({ families: [], sink: untouched });
    await idle.flush();
    assert.deepEqual([idle.id, (await idle.end()).complete], [0, true]);
    submit(recorder, 1);
  });
  assert.deepEqual(untouched.calls, []);
  assert.equal((await recordsOf(file, 'queue-events')).length, 1);
});

test('sessions do not nest, and the first carries on', async (t) => {
  const device = await deviceFor(t);
  const [recorder, refused, sink] = [device.createRecorder(), spySink(), memorySink()];
  const beginning = device.beginProfiling({ ...QUEUE, sink });
  await assert.rejects(device.beginProfiling({ ...QUEUE, sink: refused }), {
    code: 'FAILED_PRECONDITION',
  });
  const session = await beginning;
  await assert.rejects(device.beginProfiling({ ...QUEUE, sink: refused }), HalprofError);
  submit(recorder, 7);
  await session.end();
  assert.deepEqual(refused.calls, []);
  assert.deepEqual(submissions(recordsIn(sink, 'queue-events')), [7]);
  assert.deepEqual([session.id, (await device.beginProfiling({ ...QUEUE, sink })).id], [1, 2]);
});

test('lightweight picks device timing and metadata, unless a family is named', async (t) => {
  const device = await deviceFor(t);
  const recorder = device.createRecorder();
  const all = [
    'queue-events',
    'host-execution',
    'device-queue-events',
    'dispatch-events',
    'memory-events',
    'executable-metadata',
  ];
  const enabled = () => all.filter((family) => recorder.enabled(family));
  await captureOf(device, { lightweight: true }, () =>
    assert.deepEqual(enabled(), ['device-queue-events', 'dispatch-events', 'executable-metadata']),
  );
  await captureOf(device, { lightweight: true, families: ['memory-events'] }, () =>
    assert.deepEqual(enabled(), ['memory-events']),
  );
  assert.deepEqual(enabled(), []);
});

test('overlapping flushes and ends are served in turn, and sink calls never overlap', async (t) => {
  const device = await deviceFor(t);
  const recorder = device.createRecorder();
  let inside = 0;
  const sink = spySink(async () => {
    assert.equal(++inside, 1);
    await tick();
    inside--;
  });
  const session = await device.beginProfiling({
    families: ['queue-events'],
    flushIntervalMs: 1,
    sink,
  });
  const pending = [];
  for (let id = 1; id <= 50; id++) {
    submit(recorder, id);
    pending.push(
      session
        .flush()
        .then(() => assert.ok(submissions(recordsIn(sink, 'queue-events')).includes(id))),
    );
    await tick();
  }
  const [first, second] = await Promise.all([
    session.end(),
    session.end(),
    session.flush(),
    ...pending,
  ]);
  assert.deepEqual(first, second);
  assert.ok(first.complete);
  assert.equal(sink.calls.indexOf('end OK'), sink.calls.length - 1);
  assert.equal(recordsIn(sink, 'queue-events').length, 50);
});

test('an event belongs to the session that was active, and end stops admitting at once', async (t) => {
  const device = await deviceFor(t);
  const [recorder, file] = [device.createRecorder(), scratchPath()];
  const sink = fileSink(file);
  assert.equal(submit(recorder, 1), 0);
  const first = await device.beginProfiling({ ...QUEUE, sink });
  const range = recorder.beginRange('spans two sessions');
  submit(recorder, 2);
  const ending = first.end();
  assert.equal(submit(recorder, 3), 0);
  await ending;
  const second = await device.beginProfiling({ ...QUEUE, sink });
  recorder.endRange(range);
  submit(recorder, 4);
  await second.end();
  const events = await recordsOf(file, 'queue-events');
  assert.deepEqual(
    events.map((e) => [e.sessionId, e.submissionId]),
    [
      [1, 2n],
      [2, 4n],
    ],
  );
  assert.deepEqual(
    (await recordsOf(file, 'range-events')).map((e) => e.type),
    ['begin'],
  );
  assert.deepEqual(codesOf(await summaryOf(file)), []);
});

test('the timer flushes, unless it is turned off', async (t) => {
  const device = await deviceFor(t);
  const [recorder, timed, manual] = [device.createRecorder(), memorySink(), memorySink()];
  let session = await device.beginProfiling({
    families: ['queue-events'],
    flushIntervalMs: 5,
    sink: timed,
  });
  submit(recorder, 1);
  await until(() => recordsIn(timed, 'queue-events').length === 1);
  await session.end();
  session = await device.beginProfiling({ ...QUEUE, sink: manual });
  for (let id = 0; id < 200_000; id++) submit(recorder, id);
  await new Promise((resolve) => setTimeout(resolve, 400));
  assert.equal(manual.chunks.filter((chunk) => !chunk.metadata).length, 0);
});

test('disposing ends a session, and closing a device ends its session', async () => {
  const device = await openDevice({ driver: 'host' });
  const [recorder, first, second] = [device.createRecorder(), spySink(), spySink()];
  await (await device.beginProfiling({ ...QUEUE, sink: first }))[Symbol.asyncDispose]();
  assert.equal(first.calls.at(-1), 'end OK');
  await device.beginProfiling({ ...QUEUE, sink: second });
  submit(recorder, 1);
  await device[Symbol.asyncDispose]();
  await device.close();
  assert.deepEqual(second.calls.slice(-2), ['queue-events', 'end OK']);
  assert.equal(submit(recorder, 2), 0);
  await assert.rejects(device.beginProfiling({ ...QUEUE, sink: first }), {
    code: 'FAILED_PRECONDITION',
  });
  assert.throws(() => device.createRecorder(), /the device is closed/);
});
