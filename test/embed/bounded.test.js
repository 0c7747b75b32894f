// Memory and files stay bounded however many processes come and go.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { fileSink, flightRecorder, teeSink } from 'halprof';
import { codesOf, csvRowsOf, summaryOf } from '../support/reading.js';
import { captureOf, deviceFor, recordsOf, startScript } from '../support/recording.js';
import { scratchPath } from '../support/scratch.js';
import { fileOf, spySink, until } from '../support/sinks.js';
import { scene, startScene } from './programs.js';

const families = ['host-execution', 'executable-metadata'];
const MIB = 1 << 20;

const shortNames = (rows) => rows.map(({ name }) => name.replace(/_+$/, '')).sort();

test('forked workers store only the inherited names that they use', async (t) => {
  const device = await deviceFor(t);
  const work = () => startScene(device, 'prefork', 20_000, 256).ended;
  const { file, result } = await captureOf(device, { families }, work);
  assert.deepEqual(result.problems, []);
  assert.ok(fs.statSync(file).size < MIB, `${fs.statSync(file).size} bytes`);
  const used = [...Array(256).keys(), 1].map((i) => `inherited${i}`);
  assert.deepEqual(shortNames(await csvRowsOf(file)), [...used, 'own0'].sort());
  const [{ processId }, ...others] = await recordsOf(file, 'command-buffers');
  assert.deepEqual([others, (await recordsOf(file, 'command-operations')).length], [[], 2]);
  const functions = await recordsOf(file, 'executable-functions');
  assert.deepEqual(shortNames(functions.filter((record) => record.processId === processId)), [
    'inherited0',
    'inherited19999',
    'own0',
  ]);
});

test('the filter judges inherited names', async (t) => {
  const device = await deviceFor(t);
  const work = () => startScene(device, 'prefork', 100, 20).ended;
  const { file } = await captureOf(
    device,
    { families, filter: { function: 'inherited1_*' } },
    work,
  );
  assert.deepEqual(shortNames(await csvRowsOf(file)), ['inherited1', 'inherited1']);
});

test('short-lived children leave a dump and rotated files small, and named', async (t) => {
  const folder = scratchPath('parts');
  fs.mkdirSync(folder);
  const flight = flightRecorder({ maxBytes: MIB });
  const rotated = fileSink(path.join(folder, 'run.halprof'), { rotateBytes: MIB, maxFiles: 3 });
  const device = await deviceFor(t);
  const session = await device.beginProfiling({ families, sink: teeSink(flight, rotated) });
  await startScene(device, 'children', 120, 2000).ended;
  assert.ok((await session.end()).complete);
  const parts = fs.readdirSync(folder).map((name) => path.join(folder, name));
  const dump = fileOf(flight.bytes());
  for (const file of [dump, ...parts]) {
    assert.ok(fs.statSync(file).size < 2 * MIB, `${file} has ${fs.statSync(file).size} bytes`);
    for (const { name, pid } of await csvRowsOf(file))
      assert.match(`${name} ${pid}`, /^child.* \d+$/);
  }
  for (const files of [dump, parts])
    assert.ok(shortNames(await csvRowsOf(files)).includes('child119_3'));
});

test("and the recorder's memory does not grow with their number", async () => {
  const script = `
    import { spawn } from 'node:child_process';
    import { once } from 'node:events';
    import { flightRecorder, openDevice, statisticsSink, teeSink } from 'halprof';
    const device = await openDevice({ driver: 'host' });
    const sink = teeSink(flightRecorder({ maxBytes: 1 << 20 }), statisticsSink());
    const session = await device.beginProfiling({ families: ['host-execution'], sink });
    const [program, ...args] = ${JSON.stringify(scene('children', 60, 2000))};
    for (let round = 0; round < 2; round++) {
      await once(spawn(program, args, { env: { ...process.env, ...device.childEnv() } }), 'exit');
      await session.flush();
      for (let i = 0; i < 5; i++) gc(), await new Promise((resolve) => setTimeout(resolve, 20));
      const { heapUsed, arrayBuffers } = process.memoryUsage();
      console.log(heapUsed + arrayBuffers);
    }
    await device.close();`;
  const { stdout, stderr } = await startScript(script, { nodeFlags: ['--expose-gc'] }).ended;
  const [first, second] = stdout.split('\n').map(Number);
  assert.ok(second - first < 3 * MIB, `${first} to ${second} ${stderr}`);
});

test('while the sink fails, children that have gone are released, and counted', async (t) => {
  const device = await deviceFor(t);
  let full = false;
  const sink = spySink(() => assert.ok(!full, 'the disk is full'));
  const options = { families, sink, flushIntervalMs: 10, maxBufferBytes: 32 * MIB, onError() {} };
  const session = await device.beginProfiling(options);
  full = true;
  await startScene(device, 'children', 100, 2000).ended;
  await until(() => !fs.readFileSync('/proc/self/maps', 'utf8').includes('halprof-log'));
  full = false;
  const result = await session.end();
  const summary = await summaryOf(sink.file());
  assert.deepEqual(codesOf(result), ['PROCESSES_DROPPED', 'RECORDS_DROPPED']);
  assert.deepEqual(summary.problems, result.problems);
  const released = parseInt(result.problems[0].message);
  const rows = await csvRowsOf(sink.file());
  assert.ok(released > 50, `${released} released`);
  assert.deepEqual([rows.length, result.droppedRecords], [200 * (100 - released), 200 * released]);
  assert.ok(rows.every(({ name }) => name.startsWith('child')));
});
