// Merging, converting and compressing, from the command line.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { CaptureBuilder } from '../support/capture-builder.js';
import { irregularDispatches } from '../support/irregular-dispatches.js';
import { randomCapture } from '../support/random-capture.js';
import { exported, readItems, summaryOfBytes } from '../support/read-items.js';
import { halprof } from '../support/reading.js';

test('a file converts to itself, with its unknown chunks and its gaps', async () => {
  const { capture } = randomCapture(1);
  const session = capture.session();
  session.sequence += 2;
  session.addPayload(999, { count: 1, stride: 3, bytes: Buffer.from('new') }, { truncated: true });
  assert.deepEqual(await exported(capture.bytes(), 'halprof'), capture.bytes());
});

test('files and gzipped standard input merge into one compressed capture', async () => {
  const [a, b] = [1, 2].map((seed) => {
    const capture = new CaptureBuilder();
    capture.session().add('dispatch-events', irregularDispatches(1000, { seed })).end();
    return capture;
  });
  const args = ['export', a.write(), '-', '--format', 'halprof', '--compress', '-o', '-'];
  const { status, stdout } = halprof(args, { input: gzipSync(b.bytes()), encoding: 'buffer' });
  assert.equal(status, 0);
  assert.ok(stdout.length < a.bytes().length / 5);
  assert.equal((await summaryOfBytes(stdout)).dispatches.recorded, 2000);
  const records = async (input) => (await readItems(input)).chunks.map((chunk) => chunk.records);
  assert.deepEqual(await records(stdout), await records([a.bytes(), b.bytes()]));
});

test('only halprof can be compressed, and empty standard input is named', () => {
  const refused = halprof([
    'export',
    new CaptureBuilder().write(),
    '--format',
    'csv',
    '--compress',
    '-o',
    '-',
  ]);
  assert.equal(refused.status, 2);
  assert.match(refused.stderr, /only halprof can be compressed/);
  assert.match(halprof(['summary', '-'], { input: '' }).stderr, /standard input is empty\n$/);
});
