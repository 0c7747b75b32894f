// A file large enough for a second thread to verify its checksums.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { ChecksumsAhead } from '../../dist/read/halprof/checksums-ahead.js';
import { openCaptureFile } from '../../dist/read/capture-file.js';
import { writeLargeCapture } from '../support/large-capture.js';
import { codesOf, summaryOf } from '../support/reading.js';
import { scratchPath } from '../support/scratch.js';

const DISPATCHES = 700_000;
const path = scratchPath('large.halprof');
const totalNs = writeLargeCapture(path, DISPATCHES);

function flip(offset) {
  const [file, byte] = [fs.openSync(path, 'r+'), new Uint8Array(1)];
  fs.readSync(file, byte, 0, 1, offset);
  fs.writeSync(file, Uint8Array.of(byte[0] ^ 1), 0, 1, offset);
  fs.closeSync(file);
}

test('every dispatch of a sound file counts', async () => {
  const { complete, dispatches, kernels } = await summaryOf(path);
  assert.deepEqual([complete, dispatches.recorded], [true, DISPATCHES]);
  assert.equal(
    kernels.reduce((sum, kernel) => sum + kernel.totalNs, 0),
    totalNs,
  );
});

test('a flipped bit costs its chunk, and the thread vouches only for what precedes it', async (t) => {
  const flipped = 90e6;
  flip(flipped);
  t.after(() => flip(flipped));
  const summary = await summaryOf(path);
  assert.deepEqual(codesOf(summary), ['FILE_DAMAGED', 'CHUNKS_MISSING']);
  assert.equal(summary.dispatches.recorded, DISPATCHES - 6144);

  const file = await openCaptureFile({ path }, true);
  const ahead = await ChecksumsAhead.start((await file.open()).input);
  if (ahead) {
    const chunkStart = Number(/byte (\d+)/.exec(summary.problems[0].message)[1]);
    while (!ahead.covers(chunkStart)) await setTimeout(5);
    await ahead.stop();
    assert.equal(ahead.covers(flipped), false);
  }
  await file.close();
});
