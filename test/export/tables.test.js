import assert from 'node:assert/strict';
import { test } from 'node:test';
import { TextBuffer } from '../../dist/export/csv/text-buffer.js';
import { callEvents } from '../../dist/model/call-events.js';
import { timedEvents } from '../../dist/model/timed-events.js';
import { Timeline } from '../../dist/model/timeline.js';
import { root } from '../../scripts/tools.js';
import { callsCapture, WALL_NS } from '../support/calls-capture.js';
import { gpuSession } from '../support/gpu-session.js';
import { randomCapture } from '../support/random-capture.js';
import { csvRowsOf, halprof, parseCsv, summaryOf, withCapture } from '../support/reading.js';
import { ScriptedProgram } from '../support/scripted-program.js';
import { syntheticServer } from '../support/synthetic-server.js';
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

test('a kernel has the index of its step, whatever is selected', async () => {
  const server = syntheticServer({ steps: 60 }).write();
  const steps = (options) => lines(server, 'kernels', 'step', { name: '*sort_cache*', ...options });
  assert.deepEqual(await steps(), ['17', '57']);
  assert.deepEqual(await steps({ fromNs: 100e6 }), ['57']);
  assert.deepEqual(await steps({ step: 'sample' }), ['', '']);
  const program = new ScriptedProgram();
  const turns = Array.from({ length: 40 }, (_, turn) => {
    for (const name of ['embed', 'gemm', 'sample']) program.launch(name, 50_000);
    program.wait();
    return Array(3).fill(String(turn));
  });
  assert.deepEqual(await lines(program.end(), 'kernels', 'step'), turns.flat());
  assert.deepEqual((await lines(server, 'memory', 'site')).slice(0, 2), [
    'load_weights()',
    'keep_logits()',
  ]);
});

test('--range selects calls and ranges as it does kernels', async () => {
  const names = (table, range) => lines(file, table, 'name', { range });
  assert.deepEqual(await names('calls', 'aten*'), ['hipLaunchKernel']);
  assert.deepEqual(await names('ranges', 'aten*'), ['aten::mm']);
  assert.deepEqual(await names('ranges', 'decode'), ['aten::mm', 'cache full', 'decode']);
});

test('tables that are filled by column agree with the events of other exports', async () => {
  const camel = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
  const events = {
    kernels: (timeline, step) =>
      step.chunk.type === 'queue-device-events' ? [] : timedEvents(timeline, step),
    calls: callEvents,
  };
  const released = ['timer', 'sdk'].map((name) => `${root}/test/release/captures/${name}.halprof`);
  for (const input of [file, ...released, randomCapture(2, { mostRecords: 40 }).capture.write()]) {
    for (const [table, eventsOf] of Object.entries(events)) {
      const expected = await withCapture(input, async ({ source }) => {
        const [timeline, all] = [await Timeline.open(source), []];
        for await (const decoded of timeline.chunks()) all.push(...eventsOf(timeline, decoded));
        return all.flatMap((event) =>
          event.invalid ? [] : { ...event, queue: event.queue?.number },
        );
      });
      const rows = await csvRowsOf(input, { table });
      assert.equal(rows.length, expected.length);
      for (const [i, row] of rows.entries()) {
        for (const [name, cell] of Object.entries(row)) {
          const value = expected[i][camel(name)];
          // Past 2^53, which only a damaged record reaches, the model's durations are rounded.
          if (typeof value === 'number' && value > 2 ** 53) continue;
          if (value === undefined || name === 'range_path' || (value === 0n && !cell)) continue;
          assert.equal(cell, String(value ?? ''), `${table}.${name}`);
        }
      }
    }
  }
});

test('CSV writes the integers around each power of two and of ten', () => {
  const out = new TextBuffer();
  const powers = [2n, 10n].flatMap((base) =>
    Array.from({ length: 65 }, (_, n) => base ** BigInt(n)),
  );
  for (const edge of powers.flatMap((power) => [power, -power, 7n * power])) {
    for (const value of [edge - 1n, edge, edge + 1n]) {
      const [low, high] = new Int32Array(BigInt64Array.of(value).buffer);
      for (const signed of [true, false]) {
        out.integer(low, high, signed);
        assert.equal(String(out.take()), String(BigInt[signed ? 'asIntN' : 'asUintN'](64, value)));
      }
    }
  }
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
