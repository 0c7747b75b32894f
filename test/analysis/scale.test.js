// Captures that are large in an unusual direction.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { encodeFileHeader } from '../../dist/format/file-header.js';
import { CHUNK_TYPES } from '../../dist/format/generated/layouts.js';
import { gpuSession } from '../support/gpu-session.js';
import { csvRowsOf, HALPROF, halprof, summaryOf, withCapture } from '../support/reading.js';
import { scratchPath } from '../support/scratch.js';

const upTo = (count) => Array.from({ length: count }, (_, index) => index + 1);

/** Each range is `[id, name, parentId]`. A kernel of 10 ns runs in each range of `cited`. */
function rangeCapture(ranges, cited) {
  const gpu = gpuSession();
  const begin = ([id, name, parent = 0]) => ({
    type: 'begin',
    rangeId: BigInt(id),
    parentId: BigInt(parent),
    name,
  });
  gpu.session.add('range-events', ranges.map(begin));
  gpu.dispatch(cited.map((id) => ['k', 20 * id, 20 * id + 10, { rangeId: BigInt(id) }]));
  return gpu.end().write();
}

test('ranges that are never popped nest 16,000 deep', async () => {
  const steps = upTo(16_000);
  const file = rangeCapture(
    steps.map((id) => [id, `step ${id}`, id - 1]),
    steps,
  );
  assert.deepEqual(
    (await summaryOf(file)).ranges.map(({ name, kernels, selfNs }) => [name, kernels, selfNs]),
    steps.map((id) => [`step ${id}`, 16_001 - id, 10]),
  );
});

test('past the limit on names, exports keep each one, and common ones their totals', async () => {
  const requests = upTo(80_000);
  const ranges = requests.flatMap((n) => [
    [2 * n, `request ${n}`],
    [2 * n + 1, 'decode', 2 * n],
  ]);
  const file = rangeCapture(
    ranges,
    requests.flatMap((n) => (n % 1000 ? [2 * n + 1] : [2 * n, 2 * n + 1])),
  );
  const rows = await withCapture(file, async (capture) => (await capture.summary()).ranges);
  const row = (wanted) => rows.find(({ name }) => name === wanted);
  assert.deepEqual([row('decode').count, row('decode').kernels], [80_000, 80_000]);
  const named = rows.filter(({ name }) => name.startsWith('request')).length;
  assert.ok(named > 50_000);
  assert.equal(row('(other ranges)').count, 80_000 - named);
  assert.deepEqual(
    (await csvRowsOf(file)).map(({ range }) => range).filter((name) => name !== 'decode'),
    upTo(80).map((n) => `request ${1000 * n}`),
  );
});

test('very long names that differ only at their end stay apart', async () => {
  const name = (id) => `${'x'.repeat(17_000)}${String(id).padStart(4)}`;
  const ids = upTo(1500);
  const gpu = gpuSession();
  gpu.session.add(
    'range-events',
    ids.map((id) => ({ type: 'begin', rangeId: BigInt(id), name: name(id) })),
  );
  gpu.dispatch(ids.map((id) => [name(id), 20 * id, 20 * id + 10, { rangeId: BigInt(id) }]));
  await withCapture(gpu.end(), async (capture) => {
    const { kernels, ranges } = await capture.summary();
    assert.deepEqual([kernels.length, ranges.length], [1500, 1500]);
    assert.equal((await capture.diff(capture)).kernels.length, 1500);
  });
});

/** One kernel on each of `count` queues. */
function queueCapture(count) {
  const gpu = gpuSession().dispatch([['k', 1, 2]]);
  const { size, fields } = CHUNK_TYPES['dispatch-events'].layout;
  const first = gpu.capture.parts.at(-1).slice(-size);
  const queueAt = fields.find(({ name }) => name === 'queue').offset;
  for (let from = 1; from < count; from += 10_000) {
    const length = Math.min(10_000, count - from);
    const bytes = Buffer.alloc(length * size, first);
    for (let i = 0; i < length; i++) bytes.writeUInt32LE(from + i, i * size + queueAt);
    const payload = { count: length, stride: size, bytes };
    gpu.session.addPayload('dispatch-events', payload, { processId: 1 });
  }
  return gpu.end().write();
}

test('200,000 quiet queues take little memory, and too many are refused', () => {
  const script = `
    import fs from 'node:fs';
    import { openCapture } from 'halprof';
    const { devices } = await (await openCapture(process.argv[1])).summary();
    // maxRSS would include what the parent had when it forked.
    const peakKiB = parseInt(/VmHWM:(.*)/.exec(fs.readFileSync('/proc/self/status', 'utf8'))[1]);
    console.log(devices[0].queues.length, peakKiB >> 10);`;
  const args = ['--input-type=module', '-e', script, queueCapture(200_000)];
  const { stdout, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8' });
  const [queues, mebibytes] = stdout.split(' ').map(Number);
  assert.ok(queues === 200_000 && mebibytes < 600, stdout + stderr);
  const refused = halprof(['summary', queueCapture(530_000)]);
  assert.equal(refused.status, 2);
  assert.match(refused.stderr, /more than 524288 queues/);
});

test('more files are read than there are descriptors, and one that is replaced is named', async () => {
  const gpu = gpuSession();
  for (const id of upTo(600)) gpu.dispatch([['k', 20 * id, 20 * id + 10]]);
  const folder = scratchPath('parts');
  fs.mkdirSync(folder);
  const write = (file, chunk) => fs.writeFileSync(file, Buffer.concat([encodeFileHeader(), chunk]));
  const chunks = gpu.end().parts.slice(1);
  const files = chunks.map((_, part) => path.join(folder, `${part}.halprof`));
  files.forEach((file, part) => write(file, chunks[part]));
  const args = ['-c', 'ulimit -n 128; exec "$@"', 'sh', HALPROF, 'summary', '--json', ...files];
  const { stdout, stderr } = spawnSync('sh', args, { encoding: 'utf8' });
  assert.equal(stderr, '');
  const { complete, dispatches } = JSON.parse(stdout);
  assert.deepEqual([complete, dispatches.recorded], [true, 600]);
  await withCapture(files, async (capture) => {
    write(`${files[500]}.new`, chunks[500]);
    fs.renameSync(`${files[500]}.new`, files[500]);
    await assert.rejects(capture.summary(), {
      code: 'DATA_LOSS',
      message: /500.halprof was replaced/,
    });
  });
});
