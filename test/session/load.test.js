// Sessions under strain. Those whose memory is measured run in a process of their own.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { seededRandom } from '../support/random.js';
import { codesOf, summaryOf, withCapture } from '../support/reading.js';
import { captureOf, deviceFor, recordsOf, start, startScript } from '../support/recording.js';
import { scratchPath } from '../support/scratch.js';
import { root } from '../../scripts/tools.js';

const MiB = 1 << 20;

const script = (body) => `
  import fs from 'node:fs';
  import { fileSink, openDevice } from 'halprof';
  const device = await openDevice({ driver: 'host' });
  const recorder = device.createRecorder();
  const report = (value) => console.log(JSON.stringify(value));
  ${body}`;

async function reportOf({ ended }) {
  const { status, stdout, stderr } = await ended;
  assert.equal(status, 0, stderr);
  return JSON.parse(stdout);
}

const measure = (body, ...flags) =>
  reportOf(startScript(script(body), { nodeFlags: ['--expose-gc', ...flags] }));

test('a main thread that is blocked for 5 s at 100,000 events a second loses none', async () => {
  const file = scratchPath();
  const result = await measure(`
    const session = await device.beginProfiling({ families: ['host-execution'], sink: fileSink(${JSON.stringify(file)}) });
    const [f] = device.registerExecutable({ functions: ['step'] }).functions;
    const nap = new Int32Array(new SharedArrayBuffer(4)), start = performance.now();
    for (let ms = 1; ms <= 5000; ms++) {
      for (let i = 0; i < 100; i++) recorder.hostExecution({ function: f, startNs: process.hrtime.bigint() });
      Atomics.wait(nap, 0, 0, start + ms - performance.now());
    }
    report(await session.end());`);
  assert.ok(result.complete);
  const [step] = (await summaryOf(file)).kernels;
  assert.equal(step.count + step.invalid, 500_000);
});

test('50 million events into a stalled sink stay within maxBufferBytes, and all are accounted for', async (t) => {
  const { grewBytes, written, dropped, result } = await measure(`
    let release, written = 0, dropped = 0;
    const stall = new Promise((resolve) => (release = resolve));
    const write = async (chunk) => {
      if (chunk.metadata) return;
      await stall;
      written += chunk.recordCount;
      dropped += chunk.droppedRecords;
    };
    const sink = { begin() {}, write, end() {} };
    const session = await device.beginProfiling({ families: ['queue-events'], sink, maxBufferBytes: 64 << 20, sinkTimeoutMs: 0 });
    const before = process.memoryUsage.rss();
    for (let round = 0; round < 500; round++) {
      for (let i = 0; i < 100_000; i++) recorder.queueEvent({ type: 'dispatch', submissionId: i });
      await new Promise(setImmediate);
    }
    const peakKiB = parseInt(/VmHWM:(.*)/.exec(fs.readFileSync('/proc/self/status', 'utf8'))[1]);
    const grewBytes = peakKiB * 1024 - before;
    release();
    const result = await session.end();
    report({ grewBytes, written, dropped, result });`);
  t.diagnostic(`grew by ${Math.round(grewBytes / MiB)} MiB`);
  assert.equal(written + dropped, 50e6);
  assert.deepEqual([result.droppedRecords, result.complete], [dropped, false]);
  assert.ok(written * 104 > 48 * MiB, 'the memory was used');
  // The rest is V8's: compiled code, and the young generation.
  assert.ok(grewBytes < (64 + 24) * MiB, `${grewBytes} bytes`);
});

test('1,000 sessions each hold exactly their own events, with flat memory and descriptors', async () => {
  const file = scratchPath();
  const body = `
    const sink = fileSink(${JSON.stringify(file)}), readings = [];
    for (let id = 1; id <= 1000; id++) {
      recorder.queueEvent({ type: 'barrier' });
      const session = await device.beginProfiling({ families: ['queue-events', 'memory-events'], sink });
      for (let i = 0; i < (id % 4) * 20; i++) recorder.queueEvent({ type: 'copy', submissionId: id });
      if (id % 3 === 0) recorder.memoryEvent({ type: 'buffer-free' });
      await session.end();
      if (id !== 300 && id !== 1000) continue;
      gc();
      const count = (folder) => fs.readdirSync('/proc/self/' + folder).length;
      readings.push({ ...process.memoryUsage(), descriptors: count('fd'), threads: count('task') });
    }
    report(readings);`;
  // V8's young generation would grow by tens of megabytes on its own, and hide a small leak.
  // Optimised code comes at no fixed time.
  const [early, late] = await measure(body, '--max-semi-space-size=1', '--no-opt');
  assert.deepEqual([late.descriptors, late.threads], [early.descriptors, early.threads]);
  assert.ok(
    late.heapUsed - early.heapUsed < MiB,
    `the heap grew by ${late.heapUsed - early.heapUsed}`,
  );
  assert.ok(late.rss - early.rss < 10 * MiB, `memory grew by ${late.rss - early.rss}`);
  const counts = Array(1001).fill(0);
  for (const { sessionId, submissionId } of await recordsOf(file, 'queue-events')) {
    assert.equal(submissionId, BigInt(sessionId));
    counts[sessionId]++;
  }
  assert.deepEqual(
    counts,
    counts.map((_, id) => (id % 4) * 20),
  );
  assert.deepEqual(codesOf(await summaryOf(file)), []);
});

test('a file that can grow no more gives a clear error and stays readable', async () => {
  const file = scratchPath();
  const source = script(`
    const session = await device.beginProfiling({ families: ['queue-events'], flushIntervalMs: 0, sink: fileSink(${JSON.stringify(file)}) });
    let attempted = 0, failure;
    while (!failure) {
      for (let i = 0; i < 1000; i++) recorder.queueEvent({ type: 'copy', submissionId: attempted++ });
      failure = await session.flush().catch((error) => error);
    }
    const { code, message, result } = await session.end().catch((error) => error);
    report({ attempted, code, message, result });`);
  // A file size limit fails a write halfway, just as a full disk does, and needs no root.
  const limited = [
    '-c',
    'ulimit -f 2000 && exec "$@"',
    'sh',
    process.execPath,
    '--input-type=module',
    '-e',
    source,
  ];
  const { attempted, code, message, result } = await reportOf(start('sh', limited, { cwd: root }));
  assert.equal(code, 'RESOURCE_EXHAUSTED');
  assert.ok(message.includes(file) && /EFBIG/.test(message), message);
  assert.equal((await recordsOf(file, 'queue-events')).length + result.droppedRecords, attempted);
  const summary = await summaryOf(file);
  assert.equal(summary.droppedRecords, 1000);
  assert.ok(!summary.complete && !codesOf(summary).some((problem) => problem.startsWith('FILE_')));
});

test('a burst of several times maxBufferBytes is kept whole, word for word', async (t) => {
  const [count, device] = [400_000, await deviceFor(t)];
  const recorder = device.createRecorder();
  const eventsFrom = (random) => (i) => ({
    submissionId: i + 1,
    payloadLength: random() < 0.1 ? Math.floor(random() * 2 ** 50) : 4096,
    // Records that share nothing stay as they are.
    ...(i > 200_000 &&
      i < 220_000 && {
        ...{
          allocationId: i * 2 ** 33 + i,
          readyHostTimeNs: BigInt(i * 2 ** 32 + i),
          flags: i,
          waitCount: i,
        },
        ...{ signalCount: i, barrierCount: i, operationCount: i },
      }),
  });
  const options = { families: ['queue-events'], flushIntervalMs: 0, maxBufferBytes: 24 << 20 };
  const { file, result } = await captureOf(device, options, () => {
    const eventOf = eventsFrom(seededRandom(1));
    for (let i = 0; i < count; i++) recorder.queueEvent({ type: 'dispatch', ...eventOf(i) });
  });
  assert.deepEqual(result.problems, []);
  const eventOf = eventsFrom(seededRandom(1));
  let i = 0;
  await withCapture(file, async (capture) => {
    for await (const { type, records } of capture.chunks()) {
      for (const record of type === 'queue-events' ? records : []) {
        const expected = { allocationId: 0, signalCount: 0, ...eventOf(i++) };
        const wrong = Object.keys(expected).find((key) => record[key] != expected[key]);
        if (wrong) assert.fail(`${wrong} of event ${i} is ${record[wrong]}`);
      }
    }
  });
  assert.equal(i, count);
});
