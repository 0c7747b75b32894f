import { seededRandom } from './random.js';
import { ScriptedProgram } from './scripted-program.js';

const LAYER = [
  ['_Z8rms_normIDF16_EvPT_PKS0_fi', 18_000],
  ['Cijk_Alik_Bljk_HHS_BH_MT128x256x32_MI32x32x8x1_SN_1LDSB1_GRVW8_WG64_4_1', 150_000],
  ['_Z15flash_attentionIDF16bLi128EEvPKT_S2_S2_PS0_i', 110_000],
  ['_Z12silu_and_mulIDF16bEvPT_PKS0_i', 30_000],
];

/**
 * An invented token server. Every 40th step from the 17th sorts its cache in a long kernel, step 150
 * stalls in hipMalloc, and every step waits for its token and leaks a mebibyte. All kernels take
 * `slowdown` times as long. Other options go to `ScriptedProgram`.
 */
export function syntheticServer({ steps = 240, slowdown = 1, ...options } = {}) {
  const random = seededRandom(5);
  const about = (ns) => ns * (0.94 + 0.12 * random());
  const program = new ScriptedProgram({ hostName: 'node1', ...options });
  const launch = (name, ns, grid = 256) => program.launch(name, slowdown * about(ns), { grid });
  const step = (index) => {
    if (index === 150) program.allocate(512 * 2 ** 20, { site: 'grow_cache', ns: 14e6 });
    program.range('forward', () => {
      for (let layer = 0; layer < 6; layer++) {
        for (const [name, ns] of LAYER) launch(name, ns);
        launch(LAYER[1][0], 45_000, 64);
        if (layer === 2 && index % 40 === 17) launch('_Z10sort_cacheIiEvPT_m', 3e6);
      }
      program.allocate(2 ** 20, { site: 'keep_logits' });
    });
    program.range('sample', () => {
      program.wait({ name: 'hipStreamSynchronize', site: 'sample_token' });
      program.work(about(300_000));
    });
  };
  program.allocate(6 * 2 ** 30, { site: 'load_weights' });
  for (let index = 0; index < steps; index++) program.range('decode', () => step(index), 'step');
  return program.end();
}
