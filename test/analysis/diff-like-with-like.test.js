import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { gpuSession } from '../support/gpu-session.js';
import { CHANGES, failuresIn, PROGRAMS } from '../support/noisy-runs.js';
import { diffOf, halprof } from '../support/reading.js';
import { LATENCY_NS, LAUNCH_NS, ScriptedProgram, WAKE_NS } from '../support/scripted-program.js';

const LIMIT = { failAbove: 5 };

/** `play(program, step)` is one step, which ends with a wait. With `name: null` it is in no range. */
function loop(steps, play, { name = 'decode', first = () => {} } = {}) {
  const program = new ScriptedProgram();
  first(program);
  for (let step = 0; step < steps; step++) {
    const body = () => {
      play(program, step);
      program.wait();
    };
    if (name) program.range(name, body);
    else body();
  }
  return program.end();
}

/** A step of these launches, each `[name, microseconds, grid]`. */
const launching =
  (...launches) =>
  (program) =>
    launches.forEach(([name, us, grid]) => program.launch(name, 1000 * us, { grid }));

const token = (scale = 1) => launching(['matmul', 600 * scale, 8], ['sample', 400 * scale, 1]);
const grids = ({ shapes }) =>
  shapes.map((s) => [s.before?.grid?.[0], s.after?.grid?.[0], s.changePercent]);
const codes = ({ notes }) => notes.map(({ code }) => code);
const textOf = (before, after, ...flags) =>
  halprof(['diff', before.write(), after.write(), ...flags]).stdout;

describe('steps', () => {
  for (const name of ['decode', null]) {
    test(`the length of a run makes no difference, ${name ? 'with' : 'without'} ranges`, async () => {
      const run = (steps, scale) => loop(steps, token(scale), { name });
      const longer = await diffOf(run(20), run(30), LIMIT);
      assert.deepEqual(longer.check.failures, []);
      const [{ beforeNs, afterNs, compared, changePercent }] = longer.totals;
      assert.deepEqual([beforeNs, afterNs, changePercent], [20e6, 30e6, 0]);
      assert.deepEqual(compared, { beforeNs: 1e6, afterNs: 1e6 });
      const slower = await diffOf(run(30), run(20, 1.15), LIMIT);
      assert.equal(slower.totals[0].changePercent, 15);
      assert.match(slower.check.failures.join(), /^total dispatch time.* per step,the median step/);
      const named = await diffOf(run(20), run(30), { ...LIMIT, name: 'sample' });
      assert.deepEqual([named.check.failures, named.totals[0].compared.afterNs], [[], 400_000]);
    });
  }

  test('one more launch in each step fails, though the run is shorter', async () => {
    const twice = launching(['matmul', 600, 8], ['matmul', 600, 8], ['sample', 400, 1]);
    for (const name of ['decode', null]) {
      const diff = await diffOf(loop(40, token(), { name }), loop(20, twice, { name }), LIMIT);
      assert.deepEqual([diff.totals[0].changePercent, diff.check.passed], [60, false]);
    }
  });

  test('warm-up is left out, and stays in the released figures', async () => {
    const run = (tuningNs) =>
      loop(21, (program, step) => {
        for (let i = 0; step === 0 && i < 50; i++) {
          program.launch('matmul', tuningNs, { grid: 8, loadNs: 1e5 });
          program.launch('candidate', tuningNs);
        }
        token()(program);
      });
    const diff = await diffOf(run(1e6), run(5e6), { failAbove: 0 });
    assert.deepEqual([diff.check.failures, codes(diff)], [[], ['LONG_WARM_UP']]);
    assert.deepEqual(diff.steps.after, {
      name: 'decode',
      basis: 'range',
      count: 21,
      warmUp: 1,
      compared: 20,
    });
    assert.deepEqual(
      diff.kernels.map((k) => [k.name, k.after.count, k.after.p50Ns, k.changePercent, k.checked]),
      [
        ['matmul', 71, 5e6, 0, true],
        ['sample', 21, 400_000, 0, true],
        ['candidate', 50, 5e6, null, false],
      ],
    );
  });

  test("the empty step that PyTorch's profiler opens as it stops is left out", async () => {
    const run = (steps) => {
      const program = new ScriptedProgram();
      for (let step = 0; step <= steps; step++) {
        program.range(`ProfilerStep#${step}`, () => {
          if (step < steps) token()(program);
          program.wait();
        });
      }
      return program.end();
    };
    const { steps, totals } = await diffOf(run(3), run(10));
    assert.deepEqual([steps.before.count, steps.before.compared], [4, 3]);
    assert.deepEqual([totals[0].changePercent, steps.latency.mean.changePercent], [0, 0]);
  });

  test('the kernels, calls and idle causes of a change add up to it', async () => {
    const before = loop(25, token());
    const after = loop(30, (program) => {
      program.range('tokenize', () => program.work(70_000));
      program.call('hipMalloc', 'allocate', 200_000, { site: 'grow' });
      launching(['matmul', 650, 8], ['sample', 400, 1])(program);
    });
    const { p50, mean, parts } = (await diffOf(before, after)).steps.latency;
    const usualNs = LAUNCH_NS + LATENCY_NS + 1e6 + WAKE_NS;
    for (const { beforeNs, afterNs } of [p50, mean]) {
      assert.deepEqual([beforeNs, afterNs], [usualNs, usualNs + 320_000]);
    }
    assert.deepEqual(
      parts.flatMap((p) =>
        p.afterNs === p.beforeNs ? [] : [[p.kind, p.name, p.site, p.intervalNs]],
      ),
      [
        ['call', 'hipMalloc', 'grow()', [200_000, 200_000]],
        ['idle', '(host, in tokenize)', null, [70_000, 70_000]],
        ['kernel', 'matmul', null, [50_000, 50_000]],
      ],
    );
    assert.match(
      textOf(before, after),
      /0 ns +200 µs +\+200 µs +slower +call +hipMalloc from grow/,
    );
  });

  test('kernels that no longer overlap fail the latency alone, and are named as the cause', async () => {
    const run = (stream) =>
      loop(25, (program) => {
        program.launch('matmul', 600_000);
        program.launch('reduce', 400_000, { stream });
      });
    const { steps, check } = await diffOf(run(2), run(1), LIMIT);
    assert.match(check.failures.join(), /^the median step rose by at least [\d.]+%$/);
    const [{ kind, beforeNs, afterNs }] = steps.latency.parts;
    assert.deepEqual([kind, beforeNs, afterNs], ['overlap', -400_000, 0]);
    assert.equal((await diffOf(run(2), run(1), { ...LIMIT, name: 'matmul' })).check.passed, true);
  });

  test('a stall in every fourth step fails the mean', async () => {
    const stalling = (program, step) => {
      if (step % 4 === 0) program.work(2e6);
      token()(program);
    };
    const { check } = await diffOf(loop(200, token()), loop(200, stalling), LIMIT);
    assert.match(check.failures.join(), /^the mean step rose by at least [\d.]+%$/);
  });

  test('work outside the steps counts in the total only if the runs are equally long', async () => {
    const run = (steps, launches) =>
      loop(steps, token(), {
        first(program) {
          for (let i = 0; i < launches; i++) program.launch('prefill', 1e6);
          program.wait();
        },
      });
    const shorter = await diffOf(run(40, 20), run(20, 20), LIMIT);
    assert.deepEqual([shorter.check.failures, codes(shorter)], [[], ['OUTSIDE_STEPS']]);
    const more = await diffOf(run(20, 20), run(20, 40), LIMIT);
    assert.deepEqual([more.totals[0].changePercent, more.check.passed], [50, false]);
  });

  test('steps of different kinds are not compared, and a note says so', async () => {
    const diff = await diffOf(loop(20, token()), loop(30, token(), { name: 'recode' }));
    assert.deepEqual([diff.steps, diff.totals[0].perStep], [null, false]);
    assert.match(
      diff.notes[0].message,
      /^The steps are 'decode' before and 'recode' after.*--step/,
    );
    const threeTokens = (program) => {
      for (let i = 0; i < 3; i++) token()(program);
      program.launch('flush', 1000);
    };
    const patterns = [token(), threeTokens].map((play) => loop(20, play, { name: null }));
    assert.deepEqual(codes(await diffOf(...patterns)), ['NO_COMMON_STEPS']);
  });

  test('--step names the steps, --range selects, and --top cuts every table', async () => {
    const run = (steps, us, extra) =>
      loop(steps, (program) => {
        for (let layer = 0; layer < 2; layer++) {
          program.range('layer', () => launching(['a', us], ['b', us])(program));
        }
        program.range('head', () => launching(['c', 100], [extra, 9], [`${extra}2`, 9])(program));
      });
    const [before, after] = [run(20, 200, 'old'), run(30, 300, 'new')];
    const layers = await diffOf(before, after, { step: 'lay*' });
    assert.deepEqual(layers.totals[0].compared, { beforeNs: 400_000, afterNs: 600_000 });
    const head = await diffOf(before, after, { ...LIMIT, range: 'head' });
    assert.deepEqual([head.check.failures, head.steps.latency], [[], null]);
    assert.deepEqual(head.totals[0].compared, { beforeNs: 118_000, afterNs: 118_000 });
    assert.ok((await diffOf(before, after, { range: 'decode' })).steps.latency);
    await assert.rejects(
      diffOf(before, loop(3, token()), { step: 'layer' }),
      /\.halprof: no range/,
    );
    const text = textOf(before, after, '--top', '1', '--fail-above', '5');
    assert.deepEqual(
      text.match(/(?<=… and )\d+/g).map(Number),
      [5, 2, 1, 1, 3],
      'parts, kernels, new, vanished and failures',
    );
  });
});

describe('shapes', () => {
  const shapes = (...list) => launching(...list.map(([grid, us]) => ['matmul', us, grid]));
  const kernelOf = async (before, after) => {
    const [first, second] = [before, after].map((list) => loop(25, shapes(...list)));
    const { kernels, added, vanished } = await diffOf(first, second);
    assert.deepEqual([kernels.length, added, vanished], [1, [], []]);
    return kernels[0];
  };

  test('a mix of shapes is not noise, with steps or without', async () => {
    const run = (scale) =>
      gpuSession()
        .dispatch(
          Array.from({ length: 60 }, (_, i) => {
            const grid = i < 30 ? 1 : 10;
            return ['k', 1e5 * i, 1e5 * i + 1000 * grid * scale, { workgroupCount: [grid, 1, 1] }];
          }),
        )
        .end();
    const { steps, kernels, totals } = await diffOf(run(1), run(1.1));
    assert.equal(steps, null);
    const stepped = await kernelOf(
      [
        [8, 100],
        [512, 1000],
      ],
      [
        [8, 110],
        [512, 1100],
      ],
    );
    for (const { intervalPercent } of [kernels[0], totals[0], stepped]) {
      assert.ok(
        intervalPercent.every((bound) => Math.abs(bound - 10) < 0.1),
        `${intervalPercent}`,
      );
    }
  });

  test('another mix of the same shapes leaves the kernel as it was', async () => {
    const [small, large] = [
      [8, 100],
      [512, 1000],
    ];
    const kernel = await kernelOf([small, small, large], [small, large, large]);
    assert.deepEqual(
      [kernel.before.p50Ns, kernel.after.p50Ns, kernel.changePercent],
      [1e5, 1e6, 0],
    );
  });

  test('two problems that share a grid are compared by their mean', async () => {
    const run = (steps, scale) =>
      loop(
        steps,
        launching(['matmul', 40 * scale, 8], ['matmul', 160 * scale, 8], ['rest', 800, 1]),
      );
    const { kernels, check } = await diffOf(run(40, 1), run(60, 1.15), LIMIT);
    assert.deepEqual(kernels[0].compared, { beforeNs: 100_000, afterNs: 115_000 });
    assert.match(check.failures.join(), /^the mean of matmul rose by at least [\d.]+%$/);
  });

  test('one slower shape fails by itself', async () => {
    const [before, after] = [40, 60].map((us) => loop(25, shapes([8, us], [512, 960])));
    const { check } = await diffOf(before, after, LIMIT);
    assert.deepEqual(check.failures, ['the median of matmul rose by at least 49.9% at grid 8×1×1']);
    assert.match(textOf(before, after), /40\.0 µs +60\.0 µs +\+50\.0%.* slower .*├ grid 8×1×1\n/);
  });

  test('a retuned kernel is the same kernel', async () => {
    for (const [before, after, expected] of [
      [[[512, 100]], [[96, 120]], [[512, 96, 20]]],
      [
        [
          [8, 300],
          [512, 1000],
        ],
        [
          [8, 300],
          [96, 200],
        ],
        [
          [512, 96, -80],
          [8, 8, 0],
        ],
      ],
      [
        [
          [8, 100],
          [512, 1000],
        ],
        [
          [7, 110],
          [96, 1100],
        ],
        [
          [512, 96, 10],
          [8, 7, 10],
        ],
      ],
      // The new grid of the larger launch is the old one of the smaller.
      [
        [
          [256, 100],
          [512, 200],
        ],
        [
          [128, 100],
          [256, 200],
        ],
        [
          [512, 256, 0],
          [256, 128, 0],
        ],
      ],
    ]) {
      assert.deepEqual(grids(await kernelOf(before, after)), expected);
    }
    const text = textOf(loop(25, shapes([512, 100])), loop(25, shapes([96, 120])));
    assert.match(text, /\+20\.0%.*└ grid 512×1×1 → 96×1×1\n/);
  });

  test('a shape that only one capture has is listed, and is not compared', async () => {
    const kernel = await kernelOf(
      [[8, 100]],
      [
        [8, 100],
        [512, 1000],
      ],
    );
    assert.deepEqual(grids(kernel), [
      [8, 8, 0],
      [undefined, 512, null],
    ]);
    assert.equal(kernel.changePercent, 0);
  });
});

test('kernels match across builds that differ in a suffix, and in nothing else', async () => {
  const names = [
    ['_ZL4normPf.intern.0a1b2c.kd', '_ZL4normPf.intern.ffee99.kd'],
    ['_ZL4normPf.intern.111111', '_ZL4normPf.intern.222222'],
    ['fill.static.0a1b', 'fill.static.77aa'],
    ['scan.llvm.123456', 'scan'],
    ['pad(int) [clone .intern.0a1b]', '_Z3padi.intern.ffee'],
    ['layer.0', 'layer.1'],
    ['_Z4gemmIfEvv.intern.0a1b', '_Z4gemmIdEvv.intern.0a1b'],
  ];
  const [before, after] = [0, 1].map((side) =>
    loop(20, launching(...names.map((pair, i) => [pair[side], 100 * (9 - i)]))),
  );
  const { kernels, added, vanished, steps } = await diffOf(before, after);
  const bare = (symbol) => symbol.replace(/\.kd$/, '');
  assert.deepEqual(
    kernels.map((k) => [k.symbol, k.afterSymbol, k.changePercent]),
    names.slice(0, 5).map((pair) => [...pair.map(bare), 0]),
  );
  assert.deepEqual([added.length, vanished.length], [2, 2]);
  assert.equal(steps.latency.parts.filter((p) => p.beforeNs !== p.afterNs).length, 4);
});

for (const [name, play] of Object.entries(PROGRAMS)) {
  test(`in noise, a run of another length passes and a slower build fails: ${name}`, async () => {
    const failures = (change) => failuresIn(10, play, CHANGES[change], LIMIT);
    assert.equal((await failures('longer')) + (await failures('shorter')), 0);
    assert.ok((await failures('slower and shorter')) >= 9);
  });
}
