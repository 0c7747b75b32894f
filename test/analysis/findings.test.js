// Each planted fault makes its finding and no other, and noise makes none.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { seededRandom } from '../support/random.js';
import { halprof, HALPROF, summaryOf } from '../support/reading.js';
import { scratchPath } from '../support/scratch.js';
import { ScriptedProgram, WAKE_NS } from '../support/scripted-program.js';

const [US, MS] = [1e3, 1e6];

/**
 * A token server whose times vary by `jitter`. With `preemption`, the host's scheduler takes its
 * thread away for up to 20 ms at that share of all places. `before`, `within` and `after` get the
 * program and the step's index, and plant faults.
 */
function server({
  seed = 1,
  steps = 200,
  jitter = 0.1,
  preemption = 0,
  slower = 1,
  ...options
} = {}) {
  const { before, within, after, ranges = true, ...recording } = options;
  const random = seededRandom(seed);
  const about = (ns) => ns * (1 + jitter * (2 * random() - 1));
  const delay = () => (random() < preemption ? Math.round(20 * MS * random() ** 2) : 0);
  const program = new ScriptedProgram(recording);
  const decode = (step) => {
    for (let layer = 0; layer < 3; layer++) {
      program.work(delay());
      program.launch('gemm', about(700 * US), { loadNs: step + layer === 0 ? 400 * MS : 0 });
      program.launch('attention', about(500 * US * slower));
    }
    within?.(program, step);
    program.launch('sample', about(50 * US));
    program.wait({ site: 'next_token', wakeNs: WAKE_NS + delay() });
    program.work(about(15 * US) + delay());
    after?.(program, step);
  };
  for (let step = 0; step < steps; step++) {
    before?.(program, step);
    if (ranges) program.range('decode', () => decode(step));
    else decode(step);
  }
  return program.end();
}

const findingsOf = async (inputs, options) => (await summaryOf(inputs, options)).findings;
const lines = (findings) => findings.map(({ code, message }) => `${code}: ${message}`);

async function assertFinds(inputs, ...patterns) {
  const findings = await findingsOf(inputs);
  const found = lines(findings);
  assert.equal(found.length, patterns.length, found.join('\n'));
  patterns.forEach((pattern, at) => assert.match(found[at], pattern));
  return findings;
}

const assertNear = (ns, expectedNs) =>
  assert.ok(Math.abs(ns / expectedNs - 1) < 0.1, `${ns}, not about ${expectedNs}`);

const rebuild = (program, step) => step % 40 === 39 && program.launch('rebuild_cache', 25 * MS);
const adapter = (program, step) => {
  if (step === 100) program.call('hipHostMalloc', 'allocate', 300 * MS, { site: 'load_adapter' });
};
const stopWords = (program) => {
  program.wait({ name: 'hipMemcpy', site: 'check_stop_words' });
  program.work(400 * US);
};

test('a healthy run has no findings, however its times vary', async () => {
  for (let seed = 1; seed <= 24; seed++) {
    const noise = {
      jitter: [0.02, 0.1, 0.4][seed % 3],
      preemption: [0, 0.002, 0.01, 0.05][seed % 4],
    };
    const run = { seed, steps: [30, 200][seed % 2], ranges: seed % 5 > 0, calls: seed % 7 > 0 };
    assert.deepEqual(lines(await findingsOf(server({ ...noise, ...run }))), [], `seed ${seed}`);
  }
});

test('long gaps are no stall on a host that makes them again and again', async () => {
  const wakeNs = (step) => (step % 20 === 5 ? (50 + step / 2) * MS : WAKE_NS);
  const within = (program, step) => program.wait({ wakeNs: wakeNs(step) });
  const findings = await findingsOf(server({ within, preemption: 0.05 }));
  assert.ok(findings.every(({ code }) => code !== 'STALL'));
});

test('a server that waits for requests is healthy', async () => {
  const random = seededRandom(3);
  const before = (program, step) => step % 20 === 0 && program.work((60 + 900 * random()) * MS);
  for (const ranges of [true, false]) await assertFinds(server({ before, ranges }));
});

test('SLOW_STEPS names the kernel, with or without ranges, and among noise', async () => {
  for (const options of [{}, { ranges: false }, { preemption: 0.01 }]) {
    const [{ costNs }] = await assertFinds(
      server({ within: rebuild, ...options }),
      /^SLOW_STEPS: 5 of 199 steps \(\d*9, \d*9, \d*9, …\).* 25.0 ms in rebuild_cache, which the median step does not/,
    );
    assertNear(costNs, 125 * MS);
  }
});

test('SLOW_STEPS finds a long kernel on a host whose delays dwarf the step', async () => {
  const findings = await findingsOf(server({ within: rebuild, preemption: 0.5 }));
  assert.match(lines(findings).join('\n'), /^SLOW_STEPS: 5 of .* in rebuild_cache/m);
});

test('steps that are slow for different reasons make different findings, by cost', async () => {
  const after = (program, step) =>
    step % 25 === 3 && program.call('hipFree', 'free', 30 * MS, { site: 'trim_pool' });
  await assertFinds(
    server({ within: rebuild, after }),
    /^SLOW_STEPS: 8 of .* hipFree from trim_pool/,
    /^SLOW_STEPS: 5 of .* rebuild_cache/,
  );
});

test('STALL names the call and its site, once, whether in a step or between two', async () => {
  for (const place of ['before', 'after']) {
    const [{ costNs }] = await assertFinds(
      server({ [place]: adapter }),
      /^STALL: The GPU was idle for 300 ms .* the host was in hipHostMalloc from load_adapter/,
    );
    assertNear(costNs, 300 * MS);
  }
});

test('STALL in the host names the wait before it, and its range', async () => {
  const before = (program, step) =>
    step === 50 && program.range('read shard 7', () => program.work(200 * MS));
  await assertFinds(
    server({ before }),
    /^STALL: .* after hipDeviceSynchronize from next_token\(\), in the range read shard N/,
  );
});

test('RECURRING_WAIT names the site of a wait that each step could do without', async () => {
  for (const options of [{}, { ranges: false }, { preemption: 0.01 }]) {
    const [{ costNs }] = await assertFinds(
      server({ within: stopWords, ...options }),
      /^RECURRING_WAIT: .* 199 times .* after hipMemcpy from check_stop_words/,
    );
    assertNear(costNs, 199 * 410 * US);
  }
});

test('a host that often loses its processor after the wait has no RECURRING_WAIT', async () => {
  for (const seed of [1, 2, 3]) {
    const codes = async (within) =>
      (await findingsOf(server({ seed, preemption: 0.3, within }))).map(({ code }) => code);
    assert.ok(!(await codes()).includes('RECURRING_WAIT'));
    const slowly = (program) => [stopWords(program), program.work(2 * MS)];
    assert.ok((await codes(slowly)).includes('RECURRING_WAIT'));
  }
});

test('what comes between every twentieth step and the next is a RECURRING_WAIT', async () => {
  const before = (program, step) =>
    step % 20 === 10 && program.range('checkpoint', () => program.work(90 * MS));
  await assertFinds(
    server({ before }),
    /^RECURRING_WAIT: .* 10 times .* 90.0 ms.* range checkpoint/,
  );
});

test("SLOW_STEPS names the host's own work, where it stands out from noise", async () => {
  const after = (program, step) =>
    step % 20 === 10 && program.range('collect garbage', () => program.work(15 * MS));
  await assertFinds(
    server({ after, preemption: 0.002 }),
    /^SLOW_STEPS: 10 of .* the host works 15.0 ms longer in the range collect garbage/,
  );
});

test('LAUNCH_BOUND needs a GPU that waits for its launches', async () => {
  const chatty = (kernelNs) => {
    const program = new ScriptedProgram();
    for (let i = 0; i < 3000; i++) [program.launch(`op${i % 7}`, kernelNs), program.work(6 * US)];
    return program.end();
  };
  await assertFinds(chatty(2 * US), /^LAUNCH_BOUND: .* Its kernels average 2.00 µs/);
  await assertFinds(chatty(20 * US));
});

/** Four ranks, of which `lagging` computes longer. `collective` is the stream of their all-reduce. */
function job({ lagging, collective, ...options }) {
  return [0, 1, 2, 3].map((rank) => {
    const waitNs = lagging === undefined || rank === lagging ? 0 : 750 * US;
    const within = (program) =>
      collective && program.launch('ncclDevKernel_Generic', MS + waitNs, { stream: collective });
    const slower = rank === lagging ? 1.5 : 1;
    return server({
      rank,
      seed: rank + 1,
      steps: 40,
      hostName: `node${rank}`,
      slower,
      within,
      ...options,
    });
  });
}

test('SLOW_RANK names the rank, with or without collectives', async () => {
  const slow = /^SLOW_RANK: .* by rank 3: .* most of all in attention/;
  await assertFinds(job({ lagging: 3 }), slow);
  await assertFinds(job({ lagging: 3, collective: 2 }), slow);
  const alsoDawdles = (program) => program.rank === 3 && program.work(5 * MS);
  await assertFinds(job({ lagging: 3, within: alsoDawdles }), slow);
  for (const preemption of [0, 0.02]) await assertFinds(job({ collective: 2, preemption }));
});

test('EXPOSED_COMMUNICATION is for communication that no compute hides', async () => {
  await assertFinds(job({ collective: 1 }), /^EXPOSED_COMMUNICATION: .* None of it overlaps/);
});

test('of many findings, eight are kept, and every code among them', async () => {
  const within = (program, step) => {
    if (step >= 120 && step < 132) program.launch(`odd${step}`, step * MS);
    stopWords(program);
  };
  const findings = await findingsOf(server({ within, steps: 2000 }));
  const costs = findings.map(({ costNs }) => costNs);
  assert.deepEqual(
    costs,
    costs.toSorted((a, b) => b - a),
  );
  assert.equal(findings.filter(({ code }) => code === 'SLOW_STEPS').length, 7);
  assert.deepEqual([findings.length, findings[0].code], [8, 'RECURRING_WAIT']);
});

test('findings open the summary, and each next command runs as printed', () => {
  const folder = scratchPath('next');
  fs.mkdirSync(folder);
  fs.symlinkSync(HALPROF, path.join(folder, 'halprof'));
  const within = (program, step) => [rebuild(program, step), stopWords(program)];
  const file = "it's; a $(run).halprof";
  server({ within, before: adapter }).write(path.join(folder, file));
  const { stdout } = halprof(['summary', file], { cwd: folder });
  const commands = stdout.match(/(?<=^ {2}\$ ).*/gm);
  assert.match(stdout, /^Complete.*\n\nFindings, by cost\nSTALL/);
  assert.equal(commands.length, 3);
  const env = { ...process.env, PATH: `${folder}:${process.env.PATH}` };
  const results = commands.map((command) =>
    spawnSync('sh', ['-c', command], { cwd: folder, env, encoding: 'utf8' }),
  );
  for (const { status, stderr } of results) assert.equal(status, 0, stderr);
  assert.match(results[1].stdout, /rebuild_cache/);
  assert.match(fs.readFileSync(path.join(folder, 'timeline.pftrace'), 'latin1'), /hipMemcpy/);
});

test('brief work after a wait is no finding on a host that is slow to wake', async () => {
  const codesWith = async (workNs, slowWakeNs) => {
    const program = new ScriptedProgram();
    for (let step = 0; step < 100; step++) {
      program.range('decode', () => {
        program.launch('gemm', 4 * MS);
        program.wait({ site: 'next_token', wakeNs: step % 5 === 0 ? slowWakeNs : WAKE_NS });
        program.work(workNs);
      });
    }
    return (await summaryOf(program.end())).findings.map(({ code }) => code);
  };
  assert.deepEqual(await codesWith(150 * US, WAKE_NS), ['RECURRING_WAIT']);
  assert.deepEqual(await codesWith(150 * US, MS), []);
  assert.deepEqual(await codesWith(600 * US, MS), ['RECURRING_WAIT']);
});
