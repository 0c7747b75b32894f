// The ways by which a program reaches HIP, other tracers, and what a summary says if calls are unseen.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { describe, test } from 'node:test';
import { run } from '../../scripts/tools.js';
import { halprof } from '../support/reading.js';
import { requirement } from '../support/requirements.js';
import { CXX } from '../support/rocm-build.js';
import { codeObject, rocm } from '../support/rocm.js';
import { scratchPath } from '../support/scratch.js';
import { recordScene, sceneProgram } from './scenes.js';

const here = (name) => `${import.meta.dirname}/${name}`;
const NO_PRELOAD = { flags: ['--no-preload'] };

/** The command line that opens plugin.cc. */
const pluginProgram = (version) =>
  requirement(() => [
    rocm(version).program(here('plugin_host.cc')),
    codeObject(),
    `plugin=${rocm(version).program(here('plugin.cc'), { flags: ['-shared', '-fPIC'] })}`,
  ]);

/** The options for a program that has loaded a library of PyTorch's tracer's name. */
function withTracerLibrary() {
  const library = scratchPath('libroctracer64.so');
  run(CXX, ['-shared', '-x', 'c', '-', '-o', library], { input: '' });
  return { gpu: { preload: [library] } };
}

const outcomeOf = ({ calls, dispatches, problems, summary }) => ({
  kernels: dispatches.length,
  linked: calls.flatMap((call) => call.dispatches).length,
  codes: [...problems, ...summary.notes.map(({ code }) => code)],
});

describe('HIP that arrives by dlopen', { concurrency: 2 }, () => {
  const [oldest, newest] = ['5.2.3', '7.2'].map(pluginProgram);
  const seen = { kernels: 3, linked: 3, codes: [] };
  const unseen = { kernels: 3, linked: 0, codes: ['NO_CALLS'] };

  for (const [title, { value, skip }, words, options, expected] of [
    ['is seen on 5.2', oldest, [], () => ({}), seen],
    ['is seen beside a tracer', newest, [], withTracerLibrary, seen],
    ['is seen through hipGetProcAddress', newest, ['route=proc-address'], withTracerLibrary, seen],
    ['is seen with RTLD_DEEPBIND', newest, ['deep=1'], () => ({}), seen],
    ["leaves a tracer's slot alone", newest, ['deep=1'], withTracerLibrary, unseen],
  ]) {
    test(title, { skip }, async () => {
      assert.deepEqual(outcomeOf(await recordScene([...value, ...words], options())), expected);
    });
  }

  test('is said to be unseen on 5.2 with --no-preload', { skip: oldest.skip }, async () => {
    const scene = await recordScene(oldest.value, NO_PRELOAD);
    assert.deepEqual(outcomeOf(scene), unseen);
    assert.match(halprof(['summary', scene.file]).stdout, /No HIP calls were recorded/);
  });

  test('is said to be unlinked if a thread of its own submits', { skip: oldest.skip }, async () => {
    const scene = await recordScene(oldest.value, { env: { AMD_DIRECT_DISPATCH: '0' } });
    assert.deepEqual(outcomeOf(scene), { ...unseen, codes: ['UNLINKED_KERNELS'] });
    assert.match(scene.summary.notes[0].message, /^3 of 3 kernels/);
  });
});

const tracing = sceneProgram('6.4');

describe('a tracer that registers itself', { skip: tracing.skip, concurrency: 2 }, () => {
  for (const [when, options, traced, linked, codes] of [
    ['before', {}, 7, 7, []],
    ['after', {}, 4, 7, []],
    ['before', NO_PRELOAD, 7, 0, ['NO_CALLS']],
    ['after', NO_PRELOAD, 4, 3, ['CALLS_LOST', 'UNLINKED_KERNELS']],
  ]) {
    test(`${when} HIP starts gets its calls, with [${options.flags ?? ''}]`, async () => {
      const scene = await recordScene([...tracing.value, 'scene=tracer', `when=${when}`], options);
      assert.deepEqual(scene.printed, [{ traced }]);
      assert.deepEqual(outcomeOf(scene), { kernels: 7, linked, codes });
    });
  }
});

const hsa = requirement(() => [rocm('7.2').program(here('hsa_copies.cc')), codeObject()]);

test("HSA's synchronous copies are calls, and count as copies", { skip: hsa.skip }, async () => {
  const { calls, summary } = await recordScene(hsa.value);
  assert.deepEqual(
    calls.map(({ name, bytes, direction }) => [name, bytes, direction]),
    [
      ['hsa_memory_copy', 4096n, 'host-to-device'],
      ['hsa_memory_copy', 2048n, 'device-to-host'],
      ['hsa_amd_memory_fill', 4096n, 'none'],
    ],
  );
  assert.deepEqual(summary.copies.map((row) => [row.direction, row.count, row.bytes]).sort(), [
    ['device-to-host', 1, 2048],
    ['host-to-device', 1, 4096],
  ]);
});

test('a build is known by its bytes, in any process', { skip: hsa.skip }, async () => {
  const rebuilt = scratchPath('rebuilt.hsaco');
  const code = fs.readFileSync(codeObject());
  code.write('C', code.indexOf('clang version'));
  fs.writeFileSync(rebuilt, code);
  // HSA's program has the runtime read a file, and HIP gives it memory.
  const [host, , plugin] = pluginProgram('7.2').value;
  const script = '"$0" "$1" && "$2" "$1" "$3" && "$2" "$4" "$3"';
  const { summary } = await recordScene(['sh', '-c', script, ...hsa.value, host, plugin, rebuilt]);
  const { builds } = summary.kernels.find(({ name }) => name === 'timed_wait');
  assert.deepEqual(builds.map(({ count }) => count).sort(), [3, 4]);
  for (const { hash } of builds) assert.match(hash, /^[0-9a-f]{32}$/);
});
