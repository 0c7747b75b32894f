// What halprof assumes of firmware, and that no source settles. The form is that of checks.js.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { dispatchesOf, profile, tagsOf, upTo } from '../hsa/harness.js';

function unprofiled([program, ...args], variables) {
  const env = { ...process.env, ...variables };
  return spawnSync(program, args, { env, encoding: 'utf8', timeout: 60_000 });
}

function outputOf(command) {
  const { status, stdout, stderr } = unprofiled(command);
  assert.equal(status, 0, stderr);
  return stdout;
}

export const FIRMWARE_CHECKS = {
  // halprof edits a valid packet before it moves the write index. An early fetch misses the edit.
  async 'no packet past the write index is fetched'(command) {
    const output = outputOf(command('hsa_firmware', 'scenario=read-ahead'));
    const [, early, rounds] = /^early (\d+) of (\d+)$/m.exec(output);
    assert.ok(early === '0', `${early} of ${rounds} were fetched early`);
    return `${rounds} rounds`;
  },

  // halprof allows for both answers. This tells us which the virtual GPU should give by default.
  async 'the read index passes a packet'(command) {
    const output = outputOf(command('hsa_firmware', 'scenario=read-index'));
    return `at its ${/^(launch|end)$/m.exec(output)[1]}`;
  },

  async 'a copy kernel is timed in a session that begins late'(command) {
    const [program, ...args] = command('hsa_firmware', 'scenario=late-copy');
    const run = await profile(program, args, {
      late: true,
      async drive({ printed, begin, proceed }) {
        await printed(/copied/);
        await begin();
        proceed();
      },
    });
    assert.deepEqual(run.codes, ['NO_DISPATCH']);
    const [{ startTick, endTick }] = await run.records('queue-device-events');
    assert.ok(0n < startTick && startTick < endTick, `from tick ${startTick} to ${endTick}`);
    return `${endTick - startTick} ticks`;
  },

  async 'packets are read back correctly from a ring in device memory'(command) {
    const variables = { HSA_ALLOCATE_QUEUE_DEV_MEM: '1' };
    const [program, ...args] = command('hsa_firmware', 'scenario=busy-queue');
    const costIn = (output) => /^ring device, (\d+) ns/m.exec(output)?.[1];
    const plainNs = costIn(unprofiled([program, ...args], variables).stdout);
    if (!plainNs) return 'NOT TRIED, as this ROCm or GPU cannot put a ring there';
    const run = await profile(program, args, { env: (env) => ({ ...env, ...variables }) });
    assert.deepEqual(run.codes, []);
    const dispatches = await dispatchesOf(run);
    assert.deepEqual(tagsOf(dispatches), upTo(500));
    assert.deepEqual(
      new Set(dispatches.map(({ symbol, flaw }) => `${symbol} ${flaw}`)),
      new Set(['timed_wait none']),
    );
    return `${costIn(run.stdout)} ns a submit against ${plainNs}`;
  },
};
