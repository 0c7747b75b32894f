// Worker threads read the slices of a capture, and the summary is that of one thread.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { analyze } from '../../dist/analysis/passes.js';
import { SLICE_RECORDS } from '../../dist/analysis/slices/slicer.js';
import { readSlices } from '../../dist/analysis/slices/slices.js';
import { inThreads, threadsFor } from '../../dist/api/slice-threads.js';
import { openSource } from '../../dist/read/open-source.js';
import { assertAlike } from '../support/alike.js';
import { gpuSession } from '../support/gpu-session.js';
import { writeLargeCapture } from '../support/large-capture.js';
import { codesOf, withCapture } from '../support/reading.js';
import { scratchPath } from '../support/scratch.js';

function written(dispatches, options) {
  const file = scratchPath();
  writeLargeCapture(file, dispatches, options);
  return file;
}

function changed(file, change) {
  const copy = scratchPath();
  fs.writeFileSync(copy, change(fs.readFileSync(file)));
  return copy;
}

async function withSource(files, use) {
  const source = await openSource(files);
  try {
    return await use(source);
  } finally {
    await source.close();
  }
}

/** Checks the threads' summary against one thread's. `split` is false if they gave up. */
const compared = (files, { sliceRecords = 20_000, share = (f) => f, ...options } = {}) =>
  withSource(files, async (source) => {
    const threads = inThreads(source.shared.map(share), options, { workers: 2, sliceRecords });
    let split;
    const watched = async (...args) => (split = await threads(...args));
    const { summary } = await analyze(source, options, watched);
    assertAlike(summary, (await analyze(source, options)).summary, 'summary');
    return { split, summary };
  });

/** Enough that the merging thread hands work on while slices are still being read. */
const recorded = written(400_000, { recorded: true });
const small = written(30_000, { recorded: true });

test("record's file, with its steps, calls and idle time", async () => {
  const { split, summary } = await compared(recorded, { by: 'device', onProgress: () => {} });
  assert.deepEqual([split, summary.complete, summary.steps.count], [true, true, 1563]);
});

test('several files of both formats, with invalid times', async () => {
  const [plain, ireeprof] = [written(30_000, { invalidEvery: 7 }), scratchPath('a.ireeprof')];
  await withCapture(small, (capture) => capture.export('ireeprof', ireeprof));
  const { split, summary } = await compared([plain, ireeprof]);
  assert.deepEqual([split, summary.invalidDispatches], [true, { zero: 4286 }]);
});

test('a file that is cut is split, and one with a flipped bit is read again by one thread', async () => {
  const cut = await compared(changed(small, (bytes) => bytes.subarray(0, bytes.length >> 1)));
  assert.deepEqual([cut.split, codesOf(cut.summary)[0]], [true, 'FILE_TRUNCATED']);
  const flip = (bytes) => bytes.with(bytes.length >> 1, bytes[bytes.length >> 1] ^ 1);
  const flipped = await compared(changed(small, flip));
  assert.deepEqual([flipped.split, codesOf(flipped.summary)[0]], [false, 'FILE_DAMAGED']);
});

test('threads give up where the slices would not add up, and if one fails', async () => {
  const capture = (fieldsOf, devices) => {
    const gpu = gpuSession();
    if (devices) gpu.session.add('devices', devices);
    for (let at = 0; at < 6000; at += 500)
      gpu.dispatch(
        Array.from({ length: 500 }, (_, i) => [
          'k',
          9 * (at + i) + 1,
          9 * (at + i) + 5,
          fieldsOf(at + i),
        ]),
      );
    return gpu.end().write();
  };
  const splitOf = async (file, options) =>
    (await compared(file, { sliceRecords: 500, ...options })).split;
  const usual = capture(() => ({}));
  assert.equal(await splitOf(usual), true);
  assert.equal(await splitOf(usual, { share: (file) => ({ ...file, fd: -1 }) }), false);
  assert.equal(await splitOf(capture((i) => ({ executableId: 7n, functionOrdinal: i }))), false);
  const unsampled = [{ device: 1, tickFrequencyHz: 10n ** 9n }];
  assert.equal(await splitOf(capture(() => ({ device: 1 }), unsampled)), false);
  const idle = gpuSession();
  const allocation = { type: 'buffer-allocate', device: 1, hostTimeNs: idle.host(1) };
  idle.session.add('devices', unsampled);
  idle.session.add('memory-events', [allocation], { processId: 1 });
  assert.equal(
    await splitOf(
      idle
        .dispatch([['k', 1, 5]])
        .end()
        .write(),
    ),
    true,
  );
});

test('streams past the limit are the same ones', async () => {
  const gpu = gpuSession();
  for (let at = 0; at < 30_000; at += 10_000) {
    const streamKey = (i) => 1 + ((at === 10_000 ? 12_000 - i : at + i) % 12_000);
    gpu.dispatch(
      Array.from({ length: 10_000 }, (_, i) => [
        'k',
        9 * (at + i) + 1,
        9 * (at + i) + 5,
        { streamKey: streamKey(i) },
      ]),
    );
  }
  const { split, summary } = await compared(gpu.end().write(), { sliceRecords: 5000 });
  assert.deepEqual([split, summary.streams.length], [true, 8193]);
});

test('what comes too late for its window is the same', async () => {
  const gpu = gpuSession();
  const rows = (from, to) =>
    Array.from({ length: to - from }, (_, i) => ['k', 9 * (from + i) + 1, 9 * (from + i) + 5]);
  for (let at = 0; at < 80_000; at += 1000) {
    gpu.dispatch(rows(at + Number(at === 30_000 || at === 58_000), at + 1000));
    if (at === 50_000) gpu.dispatch(rows(30_000, 30_001));
  }
  gpu.dispatch(rows(58_000, 58_001));
  const { split, summary } = await compared(gpu.end().write(), { sliceRecords: SLICE_RECORDS });
  assert.deepEqual(
    [split, summary.devices[0].exact, summary.devices[0].queues[0].exact],
    [true, true, false],
  );
});

test('a GPU has the number of the first session that met it, though that only allocated', async () => {
  const pciAddress = '0000:03:00.0';
  const first = gpuSession({ devices: [{}, { pciAddress }] });
  const allocation = { type: 'buffer-allocate', allocationId: 1n, length: 9n, device: 1 };
  first.session.add('memory-events', [{ ...allocation, hostTimeNs: first.host(9) }], {
    processId: 1,
  });
  const second = gpuSession({ capture: first.end(), devices: [{ pciAddress }] });
  const { summary } = await compared(
    second
      .dispatch([['k', 1, 5]])
      .end()
      .write(),
  );
  assert.equal(summary.devices[0].device, 1);
});

test("a worker's arena does not grow with the queues that have gone quiet", async () => {
  const [gpu, kernels] = [gpuSession(), 5000];
  for (let queue = 0; queue < 30; queue++) {
    const row = (_, i) => [
      'k',
      9 * (queue * kernels + i) + 1,
      9 * (queue * kernels + i) + 5,
      { queue },
    ];
    gpu.dispatch(Array.from({ length: kernels }, row));
  }
  const sizes = [];
  await withSource(gpu.end().write(), async (source) => {
    const job = { workers: 1, turn: 0, sliceRecords: kernels, options: {} };
    for await (const { subtotals } of readSlices(source, job)) {
      // These are views of the arena.
      const { devices } = subtotals.find((one) => one?.latencies);
      for (const { intervals } of devices) sizes.push(intervals.buffer.byteLength);
    }
  });
  assert.equal(sizes.length, 30);
  assert.ok(sizes.at(-1) <= 2 * sizes[3], `${sizes[3]} bytes grew to ${sizes.at(-1)}`);
});

test('progress never goes back, though the threads give up', async () => {
  const fractions = [];
  const file = changed(small, (bytes) => bytes.with(bytes.length >> 1, ~bytes[bytes.length >> 1]));
  await withSource(file, (source) => {
    const options = { onProgress: (fraction) => fractions.push(fraction) };
    return analyze(
      source,
      options,
      inThreads(source.shared, {}, { workers: 2, sliceRecords: 20_000 }),
    );
  });
  assert.deepEqual([fractions.at(-1), fractions], [1, fractions.toSorted((a, b) => a - b)]);
});

test('no worker is started under ulimit -v, where V8 might abort', () => {
  const url = new URL('../../dist/base/cores.js', import.meta.url);
  const script = `import('${url}').then(({ coresForWorkers }) => console.log(coresForWorkers() > 0))`;
  const under = (limit) =>
    spawnSync('sh', ['-c', `${limit}; "$0" -e "$1"`, process.execPath, script], {
      encoding: 'utf8',
    }).stdout;
  assert.deepEqual([under(':'), under('ulimit -v 6000000')], ['true\n', 'false\n']);
});

test('threads are for a large capture that is read in place and whole, on four cores', async () => {
  const uses = (file, options = {}, cores = 4) =>
    withSource(file, async (source) => Boolean(await threadsFor(source, options, cores)));
  // Only its start is looked at, so it need not be a capture throughout.
  const large = changed(recorded, (bytes) => bytes);
  fs.truncateSync(large, 10 * fs.statSync(large).size);
  assert.equal(await uses(large), true);
  assert.equal(await uses(large, {}, 3), false);
  assert.equal(await uses(large, { toNs: 1e9 }), false);
  assert.equal(await uses([large, changed(small, gzipSync)]), false);
  assert.equal(await uses(recorded), false);
});
