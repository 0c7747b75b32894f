// What firmware may do either way, on a virtual GPU that does it the awkward way.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { recordsOf } from '../support/recording.js';
import { requirement } from '../support/requirements.js';
import { codeObject, rocm, virtualGpu } from '../support/rocm.js';
import { until } from '../support/sinks.js';
import {
  assertExact,
  assertNoWrongTime,
  onEachRocm,
  profileOnGpu,
  tagsOf,
  upTo,
} from './harness.js';

const { value: release, skip } = requirement(() => codeObject() && rocm('6.3.3'));
const scenario = (name, options) =>
  profileOnGpu(release, 'hsa_firmware', [`scenario=${name}`], options);

onEachRocm((each) => {
  test('a copy kernel is timed though its queue ran one before the session', async () => {
    const run = await profileOnGpu(each, 'hsa_firmware', ['scenario=late-copy'], {
      late: true,
      async drive({ printed, begin, proceed }) {
        await printed(/copied/);
        await begin();
        proceed();
      },
    });
    assert.deepEqual(run.codes, ['NO_DISPATCH']);
    const { startTick, endTick } = run.gpu.readLog('blit').at(-1);
    assert.deepEqual(
      (await run.records('queue-device-events')).map((c) => [
        c.payloadLength,
        c.startTick,
        c.endTick,
      ]),
      [[2n << 20n, startTick, endTick]],
    );
  });
});

describe('firmware', { skip }, () => {
  test("the runtime's own queues profile from the start, and a later tool hears of them", async () => {
    const other = release.program('other_tool', { flags: ['-shared', '-fPIC'] });
    const run = await profileOnGpu(release, 'hsa_timeline', ['scenario=copies'], {
      env: (env) => ({
        ...env,
        HSA_TOOLS_LIB: `${env.HSA_TOOLS_LIB} ${other}`,
        OTHER_TOOL_LISTENS: '1',
      }),
    });
    assert.match(run.stdout, /^other tool heard of a queue, profiling 1$/m);
    assert.deepEqual(run.codes, []);
  });

  test('a command buffer may run kernels, so the capture is not complete', async () => {
    const run = await scenario('command-buffer');
    assert.equal(run.gpu.readLog('pm4').at(-1).dispatches, 3);
    assert.deepEqual(tagsOf(await assertNoWrongTime(run)), [1]);
    assert.deepEqual(run.codes, ['PACKET_UNKNOWN']);
    assert.match(run.result.problems[0].message, /command buffers/);
  });

  test('a command buffer is no loss to a session that wants no dispatches', async () => {
    const run = await scenario('command-buffer', { session: { families: ['queue-events'] } });
    assert.deepEqual([run.codes, (await run.records('queue-events')).length], [[], 3]);
  });

  for (const readIndex of ['launch', 'end']) {
    test(`kernels that end behind hung ones survive a kill, with readIndex ${readIndex}`, async () => {
      const run = await scenario('behind-hung', {
        gpu: virtualGpu({ readIndex }),
        // `flush` would collect them, and this is a test of the polling thread. A timed one does not.
        async drive({ printed, child, file }) {
          await printed(/overtaken/);
          await until(async () => (await recordsOf(file, 'dispatch-events')).length === 4);
          child.kill('SIGKILL');
        },
      });
      assert.deepEqual(tagsOf(await assertNoWrongTime(run)), [25, 26, 27, 28]);
      assert.equal(run.result.dispatches.unfinished, 24);
    });
  }

  test('a small queue is recorded exactly when the read index waits for kernels to end', async () => {
    const args = ['slots=64', 'threads=2', 'dispatches=500', 'signals=mixed', 'overlap=1'];
    const gpu = virtualGpu({ readIndex: 'end' });
    await assertExact(await profileOnGpu(release, 'hsa_stress', args, { gpu }), 1000);
  });

  test('a device that reads ahead runs the program, and the lost time is reported', async () => {
    const run = await scenario('busy-queue', { gpu: virtualGpu({ fetch: 'ahead' }) });
    assert.deepEqual(
      run.gpu.readLog('dispatch').map(({ grid }) => grid[0] / 64),
      upTo(500),
    );
    assert.deepEqual(tagsOf(await assertNoWrongTime(run)), upTo(500).slice(1));
    assert.deepEqual(run.codes, ['DISPATCHES_UNFINISHED']);
  });
});
