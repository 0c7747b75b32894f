// Sinks whose output is stuck, or is another recorder's.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { Writable } from 'node:stream';
import { test } from 'node:test';
import { fileSink, flightRecorder, statisticsSink, streamSink, teeSink } from 'halprof';
import { run } from '../../scripts/tools.js';
import { codesOf, summaryOf } from '../support/reading.js';
import { deviceFor, start, startScript } from '../support/recording.js';
import { scratchPath } from '../support/scratch.js';
import { fileOf, spySink } from '../support/sinks.js';

const families = ['queue-events'];
const descriptors = () => fs.readdirSync('/proc/self/fd').length;

function namedPipe() {
  const pipe = scratchPath('pipe');
  run('mkfifo', [pipe]);
  return pipe;
}

function fill(device, count = 5000) {
  const recorder = device.createRecorder();
  for (let i = 0; i < count; i++) recorder.queueEvent({ type: 'copy' });
}

test('a pipe that nobody reads times out, is closed, and serves a later session', async (t) => {
  const [device, pipe] = [await deviceFor(t), namedPipe()];
  const options = { families, sink: fileSink(pipe), sinkTimeoutMs: 300 };
  await assert.rejects(device.beginProfiling(options), { code: 'DEADLINE_EXCEEDED' });

  const idle = fs.openSync(pipe, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
  const before = descriptors();
  const session = await device.beginProfiling(options);
  fill(device);
  await assert.rejects(session.end(), { code: 'DEADLINE_EXCEEDED' });
  assert.equal(descriptors(), before);
  fs.closeSync(idle);

  const file = scratchPath();
  const reader = start('cp', [pipe, file]);
  const last = await device.beginProfiling({ ...options, sinkTimeoutMs: 30_000 });
  fill(device);
  await Promise.all([last.end(), reader.ended]);
  const summary = await summaryOf(file);
  assert.deepEqual([summary.problems, summary.records['queue-events']], [[], 5000]);
});

test('a write to a pipe that is under way at exit is finished, not repeated', async () => {
  const [pipe, file] = [namedPipe(), scratchPath()];
  const reader = start('sh', ['-c', '{ read go <&3; cat; } 3<&0 <"$0" >"$1"', pipe, file]);
  const writer = startScript(`
    import { fileSink, openDevice } from 'halprof';
    const device = await openDevice({ driver: 'host' }), recorder = device.createRecorder();
    const session = await device.beginProfiling({ families: ['queue-events'], sink: fileSink('${pipe}') });
    for (let i = 0; i < 5000; i++) recorder.queueEvent({ type: 'copy' });
    session.flush();
    setTimeout(() => (console.log('exiting'), process.exit()), 200);`);
  await writer.printed(/exiting/);
  reader.child.stdin.end('\n');
  await Promise.all([writer.ended, reader.ended]);
  const summary = await summaryOf(file);
  assert.deepEqual(
    [codesOf(summary), summary.records['queue-events']],
    [['SESSION_NOT_ENDED'], 5000],
  );
});

test('a timeout aborts every sink of a tee, and each can serve again', async (t) => {
  const device = await deviceFor(t);
  const stream = new Writable({ write: (bytes, _, done) => bytes.length < 1e5 && done() });
  const reasons = [];
  const own = { ...spySink(), abort: (reason) => reasons.push(reason.code) };
  const others = [fileSink(scratchPath()), flightRecorder(), statisticsSink(), own];
  const before = descriptors();
  const sink = teeSink(streamSink(stream), ...others);
  const session = await device.beginProfiling({ families, sink, sinkTimeoutMs: 300 });
  fill(device);
  await assert.rejects(session.end(), { code: 'DEADLINE_EXCEEDED' });
  assert.deepEqual(
    [reasons, stream.destroyed, descriptors()],
    [['DEADLINE_EXCEEDED'], true, before],
  );
  const again = await device.beginProfiling({ families, sink: teeSink(...others) });
  assert.ok((await again.end()).complete);
});

test('a file that another recorder is writing is never replaced', async (t) => {
  const [file, first, second] = [fileOf('old'), await deviceFor(t), await deviceFor(t)];
  const options = () => ({ families, sink: fileSink(file, { overwrite: true }) });
  const session = await first.beginProfiling(options());
  const message = /another recorder is writing/;
  await assert.rejects(second.beginProfiling(options()), { code: 'ALREADY_EXISTS', message });
  await session.end();
  assert.deepEqual((await summaryOf(file)).problems, []);
});
