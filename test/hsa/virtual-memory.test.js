// Memory that does not come from hsa_amd_memory_pool_allocate.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { halprof, summaryOf } from '../support/reading.js';
import { record } from '../support/recording.js';
import { codeObject, virtualGpu } from '../support/rocm.js';
import { onEachRocm, profileOnGpu } from './harness.js';

const MIB = 2 ** 20;

onEachRocm((release) => {
  if (release.version === '5.2.3') return; // It has no virtual-memory API.

  /** The events of the scenario's blocks. The program's other allocations are far smaller. */
  async function scenario(name, options) {
    const run = await profileOnGpu(release, 'hsa_virtual_memory', [`scenario=${name}`], options);
    const events = (await run.records('memory-events')).filter(({ length }) => length >= MIB);
    const { device } = (await run.records('queues')).at(-1);
    for (const event of events) {
      assert.deepEqual([event.length, event.device], [BigInt(2 * MIB), device]);
    }
    return { events, types: events.map(({ type }) => type), stdout: run.stdout };
  }

  function assertFreedByLastStep({ events, types, stdout }) {
    assert.deepEqual(types, ['buffer-allocate', 'buffer-free']);
    assert.equal(events[0].allocationId, events[1].allocationId);
    assert.ok(events[1].hostTimeNs >= BigInt(/^\d+$/m.exec(stdout)[0]), 'it was freed too soon');
  }

  const names = ['released', 'mapped-twice', 'retained', 'refused'];
  for (const name of release.version === '7.2' ? [...names, 'adjacent'] : names) {
    test(`a block lives until its last reference or mapping goes: ${name}`, async () => {
      assertFreedByLastStep(await scenario(name));
    });
  }

  test('a block that is older than the session is left out, and so is its release', async () => {
    const drive = async ({ printed, begin, proceed }) => {
      await printed(/created/);
      await begin();
      proceed();
    };
    assertFreedByLastStep(await scenario('older', { late: true, drive }));
  });

  test('an imported block is no second allocation', async () => {
    const { types } = await scenario('imported');
    assert.deepEqual(types, ['buffer-allocate', 'buffer-import', 'buffer-unimport', 'buffer-free']);
  });

  for (const [api, call] of [
    ['async', 'hipMallocAsync'],
    ['mapped', 'hipMemCreate'],
  ]) {
    // Programs for 6.3.3 have the headers of HIP 5.2, whose hipMemAllocationProp is another struct.
    if (api === 'mapped' && release.version === '6.3.3') continue;
    // HIP 7.2 backs its pool with ten blocks of 32 MiB.
    const [blocks, mib] = api === 'async' && release.version === '7.2' ? [10, 320] : [3, 300];

    test(`300 MiB from ${call} is never freed if it leaks, and only then`, async () => {
      for (const leak of [1, 0]) {
        const command = [release.program('hip_leak'), codeObject(), `api=${api}`, `leak=${leak}`];
        const { file, status, stderr } = record(command, {
          env: { ...virtualGpu().env, MALLOC_PERTURB_: '165' },
        });
        assert.equal(status, 0, stderr);
        const { complete, memory } = await summaryOf(file);
        const [onDevice, ...others] = memory.filter(({ device }) => device === 0);
        const { peakBytes, liveBytes, allocations, neverFreed } = onDevice;
        assert.deepEqual([complete, others, allocations, peakBytes], [true, [], blocks, mib * MIB]);
        assert.deepEqual([liveBytes, neverFreed.length], leak ? [mib * MIB, blocks] : [0, 0]);
        const row = new RegExp(`^ *0 +buffer +${mib} MiB .* ${leak ? `${mib} MiB` : '0 B'}$`, 'm');
        assert.match(halprof(['summary', file]).stdout, row);
      }
    });
  }
});
