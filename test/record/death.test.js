import assert from 'node:assert/strict';
import { once } from 'node:events';
import { test } from 'node:test';
import { codesOf, summaryOf } from '../support/reading.js';
import { record } from '../support/recording.js';
import { rocm, virtualGpu } from '../support/rocm.js';
import { batch, skip, startRecord, until, worker } from './programs.js';

const STATUS_OF_END = { exit: 0, _exit: 0, abort: 134, segv: 139, kill: 137 };

for (const [end, status] of Object.entries(STATUS_OF_END)) {
  test(
    `after ${end}, finished kernels are kept and the running one is named`,
    { skip },
    async () => {
      const command = [...worker, 'dispatches=300', 'hang=1', `end=${end}`];
      const run = record(command, { env: virtualGpu().env });
      const summary = await summaryOf(run.file);
      assert.deepEqual([run.status, summary.dispatches.recorded], [status, 300]);
      assert.deepEqual(
        summary.unfinished.map(({ symbol }) => symbol),
        ['never_finish'],
      );
      const killed = end === 'exit' ? [] : ['PROCESS_KILLED'];
      assert.deepEqual(codesOf(summary), [...killed, 'DISPATCHES_UNFINISHED']);
    },
  );
}

test('with nothing in flight, a kill is a problem and _exit is none', { skip }, async () => {
  const problemsAfter = async (end) =>
    (await summaryOf(record([...worker, `end=${end}`], { env: virtualGpu().env }).file)).problems;
  const [problem, ...others] = await problemsAfter('kill');
  assert.deepEqual([problem.code, others], ['PROCESS_KILLED', []]);
  assert.match(problem.message, /killed by SIGKILL/);
  assert.deepEqual(await problemsAfter('_exit'), []);
});

test('a hung kernel is named in the live file, and SIGTERM ends it all', { skip }, async (t) => {
  const hang = rocm('6.3.3').program('hsa_hang');
  const run = startRecord(t, [hang, worker[1], 'end=pause'], { env: virtualGpu().env });
  await run.printed(/finished/);
  const live = await until(async () => {
    const summary = await summaryOf(run.file);
    return summary.unfinished.length > 0 && summary.dispatches.recorded === 10 && summary;
  });
  assert.equal(live.unfinished[0].symbol, 'never_finish');
  assert.ok(codesOf(live).includes('SESSION_NOT_ENDED'));
  run.child.kill('SIGTERM');
  assert.equal((await run.ended).status, 143);
  assert.deepEqual(codesOf(await summaryOf(run.file)), ['PROCESS_KILLED', 'DISPATCHES_UNFINISHED']);
});

test('the program outlives a killed recorder, whose file still reads', { skip }, async (t) => {
  // Node would close the pipe to its child's standard input when that child dies.
  const command = ['sh', '-c', '"$@" <&3; echo status $?', 'sh', ...worker, 'end=lines'];
  const gpu = virtualGpu();
  const run = startRecord(t, command, { env: gpu.env, stdio: Array(4).fill('pipe') });
  await batch(run, 1);
  await until(async () => (await summaryOf(run.file)).dispatches.recorded === 10);
  run.child.kill('SIGKILL');
  await once(run.child, 'exit');
  run.child.stdio[3].end('\n'.repeat(50));
  assert.match((await run.ended).stdout, /batch 51 \d+\nstatus 0\n$/);
  assert.equal(gpu.readLog('dispatch').length, 510);
  const summary = await summaryOf(run.file);
  assert.deepEqual([summary.dispatches.recorded, codesOf(summary)], [10, ['SESSION_NOT_ENDED']]);
});

test(
  'the program does not wait for a stopped recorder, and all is counted',
  { skip },
  async (t) => {
    const command = [...worker, 'dispatches=1000', 'end=lines'];
    const run = startRecord(t, command, { env: virtualGpu({ log: false }).env });
    await batch(run, 1);
    run.child.kill('SIGSTOP');
    for (let count = 2; count <= 10; count++) await batch(run, count);
    run.child.kill('SIGCONT');
    run.child.stdin.end();
    assert.equal((await run.ended).status, 0);
    const { dispatches, complete, droppedRecords } = await summaryOf(run.file);
    assert.equal(dispatches.recorded + dispatches.dropped, 10_000);
    assert.equal(complete, droppedRecords === 0);
  },
);
