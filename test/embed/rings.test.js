// Rings are shared out so that every writer has one, and events keep their place in their ranges.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { codesOf, summaryOf } from '../support/reading.js';
import { captureOf, deviceFor, record } from '../support/recording.js';
import { until } from '../support/sinks.js';
import { scene, startScene } from './programs.js';

const families = ['host-execution'];

async function sceneIn(t, options, ...args) {
  const device = await deviceFor(t);
  const work = () => startScene(device, ...args).ended;
  const { file, result } = await captureOf(device, { families, ...options }, work);
  return { result, summary: await summaryOf(file) };
}

for (const threads of [256, 2560]) {
  test(`${threads} quiet threads lose nothing`, async (t) => {
    const { result, summary } = await sceneIn(t, {}, 'trickle', threads);
    assert.deepEqual([result.problems, summary.kernels[0].count], [[], 10 * threads]);
  });
}

/** The memory behind the rings that this process, the recorder, has mapped. */
const residentRingBytes = () =>
  [...fs.readFileSync('/proc/self/smaps', 'utf8').matchAll(/halprof-ring[^]*?Rss: +(\d+)/g)].reduce(
    (sum, [, kib]) => sum + 1024 * kib,
    0,
  );

test('a ring that grew for a burst gives its memory back, and its writer goes on', async (t) => {
  const device = await deviceFor(t);
  const { file, result } = await captureOf(device, { families }, async (session) => {
    const { child, printed, ended } = startScene(device, 'bursts', 3, 20_000);
    await printed(/burst/);
    await session.flush();
    await until(() => residentRingBytes() < 128 << 10);
    child.stdin.end();
    await ended;
  });
  assert.deepEqual([result.problems, (await summaryOf(file)).kernels[0].count], [[], 80_000]);
});

test('every event is in its range, however often the rings are drained', async (t) => {
  const options = { flushIntervalMs: 1, maxBufferBytes: 1 << 30 };
  for (let run = 0; run < 3; run++) {
    const { summary } = await sceneIn(t, options, 'ranges', 400_000);
    assert.deepEqual(
      summary.ranges.map(({ name, count, kernels }) => [name, count, kernels]),
      [['item', 400_000, 400_000]],
    );
  }
});

test('and when one flush has them all', async (t) => {
  const options = { flushIntervalMs: 0, maxBufferBytes: 1 << 30 };
  const { summary } = await sceneIn(t, options, 'ranges', 400_000);
  assert.deepEqual(
    summary.ranges.map(({ name, kernels }) => [name, kernels]),
    [['item', 400_000]],
  );
});

test('a program that closes our socket goes on being recorded, and any loss is counted', async (t) => {
  const { result, summary } = await sceneIn(t, {}, 'daemon');
  assert.equal(summary.kernels[0].count + result.droppedRecords, 8010);
  assert.ok(summary.kernels[0].count > 4000);
});

test('--buffer sets the memory, and the remedy for a drop names it', async () => {
  const { file, stderr } = record(scene('trickle', 1000), { flags: ['--buffer', '1'] });
  assert.deepEqual(codesOf(await summaryOf(file)), ['RECORDS_DROPPED']);
  assert.match(stderr, /record --buffer/);
  assert.match(record(['true'], { flags: ['--buffer', '0'] }).stderr, /--buffer must be 1 to/);
});

test('if it does so inside a range, that is a problem', async (t) => {
  assert.ok(codesOf((await sceneIn(t, {}, 'daemon', 1)).result).includes('RANGES_UNSEEN'));
});

test('a writer with no descriptor for a new ring goes on with its retired one', async (t) => {
  const { result, summary } = await sceneIn(t, {}, 'starved', 'idle');
  assert.deepEqual([result.problems, summary.kernels[0].count], [[], 5000]);
});
