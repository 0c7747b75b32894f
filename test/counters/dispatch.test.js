import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { startRecord, until } from '../record/programs.js';
import { codesOf, csvRowsOf, halprof, summaryOf } from '../support/reading.js';
import { record, recordsOf } from '../support/recording.js';
import { rocm } from '../support/rocm.js';
import { scratchPath } from '../support/scratch.js';
import {
  assertExactWaves,
  countingGpu,
  recordScene,
  scene,
  skip,
  TARGETS,
  wavesOf,
} from './scenes.js';

const WAVES = '--counters SQ_WAVES';
const INSTANCES = { gfx90a: 8, gfx942: 32, gfx1100: 48 };
const FIRMWARE = { gfx942: { readIndex: 'end' } };

for (const gfxTarget of TARGETS) {
  test(
    `each dispatch of six threads on three queues has its own waves on ${gfxTarget}`,
    { skip },
    async () => {
      const { file, gpu } = recordScene('threads slots=64', WAVES, {
        gfxTarget,
        ...FIRMWARE[gfxTarget],
      });
      const rows = await assertExactWaves(file, gfxTarget);
      const ran = gpu.readLog('dispatch');
      const ticks = (start, end) => `${start} ${end}`;
      assert.deepEqual(
        new Map(rows.map((row) => [ticks(row.start_tick, row.end_tick), Number(row.SQ_WAVES)])),
        new Map(ran.map((line) => [ticks(line.startTick, line.endTick), line.waves])),
      );
      const { problems, collection } = await summaryOf(file);
      assert.deepEqual(problems, []);
      assert.deepEqual(
        [collection.sampledDispatches, collection.timingDisturbed],
        [ran.length, true],
      );
      const [sample] = await recordsOf(file, 'counter-samples');
      assert.equal(sample.values.length, INSTANCES[gfxTarget]);
    },
  );
}

test(
  'kernels that the filter leaves out add nothing to the counts of the others',
  { skip },
  async () => {
    const { file } = recordScene('alternating launches=150', `${WAVES} --filter *gemm*`);
    assert.equal((await assertExactWaves(file)).length, 150);
    const { complete, dispatches, collection } = await summaryOf(file);
    assert.deepEqual(
      [complete, dispatches.filtered, collection.sampledDispatches],
      [true, 150, 150],
    );
  },
);

test("a HIP graph's nodes each have their own waves", { skip }, async () => {
  const flags = WAVES.split(' ');
  const { file, status } = record([rocm('7.2').program('hip_graph')], {
    flags,
    env: countingGpu().env,
  });
  assert.equal(status, 0);
  const rows = await assertExactWaves(file);
  assert.equal(rows.filter(({ name }) => name === 'graph_node').length, 8 * 64);
  assert.deepEqual((await summaryOf(file)).problems, []);
});

test("HIP's events order two streams, and enclose their kernels", { skip }, async () => {
  const options = { flags: WAVES.split(' '), env: countingGpu().env };
  const { file, status, stdout } = record([rocm('7.2').program('hip_events')], options);
  assert.equal(status, 0);
  const rows = await assertExactWaves(file);
  const legs = rows.filter(({ name }) => name === 'timed_leg').sort((a, b) => a.grid_x - b.grid_x);
  const measured = stdout.trim().split('\n').map(Number);
  assert.deepEqual([legs.length, measured.length], [6, 6]);
  legs.forEach((leg, i) => {
    assert.ok(measured[i] >= 0.999 * (i + 1), `launch ${i + 1} took ${measured[i]} ms`);
    assert.ok(i === 0 || BigInt(leg.start_tick) >= BigInt(legs[i - 1].end_tick));
  });
});

test('grids that alternate as the sets do still get every set', { skip }, async () => {
  const { file } = recordScene('two_grids', '--counters l2_hit_rate,memory_bytes');
  assert.equal((await recordsOf(file, 'counter-sets')).length, 2);
  const { counters } = await summaryOf(file);
  const meanOf = (name) => counters.find((counter) => counter.name === name).mean;
  // The virtual GPU counts an event's number for each wave, and the launches have 10 and 1,000.
  assert.deepEqual([meanOf('TCC_HIT'), meanOf('TCC_EA_RDREQ')], [17 * 505, 38 * 505]);
});

test('queues that wait for each other and for the host need no timeout', { skip }, async () => {
  const { file, gpu } = recordScene('crossed', WAVES);
  await assertExactWaves(file);
  const order = gpu.readLog('dispatch').map(({ waves }) => waves);
  assert.deepEqual(
    order,
    Array.from({ length: 20 }, (_, i) => i + 1),
  );
});

test(
  'a kernel that never ends lets the others go, and their samples are flagged',
  { skip },
  async () => {
    const { file } = recordScene('persistent', WAVES);
    const summary = await summaryOf(file);
    const { sampledDispatches, unsampledDispatches, overlapped } = summary.collection;
    assert.deepEqual([sampledDispatches, unsampledDispatches, overlapped], [3, 1, 3]);
    for (const code of ['COUNTERS_MISSING', 'COUNTERS_OVERLAPPED'])
      assert.ok(codesOf(summary).includes(code), code);
    assert.deepEqual(summary.counters, []);
    assert.deepEqual(
      (await csvRowsOf(file)).map((row) => row.counters_overlapped),
      ['1', '1', '1'],
    );
  },
);

test('the last samples are kept when the program shuts the runtime down', { skip }, async () => {
  const { file } = recordScene('alternating shut_down=1', WAVES);
  assert.equal((await assertExactWaves(file)).length, 24);
});

for (const mode of ['dispatch', 'interval']) {
  test(
    `the C API starts and stops ${mode} counters on a busy queue, which keeps its order`,
    { skip },
    async () => {
      const flags = `${WAVES} --counter-mode ${mode} --paused --listen ${scratchPath('socket')}`;
      const { file, gpu } = recordScene('windows slots=64', flags);
      const ran = gpu.readLog('dispatch');
      ran.forEach(({ waves, startNs }, i) => {
        assert.equal(waves, i + 1);
        assert.ok(i === 0 || startNs >= ran[i - 1].endNs, `${waves} overtook the one before`);
      });
      assert.equal(ran.at(-1).queue, ran[0].queue, "it is back on the program's own queue");
      const { dir, name, ext } = path.parse(file);
      for (const part of [file, `${dir}/${name}-2${ext}`]) {
        const { problems, counters } = await summaryOf(part);
        assert.deepEqual(problems, []);
        if (mode === 'dispatch') {
          await assertExactWaves(part);
          continue;
        }
        const launched = (await csvRowsOf(part)).map((row) => wavesOf(row));
        assert.ok(counters[0].total >= launched.reduce((a, b) => a + b));
      }
    },
  );
}

test(
  'a program that is killed keeps exact samples, and the rest are counted',
  { skip },
  async (t) => {
    const options = { flags: WAVES.split(' '), env: countingGpu().env };
    const { file, printed, ended } = startRecord(t, scene('endless slots=64'), options);
    process.kill(Number(/busy (\d+)/.exec(await printed(/busy \d+\n/))[1]), 'SIGKILL');
    await ended;
    const summary = await summaryOf(file);
    const { sampledDispatches, unsampledDispatches } = summary.collection;
    assert.equal(sampledDispatches + unsampledDispatches, summary.dispatches.submitted);
    assert.ok(
      codesOf(summary).includes('PROCESS_KILLED') && codesOf(summary).includes('COUNTERS_MISSING'),
    );
    const sampled = (await csvRowsOf(file)).filter((row) => row.SQ_WAVES);
    assert.ok(sampled.length >= 200, `only ${sampled.length} samples`);
    for (const row of sampled) assert.equal(row.SQ_WAVES, row.grid_x);
  },
);

test('a program runs on, in order, when its recorder is killed', { skip }, async (t) => {
  const gpu = countingGpu();
  const options = { flags: WAVES.split(' '), env: gpu.env };
  const { child, printed } = startRecord(t, scene('endless slots=64'), options);
  const pid = Number(/busy (\d+)/.exec(await printed(/busy \d+\n/))[1]);
  t.after(() => fs.existsSync(`/proc/${pid}`) && process.kill(pid, 'SIGKILL'));
  const { queue: detour } = gpu.readLog('dispatch')[0];
  child.kill('SIGKILL');
  await until(() => gpu.readLog('dispatch').at(-1).queue !== detour);
  gpu.readLog('dispatch').forEach(({ waves }, i) => assert.equal(waves, i + 1));
});

test('a session without counters adds no queue and no packet', { skip }, () => {
  const { gpu } = recordScene('alternating', '--strict');
  const ran = gpu.readLog('dispatch');
  assert.deepEqual(
    ran.map(({ index }) => index),
    ran.map((_, i) => i),
  );
  assert.equal(gpu.readLog().filter(({ queue }) => queue >= ran[0].queue).length, ran.length);
});

test('diff will not compare disturbed times with undisturbed ones', { skip }, () => {
  const [counted, plain] = [WAVES, '--strict'].map(
    (flags) => recordScene('alternating', flags).file,
  );
  for (const pair of [
    [counted, plain],
    [plain, counted],
  ]) {
    const { status, stderr } = halprof(['diff', ...pair]);
    assert.equal(status, 2);
    assert.match(stderr, /one at a time.*record both/s);
  }
  assert.equal(halprof(['diff', counted, counted]).status, 0);
  assert.match(halprof(['summary', counted]).stdout, /one at a time/);
});
