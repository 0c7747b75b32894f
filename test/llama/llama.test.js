// Debian's llama.cpp under `halprof record`, held against the virtual GPU's log of what truly ran.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import http from 'node:http';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import { describe, test } from 'node:test';
import { root } from '../../scripts/tools.js';
import { callsOf } from '../calls/scenes.js';
import { startRecord, until } from '../record/programs.js';
import { SHAPE } from '../support/gguf.js';
import { llamaCpp, tinyModel } from '../support/llama.js';
import { csvRowsOf, halprof, summaryOf } from '../support/reading.js';
import { record, start } from '../support/recording.js';
import { requirement } from '../support/requirements.js';
import { virtualGpu } from '../support/rocm.js';
import { scratchPath } from '../support/scratch.js';

const { value: llama, skip } = requirement(llamaCpp);

const TOKENS = 16;
const BENCH = ['-p', '256', '-n', String(TOKENS), '-r', '1', '-t', '1'];
// With these, HIP prints each call of its API to standard error.
const HIP_CALL_LOG = { AMD_LOG_LEVEL: '3', AMD_LOG_MASK: '1' };

/** The capture is complete, and has the `logged` dispatches, with their names and ticks, and no other. */
async function assertExact(t, file, logged) {
  const summary = await summaryOf(file);
  assert.deepEqual([summary.complete, summary.problems], [true, []]);
  const count = logged.length;
  const none = { filtered: 0, skipped: 0, dropped: 0, unfinished: 0 };
  assert.deepEqual(summary.dispatches, { submitted: count, recorded: count, ...none });
  assert.deepEqual(
    (await csvRowsOf(file))
      .map((r) => [r.device, r.symbol, r.start_tick, r.end_tick].join())
      .sort(),
    logged.map((d) => [d.gpu, d.symbol, d.startTick, d.endTick].join()).sort(),
  );
  // With no GPU backend, llama.cpp would run on the CPU, and an empty log would match.
  const norms = summary.kernels.filter(({ name }) => name.includes('rms_norm_f32<'));
  assert.ok(norms.reduce((sum, { count }) => sum + count, 0) >= 2 * SHAPE.layers * TOKENS);
  assert.deepEqual(summary.leaks, []);
  // The server's second session began long after its model was loaded.
  const own = summary.memoryBySite.filter(({ site, memory }) => site && memory === 'device');
  assert.ok(own.reduce((sum, { peakBytes }) => sum + peakBytes, 0) > 2 ** 20);
  t.diagnostic(`${count} dispatches of ${summary.kernels.length} kernels`);
}

/** The capture has the calls that HIP's own `log` has, and counts each of their copies once. */
async function assertCalls(t, file, log) {
  const { calls, dispatches } = await callsOf(file);
  const summary = await summaryOf(file);
  const sum = (values) => values.reduce((total, value) => total + value, 0);
  for (const name of ['hipLaunchKernel', 'hipGraphLaunch', 'hipStreamSynchronize', 'hipMalloc']) {
    const logged = log.split(` ${name} (`).length - 1;
    assert.equal(calls.filter((call) => call.name === name).length, logged, name);
  }
  assert.equal(sum(calls.map((call) => call.dispatches.length)), dispatches.length);
  assert.deepEqual(summary.notes, []);

  const copies = [...log.matchAll(/ hipMemcpyAsync \( \w+, \w+, (\d+), hipMemcpy(\w+)/g)];
  const kebab = (kind) => kind.replace(/(?<=.)[A-Z]/g, '-$&').toLowerCase();
  assert.ok(copies.length > TOKENS);
  for (const direction of new Set(copies.map(([, , kind]) => kebab(kind)))) {
    const logged = copies.filter(([, , kind]) => kebab(kind) === direction);
    const rows = summary.copies.filter((row) => row.direction === direction);
    assert.deepEqual(
      [sum(rows.map(({ count }) => count)), sum(rows.map(({ bytes }) => bytes))],
      [logged.length, sum(logged.map(([, bytes]) => Number(bytes)))],
    );
  }
  assert.equal(sum(summary.copies.map(({ count }) => count)), copies.length);
  t.diagnostic(`${calls.length} calls, ${copies.length} copies`);
}

/** It has no ranges. llama-bench decodes one token before those that it times. */
async function assertTokensAreSteps(file) {
  const { steps, longestIdle } = await summaryOf(file);
  assert.deepEqual([steps.basis, steps.count], ['pattern', TOKENS + 1]);
  const loads = longestIdle.filter(({ cause }) => cause === 'code-load');
  assert.ok(loads.length > 0 && loads.every(({ warmUp }) => warmUp));
}

async function benchExactly(t, { weights, gpus, env }) {
  const gpu = virtualGpu({ gpus });
  const command = llama.command('llama-bench', '-m', tinyModel(weights), ...BENCH);
  const { file, status, stderr } = record(command, { env: { ...gpu.env, ...env } });
  assert.equal(status, 0, stderr.slice(-4000));
  const logged = gpu.readLog('dispatch');
  await assertExact(t, file, logged);
  if (env?.AMD_LOG_LEVEL) await assertCalls(t, file, stderr);
  await assertTokensAreSteps(file);
  return { logged, graphLaunches: stderr.match(/hipGraphLaunch \(/g)?.length ?? 0 };
}

async function request(socketPath, path, body) {
  const method = body ? 'POST' : 'GET';
  const sent = http.request({ socketPath, path, method, agent: false }).end(JSON.stringify(body));
  const [response] = await once(sent, 'response');
  return { status: response.statusCode, body: await json(response) };
}

describe(`llama.cpp ${llama?.version} on ROCm ${llama?.rocmVersion}`, { skip }, () => {
  test('llama-bench is captured exactly, with graphs', async (t) => {
    const { graphLaunches } = await benchExactly(t, { env: HIP_CALL_LOG });
    assert.ok(graphLaunches >= TOKENS / 2, `${graphLaunches} graph launches`);
    t.diagnostic(`${graphLaunches} graph launches`);
  });

  test('llama-bench is captured exactly, without graphs', async (t) => {
    const env = { ...HIP_CALL_LOG, GGML_CUDA_DISABLE_GRAPHS: '1' };
    assert.equal((await benchExactly(t, { env })).graphLaunches, 0);
  });

  test('llama-bench is captured exactly, through rocBLAS and on two GPUs', async (t) => {
    const { logged } = await benchExactly(t, { weights: 'F16', gpus: 2 });
    const ofRocblas = logged.filter(({ symbol }) => symbol.startsWith('Cijk_'));
    assert.deepEqual(new Set(ofRocblas.map(({ gpu }) => gpu)), new Set([0, 1]));
  });

  test('llama-server is captured exactly, before a stop and after a start', async (t) => {
    const gpu = virtualGpu();
    const [recorder, server] = [scratchPath('socket'), scratchPath('server.sock')];
    const command = llama.command('llama-server', '-m', tinyModel(), '--host', server, '-t', '1');
    const run = startRecord(t, command, { env: gpu.env, flags: ['--listen', recorder] });
    const control = (action) => {
      const { status, stdout, stderr } = halprof(['control', recorder, action]);
      assert.equal(status, 0, stderr);
      return stdout.trimEnd();
    };
    const complete = async (prompt) => {
      const options = { prompt, n_predict: TOKENS, ignore_eos: true, temperature: 0 };
      const { status, body } = await request(server, '/completion', options);
      assert.deepEqual([status, body.tokens_predicted], [200, TOKENS], JSON.stringify(body));
    };
    let seen = 0;
    const newlyLogged = () => {
      const all = gpu.readLog('dispatch');
      const fresh = all.slice(seen);
      seen = all.length;
      return fresh;
    };

    await run.said(/listening on/);
    await until(async () => (await request(server, '/health')).status === 200);
    await complete('The first request');
    const [firstFile, first] = [control('stop'), newlyLogged()];

    await complete('Nobody records this one');
    assert.ok(newlyLogged().length > TOKENS);

    control('start');
    await complete('A third request');
    await complete('And a fourth');
    const [secondFile, second] = [control('stop'), newlyLogged()];

    run.child.kill('SIGTERM');
    assert.equal((await run.ended).status, 0);
    await assertExact(t, firstFile, first);
    await assertExact(t, secondFile, second);
  });

  test('`npm run demo:llama` says where it runs, and names the kernels', async () => {
    const demo = path.join(root, 'scripts/demo-llama.js');
    const { status, stdout, stderr } = await start(process.execPath, [demo, scratchPath()]).ended;
    assert.equal(status, 0, stderr);
    assert.match(stdout, /on the virtual GPU|on this machine's AMD GPU/);
    assert.match(stdout, /^Complete/m);
    assert.match(stdout, /% .* mul_mat_vec_q</);
  });
});
