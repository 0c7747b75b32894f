// Each of HIP's ways to allocate has its site, and HIP's own memory has none.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { run } from '../../scripts/tools.js';
import { summaryOf } from '../support/reading.js';
import { record } from '../support/recording.js';
import { built, CXX } from '../support/rocm-build.js';
import { codeObject, virtualGpu } from '../support/rocm.js';
import { onEachRocm, profileOnGpu } from './harness.js';

const [UNIT, STEPS] = [64 << 10, 40];
/** The sites of hip_memory.cc, with their memory and the units that they take in each step. */
const SITES = [
  ['Pooled()', 'device', 5],
  ['Managed()', 'managed', 4],
  ['Registered()', 'pinned', 3],
  ['Pinned()', 'pinned', 2],
  ['Device()', 'device', 1],
];
const after = (steps) => SITES.map(([site, memory, units]) => [site, memory, steps * units * UNIT]);
const sum = (rows) => rows.reduce((bytes, { liveBytes }) => bytes + liveBytes, 0);

/** The virtual GPU cannot migrate pages. Where a driver can, HIP maps managed memory as this does. */
const mappingHip = () =>
  built('mapping-hip.so', [], [1], (output) => {
    const input = `#define _GNU_SOURCE
      #include <dlfcn.h>
      #include <sys/mman.h>
      static void* last;
      int hipMallocManaged(void** block, size_t bytes) {
        *block = last = mmap(0, bytes, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        return 0;
      }
      int hipFree(void* block) {
        return block == last ? 0 : ((int (*)(void*))dlsym(RTLD_NEXT, "hipFree"))(block);
      }`;
    run(CXX, ['-x', 'c', '-shared', '-fPIC', '-', '-o', output], { input });
  });

onEachRocm((release) => {
  /** `standIn` goes between halprof's preload and HIP. */
  function recorded(args, standIn = '') {
    const start = ['sh', '-c', 'LD_PRELOAD="$LD_PRELOAD:$0" exec "$@"', standIn];
    const command = [...start, release.program('hip_memory'), codeObject(), ...args];
    const { file, status, stderr } = record(command, { env: virtualGpu().env });
    assert.equal(status, 0, stderr);
    return file;
  }

  async function summarize(file) {
    const summary = await summaryOf(file);
    assert.equal(sum(summary.memoryBySite), sum(summary.memory), 'the sites add up to the total');
    const bySite = (key, sites = SITES) =>
      sites.map(([name]) => {
        const [row, ...others] = summary.memoryBySite.filter(({ site }) => site === name);
        assert.deepEqual(others, [], name);
        return [row.site, row.memory, row[key]];
      });
    const leaks = summary.leaks.map(({ site, memory, bytes }) => [site, memory, bytes]);
    return { bySite, leaks };
  }

  test('every way leaks by what the program asked for, and its weights do not', async () => {
    const { bySite, leaks } = await summarize(recorded(['leak=1']));
    assert.deepEqual(leaks, after(STEPS));
    // This call also started HIP, which took buffers of its own.
    assert.deepEqual(bySite('peakBytes', [['Weights()']]), [['Weights()', 'device', 64 * UNIT]]);
  });

  if (release.version !== '6.3.3') return;

  test('what is given back is no leak, also if HIP maps managed memory itself', async () => {
    for (const standIn of ['', mappingHip()]) {
      const { bySite, leaks } = await summarize(recorded([], standIn));
      assert.deepEqual([leaks, bySite('peakBytes'), bySite('liveBytes')], [[], after(1), after(0)]);
    }
  });

  test('a session that starts late knows who holds what, and counts only its own growth', async () => {
    const drive = async ({ printed, begin, proceed }) => {
      await printed(/waiting/);
      await begin();
      proceed();
    };
    // There is no preload here, so the calls come from HIP's tracer callback.
    const { file } = await profileOnGpu(release, 'hip_memory', ['leak=1', 'wait=10'], {
      late: true,
      drive,
    });
    const { bySite, leaks } = await summarize(file);
    assert.deepEqual([bySite('liveBytes'), leaks], [after(STEPS), after(STEPS - 10)]);
  });
});
