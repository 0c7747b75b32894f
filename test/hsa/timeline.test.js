import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { libraryPath } from '../../dist/record/native/addon.js';
import { codeObject } from '../support/rocm.js';
import {
  assertExact,
  assertSame,
  dispatchesOf,
  onEachRocm,
  profileOnGpu,
  upTo,
} from './harness.js';

const numbersIn = (stdout) => stdout.match(/^\d+$/gm).map(BigInt);
const distinct = (records, field) => new Set(records.map((record) => record[field])).size;

onEachRocm((release) => {
  const scenario = (name, args = [], options = {}) =>
    profileOnGpu(release, 'hsa_timeline', [`scenario=${name}`, ...args], options);
  const operationsOf = async (run, wanted) =>
    (await run.records('queue-device-events'))
      .filter(({ type }) => type === wanted)
      .sort((a, b) => Number(a.payloadLength - b.payloadLength));

  test('a graph of 64 nodes, replayed 8 times, gives 512 records', async () => {
    const run = await profileOnGpu(release, 'hip_graph', []);
    const all = await assertExact(run, run.gpu.readLog('dispatch').length);
    const nodes = all.filter(({ symbol }) => symbol === 'graph_node');
    assert.deepEqual(
      nodes.map(({ tag }) => tag),
      upTo(64).flatMap((tag) => Array(8).fill(tag)),
    );
    const submissions = new Set((await run.records('queue-events')).map((e) => e.submissionId));
    assert.ok(nodes.every(({ submissionId }) => submissions.has(submissionId)));
    assert.equal(new Set(nodes.map((d) => `${d.submissionId} ${d.position}`)).size, 512);
    assert.equal(distinct(nodes, 'correlationId'), 512);
  });

  test('a dispatch links to its submission and range, and has a correlation id', async () => {
    const run = await scenario('ranges', [`library=${libraryPath()}`]);
    const dispatches = await assertExact(run, 4);
    const ranges = await run.records('range-events');
    const [step, request] = ['step', 'request'].map(
      (wanted) => ranges.find(({ name }) => name === wanted).rangeId,
    );
    const own = dispatches.map(({ eventId }) => 2n ** 52n + eventId);
    const events = await run.records('queue-events');
    assert.deepEqual(
      dispatches.map(({ rangeId, correlationId, position, submissionId }) => {
        const { type, operationCount } = events.find((e) => e.submissionId === submissionId);
        return [rangeId, correlationId, position, type, operationCount];
      }),
      [
        [0n, own[0], 0, 'dispatch', 1],
        [step, own[1], 0, 'execute', 3],
        [step, own[2], 1, 'execute', 3],
        [request, 77n, 0, 'dispatch', 1],
      ],
    );
    const ticks = (records) => records.map((r) => `${r.startTick} ${r.endTick}`).sort();
    const barriers = await operationsOf(run, 'barrier');
    assert.equal(barriers.length, 2);
    assert.deepEqual(ticks(barriers), ticks(run.gpu.readLog('barrier')));
  });

  test("a lone dispatch's queue event is the same whether or not the dispatch is recorded", async () => {
    const recorded = (session) =>
      profileOnGpu(release, 'hsa_stress', ['dispatches=30', 'signals=mixed'], { session });
    const eventsOf = async (run) =>
      (await run.records('queue-events'))
        .filter(({ type }) => type === 'dispatch')
        .sort((a, b) => Number(a.submissionId - b.submissionId));
    const both = await recorded();
    const dispatches = (await assertExact(both, 30)).sort((a, b) => Number(a.eventId - b.eventId));
    const events = await eventsOf(both);
    assert.deepEqual(
      events.map((e) => [e.submissionId, e.hostTimeNs, e.threadId, e.signalCount]),
      dispatches.map((d, i) => [d.submissionId, d.submitTimeNs, d.threadId, i % 3 ? 0 : 1]),
    );
    assert.equal(distinct([...events, ...dispatches], 'eventId'), 60);

    const ofOneRun = { pid: 0, threadId: 0, eventId: 0, submissionId: 0, hostTimeNs: 0 };
    const lasting = (event) => ({ ...event, ...ofOneRun });
    const alone = await eventsOf(await recorded({ families: ['queue-events'] }));
    assert.deepEqual(events.map(lasting), alone.map(lasting));
  });

  test('each dispatch is credited to the thread that reserved its slot, however far ahead', async () => {
    const run = await profileOnGpu(release, 'hsa_stalled_slot', []);
    const dispatches = (await assertExact(run, 1001)).sort((a, b) => a.position - b.position);
    const [stalled, ...behind] = dispatches;
    assert.equal(distinct(behind, 'threadId'), 1);
    assert.notEqual(behind[0].threadId, stalled.threadId);
  });

  for (const sdma of ['1', '0']) {
    test(`copies have their bytes and device times, with HSA_ENABLE_SDMA=${sdma}`, async () => {
      const run = await scenario('copies', [], { env: (e) => ({ ...e, HSA_ENABLE_SDMA: sdma }) });
      await assertExact(run, 3);
      const copies = await operationsOf(run, 'copy');
      const sizes = upTo(3).flatMap((round) => [0, 4, 8].map((n) => BigInt(round * 65536 + n)));
      assert.deepEqual(
        copies.map(({ payloadLength }) => payloadLength),
        sizes,
      );
      // An engine's timestamps are commands around the copy. A kernel's are its own.
      const log = run.gpu.readLog().filter(({ type }) => type === 'copy' || type === 'blit');
      const events = await run.records('queue-events');
      const lines = log.slice(-sizes.length);
      assert.equal(lines.filter(({ type }) => type === 'copy').length, sdma === '1' ? 9 : 0);
      copies.forEach((copy, index) => {
        const inside = log.filter(
          (l) => copy.startTick <= l.startTick && l.endTick <= copy.endTick,
        );
        assert.deepEqual(inside, [lines[index]]);
        const event = events.find(({ submissionId }) => submissionId === copy.submissionId);
        assert.deepEqual([event.type, event.payloadLength], ['copy', copy.payloadLength]);
        assert.equal(event.device, copy.device);
      });
    });
  }

  test('copies and barriers that have no times are still in the capture', async () => {
    const run = await scenario('untimed-copies');
    assert.deepEqual(
      (await operationsOf(run, 'copy')).map((c) => [c.payloadLength, c.endTick > 0n, c.flags]),
      [100n, 200n, 300n, 400n].map((bytes) => [bytes, bytes === 300n, 0]),
    );
    assert.deepEqual(run.codes, ['COPIES_UNTIMED', 'NO_DISPATCH']);
    assert.match(run.result.problems[0].message, /made 3 copies/);
    assert.deepEqual(
      (await operationsOf(run, 'barrier')).map(({ endTick }) => endTick),
      [0n],
    );
  });

  test("HIP's copies are all timed, and its data stays right", async () => {
    const run = await profileOnGpu(release, 'hip_copies', []);
    await assertExact(run, run.gpu.readLog('dispatch').length);
    const bytes = (await operationsOf(run, 'copy')).map(({ payloadLength }) => payloadLength);
    const sum = (values) => values.reduce((total, value) => total + Number(value), 0);
    assert.equal(sum(bytes), sum(run.gpu.readLog('copy').map((line) => line.bytes)));
  });

  test('an id joins each allocation to its free, though addresses are reused', async () => {
    const run = await scenario('allocations', [], {
      late: true,
      async drive({ printed, begin, proceed }) {
        await printed(/allocated/);
        await begin();
        proceed();
      },
    });
    const addresses = numbersIn(run.stdout);
    assert.ok(new Set(addresses).size < 4, 'no address was reused');
    const events = await run.records('memory-events');
    const allocations = events.filter(({ type }) => type === 'buffer-allocate');
    assert.equal(distinct(allocations, 'allocationId'), 4);
    const [gpu] = (await run.records('queues')).map(({ device }) => device).slice(-1);
    assert.deepEqual(
      events.map((e) => [e.type, e.allocationId, e.backingId, e.length, e.device]),
      addresses.flatMap((address, i) =>
        ['buffer-allocate', ...(i < 3 ? ['buffer-free'] : [])].map((type) => [
          type,
          allocations[i].allocationId,
          address,
          BigInt(4096 * (i + 1)),
          i === 2 ? null : gpu,
        ]),
      ),
    );
  });

  test('a kernel at a reused address has the name of what is loaded there now', async () => {
    const files = [`first=${codeObject('kernel_one')}`, `second=${codeObject('kernel_two')}`];
    const run = await scenario('executables', files);
    const addresses = numbersIn(run.stdout);
    assert.ok(addresses.some((address, i) => address === addresses[i + 1]));
    const dispatches = await assertExact(run, 6);
    const loads = await run.records('executables');
    const unloads = await run.records('executable-unloads');
    assert.equal(unloads.length, 6);
    for (const { tag, symbol, executableId, submitTimeNs } of dispatches) {
      assert.equal(symbol, tag % 2 ? 'kernel_one' : 'kernel_two');
      const timeIn = (records) => records.find((r) => r.executableId === executableId).hostTimeNs;
      assert.ok(timeIn(loads) < submitTimeNs && submitTimeNs < timeIn(unloads));
    }
  });

  test('the capture names the HSA and HIP libraries that were mapped', async () => {
    const run = await profileOnGpu(release, 'hip_module', ['launches=1', 'timed=0']);
    const real = (name) => fs.realpathSync(path.join(release.libDir, name));
    assert.deepEqual((await run.records('libraries')).map((library) => library.path).sort(), [
      real('libamdhip64.so'),
      real('libhsa-runtime64.so'),
    ]);
  });

  const filters = [
    [{ function: '_Z10timed_gemmIf*' }, ({ symbol }) => symbol.startsWith('_Z10timed_gemmIf')],
    [{ function: 'attention::timed_softmax(*' }, ({ symbol }) => symbol.includes('softmax')],
    // Device 0 is the host's. A GPU's queues are numbered in order of creation.
    [{ device: 2 }, ({ gpu }) => gpu === 1],
    [{ queue: 1, function: 'timed_wait' }, (l, second) => second(l) && l.symbol === 'timed_wait'],
  ];
  for (const [filter, selects] of filters) {
    test(`the filter ${JSON.stringify(filter)} accounts for every dispatch`, async () => {
      const args = ['gpus=2', 'queues=2', 'dispatches=250', 'signals=mixed'];
      const run = await profileOnGpu(release, 'hsa_stress', args, { gpus: 2, session: { filter } });
      const log = run.gpu.readLog('dispatch');
      const second = (line) => log.some(({ gpu, queue }) => gpu === line.gpu && queue < line.queue);
      const wanted = log.filter((line) => selects(line, second));
      assertSame(await dispatchesOf(run), wanted);
      const [recorded, filtered] = [wanted.length, 1000 - wanted.length];
      const rest = { skipped: 0, dropped: 0, unfinished: 0 };
      assert.deepEqual(run.result.dispatches, { submitted: 1000, recorded, filtered, ...rest });
      assert.ok(run.result.complete);
    });
  }
});
