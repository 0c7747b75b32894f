import assert from 'node:assert/strict';
import { test } from 'node:test';
import { start } from '../support/recording.js';
import { requirement } from '../support/requirements.js';
import { codeObject, rocm, virtualGpu } from '../support/rocm.js';

const runtime = requirement(() => [rocm('6.3.3').program('hip_module'), codeObject()]);

test(
  'the hardware checks pass on the virtual GPU, and say that it is virtual',
  runtime,
  async () => {
    const env = { ...virtualGpu({ log: false }).env, ROCM_PATH: '/nowhere' };
    const { status, stdout, stderr } = await start(
      process.execPath,
      [`${import.meta.dirname}/run.js`],
      { env },
    ).ended;
    assert.equal(status, 0, stdout + stderr);
    assert.match(stdout, /VIRTUAL gfx90a.*\n0 of 6 checks failed/s);
  },
);
