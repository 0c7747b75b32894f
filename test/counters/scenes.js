// ROCm 7.2 with its real aqlprofile, on a virtual GPU whose counters follow from what it ran.
import assert from 'node:assert/strict';
import { csvRowsOf } from '../support/reading.js';
import { record } from '../support/recording.js';
import { requirement } from '../support/requirements.js';
import { aqlprofileDir, codeObject, rocm, virtualGpu } from '../support/rocm.js';

export const TARGETS = ['gfx90a', 'gfx942', 'gfx1100'];

export const { value: program, skip } = requirement(() => {
  aqlprofileDir();
  return rocm('7.2').program('hsa_counters');
});

export function countingGpu(options = {}) {
  const gpu = virtualGpu(options);
  return { ...gpu, env: { ...gpu.env, LD_LIBRARY_PATH: aqlprofileDir() } };
}

/** The command line of one of hsa_counters.cc's scenarios. */
export const scene = (words, gfxTarget = 'gfx90a') => [
  program,
  codeObject('kernels', gfxTarget),
  ...`scenario=${words}`.split(' '),
];

/** Records a scenario, which must succeed. The result is `record`'s, with the `gpu`. */
export function recordScene(words, flags, options = {}) {
  const gpu = countingGpu(options);
  const recorded = record(scene(words, options.gfxTarget), {
    flags: flags.split(' '),
    env: gpu.env,
  });
  assert.deepEqual([recorded.status, recorded.stdout], [0, 'done\n'], recorded.stderr);
  return { ...recorded, gpu };
}

/** The words that start Node so that it can load ROCm 7.2 and aqlprofile. */
export function nodeWithRocm() {
  const { loader, libDir } = rocm('7.2');
  return [loader, '--library-path', `${libDir}:${aqlprofileDir()}`, process.execPath];
}

export const wavesOf = (row, gfxTarget = 'gfx90a') =>
  row.grid_x *
  row.grid_y *
  row.grid_z *
  Math.ceil(row.workgroup_x / (gfxTarget === 'gfx1100' ? 32 : 64));

/**
 * Demands of every dispatch that its sample has its own waves and no other's. Returns the rows in order of
 * submission, which is not always the order in which their ends were seen.
 */
export async function assertExactWaves(file, gfxTarget) {
  const rows = await csvRowsOf(file);
  assert.ok(rows.length > 0, 'no dispatch was recorded');
  assert.deepEqual(
    rows.map((row) => [row.SQ_WAVES, row.counters_overlapped]),
    rows.map((row) => [String(wavesOf(row, gfxTarget)), '0']),
  );
  return rows.sort((a, b) => a.event_id - b.event_id);
}
