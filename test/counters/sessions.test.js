// Counters and traces through the SDK, and what happens when they cannot be had.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { test } from 'node:test';
import { fixtureOf, packed } from '../support/fixtures.js';
import { hipMachine, onGpu } from '../support/hip.js';
import { codesOf, halprof, HALPROF, summaryOf } from '../support/reading.js';
import { record, startScript } from '../support/recording.js';
import { codeObject, rocm, virtualGpu } from '../support/rocm.js';
import { validReplay } from '../support/schemas.js';
import { scratchPath } from '../support/scratch.js';
import { assertExactWaves, countingGpu, nodeWithRocm, scene, skip } from './scenes.js';

const withAqlprofile = (options) => ({ ...virtualGpu(options), node: nodeWithRocm() });

function runHalprof({ node: [node, ...words], env }, args) {
  return spawnSync(node, [...words, HALPROF, ...args], { env, encoding: 'utf8', timeout: 120_000 });
}

test(
  'sessions in this process count, trace and do neither, on a stream that is older than they',
  { skip },
  async () => {
    const files = ['counted', 'plain', 'traced', 'sampled'].map((name) => scratchPath(name));
    const results = await onGpu(
      withAqlprofile(),
      async ({ openDevice, openGpu, fileSink, module, files }) => {
        const device = await openDevice({ intercept: true });
        const gpu = openGpu();
        const [stream, kernel] = [gpu.createStream(), gpu.loadModule(module).kernel('timed_wait')];
        const launch = () => {
          for (let blocks = 1; blocks <= 6; blocks++) {
            const args = BigUint64Array.of(1000n);
            stream.launch(
              gpu.prepareLaunch({ kernel, grid: [blocks, 1, 1], block: [64, 1, 1], args }),
            );
          }
        };
        launch();
        stream.synchronize();
        const counterSets = [
          { name: 'a', counters: ['SQ_WAVES'] },
          { counters: ['sq_waves', 'SQ:26'] },
        ];
        const sessions = [
          { families: ['counters'], counterSets, filter: { function: 'timed_*' } },
          { families: ['dispatch-events'] },
          { families: ['executable-traces'], filter: { function: 'timed_wait' } },
          { families: ['counters'], counterSets: [counterSets[0]], counterMode: 'interval' },
        ];
        const results = [];
        for (const [i, options] of sessions.entries()) {
          const session = await device.beginProfiling({ ...options, sink: fileSink(files[i]) });
          launch(); // The end waits for these, and for their samples.
          results.push(await session.end({ timeoutMs: 30_000 }));
        }
        return results;
      },
      { files },
    );
    assert.deepEqual(
      results.flatMap(({ problems }) => problems),
      [],
    );
    const rows = await assertExactWaves(files[0]);
    assert.deepEqual(
      rows.map((row) => row['SQ:26']),
      ['', '52', '', '104', '', '156'],
    );
    const [plain, traced, sampled] = await Promise.all(
      files.slice(1).map((file) => summaryOf(file)),
    );
    assert.deepEqual([plain.collection, plain.records.counters], [null, undefined]);
    assert.deepEqual([traced.collection.traces, traced.records['executable-code-objects']], [6, 1]);
    assert.equal(sampled.counters[0].total, 21);
  },
);

async function refusalIn(machine, counters) {
  return onGpu(
    machine,
    async ({ assert, openDevice, memorySink, counters }) => {
      const device = await openDevice({ intercept: true });
      const sink = { begin: assert.fail, write: assert.fail, end: assert.fail };
      const refusals = [];
      for (const name of counters) {
        const options = { families: ['counters'], counterSets: [{ counters: [name] }], sink };
        const { code, message } = await device.beginProfiling(options).then(assert.fail, (e) => e);
        refusals.push(`${code} ${message}`);
      }
      await (await device.beginProfiling({ lightweight: true, sink: memorySink() })).end();
      return refusals;
    },
    { counters },
  );
}

test(
  'a begin in this process fails with the remedy, and leaves the device usable',
  { skip },
  async () => {
    const [absent] = await refusalIn(hipMachine('7.2'), ['SQ_WAVES']);
    assert.match(absent, /^FAILED_PRECONDITION .*was not found.*install hsa-amd-aqlprofile/);
    const [unknown] = await refusalIn(withAqlprofile({ gfxTarget: 'gfx803' }), ['SQ_WAVES']);
    assert.match(unknown, /^FAILED_PRECONDITION .*does not know gfx803: install/);
    const names = ['SQ_WAEVS', 'matrix_busy', 'TCC:17'];
    const [misspelt, lacked, block] = await refusalIn(
      withAqlprofile({ gfxTarget: 'gfx1100' }),
      names,
    );
    assert.match(misspelt, /^INVALID_ARGUMENT .*did you mean SQ_WAVES\?/);
    assert.match(lacked, /^INVALID_ARGUMENT gfx1100 cannot count matrix_busy/);
    assert.match(block, /^INVALID_ARGUMENT .*gfx1100 has no counter block TCC/);
  },
);

for (const [what, machine, gfxTarget, reason] of [
  ['without aqlprofile', virtualGpu, 'gfx90a', /was not found.*install hsa-amd-aqlprofile/],
  ['on a GPU that aqlprofile does not know', countingGpu, 'gfx803', /does not know gfx803/],
]) {
  test(
    `a recorded program runs on ${what}, and its capture says why it has no counters`,
    { skip },
    async () => {
      const flags = ['--counters', 'SQ_WAVES', '--trace-kernel', '*'];
      const { status, stdout, file } = record(scene('alternating', gfxTarget), {
        flags,
        env: machine({ gfxTarget }).env,
      });
      assert.deepEqual([status, stdout], [0, 'done\n']);
      const summary = await summaryOf(file);
      assert.deepEqual(codesOf(summary), ['COUNTERS_UNAVAILABLE', 'COUNTERS_MISSING']);
      assert.match(summary.problems[0].message, reason);
      const { unsampledDispatches, timingDisturbed } = summary.collection;
      assert.deepEqual(
        [summary.dispatches.recorded, unsampledDispatches, timingDisturbed],
        [24, 24, false],
      );
    },
  );
}

test('cooperative launches run, and are counted as lacking a sample', { skip }, async () => {
  const options = {
    flags: ['--counters', 'SQ_WAVES', '--filter', 'cooperating'],
    env: countingGpu().env,
  };
  const { status, file } = record([rocm('7.2').program('hip_cooperative')], options);
  const { problems, collection } = await summaryOf(file);
  assert.deepEqual([status, collection.unsampledDispatches], [0, 3]);
  assert.match(problems[0].message, /a queue is for cooperative launches/);
});

test('recordProgram counts on the one GPU that its filter selects', { skip }, async () => {
  const [gpu, file] = [countingGpu({ gpus: 2 }), scratchPath()];
  const command = [rocm('7.2').program('hsa_stress'), codeObject(), 'gpus=2', 'dispatches=10'];
  const options = {
    command,
    counterSets: [{ counters: ['SQ_WAVES'] }],
    filter: { device: 1 },
    stdio: 'ignore',
  };
  const script = `import { recordProgram, fileSink } from 'halprof';
    await recordProgram({ ...${JSON.stringify(options)}, sink: fileSink(${JSON.stringify(file)}) });`;
  assert.equal((await startScript(script, { env: gpu.env }).ended).stderr, '');
  assert.deepEqual(
    (await assertExactWaves(file)).map(({ device }) => device),
    Array(10).fill('1'),
  );
  const busy = (index) => gpu.readLog('pm4').filter((line) => line.gpu === index).length;
  assert.equal(busy(1) - busy(0), 3 * 10);
});

test('doctor says whether counters can be had', { skip }, () => {
  const about = (machine) =>
    JSON.parse(runHalprof(machine, ['doctor', '--json']).stdout).findings.filter(
      ({ topic }) => topic === 'counters',
    );
  const [absent] = about(hipMachine('7.2'));
  assert.deepEqual(
    [absent.level, absent.remedy.slice(0, 26)],
    ['warning', 'install hsa-amd-aqlprofile'],
  );
  assert.match(about(withAqlprofile({ gfxTarget: 'gfx803' }))[0].message, /does not know gfx803$/);
  const [known, power] = about(withAqlprofile({ gfxTarget: 'gfx1100' }));
  assert.deepEqual([known.level, power.level], ['ok', 'warning']);
  assert.match(power.remedy, /stable_std/);
});

test(
  'replay counts every set from the same inputs, after its timed launches',
  { skip },
  async () => {
    const lines = [
      'kernel increment_words',
      'launch 4 1 1 64 1 1 0',
      'alloc x 0x1000 1024',
      'pointer 0 x 0',
    ];
    const folder = fixtureOf(lines, packed(0x1000, 256), { x: new Uint32Array(256) });
    const machine = withAqlprofile();
    const args = ['replay', folder, '--module', codeObject(), '--counters', 'all'];
    const both = [
      '--candidate',
      codeObject(),
      '--candidate-grid',
      '8,1,1',
      '--pairs',
      '2',
      '--json',
    ];
    const { status, stdout, stderr } = runHalprof(machine, [...args, ...both]);
    assert.equal(status, 0, stderr);
    const { counters, outputsMatch } = validReplay(JSON.parse(stdout));
    const valuesOf = (role, ...names) =>
      names.map((name) => counters[role].counters.find((c) => c.name === name).value);
    assert.deepEqual(valuesOf('control', 'SQ_WAVES', 'TCC_HIT', 'TCC_EA_RDREQ'), [
      4,
      4 * 17,
      4 * 38,
    ]);
    assert.deepEqual(valuesOf('candidate', 'SQ_WAVES', 'TCC_HIT', 'TCC_EA_RDREQ'), [
      8,
      8 * 17,
      8 * 38,
    ]);
    assert.deepEqual([outputsMatch, counters.control.verdict.bound], [true, 'too-small']);
    // Each counted launch has its input written afresh just before it.
    const log = machine
      .readLog()
      .filter(({ type, symbol }) => type === 'copy' || type === 'blit' || symbol);
    const counted = log.filter(
      ({ queue, symbol }) =>
        symbol === 'increment_words' && queue !== log.find((l) => l.symbol === symbol).queue,
    );
    assert.ok(counted.length >= 4);
    for (const line of counted)
      assert.notEqual(log[log.indexOf(line) - 1].symbol, 'increment_words');
    assert.match(runHalprof(machine, args).stdout, /The kernel is too small.*\n +4 +SQ_WAVES\n/s);
  },
);

test('the hardware check of wave counts passes on the virtual GPU', { skip }, async () => {
  const script = `import { COUNTER_CHECKS } from './test/hardware/counter-checks.js';
    const command = (name, ...args) => [...${JSON.stringify(scene('').slice(0, 2))}, ...args];
    for (const check of Object.values(COUNTER_CHECKS)) console.log(await check(command));`;
  const { stdout, stderr } = await startScript(script, { env: countingGpu().env }).ended;
  assert.match(stdout, /^\d+ dispatches\n\d+ waves in \d+ intervals\n\d+ bytes/, stderr);
});

test('flags that cannot work are refused before the program starts', () => {
  for (const [flags, message] of [
    ['--counters SQ_WAVS', /unknown counter 'SQ_WAVS': did you mean SQ_WAVES\?/],
    ['--counters nonsense', /unknown counter 'nonsense'\. `halprof counters` lists them/],
    ['--counters ,', /needs names/],
    ['--counters SQ:x', /BLOCK:EVENT/],
    ['--counters SQ:512', /0 to 511/],
    ['--counters GRMB:1', /did you mean GRBM/],
    ['--counter-mode interval', /needs --counters/],
    ['--families counters', /needs --counters/],
    ['--families executable-traces', /needs --trace-kernel/],
    ['--counters SQ_WAVES --counter-mode interval --trace-kernel k', /cannot go with/],
  ]) {
    const { status, stdout, stderr } = halprof([
      'record',
      ...flags.split(' '),
      '--',
      'echo',
      'ran',
    ]);
    assert.deepEqual([status, stdout], [2, '']);
    assert.match(stderr, message);
  }
});
