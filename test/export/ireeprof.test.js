import assert from 'node:assert/strict';
import { test } from 'node:test';
import { IREE_LAYOUTS } from '../../dist/read/ireeprof/layouts.js';
import { double } from '../../dist/export/iree/row-values.js';
import { CHUNK_TYPES } from '../../dist/format/generated/layouts.js';
import { run } from '../../scripts/tools.js';
import { CaptureBuilder } from '../support/capture-builder.js';
import { ireeProfile, noIreeProfile, rowsOf } from '../support/iree.js';
import { randomCapture } from '../support/random-capture.js';
import { seededRandom } from '../support/random.js';
import { exported, readItems, summaryOfBytes } from '../support/read-items.js';

const rowsFor = async (input, type) =>
  rowsOf(await exported(input, 'ireeperf-jsonl')).filter((row) => row.record_type === type);
const distinct = (rows, ...keys) =>
  new Set(rows.map((row) => keys.map((key) => row[key]).join())).size;

/** Two processes on one GPU that use the same ids for everything, and define as little as they may. */
function twoProcesses(hostName) {
  const capture = new CaptureBuilder();
  const session = capture
    .session({ hostName })
    .add('devices', [{ device: 0, pciAddress: '0000:03:00.0' }]);
  session.add(
    'clock-correlations',
    [1n, 2n].map((n) => ({
      flags: 11,
      device: 0,
      sampleId: n,
      deviceTick: n * 1000n,
      hostCpuTimestampNs: n * 10_000n,
      hostTimeBeginNs: n * 10_000n,
      hostTimeEndNs: n * 10_000n,
    })),
  );
  for (const processId of [1, 2]) {
    const add = (type, ...records) => session.add(type, records, { processId });
    const kernel = {
      executableId: 1n,
      functionOrdinal: 0,
      device: 0,
      submissionId: 1n,
      commandBufferId: 1n,
    };
    add('processes', { pid: 100 + processId });
    add('queues', { device: 0, queue: 1, streamId: 1n });
    add('executable-functions', { ...kernel, name: `${hostName}${processId}` });
    add('queue-events', {
      ...kernel,
      type: 'dispatch',
      queue: 0,
      eventId: 1n,
      hostTimeNs: 10_500n,
    });
    add('memory-events', { type: 'buffer-allocate', device: 0, allocationId: 1n, length: 64n });
    add(
      'dispatch-events',
      { ...kernel, queue: 0, eventId: 2n, startTick: 1100n, endTick: 1200n },
      { ...kernel, queue: 1, eventId: 3n, startTick: 1100n, endTick: 1300n },
    );
    add('event-relationships', {
      device: 0,
      queue: 0,
      sourceType: 'queue-submission',
      sourceId: 1n,
      targetType: 'dispatch-event',
      targetId: 2n,
    });
    add(
      'executable-traces',
      ...[1n, 2n].map((traceId) => ({ ...kernel, queue: 0, traceId, data: Uint8Array.of(1) })),
    );
  }
  session.end();
  return capture.bytes();
}
const cluster = [twoProcesses('a'), twoProcesses('b')];

test('every field that IREE has survives, and one process keeps its ids', async () => {
  for (let seed = 0; seed < 10; seed++) {
    const { capture, chunks } = randomCapture(seed, { mostRecords: 1 });
    const read = await readItems(await exported(capture.bytes(), 'ireeprof'));
    for (const {
      type,
      records: [written],
    } of chunks.filter((chunk) => IREE_LAYOUTS.has(chunk.type))) {
      const { words, trailers } = IREE_LAYOUTS.get(type);
      const offsets = new Set([...words, ...trailers].map(({ ours }) => ours));
      const names = CHUNK_TYPES[type].layout.fields
        .filter(({ offset }) => offsets.has(offset))
        .map(({ name }) => name)
        .filter((name) =>
          name === 'streamId' ? written.streamId : !(name.endsWith('Tick') && written.flaw),
        );
      // Definitions that were made up for it have no flags and no name, and never follow its own.
      const candidates = read.chunks.flatMap((chunk) => (chunk.type === type ? chunk.records : []));
      for (const name of names)
        assert.deepEqual(candidates[0][name], written[name], `${seed} ${type} ${name}`);
    }
  }
});

test('processes and hosts that collide are renumbered, and their joins hold', async () => {
  const dispatches = await rowsFor(cluster, 'dispatch_event');
  assert.deepEqual(
    dispatches.map((row) => [row.key, row.physical_device_ordinal, row.duration_ns]),
    ['a1', 'a2', 'b1', 'b2'].flatMap((key, i) => [1000, 2000].map((ns) => [key, i >> 1, ns])),
  );
  assert.equal(distinct(dispatches, 'event_id'), 8);
  assert.equal(distinct(dispatches, 'physical_device_ordinal', 'queue_ordinal'), 8);
  for (const id of ['executable_id', 'submission_id', 'command_buffer_id'])
    assert.equal(distinct(dispatches, id), 4);
  assert.equal(distinct(await rowsFor(cluster, 'memory_event'), 'allocation_id'), 4);
  assert.equal(distinct(await rowsFor(cluster, 'session'), 'session_id'), 2);
  const onFirstQueue = dispatches.filter((_, i) => i % 2 === 0);
  assert.deepEqual(
    (await rowsFor(cluster, 'event_relationship')).map((row) => [
      row.stream_id,
      row.source_id,
      row.target_id,
    ]),
    onFirstQueue.map((row) => [row.stream_id, row.submission_id, row.event_id]),
  );
  assert.equal(distinct(await rowsFor(cluster, 'queue'), 'stream_id'), 8);
  assert.equal((await rowsFor(cluster, 'executable_trace')).length, 8);
});

test('flawed ticks are invalid, and losses that IREE has no record for are marked', async () => {
  const capture = new CaptureBuilder();
  capture
    .session()
    .add(
      'dispatch-events',
      [0, 1].map((queue) => ({
        queue,
        startTick: 1n,
        endTick: 2n,
        flaw: queue ? 'stale' : 'none',
      })),
      { droppedRecords: 3 },
    )
    .add('range-events', [], { droppedRecords: 4 })
    .add('problems', [{ code: 'PROCESS_KILLED', message: 'killed' }])
    .end();
  assert.deepEqual(
    (await rowsFor(capture.bytes(), 'dispatch_event')).map((row) => row.valid),
    [true, false],
  );
  const errors = (await rowsFor(capture.bytes(), 'diagnostic')).filter(
    (row) => row.severity === 'error',
  );
  assert.deepEqual(
    errors.map((row) => [row.content_type.split('.').at(-1), row.dropped_records]),
    [
      ['dispatch-events', 3],
      ['range-events', 4],
      ['problems', 0],
    ],
  );
  const summary = await summaryOfBytes(await exported(capture.bytes(), 'ireeprof'));
  assert.deepEqual([summary.complete, summary.droppedRecords], [false, 7]);
});

test("doubles are spelt as C's printf spells them", () => {
  const random = seededRandom(1);
  const values = [
    0,
    1,
    10,
    0.1,
    1e-4,
    9.9999e-5,
    1e16,
    1e17,
    1e100,
    5e-324,
    2 ** -25,
    3 * 2 ** -25,
    2 ** 50 + 0.25,
    2 ** 50 + 0.75,
  ];
  for (let i = 0; i < 300; i++)
    values.push((random() - 0.5) * 10 ** Math.floor(random() * 44 - 22));
  const bits = [...new BigUint64Array(Float64Array.from(values).buffer)];
  // In hexadecimal, so that printf's own long double holds the same value.
  const hex = bits.map((word) => {
    const exponent = Number((word >> 52n) & 0x7ffn);
    const fraction = (word % 2n ** 52n).toString(16).padStart(13, '0');
    return `${word >> 63n ? '-' : ''}0x${exponent ? 1 : 0}.${fraction}p${Math.max(exponent, 1) - 1023}`;
  });
  const expected = run('printf', ['%.17g\n', ...hex], { env: { ...process.env, LC_ALL: 'C' } });
  assert.deepEqual(
    bits.map((word) => double(word).text),
    expected.trimEnd().split('\n'),
  );
});

test(
  'iree-profile reads what we write, and exports it as we do',
  { skip: noIreeProfile },
  async () => {
    const bundle = await exported(cluster, 'ireeprof');
    const commands =
      'summary statistics explain executable dispatch command queue counter memory cat';
    for (const command of commands.split(' '))
      assert.ok(await ireeProfile(bundle, command), command);
    const exportOf = (bytes) =>
      ireeProfile(bytes, 'export', '--format=ireeperf-jsonl', '--output=-');
    assert.equal(await exportOf(bundle), String(await exported(cluster, 'ireeperf-jsonl')));
    for (let seed = 0; seed < 40; seed++) {
      const { capture, chunks } = randomCapture(seed, { processes: 2 });
      // IREE refuses block numbers that disagree with their flag, as random ones do.
      const parts = capture.parts.filter((_, i) => chunks[i - 2]?.type !== 'command-operations');
      const input = Buffer.concat(parts);
      assert.equal(
        await exportOf(await exported(input, 'ireeprof')),
        String(await exported(input, 'ireeperf-jsonl')),
      );
    }
  },
);
