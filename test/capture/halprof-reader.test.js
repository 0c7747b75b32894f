import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { openSource } from '../../dist/read/open-source.js';
import { encodeRecords } from '../../dist/format/record-codec.js';
import { CaptureBuilder } from '../support/capture-builder.js';
import { irregularDispatches } from '../support/irregular-dispatches.js';
import { randomCapture } from '../support/random-capture.js';
import { readItems } from '../support/read-items.js';

const contents = (chunks) => chunks.map(({ type, records }) => ({ type, records }));
const outline = (chunks) => chunks.map(({ type, sequence }) => `${sequence} ${type}`);

test('every field of every record is read back exactly, gzipped or not', async () => {
  for (let seed = 0; seed < 20; seed++) {
    const { capture, chunks: written } = randomCapture(seed);
    const { chunks, damage } = await readItems(
      seed % 2 ? gzipSync(capture.bytes()) : capture.bytes(),
    );
    assert.deepEqual(damage, []);
    assert.deepEqual(contents(chunks.slice(1, -1)), written);
  }
});

test('chunks larger than the read buffer are read, and skipped when not wanted', async () => {
  const capture = new CaptureBuilder();
  const session = capture.session();
  const { bytes, stride } = encodeRecords('dispatch-events', irregularDispatches(500));
  for (const copies of [1, 50, 3, 80]) {
    const payload = {
      count: 500 * copies,
      stride,
      bytes: Buffer.concat(new Array(copies).fill(bytes)),
    };
    session.addPayload('dispatch-events', payload).add('threads', [{ threadId: copies }]);
  }
  for (const file of [capture.bytes(), gzipSync(capture.bytes(), { level: 0 })]) {
    const { chunks, damage } = await readItems(file, { types: new Set(['threads']) });
    assert.deepEqual(
      [chunks.map(({ records }) => records[0].threadId), damage],
      [[1, 50, 3, 80], []],
    );
  }
  const source = await openSource(capture.write());
  const copies = [];
  for await (const { type, payload } of source.read()) {
    if (type !== 'dispatch-events') continue;
    assert.equal(bytes.compare(payload.bytes.subarray(-bytes.length)), 0);
    copies.push(payload.count / 500);
  }
  await source.close();
  assert.deepEqual(copies, [1, 50, 3, 80]);
});

test('concatenated files are one, and sessions with equal ids are told apart by key', async () => {
  const [a, b] = [new CaptureBuilder(), new CaptureBuilder()];
  a.session().end();
  b.session().end();
  const { chunks, damage } = await readItems(Buffer.concat([a.bytes(), b.bytes(), a.bytes()]));
  assert.deepEqual(damage, []);
  assert.deepEqual(
    chunks.map(({ sessionId }) => sessionId),
    [1n, 1n, 1n, 1n],
  );
  assert.equal(new Set(chunks.map(({ sessionKey }) => sessionKey)).size, 2);
});

test('what a rotated file restates is yielded once, but every session-part is', async () => {
  const capture = new CaptureBuilder();
  const session = capture.session().add('devices', [{ device: 0 }]);
  session
    .add('session-part', [{ reason: 'rotation' }])
    .add('queue-events', [{}])
    .add('memory-events', [{}])
    .end();
  const [header, begin, devices, part, queueEvents, ...rest] = capture.parts;
  const first = Buffer.concat([header, begin, devices, queueEvents, part]);
  const second = Buffer.concat([header, begin, devices, part, ...rest]);
  assert.deepEqual(outline((await readItems([first, second])).chunks), [
    '0 session-begin',
    '1 devices',
    '2 queue-events',
    '0 session-part',
    '0 session-part',
    '3 memory-events',
    '4 session-end',
  ]);
});

test('an unknown type keeps its place in the sequence', async () => {
  const capture = new CaptureBuilder();
  capture
    .session()
    .addPayload(999, { count: 1, stride: 3, bytes: Buffer.from('new') })
    .end();
  const { chunks, damage } = await readItems(capture.bytes());
  assert.deepEqual(
    [outline(chunks), damage],
    [['0 session-begin', '1 unknown', '2 session-end'], []],
  );
});

test('records may be longer or shorter than ours', async () => {
  const record = { device: 1, queue: 2, streamId: 3n };
  const { bytes } = encodeRecords('queues', [record]);
  const twice = (part) => ({ count: 2, stride: part.length, bytes: Buffer.concat([part, part]) });
  const capture = new CaptureBuilder();
  capture
    .session()
    .addPayload('queues', twice(Buffer.concat([bytes, Buffer.alloc(8, 0xff)])))
    .addPayload('queues', twice(bytes.subarray(0, 8)));
  const [, longer, shorter] = (await readItems(capture.bytes())).chunks;
  assert.deepEqual(longer.records, [record, record]);
  assert.deepEqual(shorter.records[1], { ...record, streamId: 0n });
});

test('a file that is being written is read as it was when opened, on every pass', async () => {
  const capture = new CaptureBuilder();
  capture.session().add('queue-events', [{}]).end();
  const [path, whole] = [capture.write(), capture.bytes()];
  fs.truncateSync(path, whole.length - 10);
  const source = await openSource(path);
  fs.appendFileSync(path, whole.subarray(-10));
  for (let pass = 0; pass < 2; pass++) {
    const seen = [];
    for await (const item of source.read()) seen.push(item.code ?? item.type);
    assert.deepEqual(seen, ['session-begin', 'queue-events', 'FILE_TRUNCATED']);
  }
  await source.close();
  await assert.rejects(source.read().next(), { code: 'FAILED_PRECONDITION' });
});
