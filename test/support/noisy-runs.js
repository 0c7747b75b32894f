// Seeded runs of small programs whose times are noisy, for how often `diff` is right about them.
import { seededRandom } from './random.js';
import { diffOf } from './reading.js';
import { ScriptedProgram } from './scripted-program.js';

/** Each plays one step. `launch` takes a name, a time in microseconds and a grid. */
export const PROGRAMS = {
  'fixed shapes'(launch) {
    for (let layer = 0; layer < 2; layer++) {
      launch('matmul', 300, 8);
      launch('attention', 400, 32);
      launch('matmul', 1500, 512);
    }
    launch('sample', 100, 1);
  },
  'two problems of one grid'(launch) {
    for (let layer = 0; layer < 4; layer++) for (const us of [100, 400]) launch('matmul', us, 64);
    launch('sample', 100, 1);
  },
  'random batch sizes'(launch, _step, random) {
    const batch = 1 + Math.floor(8 * random() ** 2);
    for (let layer = 0; layer < 4; layer++) launch('matmul', 200 * batch, 16 * batch);
    launch('sample', 100, 1);
  },
  'growing context'(launch, step) {
    for (let layer = 0; layer < 2; layer++) launch('attention', 200 + 30 * step, 4 + step);
    launch('sample', 100, 1);
  },
  'rare long kernel'(launch, step) {
    PROGRAMS['fixed shapes'](launch);
    if (step % 25 === 24) launch('rebuild_cache', 25_000, 256);
  },
};

/**
 * Kernels vary by 3% each, and together by 2% that lingers from step to step. The host sometimes
 * pauses for a millisecond. The first step loads code, and is three times as slow.
 */
export function noisyRun(play, { seed, steps, slowdown = 1, ranges = true }) {
  const random = seededRandom(seed);
  const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  const program = new ScriptedProgram();
  let shared = normal();
  for (let step = 0; step < steps; step++) {
    shared = 0.7 * shared + Math.sqrt(1 - 0.7 ** 2) * normal();
    const scale = 1000 * slowdown * (step === 0 ? 3 : 1) * Math.exp(0.02 * shared);
    const loadNs = step === 0 ? 1e6 : 0;
    const body = () => {
      const launch = (name, us, grid) =>
        program.launch(name, us * scale * Math.exp(0.03 * normal()), { grid, loadNs });
      play(launch, step, random);
      program.wait();
      program.work(random() < 0.05 ? 1e6 : 50_000 * random());
    };
    if (ranges) program.range('decode', body);
    else body();
  }
  return program.end();
}

/** The options of the run before and of the run after. */
export const CHANGES = {
  longer: [{ steps: 20 }, { steps: 30 }],
  shorter: [{ steps: 30 }, { steps: 20 }],
  'slower and shorter': [{ steps: 30 }, { steps: 20, slowdown: 1.15 }],
};

/** In how many of `trials` the check fails. */
export async function failuresIn(trials, play, [before, after], { failAbove, ranges }) {
  let failures = 0;
  for (let seed = 0; seed < 2 * trials; seed += 2) {
    const { check } = await diffOf(
      noisyRun(play, { ...before, ranges, seed }),
      noisyRun(play, { ...after, ranges, seed: seed + 1 }),
      { failAbove },
    );
    if (!check.passed) failures++;
  }
  return failures;
}
