import assert from 'node:assert/strict';
import { once } from 'node:events';
import { test } from 'node:test';
import { codesOf, csvRowsOf, summaryOf } from '../support/reading.js';
import { record } from '../support/recording.js';
import { rocm, virtualGpu } from '../support/rocm.js';
import { skip, startRecord, worker } from './programs.js';

test('forked and spawned workers land in one capture, apart', { skip }, async () => {
  const script =
    'for i in 3 4; do RANK=$i "$@" & done; ' +
    'for i in 5 6 7; do OMPI_COMM_WORLD_RANK=$i "$@" & done; ' +
    'for i in 8 9 10; do SLURM_PROCID=$i "$@" & done; RANK=0 "$@" forks=2; wait';
  const gpu = virtualGpu();
  const { file } = record(['sh', '-c', script, 'sh', ...worker], { env: gpu.env });
  const summary = await summaryOf(file);
  assert.deepEqual(summary.problems, []);
  const ranked = summary.processes.filter(({ rank }) => rank !== null);
  assert.deepEqual(
    ranked.map(({ rank }) => rank).sort((a, b) => a - b),
    [...Array(11).keys()],
  );
  assert.ok(ranked.every(({ title }) => title.startsWith(worker[0])));
  assert.deepEqual(
    (await csvRowsOf(file)).map((row) => `${row.pid} ${row.start_tick}`).sort(),
    gpu
      .readLog('dispatch')
      .map((line) => `${line.pid} ${line.startTick}`)
      .sort(),
  );
});

test('a lingering child that uses no GPU does not hold up the end', { skip }, async (t) => {
  const command = ['sh', '-c', '(sleep 1000 &); exec "$@"', 'sh', ...worker];
  const run = startRecord(t, command, { env: virtualGpu().env, flags: ['--strict'] });
  assert.deepEqual(await once(run.child, 'exit'), [0, null]);
});

/** The command ends once its worker has run a batch. The worker reads descriptor 3. */
async function outlived(t) {
  const script = '{ "$@" <&3 & } | { read line; cat >/dev/null <&4 & } 4<&0';
  const command = ['sh', '-c', script, 'sh', ...worker, 'end=lines'];
  const run = startRecord(t, command, { env: virtualGpu().env, stdio: Array(4).fill('pipe') });
  await run.said(/waiting for 1 process still recording/);
  return run;
}

test('a worker that outlives the command is waited for', { skip }, async (t) => {
  const run = await outlived(t);
  run.child.stdio[3].end('\n\n');
  assert.match((await run.ended).stderr, /30 dispatches, complete\n$/);
});

test('a signal ends that wait, and the capture says so', { skip }, async (t) => {
  const run = await outlived(t);
  run.child.kill('SIGINT');
  assert.deepEqual(await once(run.child, 'exit'), [0, null]);
  const summary = await summaryOf(run.file);
  assert.deepEqual(
    [summary.dispatches.recorded, codesOf(summary)],
    [10, ['RECORDING_INTERRUPTED']],
  );
});

test('96 queues lose nothing', { skip }, async () => {
  const stress = [rocm('6.3.3').program('hsa_stress'), worker[1]];
  const command = [...stress, 'gpus=4', 'queues=24', 'dispatches=50', 'slots=64'];
  const { file, stderr } = record(command, { env: virtualGpu({ gpus: 4, log: false }).env });
  const { problems, dispatches } = await summaryOf(file);
  assert.deepEqual([problems, dispatches.recorded], [[], 4800], stderr);
});
