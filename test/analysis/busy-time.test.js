import assert from 'node:assert/strict';
import { test } from 'node:test';
import { BusyTime } from '../../dist/analysis/busy-time.js';
import { Arena } from '../../dist/base/arena.js';
import { compressChunkSync } from '../../dist/format/chunk-compression.js';
import { Codec } from '../../dist/format/generated/halprof/codec.js';
import { gpuSession } from '../support/gpu-session.js';
import { writeLargeCapture } from '../support/large-capture.js';
import { seededRandom } from '../support/random.js';
import { codesOf, summaryOf } from '../support/reading.js';
import { scratchPath } from '../support/scratch.js';

/** By sorting everything, which a summary cannot afford. */
function unionOf(intervals) {
  const sorted = intervals.toSorted((a, b) => a[0] - b[0]);
  const gaps = [];
  let reach = sorted[0][0];
  for (const [start, end] of sorted) {
    if (start > reach) gaps.push(start - reach);
    reach = Math.max(reach, end);
  }
  const busyNs = gaps.reduce((left, gap) => left - gap, reach - sorted[0][0]);
  return { busyNs, gaps: gaps.length, longest: gaps.sort((a, b) => b - a).slice(0, 5) };
}

const arena = new Arena();

function busyTimeOf(rounds, window) {
  const busy = new BusyTime(arena, 0);
  for (const round of rounds) {
    round.forEach(([start, end], kernel) => busy.intervals.add(start, end, kernel));
    busy.trim(window);
  }
  busy.finish();
  return busy;
}

test('busy time is the union of intervals, however they overlap and are batched', () => {
  for (let seed = 0; seed < 150; seed++) {
    const random = seededRandom(seed);
    const below = (limit) => Math.floor(random() * limit);
    const [disorder, length] = [below(400), 1 + below(15)];
    const intervals = Array.from({ length: 2000 }, (_, i) => {
      const start = 10 * i + below(disorder) - 5000;
      return [start, start + below(length)];
    });
    const rounds = [];
    for (let at = 0; at < intervals.length;)
      rounds.push(intervals.slice(at, (at += 1 + below(300))));
    const busy = busyTimeOf(rounds, 64);
    const longest = busy.longestGaps.map((gap) => gap.durationNs);
    assert.ok(busy.exact);
    assert.deepEqual(
      { busyNs: busy.busyNs, gaps: busy.gaps, longest },
      unionOf(intervals),
      `seed ${seed}`,
    );
    const { values, binNs } = busy.plot();
    assert.equal(
      values.reduce((sum, fraction) => sum + fraction * binNs, 0),
      busy.busyNs,
    );
  }
});

test('an interval that comes after its time was settled gives an estimate, and says so', () => {
  const steady = Array.from({ length: 10_000 }, (_, i) => [10 * i, 10 * i + 4]);
  const late = [20_000, 60_000];
  const busy = busyTimeOf([steady, [late]], 64);
  assert.equal(busy.exact, false);
  assert.ok(Math.abs(busy.busyNs / unionOf([...steady, late]).busyNs - 1) < 0.01);
});

test('a device is the union of its queues, and gaps name the kernels either side', async () => {
  const gpu = gpuSession();
  const second = { queue: 1 };
  gpu.dispatch([
    ['a', 100, 227],
    ['b', 200, 300],
    ['inner', 210, 220],
    ['d', 1000, 1100],
  ]);
  gpu.dispatch([
    ['c', 250, 400, second],
    ['e', 1150, 1200, { ...second, submitTimeNs: gpu.host(1000) }],
  ]);
  const [device] = (await summaryOf(gpu.end())).devices;
  assert.deepEqual([device.busyNs, device.spanNs, device.idleNs, device.gaps], [450, 1100, 650, 2]);
  assert.deepEqual(device.longestGaps[0], {
    startNs: 400,
    durationNs: 600,
    before: 'c',
    after: 'd',
  });
  assert.deepEqual(
    device.queues.map((q) => [q.busyNs, q.longestGaps[0].before, q.latency?.p50Ns]),
    [
      [300, 'b', undefined],
      [200, 'c', 150],
    ],
  );
});

test('a dispatch with no submit time takes that of its submission on the same queue', async () => {
  const gpu = gpuSession();
  const submit = (queue, ns) => ({
    device: 0,
    queue,
    submissionId: 2n ** 63n,
    hostTimeNs: gpu.host(ns),
  });
  gpu.session.add('queue-events', [submit(0, 40), submit(1, 90)]);
  gpu.dispatch([
    ['a', 100, 110, { submissionId: 2n ** 63n }],
    ['a', 120, 130, { submissionId: 5n }],
  ]);
  const { latency } = (await summaryOf(gpu.end())).devices[0].queues[0];
  assert.deepEqual([latency.count, latency.maxNs], [1, 60]);
});

test('compressed queue events are decoded for the dispatches that need them', async () => {
  const gpu = gpuSession();
  const submit = (i) => ({ device: 0, queue: 0, submissionId: BigInt(i), hostTimeNs: gpu.host(i) });
  const submits = Array.from({ length: 50 }, (_, i) => submit(i + 1));
  gpu.session.add('queue-events', submits);
  gpu.capture.parts.push(compressChunkSync(gpu.capture.parts.pop()));
  assert.ok(gpu.capture.parts.at(-1).length < 1000);
  const undecodable = { count: 9, stride: 104, bytes: new Uint8Array(64).fill(255) };
  gpu.session.addPayload('queue-events', undecodable, { processId: 1, codec: Codec.Columns });
  gpu.dispatch([['a', 100, 110, { submissionId: 30n }]]);
  const summary = await summaryOf(gpu.end());
  assert.equal(summary.devices[0].queues[0].latency.maxNs, 70);
  assert.deepEqual(codesOf(summary), ['FILE_DAMAGED']);
});

test('totals stay exact past the point where intervals are settled', async () => {
  const path = scratchPath();
  const totalNs = writeLargeCapture(path, 500_000, { queues: 2 });
  const { complete, kernels, devices } = await summaryOf(path);
  assert.ok(complete && devices.every((device) => device.exact));
  assert.equal(
    kernels.reduce((sum, kernel) => sum + kernel.totalNs, 0),
    totalNs,
  );
  assert.equal(devices[0].busyNs + devices[1].busyNs, totalNs);
  assert.equal(devices[0].gaps + devices[1].gaps, 500_000 - 2);
});
