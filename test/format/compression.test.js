import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { test } from 'node:test';
import { deflateRawSync } from 'node:zlib';
import { compressChunk, compressChunkSync } from '../../dist/format/chunk-compression.js';
import { encodeChunk } from '../../dist/format/chunk-encoder.js';
import { encodeFileHeader } from '../../dist/format/file-header.js';
import { encodeRecords } from '../../dist/format/record-codec.js';
import { irregularDispatches } from '../support/irregular-dispatches.js';
import { writeLargeCapture } from '../support/large-capture.js';
import { randomCapture } from '../support/random-capture.js';
import { readItems } from '../support/read-items.js';
import { HALPROF } from '../support/reading.js';
import { scratchPath } from '../support/scratch.js';

const FIELDS = { type: 'dispatch-events', sessionId: 1, sessionKey: 2n, sequence: 3 };
const chunkOf = (records) => encodeChunk(FIELDS, encodeRecords('dispatch-events', records));
const read = (...chunks) => readItems(Buffer.concat([encodeFileHeader(), ...chunks]));
const contents = ({ chunks }) =>
  chunks.map(({ type, sequence, processId, records }) => ({ type, sequence, processId, records }));

test('records of every type survive compression', async () => {
  for (let seed = 0; seed < 6; seed++) {
    const plain = randomCapture(seed, { mostRecords: 60 }).capture.parts.slice(1);
    const compressed = await Promise.all(plain.map(compressChunk));
    assert.deepEqual(compressed, plain.map(compressChunkSync));
    assert.ok(compressed.filter((chunk, i) => chunk.length < plain[i].length).length > 15);
    assert.deepEqual(contents(await read(...compressed)), contents(await read(...plain)));
  }
});

for (const queues of [1, 4]) {
  test(`irregular dispatches on ${queues} queues take at most 12 bytes each`, async () => {
    const plain = chunkOf(irregularDispatches(4096, { queues }));
    const compressed = compressChunkSync(plain);
    assert.ok(compressed.length / 4096 <= 12, `${compressed.length / 4096} bytes a dispatch`);
    assert.deepEqual(contents(await read(compressed)), contents(await read(plain)));
  });
}

test('a chunk that is small or already compressed is left as it is', () => {
  const small = chunkOf([{ startTick: 1n }]);
  assert.equal(compressChunkSync(small), small);
  const compressed = compressChunkSync(chunkOf(irregularDispatches(100)));
  assert.equal(compressChunkSync(compressed), compressed);
  assert.throws(() => compressChunkSync(small.subarray(0, 100)), /not a whole chunk/);
});

test('the drop count survives, and a chunk may lie at any address', async () => {
  const payload = encodeRecords('dispatch-events', irregularDispatches(100));
  const odd = Buffer.concat([Buffer.of(0), encodeChunk({ ...FIELDS, droppedRecords: 7 }, payload)]);
  const [chunk] = (await read(compressChunkSync(odd.subarray(1)))).chunks;
  assert.deepEqual([chunk.droppedRecords, chunk.truncated, chunk.records.length], [7, true, 100]);
});

test('identical records stay within the limit on expansion', async () => {
  const { chunks, damage } = await read(
    compressChunkSync(chunkOf(new Array(20_000).fill({ eventId: 5n }))),
  );
  assert.deepEqual(damage, []);
  assert.equal(chunks[0].records.filter(({ eventId }) => eventId === 5n).length, 20_000);
});

test('a decompression bomb is refused', async () => {
  const bytes = deflateRawSync(Buffer.alloc(8 << 20));
  const bomb = (decodedLength) =>
    encodeChunk({ ...FIELDS, codec: 1, decodedLength }, { count: 1, stride: 152, bytes });
  const { chunks, damage } = await read(bomb(2 ** 32 - 1), bomb(64 << 20), bomb(152));
  assert.deepEqual(chunks, []);
  assert.deepEqual(
    damage.map(({ message }) => /over the limit|inflate/.exec(message)?.[0]),
    ['over the limit', 'over the limit', 'inflate'],
  );
});

test('under a limit on addresses the command works, and the library names a remedy that does', () => {
  const file = scratchPath();
  writeLargeCapture(file, 1000, { recorded: true });
  const summary = (command, NODE_OPTIONS = '') =>
    spawnSync('sh', ['-c', 'ulimit -v 4000000; exec "$@"', 'sh', ...command, 'summary', file], {
      encoding: 'utf8',
      env: { ...process.env, NODE_OPTIONS },
    });
  assert.match(summary([HALPROF]).stdout, /^Complete/);
  const { status, stderr } = summary([process.execPath, HALPROF]);
  // Newer versions of Node fall back by themselves.
  if (status === 0) return assert.equal(stderr, '');
  const [, remedy] = /needs WebAssembly .* NODE_OPTIONS=(\S+)/.exec(stderr);
  assert.match(summary([process.execPath, HALPROF], remedy).stdout, /^Complete/);
});

test('where WebAssembly gets no memory, a recording is made all the same', () => {
  const file = scratchPath();
  const source = `
    import { fileSink, openDevice } from 'halprof';
    const device = await openDevice({ driver: 'host' });
    const recorder = device.createRecorder();
    const sink = fileSink(process.argv[1], { compress: true });
    const session = await device.beginProfiling({ families: ['queue-events'], sink });
    for (let i = 0; i < 100; i++) recorder.queueEvent({ type: 'copy' });
    await session.end();`;
  const node = [process.execPath, '--jitless', '--input-type=module', '-e', source, file];
  const { status, stderr } = spawnSync(node[0], node.slice(1), { encoding: 'utf8' });
  assert.equal(status, 0, stderr);
  assert.ok(fs.statSync(file).size > 100 * 104);
});
