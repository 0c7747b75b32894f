// From a program on AMD's runtime to the rows that `summary` and `diff` print.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { diffOf, halprof } from '../support/reading.js';
import { record } from '../support/recording.js';
import { codeObject, rocm, virtualGpu } from '../support/rocm.js';
import { recordScene, sceneProgram } from './scenes.js';

const VERSION = '7.2';
const { value: scenes, skip } = sceneProgram(VERSION);
const textOf = (...args) => halprof(args).stdout;

describe(`ROCm ${VERSION}`, { skip }, () => {
  test('eight streams on four queues are eight rows', async () => {
    const { summary } = await recordScene([...scenes, 'scene=streams']);
    const busy = summary.streams.filter(({ count }) => count >= 50);
    assert.deepEqual(
      busy.map(({ count }) => count),
      Array(8).fill(50),
    );
    assert.equal(new Set(busy.flatMap(({ queues }) => queues)).size, 4);
  });

  test('twelve nodes of one kernel are twelve rows across replays', async () => {
    const { summary } = await recordScene([...scenes, 'scene=graphs', 'replays=5']);
    assert.equal(summary.graphs.length, 5);
    for (const { nodes } of summary.graphs) {
      const own = nodes.filter(({ name }) => !name.startsWith('__amd_rocclr'));
      assert.equal(new Set(own.map(({ name }) => name)).size, 1);
      assert.deepEqual(
        own.map(({ count }) => count),
        Array(12).fill(5),
      );
    }
  });

  test('two builds of one name are two rows, though each is unloaded', async () => {
    const objects = [codeObject(), codeObject('kernel_rebuilt')];
    const { summary, file } = await recordScene([rocm(VERSION).program('hip_builds'), ...objects]);
    const { builds } = summary.kernels.find(({ name }) => name === 'timed_wait');
    assert.deepEqual(
      builds.map(({ count }) => count),
      [10, 10],
    );
    const [slow, fast] = builds.map(({ hash }) => hash.slice(0, 8));
    assert.notEqual(slow, fast);
    assert.match(textOf('summary', file), RegExp(`├ build ${slow}\n.*└ build ${fast}\n`));
  });

  test("a server's slow shape gets a row, and fails diff though its run is shorter", async () => {
    const serve = (...words) => {
      const command = [rocm(VERSION).program('serve'), ...words];
      const { status, stderr, file } = record(command, { env: virtualGpu().env });
      assert.equal(status, 0, stderr);
      return file;
    };
    const [short, long, slow] = [serve('steps=20'), serve('steps=30'), serve('steps=20', 'shape')];
    assert.match(textOf('summary', slow), /timed_matmul\n.*├ grid 512×1×1\n.*└ grid 8×1×1\n/);
    // Step latency depends on how busy this machine is, and the kernels' times do not.
    const failures = async (before, after) =>
      (await diffOf(before, after, { failAbove: 5, name: '*' })).check.failures.join();
    assert.equal(await failures(short, long), '');
    assert.match(
      await failures(long, slow),
      /^total dispatch time.* per step,the median of timed_matmul/,
    );
  });
});
