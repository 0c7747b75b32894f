// What `halprof record` adds to a hipLaunchKernel, on each ROCm and the virtual GPU.
// Arguments choose among the releases.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { HALPROF } from '../support/reading.js';
import { start } from '../support/recording.js';
import { codeObject, rocm, ROCM_VERSIONS, virtualGpu } from '../support/rocm.js';
import { scratchPath } from '../support/scratch.js';
import { figure, interleaved, median, pairedRatio, report } from './report.js';

const { env } = virtualGpu({ log: false });

async function measure(executable, ...args) {
  const { status, stdout, stderr } = await start(executable, args, { env }).ended;
  assert.equal(status, 0, stderr);
  return JSON.parse(stdout).ns;
}

async function recorded(command) {
  const file = scratchPath();
  const ns = await measure(HALPROF, 'record', '--strict', '-o', file, '--', ...command);
  fs.rmSync(file);
  return ns;
}

console.log('On a virtual GPU: these are host-side costs only.');
for (const version of process.argv.length > 2 ? process.argv.slice(2) : ROCM_VERSIONS) {
  const command = [rocm(version).program(`${import.meta.dirname}/hip_launch.hip`), codeObject()];
  const cases = { plain: () => measure(...command), recorded: () => recorded(command) };
  const ns = await interleaved(11, cases, (values) => values);
  report(
    `hipLaunchKernel under \`record\`, over unprofiled, on ROCm ${version}`,
    pairedRatio(ns.recorded, ns.plain),
    '×',
    { atMost: 1.3 },
    `${figure(median(ns.recorded))} ns against ${figure(median(ns.plain))}`,
  );
}
