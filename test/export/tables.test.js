import assert from 'node:assert/strict';
import { test } from 'node:test';
import { TABLES } from '../../dist/export/tables.js';
import { callsCapture, WALL_NS } from '../support/calls-capture.js';
import { gpuSession } from '../support/gpu-session.js';
import { csvRowsOf, halprof, parseCsv, summaryOf, withCapture } from '../support/reading.js';
import { trainingCapture } from '../support/training-capture.js';

const START = 2n ** 54n;
const file = callsCapture().write();

/** Some columns of each row as one line, with host times counted from the start. */
async function lines(input, table, columns, options) {
  const cell = (row, name) => {
    assert.ok(name in row, name);
    const isTime = /^(start|end|submit|time)_ns$/.test(name) && row[name];
    return isTime ? BigInt(row[name]) - START : row[name];
  };
  const rows = await csvRowsOf(input, { table, ...options });
  return rows.map((row) => columns.split(' ').map((name) => cell(row, name))).map(String);
}

test('kernels have their shape, stream, graph, submission and range', async () => {
  const shape = 'grid_x grid_y grid_z workgroup_x workgroup_y workgroup_z';
  assert.deepEqual((await lines(file, 'kernels', shape)).slice(0, 2), ['512,2,1,64,1,1', ',,,,,']);
  const links = 'stream graph graph_node correlation_id submit_ns range_path call_id range_id';
  assert.deepEqual((await lines(file, undefined, links)).slice(0, 3), [
    '3,,,7,115,decode/aten::mm,1,2',
    '0,1,0,,145,decode,2,1',
    '0,1,1,,146,decode,2,1',
  ]);
});

test('what a kernel did not record is empty', async () => {
  const capture = gpuSession()
    .dispatch([['k', 1, 2]])
    .end();
  const [row] = await csvRowsOf(capture);
  const added = Object.entries(row).slice(Object.keys(row).indexOf('range'));
  assert.deepEqual(new Set(added.map(([, cell]) => cell)), new Set(['']));
});

test('ranges have their path, role and input shapes, and may be marks or unfinished', async () => {
  const columns = 'type range_path role shapes start_ns end_ns duration_ns parent_id';
  assert.deepEqual(await lines(file, 'ranges', `${columns} correlation_id`), [
    'range,decode/aten::mm,operator,[[2,3]],105,130,25,1,',
    'mark,decode/cache full,,,135,135,0,1,',
    'range,decode,step,,100,900,800,,',
    `range,open,,,950,,,,${2n ** 64n - 1n}`,
  ]);
  assert.deepEqual(await lines(file, 'ranges', 'name', { fromNs: 101, toNs: 135 }), ['aten::mm']);
});

test('calls have their times, result and site', async () => {
  const columns = 'name kind start_ns duration_ns result device stream bytes site range_path';
  const rows = await lines(file, 'calls', columns);
  assert.deepEqual(
    [rows.length, rows[0], rows[2], rows[5]],
    [
      6,
      'hipLaunchKernel,launch,110,10,0,0,3,,,decode/aten::mm',
      'hipMemcpyAsync,copy,150,10,0,0,3,4096,,decode',
      'hipStreamSynchronize,wait,200,690,-1,,,,sample(),decode',
    ],
  );
  assert.deepEqual(await lines(file, 'calls', 'wall_start_ns', { fromNs: 200 }), [
    String(WALL_NS + 200n),
  ]);
});

test('a copy is one row, whatever made it and wherever its call lies in the file', async () => {
  for (const callsFirst of [true, false]) {
    const columns = 'call_id source direction bytes stream start_ns end_ns duration_ns';
    assert.deepEqual((await lines(callsCapture({ callsFirst }), 'copies', columns)).sort(), [
      '3,device,host-to-device,4096,3,400,450,50',
      '4,kernel,device-to-device,64,3,500,525,15',
      '5,host,device-to-host,8,3,190,197,7',
    ]);
  }
});

test('copies, memory and metrics add up to the summary', async () => {
  const training = trainingCapture().write();
  const { copies, memory, metrics } = await summaryOf(training, { device: 1 });
  const rows = (table) => csvRowsOf(training, { table, device: 1 });
  const sum = (list, column) => list.reduce((total, row) => total + Number(row[column]), 0);
  const copyRows = await rows('copies');
  assert.deepEqual(
    [copyRows.length, sum(copyRows, 'bytes'), sum(copyRows, 'duration_ns')],
    [copies[0].count, copies[0].bytes, copies[0].totalNs],
  );
  const allocations = (await rows('memory')).filter(({ type }) => type === 'buffer-allocate');
  assert.deepEqual(
    [allocations.length, sum(allocations, 'bytes')],
    [memory[0].allocations, 40 * 528 * 2 ** 20],
  );
  const samples = await rows('metrics');
  assert.deepEqual(
    [samples.length, samples[0].name, samples[0].unit, sum(samples, 'value') / samples.length],
    [metrics[0].samples, 'power.socket', 'microwatts', metrics[0].mean],
  );
});

test('a path keeps its inner names when ranges nest without end', async () => {
  const ids = Array.from({ length: 5000 }, (_, i) => BigInt(i + 1));
  const gpu = gpuSession();
  gpu.session.add(
    'range-events',
    ids.map((id) => ({ type: 'begin', rangeId: id, parentId: id - 1n, name: `r${id}` })),
  );
  gpu.dispatch(ids.map((id, i) => ['k', 2 * i + 1, 2 * i + 2, { rangeId: id }]));
  const deep = gpu.end().write();
  for (const table of ['kernels', 'ranges']) {
    const paths = await lines(deep, table, 'range_path');
    assert.equal(paths[2], 'r1/r2/r3');
    assert.match(paths.at(-1), /^…\/r4835\/.*\/r4999\/r5000$/);
    assert.ok(paths.every((path) => path.length <= 1002));
  }
});

test("every cell has its column's type", async () => {
  const whole = (value) => typeof value === 'bigint' || Number.isSafeInteger(value);
  const fits = {
    text: (value) => typeof value === 'string',
    double: Number.isFinite,
    int64: (value) => whole(value) && BigInt.asIntN(64, BigInt(value)) === BigInt(value),
    uint64: (value) => whole(value) && BigInt.asUintN(64, BigInt(value)) === BigInt(value),
  };
  await withCapture([file, trainingCapture({ steps: 2 })], async ({ source }) => {
    for (const [table, open] of Object.entries(TABLES)) {
      const { columns, batches } = await open(source, {});
      let rows = 0;
      for await (const batch of batches) {
        for (const row of batch) {
          rows++;
          for (const { name, type, value } of columns)
            assert.ok(value(row) === null || fits[type](value(row)), `${table}.${name}`);
        }
      }
      assert.ok(rows > 0, table);
    }
  });
});

test('--table picks the table, and is refused where it means nothing', async () => {
  const run = (format, table) =>
    halprof(['export', file, '--format', format, '--table', table, '-o', '-']);
  assert.equal(parseCsv(run('csv', 'calls').stdout).length, 6);
  assert.match(run('csv', 'metrics').stdout, /^host,.*,unit\n$/);
  assert.match(run('csv', 'call').stderr, /did you mean calls\?/);
  assert.match(run('perfetto', 'calls').stderr, /only csv takes a table/);
  await assert.rejects(csvRowsOf(file, { table: 'toString' }), { code: 'INVALID_ARGUMENT' });
});
