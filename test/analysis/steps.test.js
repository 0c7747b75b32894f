// What a step is, how long it lasts, and what a slow one did.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { gpuSession } from '../support/gpu-session.js';
import { halprof, summaryOf } from '../support/reading.js';
import { scratchPath } from '../support/scratch.js';
import { LATENCY_NS, LAUNCH_NS, ScriptedProgram, WAKE_NS } from '../support/scripted-program.js';

const [US, MS] = [1e3, 1e6];
/** What a step that launches and then waits takes, besides its kernels. */
const OVERHEAD_NS = LAUNCH_NS + LATENCY_NS + WAKE_NS;

function play(script, options) {
  const program = new ScriptedProgram(options);
  script(program);
  return program.end().write();
}

const times = (count, body) => Array.from({ length: count }, (_, index) => body(index));
const stepsOf = async (file, options) => (await summaryOf(file, options)).steps;
const ruleOf = async (file, options) => {
  const { basis, name, count } = await stepsOf(file, options);
  return [basis, name, count];
};

function layers(program, count = 4) {
  times(count, () => ['norm', 'gemm', 'gelu'].forEach((name) => program.launch(name, 50 * US)));
}

/** One request of ten tokens, each of four layers. */
const nested = (token, role) =>
  play((program) =>
    program.range('request', () =>
      times(10, (index) => {
        const body = () => times(4, () => program.range('layer', () => layers(program, 1)));
        program.range(token(index), body, role);
        program.wait();
      }),
    ),
  );

test('a step is the outermost range that repeats, even if it is numbered', async () => {
  assert.deepEqual(await ruleOf(nested(() => 'token')), ['range', 'token', 10]);
  assert.deepEqual(await ruleOf(nested((index) => `token ${index}`)), ['range', 'token N', 10]);
});

test('ranges that the program marks come before that, and --step before all', async () => {
  const marked = play((program) =>
    times(6, () =>
      program.range('epoch', () =>
        times(2, () => program.range('batch', () => layers(program), 'step')),
      ),
    ),
  );
  assert.deepEqual(await ruleOf(marked), ['marked', 'batch', 12]);
  assert.deepEqual(await ruleOf(marked, { step: 'ep*' }), ['named', 'epoch', 6]);
  const torch = nested((index) => `ProfilerStep#${index + 5}`);
  assert.deepEqual(await ruleOf(torch), ['marked', 'ProfilerStep#N', 10]);
  assert.deepEqual(await ruleOf(torch, { step: 'layer' }), ['named', 'layer', 40]);
});

test('a --step that matches nothing is an error that lists the ranges', () => {
  const { status, stderr } = halprof(['summary', nested(() => 'token'), '--step', 'tokne']);
  assert.equal(status, 2);
  assert.match(stderr, /no range matches the step 'tokne': the capture has request, token, layer/);
});

test('a range that repeats but launches next to nothing is no step', async () => {
  const file = play((program) =>
    times(5, () => {
      times(7, () => program.range('poll', () => program.work(US)));
      program.range('train', () => layers(program));
    }),
  );
  assert.deepEqual(await ruleOf(file), ['range', 'train', 5]);
});

test('without ranges, steps are tokens: not layers, and not the prompt', async () => {
  for (const calls of [true, false]) {
    const script = (program) => {
      times(9, () => program.launch('prompt_gemm', 900 * US));
      program.wait();
      times(20, (token) => {
        program.launch('embed', 10 * US);
        layers(program);
        if (token === 12) program.launch('compact', 5 * MS);
        program.launch('logits', 70 * US);
        program.wait();
        program.work(40 * US);
      });
    };
    const steps = await stepsOf(play(script, { calls }));
    assert.deepEqual([steps.basis, steps.name, steps.count], ['pattern', '14 launches', 20]);
    const [{ index, wallNs, excess }] = steps.slowest;
    assert.deepEqual([index, wallNs], [12, 5 * MS + 720 * US + OVERHEAD_NS]);
    assert.deepEqual(excess, [{ name: 'compact', kind: 'kernel', ns: 5 * MS }]);
  }
});

test("what follows a loop's last step is no part of it", async () => {
  const request = (program, lastLayers) => {
    times(12, (token) => {
      program.launch('embed', 10 * US);
      layers(program, 9);
      times(token < 11 ? 1 : lastLayers, () => program.launch('logits', 70 * US));
      program.wait();
    });
    program.launch('detokenize', 30 * MS);
    program.wait();
    program.work(500 * MS);
  };
  for (const lastLayers of [1, 0]) {
    const file = play((program) => times(3, () => request(program, lastLayers)));
    const { steps, findings } = await summaryOf(file);
    assert.deepEqual([steps.count, steps.maxNs], [36, 1430 * US + OVERHEAD_NS]);
    assert.ok(findings.every(({ code }) => code !== 'SLOW_STEPS'));
  }
});

test('layers that were submitted together, as a graph is, are not steps', async () => {
  const gpu = gpuSession();
  const fields = { submitTimeNs: gpu.host(1) };
  gpu.dispatch(times(90, (i) => [`k${i % 9}`, 100 + 10 * i, 109 + 10 * i, fields]));
  assert.equal(await stepsOf(gpu.end()), null);
});

test("the empty step that PyTorch's profiler opens as it stops is only counted", async () => {
  const file = play((program) => {
    program.range('ProfilerStep#1', () => [program.launch('k', MS), program.wait()]);
    program.range('ProfilerStep#2', () => program.work(US));
  });
  const { count, warmUp, p50Ns } = await stepsOf(file);
  assert.deepEqual([count, warmUp, p50Ns], [2, 0, MS + OVERHEAD_NS]);
});

test('steps that overlap, since the host runs ahead, say how often one ends', async () => {
  const file = play((program) => times(9, () => program.range('s', () => program.launch('k', MS))));
  assert.equal((await stepsOf(file)).intervalNs, MS);
  assert.match(halprof(['summary', file]).stdout, /one\s+ends\s+every\s+1.00\s+ms/);
});

test('in a trace that records no code loads, long gaps before first launches are warm-up', async () => {
  const lines = ['Kind,Agent_Id,Queue_Id,Kernel_Name,Start_Timestamp,End_Timestamp'];
  let ns = 1e9;
  times(20, (step) => {
    for (const name of ['embed', 'gemm', 'ncclDevKernel']) {
      ns += step === 0 ? 400 * MS : US;
      const durationNs = name.startsWith('nccl') ? (step === 0 ? 900 * MS : 10 * US) : MS;
      lines.push(`KERNEL_DISPATCH,1,1,${name},${ns},${(ns += durationNs)}`);
    }
    ns += 5 * US;
  });
  const file = scratchPath('kernel_trace.csv');
  fs.writeFileSync(file, lines.join('\n') + '\n');
  const { steps, findings, idle } = await summaryOf(file);
  assert.deepEqual([steps.count, steps.warmUp, findings], [20, 1, []]);
  assert.ok(idle.every(({ cause }) => cause === 'unknown'));
});

test('launches that do not repeat make no steps', async () => {
  const file = play((program) => times(50, (i) => program.launch(`k${i}`, US)));
  assert.equal(await stepsOf(file), null);
});

test('a step lasts until both its range and its last kernel have ended', async () => {
  const stepOf = async (kernelNs, hostNs) => {
    const body = (program) => [program.launch('k', kernelNs), program.work(hostNs)];
    const script = (program) =>
      times(5, () => [program.range('s', () => body(program)), program.wait()]);
    const [{ wallNs, busyNs }] = (await stepsOf(play(script))).slowest;
    return [wallNs, busyNs];
  };
  assert.deepEqual(await stepOf(MS, US), [LAUNCH_NS + LATENCY_NS + MS, MS]);
  assert.deepEqual(await stepOf(US, MS), [LAUNCH_NS + MS, US]);
});

test('a kernel from a thread with no ranges belongs to the step that is open', async () => {
  const file = play((program) =>
    times(4, () =>
      program.range('train', () => {
        program.launch('forward', MS);
        const { threadId } = program;
        program.asThread(threadId + 1, () => program.launch('backward', 2 * MS));
        program.wait();
      }),
    ),
  );
  assert.equal((await stepsOf(file)).slowest[0].busyNs, 3 * MS);
});

test('leading steps that load code keep their index, and stay out of all else', async () => {
  const loadNs = { 0: 900 * MS, 1: 300 * MS, 30: 7 * MS };
  const file = play((program) =>
    times(40, (step) =>
      program.range('decode', () => {
        program.launch('gemm', MS, { loadNs: loadNs[step] });
        program.wait();
      }),
    ),
  );
  const { steps, idle, longestIdle, findings } = await summaryOf(file);
  const usualNs = MS + OVERHEAD_NS;
  assert.deepEqual(
    [steps.count, steps.warmUp, steps.maxNs, steps.totalNs, steps.slowest.length],
    [40, 2, usualNs + 7 * MS, 38 * usualNs + 7 * MS, 10],
  );
  assert.equal(steps.slowest[0].index, 30);
  assert.ok(Math.abs(steps.p50Ns / usualNs - 1) < 0.008);
  assert.deepEqual(
    idle.filter(({ cause }) => cause === 'code-load').map((row) => [row.warmUp, row.totalNs]),
    [
      [true, 300 * MS + LAUNCH_NS],
      [false, 7 * MS + LAUNCH_NS],
    ],
  );
  assert.deepEqual([longestIdle[0].warmUp, longestIdle[0].cause], [false, 'code-load']);
  assert.ok(findings.every(({ costNs }) => costNs < 8 * MS));
});

test('excess is against the median step, by kernel, call and cause', async () => {
  const file = play((program) =>
    times(21, (step) =>
      program.range('decode', () => {
        if (step === 8) program.call('hipMalloc', 'allocate', 3 * MS);
        program.range('tokenize', () => program.work(step === 8 ? 1100 * US : 100 * US));
        program.launch('gemm', step === 8 ? 3 * MS : MS);
        program.launch('sample', 50 * US);
        program.wait();
      }),
    ),
  );
  const [{ index, excess }] = (await stepsOf(file)).slowest;
  assert.deepEqual(
    [index, ...excess.map(({ name, ns }) => [name, ns])],
    [8, ['hipMalloc', 3 * MS], ['gemm', 2 * MS], ['(host, in tokenize)', MS]],
  );
});

test('a window keeps the indices of whole steps, and leaves out those that it cuts', async () => {
  const file = play((program) =>
    times(10, () =>
      program.range('s', () => [program.launch('k', MS - OVERHEAD_NS), program.wait()]),
    ),
  );
  const { slowest } = await stepsOf(file, { fromNs: 3.5 * MS, toNs: 7.5 * MS });
  assert.deepEqual(slowest.map(({ index }) => index).sort(), [3, 4, 5]);
});

test('ranges have latency percentiles, and --range selects kernels and calls', async () => {
  const file = play((program) =>
    times(100, (step) =>
      program.range('decode', () => {
        program.range('attention', () => program.range('inner', () => program.launch('qk', US)));
        program.range('mlp', () => [program.launch('up', US), program.work((step + 1) * MS)]);
        program.wait();
      }),
    ),
  );
  const mlp = (await summaryOf(file)).ranges.find(({ name }) => name === 'mlp');
  for (const [key, ms] of Object.entries({ p50Ns: 50, p99Ns: 99, maxNs: 100 }))
    assert.ok(Math.abs(mlp[key] / (ms * MS) - 1) < 0.009, `${key} is ${mlp[key]}`);
  const { kernels, calls, findings } = JSON.parse(
    halprof(['summary', file, '--range', 'att*', '--json']).stdout,
  );
  assert.deepEqual(
    [...kernels, ...calls].map(({ name, count }) => [name, count]),
    [
      ['qk', 100],
      ['hipLaunchKernel', 100],
    ],
  );
  // The gaps between the selected kernels are not idle time.
  assert.deepEqual(findings, []);
});
