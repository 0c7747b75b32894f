// The real-runtime tests that need no virtual GPU's log. The truth here is what the programs know:
// how many kernels they launched, how long those spin, and what the runtime itself reports.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { csvRowsOf, summaryOf } from '../support/reading.js';
import { record, recordsOf } from '../support/recording.js';
import { COUNTER_CHECKS } from './counter-checks.js';
import { FIRMWARE_CHECKS } from './firmware-checks.js';

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const durationNs = (row) => Number(BigInt(row.end_ns) - BigInt(row.start_ns));
const jsonLines = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

async function recorded(command) {
  const { status, stdout, stderr, file } = record(command);
  assert.equal(status, 0, stderr);
  const summary = await summaryOf(file);
  assert.deepEqual(summary.problems, []);
  assert.deepEqual(
    summary.kernels.filter((kernel) => kernel.invalid > 0).map((kernel) => kernel.name),
    [],
  );
  return { file, stdout, summary };
}

const countOf = ({ kernels }, part) =>
  kernels.filter(({ name }) => name.includes(part)).reduce((sum, { count }) => sum + count, 0);

/** Each takes `command(name, ...args)`, which builds a test program, and returns a line of figures. */
export const CHECKS = {
  async 'many threads and queues, with and without their own signals'(command) {
    const shape = ['queues=4', 'threads=2', 'dispatches=1000', 'signals=mixed'];
    const { summary } = await recorded(command('hsa_stress', ...shape));
    assert.deepEqual(
      summary.kernels.map((kernel) => kernel.count),
      Array(5).fill(1600),
    );
    return `8000 dispatches; clock uncertainty ${summary.clockUncertaintyNs} ns`;
  },

  async "durations agree with ROCr's own"(command) {
    const { file, stdout } = await recorded(
      command('hsa_stress', 'signals=all', 'times=1', 'duration_ns=100000'),
    );
    const theirs = jsonLines(stdout)
      .slice(0, -1)
      .sort((a, b) => a.index - b.index)
      .map((t) => Number(BigInt(t.endNs) - BigInt(t.startNs)));
    const ours = (await csvRowsOf(file)).sort((a, b) => a.event_id - b.event_id).map(durationNs);
    assert.equal(ours.length, theirs.length);
    const difference = median(ours.map((ns, index) => Math.abs(ns / theirs[index] - 1)));
    assert.ok(difference < 0.01, `the median difference is ${difference}`);
    return `median difference ${(100 * difference).toFixed(3)}%`;
  },

  async 'no kernel starts before its submission, on the host clock'(command) {
    const { file } = await recorded(
      command('hsa_stress', 'dispatches=2000', 'slots=64', 'signals=all'),
    );
    const submitted = new Map(
      (await recordsOf(file, 'dispatch-events')).map((d) => [String(d.eventId), d.submitTimeNs]),
    );
    const waits = (await csvRowsOf(file)).map(
      (row) =>
        Number(BigInt(row.start_ns) - submitted.get(row.event_id)) + Number(row.uncertainty_ns),
    );
    assert.equal(waits.length, 2000);
    assert.ok(Math.min(...waits) >= 0, `one is ${-Math.min(...waits)} ns early`);
    return `shortest wait ${Math.min(...waits)} ns`;
  },

  async 'signals complete in order'(command) {
    const { stdout, summary } = await recorded(command('hsa_ordered'));
    assert.deepEqual([JSON.parse(stdout).misordered, summary.dispatches.recorded], [0, 6300]);
    return '300 rounds';
  },

  async "HIP's own timing is unchanged"(command) {
    const [program, ...args] = command('hip_module', 'timed=21');
    const { stdout, summary } = await recorded([program, ...args]);
    assert.equal(countOf(summary, 'timed_'), JSON.parse(stdout).dispatches);
    const [profiled, plain] = [stdout, spawnSync(program, args).stdout].map((text) =>
      median(JSON.parse(text).elapsedNs),
    );
    assert.ok(Math.abs(profiled / plain - 1) < 0.05, `${profiled} ns against ${plain}`);
    return `${profiled} ns against ${plain}`;
  },

  async 'a HIP graph gives a record for each kernel'(command) {
    assert.equal(
      countOf((await recorded(command('hip_graph').slice(0, 1))).summary, 'graph_node'),
      512,
    );
    return '512 records';
  },

  ...FIRMWARE_CHECKS,
  ...COUNTER_CHECKS,
};
