// HIP's calls, and what is linked to them, on AMD's runtimes.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { run } from '../../scripts/tools.js';
import { ROCM_VERSIONS, virtualGpu } from '../support/rocm.js';
import { linesOf, recordScene, sceneProgram } from './scenes.js';

const [WAITS, LOADED_CODE, BY_KERNEL, BY_HOST] = [1, 2, 4, 8];
const PRELOADED = { title: 'preloaded symbols', words: [], flags: [] };
const BY_POINTER = { title: 'pointers from dlsym', words: ['route=dlsym'], flags: [] };
const NO_PRELOAD = { title: '--no-preload', words: [], flags: ['--no-preload'] };
/** HIP 5.2 has no tracer callback. */
const ROUTES = {
  '5.2.3': [PRELOADED, BY_POINTER],
  '6.3.3': [NO_PRELOAD],
  6.4: [BY_POINTER, NO_PRELOAD],
  7.2: [PRELOADED, NO_PRELOAD],
};

const sum = (values) => values.reduce((total, value) => total + Number(value), 0);
const distinct = (values) => [...new Set(values)];

/** The calls that the program announced, leaving out those that it makes in between. */
function announced(calls, printed) {
  let next = 0;
  return printed.map(({ name }) => {
    next = calls.findIndex((call, index) => index >= next && call.name === name) + 1;
    assert.ok(next > 0, `${name} is missing`);
    return calls[next - 1];
  });
}

function assertLinked({ calls, dispatches, copies }) {
  assert.equal(sum(calls.map((call) => call.dispatches.length)), dispatches.length);
  assert.equal(sum(calls.map((call) => call.copies.length)), copies.length);
  const ends = new Map();
  for (const call of calls) {
    assert.ok(call.startNs >= (ends.get(call.threadId) ?? 0n), `${call.name} overlaps another`);
    ends.set(call.threadId, call.endNs);
    for (const work of [...call.dispatches, ...call.copies]) {
      assert.deepEqual([work.threadId, work.streamKey], [call.threadId, call.streamKey]);
    }
    for (const { submitTimeNs } of call.dispatches) assert.ok(submitTimeNs >= call.startNs);
  }
}

function assertCopiesCountOnce(calls, summary) {
  const captured = (call) => /[23]D/.test(call.name);
  const made = calls.filter((call) => call.direction !== 'none' && !captured(call));
  for (const call of calls.filter(({ kind }) => kind === 'copy')) {
    const ways = [call.copies.length > 0, call.flags & BY_KERNEL, call.flags & BY_HOST];
    assert.equal(ways.filter(Boolean).length, Number(made.includes(call)), call.name);
    const kernels = call.dispatches.filter(({ direction }) => direction === call.direction);
    if (call.flags & BY_KERNEL) assert.ok(kernels.length > 0);
  }
  // Between GPUs that cannot reach each other, HIP copies down to the host and up again.
  const expected = made.flatMap((call) =>
    call.direction === 'peer' && call.copies.length > 1
      ? call.copies.map(({ direction, payloadLength }) => ({ direction, bytes: payloadLength }))
      : [{ ...call, direction: call.direction === 'host-to-host' ? null : call.direction }],
  );
  const totals = (rows, countOf) =>
    Object.fromEntries(
      distinct(rows.map(({ direction }) => direction)).map((direction) => {
        const own = rows.filter((row) => row.direction === direction);
        return [direction, [sum(own.map(countOf)), sum(own.map(({ bytes }) => bytes))]];
      }),
    );
  assert.deepEqual(
    totals(summary.copies, ({ count }) => count),
    totals(expected, () => 1),
  );
  for (const row of summary.copies) assert.deepEqual([row.unsized, row.untimed], [0, 0]);
}

for (const version of ROCM_VERSIONS) {
  const { value: program, skip } = sceneProgram(version);

  describe(`ROCm ${version}`, { skip, concurrency: 2 }, () => {
    for (const { title, words, flags } of ROUTES[version]) {
      test(`each call is recorded once, with its work, through ${title}`, async () => {
        const perThread = `per_thread=${Number(title === PRELOADED.title)}`;
        const scene = await recordScene([...program, perThread, ...words], {
          flags,
          gpu: { gpus: 2 },
        });
        const { calls, printed } = scene;
        assert.deepEqual(scene.problems, []);
        const own = announced(calls, printed);
        assert.deepEqual(
          own.map(({ name, result, kind, bytes, streamKey, direction }) => {
            return { name, result, kind, bytes: Number(bytes), streamKey, direction };
          }),
          printed,
        );
        // Whether one of the program's other calls loads code depends on the release.
        const others = calls.filter((call) => !own.includes(call));
        assert.deepEqual(
          others.filter(({ kind, flags }) => kind !== 'load' || !(flags & LOADED_CODE)),
          [],
        );
        assertLinked(scene);
        assertCopiesCountOnce(calls, scene.summary);

        const launches = own.filter(({ kind }) => kind === 'launch');
        assert.deepEqual(
          launches.slice(0, 5).map(({ dispatches }) => dispatches.at(-1)?.workgroupCount[0]),
          [1, 2, undefined, 3, 4],
        );
        const loaded = (call) => Boolean(call.flags & LOADED_CODE);
        assert.deepEqual([own[0], launches[0], launches[1]].map(loaded), [true, true, false]);
        assert.ok(loaded(own.find(({ name }) => name === 'hipModuleLoad')));
        for (const call of own) {
          const { name, kind, flags, bytes } = call;
          const blocks = ['wait', 'free'].includes(kind) || name === 'hipMemcpy' || bytes === 7n;
          if (blocks || kind !== 'copy') assert.equal(Boolean(flags & WAITS), blocks, name);
          if (blocks || kind === 'launch') assert.equal(call.stackId !== 0, blocks, name);
        }
      });
    }

    const { words, flags, title } = ROUTES[version].at(-1);

    test(`streams are told apart, however they share queues, through ${title}`, async () => {
      const scene = await recordScene([...program, 'scene=streams', ...words], { flags });
      assert.deepEqual(scene.problems, []);
      assertLinked(scene);
      const launched = scene.calls.filter(({ kind }) => kind === 'launch');
      const kernels = launched.map(({ dispatches }) => dispatches.at(-1));
      assert.equal(kernels.length, 8 * 50 + 16);
      for (const kernel of kernels) assert.equal(kernel.streamKey - 1, kernel.workgroupCount[0]);
      const ofEight = kernels.filter(({ workgroupCount }) => workgroupCount[0] <= 8);
      assert.equal(distinct(ofEight.map(({ queue }) => queue)).length, 4);
      assert.ok(scene.printed[0].reused > 0, 'HIP used an address again');
    });

    test('a graph and its nodes keep their numbers across replays', async () => {
      const scene = await recordScene([...program, 'scene=graphs', 'replays=20']);
      assert.deepEqual(scene.problems, []);
      assertLinked(scene);
      const nodes = scene.dispatches.filter(({ workgroupCount }) => workgroupCount[0] >= 100);
      assert.equal(nodes.length, 5 * 12 * 20);
      const count = (keyOf) => distinct(nodes.map((n) => String(keyOf(n)))).length;
      assert.ok(nodes.every(({ graph }) => graph > 0));
      assert.deepEqual(
        [
          count(({ graph }) => graph),
          count(({ graph, workgroupCount }) => [graph, Math.floor(workgroupCount[0] / 100)]),
          count(({ graph, graphNode }) => [graph, graphNode]),
          count(({ graph, graphNode, workgroupCount }) => [graph, graphNode, workgroupCount[0]]),
        ],
        [5, 5, 60, 60],
      );
      // The graph's copy is made at each replay, and not when it was captured.
      assert.deepEqual(
        scene.summary.copies.map(({ direction, count, unsized }) => [direction, count, unsized]),
        [[null, 100, 100]],
      );
    });

    test(`results are recorded, and HIP remembers the same errors, through ${title}`, async () => {
      const command = [...program, 'scene=errors', ...words];
      const { calls, printed } = await recordScene(command, { flags });
      const alone = run(command[0], command.slice(1), { env: virtualGpu().env });
      assert.deepEqual(printed, linesOf(alone));
      const results = (rows) => rows.filter(({ kind }) => kind === 'launch').map((c) => c.result);
      assert.deepEqual(results(calls), results(printed));
      assert.equal(results(calls).filter(Boolean).length, 36);
    });
  });
}
