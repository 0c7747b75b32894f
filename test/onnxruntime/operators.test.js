import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { fileSink } from 'halprof';
import { createInferenceSession } from 'halprof/onnxruntime';
import ort from 'onnxruntime-node';
import { Origin, align } from '../../dist/integrations/onnxruntime/alignment.js';
import { root } from '../../scripts/tools.js';
import { codesOf, summaryOf } from '../support/reading.js';
import { captureOf, deviceFor, recordsOf, start, startScript } from '../support/recording.js';
import { scratchPath } from '../support/scratch.js';
import { CLASSIFIER, chainModel, loopModel } from './models.js';

const HOST = { families: ['host-execution'] };
const QUIET = { sessionOptions: { intraOpNumThreads: 1, logSeverityLevel: 4 } };
const image = (dims = [1, 3, 48, 192]) => {
  const pixels = Float32Array.from({ length: dims.reduce((a, b) => a * b) }, (_, i) => Math.sin(i));
  return { x: new ort.Tensor('float32', pixels, dims) };
};
const x = new ort.Tensor('float32', [0.5], []);
const countsOf = ({ kernels }) => Object.fromEntries(kernels.map((k) => [k.name, k.count]));

async function load(t, source, options) {
  const device = await deviceFor(t);
  const model = await createInferenceSession(ort, device, source, { ...QUIET, ...options });
  t.after(() => model.release());
  return { device, model };
}

/** How many operators each run has. Asserts that they lie inside its range, one after another. */
async function operatorsByRun(file) {
  const ranges = await recordsOf(file, 'range-events');
  const operators = await recordsOf(file, 'host-execution-events');
  return ranges
    .filter(({ type }) => type === 'begin')
    .map(({ rangeId, hostTimeNs: begin }) => {
      const end = ranges.find((r) => r.type === 'end' && r.rangeId === rangeId).hostTimeNs;
      const own = operators.filter((operator) => operator.rangeId === rangeId);
      const times = [begin, ...own.flatMap(({ startNs, endNs }) => [startNs, endNs]), end];
      for (let i = 1; i < times.length; i++) assert.ok(times[i] + 2000n >= times[i - 1]);
      return own.length;
    });
}

test("a real model's operators match ONNX Runtime's own profile, inside their runs", async (t) => {
  const folder = scratchPath('plain');
  fs.mkdirSync(folder);
  const plain = await ort.InferenceSession.create(CLASSIFIER, {
    ...QUIET.sessionOptions,
    enableProfiling: true,
    profileFilePrefix: `${folder}/p`,
  });
  const outputs = await plain.run(image());
  plain.endProfiling();
  const events = JSON.parse(fs.readFileSync(path.join(folder, fs.readdirSync(folder)[0])));
  const nodes = events.filter(({ cat }) => cat === 'Node');
  const expected = {};
  for (const { args } of nodes) expected[args.op_name] = (expected[args.op_name] ?? 0) + 4;

  const { device, model } = await load(t, CLASSIFIER, { name: 'classify' });
  await model.run(image());
  let report;
  const { file, result } = await captureOf(device, HOST, async () => {
    assert.deepEqual(await model.run(image()), outputs);
    await Promise.all([1, 2, 3].map(() => model.run(image())));
    report = model.endProfiling();
  });
  assert.deepEqual(result.problems, []);
  const { uncertaintyNs, ...counts } = report;
  assert.deepEqual(counts, { runs: 4, operators: 4 * nodes.length, missingRuns: 0 });
  assert.deepEqual(await operatorsByRun(file), Array(4).fill(nodes.length));
  const summary = await summaryOf(file);
  assert.deepEqual(countsOf(summary), expected);
  const run = summary.ranges.find(({ name }) => name === 'classify');
  assert.ok(run.count === 4 && run.totalNs < run.openNs);
  const mark = (await recordsOf(file, 'range-events')).find(({ type }) => type === 'mark');
  assert.equal(mark.name, `classify: operators are placed within ${uncertaintyNs} ns`);
});

test('runs that fail, before an operator or in one, do not shift the others', async (t) => {
  const { device, model } = await load(t, CLASSIFIER);
  const { file, result } = await captureOf(device, HOST, async () => {
    for (let i = 0; i < 2; i++) {
      await assert.rejects(model.run(image([1, 3, 0, 0])), /Conv node/);
      await assert.rejects(model.run(image([3, 48, 192])), /Invalid rank/);
      await model.run(image());
    }
  });
  assert.ok(result.complete);
  const counts = await operatorsByRun(file);
  assert.ok(counts[2] > 100);
  assert.deepEqual(counts, [0, 0, counts[2], 0, 0, counts[2]]);
});

test("a loop's time is counted once, as its body's operators", async (t) => {
  const { device, model } = await load(t, loopModel(), { nameBy: 'node' });
  const n = new ort.Tensor('int64', [7n], []);
  const { file } = await captureOf(device, HOST, () => model.run({ n, x }));
  const { step, last, loop } = countsOf(await summaryOf(file));
  assert.deepEqual({ step, last, loop }, { step: 7, last: 1, loop: undefined });
  await operatorsByRun(file);
});

test('runs without operator times are a problem of the session and of the capture', async (t) => {
  const { device, model } = await load(t, chainModel());
  const first = await captureOf(device, HOST, async () => {
    await model.run({ x });
    // The profile stops here behind the wrapper's back, as it does when it is full.
    ort.InferenceSession.prototype.endProfiling.call(model);
    for (let i = 0; i < 2; i++) await model.run({ x });
  });
  assert.match(first.result.problems[0].message, /missing for 2 runs/);
  assert.deepEqual(await operatorsByRun(first.file), [2, 0, 0]);
  assert.deepEqual(codesOf(await summaryOf(first.file)), ['OPERATORS_MISSING']);

  const second = await captureOf(device, HOST, () => model.run({ x }));
  assert.match(second.result.problems[0].message, /missing for 1 run\./);
  assert.ok((await captureOf(device, HOST, () => {})).result.complete);
});

test('a node name that breaks the JSON costs that operator only, and says so', async (t) => {
  const { device, model } = await load(t, chainModel('a "quoted" name'));
  const { file, result } = await captureOf(device, HOST, () => model.run({ x }));
  const { Sin, Cos } = countsOf(await summaryOf(file));
  assert.equal(Sin, 1);
  assert.deepEqual(codesOf(result), Cos ? [] : ['OPERATORS_MISSING']);
});

test('closing the device, or releasing the model, records the operators', async (t) => {
  const device = await deviceFor(t);
  const file = scratchPath();
  await device.beginProfiling({ ...HOST, sink: fileSink(file) });
  const [released, kept] = await Promise.all(
    [1, 2].map(() => createInferenceSession(ort, device, chainModel())),
  );
  await released.run({ x });
  await kept.run({ x });
  await released.release();
  await device.close();
  const summary = await summaryOf(file);
  assert.deepEqual([summary.complete, countsOf(summary)], [true, { Sin: 2, Cos: 2 }]);
});

test('no file is left behind by a model that fails to load or a killed process', async () => {
  const folder = scratchPath('tmp');
  fs.mkdirSync(folder);
  const { signal, stdout } = await startScript(
    `import { openDevice } from 'halprof';
     import { createInferenceSession } from 'halprof/onnxruntime';
     import ort from 'onnxruntime-node';
     const device = await openDevice({ driver: 'host' });
     process.chdir(process.env.TMPDIR);
     await createInferenceSession(ort, device, 'absent.onnx').catch((e) => console.log(e.message));
     await createInferenceSession(ort, device, ${JSON.stringify(CLASSIFIER)});
     process.kill(process.pid, 'SIGKILL');`,
    { env: { ...process.env, TMPDIR: folder } },
  ).ended;
  assert.equal(signal, 'SIGKILL');
  assert.match(stdout, /absent\.onnx/);
  assert.deepEqual(fs.readdirSync(folder), []);
});

test('wrong arguments are named', async (t) => {
  const device = await deviceFor(t);
  for (const [args, message] of [
    [[{}, device, CLASSIFIER], /ort must be the onnxruntime-node module/],
    [[ort, {}, CLASSIFIER], /device must be/],
    [[ort, device, 7], /model must be a path or a Uint8Array, but is 7/],
    [[ort, device, CLASSIFIER, { nameby: 'node' }], /nameBy/],
  ]) {
    await assert.rejects(createInferenceSession(...args), { code: 'INVALID_ARGUMENT', message });
  }
});

test('the stated uncertainty covers the truth, also across a step of the wall clock', () => {
  const originNs = 2n ** 60n;
  const starts = [1000, 3000, 5000, 7000];
  const at = (microseconds) => originNs + BigInt(microseconds) * 1000n;
  const runs = starts.map((us, i) => ({ beforeNs: at(us - 20 - i), afterNs: at(us + 590 - i) }));
  const events = starts.map((us, i) => ({ ts: i < 2 ? us : us - 1e6, dur: 500 }));
  const loaded = new Origin({ beforeNs: at(-900), afterNs: at(700) }, { ts: 0, dur: 400 });
  const placements = align(loaded, runs, events);
  assert.equal(placements.length, 4);
  placements.forEach(({ origin }, i) => {
    const errorNs = Math.abs(Number(origin.hostNs(events[i].ts) - at(starts[i])));
    assert.ok(errorNs <= origin.uncertaintyNs && origin.uncertaintyNs < 60_000);
  });
});

test("a first failure's event is not the next run's, though the load was timed loosely", () => {
  const at = (us) => 10n ** 12n + BigInt(us) * 1000n;
  const runs = [1000, 2000].map((us, i) => ({
    beforeNs: at(us - 40),
    afterNs: at(us + 540),
    failed: i === 0,
  }));
  const events = [1000, 2000].map((ts) => ({ ts, dur: 500 }));
  const loaded = new Origin({ beforeNs: at(-900), afterNs: at(500_000) }, { ts: 0, dur: 400 });
  assert.deepEqual(
    align(loaded, runs, events).map((placed) => placed?.run),
    [undefined, runs[1]],
  );
});

test('the example that `npm start` runs writes a complete capture, over an earlier one', async () => {
  const file = scratchPath();
  fs.writeFileSync(file, 'an earlier capture');
  const example = path.join(root, 'docs/examples/onnxruntime.js');
  const { status, stdout, stderr } = await start(process.execPath, [example, file]).ended;
  assert.equal(status, 0, stderr);
  const summary = await summaryOf(file);
  assert.ok(summary.complete);
  assert.equal(countsOf(summary).Sigmoid, 20);
  const total = summary.kernels.reduce((sum, { count }) => sum + count, 0);
  assert.match(stdout, new RegExp(`${total} operators in 20 runs`));
});
