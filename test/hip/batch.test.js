import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import {
  checkTicks,
  intervalsOfTicks,
  layOut,
} from '../../dist/integrations/hip/batch-intervals.js';
import { wordsIn } from '../support/fixtures.js';
import { hipMachine, onGpu } from '../support/hip.js';
import { summaryOf } from '../support/reading.js';
import { recordsOf } from '../support/recording.js';
import { requirement } from '../support/requirements.js';
import { rocm, ROCM_VERSIONS } from '../support/rocm.js';
import { scratchPath } from '../support/scratch.js';

const { skip } = requirement(() => ROCM_VERSIONS.map((version) => rocm(version)));

const BASE = 2n ** 61n + 1n;
const ticks = (label, from, to) => ({ label, startTick: BASE + from, endTick: BASE + to });

test('overlapping intervals have a union, a span and gaps, exactly, above 2^53', () => {
  const all = [ticks('b', 5n, 9n), ticks('a', 0n, 20n), ticks('c', 23n, 30n), ticks('d', 29n, 31n)];
  const { intervals, ...layout } = layOut(intervalsOfTicks(all, 1e8));
  assert.deepEqual(intervals[0], { ...all[0], startNs: 50, endNs: 90 });
  const gaps = [{ after: 'a', before: 'c', startNs: 200, endNs: 230 }];
  assert.deepEqual(layout, { unionNs: 280, spanNs: 310, gaps });
});

test('unwritten, reversed and stale timestamps are errors that name the launch', () => {
  const floor = checkTicks([ticks('a', 0n, 10n)], 0n);
  assert.equal(checkTicks([ticks('a', 10n, 12n)], floor), BASE + 12n);
  for (const [bad, message] of [
    [{ ...ticks('b', 20n, 30n), endTick: 0n }, /'b' are unwritten/],
    [ticks('b', 30n, 20n), /'b' are reversed/],
    [ticks('b', 0n, 10n), /'b' are stale/],
    [ticks('b', 0n, 30n), /'b' are stale/],
  ]) {
    const run = () => checkTicks([ticks('a', 11n, 12n), bad], floor);
    assert.throws(run, { code: 'DATA_LOSS', message });
  }
});

const DURATIONS = { load: 50_000, gemm: 200_000, store: 10_000 };

async function threeRuns({ openGpu, waiting, durations, options }) {
  const gpu = openGpu(options);
  const launches = Object.entries(durations).map(([label, ns]) => ({
    label,
    launch: waiting(gpu, ns),
  }));
  const batch = gpu.prepareBatch({ stream: gpu.createStream(), launches });
  const other = gpu.prepareBatch({ stream: gpu.createStream(), launches });
  const runs = [await batch.run(), await batch.run(), await other.run()];
  gpu.close();
  return { runs, leaked: process.env.HSA_TOOLS_LIB };
}

for (const version of ROCM_VERSIONS) {
  describe(`HIP ${version}`, { skip }, () => {
    test("a run's intervals are the very ticks that the device wrote", async () => {
      const machine = hipMachine(version, { gpus: 2, tickOffset: [1n, 2n ** 60n] });
      const values = { durations: DURATIONS, options: { device: 1 } };
      const { runs, leaked } = await onGpu(machine, threeRuns, values);
      assert.equal(leaked, undefined);
      const log = machine.readLog('dispatch').filter(({ symbol }) => symbol === 'timed_wait');
      const pairOf = ({ startTick, endTick }) => [startTick, endTick];
      assert.deepEqual(
        runs.flatMap(({ intervals }) => intervals.map(pairOf)),
        log.map(pairOf),
      );
      assert.deepEqual(
        runs.map(({ recorderId, executionId }) => [recorderId, executionId]),
        [
          [1, 1],
          [1, 2],
          [2, 1],
        ],
      );
      assert.equal(runs[0].queue === runs[2].queue, log[0].queue === log[6].queue);
      for (const run of runs) {
        assert.deepEqual(
          [
            run.source,
            run.pid,
            run.device,
            run.pciAddress,
            run.intervals.map(({ label }) => label),
          ],
          ['dispatch', log[0].pid, 1, machine.devices[1].pciAddress, Object.keys(DURATIONS)],
        );
        // ROCm 5.2 does not state the frequency, so there it is measured.
        const error = version === '5.2.3' ? 0.02 : 0;
        assert.ok(Math.abs(run.tickFrequencyHz / 1e8 - 1) <= error, `${run.tickFrequencyHz}`);
        assert.ok(Math.abs(run.unionNs - 260_000) <= 30 + error * 260_000, `${run.unionNs}`);
        const idleNs = run.gaps.reduce((sum, { startNs, endNs }) => sum + endNs - startNs, 0);
        assert.equal(run.spanNs, run.unionNs + idleNs);
      }
    });
  });
}

describe('batches', { skip }, () => {
  test('where only events are available, the result says so', async () => {
    const values = { durations: DURATIONS, options: { dispatchTicks: false } };
    const { runs } = await onGpu(hipMachine('6.3.3'), threeRuns, values);
    for (const { source, tickFrequencyHz, intervals } of runs) {
      assert.deepEqual([source, tickFrequencyHz], ['events', null]);
      for (const { label, startNs, endNs, startTick } of intervals) {
        assert.ok(endNs - startNs >= 0.99 * DURATIONS[label] && startTick === null);
      }
    }
  });

  test('a run is refused while another is in flight, even one that timed out', async () => {
    await onGpu(hipMachine('6.3.3'), async ({ assert, openGpu, waiting }) => {
      const gpu = openGpu();
      const stream = gpu.createStream();
      const batch = gpu.prepareBatch({
        stream,
        launches: [{ label: 'a', launch: waiting(gpu, 1e6) }],
      });
      const inFlight = {
        code: 'FAILED_PRECONDITION',
        message: /run 1 of this batch is still in flight/,
      };
      const first = batch.run();
      await assert.rejects(batch.run(), inFlight);
      assert.equal((await first).executionId, 1);

      const endless = gpu.prepareBatch({
        stream,
        launches: [{ label: 'b', launch: waiting(gpu, 1e15) }],
      });
      await assert.rejects(endless.run({ timeoutMs: 20 }), { code: 'DEADLINE_EXCEEDED' });
      await assert.rejects(endless.run(), inFlight);
      setImmediate(() => process.kill(process.pid, 'SIGKILL'));
    });
  });

  test('a device that writes bad times fails the run', async () => {
    const body = async ({ openGpu, waiting, options }) => {
      const gpu = openGpu(options);
      const launches = [{ label: 'a', launch: waiting(gpu, 1000) }];
      const batch = gpu.prepareBatch({ stream: gpu.createStream(), launches });
      const outcome = () => batch.run().catch(({ code, message }) => `${code} ${message}`);
      return [await outcome(), await outcome()];
    };
    const machine = hipMachine('6.3.3', { faultyEvents: true });
    const [negative, zero] = await onGpu(machine, body, { options: { dispatchTicks: false } });
    assert.match(negative, /^DATA_LOSS the timestamps of 'a' are reversed/);
    assert.match(zero, /^DATA_LOSS the timestamps of 'a' are unwritten/);
  });

  test('a session that intercepts the queues records the same ticks', async () => {
    const file = scratchPath();
    const body = async ({ openDevice, openGpu, fileSink, waiting, file }) => {
      const device = await openDevice({ intercept: true });
      const gpu = openGpu();
      const launches = ['a', 'b'].map((label) => ({ label, launch: waiting(gpu, 5000) }));
      const batch = gpu.prepareBatch({ stream: gpu.createStream(), launches });
      const session = await device.beginProfiling({
        families: ['dispatch-events'],
        sink: fileSink(file),
      });
      const runs = [];
      while (runs.length < 50) runs.push(await batch.run());
      gpu.close();
      await session.end();
      await device.close();
      return runs;
    };
    const runs = await onGpu(hipMachine('6.3.3'), body, { file });
    assert.deepEqual((await summaryOf(file)).problems, []);
    const recorded = await recordsOf(file, 'dispatch-events');
    assert.deepEqual(
      recorded.map(({ queue, startTick, endTick }) => `${queue} ${startTick} ${endTick}`).sort(),
      runs
        .flatMap(({ queue, intervals }) =>
          intervals.map((i) => `${queue} ${i.startTick} ${i.endTick}`),
        )
        .sort(),
    );
  });

  test('what has been closed, or is out of range, is refused and never reaches HIP', async () => {
    const folder = scratchPath('fixture');
    const body = async ({ assert, openGpu, writeFixture, replay, module, folder }) => {
      const [gpu, other] = [openGpu(), openGpu()];
      const [loaded, stream, memory] = [
        gpu.loadModule(module),
        gpu.createStream(),
        gpu.allocate(8),
      ];
      const shape = {
        grid: [1, 1, 1],
        block: [64, 1, 1],
        args: BigUint64Array.of(memory.address, 2n),
      };
      const kernel = loaded.kernel('increment_words');
      const launch = gpu.prepareLaunch({ kernel, ...shape });
      const batch = gpu.prepareBatch({ stream, launches: [{ label: 'a', launch }] });
      memory.write(Uint32Array.of(5, 6));
      await batch.run();
      assert.deepEqual([...new Uint32Array(memory.read().buffer)], [6, 7]);
      writeFixture(folder, { kernel: kernel.name, ...shape, allocations: [memory] });
      replay(folder, { module, outputDir: `${folder}/out` });

      assert.throws(() => memory.write(Buffer.alloc(5), 4), /within the allocation's 8 bytes/);
      assert.throws(
        () => gpu.prepareLaunch({ kernel, ...shape, block: [64, 32, 1] }),
        /1024 threads/,
      );
      assert.throws(() => other.createStream().launch(launch), /module belongs to another GPU/);
      assert.throws(() => gpu.prepareBatch({ stream, launches: [] }), /1 to 1,024/);
      loaded.close();
      assert.throws(() => stream.launch(launch), /module has been closed/);
      await assert.rejects(batch.run(), /module has been closed/);
      gpu.close();
      gpu.close();
      assert.throws(() => memory.read(), /allocation has been closed/);
      assert.throws(() => gpu.createStream(), /GPU has been closed/);
    };
    await onGpu(hipMachine('6.3.3'), body, { folder });
    assert.deepEqual([...wordsIn(`${folder}/out/alloc-0.bin`)], [7, 8]);
  });
});
