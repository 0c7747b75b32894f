// The cost of `with halprof.range(...)` in Python, with and without a recorder.
import assert from 'node:assert/strict';
import { recordProgram } from 'halprof';
import { pythonPrefix } from '../../scripts/tools.js';
import { succeed, withPackage } from '../support/python.js';
import { figure, median, nullSink, pairedRatio, report } from './report.js';

const command = [
  process.argv[2] ?? `${pythonPrefix()}/bin/python`,
  `${import.meta.dirname}/ranges.py`,
];
const off = JSON.parse(succeed(command).stdout);
const recording = await recordProgram({
  command,
  sink: nullSink,
  env: withPackage(),
  stdio: 'pipe',
});
assert.deepEqual(recording.problems, []);
const on = JSON.parse(recording.stdout);

for (const [loop, what] of Object.entries({ named: 'A range', step: 'A step' })) {
  const ratio = (rounds) => pairedRatio(rounds[loop], rounds.empty);
  const floor = (rounds) => `an empty with, ${figure(median(rounds.empty))} ns`;
  report(
    `${what} while recording`,
    median(on[loop]),
    ' ns',
    { atMost: 1000 },
    `${figure(ratio(on))}× ${floor(on)}`,
  );
  report(`${what} with no recorder`, ratio(off), '×', { atMost: 2 }, `against ${floor(off)}`);
}
