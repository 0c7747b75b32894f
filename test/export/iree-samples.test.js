// Our IREE exports against IREE's own answers for its sample bundles.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { noSamples as skip, rowsOf, sample, sampleNames } from '../support/iree.js';
import { exported } from '../support/read-items.js';

/** IREE fails on these, or gets them wrong. Each has a test of its own. */
const DIFFERENT = /^(damaged-cut|legacy-exports|id-reuse|second-session-never-ended)/;
/** We write today's record lengths and content types, and no partial record. */
const REWRITTEN = /^(damaged-cut|legacy-exports|longer-records)/;

const jsonl = async (bytes) => String(await exported(bytes, 'ireeperf-jsonl'));
const answer = (name, file = 'export.jsonl') => String(sample(name, file));
const keys = (text) =>
  rowsOf(text).flatMap((row) => (row.record_type === 'dispatch_event' ? row.key : []));

test("ireeperf-jsonl is IREE's, byte for byte", { skip }, async () => {
  for (const name of sampleNames.filter((n) => !DIFFERENT.test(n))) {
    assert.equal(await jsonl(sample(name)), answer(name), name);
  }
});

test('a bundle comes back from .halprof as it was', { skip }, async () => {
  for (const name of sampleNames) {
    const back = await exported(
      await exported(sample(name), 'halprof', { compress: true }),
      'ireeprof',
    );
    assert.equal(await jsonl(back), await jsonl(sample(name)), name);
    if (!REWRITTEN.test(name)) assert.ok(back.equals(sample(name)), name);
  }
});

test('a cut bundle gives the rows before the cut', { skip }, async () => {
  // The clock fit has fewer samples, so derived times differ.
  const raw = (text) =>
    text
      .replace(/"clock_fit_first_sample_id".*/g, '')
      .trimEnd()
      .split('\n');
  for (const name of ['damaged-cut', 'damaged-cut-unfinalized']) {
    const expected = raw(answer('gpu-small')).filter(
      (row) => !/"source_record_index":1[4-9]/.test(row),
    );
    assert.deepEqual(raw(await jsonl(sample(name))), expected);
  }
});

test('the old content type is read as functions', { skip }, async () => {
  const renamed = answer('legacy-exports', 'old-tool/export.jsonl')
    .replaceAll('"executable_export"', '"executable_function"')
    .replace(/"(export(?=_ordinal|_count)|pipeline(?=_hash))/g, '"function');
  assert.equal(await jsonl(sample('legacy-exports')), renamed);
});

test('a reused executable id takes its name from its own session', { skip }, async () => {
  const text = await jsonl(sample('id-reuse-across-sessions'));
  assert.deepEqual(keys(text), [
    ...new Array(3).fill('kernel_a'),
    ...new Array(3).fill('kernel_b'),
  ]);
  assert.equal(
    text.replaceAll('"key":"kernel_b"', '"key":"kernel_a"'),
    answer('id-reuse-across-sessions'),
  );
});

test("a session that never ended follows IREE's rows", { skip }, async () => {
  const text = await jsonl(sample('second-session-never-ended'));
  assert.ok(text.startsWith(answer('second-session-never-ended')));
  assert.equal(keys(text).length, 8);
});

test('merged bundles keep their own names and clock fits', { skip }, async () => {
  const names = ['gpu-basic', 'drops-only', 'gpu-clock-drift'];
  const timed = (text) =>
    rowsOf(text)
      .filter((row) => row.record_type === 'dispatch_event')
      .map((row) => `${row.key} ${row.start_driver_host_cpu_time_ns} ${row.duration_ns}`);
  const merged = await jsonl(
    await exported(
      names.map((name) => sample(name)),
      'ireeprof',
    ),
  );
  assert.deepEqual(timed(merged).sort(), names.flatMap((name) => timed(answer(name))).sort());
  const concatenated = await jsonl(Buffer.concat(names.map((name) => sample(name))));
  assert.deepEqual(timed(concatenated).sort(), timed(merged).sort());
});
