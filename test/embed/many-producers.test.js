import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { withCapture } from '../support/reading.js';
import { captureOf, deviceFor, recordsOf, start } from '../support/recording.js';
import { here, program } from './programs.js';

const QUEUE = { families: ['queue-events'] };

/** Runs load.cc, and returns what it printed. */
async function load(device, ...args) {
  const env = { ...process.env, ...device.childEnv() };
  const { status, stdout, stderr } = await start(program(here('load.cc')), args, { env }).ended;
  assert.equal(status, 0, stderr);
  return stdout.trim().split('\n').map(JSON.parse);
}

/** What load.cc prints of each writer, from the capture. Asserts that no event repeats. */
async function writersIn(file) {
  const writers = new Map();
  const ids = new Set();
  await withCapture(file, async (capture) => {
    for await (const event of capture.records('queue-events')) {
      const key = `${event.processId} ${event.threadId}`;
      const { pid } = event;
      if (!writers.has(key)) writers.set(key, { pid, tid: event.threadId, events: 0, last: -1n });
      const writer = writers.get(key);
      assert.ok(Number(event.submissionId) === writer.tid && event.payloadLength > writer.last);
      writer.last = event.payloadLength;
      writer.events++;
      ids.add(Number(event.eventId) * 1024 + event.processId);
    }
  });
  const list = [...writers.values()].map(({ pid, tid, events }) => ({ pid, tid, events }));
  assert.equal(ids.size, total(list));
  return list.sort(byThread);
}

const byThread = (a, b) => a.tid - b.tid;
const total = (writers) => writers.reduce((sum, { events }) => sum + events, 0);

/** The bytes of ring memory that this process, the recorder, has mapped. */
const ringBytes = () =>
  [...fs.readFileSync('/proc/self/maps', 'utf8').matchAll(/^(\w+)-(\w+) .*halprof-ring/gm)].reduce(
    (sum, [, from, to]) => sum + parseInt(to, 16) - parseInt(from, 16),
    0,
  );

async function eightProcesses(t, maxBufferBytes) {
  const device = await deviceFor(t);
  let [printed, peakBytes] = [[], 0];
  const watch = setInterval(() => (peakBytes = Math.max(peakBytes, ringBytes())), 2);
  t.after(() => clearInterval(watch));
  const capture = await captureOf(device, { ...QUEUE, maxBufferBytes }, async () => {
    const all = Array.from({ length: 8 }, () => load(device, 'threads', '16', '1000'));
    printed = (await Promise.all(all)).flat().sort(byThread);
  });
  assert.equal(printed.length, 128);
  assert.ok(peakBytes <= maxBufferBytes, `rings took ${peakBytes} bytes`);
  return { ...capture, printed };
}

test('8 processes of 16 threads: every event is there once, with its process and thread', async (t) => {
  const { file, result, printed } = await eightProcesses(t, 128 << 20);
  assert.deepEqual(result.problems, []);
  assert.deepEqual(await writersIn(file), printed);
});

test('the same in 2 MiB: every event is there once or is counted', async (t) => {
  const { file, result, printed } = await eightProcesses(t, 2 << 20);
  const recorded = total(await writersIn(file));
  assert.ok(recorded > 0);
  assert.equal(recorded + result.droppedRecords, total(printed));
});

test('10,000 short-lived threads leave memory and descriptors flat', async (t) => {
  const device = await deviceFor(t);
  const descriptors = () => fs.readdirSync('/proc/self/fd').length;
  const { file, result } = await captureOf(device, QUEUE, async (session) => {
    device.childEnv();
    const own = descriptors();
    const [early, late] = await load(device, 'churn', '10000');
    assert.equal(late.descriptors, early.descriptors);
    assert.ok(late.mappings <= early.mappings + 2, `${early.mappings} to ${late.mappings}`);
    // The rings that stay fill up as they are used. A page for each thread would be 36 MB.
    assert.ok(late.residentBytes - early.residentBytes < 4 << 20);
    await session.flush();
    assert.deepEqual([descriptors(), ringBytes()], [own, 0]);
  });
  assert.deepEqual(result.problems, []);
  const events = await recordsOf(file, 'queue-events');
  assert.equal(new Set(events.map((event) => event.payloadLength)).size, 10_000);
  assert.equal(events.length, 10_000);
  assert.ok(events.every(({ threadId, submissionId }) => BigInt(threadId) === submissionId));
  // A thread inherits no range from the one whose rings it takes over.
  assert.ok((await recordsOf(file, 'range-events')).every(({ parentId }) => parentId === 0n));
});

test("a forked child records as a process of its own, never into its parent's rings", async (t) => {
  const device = await deviceFor(t);
  let printed;
  const { file, result } = await captureOf(device, QUEUE, async () => {
    printed = await load(device, 'fork', '20', '500');
  });
  assert.deepEqual(result.problems, []);
  assert.equal(new Set(printed.map(({ pid }) => pid)).size, 21);
  assert.deepEqual(await writersIn(file), printed.filter(({ events }) => events).sort(byThread));
});
