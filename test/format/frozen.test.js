// Captures that released versions wrote. Never regenerate one: add a file for a new version.
//
// format-1.0.halprof has two sessions, recorded by the SDK and concatenated. The first is plain and
// holds a recorder's events. The second is compressed and holds two runs of test/programs/demo.hip
// on the virtual GPU. Only its host name, boot id, process titles and library folders were replaced.
//
// format-1.1.halprof is a flight recorder's dump that starts inside a range, and has a child process
// whose two ROCTx ranges overlap.
//
// coded-columns-1.1.halprof has 1,500 synthetic dispatches with their calls, in the second codec.
//
// every-record-1.0.halprof has random records of every type. The .jsonl has what its writer was given.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { test } from 'node:test';
import { root } from '../../scripts/tools.js';
import { readItems } from '../support/read-items.js';
import { csvRowsOf, summaryOf } from '../support/reading.js';
import { requirement } from '../support/requirements.js';
import { verifierProgram, verifyChunks } from '../support/verifier.js';

const FILE = `${root}/test/fixtures/format-1.0.halprof`;
const SHA256 = 'f4ebf9c57ff50ddd4a5c98d3249704d9ebc9e3ae45b9347d9fd2cc5ddfce8850';
/** Counts and total ticks, from the virtual GPU's own log. */
const KERNELS = {
  __amd_rocclr_fillBufferAligned: [2, 566n],
  __amd_rocclr_copyBuffer: [50, 10321n],
  _Z8rms_normIDF16_EvPT_PKfj: [200, 41281n],
  _Z7projectIDF16_Lj1024ELj4096EEvPT_PKS0_S3_: [200, 5283156n],
  _Z4reluIDF16_EvPT_: [200, 60498n],
  _Z7projectIDF16_Lj4096ELj1024EEvPT_PKS0_S3_: [200, 1350790n],
  _Z12add_residualIDF16_EvPfPKT_: [200, 45122n],
};

test('the 1.0 fixture is unchanged', () => {
  assert.equal(createHash('sha256').update(fs.readFileSync(FILE)).digest('hex'), SHA256);
});

test('its kernels have the ticks that the virtual GPU logged', async () => {
  const kernels = {};
  for (const row of (await csvRowsOf(FILE)).filter(({ source }) => source === 'dispatch')) {
    const [count, ticks] = kernels[row.symbol] ?? [0, 0n];
    kernels[row.symbol] = [count + 1, ticks + BigInt(row.end_tick) - BigInt(row.start_tick)];
  }
  assert.deepEqual(kernels, KERNELS);
});

test('it is complete, and holds what the recorder was given', async () => {
  const { problems, dispatches, kernels } = await summaryOf(FILE);
  assert.deepEqual([problems, dispatches.submitted, dispatches.recorded], [[], 1052, 1052]);
  const matmul = kernels.find(({ name }) => name === 'matmul');
  assert.deepEqual([matmul.count, matmul.totalNs], [3, 6000]);
  const { chunks } = await readItems(FILE);
  const recordsOf = (wanted) =>
    chunks.flatMap(({ type, records }) => (type === wanted ? records : []));
  assert.equal(recordsOf('session-begin')[0].attributes, '{"purpose":"fixture"}');
  assert.equal(recordsOf('memory-events')[0].allocationId, 2n ** 63n + 7n);
  assert.equal(recordsOf('range-events')[0].name, 'step');
  assert.deepEqual(
    recordsOf('processes')
      .map(({ rank }) => rank)
      .sort(),
    [0, 1, null, null],
  );
});

test('the C++ verifier accepts it', { skip: requirement(verifierProgram).skip }, async () => {
  assert.equal(verifyChunks(FILE), (await readItems(FILE)).chunks.length);
});

test('every field of every 1.0 record reads as it was written', async () => {
  const base = `${root}/test/fixtures/every-record-1.0`;
  const written = fs.readFileSync(`${base}.jsonl`, 'utf8').trim().split('\n').map(JSON.parse);
  const { chunks, damage } = await readItems(`${base}.halprof`);
  const plain = (_, value) =>
    typeof value === 'bigint' ? String(value) : value instanceof Uint8Array ? [...value] : value;
  // Later versions may add fields.
  const read = chunks.slice(1, -1).map(({ type, records }, i) => {
    const names = Object.keys(written[i].records[0]);
    const known = (record) => Object.fromEntries(names.map((name) => [name, record[name]]));
    return { type, records: records.map(known) };
  });
  assert.deepEqual([JSON.parse(JSON.stringify(read, plain)), damage], [written, []]);
});

test('the 1.1 fixture is unchanged, and has its restated names and its overlapping ranges', async () => {
  const file = `${root}/test/fixtures/format-1.1.halprof`;
  const sha256 = 'bc46c9e935526daa12a38b39fdc64f0f936afe95910eebc67a3b502839c6c0fe';
  assert.equal(createHash('sha256').update(fs.readFileSync(file)).digest('hex'), sha256);
  const { kernels, ranges } = await summaryOf(file);
  assert.equal(kernels.find(({ name }) => name === 'matmul').totalNs, 20_000);
  assert.deepEqual(Object.fromEntries(ranges.map(({ name, kernels }) => [name, kernels])), {
    epoch: 10,
    a: 1,
    b: 2,
  });
});

test('the fixture of coded columns is unchanged, and has the times that its writer was given', async () => {
  const file = `${root}/test/fixtures/coded-columns-1.1.halprof`;
  const sha256 = '3787f668aa4ed6603f1d41e1b6cfc87dc8f7b60ff90e17b1349fa7204bf72e7c';
  assert.equal(createHash('sha256').update(fs.readFileSync(file)).digest('hex'), sha256);
  const { complete, kernels, calls } = await summaryOf(file);
  const totalNs = kernels.reduce((sum, kernel) => sum + kernel.totalNs, 0);
  assert.deepEqual(
    [complete, totalNs, calls.map(({ count }) => count)],
    [true, 111_896_500, [6, 1500]],
  );
});
