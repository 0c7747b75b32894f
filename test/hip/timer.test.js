// The launch timer, from C and from TypeScript, through AMD's HIP on the virtual GPU.
import assert from 'node:assert/strict';
import path from 'node:path';
import { describe, test } from 'node:test';
import { fileSink, statisticsSink, teeSink } from 'halprof';
import { HALPROF_FLAGS } from '../embed/programs.js';
import { hipMachine, onGpu } from '../support/hip.js';
import { importTrace, perfettoImporter } from '../support/perfetto.js';
import { exported, summaryOfBytes } from '../support/read-items.js';
import { codesOf, halprof, parseCsv, summaryOf } from '../support/reading.js';
import { captureOf, deviceFor, record, recordsOf, start } from '../support/recording.js';
import { requirement } from '../support/requirements.js';
import { codeObject, pastEventRace, rocm, ROCM_VERSIONS } from '../support/rocm.js';
import { scratchPath } from '../support/scratch.js';

const SOURCE = path.join(import.meta.dirname, 'timed_runtime.cc');
const HOUR_NS = 3600e9;
const [SERIAL, OFF] = ['mode=1', 'mode=2'];
const { value: programs, skip } = requirement(() =>
  Object.fromEntries(
    ROCM_VERSIONS.map((v) => [v, rocm(v).program(SOURCE, { flags: HALPROF_FLAGS })]),
  ),
);

const nonZero = (counts) => Object.fromEntries(Object.entries(counts).filter(([, n]) => n));

/** Runs timed_runtime.cc in a session, without queue interception. */
const timed = (t, version, args, { gpus, ...options } = {}) =>
  pastEventRace(
    version,
    () => timedOnce(t, version, args, { machine: hipMachine(version, { gpus }), ...options }),
    ({ samples }) => samples.some(({ durationNs }) => Math.abs(Number(durationNs)) > HOUR_NS),
  );

async function timedOnce(t, version, args, { machine, filter }) {
  const device = await deviceFor(t);
  const env = { ...machine.env, HALPROF_ENDPOINT: device.childEnv().HALPROF_ENDPOINT };
  let counts;
  const [file, live] = [scratchPath(), statisticsSink()];
  const sink = teeSink(fileSink(file), live);
  const options = { families: ['dispatch-events'], sink, ...(filter && { filter }) };
  const { result } = await captureOf(device, options, async () => {
    const ended = await start(programs[version], [codeObject(), ...args], { env }).ended;
    assert.equal(ended.status, 0, ended.stderr);
    counts = ended.stdout && nonZero(JSON.parse(ended.stdout));
  });
  const summary = await summaryOf(file);
  // With the timer off and no interception, the session hears nothing at all.
  const codes = args.includes(OFF) ? ['ROCM_NOT_STARTED'] : [];
  assert.deepEqual([codesOf(summary), summary.dispatches], [codes, result.dispatches]);
  return { file, live, counts, summary, machine, samples: await recordsOf(file, 'launch-samples') };
}

for (const version of ROCM_VERSIONS) {
  describe(`HIP ${version}`, { skip }, () => {
    test('samples each thread and device, and accounts for every launch', async (t) => {
      const args = ['threads=2', 'gpus=2', 'launches=600'];
      const { file, counts, summary, samples, machine } = await timed(t, version, args, {
        gpus: 2,
      });
      const { sampled } = counts;
      assert.deepEqual(counts, { sampled, unsampled: 1200 - sampled });
      assert.ok(sampled > 45 && sampled < 105, `${sampled} of 1200`);
      const accounts = { submitted: 1200, recorded: sampled, skipped: 1200 - sampled };
      assert.deepEqual(nonZero(summary.dispatches), accounts);

      const [row, ...others] = summary.kernels;
      assert.deepEqual(
        [row.name, row.source, row.count, row.launches, others],
        ['void timed_gemm<float, 16>(unsigned long, float*)', 'events', sampled, 1200, []],
      );
      assert.ok(row.minNs >= 19_900, 'each is an upper bound');
      assert.ok(Math.abs(row.estimatedTotalNs / (1200 * row.meanNs) - 1) < 1e-3);
      assert.ok(summary.launchTiming.emptyPairNs > 0);

      // The module, the stream and the labels' memory were gone when the last were collected.
      const addresses = (await recordsOf(file, 'devices')).map(({ pciAddress }) => pciAddress);
      const ran = machine.readLog('dispatch');
      for (const sample of samples) {
        const { backend, phase, workgroupCount, workgroupSize, mode } = sample;
        assert.deepEqual(
          [backend, phase, workgroupCount, workgroupSize, mode],
          ['triton', 'decode', [3, 2, 1], [64, 1, 1], 'deferred'],
        );
        const { staticSharedBytes, dynamicSharedBytes, privateBytes, maxThreads } = sample;
        assert.deepEqual(
          [staticSharedBytes, dynamicSharedBytes, privateBytes, maxThreads],
          [1024, 512, 0, 1024],
        );
        assert.ok(sample.registers > 0 && sample.occupancyBlocks > 0);
        const within = ({ gpu, startNs, endNs }) =>
          machine.devices[gpu].pciAddress === addresses[sample.device] &&
          sample.enqueueNs <= startNs &&
          endNs <= sample.completionNs;
        assert.ok(ran.some(within));
      }
      assert.equal(new Set(samples.map(({ device }) => device)).size, 2);
    });

    test('live statistics have the samples, and an .ireeprof says that it lacks them', async (t) => {
      const { file, live, summary, samples } = await timed(t, version, ['every=1', 'launches=20']);
      const figures = ({ kernels }) =>
        kernels.map(({ name, source, count, totalNs }) => [name, source, count, totalNs]);
      assert.deepEqual(figures(live.snapshot()), figures(summary));
      const { complete, droppedRecords } = await summaryOfBytes(await exported(file, 'ireeprof'));
      assert.deepEqual([complete, droppedRecords, samples.length], [false, 20, 20]);
    });

    test("leaves another thread's graph capture valid, and adds no node to it", async (t) => {
      // HIP 5.2 runs a module's launches at once, and does not capture them.
      const nodes = `nodes=${version === '5.2.3' ? 0 : 3}`;
      for (const mode of ['every=1', SERIAL]) {
        const { counts, summary } = await timed(t, version, ['scenario=capture', mode, nodes]);
        assert.deepEqual(counts, { sampled: 12, capturing: 3 });
        assert.deepEqual(summary.kernels.map(({ name }) => name).sort(), ['before', 'during']);
        assert.equal(summary.launchTiming.skipped.capturing, 3);
      }
    });

    test('collects at exit, also in a child that was forked with the timer', async (t) => {
      for (const scenario of ['scenario=exit', 'scenario=fork']) {
        const { summary } = await timed(t, version, [scenario, 'every=1']);
        assert.deepEqual(nonZero(summary.dispatches), { submitted: 1, recorded: 1 }, scenario);
      }
    });
  });
}

describe('modes and skips', { skip }, () => {
  const version = '6.3.3';

  test('random gaps reach every kernel of a loop as long as the mean gap', async (t) => {
    const args = ['kernels=17', 'launches=5100', 'duration_ns=1000', 'pace=500'];
    const { summary } = await timed(t, version, args);
    assert.deepEqual(
      summary.kernels.map(({ launches }) => launches),
      Array(17).fill(300),
    );
  });

  test('serial waits for each launch, and the summary says so', async (t) => {
    const { file, counts, samples } = await timed(t, version, [SERIAL, 'launches=20']);
    assert.deepEqual(counts, { sampled: 20 });
    samples.slice(1).forEach(({ enqueueNs }, i) => assert.ok(enqueueNs >= samples[i].completionNs));
    assert.match(halprof(['summary', file]).stdout, /Serial mode waited for 20 launches/);
  });

  test('off, and the default stream unless it is allowed, add no packet', async (t) => {
    const barriers = ({ machine }) => machine.readLog('barrier').length;
    const off = await timed(t, version, [OFF, 'default_stream=1']);
    assert.deepEqual([off.counts, off.summary.launchTiming], [{}, undefined]);
    const skipped = await timed(t, version, ['every=1', 'default_stream=1']);
    assert.deepEqual([skipped.counts, barriers(skipped)], [{ defaultStream: 100 }, barriers(off)]);
    const allowed = await timed(t, version, [SERIAL, 'default_stream=1', 'allow_default=1']);
    assert.deepEqual(allowed.counts, { sampled: 100 });
    assert.ok(barriers(allowed) >= 200);
  });

  test('negative, zero, NaN and impossibly long times are invalid, and stay out of statistics', async (t) => {
    const machine = hipMachine(version, { faultyEvents: true });
    const { counts, summary, samples } = await timed(t, version, [SERIAL], { machine });
    const [{ count, invalid, minNs, maxNs }] = summary.kernels;
    assert.deepEqual([count + invalid, invalid], [100, counts.invalid]);
    assert.ok(invalid > 40 && count > 20 && minNs >= 19_900 && maxNs < HOUR_NS);
    assert.ok(samples.some(({ durationNs }) => durationNs >= HOUR_NS));
    const kinds = new Set(samples.map((s) => `${s.flaw} ${Math.sign(Number(s.durationNs))}`));
    assert.deepEqual([...kinds].sort(), ['none -1', 'none 0', 'none 1', 'not-finite 0']);
  });

  test('the filter selects samples', async (t) => {
    const filter = { function: 'k1' };
    const { summary } = await timed(t, version, [SERIAL, 'kernels=4'], { filter });
    assert.deepEqual(nonZero(summary.dispatches), { submitted: 100, recorded: 25, filtered: 75 });
  });

  test('beside interception, each launch is counted once, and has one row for each source', async () => {
    const command = [programs[version], codeObject(), 'every=4', 'launches=200', 'pace=50'];
    const { status, stderr, file } = record(command, { env: hipMachine(version).env });
    assert.equal(status, 0, stderr);
    const { dispatches, kernels, launchTiming } = await summaryOf(file);
    assert.deepEqual(nonZero(dispatches), { submitted: 200, recorded: 200 });
    const counts = Object.fromEntries(kernels.map(({ source, count }) => [source, count]));
    assert.deepEqual(counts, { dispatch: 200, events: launchTiming.samples });
  });

  test('the summary, CSV and Perfetto call samples what they are', async (t) => {
    const { file, samples } = await timed(t, version, ['every=5']);
    const text = halprof(['summary', file]).stdout.replace(/\s+/g, ' ');
    assert.match(text, /upper bounds\. An empty event pair measures \d.* ~ are estimates/);
    assert.match(text, /stream events \(upper bounds\).*Estimated total Launches.* ~\d.* 100 /);
    assert.equal((await summaryOf(file, { fromNs: 1 })).kernels[0].estimatedTotalNs, undefined);

    const rows = parseCsv(halprof(['export', file, '--format=csv', '-o', '-']).stdout);
    assert.deepEqual(
      rows.map((row) => [
        row.source,
        row.start_ns,
        row.duration_ns,
        row.start_tick,
        row.uncertainty_ns,
      ]),
      samples.map(({ enqueueNs, completionNs, durationNs }) =>
        ['events', enqueueNs, durationNs, '', completionNs - enqueueNs - durationNs].map(String),
      ),
    );
    const select = importTrace(perfettoImporter(), await exported(file, 'perfetto'));
    const phase = "extract_arg(arg_set_id, 'debug.phase')";
    assert.deepEqual(
      select(`dur, ${phase}`, "FROM slice WHERE name LIKE '%timed_gemm%' ORDER BY ts"),
      samples.map(({ durationNs }) => [Number(durationNs), 'decode']),
    );
  });
});

test(
  'from TypeScript, a deferred timer never waits, and its pool is bounded',
  { skip },
  async () => {
    const files = [scratchPath(), scratchPath()];
    const machine = hipMachine('6.3.3');
    const body = async ({ assert, openDevice, openGpu, fileSink, module, waiting, files }) => {
      const [device, gpu] = [await openDevice(), openGpu({ dispatchTicks: false })];
      const timer = gpu.createLaunchTimer({ device, sampleEvery: 1, poolSize: 8 });
      const [stream, short] = [gpu.createStream(), waiting(gpu, 30_000)];
      const begin = (file) =>
        device.beginProfiling({ families: ['dispatch-events'], sink: fileSink(file) });
      timer.launch(stream, short);
      assert.equal(timer.collect().unsampled + timer.collect().pending, 0, 'there is no session');

      let session = await begin(files[0]);
      for (let i = 0; i < 30; i++) {
        timer.launch(stream, short, { phase: `step ${i}` });
        stream.synchronize();
      }
      timer.launch(gpu.defaultStream, short);
      await session.end();

      session = await begin(files[1]);
      const kernel = gpu.loadModule(module).kernel('never_finish');
      stream.launch(gpu.prepareLaunch({ kernel, grid: [1, 1, 1], block: [1, 1, 1] }));
      for (let i = 0; i < 20; i++) timer.launch(stream, short);
      const counts = timer.collect();
      await session.end();
      await device.close();
      // HIP would wait for the kernel at exit.
      setImmediate(() => process.kill(process.pid, 'SIGKILL'));
      return counts;
    };
    const counts = await onGpu(machine, body, { files });
    assert.deepEqual(nonZero(counts), { sampled: 30, defaultStream: 1, pending: 8, poolFull: 12 });
    const samples = await recordsOf(files[0], 'launch-samples');
    assert.deepEqual(
      samples.map(({ phase, device }) => [phase, device]),
      Array.from({ length: 30 }, (_, i) => [`step ${i}`, 0]),
    );
    const { launchTiming, dispatches, problems } = await summaryOf(files[1]);
    assert.deepEqual(nonZero(launchTiming.skipped), { poolFull: 12, unfinished: 8 });
    assert.deepEqual(nonZero(dispatches), { submitted: 20, skipped: 12, dropped: 8 });
    assert.deepEqual(
      problems.map(({ code }) => code),
      ['SAMPLES_UNFINISHED'],
    );
  },
);
