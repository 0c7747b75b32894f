// Fails every step of a session's life in turn, and every call of its sink.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { test } from 'node:test';
import { HalprofError } from 'halprof';
import { addProvider } from 'halprof/experimental';
import { codesOf, summaryOf } from '../support/reading.js';
import { captureOf, deviceFor, recordsOf } from '../support/recording.js';
import { recordsIn, spySink, until } from '../support/sinks.js';

const OPTIONS = {
  families: ['queue-events', 'counters', 'executable-traces'],
  counterSets: [{ counters: ['SQ_WAVES'] }],
  filter: { function: 'kernel' },
  flushIntervalMs: 0,
};

/** A device with two providers and a sink, whose calls all go to `calls`. `fails(call, index)` picks failures. */
async function rig(t, fails) {
  const device = await deviceFor(t);
  const [kernel, other] = device.registerExecutable({ functions: ['kernel', 'other'] }).functions;
  const calls = [];
  const check = (call) => {
    if (fails(call, calls.length - 1)) throw new HalprofError('ABORTED', `planted in ${call}`);
  };
  const step = (call, value) => () => {
    calls.push(call);
    check(call);
    return value;
  };
  const of = ({ executableId, ordinal }) => ({
    executableId: BigInt(executableId),
    functionOrdinal: ordinal,
    device: 0,
    queue: 0,
  });
  const layout = {
    counterSets: [
      { counterSetId: 1n, device: 0, counterCount: 1, sampleValueCount: 1, name: 'set' },
    ],
    counters: [{ counterSetId: 1n, device: 0, sampleValueCount: 1, name: 'SQ_WAVES' }],
  };
  const counterSamples = [kernel, other].map((f) => ({
    ...of(f),
    counterSetId: 1n,
    scope: 'dispatch',
    values: [2n ** 63n + 1n],
  }));
  const traces = [kernel, other].map((f) => ({
    ...of(f),
    format: 'amdgpu-att',
    data: Uint8Array.of(f.ordinal, 9),
  }));
  for (const [family, name, prepared, drained] of [
    ['counters', 'counters', layout, { counterSamples }],
    ['executable-traces', 'traces', undefined, { traces }],
  ]) {
    addProvider(device, family, {
      prepare: step(`${name}.prepare`, prepared),
      enable: step(`${name}.enable`),
      drain: step(`${name}.drain`, drained),
      disable: step(`${name}.disable`),
    });
  }
  return { device, kernel, calls, recorder: device.createRecorder(), sink: spySink(check, calls) };
}

const BEGIN = [
  'counters.prepare',
  'traces.prepare',
  'begin',
  'devices',
  'queues',
  'executables',
  'executable-functions',
  'counter-sets',
  'counters',
  'counters.enable',
  'traces.enable',
];
const FLUSH = [
  'counters.drain',
  'traces.drain',
  'queue-events',
  'dispatch-events',
  'counter-samples',
  'executable-traces',
];
const CLEAN_UP = ['traces.disable', 'counters.disable'];

/** The dispatch of `work` has ticks and no clock. */
const ONLY_UNTIMED = ['NO_DEVICE_CLOCK'];

function work({ recorder, kernel }) {
  for (let id = 1; id <= 3; id++) recorder.queueEvent({ type: 'dispatch', submissionId: id });
  recorder.dispatch({ function: kernel, startTick: 1, endTick: 2 });
}

test('with no failure, every step runs in order, and the filter selects samples and traces', async (t) => {
  const parts = await rig(t, () => false);
  const session = await parts.device.beginProfiling({ ...OPTIONS, sink: parts.sink });
  work(parts);
  assert.deepEqual(codesOf(await session.end()), ONLY_UNTIMED);
  assert.deepEqual(parts.calls, [...BEGIN, ...FLUSH, ...CLEAN_UP, 'end OK']);
  const file = parts.sink.file();
  assert.deepEqual(
    (await recordsOf(file, 'counter-samples')).map((s) => [s.functionOrdinal, s.values]),
    [[0, [2n ** 63n + 1n]]],
  );
  assert.deepEqual(
    (await recordsOf(file, 'executable-traces')).map((trace) => trace.data),
    [Uint8Array.of(0, 9)],
  );
});

for (const [failing, name] of BEGIN.entries()) {
  test(`a begin that fails at ${name} undoes the rest, and the device begins again`, async (t) => {
    const { device, calls, sink, recorder } = await rig(t, (_, index) => index === failing);
    await assert.rejects(device.beginProfiling({ ...OPTIONS, sink }), {
      code: 'ABORTED',
      message: new RegExp(`planted in ${name}`),
    });
    assert.deepEqual(calls, [
      ...BEGIN.slice(0, failing + 1),
      ...(name === 'traces.enable' ? ['counters.disable'] : []),
      ...(failing > BEGIN.indexOf('begin') ? ['end ABORTED'] : []),
    ]);
    assert.equal(recorder.queueEvent({ type: 'copy' }), 0);
    if (calls.includes('end ABORTED'))
      assert.ok(codesOf(await summaryOf(sink.file())).includes('SESSION_FAILED'));
    const { result } = await captureOf(device, OPTIONS, () => {});
    assert.deepEqual([result.sessionId, result.complete], [2, true]);
  });
}

for (const [failing, name] of FLUSH.entries()) {
  test(`a flush that fails at ${name} loses nothing and doubles nothing`, async (t) => {
    const parts = await rig(t, (_, index) => index === BEGIN.length + failing);
    const session = await parts.device.beginProfiling({ ...OPTIONS, sink: parts.sink });
    work(parts);
    await assert.rejects(session.flush(), { code: 'ABORTED' });
    assert.deepEqual(codesOf(await session.end()), ONLY_UNTIMED);
    const file = parts.sink.file();
    assert.deepEqual(
      (await recordsOf(file, 'queue-events')).map((e) => e.submissionId),
      [1n, 2n, 3n],
    );
    assert.equal((await recordsOf(file, 'dispatch-events')).length, 1);
  });
}

for (const name of [...FLUSH, ...CLEAN_UP, 'end OK']) {
  test(`an end that fails at ${name} still cleans up, and counts what it lost`, async (t) => {
    let planted = true;
    const parts = await rig(t, (call) => planted && call === name);
    const session = await parts.device.beginProfiling({ ...OPTIONS, sink: parts.sink });
    work(parts);
    const error = await session.end().then(assert.fail, (rejection) => rejection);
    assert.ok(error instanceof HalprofError);
    assert.deepEqual(
      [error.code, error.result.status, error.result.complete],
      ['ABORTED', 'ABORTED', false],
    );
    assert.deepEqual(parts.calls.slice(-3), [
      ...CLEAN_UP,
      name === 'end OK' ? name : 'end ABORTED',
    ]);
    const lost =
      { 'queue-events': 6, 'dispatch-events': 3, 'counter-samples': 2, 'executable-traces': 1 }[
        name
      ] ?? 0;
    assert.equal(error.result.droppedRecords, lost);
    const summary = await summaryOf(parts.sink.file());
    assert.deepEqual([summary.complete, summary.droppedRecords], [false, lost]);
    assert.deepEqual(summary.dispatches, error.result.dispatches);
    assert.equal(summary.dispatches.submitted, 1);
    assert.deepEqual(await session.end(), error.result);
    planted = false;
    assert.ok((await captureOf(parts.device, OPTIONS, () => {})).result.complete);
  });
}

test('the first error wins, and later ones are attached', async (t) => {
  const parts = await rig(t, (call) => /^queue-events|disable|^end/.test(call));
  const session = await parts.device.beginProfiling({ ...OPTIONS, sink: parts.sink });
  work(parts);
  const error = await session.end().catch((rejection) => rejection);
  assert.match(error.message, /^the sink's write of queue-events: planted/);
  assert.deepEqual(
    error.suppressed.map(({ message }) => /planted in (.*)/.exec(message)[1]),
    [...CLEAN_UP, 'end ABORTED'],
  );
});

test('counters, traces and metrics are refused where they have no source, and need their options', async (t) => {
  const [device, sink] = [await deviceFor(t), spySink()];
  for (const family of ['counters', 'executable-traces', 'device-metrics']) {
    await assert.rejects(device.beginProfiling({ families: [family], sink }), {
      code: 'UNIMPLEMENTED',
      message: new RegExp(family),
    });
  }
  const provided = (await rig(t, () => false)).device;
  await assert.rejects(
    provided.beginProfiling({ families: ['counters'], sink }),
    /needs counterSets/,
  );
  await assert.rejects(
    provided.beginProfiling({ families: ['executable-traces'], sink }),
    /needs a filter/,
  );
  assert.deepEqual(sink.calls, []);
});

test('a write that is stored and then rejected comes again with its number, and is read once', async (t) => {
  const device = await deviceFor(t);
  const [inner, recorder] = [spySink(), device.createRecorder()];
  let rejections = 2;
  const write = async (chunk) => {
    await inner.write(chunk);
    if (chunk.type === 'queue-events' && rejections-- > 0)
      throw new Error('lost the acknowledgement');
  };
  const errors = [];
  const options = {
    families: ['queue-events'],
    flushIntervalMs: 2,
    onError: (error) => errors.push(error),
  };
  const session = await device.beginProfiling({ ...options, sink: { ...inner, write } });
  recorder.queueEvent({ type: 'copy' });
  await until(() => recordsIn(inner, 'queue-events').length === 3);
  assert.ok((await session.end()).complete);
  assert.equal(new Set(inner.chunks.slice(-3).map((chunk) => chunk.sequence)).size, 1);
  assert.deepEqual(
    errors.map(({ code, message }) => [code, /acknowledgement/.test(message)]),
    Array(2).fill(['UNKNOWN', true]),
  );
  assert.equal((await recordsOf(inner.file(), 'queue-events')).length, 1);
  assert.ok((await summaryOf(inner.file())).complete);
});

test('without onError, a timed flush that fails is a warning', async (t) => {
  const device = await deviceFor(t);
  let broken = true;
  const sink = spySink((call) =>
    assert.ok(!broken || call !== 'queue-events', 'the disk is on fire'),
  );
  const session = await device.beginProfiling({
    families: ['queue-events'],
    flushIntervalMs: 1,
    sink,
  });
  device.createRecorder().queueEvent({ type: 'copy' });
  const warned = once(process, 'warning');
  await until(() => sink.calls.includes('queue-events'));
  assert.match((await warned)[0].message, /on fire/);
  broken = false;
  assert.ok((await session.end()).complete);
});

test('a sink that exceeds sinkTimeoutMs gets no further call', async (t) => {
  const device = await deviceFor(t);
  const recorder = device.createRecorder();
  const sink = spySink((call) => call === 'queue-events' && new Promise(() => {}));
  const session = await device.beginProfiling({
    families: ['queue-events'],
    sinkTimeoutMs: 300,
    flushIntervalMs: 0,
    sink,
  });
  recorder.queueEvent({ type: 'copy' });
  await assert.rejects(session.flush(), { code: 'DEADLINE_EXCEEDED', message: /sinkTimeoutMs/ });
  recorder.queueEvent({ type: 'copy' });
  const error = await session.end().catch((rejection) => rejection);
  assert.deepEqual([error.code, error.result.droppedRecords], ['DEADLINE_EXCEEDED', 2]);
  assert.deepEqual(sink.calls, ['begin', 'devices', 'queues', 'queue-events']);
});
