import assert from 'node:assert/strict';
import { test } from 'node:test';
import { memorySink, openDevice } from 'halprof';
import { compileGlob } from '../../dist/base/glob.js';
import { seededRandom } from '../support/random.js';
import { codesOf, summaryOf } from '../support/reading.js';
import { captureOf, deviceFor, recordsOf } from '../support/recording.js';
import { recordsIn } from '../support/sinks.js';

const families = ['dispatch-events', 'host-execution', 'queue-events'];

/** Work whose `submissionId` is its index. */
const WORK = [
  { name: 'matmul_f16' },
  { name: '_Z6reduceIfEvPT_.kd', queue: 1 },
  { name: 'é', device: 1, commandBuffer: 2n ** 63n + 1n, commandIndex: 0 },
  { name: 'matmul_f16', device: 1, queue: 1, commandBuffer: 4, commandIndex: 3 },
  { name: undefined, commandBuffer: 4n },
];

for (const [filter, selected] of [
  [{}, [0, 1, 2, 3, 4]],
  [{ function: '*' }, [0, 1, 2, 3]],
  [{ function: 'matmul' }, []],
  [{ function: '*matmul*' }, [0, 3]],
  [{ function: 'void reduce<*>(*)' }, [1]],
  [{ function: '_Z6reduceIfEvPT_' }, [1]],
  [{ function: '??' }, [2]],
  [{ device: 1 }, [2, 3]],
  [{ queue: 1 }, [1, 3]],
  [{ commandBuffer: 4 }, [3, 4]],
  [{ commandBuffer: 2n ** 63n + 1n }, [2]],
  [{ commandIndex: 0 }, [2]],
  [{ function: 'mat*', device: 1, queue: 1, commandIndex: 3 }, [3]],
]) {
  test(`the filter ${Object.entries(filter).join(' ')} selects [${selected}]`, async (t) => {
    const device = await deviceFor(t);
    device.registerDevice({ name: 'second' });
    const { file, result } = await captureOf(device, { families, filter }, () => {
      for (const [submissionId, { name, device: index, queue, ...rest }] of WORK.entries()) {
        const recorder = device.createRecorder({ device: index, queue });
        const target = {
          function: name && device.registerExecutable({ functions: [name] }).functions[0],
          ...rest,
        };
        assert.equal(recorder.shouldProfileDispatch(target), selected.includes(submissionId));
        recorder.dispatch({ ...target, submissionId, startTick: 1, endTick: 2 });
        recorder.hostExecution({ ...target, submissionId, startNs: 1, endNs: 2 });
        recorder.queueEvent({ type: 'dispatch', submissionId });
      }
    });
    const ids = async (type) =>
      (await recordsOf(file, type)).map((record) => Number(record.submissionId));
    assert.deepEqual(await ids('dispatch-events'), selected);
    assert.deepEqual(await ids('host-execution-events'), selected);
    assert.deepEqual(await ids('queue-events'), [0, 1, 2, 3, 4]);
    const account = {
      submitted: 5,
      recorded: selected.length,
      filtered: 5 - selected.length,
      skipped: 0,
      dropped: 0,
      unfinished: 0,
    };
    assert.deepEqual(result.dispatches, account);
    assert.deepEqual((await summaryOf(file)).dispatches, account);
    // These ticks come with no clock, and that is all that is wrong.
    assert.deepEqual(codesOf(result), selected.length > 0 ? ['NO_DEVICE_CLOCK'] : []);
  });
}

test('the glob agrees with a regular expression on random patterns', () => {
  const random = seededRandom(7);
  const word = (letters, most) =>
    Array.from(
      { length: random() * most },
      () => letters[Math.floor(random() * letters.length)],
    ).join('');
  let matches = 0;
  for (let trial = 0; trial < 5000; trial++) {
    // Long parts make the matcher's state span several words.
    const long = trial % 10 === 0;
    const pattern = long ? `*${word('aaaaaaaaaa?', 80)}b*` : word('ab?*', 8);
    const name = long ? word(`${'a'.repeat(50)}b`, 200) : word('ab', 10);
    const expected = new RegExp(`^${pattern.replaceAll('?', '.').replaceAll('*', '.*')}$`).test(
      name,
    );
    assert.equal(compileGlob(pattern)(name), expected, `${pattern} on ${name}`);
    matches += expected;
  }
  assert.ok(matches > 500);
});

test('a pattern that would make a backtracking matcher run for ever is answered', () => {
  const matches = compileGlob(`${'*a'.repeat(200)}*b*c`);
  assert.equal(matches(`${'a'.repeat(65536)}c`), false);
  assert.equal(matches(`${'a'.repeat(65536)}bc`), true);
});

test('affinity masks resolve as in IREE', async () => {
  const device = await openDevice({ driver: 'host' });
  device.registerDevice({ name: 'second' });
  const queues = (mask) =>
    device.resolveAffinity(mask).map(({ device, queue }) => `${device}/${queue}`);
  assert.deepEqual(queues(2n ** 64n - 1n), ['0/0', '0/1', '1/0', '1/1']);
  assert.deepEqual(queues(0b111010), ['0/1', '1/1']);
  for (const mask of [0, 0b10000]) assert.throws(() => queues(mask), { code: 'INVALID_ARGUMENT' });
  assert.throws(() => device.createRecorder({ device: 2 }), { code: 'OUT_OF_RANGE' });
  assert.throws(() => device.registerCommandBuffer({ affinity: 0b0110 }), {
    code: 'UNIMPLEMENTED',
  });
  assert.deepEqual(
    [device.registerCommandBuffer(), device.registerCommandBuffer({ affinity: 0b1000 })],
    [1, 2],
  );

  const sink = memorySink();
  await device.beginProfiling({ families, sink });
  device.createRecorder({ affinity: 0b1100 }).queueEvent({ type: 'copy' });
  await device.close();
  assert.deepEqual(
    recordsIn(sink, 'command-buffers').map((b) => [b.device, b.queueAffinity]),
    [
      [0, 0b11n],
      [1, 0b1000n],
    ],
  );
  assert.deepEqual(
    recordsIn(sink, 'queue-events').map((e) => [e.device, e.queue, e.streamId]),
    [[1, 0, 1n << 32n]],
  );
});
