import assert from 'node:assert/strict';
import { test } from 'node:test';
import { library } from 'halprof/paths';
import { codesOf, summaryOf } from '../support/reading.js';
import { record, recordsOf, start, startScript } from '../support/recording.js';
import { requirement } from '../support/requirements.js';
import { codeObject, rocm, ROCM_VERSIONS, virtualGpu } from '../support/rocm.js';
import { scratchPath } from '../support/scratch.js';
import { example, hsaAddon } from './programs.js';

/** Asserts that each recorded dispatch is there once, with the ticks that the GPU logged. */
async function checkedDispatches(file, gpu) {
  const truth = new Map(gpu.readLog('dispatch').map((line) => [line.grid[0], line]));
  const dispatches = await recordsOf(file, 'dispatch-events');
  for (const { gridSize, startTick, endTick } of dispatches) {
    const line = truth.get(gridSize[0]);
    assert.ok(truth.delete(gridSize[0]), `dispatch ${gridSize[0] / 64} is there twice`);
    assert.deepEqual([startTick, endTick], [line.startTick, line.endTick]);
  }
  return dispatches;
}

for (const version of ROCM_VERSIONS) {
  const { value, skip } = requirement(() => ({
    addon: hsaAddon(rocm(version)),
    kernels: codeObject(),
    preload: rocm(version).preload,
    node: rocm(version).command(process.execPath),
  }));
  const { addon, kernels, preload, node } = value ?? {};
  const options = { skip, timeout: 300_000 };

  /** Runs `body` with the addon as `runtime`, and returns the JSON that it prints. */
  async function runScript(t, env, body) {
    const { status, stdout, stderr } = await startScript(
      `import { createRequire } from 'node:module';
       import { setTimeout } from 'node:timers/promises';
       import { fileSink, openDevice } from 'halprof';
       const runtime = createRequire(process.cwd() + '/')(${JSON.stringify(addon)});
       const kernels = ${JSON.stringify(kernels)};
       const families = ['dispatch-events'];
       ${body}`,
      { node, env, signal: t.signal },
    ).ended;
    assert.equal(status, 0, stderr);
    return JSON.parse(stdout);
  }

  test(`ROCm ${version} in the same process is recorded while it runs`, options, async () => {
    const [gpu, file] = [virtualGpu({ preload }), scratchPath()];
    const [program, ...args] = [...node, example('intercept.js'), addon, kernels, file];
    const { status, stdout, stderr } = await start(program, args, { env: gpu.env }).ended;
    assert.equal(status, 0, stderr);
    const counts = stdout.match(/\d+(?= dispatches)/g).map(Number);
    // Each of the four threads may have submitted one just before the session, and counted it after.
    assert.ok(counts.length === 2 && counts.every((count) => count >= 96), stdout);
    assert.equal((await checkedDispatches(file, gpu)).length, counts[0] + counts[1]);
    const summary = await summaryOf(file);
    assert.deepEqual([summary.problems, summary.kernels[0].name], [[], 'timed_wait']);
    assert.ok(summary.clockUncertaintyNs > 0);
  });

  test(`under record, a program's own device gets ROCm ${version}'s work`, options, async () => {
    const [gpu, own] = [virtualGpu({ preload }), scratchPath()];
    const command = [...node, example('intercept.js'), addon, kernels, own];
    const outer = record(command, { env: gpu.env });
    assert.equal(outer.status, 0, outer.stderr);
    assert.ok((await checkedDispatches(own, gpu)).length >= 192);
    assert.match(outer.stderr, /PRODUCER_LEFT/);
    const summary = await summaryOf(outer.file);
    assert.deepEqual([codesOf(summary), summary.dispatches.submitted], [['PRODUCER_LEFT'], 0]);
  });

  test(`ROCm ${version} that has already started needs the remedy`, options, async (t) => {
    const script = `
      runtime.start(kernels);
      try {
        const device = await openDevice({ intercept: true });
        const session = await device.beginProfiling({ families, sink: fileSink(process.env.FILE) });
        for (const goal = runtime.submitted() + 50; runtime.submitted() < goal; ) await setTimeout(5);
        console.log(JSON.stringify(await session.end()));
      } catch ({ code, message }) {
        console.log(JSON.stringify({ code, message }));
      }
      runtime.stop();`;
    const { code, message } = await runScript(t, virtualGpu({ preload }).env, script);
    assert.equal(code, 'FAILED_PRECONDITION');
    assert.ok(message.includes(`HSA_TOOLS_LIB=${library}`), message);

    const [gpu, FILE] = [virtualGpu({ preload }), scratchPath()];
    const result = await runScript(t, { ...gpu.env, HSA_TOOLS_LIB: library, FILE }, script);
    assert.deepEqual(result.problems, []);
    assert.ok((await checkedDispatches(FILE, gpu)).length >= 46);
  });

  const sessions = version === '7.2' ? 1000 : 300;
  test(`${sessions} sessions while 4 threads submit to ROCm ${version}`, options, async (t) => {
    const [gpu, FILE] = [virtualGpu({ preload }), scratchPath()];
    const { recorded, problems } = await runScript(
      t,
      { ...gpu.env, FILE },
      `const device = await openDevice({ intercept: true });
       runtime.start(kernels);
       const sink = fileSink(process.env.FILE);
       const totals = { recorded: 0, problems: [] };
       for (let i = 0; i < ${sessions}; i++) {
         const session = await device.beginProfiling({ families, sink });
         const goal = i % 4 === 0 ? runtime.submitted() + 5 : 0;
         while (runtime.submitted() < goal) await setTimeout(1);
         const { dispatches, problems } = await session.end({ timeoutMs: 60_000 });
         totals.recorded += dispatches.recorded;
         totals.problems.push(...problems);
       }
       runtime.stop();
       console.log(JSON.stringify(totals));`,
    );
    assert.deepEqual(problems, []);
    const dispatches = await checkedDispatches(FILE, gpu);
    assert.equal(dispatches.length, recorded);
    assert.ok(new Set(dispatches.map(({ sessionId }) => sessionId)).size > 50);
  });
}
