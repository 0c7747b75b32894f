// `halprof record` on AMD's real runtimes, held against the virtual GPU's log of what truly ran.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { describe, test } from 'node:test';
import { run } from '../../scripts/tools.js';
import { csvRowsOf, summaryOf } from '../support/reading.js';
import { record, recordsOf } from '../support/recording.js';
import { requirement } from '../support/requirements.js';
import { built, CXX, CXX_FLAGS } from '../support/rocm-build.js';
import {
  BARRIER_TIMED_VERSIONS,
  codeObject,
  rocm,
  ROCM_VERSIONS,
  virtualGpu,
} from '../support/rocm.js';
import { verifyChunks } from '../support/verifier.js';

const line = (...fields) => fields.join(' ');

function recordOn(gpu, command) {
  const result = record(command, { env: gpu.env });
  assert.equal(result.status, 0, result.stderr);
  return result;
}

/** Every dispatch of the log is in the capture once, with its name and ticks, and nothing else is. */
async function assertMatchesLog(file, gpu) {
  const truth = gpu.readLog('dispatch');
  const rows = await csvRowsOf(file);
  assert.deepEqual(
    rows.map((r) => line(r.pid, r.device, r.symbol, r.start_tick, r.end_tick)).sort(),
    truth
      .map((d) => line(d.pid, d.gpu, d.symbol.replace(/\.kd$/, ''), d.startTick, d.endTick))
      .sort(),
  );
  const summary = await summaryOf(file);
  assert.deepEqual(summary.problems, []);
  const none = { filtered: 0, skipped: 0, dropped: 0, unfinished: 0 };
  assert.deepEqual(summary.dispatches, {
    submitted: truth.length,
    recorded: truth.length,
    ...none,
  });
  return { rows, truth, summary };
}

/** The 99th percentile of how far the mapped starts and ends are from the truth. */
function clockErrorNs(rows, truth) {
  const trueNs = new Map(
    truth.flatMap((d) => [
      [line(d.gpu, d.startTick), d.startNs],
      [line(d.gpu, d.endTick), d.endNs],
    ]),
  );
  const errors = rows
    .flatMap((r) =>
      ['start', 'end'].map(
        (edge) => BigInt(r[`${edge}_ns`]) - trueNs.get(line(r.device, r[`${edge}_tick`])),
      ),
    )
    .map((error) => Math.abs(Number(error)))
    .sort((a, b) => a - b);
  return errors[Math.ceil(errors.length * 0.99) - 1];
}

for (const version of ROCM_VERSIONS) {
  const { value: runtime, skip } = requirement(() => (codeObject(), rocm(version)));
  const program = (name, ...args) => [runtime.program(name), codeObject(), ...args];

  describe(`recording on ROCm ${version}`, { skip }, () => {
    for (const signals of ['none', 'all', 'mixed']) {
      test(`4 queues of 2 threads on 2 GPUs, with ${signals} of their own signals`, async () => {
        const gpu = virtualGpu({ gpus: 2 });
        const shape = [
          'gpus=2',
          'queues=2',
          'threads=2',
          'dispatches=600',
          `overlap=${Number(signals === 'mixed')}`,
        ];
        const { file } = recordOn(gpu, program('hsa_stress', ...shape, `signals=${signals}`));
        const { truth, summary } = await assertMatchesLog(file, gpu);
        assert.equal(truth.length, 4800);
        assert.ok(summary.kernels.some(({ name }) => name.includes('timed_gemm<_Float16, 32>')));
        assert.ok(
          summary.kernels.some(({ name }) => name.includes('timed_gemm<std::bfloat16_t, 64>')),
        );

        const records = await recordsOf(file, 'dispatch-events');
        assert.deepEqual(
          records
            .map((r) =>
              line(
                r.device,
                r.startTick,
                r.gridSize,
                r.workgroupSize,
                r.groupSegmentBytes,
                r.privateSegmentBytes,
              ),
            )
            .sort(),
          truth
            .map((d) =>
              line(
                d.gpu,
                d.startTick,
                d.grid,
                d.workgroup,
                d.groupSegmentBytes,
                d.privateSegmentBytes,
              ),
            )
            .sort(),
        );
        assert.equal(new Set(records.map((r) => r.eventId)).size, 4800);
        // One thread's doorbell can publish another's packets, which are still the other's.
        const byThread = new Map();
        for (const r of records) {
          const key = line(r.device, r.queue, r.threadId);
          byThread.set(key, (byThread.get(key) ?? 0) + 1);
        }
        assert.deepEqual([...byThread.values()], Array(8).fill(600));
        assert.ok(verifyChunks(file) > 10);
      });
    }

    test("packets that wait behind a stalled thread's slot are still their own thread's", async () => {
      const { file } = recordOn(virtualGpu(), program('hsa_stalled_slot'));
      const [first, ...behind] = await recordsOf(file, 'dispatch-events');
      assert.equal(first.threadId, first.pid);
      assert.equal(behind.filter(({ threadId, pid }) => threadId !== pid).length, 1000);
    });

    for (const [life, ...shape] of [
      ['a second', 'dispatches=1000', 'duration_ns=330000'],
      ['50 ms', 'dispatches=100', 'duration_ns=20000'],
    ]) {
      test(`host times are within 5 µs at ±200 ppm, for a program that lives ${life}`, async (t) => {
        const gpu = virtualGpu({ gpus: 2, driftPpm: [200, -200] });
        const { file } = recordOn(gpu, program('hsa_stress', 'gpus=2', ...shape));
        const { rows, truth } = await assertMatchesLog(file, gpu);
        const errorNs = clockErrorNs(rows, truth);
        t.diagnostic(`p99 error ${errorNs} ns`);
        assert.ok(errorNs <= 5000, `${errorNs} ns`);
        const [sample] = await recordsOf(file, 'clock-correlations');
        assert.ok(
          sample.hostSystemTimestamp - sample.hostTimeEndNs > 4000n * 10n ** 9n,
          'BOOTTIME is set apart',
        );
      });
    }

    test('ticks above 2^53 and 2^63 are exact, and still map to the host clock', async () => {
      const gpu = virtualGpu({ gpus: 2, tickOffset: [2n ** 53n + 1n, 2n ** 63n + 12345n] });
      const { file } = recordOn(gpu, program('hsa_stress', 'gpus=2', 'signals=mixed'));
      const { rows, truth } = await assertMatchesLog(file, gpu);
      assert.ok(rows.some((row) => BigInt(row.start_tick) > 2n ** 63n));
      assert.ok(clockErrorNs(rows, truth) <= 5000);
    });

    test('a <<<>>> program gets every kernel named, and prints what it does without us', async () => {
      const [gpu, demo] = [virtualGpu(), runtime.program('demo')];
      const { file, stdout } = recordOn(gpu, [demo]);
      const { summary } = await assertMatchesLog(file, gpu);
      assert.equal(
        summary.kernels.find(({ name }) => name === 'void relu<_Float16>(_Float16*)').count,
        100,
      );
      assert.equal(stdout, spawnSync(demo, { env: virtualGpu().env, encoding: 'utf8' }).stdout);
    });

    test('cooperative launches are recorded', async () => {
      const gpu = virtualGpu();
      const { file } = recordOn(gpu, [runtime.program('hip_cooperative')]);
      const { truth } = await assertMatchesLog(file, gpu);
      const launches = truth.filter(({ symbol }) => symbol === 'cooperating');
      assert.deepEqual(
        launches.map(({ grid }) => grid[0]),
        [64, 128, 192],
      );
    });

    test("HIP's module launches are recorded, and its own timing is unchanged", async () => {
      const [gpu, command] = [virtualGpu({ gpus: 2 }), program('hip_module', 'gpus=2')];
      const { file, stdout } = recordOn(gpu, command);
      await assertMatchesLog(file, gpu);
      // Times that start at a barrier vary with or without us.
      if (BARRIER_TIMED_VERSIONS.includes(version)) return;
      const alone = spawnSync(command[0], command.slice(1), { env: virtualGpu({ gpus: 2 }).env });
      const [profiled, plain] = [stdout, alone.stdout].map((text) => JSON.parse(text).elapsedNs);
      assert.equal(profiled.length, 10);
      // The runtime fits its own tick rate, so even two plain runs differ by a few ticks.
      const median = (values) => values.toSorted((a, b) => a - b)[values.length / 2];
      assert.ok(Math.abs(median(profiled) - median(plain)) <= 500, `${profiled} against ${plain}`);
      for (const ns of profiled) assert.ok(Math.abs(ns - 250_000) <= 2500, `${ns} ns`);
    });

    test('with the polling thread stopped, the program finishes and its signals keep their order', async () => {
      const source = `${import.meta.dirname}/stop_poller.cc`;
      const stopper = built('stop_poller.so', [source], [CXX], (output) =>
        run(CXX, [
          ...CXX_FLAGS,
          '-shared',
          '-fPIC',
          '-Wl,--as-needed',
          source,
          '-o',
          output,
          '-ldl',
        ]),
      );
      const gpu = virtualGpu({ preload: [stopper] });
      const { file, stdout, stderr } = recordOn(gpu, program('hsa_ordered'));
      assert.match(stderr, /the polling thread is stopped/);
      assert.deepEqual(JSON.parse(stdout), { misordered: 0 });
      assert.equal((await assertMatchesLog(file, gpu)).truth.length, 300 * 21);
    });
  });
}
