import assert from 'node:assert/strict';
import { test } from 'node:test';
import { crc32, gzipSync } from 'node:zlib';
import { openSource } from '../../dist/read/open-source.js';
import { compressChunkSync } from '../../dist/format/chunk-compression.js';
import { encodeChunk } from '../../dist/format/chunk-encoder.js';
import { encodeRecords } from '../../dist/format/record-codec.js';
import { CaptureBuilder } from '../support/capture-builder.js';
import { irregularDispatches } from '../support/irregular-dispatches.js';
import { exported, readItems, summaryOfBytes, withFiles } from '../support/read-items.js';

const capture = new CaptureBuilder();
capture
  .session()
  .add('threads', [{ name: 'main' }])
  .add('dispatch-events', irregularDispatches(8))
  .end();
capture.parts[3] = compressChunkSync(capture.parts[3]);
const { parts } = capture;
const whole = capture.bytes();
const starts = parts.map((_, i) => Buffer.concat(parts.slice(0, i)).length);
/** The file header is part 0, so part n has sequence number n - 1. */
const partAt = (offset) => starts.findLastIndex((start) => start <= offset);
const sequences = (chunks) => chunks.map(({ sequence }) => sequence);
const places = (damage) => damage.map(({ code, offset }) => [code, offset]);
const ALL = [0, 1, 2, 3];

test('a file cut at any byte yields every whole chunk before the cut', async () => {
  for (let length = 1; length < whole.length; length++) {
    const { chunks, damage } = await readItems(whole.subarray(0, length));
    const part = partAt(length);
    assert.deepEqual(sequences(chunks), ALL.slice(0, Math.max(0, part - 1)), `cut at ${length}`);
    assert.deepEqual(
      places(damage),
      starts[part] === length ? [] : [['FILE_TRUNCATED', starts[part]]],
    );
  }
});

test('any flipped byte costs its own chunk only, and is reported with that offset', async () => {
  for (let at = 0; at < whole.length; at++) {
    const flipped = Buffer.from(whole);
    flipped[at] ^= at % 2 ? 0xff : 1 << ((at >> 1) % 8);
    const { chunks, damage } = await readItems(flipped);
    const part = partAt(at);
    assert.deepEqual(
      sequences(chunks),
      ALL.filter((n) => n !== part - 1),
      `flip at ${at}`,
    );
    assert.deepEqual(places(damage), [['FILE_DAMAGED', starts[part]]], `flip at ${at}`);
    assert.match(damage[0].message, new RegExp(`at byte ${starts[part]}:`));
  }
});

test('a write torn at any byte and then retried loses nothing, and payloads stay aligned', async () => {
  for (let length = 1; length < parts[3].length; length++) {
    const torn = Buffer.concat([
      ...parts.slice(0, 3),
      parts[3].subarray(0, length),
      ...parts.slice(3),
    ]);
    const { chunks } = await readItems(torn);
    assert.deepEqual(sequences(chunks), ALL, `torn at ${length}`);
    assert.ok(chunks.every(({ payload }) => payload.bytes.byteOffset % 8 === 0));
    const skimmed = await readItems(torn, { types: new Set(['session-end']) });
    assert.deepEqual(sequences(skimmed.chunks), [3], `torn at ${length}`);
  }
});

test('many false starts of a long chunk take linear time', { timeout: 60_000 }, async () => {
  // Checked one by one, these would be 640 GB of checksums.
  const payload = { count: 1, stride: 16, bytes: Buffer.alloc(16 << 20, 1) };
  const long = encodeChunk({ type: 999, sessionId: 1, sessionKey: 1n, sequence: 9 }, payload);
  const torn = new Array(40_000).fill(long.subarray(0, 101));
  const { chunks, damage } = await readItems(Buffer.concat([parts[0], ...torn, long, parts[1]]));
  assert.deepEqual([sequences(chunks), places(damage)], [[9, 0], [['FILE_DAMAGED', 16]]]);
});

test('a chunk with a right checksum and wrong contents is damage', async () => {
  const thread = encodeRecords('threads', [{ name: 'main' }]);
  const cases = [
    ['threads', { ...thread, count: 2 ** 32 - 1 }, {}, /4294967295 records are over the limit/],
    ['threads', { ...thread, count: 2 }, {}, /2 records of 12 bytes/],
    ['threads', { ...thread, stride: 0 }, {}, /records of 0 bytes/],
    ['threads', { ...thread, stride: 13 }, {}, /misaligned/],
    [
      'threads',
      { ...thread, bytes: thread.bytes.subarray(0, -1) },
      {},
      /name of record 0 is outside its heap/,
    ],
    ['threads', thread, { codec: 9 }, /codec, 9, needs a newer halprof/],
    ['threads', thread, { ireeHeader: Uint8Array.of(1) }, /IREE header is malformed/],
    ['session-end', encodeRecords('session-end', []), {}, /0 records, not one/],
  ];
  for (const [type, payload, fields, message] of cases) {
    const bad = new CaptureBuilder();
    bad.session().addPayload(type, payload, fields).end();
    const { chunks, damage } = await readItems(bad.bytes());
    assert.deepEqual(sequences(chunks), [0, 2]);
    assert.match(damage[0].message, message);
  }
});

test('a cut or damaged gzip stream yields what came before', async () => {
  const stored = gzipSync(whole, { level: 0 });
  const cut = await readItems(stored.subarray(0, -20));
  assert.deepEqual(sequences(cut.chunks), [0, 1, 2]);
  assert.ok(cut.damage.length > 0 && cut.damage.every(({ code }) => code === 'FILE_TRUNCATED'));
  const twoMembers = Buffer.concat([
    gzipSync(whole.subarray(0, 100)),
    gzipSync(whole.subarray(100)),
    Buffer.alloc(70_000),
  ]);
  assert.deepEqual(sequences((await readItems(twoMembers)).chunks), ALL);
  const long = gzipSync(Buffer.concat(new Array(1000).fill(whole)));
  long[long.length - 5] ^= 1;
  const mismatch = await readItems(long);
  assert.deepEqual(sequences(mismatch.chunks), ALL);
  assert.match(mismatch.damage.at(-1).message, /gzip: incorrect data check/);
});

test('damage is still reported after conversion', async () => {
  const noisy = Buffer.concat([...parts.slice(0, 2), Buffer.from('noise'), ...parts.slice(2)]);
  const { chunks, damage } = await readItems(await exported(noisy, 'halprof'));
  assert.deepEqual(sequences(chunks), ALL);
  assert.match(damage[0].message, new RegExp(`damaged at byte ${starts[2]}: .*5 bytes skipped`));
  assert.equal((await summaryOfBytes(await exported(noisy, 'ireeprof'))).complete, false);
});

test('what is no capture gets one line that names the cause', async () => {
  const newer = Buffer.from(whole);
  newer.writeUInt16LE(2, 8);
  newer.writeUInt32LE(crc32(newer.subarray(0, 12)), 12);
  const cases = [
    [Buffer.alloc(0), /is empty$/],
    [gzipSync(''), /is empty$/],
    [import.meta.dirname, /is a directory/],
    [`${import.meta.dirname}/absent`, /^cannot open .*no such file/],
    [process.execPath, /not a .halprof or .ireeprof capture: it is an ELF/],
    [Buffer.from('{"events": []}'), /it is JSON$/],
    [Buffer.alloc(64), /it starts with 0000000000000000$/],
    [Buffer.from('1f8b0900000000000000ffff', 'hex'), /gzip: unknown compression method$/],
    [newer, /version 2 of the .halprof format/],
    [Buffer.from('IRPF\x02\0\0\0'), /version 2 of the .ireeprof format/],
  ];
  for (const [input, message] of cases) {
    await assert.rejects(withFiles(input, openSource), { name: 'HalprofError', message });
    await assert.rejects(withFiles(input, openSource), { message: /^[^\n]+$/ });
  }
});
