import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { condaPrefix } from '../../scripts/tools.js';
import { csvRowsOf, summaryOf } from '../support/reading.js';
import { start } from '../support/recording.js';
import { requirement } from '../support/requirements.js';
import { scratchPath } from '../support/scratch.js';
import { example } from './programs.js';

const { value: prefix, skip } = requirement(() =>
  condaPrefix('lavapipe', ['mesa-lavapipe=26.2.3', 'libvulkan-loader']),
);

test('WebGPU passes are timed through the public recorder', { skip }, async () => {
  const drivers = `${prefix}/share/vulkan/icd.d`;
  const env = {
    ...process.env,
    VK_ICD_FILENAMES: `${drivers}/${fs.readdirSync(drivers)[0]}`,
    LD_LIBRARY_PATH: `${prefix}/lib`,
    MESA_SHADER_CACHE_DISABLE: 'true',
  };
  const file = scratchPath();
  const args = [example('webgpu.js'), file];
  const { status, stdout, stderr } = await start(process.execPath, args, { env }).ended;
  assert.equal(status, 0, stderr);
  assert.match(stdout, /^Recorded 20 passes/);

  const { problems, kernels } = await summaryOf(file);
  assert.deepEqual(problems, []);
  assert.deepEqual(kernels.map(({ name, count }) => `${name} ${count}`).sort(), [
    'iterate 10',
    'shift 10',
  ]);
  // This driver's ticks are the host clock's own nanoseconds, so they are the truth.
  const rows = await csvRowsOf(file);
  assert.equal(rows.length, 20);
  for (const row of rows) {
    const errorNs = Math.abs(Number(BigInt(row.start_ns) - BigInt(row.start_tick)));
    assert.ok(row.device === '1' && errorNs <= Number(row.uncertainty_ns), JSON.stringify(row));
  }
});
