// What is particular to PyTorch's Chrome JSON.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  GEMM,
  GPU,
  peerProgram,
  PID,
  pytorchEvents,
  pytorchJson,
  pytorchSpan,
  saved,
  savedFolder,
  TID,
} from '../support/peer-traces.js';
import { seededRandom } from '../support/random.js';
import { codesOf, csvRowsOf, summaryOf, withCapture } from '../support/reading.js';

const traceOf = (events, header) => saved('trace.json', pytorchJson(events, header));
const pick = (rows, ...keys) => rows.map((row) => keys.map((key) => row[key]));
const call = (name, start, args) =>
  pytorchSpan('cuda_runtime', name, { start, end: start + 5 }, args);
const kernel = (name, start, args, ns = 10) =>
  pytorchSpan('kernel', name, { start, end: start + ns }, { device: GPU, stream: 0, ...args });

test('no nanosecond is lost, and order is restored past what is sorted in memory', async () => {
  const random = seededRandom(1);
  const count = 140_000;
  const durations = Array.from({ length: count }, () => 1 + Math.floor(random() * 9000));
  const micros = (ns) => `${Math.floor(ns / 1000)}.${`${ns % 1000}`.padStart(3, '0')}`;
  // The multiplier has no factor in common with the count, so this visits each kernel once.
  const events = durations.map((_, i) => {
    const n = (i * 7919) % count;
    const [ts, dur] = [micros(4.4e15 + n * 10_001), micros(durations[n])];
    return `{"ph":"X","cat":"kernel","name":"k","pid":2,"tid":0,"ts":${ts},"dur":${dur}}`;
  });
  const summary = await summaryOf(saved('trace.json', `{"traceEvents":[${events}]}`));
  const totalNs = durations.reduce((a, b) => a + b);
  assert.deepEqual(pick(summary.devices, 'count', 'busyNs', 'spanNs'), [
    [count, totalNs, (count - 1) * 10_001 + durations.at(-1)],
  ]);
  assert.equal(summary.kernels[0].totalNs, totalNs);
});

test('a trace of PyTorch 1 has other categories, text for ids, and whole microseconds', async () => {
  const text = `[
    {"ph": "X", "cat": "Operator", "name": "ProfilerStep#4", "pid": 7, "tid": "7", "ts": 1623142623636426, "dur": 90},
    {"ph": "X", "cat": "Runtime", "name": "cudaLaunchKernel", "pid": 7, "tid": "7", "ts": 1623142623636430, "dur": 9, "args": {"correlation": 5}},
    {"ph": "X", "cat": "Kernel", "name": "a \\"\\u00e9\\" \\q", "pid": 0, "tid": "stream 9", "ts": 1623142623636440, "dur": 2e1,
     "args": {"correlation": 5, "blocks per SM": inf, "grid": [2, 1, 1], "block": [32, 1, 1],}},
    {"ph": "X", "cat": "Kernel", "name": "\\"\\u00e9\\"", "pid": 0, "tid": "stream 9", "ts": "1623142623636470", "dur": "3"},
  ]`;
  const rows = await csvRowsOf(saved('trace.json', `\ufeff${text}`));
  assert.deepEqual(pick(rows, 'start_ns', 'duration_ns', 'stream', 'range_path', 'grid_x'), [
    ['1623142623636440000', '20000', '9', 'ProfilerStep#4', '2'],
    ['1623142623636470000', '3000', '9', '', ''],
  ]);
  assert.equal(rows[1].name, '"é"');
});

test('a grid is in workgroups, however the launch and the backend give it', async () => {
  const sdk = { 'rocprofiler-sdk_version': 1 };
  const gridsOf = async (header, ...launches) => {
    const events = launches.flatMap(([name, grid, block], i) => {
      const args = { correlation: i + 1, grid: [grid, 1, 1], block: [block, 1, 1] };
      return [call(name, 100 * i, args), kernel('k', 100 * i + 50, args)];
    });
    return pick(await csvRowsOf(traceOf(events, header)), 'grid_x', 'workgroup_x').join(' ');
  };
  const [byBlocks, byItems] = ['hipLaunchKernel', 'hipExtModuleLaunchKernel'];
  for (const header of [{}, sdk])
    assert.equal(await gridsOf(header, [byBlocks, 5, 64], [byItems, 512, 64]), '5,64 8,64');
  assert.equal(await gridsOf(sdk, [byBlocks, 320, 64], [byItems, 512, 64]), '5,64 8,64');
  assert.equal(await gridsOf(sdk, [byBlocks, 64, 320], [byItems, 64, 512]), '5,64 8,64');
});

test("launches of the same kernels are one graph's, and capturing one launches nothing", async () => {
  const capturing = ['hipStreamBeginCapture', 'hipLaunchKernel', 'hipStreamEndCapture'];
  const events = [['a', 'b'], ['c'], ['a', 'b']].flatMap((names, i) => [
    call('hipGraphLaunch', 100 * i, { correlation: i + 1 }),
    ...names.map((name, node) => kernel(name, 100 * i + 20 * node + 20, { correlation: i + 1 })),
  ]);
  events.push(...capturing.map((name, i) => call(name, 60 + 10 * i, { correlation: 9 + i })));
  const file = traceOf(events);
  assert.equal(
    pick(await csvRowsOf(file), 'name', 'graph', 'graph_node').join(' '),
    'a,1,0 b,1,1 c,2,0 a,1,0 b,1,1',
  );
  assert.deepEqual(codesOf(await summaryOf(file)), ['COMPLETENESS_UNKNOWN']);
});

test('signs of loss are named, and only one in the middle fails a diff', async () => {
  const without = async (list, index) => {
    const program = peerProgram();
    program[list].splice(index, 1);
    return withCapture(traceOf(pytorchEvents(program)), async (capture) => {
      const { check, before } = await capture.diff(capture, { failAbove: 5 });
      return [before.problems.map(({ message }) => message).join('\n'), check.failures.length > 0];
    });
  };
  for (const [list, index, sign, fails] of [
    ['kernels', 2, /has 1 launch with no kernel: the profiler lost/, true],
    ['kernels', 0, /unknown; it has 1 launch with no kernel at its start or end/, false],
    ['calls', -1, /unknown; it has no launch call for 1 of its 6 kernels/, false],
  ]) {
    const [messages, failed] = await without(list, index);
    assert.match(messages, sign);
    assert.equal(failed, fails, messages);
  }
});

test('ranks come from a file each, or from one that was merged', async () => {
  const eventsOf = (rank) => pytorchEvents(peerProgram({ gemmNs: rank === 2 ? 250_000 : 70_001 }));
  const files = [0, 1, 2].map((rank) => [
    `rank${rank}.json`,
    pytorchJson(eventsOf(rank), { distributedInfo: { rank } }),
  ]);
  const folder = savedFolder({ ...Object.fromEntries(files), 'config.json': '{"lr": 1}' });
  const merged = [0, 1, 2].flatMap((rank) =>
    eventsOf(rank).map((event) => ({ ...event, args: { ...event.args, rank } })),
  );
  for (const input of [folder, traceOf(merged)]) {
    const summary = await summaryOf(input);
    assert.deepEqual(pick(summary.ranks, 'rank', 'kernels').join(' '), '0,6 1,6 2,6');
    assert.deepEqual(codesOf(summary), ['COMPLETENESS_UNKNOWN']);
    assert.match(summary.findings.find(({ code }) => code === 'SLOW_RANK').message, /rank 2/);
    assert.equal(summary.devices.length, 3);
    assert.deepEqual(pick(summary.kernels, 'name').flat(), [GEMM, 'add']);
    assert.deepEqual(pick(summary.kernels[0].builds, 'hash', 'pid', 'count'), [[null, null, 9]]);
  }
});

test("the program's Python function is the site of its calls and allocations", async () => {
  const frames = [
    ['train.py(9): main', 0],
    ['train.py(30): step', 100],
    ['torch/nn/modules/module.py(1): _call_impl', 200],
    ['<built-in method item of Tensor object at 0x7f>', 300],
  ].map(([name, start]) => pytorchSpan('python_function', name, { start, end: 3e6 - start }));
  const summary = await summaryOf(traceOf([...pytorchEvents(peerProgram()), ...frames]));
  assert.equal(summary.idle.find(({ cause }) => cause === 'after-wait').site, 'train.py(30): step');
  assert.deepEqual(pick(summary.memoryBySite, 'site').flat(), ['train.py(30): step']);
});

test('memory that was allocated before the trace counts in its peak', async () => {
  const memory = [
    [10, 0x1000, 300, 10_300],
    [20, 0x9000, -4000, 6300],
    [30, 0x2000, 5000, 11_300],
    [40, 0x1000, -300, 11_000],
  ].map(([start, address, bytes, held]) => ({ start, end: start, address, bytes, held }));
  const summary = await summaryOf(traceOf(pytorchEvents({ ...peerProgram(), memory })));
  const keys = [
    'device',
    'peakBytes',
    'liveBytes',
    'allocations',
    'frees',
    'unmatchedFrees',
    'exact',
  ];
  assert.deepEqual(pick(summary.memory, ...keys), [[GPU, 11_300, 11_000, 2, 2, 0, true]]);
});

test('a kernel takes its operator where its launch is missing, and may have no times', async () => {
  const operator = pytorchSpan('cpu_op', 'aten::add', { start: 0, end: 9 }, { 'External id': 3 });
  const file = traceOf([
    operator,
    kernel('a', 50, { 'External id': 3, hsa_queue: 6 }),
    { ...kernel('b', 70), dur: null },
    { ...kernel('b', 70), dur: 1e300 },
  ]);
  const [row] = await csvRowsOf(file);
  assert.deepEqual(pick([row], 'range_path', 'pid', 'thread', 'queue'), [
    ['aten::add', `${PID}`, `${TID}`, '6'],
  ]);
  const summary = await summaryOf(file);
  assert.deepEqual(codesOf(summary), ['TIMES_MISSING', 'COMPLETENESS_UNKNOWN']);
  assert.deepEqual(pick(summary.kernels, 'name', 'count', 'untimed').join(' '), 'a,1,0 b,2,2');
});
