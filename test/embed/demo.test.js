import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';
import { root } from '../../scripts/tools.js';
import { start } from '../support/recording.js';
import { requirement } from '../support/requirements.js';
import { rocm } from '../support/rocm.js';
import { scratchPath } from '../support/scratch.js';

const { skip } = requirement(() => rocm('6.3.3').program('demo'));

test('`npm run demo:gpu` says where it runs, and names the kernels', { skip }, async () => {
  const demo = path.join(root, 'scripts/demo-gpu.js');
  const { status, stdout, stderr } = await start(process.execPath, [demo, scratchPath()]).ended;
  assert.equal(status, 0, stderr);
  assert.match(stdout, /on the virtual GPU|on this machine's AMD GPU/);
  assert.match(stdout, /^Complete/m);
  assert.match(stdout, /% +100 .* {2}rms_norm<_Float16>$/m);
});
