// Uses what `halprof` and `halprof/paths` exported in 0.1.0, and writes captures into the current
// folder. It is a user's program: if a change needs an edit here, that change is a break.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import { PassThrough } from 'node:stream';
import { text } from 'node:stream/consumers';
import { Worker, isMainThread, workerData } from 'node:worker_threads';
import {
  HalprofError,
  fileSink,
  flightRecorder,
  memorySink,
  openCapture,
  openDevice,
  openSharedDevice,
  statisticsSink,
  streamSink,
  teeSink,
} from 'halprof';
import type * as halprof from 'halprof';
import { cmakeDir, includeDir, library, libraryDir } from 'halprof/paths';

const FAMILIES: halprof.Family[] = [
  'queue-events',
  'device-queue-events',
  'dispatch-events',
  'host-execution',
  'memory-events',
  'executable-metadata',
];
const GEMM = 'void gemm<float, 16>(float*)';
const now = () => process.hrtime.bigint();
const codes = (problems: halprof.Problem[]) => problems.map((problem) => problem.code);
const failsWith = (code: halprof.Status) => (error: unknown) =>
  error instanceof HalprofError && error.code === code && Array.isArray(error.suppressed);

async function summaryOf(files: string | string[], options?: halprof.SummaryOptions) {
  await using capture: halprof.Capture = await openCapture(files);
  const summary: halprof.Summary = await capture.summary(options);
  return summary;
}

/** A runtime with an accelerator of its own, whose ticks are the host's nanoseconds. */
function runtimeOn(device: halprof.Device) {
  const description: halprof.PhysicalDeviceOptions = {
    name: 'toy',
    uuid: '000102030405060708090a0b0c0d0e0f',
    pciAddress: '0000:c3:00.0',
    tickFrequencyHz: 1e9,
  };
  const toy: halprof.PhysicalDevice = device.registerDevice(description);
  assert.deepEqual([toy.index, toy.name, toy.gfxTarget], [1, 'toy', null]);
  assert.deepEqual(device.resolveAffinity(0b1000), [{ device: 1, queue: 1 }]);

  const block: halprof.Triple = [64, 1, 1];
  const contents: halprof.ExecutableOptions = {
    name: 'model',
    functions: ['_Z4gemmIfLi16EEvPT_', { name: 'soft, "max"', workgroupSize: block }, 'tokenize'],
    codeObject: Uint8Array.of(1, 2, 3),
    loads: [{ device: toy.index, loadDelta: -4096n, loadSize: 8192 }],
  };
  const executable: halprof.Executable = device.registerExecutable(contents);
  const [gemm, softmax, tokenize]: readonly halprof.ExecutableFunction[] = executable.functions;
  const commands: halprof.CommandBufferOptions = {
    affinity: 0b1100n,
    operations: [
      { type: 'dispatch', function: gemm, workgroupCount: [8, 2, 1], workgroupSize: block },
      { type: 'copy', sourceOffset: 16, targetOffset: 32n, length: 64 },
    ],
  };
  const commandBuffer = device.registerCommandBuffer(commands);
  const places: halprof.RecorderOptions[] = [
    { device: 1, queue: 0 },
    { affinity: 0b1000 },
    { device: null },
  ];
  const [first, second, host]: halprof.Recorder[] = places.map((p) => device.createRecorder(p));

  function sampleClock() {
    const at = now();
    const sample: halprof.ClockSampleFields = {
      deviceTick: at,
      hostTimeBeginNs: at - 50n,
      hostTimeEndNs: at + 50n,
    };
    first.clockSample(sample);
  }

  function step(index: number, gemmNs: number) {
    const submissionId = index + 1;
    const labels: halprof.RangeOptions = { correlationId: 100 + index };
    const request = first.beginRange('request', labels);
    const range = first.beginRange('decode', { parent: request });
    const start = now();

    const type: halprof.OperationType = 'execute';
    const submitted: halprof.QueueEventFields = {
      type,
      submissionId,
      commandBuffer,
      hostTimeNs: start,
      readyHostTimeNs: start + 1n,
      dependencyStrategy: 'inline',
      waitCount: 1,
      signalCount: 2,
      barrierCount: 3,
      operationCount: 2,
    };
    first.queueEvent(submitted);
    const target: halprof.DispatchTarget = { function: gemm, commandBuffer, commandIndex: 0 };
    const startTick = start + 500n;
    const endTick = startTick + BigInt(gemmNs + (index % 5) * 10);
    const dispatch: halprof.DispatchFields = {
      ...target,
      submissionId,
      range,
      startTick,
      endTick,
      submitTimeNs: start,
      position: 0,
      workgroupCount: [8, 2, 1],
      workgroupSize: block,
      gridSize: [512, 2, 1],
      groupSegmentBytes: 1024,
      privateSegmentBytes: 16,
    };
    const edge: halprof.RelationshipFields = {
      type: 'queue-submission-dispatch',
      sourceType: 'queue-submission',
      sourceId: submissionId,
      targetType: 'dispatch-event',
      targetId: first.dispatch(dispatch),
    };
    first.relationship(edge);
    second.dispatch({
      function: softmax,
      range: request,
      startTick: endTick - 100n,
      endTick: endTick + 900n,
    });
    const copy: halprof.DeviceQueueEventFields = {
      type: 'copy',
      payloadLength: 4096,
      startTick: endTick + 1000n,
      endTick: endTick + 3000n,
    };
    second.deviceQueueEvent(copy);
    const execution: halprof.HostExecutionFields = {
      function: tokenize,
      range: request,
      startNs: start,
      endNs: start + 300n,
      tileCount: 3,
      tileDurationSumNs: 250,
      statusCode: 0,
    };
    host.hostExecution(execution);

    const allocationId = first.newAllocationId();
    const steps: halprof.MemoryEventType[] = index
      ? ['buffer-allocate', 'buffer-free']
      : ['buffer-allocate'];
    for (const type of steps) {
      const event: halprof.MemoryEventFields = {
        type,
        allocationId,
        length: 1 << 20,
        alignment: 256,
      };
      first.memoryEvent(event);
    }
    while (now() < endTick + 3000n);
    first.mark('token');
    first.endRange(range);
    first.endRange(request);
  }

  function work(steps: number, gemmNs = 20_000) {
    sampleClock();
    for (let index = 0; index < steps; index++) step(index, gemmNs);
    sampleClock();
  }
  return { work, recorder: first, gemm, softmax, tokenize };
}

type Runtime = ReturnType<typeof runtimeOn>;

async function recordToSinks(device: halprof.Device, { work, recorder, gemm }: Runtime) {
  const calls: string[] = [];
  const pieces: Uint8Array[] = [];
  let dispatches = 0;
  const own: halprof.Sink = {
    begin: ({ header, sessionId }: halprof.BeginInfo) => (
      pieces.push(header),
      calls.push(`begin ${sessionId}`)
    ),
    async write(chunk: halprof.SinkChunk) {
      pieces.push(chunk.bytes);
      if (chunk.type !== 'dispatch-events') return;
      assert.deepEqual(
        [chunk.metadata, chunk.droppedRecords, chunk.records().length],
        [false, 0, chunk.recordCount],
      );
      dispatches += chunk.records().filter((record) => record.endTick > record.startTick).length;
    },
    end: ({ bytes, status }: halprof.EndInfo) => (pieces.push(bytes), calls.push(status)),
  };
  const memory: halprof.MemorySink = memorySink();
  const statistics: halprof.StatisticsSink = statisticsSink();
  const ending: halprof.StreamSinkOptions = { end: true };
  const stream = streamSink(fs.createWriteStream('stream.bin'), ending);
  const options: halprof.ProfilingOptions = {
    families: FAMILIES,
    sink: teeSink(fileSink('sdk.halprof'), memory, statistics, stream, own),
    attributes: { model: 'toy', layers: 4, warm: true },
    flushIntervalMs: 0,
    maxBufferBytes: 64 << 20,
    sinkTimeoutMs: 60_000,
    onError: (error) => assert.fail(error.code),
  };

  assert.deepEqual([recorder.enabled('dispatch-events'), recorder.mark('early')], [false, 0]);
  const session: halprof.Session = await device.beginProfiling(options);
  assert.ok(recorder.enabled('dispatch-events') && recorder.shouldProfileDispatch(gemm));
  await assert.rejects(
    device.beginProfiling({ lightweight: true, sink: memorySink() }),
    failsWith('FAILED_PRECONDITION'),
  );
  assert.throws(
    () => recorder.dispatch({ startTick: -1, endTick: 1 }),
    failsWith('INVALID_ARGUMENT'),
  );
  work(24);
  await session.flush();
  const live: halprof.LiveStatistics = statistics.snapshot();
  const [{ name, source, device: number, count, invalid, totalNs }] = live.kernels;
  assert.deepEqual([name, source, number, count, invalid], [GEMM, 'dispatch', 1, 24, 0]);
  assert.deepEqual(
    [totalNs, live.records['dispatch-events'], live.droppedRecords],
    [480_460, 48, 0],
  );
  statistics.reset();
  assert.deepEqual(statistics.snapshot().kernels, []);

  const wait: halprof.EndOptions = { timeoutMs: 1000 };
  const result: halprof.SessionResult = await session.end(wait);
  assert.deepEqual(
    [result.sessionId, result.status, result.complete, result.problems, result.droppedRecords],
    [session.id, 'OK', true, [], 0],
  );
  const { submitted, recorded, filtered, skipped, dropped, unfinished }: halprof.DispatchAccount =
    result.dispatches;
  assert.deepEqual(
    [submitted, recorded, filtered, skipped, dropped, unfinished],
    [48, 48, 0, 0, 0, 0],
  );
  assert.deepEqual([calls, dispatches], [['begin 1', 'OK'], 48]);
  for (const bytes of [memory.bytes(), Buffer.concat(pieces), fs.readFileSync('stream.bin')])
    assert.deepEqual(bytes, fs.readFileSync('sdk.halprof'));
  assert.ok(memory.chunks.some((chunk) => chunk.metadata));
  await assert.rejects(
    device.beginProfiling({ lightweight: true, sink: fileSink('sdk.halprof') }),
    failsWith('ALREADY_EXISTS'),
  );
}

async function recordVariously(
  device: halprof.Device,
  { work, recorder, softmax, tokenize }: Runtime,
) {
  async function record(
    options: halprof.ProfilingOptions,
    use: (session: halprof.Session) => unknown,
  ) {
    await using session = await device.beginProfiling({
      families: FAMILIES,
      flushIntervalMs: 0,
      ...options,
    });
    await use(session);
    return await session.end();
  }
  async function inRounds(session: halprof.Session) {
    for (let round = 0; round < 3; round++) {
      work(3);
      await session.flush();
    }
  }

  const packed: halprof.FileSinkOptions = { compress: true, overwrite: true };
  await record({ sink: fileSink('compressed.halprof', packed) }, () => work(24, 30_000));
  await record(
    { sink: fileSink('rotated.halprof', { rotateBytes: 8000, maxFiles: 100 }) },
    inRounds,
  );

  const bounds: halprof.FlightRecorderOptions = { maxBytes: 4096 };
  const flight: halprof.FlightRecorder = flightRecorder(bounds);
  await record({ sink: flight }, async (session) => {
    await inRounds(session);
    await flight.dump('flight.halprof', { overwrite: true });
    assert.ok(flight.bytes().length > 4096);
  });
  assert.deepEqual(codes((await summaryOf('flight.halprof')).problems), ['SESSION_PARTIAL']);

  const lossy = await record({ sink: fileSink('drops.halprof'), ringCapacity: 4 }, () => work(200));
  assert.deepEqual(
    [lossy.status, codes(lossy.problems)],
    ['RESOURCE_EXHAUSTED', ['RECORDS_DROPPED']],
  );
  assert.equal(lossy.dispatches.recorded + lossy.dispatches.dropped, 400);

  const filter: halprof.CaptureFilter = { function: '*gemm*', device: 1, queue: 0 };
  const some = await record({ sink: fileSink('filtered.halprof'), filter }, () => {
    assert.equal(recorder.shouldProfileDispatch({ function: softmax }), false);
    work(2);
  });
  assert.deepEqual(
    [some.complete, some.dispatches.recorded, some.dispatches.filtered],
    [true, 2, 2],
  );

  await record({ sink: fileSink('worker.halprof') }, () => {
    const handle: halprof.DeviceHandle = device.share();
    return once(new Worker(new URL(import.meta.url), { workerData: { handle, tokenize } }), 'exit');
  });
  assert.equal((await summaryOf('worker.halprof')).kernels[0].totalNs, 700);

  const answers: halprof.ListenOptions = {
    onBegin: () => ({ sink: memorySink() }),
    onEnd: (result) => result.complete,
  };
  await device.listen('recorder.socket', answers);
  assert.ok(device.childEnv({}, { roctx: true }).LD_PRELOAD);
}

async function read() {
  const selection: halprof.Selection = { name: '*gemm*', device: 1, pid: process.pid, fromNs: 0 };
  const { complete, kernels, groups, sessions } = await summaryOf('sdk.halprof', {
    ...selection,
    by: 'device',
  });
  assert.deepEqual(
    [complete, kernels.length, kernels[0].count, groups?.[0].name],
    [true, 1, 24, 'toy'],
  );
  assert.deepEqual(sessions[0].attributes, { model: 'toy', layers: 4, warm: true });
  const parts = fs.readdirSync('.').filter((file) => file.startsWith('rotated.'));
  assert.ok(parts.length > 1 && (await summaryOf(parts)).complete);

  await using before = await openCapture('sdk.halprof');
  await using after = await openCapture(['compressed.halprof']);
  const limit: halprof.DiffOptions = { failAbove: 5 };
  const diff: halprof.Diff = await before.diff(after, limit);
  assert.deepEqual([diff.check?.passed, diff.kernels[0].name], [false, GEMM]);

  const records: halprof.CaptureRecord<'dispatch-events'>[] = [];
  for await (const record of before.records('dispatch-events')) records.push(record);
  assert.equal(
    records.filter((r) => r.pid === process.pid && r.endTick - r.startTick === 1000n).length,
    24,
  );
  const chunks: halprof.CaptureChunk[] = [];
  for await (const chunk of before.chunks()) chunks.push(chunk);
  assert.deepEqual([chunks[0].type, chunks.at(-1)?.type], ['session-begin', 'session-end']);

  const formats: halprof.ExportFormat[] = [
    'perfetto',
    'csv',
    'ireeprof',
    'ireeperf-jsonl',
    'halprof',
  ];
  for (const format of formats) {
    const options: halprof.ExportOptions = format === 'halprof' ? { compress: true } : {};
    const outcome = await before.export(format, `${format}.out`, options);
    assert.deepEqual([outcome.complete, outcome.problems], [true, []]);
    assert.ok(fs.statSync(`${format}.out`).size > 1000);
  }
  for (const file of ['ireeprof.out', 'halprof.out'])
    assert.equal((await summaryOf(file)).dispatches.recorded, 48);
  const output = new PassThrough();
  const page = text(output);
  await before.report(output, { onProgress: (fraction) => assert.ok(fraction <= 1) });
  output.end();
  assert.match(await page, /tokenize/);
  await assert.rejects(openCapture('absent.halprof'), failsWith('NOT_FOUND'));
}

if (isMainThread) {
  const options: halprof.DeviceOptions = { driver: 'host', queuesPerDevice: 2, intercept: false };
  await using device = await openDevice(options);
  assert.deepEqual([device.driver, device.physicalDevices.length], ['host', 1]);
  const runtime = runtimeOn(device);
  await recordToSinks(device, runtime);
  await recordVariously(device, runtime);
  await read();
  const files = [
    `${includeDir}/halprof.h`,
    `${libraryDir}/libhalprof.so`,
    library,
    `${cmakeDir}/halprof-config.cmake`,
  ];
  files.forEach((file) => fs.accessSync(file));
} else {
  const device: halprof.SharedDevice = await openSharedDevice(workerData.handle);
  const startNs = now() - 700n;
  device
    .createRecorder()
    .hostExecution({ function: workerData.tokenize, startNs, endNs: startNs + 700n });
  await device.close();
}
