import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { codesOf, summaryOf } from '../support/reading.js';
import { recordsOf, startScript } from '../support/recording.js';
import { scratchPath } from '../support/scratch.js';

async function leaveOpen(sinkSource, ending) {
  const [file, temporary] = [scratchPath(), scratchPath('tmp')];
  fs.mkdirSync(temporary);
  const script = `
    import { fileSink, memorySink, openDevice, teeSink } from 'halprof';
    const file = ${JSON.stringify(file)};
    const device = await openDevice({ driver: 'host' });
    const recorder = device.createRecorder();
    device.childEnv();
    const session = await device.beginProfiling({ families: ['queue-events'], flushIntervalMs: 1, sink: ${sinkSource} });
    let id = 0;
    const work = (count) => { for (const end = id + count; id < end; ) recorder.queueEvent({ type: 'copy', submissionId: id++ }); };
    ${ending}`;
  const result = await startScript(script, {
    env: { ...process.env, TMPDIR: temporary },
    timeout: 60_000,
  }).ended;
  assert.deepEqual(fs.readdirSync(temporary), [], 'the socket is removed');
  return { ...result, file };
}

// Several turns of the event loop, so that a write is under way.
const MID_WRITE =
  'work(19_000); session.flush(); for (let i = 0; i < 20; i++) await new Promise(setImmediate); work(1000);';

for (const [how, sink, ending, status] of [
  ['runs out of work', 'fileSink(file)', 'work(20_000);', 0],
  ['calls process.exit', 'fileSink(file)', 'work(20_000); process.exit(3);', 3],
  ['throws', 'fileSink(file)', "work(20_000); throw new Error('planted');", 1],
  ['exits during a write', 'fileSink(file)', `${MID_WRITE} process.exit();`, 0],
  [
    'exits while compressing',
    'fileSink(file, { compress: true })',
    `${MID_WRITE} process.exit();`,
    0,
  ],
  ['exits with a tee', 'teeSink(memorySink(), fileSink(file))', `${MID_WRITE} process.exit();`, 0],
]) {
  test(`a program that ${how} leaves every event in a file marked as not ended`, async () => {
    const result = await leaveOpen(sink, ending);
    assert.equal(result.status, status, result.stderr);
    const events = await recordsOf(result.file, 'queue-events');
    assert.deepEqual(
      events.map((event) => Number(event.submissionId)),
      [...Array(20_000).keys()],
    );
    assert.deepEqual(codesOf(await summaryOf(result.file)), ['SESSION_NOT_ENDED']);
  });
}

test('a sink that never answers does not keep the process alive', async () => {
  const sink =
    "{ begin() {}, end() {}, write: (chunk) => chunk.metadata || (console.log('stuck'), (globalThis.stuck = new Promise(() => {}))) }";
  const { status, stdout } = await leaveOpen(
    sink,
    'work(1); while (!globalThis.stuck) await new Promise((done) => setTimeout(done, 5));',
  );
  assert.deepEqual([status, stdout], [0, 'stuck\n']);
});

test('a write that is still queued at exit never lands in a later rotated file', async () => {
  // Descriptors alternate between the parts, so one of two counts reuses that of the first.
  for (const parts of [2, 3]) {
    const folder = scratchPath('parts');
    fs.mkdirSync(folder);
    const script = `
      import { pbkdf2 } from 'node:crypto';
      import { fileSink, openDevice } from 'halprof';
      const device = await openDevice({ driver: 'host' });
      const recorder = device.createRecorder();
      const file = fileSink(${JSON.stringify(`${folder}/run.halprof`)}, { rotateBytes: 4096 });
      const sink = {
        begin: (info) => file.begin(info),
        end: (info) => file.end(info),
        writeAtExit: (chunk) => file.writeAtExit(chunk),
        write(chunk) {
          if (chunk.metadata) return file.write(chunk);
          pbkdf2('', '', 1e6, 32, 'sha256', () => {});
          file.write(chunk);
          for (let i = 0; i < 100; i++) {
            recorder.queueEvent({ type: 'copy' });
            recorder.memoryEvent({ type: 'buffer-free' });
            if (${parts} > 2) recorder.hostExecution({ startNs: 1 });
          }
          process.exit();
        },
      };
      const families = ['queue-events', 'memory-events', 'host-execution'];
      const session = await device.beginProfiling({ families, sink });
      recorder.queueEvent({ type: 'copy' });
      await session.flush();`;
    const env = { ...process.env, UV_THREADPOOL_SIZE: '1' };
    const { status, stderr } = await startScript(script, { env, timeout: 60_000 }).ended;
    assert.equal(status, 0, stderr);
    const files = fs.readdirSync(folder).map((name) => `${folder}/${name}`);
    assert.equal(files.length, parts + 1);
    assert.deepEqual(codesOf(await summaryOf(files)), ['SESSION_PARTIAL']);
    assert.equal((await recordsOf(files, 'memory-events')).length, 100);
  }
});
