import assert from 'node:assert/strict';
import { test } from 'node:test';
import { summaryOf } from '../support/reading.js';
import { recordsOf } from '../support/recording.js';
import { recordScene, skip, TARGETS } from './scenes.js';

const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

for (const gfxTarget of TARGETS) {
  test(
    `intervals add up to every wave of an undisturbed program on ${gfxTarget}`,
    { skip },
    async () => {
      const flags = '--counters SQ_WAVES,gpu_busy --counter-mode interval';
      const { file, gpu } = recordScene('threads slots=64 batches=3', flags, { gfxTarget });
      const { problems, collection, counters, counterMetrics } = await summaryOf(file);
      assert.deepEqual([problems, collection.timingDisturbed], [[], false]);
      const ran = gpu.readLog('dispatch');
      const waves = counters.find(({ name }) => name === 'SQ_WAVES');
      assert.deepEqual([waves.kernel, waves.total], [null, sum(ran.map((line) => line.waves))]);
      assert.equal(counterMetrics[0].metrics[0].name, 'gpu_busy');
      // The program's three queues ran its packets, after one of ours each, and nothing between them.
      const queues = new Set(ran.map(({ queue }) => queue));
      const ours = gpu.readLog('pm4').filter(({ queue }) => queues.has(queue));
      assert.deepEqual(
        ours.map(({ index }) => index),
        [0, 0, 0],
      );
      const samples = await recordsOf(file, 'counter-samples');
      samples.slice(1).forEach(({ startTick }, i) => assert.equal(startTick, samples[i].endTick));
      assert.ok(
        samples[0].startTick <= ran[0].startTick && samples.at(-1).endTick >= ran.at(-1).endTick,
      );
    },
  );
}

test("gfx1100's 32-bit counters are followed past their wrap", { skip }, async () => {
  // Event 500 of the virtual GPU counts 500 for each wave: 0.3 of a register's range in each launch.
  const words = 'alternating launches=2 waves=60000000 pause_us=150000';
  const { file, gpu } = recordScene(words, '--counters SQ:500 --counter-mode interval', {
    gfxTarget: 'gfx1100',
  });
  const total = 500 * sum(gpu.readLog('dispatch').map((line) => line.waves));
  assert.ok(total > 48 * 2 ** 32);
  assert.equal((await summaryOf(file)).counters[0].total, total);
});

test('sets that do not fit together take the intervals in turn', { skip }, async () => {
  const flags = '--counters l2_hit_rate,memory_bytes,SQ_WAVES --counter-mode interval';
  const { file } = recordScene('alternating pause_us=5000 shut_down=1', flags);
  const sets = (await recordsOf(file, 'counter-samples')).map(({ counterSetId }) => counterSetId);
  assert.ok(sets.length >= 2);
  sets.forEach((id, i) => assert.equal(id, sets[i % 2]));
  assert.notEqual(sets[0], sets[1]);
  const { counters } = await summaryOf(file);
  const waves = counters.find(({ name }) => name === 'SQ_WAVES');
  assert.equal(waves.samples, sets.length, 'a block with room does not take turns');
});
