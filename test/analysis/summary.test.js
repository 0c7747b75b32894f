import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gpuSession } from '../support/gpu-session.js';
import { csvRowsOf, summaryOf } from '../support/reading.js';
import { trainingCapture } from '../support/training-capture.js';

const pick = (rows, ...keys) => rows.map((row) => keys.map((key) => row[key]));

test('kernels are ranked by total time, and timing sources never share a row', async () => {
  const gpu = gpuSession();
  const name = '_Z6reduceIfEvPT_.kd';
  gpu.dispatch([
    ['small', 0, 40],
    [name, 100, 110],
    [name, 200, 220],
    [name, 300, 330],
  ]);
  gpu.dispatch([[name, 400, 500, { source: 'events' }]]);
  const onHost = (type, ns) => ({
    type,
    ...gpu.functionOf(name, 1),
    startNs: gpu.host(0),
    endNs: gpu.host(ns),
  });
  gpu.session.add('host-execution-events', [onHost('dispatch', 7), onHost('execute', 900)]);
  const { kernels } = await summaryOf(gpu.end());
  assert.deepEqual(pick(kernels, 'source', 'totalNs', 'share'), [
    ['events', 100, 1],
    ['dispatch', 60, 0.6],
    ['dispatch', 40, 0.4],
    ['host', 7, 1],
  ]);
  const times = { minNs: 10, meanNs: 20, stddevNs: 10, p50Ns: 20, p99Ns: 30, maxNs: 30 };
  const all = { count: 3, totalNs: 60, ...times };
  assert.deepEqual(kernels[1], {
    ...{ name: 'void reduce<float>(float*)', symbol: '_Z6reduceIfEvPT_', source: 'dispatch' },
    ...{ invalid: 0, untimed: 0, share: 0.6, ...all },
    shapes: [{ grid: null, workgroup: null, ...all }],
    builds: [{ hash: null, pid: 100, executableId: String(2n ** 60n), ...all }],
  });
});

test('ids are scoped to their process, and an unknown function keeps its ids as a name', async () => {
  const gpu = gpuSession();
  const ids = { executableId: 2n ** 63n + 1n, functionOrdinal: 0 };
  for (const processId of [1, 2]) {
    gpu.session.add('executable-functions', [{ ...ids, name: `of${processId}` }], { processId });
  }
  for (const processId of [1, 2, 3]) gpu.dispatch([['', 0, processId, ids]], { processId });
  const { kernels } = await summaryOf(gpu.end());
  assert.deepEqual(
    kernels.map((k) => k.name),
    ['executable9223372036854775809#0', 'of2', 'of1'],
  );
});

test('kernel time goes to the enclosing ranges, even after they have ended', async () => {
  const gpu = gpuSession();
  const begin = (rangeId, parentId, name, ns) => ({
    type: 'begin',
    rangeId,
    parentId,
    name,
    hostTimeNs: gpu.host(ns),
  });
  const end = (rangeId, ns) => ({ type: 'end', rangeId, hostTimeNs: gpu.host(ns) });
  const big = 2n ** 60n + 1n;
  gpu.session.add('range-events', [
    ...[begin(1n, 0n, 'step', 0), begin(big, 1n, 'layer', 10), begin(3n, big, 'layer', 20)],
    ...[end(3n, 30), end(big, 40), end(1n, 50), end(4n, 65), begin(4n, 0n, 'io', 60)],
  ]);
  const inRange = (rangeId, ns) => ['k', 1000, 1000 + ns, { rangeId }];
  gpu.dispatch([
    inRange(1n, 1),
    inRange(big, 10),
    inRange(3n, 100),
    inRange(0n, 1000),
    inRange(big + 1n, 2),
  ]);
  const { ranges } = await summaryOf(gpu.end());
  assert.deepEqual(pick(ranges, 'name', 'count', 'openNs', 'kernels', 'totalNs', 'selfNs'), [
    ['step', 1, 50, 3, 111, 1],
    ['layer', 2, 30, 2, 110, 110],
    ['(unknown range)', 0, 0, 1, 2, 2],
    ['io', 1, 5, 0, 0, 0],
  ]);
});

test('bandwidth counts only the copies that have a duration', async () => {
  const gpu = gpuSession();
  const copy = {
    type: 'copy',
    device: 0,
    payloadLength: 5000n,
    startTick: gpu.tick(0),
    endTick: gpu.tick(1000),
  };
  gpu.session.add('queue-device-events', [
    copy,
    { ...copy, endTick: 0n },
    { ...copy, type: 'barrier' },
  ]);
  const { copies, kernels } = await summaryOf(gpu.end());
  assert.deepEqual(pick(copies, 'type', 'count', 'untimed', 'bytes', 'bytesPerSecond'), [
    ['copy', 2, 1, 10_000, 5e9],
  ]);
  assert.deepEqual(kernels, []);
});

test('memory follows time and not file order, and lists what was never freed', async () => {
  const gpu = gpuSession();
  const event = (type, allocationId, ns, fields) => ({
    type: `buffer-${type}`,
    allocationId,
    hostTimeNs: gpu.host(ns),
    ...fields,
  });
  const allocate = (id, ns, length) => event('allocate', id, ns, { device: 0, length });
  // One thread frees, without saying where or how much, what another thread allocated.
  gpu.session.add('memory-events', [
    event('free', 1n, 30),
    event('free', 9n, 5, { device: 0, length: 64n }),
  ]);
  gpu.session.add('memory-events', [
    allocate(1n, 10, 100n),
    allocate(2n ** 63n, 20, 50n),
    allocate(1n, 40, 70n),
  ]);
  const { memory } = await summaryOf(gpu.end());
  assert.deepEqual(pick(memory, 'peakBytes', 'peakNs', 'liveBytes', 'unmatchedFrees', 'exact'), [
    [150, 20, 120, 1, true],
  ]);
  assert.deepEqual(memory[0].neverFreed, [
    { allocationId: '1', pid: 100, bytes: 70, allocatedNs: 40 },
    { allocationId: '9223372036854775808', pid: 100, bytes: 50, allocatedNs: 20 },
  ]);
});

test('metrics are read by their kind, and counters add up their instances', async () => {
  const gpu = gpuSession();
  const { session } = gpu;
  session.add('device-metric-descriptors', [
    { metricId: 1n, name: 'signed', valueKind: 'i64', unit: 'count' },
    { metricId: 2n, name: 'real', valueKind: 'f64' },
  ]);
  const bitsOf = (value) => new BigUint64Array(Float64Array.of(value).buffer)[0];
  const sample = (signed, real) => ({
    device: 0,
    values: [
      { metricId: 1n, valueBits: BigInt.asUintN(64, signed) },
      { metricId: 2n, valueBits: bitsOf(real) },
    ],
  });
  session.add('device-metric-samples', [sample(-5n, 0.5), sample(9n, NaN)]);
  session.add('counters', [
    { counterSetId: 1n, name: 'SQ_WAVES', sampleValueOffset: 1, sampleValueCount: 2 },
  ]);
  session.add('counter-samples', [
    { counterSetId: 1n, device: 0, ...gpu.functionOf('k', 1), values: [100n, 3n, 4n] },
  ]);
  const { metrics, counters } = await summaryOf(gpu.end());
  assert.deepEqual(pick(metrics, 'name', 'samples', 'min', 'mean', 'last'), [
    ['signed', 2, -5, 2, 9],
    ['real', 1, 0.5, 0.5, 0.5],
  ]);
  assert.deepEqual(pick(counters, 'name', 'kernel', 'total'), [['SQ_WAVES', 'k', 7]]);
});

test('groups split the kernels by process or by device', async () => {
  const path = trainingCapture({ slowdown: (rank) => 1 + rank }).write();
  const { groups, processes } = await summaryOf(path, { by: 'process' });
  assert.deepEqual(pick(groups, 'rank', 'pid'), [
    [0, 4100],
    [1, 4101],
  ]);
  const [fast, slow] = processes.map(({ kernelTime }) => kernelTime[0].totalNs);
  assert.ok(Math.abs(slow / fast - 2) < 0.02);
  for (const { device, kernels } of (await summaryOf(path, { by: 'device' })).groups) {
    assert.deepEqual(kernels, groups[device].kernels);
    const alone = (await summaryOf(path, { device })).kernels;
    for (const kernel of alone) for (const key of ['shapes', 'builds']) delete kernel[key];
    assert.deepEqual(kernels, alone);
  }
});

test('a selection narrows summaries and rows alike', async () => {
  const first = gpuSession({ devices: [{}, {}] });
  first.session.add('processes', [{ pid: 200, rank: 3 }], { processId: 2 });
  first.dispatch([
    ['_Z4gemmv', 100, 101],
    ['early', 0, 2],
    ['other_device', 200, 204, { device: 1 }],
  ]);
  first.dispatch([['other_process', 300, 308]], { processId: 2 }).end();
  const path = gpuSession({ capture: first.capture })
    .dispatch([['other_session', 400, 416]])
    .end()
    .write();
  for (const [selection, expected] of [
    [{ session: 2 }, ['other_session']],
    [{ pid: 200 }, ['other_process']],
    [{ rank: 3 }, ['other_process']],
    [{ device: 1 }, ['other_device']],
    [{ name: 'gemm()' }, ['gemm()']],
    [{ name: '_Z4*' }, ['gemm()']],
    [{ fromNs: 100, toNs: 300 }, ['gemm()', 'other_device']],
    [{ name: 'other*', session: 1, device: 0 }, ['other_process']],
  ]) {
    const names = (rows) => rows.map(({ name }) => name).sort();
    assert.deepEqual(names((await summaryOf(path, selection)).kernels), expected);
    assert.deepEqual(names(await csvRowsOf(path, selection)), expected);
  }
  await assert.rejects(summaryOf(path, { devise: 1 }), /did you mean device/);
  await assert.rejects(summaryOf(path, { pid: '1' }), { code: 'INVALID_ARGUMENT' });
  await assert.rejects(summaryOf(path, { fromNs: 2, toNs: 1 }), /must end after it starts/);
});

test('merged files share a device only if it is the same one, and hosts align by wall clock', async () => {
  const [x, y] = [1, 2].map((byte) => ({ uuid: [byte], pciAddress: `0000:0${byte}:00.0` }));
  const run = (begin, devices, device) =>
    gpuSession({ wallTimeNs: 10n ** 18n, ...begin, devices })
      .dispatch([
        ['k', 0, 10, { device }],
        ['k', 30, 40, { device }],
      ])
      .end();
  const { devices, kernels } = await summaryOf([
    run({ hostName: 'a' }, [x, y], 0),
    run({ hostName: 'a', startNs: 2n ** 54n + 5n, wallTimeNs: 10n ** 18n + 5n }, [y, x], 1),
    run({ hostName: 'a' }, [y], 0),
    run({ hostName: 'b', startNs: 77n, wallTimeNs: 10n ** 18n + 1000n }, [x], 0),
  ]);
  assert.equal(kernels[0].count, 8);
  assert.deepEqual(
    devices.map((d) => [d.host, d.pciAddress, d.busyNs, d.longestGaps[0].startNs]),
    [
      ['a', x.pciAddress, 30, 15],
      ['a', y.pciAddress, 20, 10],
      ['b', x.pciAddress, 20, 1010],
    ],
  );
});

test('a leak of more allocations than are followed is still counted exactly', async () => {
  const gpu = gpuSession();
  const leaks = Array.from({ length: 70_000 }, (_, i) => ({
    type: 'buffer-allocate',
    allocationId: BigInt(i + 1),
    hostTimeNs: gpu.host(i),
    length: i === 5 ? 1001n : 1n,
  }));
  gpu.session.add('memory-events', [
    ...leaks,
    { ...leaks.at(-1), type: 'buffer-free', length: 0n },
  ]);
  const [{ liveAllocations, liveBytes, neverFreed, exact }] = (await summaryOf(gpu.end())).memory;
  assert.deepEqual(
    [liveAllocations, liveBytes, neverFreed[0].allocationId, exact],
    [69_999, 70_999, '6', true],
  );
});
