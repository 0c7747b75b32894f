// A window leaves most chunks of a compressed capture undecoded, and must not change any answer.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { compressChunkSync } from '../../dist/format/chunk-compression.js';
import { readEnvelope } from '../../dist/format/chunk-envelope.js';
import { encodeChunk } from '../../dist/format/chunk-encoder.js';
import { Timeline } from '../../dist/model/timeline.js';
import { gpuSession } from '../support/gpu-session.js';
import { writeLargeCapture } from '../support/large-capture.js';
import { seededRandom } from '../support/random.js';
import { summaryOf, withCapture } from '../support/reading.js';
import { scratchPath } from '../support/scratch.js';

const MS = 1e6;

/** By chunk type. */
const skippedIn = (input, window) =>
  withCapture(input, async ({ source }) => {
    const skipped = {};
    for await (const { chunk } of (await Timeline.open(source, window)).chunks())
      if (chunk.skippedRecords) skipped[chunk.type] = (skipped[chunk.type] ?? 0) + 1;
    return skipped;
  });

/** Leaves out what names the file. */
async function answersOf(input, window) {
  const { sessions, findings, ...rest } = await summaryOf(input, window);
  return { ...rest, sessions: sessions.length, findings: findings.map(({ message }) => message) };
}

function compress(capture) {
  capture.parts = capture.parts.map((part, i) => (i > 0 ? compressChunkSync(part) : part));
  return capture;
}

test("a window of a server's capture has the answers of its uncompressed copy", async () => {
  const [compressed, plain] = [scratchPath(), scratchPath()];
  writeLargeCapture(compressed, 100_000, { recorded: true });
  await withCapture(compressed, (capture) => capture.export('halprof', plain));
  const middle = { fromNs: 2000 * MS, toNs: 2100 * MS };
  const skipped = await skippedIn(compressed, middle);
  assert.ok(skipped['dispatch-events'] >= 14 && skipped['api-calls'] >= 8, JSON.stringify(skipped));
  for (const window of [middle, { toNs: 400 * MS }, { fromNs: 2500 * MS, name: 'kernel_1*' }]) {
    const answers = await answersOf(compressed, window);
    assert.ok(answers.kernels.length > 0 && answers.steps.count > 0);
    assert.deepEqual(answers, await answersOf(plain, window));
  }
});

/** Bursts of launches that run one after another, on two devices. `spoil` may change a row. */
function bursts(random, spoil = () => {}) {
  const gpu = gpuSession({ devices: [{}, {}] });
  for (let chunk = 0, ns = 50 * MS; chunk < 3; chunk++) {
    const rows = [];
    for (let submitNs; rows.length < 1500; ns += 200_000) {
      if (random() < 0.02 || rows.length === 0) submitNs = ns;
      const fields = { device: Math.floor(2 * random()), submitTimeNs: gpu.host(submitNs++) };
      rows.push(['kernel', ns, ns + 100_000, fields]);
    }
    if (chunk === 1) spoil(rows[Math.floor(random() * rows.length)], gpu);
    gpu.dispatch(rows);
  }
  return gpu.end();
}

test('an invalid time makes a capture incomplete, however far from the window', async () => {
  const random = seededRandom(3);
  const window = { toNs: 100 * MS };
  const sound = compress(bursts(random));
  assert.deepEqual(await skippedIn(sound, window), { 'dispatch-events': 2 });
  assert.equal((await summaryOf(sound, window)).complete, true);
  const faults = {
    stale: (row, gpu) => (row[3].submitTimeNs = gpu.host(row[2] + 3 * MS)),
    future: (row) => (row[2] = 2 ** 41),
    reversed: (row) => (row[2] = row[1] - 1),
    zero: (row) => (row[3].startTick = 0n),
    'shared-signal': (row) => (row[3].flaw = 'shared-signal'),
  };
  for (const reason of [...Object.keys(faults), ...Array(8).fill('stale')]) {
    const { invalidDispatches } = await summaryOf(compress(bursts(random, faults[reason])), window);
    assert.deepEqual(invalidDispatches, { [reason]: 1 });
  }
});

test('malformed bounds are ignored', async () => {
  const window = { fromNs: 400 * MS, toNs: 500 * MS };
  const { kernels } = await summaryOf(bursts(seededRandom(1)), window);
  for (const numbers of [[], [0n], [0n, 1n, 2n, 3n, 2n ** 63n], [2n ** 40n, 1n, 2n, 3n, 0n]]) {
    const capture = compress(bursts(seededRandom(1)));
    capture.parts = capture.parts.map((part, i) => {
      const envelope = i > 0 && readEnvelope(part, part.length);
      if (!envelope?.timeBounds) return part;
      const { payloadOffset, payloadLength } = envelope;
      const bytes = part.subarray(payloadOffset, payloadOffset + payloadLength);
      const timeBounds = BigUint64Array.from(numbers);
      return encodeChunk({ ...envelope, timeBounds }, { ...envelope, bytes });
    });
    assert.deepEqual((await summaryOf(capture, window)).kernels, kernels);
  }
});
