import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertExact, assertNoWrongTime, onEachRocm, profileOnGpu, tagsOf } from './harness.js';

const SHARED = 'shared-signal';

onEachRocm((release) => {
  const scenario = (name, args = [], options = {}) =>
    profileOnGpu(release, 'hsa_signals', [`scenario=${name}`, ...args], options);
  const flawsOf = async (run) => (await assertNoWrongTime(run)).map(({ flaw }) => flaw);

  for (const name of ['counting', 'add-then-wait']) {
    test(`dispatches in flight on one signal are invalid, and its next use is not: ${name}`, async () => {
      const run = await scenario(name);
      assert.deepEqual(await flawsOf(run), [...Array(8).fill(SHARED), 'none']);
      assert.deepEqual(run.codes, ['SHARED_SIGNAL']);
    });
  }

  test('a signal that counts down one dispatch at a time is not shared', async () => {
    await assertExact(await scenario('timeline'), 9);
  });

  test('resetting a signal in flight does not make it look free', async () => {
    assert.deepEqual(await flawsOf(await scenario('reset-in-flight')), Array(3).fill(SHARED));
  });

  test('a dispatch does not take the ticks of one from before the session', async () => {
    const run = await scenario('across-begin', [], {
      late: true,
      async drive({ printed, begin, flush, proceed }) {
        await printed(/submitted/);
        await begin();
        proceed();
        await printed(/one ended/);
        await flush();
        proceed();
      },
    });
    assert.deepEqual(await flawsOf(run), [SHARED, 'none']);
  });

  test('a dispatch whose signal is destroyed in flight is unfinished', async () => {
    const run = await scenario('destroy-in-flight');
    assert.deepEqual(tagsOf(await assertNoWrongTime(run)), [2]);
    assert.equal(run.result.dispatches.unfinished, 1);
  });

  test('sessions begin and end 200 times while four threads submit', async () => {
    let recorded = 0;
    const run = await scenario('continuous', [], {
      late: true,
      async drive({ printed, begin, flush, end, proceed }) {
        await printed(/running/);
        for (let session = 0; session < 200; session++) {
          await begin();
          await flush();
          const { dispatches, droppedRecords } = await end();
          assert.deepEqual([dispatches.recorded, droppedRecords], [dispatches.submitted, 0]);
          recorded += dispatches.recorded;
        }
        proceed();
      },
    });
    const tags = tagsOf(await assertNoWrongTime(run));
    assert.ok(recorded > 0);
    assert.deepEqual([tags.length, new Set(tags).size], [recorded, recorded]);
  });

  test('threads that share signals at random never get a wrong time', async () => {
    const run = await scenario('random', ['seed=5']);
    const flaws = await flawsOf(run);
    assert.equal(flaws.length, run.gpu.readLog('dispatch').length);
    assert.deepEqual(new Set(flaws), new Set(['none', SHARED]));
  });
});
