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

const rounds = Array.from({ length: ROUNDS }, () => ({
  halprof: { scan: measure('scan', files.halprof), summary: measure('summary', files.halprof) },
  ireeprof: { scan: measure('scan', files.ireeprof), summary: measure('summary', files.ireeprof) },
  iree: measureIree(files.ireeprof),
}));
const best = (pick) => Math.min(...rounds.map(pick));
const iree = best((round) => round.iree);
for (const [format, file] of Object.entries(files)) {
  const [scan, summary] = ['scan', 'summary'].map((mode) => best((r) => r[format][mode].seconds));
  const peakMB = Math.max(...rounds.map((round) => round[format].summary.peakMB));
  console.log(
    `summary of .${format} (${Math.round(fs.statSync(file).size / 1e6)} MB): ` +
      `${summary.toFixed(2)} s, ${(summary / scan).toFixed(1)}× a scan of ${scan.toFixed(2)} s ` +
      `(target 5×); peak ${Math.round(peakMB)} MB (target 200)` +
      (iree ? `; ${(iree / summary).toFixed(1)}× as fast as iree-profile (target 2×)` : ''),
  );
}
if (!iree) console.log('iree-profile is not installed, so it was not compared');
