// Runs the C++ tests of this folder under one sanitizer.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { run } from '../../scripts/tools.js';
import { start } from '../support/recording.js';
import { requirement } from '../support/requirements.js';
import { codeObject, rocm, virtualGpu } from '../support/rocm.js';
import { scratchPath } from '../support/scratch.js';

export function nativeSuite(sanitizer) {
  const { value: program, skip } = requirement(() => sanitizer.runtime && sanitizer.tests());
  if (skip) return test(`${sanitizer.name}: the native tests`, { skip });
  const options = { timeout: 120_000 };

  async function runTest(t, name, ...args) {
    const env = { ...process.env, ...sanitizer.options };
    const command = [name, scratchPath('socket'), ...args];
    const { ended } = start(program, command, { env, signal: t.signal });
    const { status, stdout, stderr } = await ended;
    assert.ok(status === 0 && stderr === '', `exit status ${status}\n${stderr}`);
    return stdout;
  }

  const names = run(program, []).trim().split('\n');
  assert.ok(names.length > 10);
  for (const name of names.filter((name) => !name.startsWith('Hsa'))) {
    test(`${sanitizer.name}: ${name}`, options, (t) => runTest(t, name));
  }

  const stress = requirement(() => [rocm('6.3.3').program('hsa_stress'), codeObject()]);
  for (const name of ['HsaInOneSession', 'HsaAcrossSessions']) {
    test(`${sanitizer.name}: ${name}`, { ...options, skip: stress.skip }, async (t) => {
      const gpu = virtualGpu({ gpus: 2 });
      const variables = {
        ...Object.fromEntries(Object.entries(gpu.env).filter(([key]) => key.startsWith('VGPU_'))),
        LD_PRELOAD: [sanitizer.runtime, gpu.env.LD_PRELOAD, ...rocm('6.3.3').preload].join(':'),
        HSA_TOOLS_LIB: sanitizer.library(),
        ASAN_OPTIONS: 'detect_leaks=0', // ROCr has its own.
      };
      const stdout = await runTest(
        t,
        name,
        ...['env', ...Object.entries(variables).map((pair) => pair.join('=')), ...stress.value],
        ...['gpus=2', 'queues=2', 'threads=2', 'dispatches=500', 'signals=mixed', 'slots=64'],
      );
      const truth = gpu.readLog('dispatch').map((line) => `${line.startTick} ${line.endTick}`);
      const recorded = stdout.match(/(?<=^ticks ).*/gm);
      assert.equal(truth.length, 4000);
      if (name === 'HsaInOneSession') return assert.deepEqual(recorded.sort(), truth.sort());
      const unseen = new Map();
      for (const ticks of truth) unseen.set(ticks, (unseen.get(ticks) ?? 0) + 1);
      for (const ticks of recorded) {
        assert.ok(unseen.get(ticks) > 0, `${ticks} never ran, or is there twice`);
        unseen.set(ticks, unseen.get(ticks) - 1);
      }
    });
  }
}
