// Times `summary` against a bare scan, `iree-profile` where it is installed, and DuckDB; and on odd
// inputs against the usual one:  node test/bench/summary.js [DISPATCHES] [ROUNDS]
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import { condaPrefix, run } from '../../scripts/tools.js';
import { writeLargeCapture } from '../support/large-capture.js';
import { withCapture } from '../support/reading.js';
import { scratchPath } from '../support/scratch.js';
import { figure, interleaved, median, report } from './report.js';

const [dispatches = 10_000_000, rounds = 3] = process.argv.slice(2).map(Number);

const WORKER = path.join(import.meta.dirname, 'summary-worker.js');

const ODD_INPUTS = {
  "Dispatches after their session's end": { afterEnd: true },
  'Every second time invalid': { invalidEvery: 2 },
  'A clock sample every 500 dispatches': { sampleEvery: 500 },
  '1,024 queues': { queues: 1024 },
  '1,000 shapes of each kernel': { shapes: 1000 },
};

const KERNEL_TABLE = `SELECT name, count(*), sum(duration_ns), min(duration_ns), max(duration_ns),
  quantile_disc(duration_ns, [0.5, 0.99]) FROM 'kernels.parquet' GROUP BY name`;

function written(options, count = dispatches) {
  const file = scratchPath('large.halprof');
  writeLargeCapture(file, count, options);
  return file;
}

/** Returns `{ seconds, cpuSeconds, mainSeconds, peakMB, durationNs }`. */
function measure(mode, file, window = {}, count = dispatches) {
  const result = JSON.parse(run(process.execPath, [WORKER, mode, file, JSON.stringify(window)]));
  assert.equal(result.dispatches, count);
  return result;
}

/** NaN if the program is not installed. */
function measureProgram(command, options) {
  const timed = ['-c', 'TIMEFORMAT="%R %U %S"; time "$@" >/dev/null', 'bash', ...command];
  const { status, stderr } = spawnSync('bash', timed, { encoding: 'utf8', ...options });
  const [seconds, user, system] = status === 0 ? stderr.split(' ').map(Number) : [NaN];
  return { seconds, cpuSeconds: user + system };
}

const medians = (results) =>
  Object.fromEntries(
    Object.keys(results[0]).map((key) => [key, median(results.map((r) => r[key]))]),
  );

function reportSummary(what, own, { iree }, file) {
  const detail = `${figure(own.seconds)} s, for ${figure(fs.statSync(file).size / 1e6)} MB`;
  report(what, own.peakMB, ' MB at its peak', { atMost: 200 }, detail);
  if (!iree.seconds) return;
  const unit = '× as fast as iree-profile dispatch';
  report(
    what,
    iree.seconds / own.seconds,
    unit,
    { atLeast: 2 },
    `that takes ${figure(iree.seconds)} s`,
  );
}

console.error(`Writing ${dispatches} dispatches of 256 kernels, several times`);
const files = { halprof: written(), ireeprof: scratchPath('large.ireeprof') };
const [recorded, tables] = [written({ recorded: true }), scratchPath('tables')];
await withCapture(files.halprof, (capture) => capture.export('ireeprof', files.ireeprof));
await withCapture(recorded, (capture) => capture.export('parquet', tables));
const duckdb = `${condaPrefix('duckdb', ['duckdb-cli=1.5'])}/bin/duckdb`;
const { durationNs } = measure('summary', recorded);
const middle = { fromNs: 0.495 * durationNs, toNs: 0.505 * durationNs };

const STARTUP_DISPATCHES = 1000;
const tiny = written({ recorded: true }, STARTUP_DISPATCHES);

const cases = {
  startup: () => measure('summary', tiny, {}, STARTUP_DISPATCHES),
  iree: () => measureProgram(['iree-profile', 'dispatch', files.ireeprof]),
  duckdb: () => measureProgram([duckdb, '-c', KERNEL_TABLE], { cwd: tables }),
  recorded: () => measure('summary', recorded),
  unsplit: () => measure('unsplit', recorded),
  split: () => measure('split', recorded),
  window: () => measure('summary', recorded, middle),
};
for (const [format, file] of Object.entries(files)) {
  cases[`${format} scan`] = () => measure('scan', file);
  cases[format] = () => measure('summary', file);
}
const results = await interleaved(rounds, cases, medians);
for (const [format, file] of Object.entries(files)) {
  const [what, scan] = [`summary of .${format}`, results[`${format} scan`].seconds];
  report(what, results[format].seconds / scan, '× a bare scan', {}, `that takes ${figure(scan)} s`);
  reportSummary(what, results[format], results, file);
}
const what = "summary of record's default file";
const [own, theirs] = [results.recorded.cpuSeconds, results.duckdb.cpuSeconds];
assert.ok(theirs > 0, 'DuckDB failed');
reportSummary(what, results.recorded, results, recorded);
report(
  what,
  own / theirs,
  "× DuckDB's CPU",
  { atMost: 2 },
  `${figure(own)} s against ${figure(theirs)}`,
);
const [part, whole] = [results.window, results.recorded].map(
  ({ seconds }) => seconds - results.startup.seconds,
);
const times = `${figure(part)} s against ${figure(whole)}, each less a summary of ${STARTUP_DISPATCHES} dispatches`;
report('--from and --to around 1% of it', part / whole, '× the whole', { atMost: 0.1 }, times);
const [time, main, cpu] = ['seconds', 'mainSeconds', 'cpuSeconds'].map(
  (key) => results.split[key] / results.unsplit[key],
);
const costs = `${figure(main)}× its CPU on the merging thread, ${figure(cpu)}× on all, and ${figure(results.split.peakMB)} MB`;
report(
  `Split among threads, on ${availableParallelism()} cores`,
  time,
  "× one thread's time",
  {},
  costs,
);
if (!results.iree.seconds) console.log('iree-profile is not installed, so it was not compared');

for (const [name, options] of Object.entries(ODD_INPUTS)) {
  const file = written(options);
  const [oddRun, usualRun] = [file, files.halprof].map((input) => () => measure('summary', input));
  const { odd, usual } = await interleaved(rounds, { odd: oddRun, usual: usualRun }, medians);
  report(
    name,
    odd.seconds / usual.seconds,
    '× the usual input',
    { atMost: 2 },
    `${figure(odd.peakMB)} MB`,
  );
  fs.rmSync(file);
}
