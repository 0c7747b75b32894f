// A rotated file or a flight recorder's dump restates what it needs, and nothing reads twice.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { fileSink, flightRecorder, teeSink } from 'halprof';
import { startScene } from '../embed/programs.js';
import { seededRandom } from '../support/random.js';
import { exported } from '../support/read-items.js';
import { codesOf, csvRowsOf, summaryOf } from '../support/reading.js';
import { deviceFor, recordsOf } from '../support/recording.js';
import { scratchPath } from '../support/scratch.js';
import { fileOf } from '../support/sinks.js';

const families = ['host-execution', 'executable-metadata'];

/** Writes one session whole, in rotated parts and to a flight recorder. */
async function threeWays(t, bytes, { compress, ...options }, work) {
  const [folder, whole] = [scratchPath('parts'), scratchPath()];
  fs.mkdirSync(folder);
  const flight = flightRecorder({ maxBytes: bytes, compress });
  const rotated = fileSink(path.join(folder, 'run.halprof'), { rotateBytes: bytes, compress });
  const device = await deviceFor(t);
  const sink = teeSink(fileSink(whole), rotated, flight);
  const session = await device.beginProfiling({ families, sink, ...options });
  await work(device, session);
  assert.deepEqual((await session.end()).problems, []);
  const parts = fs
    .readdirSync(folder)
    .map((_, part) => path.join(folder, part ? `run.${part}.halprof` : 'run.halprof'));
  return { whole, parts, dump: fileOf(flight.bytes()) };
}

test('a part that starts inside a range has its kernels, and its thread has a name', async (t) => {
  const { parts, dump } = await threeWays(
    t,
    256 << 10,
    { flushIntervalMs: 5 },
    (device) => startScene(device, 'epoch', 20_000).ended,
  );
  assert.ok(parts.length > 4);
  for (const file of [dump, ...parts]) {
    const { ranges, kernels } = await summaryOf(file);
    if (kernels.length === 0) continue;
    assert.deepEqual(
      ranges.map((range) => [range.name, range.kernels]).sort(),
      ['epoch', 'step'].map((name) => [name, kernels[0].count]),
    );
    assert.deepEqual(
      (await recordsOf(file, 'threads')).map(({ name }) => name),
      ['trainer'],
    );
  }
});

/** Ranges that nest and overlap, and events that cite them up to a few flushes after their end. */
async function randomWork(random, device, session) {
  const recorder = device.createRecorder();
  const [functions, open, citable] = [[], [], []];
  const pick = (items) => items[Math.floor(random() * items.length)];
  for (let id = 1; id <= 1500; id++) {
    const roll = random();
    if (roll < 0.02 || functions.length === 0) {
      const names = ['a', 'b', 'c'].map((letter) => `${letter}${id}`);
      functions.push(...device.registerExecutable({ functions: names }).functions);
    } else if (roll < 0.12) {
      open.push(recorder.beginRange(`range${id}`, { parent: pick(open) }));
      citable.push(open.at(-1));
    } else if (roll < 0.21 && open.length > 0) {
      recorder.endRange(open.splice(Math.floor(random() * open.length), 1)[0]);
    } else if (roll < 0.26) {
      await session.flush();
    } else {
      const range = pick([...open, ...citable.slice(-5)]);
      const event = { function: pick(functions), range, submissionId: id };
      recorder.hostExecution({ ...event, startNs: id, endNs: 2 * id });
    }
  }
}

const essence = async (files) =>
  (await csvRowsOf(files)).map((row) => `${row.start_ns} ${row.name} ${row.range}`).sort();
const texts = async (files, type) =>
  (await recordsOf(files, type)).map((r) => `${r.type} ${r.rangeId} ${r.name}`).sort();

for (const seed of [1, 2, 3, 4]) {
  test(`parts read as the whole does, alone and in any company (seed ${seed})`, async (t) => {
    const options = { flushIntervalMs: 0, compress: seed > 3 };
    const { whole, parts, dump } = await threeWays(
      t,
      (seed > 3 ? 10 : 24) << 10,
      options,
      (...on) => randomWork(seededRandom(seed), ...on),
    );
    const rows = await essence(whole);
    assert.ok(parts.length > 6);
    assert.deepEqual((await Promise.all(parts.map(essence))).flat().sort(), rows);
    const dumped = await essence(dump);
    assert.ok(dumped.length > 50 && dumped.every((row) => rows.includes(row)));

    const { ranges } = await summaryOf(whole);
    const merged = fileOf(await exported(parts.toReversed(), 'halprof', { compress: true }));
    for (const files of [parts, parts.toReversed(), [dump, ...parts], merged]) {
      const summary = await summaryOf(files);
      assert.deepEqual([codesOf(summary), summary.ranges], [[], ranges]);
      for (const type of ['range-events', 'executable-functions'])
        assert.deepEqual(await texts(files, type), await texts(whole, type));
    }
    const later = await texts(parts.slice(3), 'range-events');
    assert.deepEqual(later, [...new Set(later)]);
  });
}

test('a dump restates the functions and commands that it cites, and no others', async (t) => {
  const { dump } = await threeWays(t, 4096, { flushIntervalMs: 0 }, async (device, session) => {
    const names = ['unused', 'run', 'commanded'];
    const { functions } = device.registerExecutable({ functions: names });
    const [, commandBuffer] = [0, 2].map((ordinal) =>
      device.registerCommandBuffer({
        operations: [{ type: 'dispatch', function: functions[ordinal] }],
      }),
    );
    const recorder = device.createRecorder();
    for (let i = 0; i < 100; i++, await session.flush())
      recorder.hostExecution({
        function: functions[1],
        commandBuffer,
        commandIndex: 0,
        startNs: 1,
      });
  });
  const functions = await recordsOf(dump, 'executable-functions');
  assert.deepEqual(functions.map(({ name }) => name).sort(), ['commanded', 'run']);
  for (const type of ['executables', 'command-buffers', 'command-operations'])
    assert.equal((await recordsOf(dump, type)).length, 1, type);
});

test("parts keep every event's range when a flush fills many of them", async (t) => {
  const { parts } = await threeWays(
    t,
    1 << 20,
    {},
    (device) => startScene(device, 'ranges', 60_000).ended,
  );
  let total = 0;
  for (const part of parts) {
    const { ranges } = await summaryOf(part);
    assert.ok(ranges.every(({ name }) => name === 'item'));
    total += ranges[0]?.kernels ?? 0;
  }
  assert.equal(total, 60_000);
});

test('a dump is of the moment that it was asked for, though recording goes on', async (t) => {
  const device = await deviceFor(t);
  const [sink, file] = [flightRecorder({ maxBytes: 8 << 10, compress: true }), scratchPath()];
  const session = await device.beginProfiling({ families, sink, flushIntervalMs: 0 });
  await randomWork(seededRandom(5), device, session);
  await session.flush();
  // On a clock that races, the dump gives way after each piece.
  let nowMs = 0;
  t.mock.method(performance, 'now', () => (nowMs += 20));
  const expected = sink.bytes();
  const dumped = sink.dump(file);
  await Promise.all([dumped, randomWork(seededRandom(6), device, session)]);
  assert.ok(fs.readFileSync(file).equals(expected));
  assert.ok(sink.bytes().length < 2 * expected.length);
});

test('what is recorded during a dump is cut back to the limit as soon as the dump ends', async (t) => {
  const device = await deviceFor(t);
  const [sink, chunks] = [flightRecorder({ maxBytes: 8 << 10 }), []];
  const late = { begin: (info) => sink.begin(info), write: (chunk) => void chunks.push(chunk) };
  const options = { families: ['queue-events'], sink: { ...late, end() {} }, flushIntervalMs: 0 };
  const session = await device.beginProfiling(options);
  const recorder = device.createRecorder();
  for (let flush = 0; flush < 40; flush++) {
    for (let i = 0; i < 20; i++) recorder.queueEvent({ type: 'copy' });
    await session.flush();
  }
  let nowMs = 0;
  t.mock.method(performance, 'now', () => (nowMs += 20));
  const dumped = sink.dump(scratchPath());
  for (const chunk of chunks) sink.write(chunk);
  assert.ok(sink.bytes().length > 64 << 10);
  await dumped;
  assert.ok(sink.bytes().length < 16 << 10);
});
