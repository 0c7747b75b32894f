import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setImmediate as tick } from 'node:timers/promises';
import { memorySink } from 'halprof';
import { codesOf, csvRowsOf, summaryOf } from '../support/reading.js';
import { captureOf, deviceFor, recordsOf } from '../support/recording.js';
import { requirement } from '../support/requirements.js';
import { recordsIn, spySink } from '../support/sinks.js';
import { verifierProgram, verifyChunks } from '../support/verifier.js';

const families = [
  'queue-events',
  'memory-events',
  'host-execution',
  'dispatch-events',
  'device-queue-events',
];

let count = 0;
const wide = () => [2n ** 53n, 2n ** 63n, 2n ** 64n - 1000n][++count % 3] + BigInt(count);
const time = () => 2n ** 62n + BigInt(++count);
const small = () => 2 ** 32 - 2 * ++count;
const triple = () => [small(), small(), small()];
const fill = (make, names) => Object.fromEntries(names.split(' ').map((name) => [name, make()]));

/** Each method's record type, what it must be given, and every other field, all with different values. */
const KINDS = {
  queueEvent: [
    'queue-events',
    { type: 'host-call' },
    {
      ...fill(wide, 'submissionId commandBuffer allocationId payloadLength'),
      ...fill(time, 'hostTimeNs readyHostTimeNs'),
      ...fill(small, 'flags waitCount signalCount barrierCount operationCount'),
      dependencyStrategy: 'software-defer',
    },
  ],
  memoryEvent: [
    'memory-events',
    { type: 'pool-materialize' },
    {
      ...fill(
        wide,
        'allocationId length poolId backingId submissionId offset alignment memoryType bufferUsage',
      ),
      ...fill(wide, 'poolBytesReserved poolBytesFree poolBytesCommitted poolBudgetLimit'),
      ...fill(small, 'flags result frontierEntryCount poolReservationCount poolSlabCount'),
      hostTimeNs: time(),
    },
  ],
  hostExecution: [
    'host-execution-events',
    fill(time, 'startNs endNs'),
    {
      ...fill(
        wide,
        'submissionId commandBuffer range correlationId allocationId payloadLength tileCount',
      ),
      ...fill(small, 'commandIndex statusCode operationCount'),
      ...fill(triple, 'workgroupCount workgroupSize'),
      ...{ type: 'fill', tileDurationSumNs: time(), flags: 7 },
    },
  ],
  dispatch: [
    'dispatch-events',
    fill(wide, 'startTick endTick'),
    {
      ...fill(wide, 'submissionId commandBuffer range correlationId'),
      ...fill(small, 'commandIndex position groupSegmentBytes privateSegmentBytes'),
      ...fill(triple, 'workgroupCount workgroupSize gridSize'),
      ...{ submitTimeNs: time(), flags: 3 },
    },
  ],
  deviceQueueEvent: [
    'queue-device-events',
    { type: 'copy', ...fill(wide, 'startTick endTick') },
    {
      ...fill(wide, 'submissionId commandBuffer allocationId payloadLength'),
      ...fill(small, 'operationCount flags'),
    },
  ],
  clockSample: [
    'clock-correlations',
    { deviceTick: wide(), ...fill(time, 'hostTimeBeginNs hostTimeEndNs') },
    {},
  ],
  relationship: [
    'event-relationships',
    {
      type: 'queue-submission-dispatch',
      sourceType: 'queue-submission',
      targetType: 'dispatch-event',
      ...fill(wide, 'sourceId targetId'),
    },
    fill(wide, 'sourceSecondaryId targetSecondaryId'),
  ],
};
const stored = (name) => ({ commandBuffer: 'commandBufferId', range: 'rangeId' })[name] ?? name;
const repeatable = (record) => ({ ...record, eventId: 0, relationshipId: 0, hostTimeNs: 0 });

for (const [method, [type, required, optional]] of Object.entries(KINDS)) {
  test(`${method} stores each field exactly, and none leaks into the slot's next event`, async (t) => {
    const device = await deviceFor(t);
    const recorder = device.createRecorder({
      device: device.registerDevice({ name: 'npu' }).index,
      queue: 5,
    });
    const sink = memorySink();
    const session = await device.beginProfiling({ families, sink, ringCapacity: 1 });
    const roundTrip = async (event) => {
      const id = recorder[method](event);
      await session.flush();
      const record = sink.chunks.at(-1).records()[0];
      assert.equal(sink.chunks.at(-1).type, type);
      assert.equal(record.eventId ?? record.sampleId ?? record.relationshipId, BigInt(id));
      for (const [name, value] of Object.entries(event))
        assert.deepEqual(record[stored(name)], value, name);
      return record;
    };
    const plain = await roundTrip(required);
    assert.deepEqual(
      [plain.device, plain.queue ?? 5, plain.streamId ?? (1n << 32n) | 5n],
      [1, 5, (1n << 32n) | 5n],
    );
    assert.equal(plain.threadId ?? process.pid, process.pid);
    for (const name of Object.keys(optional).reverse()) {
      assert.throws(() => recorder[method]({ ...required, ...optional, [name]: -1 }), /-1/);
      assert.deepEqual(repeatable(await roundTrip(required)), repeatable(plain), name);
    }
    await roundTrip({ ...required, ...optional });
    for (const [name, value] of Object.entries(optional)) {
      await roundTrip({ ...required, [name]: value });
      const next = await roundTrip(required);
      assert.deepEqual(repeatable(next), repeatable(plain), name);
    }
    assert.ok(recordsIn(sink, 'queues').some(({ device, queue }) => device === 1 && queue === 5));
  });
}

const verifier = requirement(verifierProgram);
test(
  "FlatBuffers' verifier accepts every kind of chunk, and files keep wide values",
  verifier,
  async (t) => {
    const device = await deviceFor(t);
    const [recorder, sink] = [device.createRecorder(), spySink()];
    device.registerCommandBuffer({ operations: [{ type: 'barrier' }] });
    device.registerExecutable({
      functions: ['é', ''],
      codeObject: Uint8Array.of(1),
      loads: [{ device: 0 }],
    });
    const session = await device.beginProfiling({
      families: [...families, 'executable-metadata'],
      sink,
      ringCapacity: 2,
    });
    for (const [method, [, required, optional]] of Object.entries(KINDS)) {
      for (let i = 0; i < 50; i++) recorder[method]({ ...required, ...optional });
    }
    recorder.mark('odd');
    await session.end();
    // The header holds two chunks, and the end one.
    assert.equal(verifyChunks(sink.file()), sink.chunks.length + 3);
    const [dispatch] = await recordsOf(sink.file(), 'dispatch-events');
    assert.deepEqual(
      [dispatch.endTick, dispatch.submissionId],
      [KINDS.dispatch[1].endTick, KINDS.dispatch[2].submissionId],
    );
  },
);

test('events are stamped with the host clock, and safe integers are exact', async (t) => {
  const device = await deviceFor(t);
  const recorder = device.createRecorder({ device: null });
  const times = [];
  const { file } = await captureOf(device, { families }, () => {
    times.push(process.hrtime.bigint());
    recorder.queueEvent({
      type: 'copy',
      submissionId: Number.MAX_SAFE_INTEGER,
      payloadLength: 2 ** 32,
    });
    times.push(process.hrtime.bigint());
  });
  const [event] = await recordsOf(file, 'queue-events');
  assert.ok(times[0] <= event.hostTimeNs && event.hostTimeNs <= times[1]);
  assert.deepEqual(
    [event.submissionId, event.payloadLength, event.device],
    [2n ** 53n - 1n, 2n ** 32n, null],
  );
});

test("a runtime's own device gets host times from its clock samples", async (t) => {
  const device = await deviceFor(t);
  const [kernel] = device.registerExecutable({ functions: ['_Z6reduceIfEvPT_.kd'] }).functions;
  const base = 2n ** 63n;
  const { file } = await captureOf(device, { families }, () => {
    const recorder = device.createRecorder({
      device: device.registerDevice({ name: 'npu' }).index,
    });
    const sample = (tick, ns) =>
      recorder.clockSample({
        deviceTick: base + tick,
        hostTimeBeginNs: ns - 10n,
        hostTimeEndNs: ns + 10n,
      });
    sample(0n, 1_000_000n);
    recorder.dispatch({ function: kernel, startTick: base + 100n, endTick: base + 350n });
    sample(100_000n, 5_000_000n);
  });
  const [row] = await csvRowsOf(file);
  assert.deepEqual(
    [row.name, row.device, row.start_ns, row.end_ns],
    ['void reduce<float>(float*)', '1', '1004000', '1014000'],
  );
});

test('ranges overlap, span awaits and carry any name across the end of their ring', async (t) => {
  const device = await deviceFor(t);
  const recorder = device.createRecorder();
  const names = Array.from(
    { length: 6000 },
    (_, i) => `${i} é🙂${'x'.repeat((i * 37) % 900)}`,
  ).concat('', 'y'.repeat(65536));
  let outer;
  const { file, result } = await captureOf(device, { families }, async () => {
    outer = recorder.beginRange('request', { correlationId: 2n ** 63n + 5n });
    const ids = names.map((name) => recorder.beginRange(name, { parent: outer }));
    await tick();
    for (const id of [outer, ...ids]) recorder.endRange(id);
  });
  assert.ok(result.complete);
  const events = await recordsOf(file, 'range-events');
  const [request, ...begins] = events.filter((event) => event.type === 'begin');
  assert.deepEqual([request.rangeId, request.correlationId], [BigInt(outer), 2n ** 63n + 5n]);
  assert.deepEqual(
    begins.map((event) => [event.name, event.parentId]),
    names.map((name) => [name, BigInt(outer)]),
  );
  assert.deepEqual(
    events.filter((e) => e.type === 'end').map((e) => e.rangeId),
    [request, ...begins].map((e) => e.rangeId),
  );
});

test('memory events of an allocation from an earlier session are ignored, and are no loss', async (t) => {
  const device = await deviceFor(t);
  const recorder = device.createRecorder();
  assert.equal(recorder.newAllocationId(), 0);
  let old, fresh;
  await captureOf(device, { families }, () => (old = recorder.newAllocationId()));
  const own = [7, Number.MAX_SAFE_INTEGER, 2n ** 63n];
  const { file, result } = await captureOf(device, { families }, () => {
    fresh = recorder.newAllocationId();
    for (const allocationId of [old, BigInt(old)])
      assert.equal(recorder.memoryEvent({ type: 'buffer-free', allocationId }), 0);
    for (const allocationId of [fresh, ...own])
      assert.ok(recorder.memoryEvent({ type: 'buffer-allocate', allocationId }));
  });
  assert.ok(result.complete);
  assert.deepEqual(
    (await recordsOf(file, 'memory-events')).map((e) => e.allocationId),
    [fresh, ...own].map(BigInt),
  );
});

for (const [method, status] of [
  ['queueEvent', 'OK'],
  ['memoryEvent', 'OK'],
  ['dispatch', 'RESOURCE_EXHAUSTED'],
  ['deviceQueueEvent', 'RESOURCE_EXHAUSTED'],
]) {
  test(`a full ring of ${method} drops the newest, counts them exactly, and ends ${status}`, async (t) => {
    const device = await deviceFor(t);
    const [recorder, sink, [type, required]] = [device.createRecorder(), spySink(), KINDS[method]];
    device.registerDevice({ name: 'unused' });
    const session = await device.beginProfiling({ families, sink, ringCapacity: 8 });
    const ids = Array.from({ length: 5000 }, (_, i) =>
      recorder[method]({ ...required, submissionId: i }),
    );
    const result = await session.end();
    const entered = ids.flatMap((id, i) => (id ? [[BigInt(id), BigInt(i)]] : []));
    assert.ok(ids.slice(0, 8).every(Boolean) && entered.length < 5000);
    assert.deepEqual(
      recordsIn(sink, type).map((r) => [r.eventId, r.submissionId]),
      entered,
    );
    assert.deepEqual(
      [result.droppedRecords, result.status, result.complete],
      [5000 - entered.length, status, false],
    );
    assert.equal(sink.calls.at(-1), `end ${status}`);
    const summary = await summaryOf(sink.file());
    assert.equal(summary.droppedRecords, result.droppedRecords);
    assert.deepEqual(summary.dispatches, result.dispatches);
    assert.ok(codesOf(summary).includes('RECORDS_DROPPED'));
  });
}

test('drops are written even when no record of their type is', async (t) => {
  const device = await deviceFor(t);
  const [recorder, sink] = [device.createRecorder(), memorySink()];
  const session = await device.beginProfiling({
    families,
    sink,
    maxBufferBytes: 1 << 20,
    flushIntervalMs: 0,
  });
  recorder.memoryEvent({ type: 'buffer-free' });
  await session.flush();
  for (let i = 0; i < 50_000; i++) recorder.queueEvent({ type: 'copy' });
  for (let i = 0; i < 5; i++) recorder.memoryEvent({ type: 'buffer-free' });
  recorder.clockSample(KINDS.clockSample[1]);
  await session.end();
  const chunk = sink.chunks.findLast(({ type }) => type === 'memory-events');
  assert.deepEqual([chunk.recordCount, chunk.droppedRecords], [0, 5]);
  assert.equal(recordsIn(sink, 'clock-correlations').length, 1, 'clock samples have reserved room');
});

test('ticks are kept whatever their type and size', async (t) => {
  const device = await deviceFor(t);
  const recorder = device.createRecorder();
  const spans = [
    [2n ** 40n, 2n ** 63n - 1n],
    [2n ** 63n - 1n, 2n ** 63n],
    [5, 2n ** 40n],
  ];
  const { file } = await captureOf(device, { families }, () => {
    for (const [startTick, endTick] of spans) recorder.dispatch({ startTick, endTick });
  });
  assert.deepEqual(
    (await recordsOf(file, 'dispatch-events')).map((event) => [event.startTick, event.endTick]),
    spans.map((span) => span.map(BigInt)),
  );
});

test("'none' is a dependency strategy, though it is no event type", async (t) => {
  const device = await deviceFor(t);
  const { file } = await captureOf(device, { families }, () => {
    device.createRecorder().queueEvent({ type: 'copy', dependencyStrategy: 'none' });
  });
  assert.equal((await recordsOf(file, 'queue-events'))[0].dependencyStrategy, 'none');
});

test("an event may be a class's instance, whose fields are getters", async (t) => {
  const device = await deviceFor(t);
  class Copy {
    get type() {
      return 'copy';
    }
    get waitCount() {
      return 3;
    }
  }
  const { file } = await captureOf(device, { families }, () => {
    device.createRecorder().queueEvent(new Copy());
  });
  const [event] = await recordsOf(file, 'queue-events');
  assert.deepEqual([event.type, event.waitCount], ['copy', 3]);
});
