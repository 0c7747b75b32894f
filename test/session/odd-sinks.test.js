// Sinks and callbacks as users write them: logging, wrapping, shared, slow or careless.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { Writable } from 'node:stream';
import { test } from 'node:test';
import { flightRecorder, statisticsSink, streamSink } from 'halprof';
import { deviceFor, startScript } from '../support/recording.js';
import { spySink, until } from '../support/sinks.js';

const families = ['queue-events', 'host-execution'];
const quiet = { begin() {}, write() {}, end() {} };

test('a sink can log all that it is given as JSON', async (t) => {
  const device = await deviceFor(t);
  const lines = [];
  const log = (value) => lines.push(JSON.stringify(value));
  const sink = { begin: log, write: log, end: log };
  await (await device.beginProfiling({ families, sink })).end();
  assert.deepEqual(Object.keys(JSON.parse(lines[0])), ['sessionId', 'header']);
  assert.equal(JSON.parse(lines.at(-1)).status, 'OK');
});

test('live statistics can be kept from clones of the chunks', async (t) => {
  const device = await deviceFor(t);
  const [kernel] = device.registerExecutable({ functions: ['matmul'] }).functions;
  const statistics = statisticsSink();
  const sink = { ...quiet, write: (chunk) => statistics.write(structuredClone(chunk)) };
  const session = await device.beginProfiling({ families, sink });
  device.createRecorder().hostExecution({ function: kernel, startNs: 0, endNs: 7 });
  await session.end();
  const [{ name, count, totalNs }] = statistics.snapshot().kernels;
  assert.deepEqual([name, count, totalNs], ['matmul', 1, 7]);
});

for (const make of [flightRecorder, statisticsSink]) {
  test(`${make.name} refuses a second session while it serves one`, async (t) => {
    const [first, second, sink] = [await deviceFor(t), await deviceFor(t), make()];
    const session = await first.beginProfiling({ families, sink });
    await assert.rejects(second.beginProfiling({ families, sink }), {
      code: 'FAILED_PRECONDITION',
    });
    await session.end();
    assert.ok((await (await second.beginProfiling({ families, sink })).end()).complete);
  });
}

test('a stream that serves many sessions gains one listener in all', async (t) => {
  const device = await deviceFor(t);
  const stream = new Writable({ write: (_bytes, _encoding, done) => done() });
  for (let i = 0; i < 3; i++) {
    const sink = streamSink(stream, { end: false });
    await (await device.beginProfiling({ families, sink })).end();
  }
  assert.equal(stream.listenerCount('error'), 1);
});

test('a call that has timed out is not overlapped by the next session', async (t) => {
  const device = await deviceFor(t);
  let release;
  const stall = new Promise((resolve) => (release = resolve));
  const sink = spySink((call) => call === 'devices' && stall);
  await assert.rejects(device.beginProfiling({ families, sink, sinkTimeoutMs: 300 }), {
    code: 'DEADLINE_EXCEEDED',
  });
  await assert.rejects(device.beginProfiling({ families, sink, sinkTimeoutMs: 300 }), {
    code: 'FAILED_PRECONDITION',
  });
  assert.deepEqual(sink.calls, ['begin', 'devices']);
  release();
  await new Promise(setImmediate);
  assert.ok((await (await device.beginProfiling({ families, sink })).end()).complete);
});

test('a sink may throw what cannot be made a string', async (t) => {
  const device = await deviceFor(t);
  const sink = { ...quiet, begin: () => Promise.reject(Object.create(null)) };
  await assert.rejects(device.beginProfiling({ families, sink }), { code: 'UNKNOWN' });
});

test('an onError that rejects is a warning, as one that throws is', async (t) => {
  const device = await deviceFor(t);
  let broken = true;
  const session = await device.beginProfiling({
    families,
    flushIntervalMs: 1,
    sink: spySink((call) => assert.ok(!broken || call !== 'queue-events')),
    onError: () => Promise.reject(new Error('the pager is down')),
  });
  let warning;
  once(process, 'warning').then(([first]) => (warning = first));
  device.createRecorder().queueEvent({ type: 'copy' });
  await until(() => warning);
  assert.match(warning.message, /pager is down/);
  broken = false;
  assert.ok((await session.end()).complete);
});

for (const [what, options, ending] of [
  [
    'timed flushes that outlast their interval',
    // As on a GPU, where each flush has a clock sample, there is always something to write.
    'flushIntervalMs: 20, sink: sink(() => { work(); Atomics.wait(nap, 0, 0, 50); })',
    'await written;',
  ],
  [
    'flushes that can never finish',
    'sinkTimeoutMs: 0, sink: sink(() => new Promise(() => {}))',
    'session.flush(); await written;',
  ],
]) {
  test(`${what} do not keep the process alive`, async () => {
    const script = `
      import { openDevice } from 'halprof';
      const device = await openDevice({ driver: 'host' });
      const recorder = device.createRecorder();
      const work = () => recorder.queueEvent({ type: 'copy' });
      const nap = new Int32Array(new SharedArrayBuffer(4));
      let wrote;
      const written = new Promise((resolve) => (wrote = resolve));
      const sink = (write) => ({ begin() {}, end() {}, write: (chunk) => chunk.metadata || (wrote(), write()) });
      const session = await device.beginProfiling({ families: ['queue-events'], ${options} });
      const alive = setInterval(() => {}, 1000);
      work();
      ${ending}
      clearInterval(alive);`;
    const { status, stderr } = await startScript(script, { timeout: 20_000 }).ended;
    assert.equal(status, 0, stderr);
  });
}
