import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { CaptureBuilder } from '../support/capture-builder.js';
import { gpuSession } from '../support/gpu-session.js';
import { codesOf, summaryOf } from '../support/reading.js';
import { scratchPath } from '../support/scratch.js';

const UNFINISHED = { type: 'unfinished-dispatches' };

function fileOf(...parts) {
  const path = scratchPath();
  fs.writeFileSync(path, Buffer.concat(parts));
  return path;
}

test('every dispatch has one fate, and the fates add up', async () => {
  const gpu = gpuSession()
    .dispatch(
      [
        ['a', 10, 20],
        ['a', 30, 20],
      ],
      { droppedRecords: 3 },
    )
    .dispatch(
      [
        ['a', 0, 0],
        ['b', 0, 0],
      ],
      UNFINISHED,
    )
    .dispatch([['_Z4hangv.kd', 0, 0, { queue: 2 }]], UNFINISHED);
  gpu.session.add('dispatch-counts', [{ filtered: 4n, skipped: 5n }]);
  gpu.session.add('host-execution-events', [{ type: 'dispatch', startNs: 1n, endNs: 2n }], {
    droppedRecords: 7,
  });
  const summary = await summaryOf(gpu.end({ statusCode: 8 }));
  const fates = { recorded: 2, filtered: 4, skipped: 5, dropped: 3, unfinished: 1 };
  assert.deepEqual(summary.dispatches, { submitted: 15, ...fates });
  assert.equal(summary.droppedRecords, 10);
  assert.deepEqual(summary.unfinished, [
    { name: 'hang()', symbol: '_Z4hangv', pid: 100, device: 0, queue: 2 },
  ]);
  assert.deepEqual(codesOf(summary), ['RECORDS_DROPPED', 'DISPATCHES_UNFINISHED', 'TIMES_INVALID']);
  assert.equal(summary.complete, false);
});

test('a dispatch that hung and then finished leaves the capture complete', async () => {
  const gpu = gpuSession()
    .dispatch([['a', 0, 0]], UNFINISHED)
    .dispatch([['a', 1, 9]])
    .dispatch([], UNFINISHED);
  const { complete, problems, dispatches } = await summaryOf(gpu.end());
  assert.deepEqual([complete, problems, dispatches.submitted], [true, [], 1]);
});

test('bad ticks are counted by reason and stay out of statistics', async () => {
  const gpu = gpuSession();
  gpu.dispatch([
    ['k', 100, 150],
    ['k', 200, 200],
    ['k', 1, 2, { startTick: 0n }],
    ['k', 1, 2, { endTick: 0n }],
    ['k', 9, 8],
    ['k', 1, 9999, { flaw: 'stale' }],
    ['k', 1, 9999, { submitTimeNs: gpu.host(1e9) }],
    ['k', 1, 2 ** 50],
    ['k', 1, 9999, { flaw: 'shared-signal' }],
    ['k', 1, 9999, { flaw: 77 }],
  ]);
  const summary = await summaryOf(gpu.end());
  const reasons = { zero: 2, reversed: 1, stale: 2, future: 1, 'shared-signal': 1, other: 1 };
  assert.deepEqual(summary.invalidDispatches, reasons);
  const [{ count, invalid, totalNs, minNs, maxNs }] = summary.kernels;
  assert.deepEqual([count, invalid, totalNs, minNs, maxNs], [2, 8, 50, 0, 50]);
  assert.equal(summary.devices[0].busyNs, 50);
  assert.deepEqual(codesOf(summary), ['SHARED_SIGNAL', 'TIMES_INVALID']);
  assert.match(summary.problems[1].message, /^7 dispatches/);
});

test('stored problems come first, and a failed or missing end is a problem', async () => {
  const gpu = gpuSession();
  gpu.session.add('problems', [{ code: 'PROCESS_KILLED', message: 'by SIGKILL' }]);
  assert.deepEqual(codesOf(await summaryOf(gpu.capture)), ['PROCESS_KILLED', 'SESSION_NOT_ENDED']);
  const { problems } = await summaryOf(gpu.end({ statusCode: 8 }));
  assert.match(problems[1].message, /ended with RESOURCE_EXHAUSTED/);
  assert.deepEqual(codesOf(await summaryOf(new CaptureBuilder())), ['NO_SESSION']);
});

test('losing any one chunk, to damage or outright, is never complete', async () => {
  const { parts } = gpuSession()
    .dispatch([
      ['a', 1, 5],
      ['a', 6, 9],
    ])
    .dispatch([['a', 10, 12]])
    .end();
  for (let lost = 1; lost < parts.length; lost++) {
    const last = lost === parts.length - 1;
    const missing = await summaryOf(fileOf(...parts.toSpliced(lost, 1)));
    assert.ok(codesOf(missing).includes(last ? 'SESSION_NOT_ENDED' : 'CHUNKS_MISSING'));
    assert.equal(missing.dispatches.submitted, 3);
    assert.equal(missing.dispatches.dropped, 3 - missing.dispatches.recorded);

    const flipped = Buffer.from(parts[lost]);
    flipped[flipped.length - 9] ^= 1;
    const { problems } = await summaryOf(fileOf(...parts.with(lost, flipped)));
    const offset = Buffer.concat(parts.slice(0, lost)).length;
    assert.equal(problems[0].code, 'FILE_DAMAGED');
    assert.match(problems[0].message, new RegExp(`\\b${offset}\\b`));
  }
});

test('the files of a rotated session are complete together, in any order, and partial apart', async () => {
  const gpu = gpuSession();
  const { parts } = gpu.capture;
  gpu.functionOf('a', 1);
  const restated = [...parts];
  const part = () => gpu.session.add('session-part', [{ reason: 'rotation' }]);
  part();
  gpu.dispatch([['a', 10, 20]]).dispatch([['a', 0, 0]], UNFINISHED);
  const first = fileOf(...parts.splice(0));
  part();
  gpu.session.add('processes', [{ pid: 100, title: 'renamed' }]);
  gpu
    .dispatch([['a', 50, 70]])
    .dispatch([], UNFINISHED)
    .end();
  const second = fileOf(...restated, ...parts);

  for (const files of [
    [first, second],
    [second, first],
  ]) {
    const { problems, kernels, devices, processes } = await summaryOf(files);
    assert.deepEqual(problems, []);
    assert.deepEqual([kernels[0].count, devices[0].idleNs, processes[0].title], [2, 30, 'renamed']);
  }
  assert.deepEqual(codesOf(await summaryOf(first)), ['SESSION_PARTIAL', 'DISPATCHES_UNFINISHED']);
  const alone = await summaryOf(second);
  assert.deepEqual([codesOf(alone), alone.dispatches.dropped], [['SESSION_PARTIAL'], 0]);
});

test('a selection hides no problem', async () => {
  const capture = gpuSession()
    .dispatch([['a', 1, 2, { flaw: 'shared-signal' }]], { droppedRecords: 1 })
    .end();
  const summary = await summaryOf(capture, { pid: 1 });
  assert.deepEqual([summary.kernels, codesOf(summary)], [[], ['RECORDS_DROPPED', 'SHARED_SIGNAL']]);
});
