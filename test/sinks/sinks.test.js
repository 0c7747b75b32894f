import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { PassThrough, Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { test } from 'node:test';
import { createGzip } from 'node:zlib';
import { fileSink, flightRecorder, memorySink, statisticsSink, streamSink, teeSink } from 'halprof';
import { codesOf, csvRowsOf, summaryOf } from '../support/reading.js';
import { deviceFor, recordsOf } from '../support/recording.js';
import { scratchPath } from '../support/scratch.js';
import { fileOf, spySink } from '../support/sinks.js';

const families = ['dispatch-events', 'host-execution'];

/** Records `rounds` flushes of 100 dispatches, each round with a new kernel, on a 50 MHz device. */
async function run(t, sink, { rounds = 3, during } = {}) {
  const device = await deviceFor(t);
  const recorder = device.createRecorder({ device: device.registerDevice({ name: 'npu' }).index });
  const session = await device.beginProfiling({ families, sink, flushIntervalMs: 0 });
  const sample = (tick) =>
    recorder.clockSample({
      deviceTick: tick,
      hostTimeBeginNs: 20 * tick,
      hostTimeEndNs: 20 * tick + 2,
    });
  const kernels = [];
  sample(1);
  for (let round = 0; round < rounds; round++) {
    kernels.push(
      ...device.registerExecutable({ functions: [`_Z7kernel${round % 10}v`] }).functions,
    );
    for (let i = 0; i < 100; i++) {
      const startTick = 1e6 * (round + 1) + 1000 * i;
      recorder.dispatch({
        function: kernels[i % kernels.length],
        submissionId: 100 * round + i,
        startTick,
        endTick: startTick + 1 + i,
      });
    }
    sample(1e6 * (round + 2));
    await session.flush().catch(() => {});
  }
  await during?.(recorder, kernels, session);
  return session.end();
}

const submissions = async (files) =>
  (await recordsOf(files, 'dispatch-events')).map((d) => Number(d.submissionId));
const upTo = (count) => [...Array(count).keys()];

function folderOfParts() {
  const folder = scratchPath('parts');
  fs.mkdirSync(folder);
  const number = (name) => Number(/\.(\d+)\./.exec(name)?.[1] ?? 0);
  const parts = () =>
    fs
      .readdirSync(folder)
      .sort((a, b) => number(a) - number(b))
      .map((name) => path.join(folder, name));
  return { file: path.join(folder, 'run.halprof'), parts };
}

test('a file is replaced only when asked', async (t) => {
  const file = fileOf('precious');
  await assert.rejects(run(t, fileSink(file)), {
    code: 'ALREADY_EXISTS',
    message: /overwrite: true/,
  });
  assert.equal(fs.readFileSync(file, 'utf8'), 'precious');
  await run(t, fileSink(file, { overwrite: true }));
  assert.deepEqual(await submissions(file), upTo(300));
});

test('a missing folder and a full disk are named', async (t) => {
  const file = path.join(scratchPath('absent'), 'run.halprof');
  await assert.rejects(
    run(t, fileSink(file)),
    (error) => error.code === 'NOT_FOUND' && error.message.includes(file),
  );
  await assert.rejects(run(t, fileSink('/dev/full')), {
    code: 'RESOURCE_EXHAUSTED',
    message: /\/dev\/full.*no space/,
  });
});

test('a compressed file is smaller and reads the same', async (t) => {
  const [plain, compressed] = [scratchPath(), scratchPath()];
  await run(t, teeSink(fileSink(plain), fileSink(compressed, { compress: true })));
  assert.deepEqual(await csvRowsOf(compressed), await csvRowsOf(plain));
  assert.ok(fs.statSync(compressed).size * 3 < fs.statSync(plain).size);
});

test('each rotated file reads alone, and together they are the whole session', async (t) => {
  const [{ file, parts }, whole] = [folderOfParts(), scratchPath()];
  await run(t, teeSink(fileSink(file, { rotateBytes: 64 << 10 }), fileSink(whole)), { rounds: 20 });
  assert.ok(parts().length > 4);
  const alone = [];
  for (const part of parts()) {
    assert.ok(fs.statSync(part).size <= 64 << 10);
    assert.deepEqual(codesOf(await summaryOf(part)), ['SESSION_PARTIAL']);
    alone.push(...(await csvRowsOf(part)));
  }
  const essence = (rows) => rows.map((row) => [row.name, row.start_ns, row.end_ns]);
  assert.deepEqual(essence(alone), essence(await csvRowsOf(whole)));
  const together = await summaryOf(parts());
  assert.deepEqual([together.complete, together.dispatches.recorded], [true, 2000]);
});

test('maxFiles keeps the newest, and overwrite clears an older run', async (t) => {
  const { file, parts } = folderOfParts();
  await run(t, fileSink(file, { rotateBytes: 32 << 10, maxFiles: 2 }), { rounds: 20 });
  assert.equal(parts().length, 2);
  assert.equal((await submissions(parts())).at(-1), 1999);
  await run(t, fileSink(file, { rotateBytes: 32 << 10, overwrite: true }), { rounds: 1 });
  assert.deepEqual(parts(), [file]);
});

test('rotation keeps to its size over many short sessions, empty ones too', async (t) => {
  const { file, parts } = folderOfParts();
  const [device, sink] = [await deviceFor(t), fileSink(file, { rotateBytes: 4096 })];
  const recorder = device.createRecorder();
  for (let id = 0; id < 30; id++) {
    const session = await device.beginProfiling({ families, sink });
    if (id < 12) recorder.dispatch({ submissionId: id, startTick: 1, endTick: 2 });
    await session.end();
  }
  for (const part of parts()) assert.ok(fs.statSync(part).size <= 4096, part);
  assert.deepEqual(await submissions(parts()), upTo(12));
  assert.deepEqual(codesOf(await summaryOf(parts())), ['NO_DEVICE_CLOCK']);
});

test('a stream gets a valid capture, and is ended unless asked otherwise', async (t) => {
  const [file, gzip] = [scratchPath('run.gz'), createGzip()];
  await Promise.all([pipeline(gzip, fs.createWriteStream(file)), run(t, streamSink(gzip))]);
  assert.deepEqual(await submissions(file), upTo(300));
  const open = new PassThrough().resume();
  await run(t, streamSink(open, { end: false }));
  assert.ok(open.writable);
});

test("a stream's error fails the session and not the program", async (t) => {
  let writes = 0;
  const stream = new Writable({
    write: (_bytes, _encoding, done) => done(++writes > 6 ? new Error('peer reset') : null),
  });
  const error = await run(t, streamSink(stream)).catch((rejection) => rejection);
  assert.match(error.message, /peer reset/);
  assert.equal(error.result.dispatches.recorded + error.result.dispatches.dropped, 300);
  assert.ok(error.result.dispatches.dropped >= 200);
});

test('a tee retries only the sink that failed', async (t) => {
  let failures = 2;
  const [steady, flaky] = [
    spySink(),
    spySink((call) => assert.ok(call !== 'dispatch-events' || failures-- <= 0)),
  ];
  assert.ok((await run(t, teeSink(steady, flaky))).complete);
  assert.equal(flaky.calls.length, steady.calls.length + 2);
  assert.deepEqual(fs.readFileSync(flaky.file()), fs.readFileSync(steady.file()));
});

test('a tee that cannot begin ends the sinks that did', async (t) => {
  const began = spySink();
  await assert.rejects(run(t, teeSink(began, fileSink(fileOf('')))), { code: 'ALREADY_EXISTS' });
  assert.deepEqual(began.calls, ['begin', 'end ALREADY_EXISTS']);
  assert.deepEqual(codesOf(await summaryOf(began.file())), ['SESSION_FAILED']);
});

test("live statistics agree with the capture's summary", async (t) => {
  const [live, memory] = [statisticsSink(), memorySink()];
  const during = (recorder, [kernel]) => {
    assert.equal(live.snapshot().records['dispatch-events'], 300, 'they are live');
    recorder.dispatch({ function: kernel, startTick: 9, endTick: 8 });
    recorder.hostExecution({ function: kernel, startNs: 2n ** 62n, endNs: 2n ** 62n + 700n });
  };
  await run(t, teeSink(live, memory), { during });
  const figures = ({ name, source, count, invalid, totalNs, minNs, maxNs }) => ({
    name,
    source,
    count,
    invalid,
    totalNs,
    minNs,
    maxNs,
  });
  const { kernels } = await summaryOf(fileOf(memory.bytes()));
  assert.equal(kernels.length, 4);
  assert.deepEqual(live.snapshot().kernels.map(figures), kernels.map(figures));
  live.reset();
  assert.deepEqual(live.snapshot(), { kernels: [], records: {}, droppedRecords: 0 });
});

test('a flight recorder keeps the newest data, and dumps it with names and times', async (t) => {
  const [flight, dump] = [flightRecorder({ maxBytes: 64 << 10 }), scratchPath()];
  assert.throws(() => flight.bytes(), { code: 'FAILED_PRECONDITION' });
  await run(t, flight, { rounds: 40, during: () => flight.dump(dump) });
  const kept = await submissions(dump);
  assert.ok(kept.length >= 400 && kept.length <= 600, `${kept.length} kept`);
  assert.deepEqual(kept, upTo(4000).slice(-kept.length));
  assert.ok(
    (await csvRowsOf(dump)).every(
      (row) => /^kernel\d\(\)$/.test(row.name) && row.start_ns === String(20 * row.start_tick + 1),
    ),
  );
  assert.deepEqual(codesOf(await summaryOf(dump)), ['SESSION_PARTIAL']);
  await assert.rejects(flight.dump(dump), { code: 'ALREADY_EXISTS' });

  await run(t, flight, { rounds: 1 });
  assert.ok((await summaryOf(fileOf(flight.bytes()))).complete, 'a session that fits is whole');
});

test("live statistics take no rate from a sleeping GPU's sample, and bad ticks are a problem", async (t) => {
  for (const asleep of [5, 9e12]) {
    const [device, live] = [await deviceFor(t), statisticsSink()];
    const recorder = device.createRecorder({
      device: device.registerDevice({ name: 'npu' }).index,
    });
    const session = await device.beginProfiling({ families, sink: live });
    [asleep, 4e9, 5e9].forEach((deviceTick, i) =>
      recorder.clockSample({
        deviceTick,
        hostTimeBeginNs: 2e10 * i + 1,
        hostTimeEndNs: 2e10 * i + 3,
      }),
    );
    recorder.dispatch({ startTick: 4e9, endTick: 4e9 + 10 });
    recorder.dispatch({ startTick: 9, endTick: 8 });
    assert.deepEqual(codesOf(await session.end()), ['TIMES_INVALID']);
    assert.equal(live.snapshot().kernels[0].totalNs, 200);
  }
});

test('a sink hears of each flush, unless its `flushed` is data of its own', async (t) => {
  const [quiet, times] = [{ begin() {}, write() {}, end() {} }, []];
  const listening = { ...quiet, flushed: (ns) => times.push(ns) };
  const device = await deviceFor(t);
  for (const sink of [{ ...quiet, flushed: 0 }, teeSink({ ...quiet, flushed: [] }, listening)]) {
    const options = { families: ['host-execution'], sink, flushIntervalMs: 0 };
    const session = await device.beginProfiling(options);
    await session.flush();
    await session.end();
  }
  assert.ok(times.length === 1 && times[0] < process.hrtime.bigint());
});
