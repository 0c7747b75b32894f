// Merging, converting and compressing, from the command line.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { root } from '../../scripts/tools.js';
import { CaptureBuilder } from '../support/capture-builder.js';
import { irregularDispatches } from '../support/irregular-dispatches.js';
import { randomCapture } from '../support/random-capture.js';
import { exported, readItems, summaryOf } from '../support/read-items.js';

const halprof = (args, input) =>
  spawnSync(process.execPath, [`${root}/bin/halprof.js`, ...args], { input });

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
  const { status, stdout } = halprof(args, gzipSync(b.bytes()));
  assert.equal(status, 0);
  assert.ok(stdout.length < a.bytes().length / 5);
  assert.equal((await summaryOf(stdout)).dispatches.recorded, 2000);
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
  assert.match(String(refused.stderr), /only halprof can be compressed/);
  assert.match(String(halprof(['summary', '-'], '').stderr), /standard input is empty\n$/);
});
