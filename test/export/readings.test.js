// An export learns whether its capture is complete from the reading that it makes anyway.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gpuSession } from '../support/gpu-session.js';
import { withCapture } from '../support/reading.js';
import { scratchPath } from '../support/scratch.js';

/** Its one invalid dispatch, and its drops, lie outside the window that the tests select. */
const lossyCapture = () =>
  gpuSession()
    .dispatch([['early', 100, 200]])
    .dispatch([['reversed', 9000, 8000]], { droppedRecords: 3 })
    .end();

/** Exports, and counts how often the dispatches were read for that. */
const exported = (format, options) =>
  withCapture(lossyCapture(), async (capture) => {
    const { problems } = await capture.summary();
    const { source } = capture;
    const read = source.read.bind(source);
    let readings = 0;
    source.read = (how) => {
      if (how?.types?.has('dispatch-events') ?? true) readings++;
      return read(how);
    };
    const result = await capture.export(format, scratchPath('output'), options);
    assert.deepEqual(result, { complete: false, problems });
    assert.deepEqual(problems.map(({ code }) => code).sort(), ['RECORDS_DROPPED', 'TIMES_INVALID']);
    return readings;
  });

for (const format of ['csv', 'parquet', 'perfetto', 'chrome']) {
  test(`${format} looks for steps and then reads once, and reports losses outside its window`, async () => {
    assert.equal(await exported(format, { toNs: 1000 }), 2);
  });
}

test('a table with no steps takes one reading', async () => {
  assert.equal(await exported('csv', { table: 'calls', toNs: 1000 }), 1);
});
