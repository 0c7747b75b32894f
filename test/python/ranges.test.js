// The recording half of the Python package. scenarios.py and models.py say what they expect.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { pythonPrefix, root, run } from '../../scripts/tools.js';
import { scratchFolder } from '../record/programs.js';
import { newestPythonPrefix, oldestPythonPrefix, pytorchPrefix } from '../support/environments.js';
import { assertProbes, recorded, succeed, withPackage } from '../support/python.js';
import { csvRowsOf, summaryOf } from '../support/reading.js';
import { requirement } from '../support/requirements.js';
import { CXX } from '../support/rocm-build.js';
import { codeObject, rocm, virtualGpu } from '../support/rocm.js';

const here = (name) => path.join(import.meta.dirname, name);
const { value: prefixes, skip } = requirement(() => ({
  3.12: pythonPrefix(),
  3.8: oldestPythonPrefix(),
  '3.14, free-threaded': newestPythonPrefix(),
}));
const python = `${prefixes?.[3.12]}/bin/python`;
const torch = requirement(() => `${pytorchPrefix()}/bin/python`);

const SCENARIOS = 'nesting,with_native_ranges,decorators,other_contexts,interleaving';
const hip = () => [`${rocm('6.3.3').libDir}/libamdhip64.so`, codeObject()];
const onGpu = () => ({ env: withPackage(virtualGpu({ log: false }).env) });
const ONE_LINE = /^halprof: wrote .*complete\n$/;

for (const [version, prefix] of Object.entries(prefixes ?? {})) {
  describe(`Python ${version}`, () => {
    const scenarios = [`${prefix}/bin/python`, here('scenarios.py')];
    // This allocator shows a use after free. With it, Python 3.8 itself crashes after a fork.
    const checked = ['env', 'PYTHONMALLOC=debug', ...scenarios];

    test("hal/python/abi.h agrees with this Python's headers", () => {
      const [headers] = fs.readdirSync(`${prefix}/include`).filter((name) => /^python3/.test(name));
      const includes = [`-I${root}/hal`, `-I${prefix}/include/${headers}`];
      run(CXX, ['-std=c++17', '-fsyntax-only', ...includes, here('abi.cc')]);
    });

    test("kernels and marks are in their own thread's or task's ranges", async () => {
      const result = recorded([...checked, SCENARIOS, ...hip()], onGpu());
      assert.match(result.stderr, ONE_LINE);
      const ranges = await assertProbes(result, { kernels: true });
      assert.ok(ranges.length > 500);
      const steps = ranges.filter(({ role }) => role === 'step').map(({ name }) => name);
      assert.deepEqual(steps, ['step', 'static']);
    });

    test('forked and spawned children record their own ranges', async () => {
      const ranges = await assertProbes(recorded([...scenarios, 'forking']));
      const named = (name) => ranges.filter((range) => range.name === name);
      assert.equal(named('parent').length, 1);
      assert.ok(BigInt(named('parent')[0].end_ns) > BigInt(named('child')[0].end_ns));
      assert.equal(new Set(ranges.map(({ pid }) => pid)).size, 4);
    });

    test('it exits cleanly with 200,000 ranges open and a daemon thread in one', () => {
      assert.match(recorded([...checked, 'never_left']).stderr, ONE_LINE);
    });
  });
}

test('with no recorder, programs run alike and load none of it', { skip }, () => {
  const { stderr } = succeed([python, here('scenarios.py'), `forking,${SCENARIOS}`]);
  assert.equal(stderr, '');
  const source = `
import sys, halprof
print(halprof.start(), halprof.stop(), halprof.dump(), halprof.range("a")(len) is len)
print(sorted({"ctypes", "json", "subprocess", "logging", "torch"} & set(sys.modules)))`;
  assert.equal(succeed([python, '-c', source]).stdout, 'False False False True\n[]\n');
});

test('misuse raises the same errors with and without a recorder', { skip }, () => {
  const source = `
import halprof
halprof.mark("ran")
for function, argument in [(halprof.range, 7), (halprof.step, None), (halprof.mark, b"a"), (halprof.dump, -1)]:
    try: function(argument)
    except Exception as error: print(repr(error))`;
  const expected = [
    `TypeError("a range's name must be a str, not 7")`,
    `TypeError("a range's name must be a str, not None")`,
    `TypeError("a mark's name must be a str, not b'a'")`,
    "ValueError('timeout must be a positive number of seconds, not -1')\n",
  ].join('\n');
  for (const start of [succeed, recorded])
    assert.equal(start([python, '-c', source]).stdout, expected);
});

test('decorating what is no function leaves it whole, and says so', { skip }, () => {
  const source = `
import functools, halprof
for thing in [dict, property(len), functools.lru_cache(len)]:
    assert halprof.range("a")(thing) is thing
for function in [len, functools.partial(len), "".join]:
    assert halprof.range("a")(function)("ab") == function("ab")`;
  const { stderr } = recorded([python, '-c', source]);
  const kinds = stderr.match(/(?<=^halprof makes no range of a )\w+/gm);
  assert.deepEqual(kinds, ['class', 'property', '_lru_cache_wrapper']);
});

test('libraries that do not load are reported, and the program runs', { skip }, () => {
  const env = {
    ...withPackage(),
    HALPROF_ENDPOINT: '/nonexistent/socket',
    HSA_TOOLS_LIB: 'other.so "/no such/libhalprof.so"',
  };
  const { stderr } = succeed([python, here('scenarios.py'), 'nesting'], { env });
  assert.match(
    stderr,
    /^halprof records no Python ranges in this process: \/no such\/libhalprof.so: .*\n$/,
  );
});

test('so is a Python that was built without ctypes', { skip }, () => {
  const source = `
import sys
sys.modules["_ctypes"] = None
import halprof
with halprof.step(): print(halprof.dump())`;
  const { stdout, stderr } = recorded([python, '-c', source], { flags: [] });
  assert.equal(stdout, 'False\n');
  assert.match(stderr, /^halprof records no Python ranges in this process: .*_ctypes/);
});

const namesIn = async (file) =>
  (await csvRowsOf(file, { table: 'ranges' })).map(({ range_path }) => range_path).sort();

test('start and stop cut captures, whatever ranges are open', { skip }, async () => {
  const source = `
import halprof
with halprof.range("before"):
    print(halprof.start())
    with halprof.range("first"): pass
print(halprof.dump())
with halprof.range("across"):
    print(halprof.stop())
    with halprof.range("between"): pass
    print(halprof.start(timeout=float("inf")))
    with halprof.range("second"): pass`;
  const flags = ['--paused', '--listen', 'socket'];
  const { file, stdout, stderr } = recorded([python, '-c', source], {
    flags,
    cwd: scratchFolder(),
  });
  assert.equal(stdout, 'True\nFalse\nTrue\nTrue\n');
  assert.match(stderr, /^halprof\.dump\(\) failed: .*flight/m);
  assert.deepEqual(await namesIn(file), ['across', 'first']);
  assert.deepEqual(await namesIn(file.replace(/\.halprof$/, '-2$&')), ['second']);
});

test('dump writes the flight recorder, up to the call', { skip }, async () => {
  const source = `
import halprof
for _ in range(20):
    with halprof.step("decode"): pass
print(halprof.dump())
halprof.mark("later")`;
  const { file, stdout } = recorded([python, '-c', source], { flags: ['--flight-recorder', '4'] });
  assert.equal(stdout, 'True\n');
  assert.deepEqual(await namesIn(file), Array(20).fill('decode'));
  const { steps } = await summaryOf(file);
  assert.deepEqual([steps.name, steps.count], ['decode', 20]);
});

test("uvloop's tasks keep their ranges too", { skip: torch.skip }, async () => {
  const command = [torch.value, here('scenarios.py'), 'interleaving_in_uvloop', ...hip()];
  await assertProbes(recorded(command, onGpu()), { kernels: true });
});

test(
  'annotate makes a range of each module, and changes nothing else',
  { skip: torch.skip },
  async () => {
    const ranges = await assertProbes(recorded([torch.value, here('models.py')]));
    const paths = ranges.map(({ range_path }) => range_path);
    for (const path of ['TransformerEncoderLayer', 'Sequential/0', 'Sequential/1'])
      assert.ok(paths.includes(path), path);
  },
);
