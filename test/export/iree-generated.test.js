// What iree-samples.test.js asks of IREE's own bundles, asked of generated ones, which every clone has.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { CHUNK_TYPES } from '../../dist/format/generated/layouts.js';
import { IREE_LAYOUTS } from '../../dist/read/ireeprof/layouts.js';
import { IreeBundle, ireePayload } from '../support/iree-bundle.js';
import { rowsOf } from '../support/iree.js';
import { randomCapture } from '../support/random-capture.js';
import { exported, readItems, summaryOfBytes } from '../support/read-items.js';
import { codesOf } from '../support/reading.js';

const jsonl = async (input) => String(await exported(input, 'ireeperf-jsonl'));
const rowsFor = async (input, type) =>
  rowsOf(await jsonl(input)).filter((row) => row.record_type === type);
const columns = (rows, ...keys) => rows.map((row) => keys.map((key) => row[key]));
const QUEUE = { device: 0, queue: 0 };
const KERNEL = { executableId: 1n, functionOrdinal: 0 };

const clockSample = (tick, ns, flags = 11) => ({
  flags,
  device: 0,
  sampleId: BigInt(tick),
  deviceTick: BigInt(tick),
  hostCpuTimestampNs: BigInt(ns),
  hostTimeBeginNs: BigInt(ns),
  hostTimeEndNs: BigInt(ns),
});
const dispatches = (...spans) =>
  spans.map(([start, end], i) => ({
    ...KERNEL,
    eventId: BigInt(i + 1),
    startTick: BigInt(start),
    endTick: BigInt(end),
  }));

/** Begins a session in which a kernel runs for 100 ticks and for 200, on a clock of `nsPerTick`. */
function running(name, { bundle = new IreeBundle(), nsPerTick = 10, from = 0, spans } = {}) {
  spans ??= [
    [from + 1100, from + 1200],
    [from + 1300, from + 1500],
  ];
  return bundle
    .begin()
    .add('devices', [{ device: 0, queueCount: 1 }])
    .add('executable-functions', [{ ...KERNEL, name }])
    .add(
      'clock-correlations',
      [1000, 2000].map((tick) => clockSample(from + tick, (from + tick) * nsPerTick)),
    )
    .add('dispatch-events', dispatches(...spans), QUEUE);
}
const timesIn = async (input) =>
  columns(
    await rowsFor(input, 'dispatch_event'),
    'key',
    'start_driver_host_cpu_time_ns',
    'duration_ns',
  );
const twice = (name, nsPerTick = 10) => [
  [name, 1100 * nsPerTick, 100 * nsPerTick],
  [name, 1300 * nsPerTick, 200 * nsPerTick],
];

/** IREE's key for a field of ours, where that is not the field's name in snake case. */
const KEYS = {
  device: 'physical_device_ordinal',
  queue: 'queue_ordinal',
  startNs: 'start_host_time_ns',
  endNs: 'end_host_time_ns',
  blockName: 'block',
  epoch: 'region_epoch',
  index: 'region_index',
  nextIndex: 'next_region_index',
};
const snake = (name) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
const REGION_KEYS = [
  [/^(dispatch_count|tile_count|(lookahead_)?width_bucket)$/, 'region_$1'],
  [/^next_(?!region)/, 'next_region_'],
  [/^(publish_)?keep_/, 'retention_$&'],
  [/^tail_remaining_tiles_/, 'tail_no_work.remaining_tiles.'],
  [/^tail_(\w+)_sum_ns$/, 'tail_no_work.time_sums.$1_ns'],
  [/^tail_(?!no_work)/, 'tail_no_work.'],
];

function valueIn(row, type, field) {
  let key = KEYS[field] ?? snake(field);
  if (type === 'command-region-events')
    key = REGION_KEYS.reduce((text, rule) => text.replace(...rule), key);
  return key.split('.').reduce((object, part) => object?.[part], row);
}

test('each number and name of a record is in its row, under its own key', async () => {
  // Enums, hashes and what trails a record are spelt otherwise, and have tests below.
  const SPELT =
    /^(type|sourceType|targetType|dependencyStrategy|scope|format|deviceClass|unit|valueKind|semantic|plotHint|uuid|\w+Hash|data|values)$/;
  const { chunks } = randomCapture(1, { mostRecords: 1 });
  const shared = chunks.filter(({ type }) => IREE_LAYOUTS.has(type) && !/code-object/.test(type));
  assert.equal(shared.length, IREE_LAYOUTS.size - 2);
  for (const {
    type,
    records: [template],
  } of shared) {
    let next = 100;
    const distinct = (value) =>
      Array.isArray(value)
        ? value.map(distinct)
        : typeof value === 'bigint'
          ? BigInt(next++)
          : typeof value === 'string'
            ? `text ${next++}`
            : next++;
    const { words, trailers } = IREE_LAYOUTS.get(type);
    const offsets = new Set([...words, ...trailers].map(({ ours }) => ours));
    const fields = CHUNK_TYPES[type].layout.fields
      .filter(({ name, offset }) => offsets.has(offset) && !SPELT.test(name))
      .map(({ name }) => name);
    const record = Object.fromEntries(fields.map((name) => [name, distinct(template[name])]));
    const bundle = new IreeBundle().begin().add(type, [record]).end();
    const row = rowsOf(await jsonl(bundle.bytes()))[2];
    for (const field of fields)
      assert.equal(String(valueIn(row, type, field)), String(record[field]), `${type} ${field}`);
  }
});

test('enums, hashes and names are spelt as IREE spells them', async () => {
  const bytes = running('gemm')
    .add('devices', [{ device: 1, flags: 1, uuid: Array.from({ length: 16 }, (_, i) => i) }])
    .add('executables', [{ executableId: 1n, flags: 1, codeObjectHash: [0xabn, 2n ** 63n] }])
    .add('command-buffers', [{ commandBufferId: 5n, device: 1 }])
    .add('command-operations', [
      { type: 'dispatch', commandBufferId: 5n, ...KERNEL },
      { type: 'dispatch', commandBufferId: 5n, executableId: 9n, functionOrdinal: 2 },
      { type: 'dispatch', commandBufferId: 6n, executableId: 9n, functionOrdinal: 2 },
      { type: 'copy', commandBufferId: 5n },
    ])
    .add('queue-device-events', [{ type: 'host-call', ...QUEUE, startTick: 1000n, endTick: 1050n }])
    .add('host-execution-events', [
      { type: 'dispatch', ...KERNEL, startNs: 10n, endNs: 35n },
      { type: 'fill', startNs: 35n, endNs: 10n },
    ])
    .add(
      'counter-samples',
      [4, 0].map((flags) => ({
        scope: 'device-time-range',
        flags,
        ...QUEUE,
        startTick: 1000n,
        endTick: 1010n,
        values: [7n, 8n],
      })),
    )
    .end()
    .bytes();
  const rows = rowsOf(await jsonl(bytes));
  const of = (type, ...keys) =>
    columns(
      rows.filter((row) => row.record_type === type),
      ...keys,
    );
  assert.deepEqual(of('device', 'physical_device_uuid').flat(), [
    null,
    '000102030405060708090a0b0c0d0e0f',
  ]);
  assert.deepEqual(of('executable', 'code_object_hash').flat(), [
    '00000000000000ab8000000000000000',
  ]);
  assert.deepEqual(of('command_operation', 'key').flat(), [
    'gemm',
    'device1/executable9#2',
    'executable9#2',
    'copy',
  ]);
  assert.deepEqual(of('queue_device_event', 'op', 'duration_ns'), [['host_call', 500]]);
  assert.deepEqual(of('host_execution_event', 'op', 'key', 'valid', 'duration_ns'), [
    ['dispatch', 'gemm', true, 25],
    ['fill', null, false, 0],
  ]);
  assert.deepEqual(
    of('counter_sample', 'scope', 'device_tick_range_valid', 'duration_ns', 'values'),
    [
      ['device_time_range', true, 100, [7, 8]],
      ['device_time_range', false, 0, [7, 8]],
    ],
  );
});

test("a metric's bits are read as its descriptor says", async () => {
  const [half] = new BigUint64Array(Float64Array.of(0.5).buffer);
  const bits = [2n ** 64n - 3n, 7n, half, 1n];
  const bytes = new IreeBundle()
    .begin()
    .add(
      'device-metric-descriptors',
      ['i64', 'u64', 'f64'].map((valueKind, i) => ({
        sourceId: 1n,
        metricId: BigInt(i),
        valueKind,
        unit: 'hertz',
        name: valueKind,
      })),
    )
    .add('device-metric-samples', [
      {
        sourceId: 1n,
        values: bits.map((valueBits, i) => ({ metricId: BigInt(i), valueBits, flags: 0 })),
      },
    ])
    .end()
    .bytes();
  const [{ values }] = await rowsFor(bytes, 'device_metric_sample');
  assert.deepEqual(columns(values, 'name', 'unit', 'value'), [
    ['i64', 'hz', -3],
    ['u64', 'hz', 7],
    ['f64', 'hz', 0.5],
    ['', 'none', null],
  ]);
});

test("IREE's clock fit extends both ways, and needs two aligned samples", async () => {
  const outside = running('k', {
    spans: [
      [400, 500],
      [2500, 2501],
    ],
  });
  assert.deepEqual(await timesIn(outside.end().bytes()), [
    ['k', 4000, 1000],
    ['k', 25_000, 10],
  ]);
  const unaligned = running('k').add('clock-correlations', [clockSample(3000, 30_000, 27)]);
  assert.deepEqual(await timesIn(unaligned.end().bytes()), [
    ['k', 0, 0],
    ['k', 0, 0],
  ]);
});

test('a bundle comes back from .halprof as it was', async () => {
  const many = Array.from({ length: 500 }, (_, i) => [1000 + i, 1001 + i]);
  const bundles = {
    'an older minor version': running('k', { bundle: new IreeBundle(4) }).end(),
    'many rows': running('k', { spans: many }).end(),
    'an unknown chunk': running('k').add('of-the-future', Buffer.from('abc')).end(),
    'drops, and a failed end': running('k').add('queue-events', [], { dropped: 3 }).end(13),
    'no end': running('k'),
  };
  for (const [name, bundle] of Object.entries(bundles)) {
    const converted = await exported(bundle.bytes(), 'halprof', { compress: true });
    assert.ok(bundle.bytes().equals(await exported(converted, 'ireeprof')), name);
    assert.equal(await jsonl(converted), await jsonl(bundle.bytes()), name);
  }
  assert.equal((await timesIn(bundles['many rows'].bytes())).length, 500);
  const [schema] = await rowsFor(bundles['an older minor version'].bytes(), 'schema');
  assert.equal(schema.source_version_minor, 4);
  const lossy = await summaryOfBytes(bundles['drops, and a failed end'].bytes());
  assert.deepEqual(
    [codesOf(lossy).sort(), lossy.droppedRecords],
    [['RECORDS_DROPPED', 'SESSION_FAILED'], 3],
  );
});

test('the old content type is read as functions, and written as they are today', async () => {
  const [old, current] = ['executable-exports', 'executable-functions'].map((type) =>
    new IreeBundle()
      .begin()
      .add(type, ireePayload('executable-functions', [{ ...KERNEL, name: 'k' }]))
      .end()
      .bytes(),
  );
  assert.ok(current.equals(await exported(old, 'ireeprof')));
});

test("AMD's longer device record gives the tick frequency", async () => {
  const plain = ireePayload('devices', [{ device: 0 }]);
  const longer = Buffer.concat([plain, Buffer.from(BigUint64Array.of(100_000_000n).buffer)]);
  longer.writeUInt32LE(longer.length, 0);
  longer.writeUInt32LE(2, 4);
  const { chunks } = await readItems(new IreeBundle().begin().add('devices', longer).end().bytes());
  assert.equal(chunks[1].records[0].tickFrequencyHz, 100_000_000n);
});

test('a reused executable id takes its name from its own session', async () => {
  const bytes = running('b', { bundle: running('a').end() })
    .end()
    .bytes();
  assert.deepEqual(await timesIn(bytes), [...twice('a'), ...twice('b')]);
  const { kernels } = await summaryOfBytes(bytes);
  assert.deepEqual(columns(kernels, 'name', 'count', 'totalNs').sort(), [
    ['a', 2, 3000],
    ['b', 2, 3000],
  ]);
});

test("a session that never ended follows the ended ones' rows, and leaves their times alone", async () => {
  const bundle = running('a').end();
  const ended = await jsonl(bundle.bytes());
  running('b', { bundle, from: 5000, nsPerTick: 20 });
  assert.ok((await jsonl(bundle.bytes())).startsWith(ended));
  assert.deepEqual(
    (await timesIn(bundle.bytes())).map(([key]) => key),
    ['a', 'a', 'b', 'b'],
  );
});

test('merged and concatenated bundles keep their own names and clock fits', async () => {
  const both = [
    running('a').end().bytes(),
    running('b', { nsPerTick: 40 }).add('of-the-future', Buffer.from('abc')).end().bytes(),
  ];
  for (const input of [await exported(both, 'ireeprof'), Buffer.concat(both)])
    assert.deepEqual(await timesIn(input), [...twice('a'), ...twice('b', 40)]);
});

test('a damaged bundle gives the rows that it has, and its export is not complete either', async () => {
  const whole = running('k').end().bytes();
  const dispatchesEnd = running('k').bytes().length;
  const broken = Buffer.from(whole);
  broken[dispatchesEnd - ireePayload('dispatch-events', dispatches([1, 2])).length] ^= 0xff;
  const cases = [
    ['FILE_TRUNCATED', whole.subarray(0, dispatchesEnd - 5), twice('k').slice(0, 1)],
    ['FILE_TRUNCATED', Buffer.concat([whole, whole.subarray(24, 60)]), twice('k')],
    ['FILE_DAMAGED', broken, twice('k').slice(0, 1)],
  ];
  for (const [code, bytes, times] of cases) {
    assert.ok(codesOf(await summaryOfBytes(bytes)).includes(code));
    assert.deepEqual(await timesIn(bytes), times);
    assert.equal((await summaryOfBytes(await exported(bytes, 'ireeprof'))).complete, false);
  }
});

test('a tick far in the future is put down to damage, as the format has no checksum', async () => {
  const bytes = running('k', {
    spans: [
      [1100, 1200],
      [1300, 2 ** 40],
    ],
  })
    .end()
    .bytes();
  const summary = await summaryOfBytes(bytes);
  assert.deepEqual([codesOf(summary), summary.kernels[0].totalNs], [['FILE_DAMAGED'], 1000]);
  assert.ok(bytes.equals(await exported(bytes, 'ireeprof')));
});
