// `halprof replay` through AMD's HIP, held against the virtual GPU's log.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { fixtureOf, packed, wordsIn } from '../support/fixtures.js';
import { hipMachine } from '../support/hip.js';
import { halprof, HALPROF } from '../support/reading.js';
import { requirement } from '../support/requirements.js';
import {
  BARRIER_TIMED_VERSIONS,
  codeObject,
  rocm,
  pastEventRace,
  ROCM_VERSIONS,
  virtualGpu,
} from '../support/rocm.js';
import { validReplay } from '../support/schemas.js';
import { scratchPath } from '../support/scratch.js';

const { value: [PLAIN, PREPARED] = [], skip } = requirement(() => {
  ROCM_VERSIONS.forEach((version) => rocm(version));
  return [codeObject(), codeObject(path.join(import.meta.dirname, 'prepared.hip'))];
});

const WORDS = Uint32Array.from(new Uint32Array(new Float32Array(260).fill(1).buffer));
/** `x += 1` on 256 words, from the fifth on. */
const incrementing = (blocks = 4) =>
  fixtureOf(
    [
      'kernel increment_words',
      `launch ${blocks} 1 1 64 1 1 0`,
      'alloc x 0x1000 1040',
      'alloc unused 0x9000 5',
      'pointer 0 x 16',
    ],
    packed(0x1010, 256),
    { x: WORDS, unused: 'hello' },
  );
const added = (folder) => [...wordsIn(`${folder}/alloc-x.bin`)].map((word, i) => word - WORDS[i]);
const runs = (...lengths) => lengths.flatMap(([length, value]) => Array(length).fill(value));

function replayOn(version, folder, flags, options) {
  const gpu = hipMachine(version, options);
  const [node, ...args] = [...gpu.node, HALPROF, 'replay', folder, '--json', ...flags.map(String)];
  const settings = { env: gpu.env, timeout: 120_000, encoding: 'utf8' };
  const { status, stdout, stderr } = spawnSync(node, args, settings);
  const ran = gpu.readLog('dispatch').filter(({ symbol }) => !symbol.startsWith('__amd'));
  return { status, stderr, ran, result: stdout && validReplay(JSON.parse(stdout)) };
}

for (const version of ROCM_VERSIONS) {
  describe(`HIP ${version}`, { skip }, () => {
    test('relocates pointers, runs the prep kernel once, and writes the allocations', () => {
      const out = scratchPath('out');
      const flags = ['--module', PREPARED, '--prep-blocks', 1, '--output-dir', out, '--device', 1];
      const { status, stderr, ran, result } = replayOn(version, incrementing(), flags, { gpus: 2 });
      assert.equal(status, 0, stderr);
      assert.deepEqual(
        ran.map(({ symbol, gpu, grid, workgroup }) => [symbol, gpu, grid[0], workgroup[0]]),
        [
          ['increment_words_prep', 1, 128, 128],
          ['increment_words', 1, 256, 64],
        ],
      );
      assert.deepEqual(added(out), runs([4, 0], [128, 2], [128, 1]));
      assert.equal(fs.readFileSync(`${out}/alloc-unused.bin`, 'utf8'), 'hello');
      assert.deepEqual([result.control.prepared, result.ratio, result.verdict], [true, null, null]);
      assert.equal(/upper bounds/.test(stderr), BARRIER_TIMED_VERSIONS.includes(version));
    });

    test('alternates the order, and every pass of an in-place kernel has the same inputs', async () => {
      let out;
      const replay = () =>
        replayOn(version, incrementing(), [
          ...['--module', PLAIN, '--candidate', PLAIN, '--timing', 'events'],
          ...['--output-dir', (out = scratchPath('out'))],
          ...['--candidate-grid', '2,1,1', '--candidate-block', '128,1,1'],
          ...['--pairs', 4, '--launches', 2, '--warmup', 2],
        ]);
      const isSpoilt = ({ result }) => result?.invalid > 0;
      const { status, stderr, ran, result } = await pastEventRace(version, replay, isSpoilt);
      assert.equal(status, 0, stderr);
      const order = ran.map(({ workgroup }) => (workgroup[0] === 64 ? 'A' : 'B')).join('');
      assert.equal(order, `ABAABB${'AABBBBAA'.repeat(3)}AB`);
      assert.deepEqual(added(out), runs([4, 0], [256, 1]));
      assert.deepEqual(added(`${out}/candidate`), added(out));
      const { outputsMatch, control, candidate, pairs, invalid } = result;
      assert.deepEqual(
        [outputsMatch, control.repeatable, candidate.repeatable],
        [true, true, true],
      );
      assert.deepEqual([pairs, invalid], [4, 0]);
      assert.ok(control.medianNs >= 2000);
    });
  });
}

describe('comparisons', { skip }, () => {
  const compare = (folder, candidate, ...flags) =>
    replayOn('6.3.3', folder, [
      '--module',
      PLAIN,
      '--candidate',
      candidate,
      '--pairs',
      12,
      ...flags,
    ]);

  test('dispatch timing finds a planted 3%, and calls A against A the same', () => {
    // A kernel lasts 2,000 ns, and 2 more for each of these blocks.
    const folder = incrementing(49_000);
    for (const [blocks, ratio, verdict] of [
      [49_000, 1, 'same'],
      [50_500, 1.03, 'slower'],
      [47_500, 0.97, 'faster'],
    ]) {
      const { status, stderr, result } = compare(
        folder,
        PLAIN,
        '--candidate-grid',
        `${blocks},1,1`,
      );
      assert.deepEqual([status, result.verdict, result.timing], [0, verdict, 'dispatch'], stderr);
      assert.ok(Math.abs(result.ratio - ratio) < 0.001, `${result.ratio}`);
      assert.ok(Math.abs(result.control.medianNs - 100_000) < 100, `${result.control.medianNs}`);
    }
  });

  test('outputs that differ give status 1, unless they are within the tolerance', () => {
    // The candidate's prep kernel moves 128 floats by one unit in the last place.
    const exact = compare(incrementing(), PREPARED);
    assert.deepEqual([exact.status, exact.result.outputsMatch], [1, false]);
    assert.deepEqual(exact.result.mismatches, [{ alloc: 'x', firstOffset: 16, count: 128 }]);
    assert.equal(exact.ran.filter(({ symbol }) => symbol.endsWith('_prep')).length, 1);
    assert.equal(compare(incrementing(), PREPARED, '--tolerance', '1e-6').status, 0);
    const args = ['replay', incrementing(), '--module', PLAIN, '--candidate', PREPARED];
    const { status, stdout } = halprof([...args, '--pairs=8', '--tolerance=1e-8'], {
      env: hipMachine('6.3.3').env,
    });
    assert.equal(status, 1);
    assert.match(stdout, /Ratio .* from 8 pairs[^]*MISMATCH in alloc x: 128 elements/);
  });
});

describe('refusals', { skip }, () => {
  const refused = ({ status, stderr }, cause) => {
    assert.equal(status, 2, stderr);
    assert.match(stderr, cause);
  };

  test('an allocation over half of device memory', () => {
    const size = 8 * 2 ** 30 + 1;
    const lines = ['kernel increment_words', 'launch 1 1 1 64 1 1 0', `alloc 0 0 ${size}`];
    const folder = fixtureOf(lines, packed(0, 0), { 0: '' });
    fs.truncateSync(`${folder}/alloc-0.bin`, size);
    const outcome = replayOn('6.3.3', folder, ['--module', PLAIN]);
    refused(outcome, /manifest\.txt:3: .*over half of device memory/);
  });

  test('a module that is cut short, is not one, or lacks the kernel', () => {
    const [cut, text] = [scratchPath('cut.hsaco'), scratchPath('text.hsaco')];
    fs.writeFileSync(cut, fs.readFileSync(PLAIN).subarray(0, 3000));
    fs.writeFileSync(text, 'this is source code, and not a code object at all');
    for (const file of [cut, text]) {
      refused(replayOn('6.3.3', incrementing(), ['--module', file]), /cannot load .*\.hsaco/);
    }
    const other = fixtureOf(['kernel absent', 'launch 1 1 1 1 1 1 0'], packed(0));
    refused(replayOn('6.3.3', other, ['--module', PLAIN]), /has no kernel named absent/);
  });

  test('no GPU, or no such device', () => {
    const flags = ['--module', PLAIN];
    refused(replayOn('6.3.3', incrementing(), flags, { fault: 'no-kfd' }), /found no usable GPU/);
    refused(replayOn('6.3.3', incrementing(), [...flags, '--device', 1]), /there is no device 1/);
  });

  test('a HIP that needs a newer libstdc++ than Node has names the remedy', (t) => {
    const folder = scratchPath('lib');
    fs.mkdirSync(folder);
    const { libDir } = rocm('6.3.3');
    for (const name of fs.readdirSync(libDir).filter((name) => !name.startsWith('libstdc++'))) {
      fs.symlinkSync(path.join(libDir, name), path.join(folder, name));
    }
    const env = { ...virtualGpu().env, LD_LIBRARY_PATH: folder };
    const outcome = halprof(['replay', incrementing(), '--module', PLAIN], { env });
    if (outcome.status === 0) return t.skip("this system's libstdc++ is new enough");
    refused(outcome, /does not load: .*libstdc\+\+\.so\.6 that came with it in LD_PRELOAD/);
  });
});
