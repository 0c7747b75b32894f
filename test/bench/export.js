// The CPU time of exports, against DuckDB's for writing the same tables from its own database, and the
// size of the report. A capture as recorded is compressed, and has calls, queue events and steps:
//   node test/bench/export.js [DISPATCHES]
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { condaPrefix } from '../../scripts/tools.js';
import { writeLargeCapture } from '../support/large-capture.js';
import { HALPROF } from '../support/reading.js';
import { scratchPath } from '../support/scratch.js';
import { figure, report } from './report.js';

const dispatches = Number(process.argv[2] ?? 10_000_000);
const duckdb = `${condaPrefix('duckdb', ['duckdb-cli=1.5'])}/bin/duckdb`;
const PEAK =
  "data:text/javascript,process.on('exit',()=>console.log(process.resourceUsage().maxRSS))";

/** Seconds of user and system time, on all threads. */
function timed(...command) {
  const script = 'TIMEFORMAT="%U %S"; time "$@"';
  const { status, stdout, stderr } = spawnSync('bash', ['-c', script, 'bash', ...command], {
    encoding: 'utf8',
    env: { ...process.env, LC_ALL: 'C' },
  });
  assert.equal(status, 0, stderr);
  const [user, system] = stderr.trim().split('\n').at(-1).split(' ').map(Number);
  return { seconds: user + system, stdout };
}

function takeSize(file) {
  const { size } = fs.statSync(file);
  fs.rmSync(file);
  return size / 1e6;
}

const [capture, database, folder, output] = ['large.halprof', 'db', 'tables', 'out'].map(
  scratchPath,
);
const halprof = (...args) => timed(process.execPath, '--import', PEAK, HALPROF, ...args);
const exported = (format, to) => halprof('export', capture, '--format', format, '-o', to);
/** The tables that such a capture has rows in. */
const TABLES = ['kernels', 'calls', 'ranges'];

function compare(what, options) {
  console.error(`Writing ${dispatches} ${what}`);
  writeLargeCapture(capture, dispatches, options);
  const own = { parquet: { ...exported('parquet', folder), megabytes: 0 } };
  for (const table of TABLES) {
    const file = `${folder}/${table}.parquet`;
    timed(duckdb, database, `CREATE OR REPLACE TABLE ${table} AS FROM '${file}'`);
    own.parquet.megabytes += takeSize(file);
  }
  for (const format of ['csv', 'perfetto'])
    own[format] = { ...exported(format, output), megabytes: takeSize(output) };
  const peer = { csv: copied(['kernels'], 'csv'), parquet: copied(TABLES, 'parquet') };
  for (const [format, { seconds, megabytes, stdout }] of Object.entries(own)) {
    const other = peer[format] ?? peer.csv;
    const detail =
      `${figure(seconds)} s for ${figure(megabytes)} MB, with ${figure(stdout * 1024e-6)} MB of memory, ` +
      `against ${figure(other.seconds)} s for ${figure(other.megabytes)} MB`;
    const unit = `× the CPU of DuckDB writing ${other.format}`;
    report(`${what} as ${format}`, seconds / other.seconds, unit, { atMost: 2 }, detail);
  }
}

function copied(tables, format) {
  const sql = tables.map((table) => `COPY ${table} TO '${output}.${table}' (FORMAT ${format});`);
  const { seconds } = timed(duckdb, database, sql.join(''));
  const megabytes = tables.reduce((sum, table) => sum + takeSize(`${output}.${table}`), 0);
  return { format, seconds, megabytes };
}

compare('dispatches alone', {});
compare('dispatches as recorded', { recorded: true });
const { seconds } = halprof('report', capture, '-o', output);
report('report', takeSize(output), ' MB', { atMost: 5 }, `${figure(seconds)} s of CPU`);
