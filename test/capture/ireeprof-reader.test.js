import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { IREE_LAYOUTS, layoutOfContentType } from '../../dist/read/ireeprof/layouts.js';
import * as generated from '../../dist/format/generated/layouts.js';
import { CaptureBuilder } from '../support/capture-builder.js';
import { SAMPLES, noSamples, sample, sampleNames } from '../support/iree.js';
import { randomCapture } from '../support/random-capture.js';
import { exported, readItems, summaryOfBytes } from '../support/read-items.js';

const { CHUNK_TYPES, METRIC_VALUE } = generated;
const recordsOf = ({ chunks }, wanted) =>
  chunks.flatMap(({ type, records }) => (type === wanted ? records : []));
const eventIds = (read) => recordsOf(read, 'dispatch-events').map(({ eventId }) => Number(eventId));
const functionNames = (read) => recordsOf(read, 'executable-functions').map(({ name }) => name);

const builder = new CaptureBuilder();
builder
  .session()
  .add('devices', [{ device: 0, tickFrequencyHz: 1000n }])
  .add(
    'executable-functions',
    ['a', 'bb', 'ccc'].map((name, i) => ({ executableId: 1n, functionOrdinal: i, name })),
  )
  .add(
    'dispatch-events',
    [1n, 2n, 3n].map((eventId) => ({
      eventId,
      executableId: 1n,
      functionOrdinal: 0,
      device: 0,
      queue: 0,
      startTick: 1n,
      endTick: 2n,
    })),
  )
  .end();
const small = await exported(builder.bytes(), 'ireeprof');
const intact = await readItems(small);
const chunkOf = (wanted) => intact.chunks.find(({ type }) => type === wanted);
const payloadStart = (type) => chunkOf(type).offset + chunkOf(type).ireeHeader.length;
const DISPATCH_BYTES = 88;

/** IREE's names for fields that we name otherwise. Nested structs are flattened. */
const ourName = (name) =>
  name
    .replace(/^(queue|command_region|scheduler|retention)\./, '')
    .replace('next_command_region.', 'next_')
    .replace('tail_no_work.', 'tail_')
    .replace(/time_sums\.(\w+)_ns/, '$1_sum_ns')
    .replace(/^physical_device_ordinal$/, 'device')
    .replace(
      /^physical_device_|_ordinal(?<=^queue_ordinal)|_host_time(?<=^(start|end)_host_time)/,
      '',
    )
    .replace(/[._](.)/g, (_, letter) => letter.toUpperCase());

test(
  "our records hold every field of IREE's, at the offsets that IREE gives",
  { skip: noSamples },
  () => {
    const spec = JSON.parse(fs.readFileSync(`${SAMPLES}/layout.json`, 'utf8'));
    const types = Object.entries({ ...spec.content_types, ...spec.legacy_content_types }).filter(
      ([, name]) => name,
    );
    assert.equal(types.length, IREE_LAYOUTS.size + 1);
    for (const [contentType, recordName] of types) {
      const { size, fields, trailing } = spec.records[recordName];
      const layout = layoutOfContentType(contentType);
      assert.equal(layout.size, size, recordName);
      const mapped = new Map(
        [...layout.words, ...layout.trailers].map(({ theirs, ours }) => [theirs, ours]),
      );
      for (const field of fields.filter(({ name }) => !/^record_length|^reserved/.test(name))) {
        const name = ourName(
          trailing?.parts.find((part) => part.count_field === field.name)?.name ?? field.name,
        );
        const ours = CHUNK_TYPES[layout.type].layout.fields.find((f) => f.name === name);
        assert.ok(ours, `${recordName} lacks ${name}`);
        const counts = layout.trailers.some(({ theirs }) => theirs === field.offset);
        for (let i = 0; i < (counts ? 4 : field.size); i += 4) {
          assert.equal(mapped.get(field.offset + i), ours.offset + i, `${recordName} ${name}`);
        }
        if (!counts)
          assert.equal(ours.kind[0] === 'i', field.c_type.startsWith('int'), `sign of ${name}`);
      }
    }
    const value = spec.records.device_metric_value;
    assert.equal(METRIC_VALUE.size, value.size);
    assert.deepEqual(
      METRIC_VALUE.fields.map(({ name, offset }) => [name, offset]),
      value.fields.slice(0, -1).map(({ name, offset }) => [ourName(name), offset]),
    );
  },
);

test('only the cut samples are damaged', { skip: noSamples }, async () => {
  for (const name of sampleNames) {
    const { damage } = await readItems(sample(name));
    assert.deepEqual(
      damage.map(({ code }) => code),
      name.startsWith('damaged-cut') ? ['FILE_TRUNCATED'] : [],
      name,
    );
  }
});

test("AMD's longer device record gives the tick frequency", { skip: noSamples }, async () => {
  const [device] = recordsOf(await readItems(sample('longer-records-unknown-chunk')), 'devices');
  assert.equal(device.tickFrequencyHz, 100_000_000n);
});

test('a file cut at any byte yields its whole records and says so', async () => {
  for (let length = 1; length < small.length; length++) {
    const read = await readItems(small.subarray(0, length));
    const whole = Math.max(
      0,
      Math.floor((length - payloadStart('dispatch-events')) / DISPATCH_BYTES),
    );
    assert.deepEqual(eventIds(read), [1, 2, 3].slice(0, whole), `cut at ${length}`);
    assert.deepEqual(
      read.damage.map(({ code }) => code),
      ['FILE_TRUNCATED'],
      `cut at ${length}`,
    );
  }
});

test('a broken length costs its own record only', async () => {
  const broken = async (at, bits) => {
    const bytes = Buffer.from(small);
    bytes[at] ^= bits;
    const read = await readItems(bytes);
    assert.deepEqual(
      read.damage.map(({ code }) => code),
      ['FILE_DAMAGED'],
    );
    assert.equal(read.chunks.at(-1).type, 'session-end');
    return read;
  };
  for (const bits of [0xff, 0x20, 0x10]) {
    assert.deepEqual(eventIds(await broken(payloadStart('dispatch-events'), bits)), [2, 3]);
    assert.deepEqual(
      eventIds(await broken(payloadStart('dispatch-events') + DISPATCH_BYTES, bits)),
      [1, 3],
    );
    for (const field of [0, 44]) {
      assert.deepEqual(
        functionNames(await broken(payloadStart('executable-functions') + field, bits)),
        ['bb', 'ccc'],
      );
    }
    const lost = await broken(chunkOf('executable-functions').offset + 1, bits);
    assert.deepEqual([functionNames(lost), eventIds(lost)], [[], [1, 2, 3]]);
  }
});

test('the records after a torn write are found', async () => {
  const { offset } = chunkOf('dispatch-events');
  const torn = small.subarray(0, payloadStart('dispatch-events') + DISPATCH_BYTES + 5);
  const read = await readItems(Buffer.concat([torn, small.subarray(offset)]));
  assert.deepEqual([eventIds(read), read.damage.length], [[1, 1, 2, 3], 1]);
});

test('a session past the stated length is read, and is incomplete', async () => {
  const bytes = Buffer.concat([small, small.subarray(24, chunkOf('session-end').offset)]);
  const read = await readItems(gzipSync(bytes));
  assert.deepEqual([eventIds(read), read.damage], [[1, 2, 3, 1, 2, 3], []]);
  assert.equal(new Set(read.chunks.map(({ sessionKey }) => sessionKey)).size, 2);
  assert.ok(
    (await summaryOfBytes(bytes)).problems.some(({ code }) => code === 'SESSION_NOT_ENDED'),
  );
});

test('a session stays an IREE session through conversion', async () => {
  const iree = await exported(randomCapture(3).capture.bytes(), 'ireeprof');
  const shape = ({ chunks }) =>
    chunks.map(({ type, format, sequence, records }) => ({ type, format, sequence, records }));
  const direct = shape(await readItems(iree));
  assert.ok(direct.every(({ format }) => format === 'ireeprof'));
  assert.deepEqual(shape(await readItems(await exported(iree, 'halprof'))), direct);
});
