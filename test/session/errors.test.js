// A wrong option or field gives an error that names it, its value and, for a near miss, the spelling.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  fileSink,
  flightRecorder,
  HalprofError,
  memorySink,
  openDevice,
  openSharedDevice,
  streamSink,
  teeSink,
} from 'halprof';
import { captureOf, deviceFor, recordsOf } from '../support/recording.js';

async function assertRefused(attempt, message) {
  const error = await (async () => attempt())().then(
    () => assert.fail(`${attempt} was accepted`),
    (thrown) => thrown,
  );
  assert.ok(error instanceof HalprofError, error.stack);
  assert.equal(error.code, 'INVALID_ARGUMENT');
  assert.match(error.message, message);
}

test('options', async (t) => {
  const device = await deviceFor(t);
  const begin = (options) =>
    device.beginProfiling({ families: ['queue-events'], sink: memorySink(), ...options });
  for (const [attempt, message] of [
    [() => openDevice({ driver: 'amdgpuu' }), /driver: .*'amdgpuu': did you mean amdgpu\?/],
    [() => openDevice('host'), /options must be an object, but is 'host'/],
    [
      () => begin({ flushIntervalMS: 5 }),
      /'flushIntervalMS': did you mean flushIntervalMs\? \(given 5\)/,
    ],
    [
      () => begin({ families: ['queue-event'] }),
      /families\[0\]: .*'queue-event': did you mean queue-events\?/,
    ],
    [() => begin({ families: 'queue-events' }), /families must be an array, but is 'queue-events'/],
    [() => begin({ filter: { funtion: 'a' } }), /filter option 'funtion': did you mean function\?/],
    [
      () => begin({ filter: { function: '' } }),
      /filter\.function must be a string that is not empty, but is ''/,
    ],
    [() => begin({ filter: { commandBuffer: 0 } }), /filter\.commandBuffer is 0/],
    [
      () => begin({ filter: { commandBuffer: -1n } }),
      /filter\.commandBuffer must be .*, but is -1n/,
    ],
    [() => begin({ flushIntervalMs: -1 }), /flushIntervalMs must be a number from 0 .*, but is -1/],
    [() => begin({ flushIntervalMs: NaN }), /flushIntervalMs .*, but is NaN/],
    [() => begin({ ringCapacity: 1.5 }), /ringCapacity must be an integer .*, but is 1\.5/],
    [
      () => begin({ attributes: { a: {} } }),
      /attributes\.a must be a string or a number or a boolean/,
    ],
    [() => begin({ counterSets: [{ counters: ['SQ_WAVES'] }] }), /counterSets needs 'counters'/],
    [() => begin({ sink: undefined }), /sink must be a sink.*, but is undefined/],
    [() => begin({ sink: { begin() {}, end() {} } }), /sink must be a sink.* with write/],
    [() => begin({ onError: true }), /onError must be a function, but is true/],
    [() => device.createRecorder({ queu: 1 }), /did you mean queue\?/],
    [() => device.createRecorder({ affinity: 1, queue: 1 }), /not both/],
    [() => device.registerExecutable({ name: 'model' }), /must have functions/],
    [
      () => device.registerExecutable({ functions: [3] }),
      /functions\[0\] must be a string or an object, but is 3/,
    ],
    [
      () => device.registerExecutable({ functions: [], codeObject: 'ELF' }),
      /codeObject must be a Uint8Array/,
    ],
    [
      () => device.registerCommandBuffer({ operations: [{ type: 'dispach' }] }),
      /did you mean dispatch\?/,
    ],
    [
      () => device.registerDevice({ name: 'npu', uuid: 'abc' }),
      /uuid must be 32 hex digits, but is 'abc'/,
    ],
    [() => openSharedDevice({}), /what device\.share\(\) returned/],
    [() => fileSink(), /must be a path, but is undefined/],
    [() => fileSink('a', { overwite: true }), /did you mean overwrite\?/],
    [() => flightRecorder({ maxBytes: '1 MiB' }), /maxBytes must be an integer .*, but is '1 MiB'/],
    [() => streamSink('out'), /a writable stream/],
    [() => teeSink(memorySink(), null), /argument 2 must be a sink/],
  ]) {
    await assertRefused(attempt, message);
  }
  const session = await begin({});
  await assertRefused(() => session.end({ timeout: 5 }), /did you mean timeoutMs\?/);
  assert.ok((await session.end()).complete);
});

test('fields, and a refused event leaves no trace', async (t) => {
  const device = await deviceFor(t);
  const recorder = device.createRecorder();
  const families = ['queue-events', 'memory-events', 'host-execution', 'dispatch-events'];
  const { file, result } = await captureOf(device, { families }, async () => {
    const queue = (fields) => recorder.queueEvent({ type: 'copy', ...fields });
    for (const [attempt, message] of [
      [
        () => queue({ type: 'dispach' }),
        /queueEvent: unknown type 'dispach': did you mean dispatch\?/,
      ],
      [() => queue({ type: 'none' }), /unknown type 'none'/],
      [() => queue({ type: 'toString' }), /unknown type 'toString'/],
      [() => queue({ type: undefined }), /type must be one of barrier, .*, but is undefined/],
      [
        () => queue({ submisionId: 4 }),
        /unknown field 'submisionId': did you mean submissionId\? \(given 4\)/,
      ],
      [() => queue({ waitCount: 9, submissionId: -1 }), /submissionId must be .*, but is -1$/],
      [() => queue({ submissionId: 2 ** 53 }), /submissionId .*, but is 9007199254740992$/],
      [() => queue({ submissionId: 2n ** 64n }), /but is 18446744073709551616n$/],
      [() => queue({ payloadLength: '4096' }), /payloadLength .*, but is '4096'$/],
      [() => queue({ payloadLength: NaN }), /but is NaN$/],
      [() => queue({ waitCount: 2 ** 32 }), /waitCount must be an integer from 0 to 2\^32 - 1/],
      [() => queue({ hostTimeNs: 2n ** 63n }), /hostTimeNs must be at most/],
      [() => recorder.queueEvent(), /must be an object, but is undefined/],
      [() => recorder.memoryEvent({ type: 'buffer_allocate' }), /did you mean buffer-allocate\?/],
      [
        () => recorder.hostExecution({ function: 'matmul', startNs: 1 }),
        /function must be .*registerExecutable.*'matmul'/,
      ],
      [() => recorder.hostExecution({ startNs: 12.5 }), /startNs .*, but is 12\.5/],
      [() => recorder.dispatch({ startTick: 1 }), /endTick .*, but is undefined/],
      [
        () => recorder.dispatch({ startTick: 1, endTick: 2, gridSize: [1, 2] }),
        /gridSize must be an array of three/,
      ],
      [
        () => recorder.clockSample({ deviceTick: 1, hostTimeBeginNs: 5, hostTimeEndNs: 4 }),
        /hostTimeEndNs must be at least/,
      ],
      [() => recorder.beginRange(7), /name must be a string/],
      [() => recorder.beginRange('a', { parnet: 1 }), /did you mean parent\?/],
      [() => recorder.enabled('dispatch-event'), /did you mean dispatch-events\?/],
    ]) {
      await assertRefused(attempt, message);
    }
    queue({ submissionId: 1 });
  });
  assert.ok(result.complete);
  assert.deepEqual(
    (await recordsOf(file, 'queue-events')).map((e) => [e.submissionId, e.waitCount]),
    [[1n, 0]],
  );
});

test('a misspelt field is named under a filter too', async (t) => {
  const device = await deviceFor(t);
  const recorder = device.createRecorder();
  const [fucntion] = device.registerExecutable({ functions: ['matmul'] }).functions;
  const options = { families: ['host-execution', 'dispatch-events'], filter: { function: 'mat*' } };
  await captureOf(device, options, async () => {
    const hint = /did you mean function\?/;
    await assertRefused(() => recorder.hostExecution({ fucntion, startNs: 1 }), hint);
    await assertRefused(() => recorder.dispatch({ fucntion, startTick: 1, endTick: 2 }), hint);
    await assertRefused(() => recorder.shouldProfileDispatch('matmul'), /but is 'matmul'/);
  });
});

test('a misspelt field is refused however many events came before, stored or dropped', async (t) => {
  const device = await deviceFor(t);
  const recorder = device.createRecorder();
  const families = ['queue-events', 'memory-events', 'host-execution', 'dispatch-events'];
  const events = {
    queueEvent: { type: 'copy' },
    memoryEvent: { type: 'buffer-free' },
    hostExecution: { startNs: 1 },
    dispatch: { startTick: 1, endTick: 2 },
  };
  for (const ringCapacity of [undefined, 1]) {
    await captureOf(device, { families, ringCapacity }, async () => {
      for (const [method, event] of Object.entries(events)) {
        for (let i = 0; i < 30_000; i++) recorder[method](event);
        const misspelt = { ...event, submisionId: 1 };
        await assertRefused(() => recorder[method](misspelt), /did you mean submissionId/);
      }
    });
  }
});
