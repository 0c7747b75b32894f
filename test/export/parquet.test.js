// Parquet as DuckDB reads it. The CSV export, which is written by other code, has the right values.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { PassThrough } from 'node:stream';
import { test } from 'node:test';
import { condaPrefix, run } from '../../scripts/tools.js';
import { callsCapture } from '../support/calls-capture.js';
import { gpuSession } from '../support/gpu-session.js';
import { HOSTILE_NAMES, hostileCapture } from '../support/hostile-names.js';
import { writeLargeCapture } from '../support/large-capture.js';
import { randomCapture } from '../support/random-capture.js';
import { seededRandom } from '../support/random.js';
import { csvRowsOf, halprof, withCapture } from '../support/reading.js';
import { requirement } from '../support/requirements.js';
import { scratchPath } from '../support/scratch.js';
import { trainingCapture } from '../support/training-capture.js';

const { value: prefix, skip } = requirement(() => condaPrefix('duckdb', ['duckdb-cli=1.5']));
const TABLES = ['calls', 'copies', 'kernels', 'memory', 'metrics', 'ranges'];

const query = (cwd, sql) =>
  JSON.parse(run(`${prefix}/bin/duckdb`, ['-json'], { cwd, input: sql, maxBuffer: 1 << 28 }));

async function folderOf(inputs, options) {
  const folder = scratchPath('tables');
  await withCapture(inputs, (capture) => capture.export('parquet', folder, options));
  return folder;
}

const textRows = (folder, table, columns = '*') =>
  query(
    folder,
    `SELECT coalesce(COLUMNS(*)::TEXT, '') FROM (SELECT ${columns} FROM '${table}.parquet')`,
  );

test('each table has the columns and rows of its CSV', { skip }, async () => {
  const extremes = randomCapture(1, { mostRecords: 60, processes: 2 }).capture;
  const inputs = [callsCapture(), trainingCapture({ steps: 2 }), extremes].map((c) => c.write());
  const folder = await folderOf(inputs);
  assert.deepEqual(
    fs.readdirSync(folder),
    TABLES.map((table) => `${table}.parquet`),
  );
  for (const table of TABLES) {
    // DuckDB spells a double its own way, as 1.0 for 1.
    const doubles = query(folder, `FROM (DESCRIBE FROM '${table}.parquet')`)
      .filter((column) => column.column_type === 'DOUBLE')
      .map((column) => column.column_name);
    const exact = (row) =>
      Object.entries(row).map(([name, cell]) => [
        name,
        doubles.includes(name) && cell ? +cell : cell,
      ]);
    const expected = (await csvRowsOf(inputs, { table })).map(exact);
    assert.ok(expected.length > 2, table);
    assert.deepEqual(textRows(folder, table).map(exact), expected, table);
  }
});

test('integers of every width are exact, and so are the bounds on them', { skip }, async () => {
  const random = seededRandom(4);
  const word = () => BigInt(Math.floor(random() * 2 ** 32));
  // A miniblock has 128 values, and each of these has one more bit than the last.
  const ids = Array.from({ length: 64 * 128 + 3 }, (_, i) =>
    BigInt.asUintN(Math.min(64, 1 + (i >> 7)), (word() << 32n) | word()),
  );
  const marks = ids.map((id) => ({
    type: 'mark',
    correlationId: id,
    hostTimeNs: BigInt.asIntN(64, id),
  }));
  const gpu = gpuSession();
  gpu.session.add('range-events', marks);
  const file = gpu.end().write();
  const expected = marks.map((mark) => [String(mark.correlationId || ''), String(mark.hostTimeNs)]);
  const folder = await folderOf(file);
  for (const rows of [textRows(folder, 'ranges'), await csvRowsOf(file, { table: 'ranges' })]) {
    assert.deepEqual(
      rows.map((row) => [row.correlation_id, row.start_ns]),
      expected,
    );
  }
  const bounds = (values) =>
    values
      .filter(Boolean)
      .sort((a, b) => Number(BigInt(a) - BigInt(b)))
      .filter((_, i, all) => i === 0 || i === all.length - 1);
  assert.deepEqual(
    query(
      folder,
      `SELECT stats_min_value, stats_max_value FROM parquet_metadata('ranges.parquet')
      WHERE path_in_schema IN ('correlation_id', 'start_ns') ORDER BY path_in_schema`,
    ).map(Object.values),
    [0, 1].map((column) => bounds(expected.map((row) => row[column]))),
  );
});

test(
  'a large table has several row groups, and an empty one keeps its types',
  { skip },
  async () => {
    const file = scratchPath();
    const totalNs = writeLargeCapture(file, 250_000);
    const folder = await folderOf(file);
    const [{ groups }] = query(
      folder,
      "SELECT num_row_groups AS groups FROM parquet_file_metadata('kernels.parquet')",
    );
    const sums = `count(DISTINCT event_id), sum(duration_ns)::BIGINT, sum(10 * (end_tick - start_tick))::BIGINT,
    sum(end_ns - start_ns)::BIGINT, count(DISTINCT name), count(graph)`;
    assert.deepEqual(
      [groups, ...Object.values(query(folder, `SELECT ${sums} FROM 'kernels.parquet'`)[0])],
      [3, 250_000, totalNs, totalNs, totalNs, 256, 0],
    );
    const types = query(
      folder,
      "SELECT column_type FROM (DESCRIBE SELECT host, session, time_ns, value FROM 'metrics.parquet')",
    );
    assert.deepEqual(
      types.map((column) => column.column_type),
      ['VARCHAR', 'UBIGINT', 'BIGINT', 'DOUBLE'],
    );
  },
);

test('names are as they were recorded, and a selection holds', { skip }, async () => {
  const names = async (options) =>
    textRows(await folderOf(hostileCapture(), options), 'kernels', 'name').map(({ name }) => name);
  assert.deepEqual(await names(), HOSTILE_NAMES);
  assert.deepEqual(await names({ name: '=*' }), [HOSTILE_NAMES[2]]);
});

test('a folder is needed, and a failure leaves an older export as it was', async () => {
  const file = callsCapture().write();
  const folder = path.join(scratchPath('fleet'), 'rank0');
  const run = (output, ...more) =>
    halprof(['export', file, '--format', 'parquet', '-o', output, ...more]);
  const contents = () =>
    fs.readdirSync(folder).map((name) => [name, fs.readFileSync(path.join(folder, name))]);
  assert.equal(run(folder).status, 0);
  const before = contents();
  assert.match(run(folder, '--step', 'nothing').stderr, /no range matches/);
  assert.match(run('-').stderr, /parquet is a folder of files/);
  assert.match(run(file).stderr, /it is also an input/);
  assert.match(run(path.join(folder, 'calls.parquet')).stderr, /cannot write .*calls\.parquet/);
  await withCapture(file, (capture) =>
    assert.rejects(capture.export('parquet', new PassThrough()), /is a folder of files/),
  );
  assert.deepEqual(contents(), before);
  // The last file to be begun is an input, so the others are given up.
  const input = path.join(folder, 'metrics.parquet');
  fs.copyFileSync(file, input);
  const withInput = contents();
  assert.match(run(folder, input, '--to', '1ns').stderr, /it is also an input/);
  assert.deepEqual(contents(), withInput);
});
