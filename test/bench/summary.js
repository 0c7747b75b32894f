// Times `summary` against a bare scan of the same file, in both formats, and against `iree-profile`
// where it is installed:  node test/bench/summary.js [DISPATCHES] [QUEUES]
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { run } from '../../scripts/tools.js';
import { writeLargeCapture } from '../support/large-capture.js';
import { withCapture } from '../support/reading.js';
import { scratchPath } from '../support/scratch.js';
import { figure, interleaved, report } from './report.js';

const ROUNDS = 5;
const [dispatches = 10_000_000, queues = 4] = process.argv.slice(2).map(Number);

function measure(mode, file) {
  const worker = path.join(import.meta.dirname, 'summary-worker.js');
  const result = JSON.parse(run(process.execPath, [worker, mode, file]));
  assert.equal(result.dispatches, dispatches);
  return result;
}

function measureIree(file) {
  const start = performance.now();
  const { status } = spawnSync('iree-profile', ['dispatch', file], { stdio: 'ignore' });
  return status === 0 ? (performance.now() - start) / 1000 : NaN;
}

const files = { halprof: scratchPath('large.halprof'), ireeprof: scratchPath('large.ireeprof') };
console.error(`Writing ${dispatches} dispatches of 256 kernels on ${queues} queues`);
writeLargeCapture(files.halprof, dispatches, { queues });
await withCapture(files.halprof, (capture) => capture.export('ireeprof', files.ireeprof));

const peaks = { halprof: 0, ireeprof: 0 };
const cases = { iree: () => measureIree(files.ireeprof) };
for (const [format, file] of Object.entries(files)) {
  cases[`${format} scan`] = () => measure('scan', file).seconds;
  cases[format] = () => {
    const { seconds, peakMB } = measure('summary', file);
    peaks[format] = Math.max(peaks[format], peakMB);
    return seconds;
  };
}
const seconds = await interleaved(ROUNDS, cases);
for (const [format, file] of Object.entries(files)) {
  const what = `summary of .${format}`;
  const [own, scan] = [seconds[format], seconds[`${format} scan`]];
  const detail = `${figure(own)} s against ${figure(scan)} s, for ${figure(fs.statSync(file).size / 1e6)} MB`;
  report(what, own / scan, '× a bare scan', { atMost: 5 }, detail);
  if (seconds.iree) {
    const unit = '× as fast as iree-profile dispatch';
    report(what, seconds.iree / own, unit, { atLeast: 2 }, `that takes ${figure(seconds.iree)} s`);
  }
  report(what, peaks[format], ' MB at its peak', { atMost: 200 });
}
if (!seconds.iree) console.log('iree-profile is not installed, so it was not compared');
