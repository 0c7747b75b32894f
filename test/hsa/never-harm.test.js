import assert from 'node:assert/strict';
import { test } from 'node:test';
import { summaryOf } from '../support/reading.js';
import { start } from '../support/recording.js';
import { codeObject, virtualGpu } from '../support/rocm.js';
import {
  assertExact,
  assertNoWrongTime,
  dispatchesOf,
  onEachRocm,
  profileOnGpu,
  tagsOf,
  upTo,
} from './harness.js';

onEachRocm((release) => {
  const scenario = (name, args = [], options = {}) =>
    profileOnGpu(release, 'hsa_queues', [`scenario=${name}`, ...args], options);
  const ranTags = ({ gpu }) => gpu.readLog('dispatch').map(({ grid }) => grid[0] / 64);

  test('2,000 dispatches pass through a 64-slot queue', async () => {
    const args = ['slots=64', 'threads=2', 'dispatches=1000', 'signals=mixed'];
    await assertExact(await profileOnGpu(release, 'hsa_stress', args), 2000);
  });

  test('a thread can fill its queue behind a barrier that it releases later', async () => {
    await assertExact(await scenario('gated', ['slots=64']), 63);
  });

  test('batches across the wrap run in order, each as one submission', async () => {
    const sizes = [1, 256, 257, 4096];
    const run = await scenario('batches', ['slots=4096']);
    const dispatches = await assertExact(run, 4610);
    assert.deepEqual(ranTags(run), upTo(4610));
    const submissions = await run.records('queue-events');
    for (const size of sizes) {
      const batch = dispatches.splice(0, size);
      assert.deepEqual(
        batch.map(({ position }) => position + 1),
        upTo(size),
      );
      const [id, ...others] = new Set(batch.map(({ submissionId }) => submissionId));
      assert.deepEqual(others, []);
      const event = submissions.find(({ submissionId }) => submissionId === id);
      assert.equal(event.operationCount, size);
    }
  });

  test('a program that rings the doorbell directly is recorded', async () => {
    await assertExact(await scenario('direct-doorbell', ['slots=64']), 200);
  });

  test('a program that bypasses the API runs, and is reported unseen', async () => {
    const run = await scenario('bypass', ['slots=64']);
    assert.deepEqual(ranTags(run), upTo(200));
    assert.deepEqual(run.codes, ['QUEUE_UNSEEN']);
    assert.equal(run.result.dispatches.submitted, 0);
  });

  test('a program may go through the API and round it by turns', async () => {
    const run = await scenario('alternate', ['slots=64']);
    assert.deepEqual(ranTags(run), upTo(200));
    assert.deepEqual(run.codes, ['QUEUE_UNSEEN']);
    assert.deepEqual(
      tagsOf(await assertNoWrongTime(run)),
      upTo(200).filter((tag) => tag % 2),
    );
  });

  test('recording goes on after hsa_shut_down and a second hsa_init', async () => {
    const [first, second] = await assertExact(await scenario('restart'), 2);
    assert.equal(first.device, second.device);
    assert.notEqual(first.queue, second.queue);
  });

  test('hsa_shut_down with a dispatch in flight stops it, or else waits for it', async () => {
    // ROCm 5.2 lists what a program has leaked, and none of that may be ours.
    const args = [codeObject(), 'scenario=restart-in-flight'];
    const alone = await start(release.program('hsa_queues'), args, { env: virtualGpu().env }).ended;
    if (release.version === '7.2') {
      // While it shuts down it will neither stop a queue nor take back the one signal that is ours.
      const warnings = alone.stderr.replace(/\d+/, (count) => Number(count) + 1);
      return void (await assertExact(await scenario('restart-in-flight', [], { warnings }), 2));
    }
    const run = await scenario('restart-in-flight', [], { warnings: alone.stderr });
    assert.deepEqual(run.codes, ['DISPATCHES_UNFINISHED']);
    assert.deepEqual(tagsOf(await assertNoWrongTime(run)), [2]);
    assert.equal(run.result.dispatches.unfinished, 1);
  });

  test('a cooperative queue is followed until its last user destroys it', async () => {
    const queues = (await assertExact(await scenario('cooperative'), 4)).map(({ queue }) => queue);
    assert.deepEqual(queues, [1, 1, 2, 2]);
  });

  test('with no session packets pass byte for byte', async () => {
    assert.match((await scenario('compare', [], { late: true })).stdout, /^changed 0$/m);
    // The same comparison does see a session's edits: those of the packets with no signal.
    assert.match((await scenario('compare')).stdout, /^changed 20$/m);
  });

  test('a program may close our descriptors and reuse their numbers', async () => {
    const run = await scenario('close-descriptors', [], {
      async drive({ printed, flush, proceed }) {
        await printed(/closed/);
        await flush();
        proceed();
      },
    });
    assert.match(run.stdout, /^reused [1-9]/);
    assert.deepEqual(ranTags(run), upTo(101));
    const { recorded } = run.result.dispatches;
    assert.ok(recorded === 101 || !run.result.complete, `complete with ${recorded} of 101`);
  });

  test('a queue destroyed in flight leaves its dispatches unfinished, and end does not wait', async () => {
    const run = await scenario('destroy-queue', [], {
      timeoutMs: 600_000,
      async drive({ printed, end, proceed }) {
        await printed(/destroyed/);
        await end();
        proceed();
      },
    });
    assert.deepEqual(run.codes, ['DISPATCHES_UNFINISHED']);
    assert.deepEqual(tagsOf(await assertNoWrongTime(run)), [1, 4]);
    const unfinished = await dispatchesOf(run, 'unfinished-dispatches');
    assert.deepEqual([...new Set(tagsOf(unfinished))], [2, 3]);
  });

  test('a hung kernel blocks neither another queue nor end', async () => {
    const run = await profileOnGpu(release, 'hsa_hang', ['end=pause'], {
      timeoutMs: 100,
      async drive({ printed, end, child }) {
        await printed(/finished/);
        await end();
        child.kill('SIGKILL');
      },
    });
    assert.deepEqual(run.codes, ['DISPATCHES_UNFINISHED']);
    assert.equal((await assertNoWrongTime(run)).length, 10);
    const { unfinished } = await summaryOf(run.file);
    assert.deepEqual(
      unfinished.map(({ symbol }) => symbol),
      ['never_finish', 'timed_wait'],
    );
  });

  for (const [order, live] of [['before'], ['after'], ['before', true]]) {
    const how = live ? ', and calls through the live table' : '';
    test(`another tool that is loaded ${order} ours${how} sees every packet`, async () => {
      const other = release.program('other_tool', { flags: ['-shared', '-fPIC'] });
      const args = ['queues=2', 'dispatches=300', 'signals=mixed'];
      const run = await profileOnGpu(release, 'hsa_stress', args, {
        env: ({ HSA_TOOLS_LIB: ours, ...rest }) => ({
          ...rest,
          HSA_TOOLS_LIB: order === 'before' ? `${other} ${ours}` : `${ours} ${other}`,
          ...(live && { OTHER_TOOL_LIVE: '1' }),
        }),
      });
      assert.match(run.stdout, /^other tool saw 600$/m);
      await assertExact(run, 600);
    });
  }
});
