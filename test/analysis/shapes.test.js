import assert from 'node:assert/strict';
import { test } from 'node:test';
import { analyze } from '../../dist/analysis/passes.js';
import { openSource } from '../../dist/read/open-source.js';
import { summaryText } from '../../dist/report/summary-text.js';
import { gpuSession } from '../support/gpu-session.js';
import { seededRandom } from '../support/random.js';
import { summaryOf, withCapture } from '../support/reading.js';
import { scratchPath } from '../support/scratch.js';

const shape = (x, size = 64) => ({ workgroupCount: [x, 1, 1], workgroupSize: [size, 1, 1] });
const launches = (count, name, ns, fields) => Array(count).fill([name, 1, 1 + ns, fields]);
const sum = (rows, key) => rows.reduce((total, row) => total + row[key], 0);
const brief = ({ grid, workgroup, count, totalNs, p50Ns }) => [
  grid?.[0],
  workgroup?.[0],
  count,
  totalNs,
  p50Ns,
];

/** The last column of the kernels' table at 80 columns. */
function kernelColumn(summary, top) {
  const block = summaryText(summary, 80, top)
    .split('\n\n')
    .find((text) => text.startsWith('Kernels'));
  const [head, ...rows] = block.split('\n').slice(1, -1);
  return rows.map((row) => (row.startsWith('…') ? row : row.slice(head.indexOf('Kernel'))));
}

const mixed = () =>
  gpuSession()
    .dispatch([
      ...launches(90, 'gemm', 100, shape(8)),
      ...launches(10, 'gemm', 5000, shape(512)),
      ...launches(3, 'gemm', 7000, { ...shape(9), flaw: 'stale' }),
      ...launches(20, 'norm', 100, shape(1)),
      ...launches(20, 'norm', 105, shape(1, 128)),
      ...launches(5, 'bare', 100),
    ])
    .end();

test('a kernel has a row for each shape, and the terminal splits it if they differ in time', async () => {
  const summary = await summaryOf(mixed());
  assert.deepEqual(
    summary.kernels.map(({ shapes }) => shapes.map(brief)),
    [
      [
        [512, 64, 10, 50_000, 5000],
        [8, 64, 90, 9000, 100],
      ],
      [
        [1, 128, 20, 2100, 105],
        [1, 64, 20, 2000, 100],
      ],
      [[undefined, undefined, 5, 500, 100]],
    ],
  );
  const gemm = ['gemm', '├ grid 512×1×1', '└ grid 8×1×1'];
  assert.deepEqual(kernelColumn(summary), [...gemm, 'norm', 'bare']);
  assert.deepEqual(kernelColumn(summary, 1), [...gemm, '… and 2 more']);
});

test("an .ireeprof gives the same shapes, selected or not, without its dispatches' conversion", async () => {
  const [own, iree] = [mixed().write(), scratchPath('shapes.ireeprof')];
  await withCapture(own, (capture) => capture.export('ireeprof', iree));
  for (const options of [{}, { name: 'norm' }]) {
    const source = await openSource(iree);
    const read = source.read.bind(source);
    let guarded = 0;
    source.read = async function* (wanted) {
      for await (const chunk of read(wanted)) {
        if (chunk.type === 'dispatch-events') {
          guarded++;
          Object.defineProperty(chunk.payload, 'bytes', { get: () => assert.fail('converted') });
        }
        yield chunk;
      }
    };
    const { summary } = await analyze(source, options);
    await source.close();
    const shapesIn = ({ kernels }) => kernels.map(({ shapes }) => shapes.map(brief));
    assert.deepEqual(shapesIn(summary), shapesIn(await summaryOf(own, options)));
    assert.ok(guarded > 0);
  }
});

test('host executions and launch samples have shapes', async () => {
  const gpu = gpuSession();
  const fields = (x) => ({ ...gpu.functionOf('k', 1), ...shape(x, 32) });
  gpu.session.add('launch-samples', [{ ...fields(3), enqueueNs: gpu.host(1), durationNs: 90n }]);
  gpu.session.add('host-execution-events', [
    { type: 'copy', startNs: gpu.host(1), endNs: gpu.host(9) },
    { ...fields(5), type: 'dispatch', startNs: gpu.host(10), endNs: gpu.host(30) },
  ]);
  const { kernels } = await summaryOf(gpu.end());
  assert.deepEqual(
    kernels.flatMap(({ shapes }) => shapes.map(brief)),
    [
      [3, 32, 1, 90, 90],
      [5, 32, 1, 20, 20],
    ],
  );
});

test('builds are told apart by hash, and else by executable', async () => {
  const gpu = gpuSession();
  const hashes = [
    [1n, 2n],
    [1n, 2n],
    [0xabcdef12n << 32n, 7n],
    [0n, 0n],
  ];
  for (const [i, codeObjectHash] of hashes.entries()) {
    const ids = { executableId: BigInt(i + 1), functionOrdinal: 0 };
    gpu.session.add('executables', [{ ...ids, codeObjectHash }]);
    gpu.session.add('executable-functions', [{ ...ids, name: 'matmul' }]);
    gpu.dispatch(launches(10, 'matmul', [100, 100, 900, 50][i], { ...ids, ...shape(4) }));
  }
  const summary = await summaryOf(gpu.end());
  const [{ builds, shapes }] = summary.kernels;
  assert.deepEqual(
    builds.map((b) => [b.hash, b.pid, b.executableId, b.count, b.shapes[0].totalNs]),
    [
      ['abcdef12000000000000000000000007', null, null, 10, 9000],
      ['00000000000000010000000000000002', null, null, 20, 2000],
      [null, 100, '4', 10, 500],
    ],
  );
  assert.equal(shapes.length, 1);
  assert.deepEqual(kernelColumn(summary), [
    'matmul',
    '├ build abcdef12',
    '├ build 00000000',
    '└ executable 4',
  ]);
});

test('among 40,000 shapes the big ones are exact, however late, and the rows add up', async () => {
  const random = seededRandom(1);
  // Ticks of a third of a nanosecond, so that rounded parts would not add up by themselves.
  const gpu = gpuSession({ devices: [{ tickFrequencyHz: 3n * 10n ** 9n }] });
  for (let x = 0; x < 40_000; x += 1000) {
    const ticks = () => 100 + Math.floor(random() * 100);
    gpu.dispatch(Array.from({ length: 1000 }, (_, i) => ['k', 1, ticks(), shape(10 + x + i)]));
    gpu.dispatch(launches(10, 'k', 30_000, shape(1)));
    if (x >= 35_000) gpu.dispatch(launches(10, 'k', 90_000, shape(2)));
  }
  gpu.dispatch(launches(1, 'tiny', 3, shape(7))).session.end();
  const summary = await summaryOf(gpu.capture);
  const [kernel, tiny] = summary.kernels;
  assert.deepEqual(
    kernel.shapes
      .slice(0, 3)
      .map(brief)
      .filter(([x]) => x),
    [
      [1, 64, 400, 4_000_000, 10_000],
      [2, 64, 50, 1_500_000, 30_000],
    ],
  );
  assert.deepEqual([kernel.shapes.length, kernel.shapes.filter((s) => s.others).length], [257, 1]);
  for (const key of ['count', 'totalNs']) {
    assert.deepEqual(
      [sum(kernel.shapes, key), sum(kernel.builds, key)],
      [kernel[key], kernel[key]],
    );
  }
  assert.deepEqual(tiny.shapes[0].grid, [7, 1, 1]);
  assert.match(
    kernelColumn(summary).join(),
    /^k,├ grid 1×1×1,├ grid 2×1×1,├ grid \d+×1×1,└ others,tiny$/,
  );
});

test('eight streams on four queues are eight rows, and twelve nodes of one kernel are twelve', async () => {
  const gpu = gpuSession();
  for (let replay = 0; replay < 5; replay++) {
    const node = (graphNode) => ['k', 1, 11 + graphNode, { graph: 1, graphNode }];
    const onStream = (i) => ['k', 1, 101 - i, { streamKey: i + 1, queue: i % 4 }];
    gpu.dispatch([...[...Array(12).keys()].map(node), ...[...Array(8).keys()].map(onStream)]);
  }
  const summary = await summaryOf(gpu.end());
  assert.deepEqual(
    summary.streams.map(({ stream, queues, count, totalNs }) => [stream, queues, count, totalNs]),
    Array.from({ length: 8 }, (_, i) => [i, [i % 4], 5, 5 * (100 - i)]),
  );
  assert.deepEqual(
    summary.graphs.flatMap(({ graph, nodes }) =>
      nodes.map((n) => [graph, n.node, n.name, n.count, n.p50Ns]),
    ),
    Array.from({ length: 12 }, (_, i) => [1, i, 'k', 5, 10 + i]),
  );
  assert.match(summaryText(summary, 80), /by stream\n(.+\n){9}\nGraph nodes\n(.+\n){13}(\n|$)/);
});

test('a new graph and stream for every launch stay bounded, and add up', async () => {
  const rows = Array.from({ length: 24_000 }, (_, i) => [
    'k',
    1,
    2 + i,
    { graph: 1 + (i >> 1), graphNode: i & 1, streamKey: 1 + i },
  ]);
  const { kernels, graphs, streams } = await summaryOf(gpuSession().dispatch(rows).end());
  for (const list of [streams, graphs.flatMap(({ nodes }) => nodes)]) {
    assert.ok(list.length <= 8193, `${list.length} rows`);
    assert.deepEqual([sum(list, 'count'), sum(list, 'totalNs')], [24_000, kernels[0].totalNs]);
  }
});
