// A native server that was started on its own, with recorders that come and go.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import readline from 'node:readline';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { flightRecorder } from 'halprof';
import { HALPROF, summaryOf } from '../support/reading.js';
import { captureOf, deviceFor, recordsOf, start } from '../support/recording.js';
import { scratchPath } from '../support/scratch.js';
import { example, program } from './programs.js';

const options = { timeout: 120_000 };

/** Starts a program that is killed when the test ends. */
function startFor(t, command, args) {
  const started = start(command, args);
  t.after(() => started.child.kill('SIGKILL'));
  return started;
}

/** `ask(line)` gives the server's answer. `connected` is its first. */
async function startServer(t, socket) {
  const { child } = startFor(t, program(example('c-api/server.c')), [socket]);
  const lines = readline.createInterface(child.stdout)[Symbol.asyncIterator]();
  const answer = async () => (await lines.next()).value.replace(/^[^:]*: /, '');
  const ask = (line) => (child.stdin.write(`${line}\n`), answer());
  const untilRecorded = async (line) => {
    while ((await ask(line)) !== 'recorded') await setTimeout(10, null, { signal: t.signal });
  };
  return { pid: child.pid, connected: await answer(), ask, untilRecorded };
}

/** The names of the requests that the server served in a capture. */
async function requestsIn(file, server) {
  const ranges = await recordsOf(file, 'range-events');
  const served = await recordsOf(file, 'host-execution-events');
  assert.ok(served.every(({ pid }) => pid === server.pid));
  assert.equal((await summaryOf(file)).kernels[0].name, 'decode');
  // A request that was under way when the session began has no range in it.
  return served.map(({ rangeId }) => ranges.find((range) => range.rangeId === rangeId)?.name);
}

const RECORDERS = {
  'device.listen': (socket, folder) => [example('listen.js'), socket, folder],
  'record --listen': (socket, folder) => [
    ...[HALPROF, 'record', '--listen', socket, '--paused', '-o', `${folder}/server.halprof`],
  ],
};

for (const [name, argumentsFor] of Object.entries(RECORDERS)) {
  async function startRecorder(t, socket) {
    const folder = scratchPath('captures');
    fs.mkdirSync(folder);
    const { child, ended } = startFor(t, process.execPath, argumentsFor(socket, folder));
    let said = '';
    await new Promise((resolve, reject) => {
      const hear = (text) => /listening at/i.test((said += text)) && resolve();
      for (const stream of [child.stdout, child.stderr]) stream.on('data', hear);
      ended.then(() => reject(new Error(said)));
    });
    const seen = new Set();
    const newFile = () => {
      const fresh = fs.readdirSync(folder).filter((file) => !seen.has(file) && seen.add(file));
      assert.equal(fresh.length, 1);
      return path.join(folder, fresh[0]);
    };
    return { newFile, stop: (signal) => (child.kill(signal), ended) };
  }

  async function profileOneSession(server, recorder) {
    assert.equal(await server.ask('before'), 'not recorded');
    assert.equal(await server.ask('begin'), 'ok');
    assert.equal(await server.ask('first'), 'recorded');
    assert.equal(await server.ask('flush'), 'ok');
    const file = recorder.newFile();
    assert.deepEqual(await requestsIn(file, server), ['first']);
    assert.equal(await server.ask('second'), 'recorded');
    assert.equal(await server.ask('end'), 'ok');
    assert.equal(await server.ask('after'), 'not recorded');
    assert.deepEqual(await requestsIn(file, server), ['first', 'second']);
    assert.deepEqual((await summaryOf(file)).problems, []);
  }

  test(`${name}: a server that starts later runs its own sessions`, options, async (t) => {
    const socket = scratchPath('socket');
    const recorder = await startRecorder(t, socket);
    const server = await startServer(t, socket);
    assert.equal(server.connected, 'ok');
    await profileOneSession(server, recorder);
    await profileOneSession(server, recorder);
    assert.equal((await recorder.stop('SIGINT')).status, 0);
    assert.ok(!fs.existsSync(socket));
  });

  test(`${name}: a server that starts first outlives its recorders`, options, async (t) => {
    const socket = scratchPath('socket');
    const server = await startServer(t, socket);
    assert.ok(server.connected.includes(socket), server.connected);
    for (const signal of ['SIGKILL', 'SIGINT', 'SIGKILL']) {
      assert.notEqual(await server.ask('begin'), 'ok');
      const recorder = await startRecorder(t, socket);
      await profileOneSession(server, recorder);
      assert.equal(await server.ask('begin'), 'ok');
      await recorder.stop(signal);
    }
  });
}

test('a server that never asks is found by each recorder in turn', options, async (t) => {
  const socket = scratchPath('socket');
  const server = await startServer(t, socket);

  const device = await deviceFor(t);
  await device.listen(socket);
  assert.match(await server.ask('begin'), /has no onBegin/);
  const { file } = await captureOf(device, { families: ['host-execution'] }, async () => {
    assert.equal(await server.ask('for the SDK'), 'recorded');
  });
  await device.close();
  assert.deepEqual(await requestsIn(file, server), ['for the SDK']);

  const second = scratchPath();
  const args = [HALPROF, 'record', '--listen', socket, '-o', second, '--strict'];
  const { child, ended } = startFor(t, process.execPath, args);
  await server.untilRecorded('probe');
  assert.equal(await server.ask('for record'), 'recorded');
  child.kill('SIGINT');
  const { status, stderr } = await ended;
  assert.equal(status, 0, stderr);
  assert.deepEqual((await requestsIn(second, server)).slice(1), ['for record']);
});

test('a server asks for a dump, which has all that it did until then', options, async (t) => {
  const [socket, file] = [scratchPath('socket'), scratchPath()];
  const server = await startServer(t, socket);

  const [device, sink] = [await deviceFor(t), flightRecorder()];
  await device.listen(socket);
  assert.match(await server.ask('dump'), /has no onDump/);
  await device.beginProfiling({ families: ['host-execution'], sink, flushIntervalMs: 0 });
  await device.listen(scratchPath('other'), { onDump: () => sink.dump(file) });
  assert.equal(await server.ask('for the SDK'), 'recorded');
  assert.equal(await server.ask('dump'), 'ok');
  assert.deepEqual(await requestsIn(file, server), ['for the SDK']);
  assert.match(await server.ask('dump'), /exists/);
  await device.close();

  const second = scratchPath();
  const flags = ['--listen', socket, '-o', second, '--flight-recorder', '1'];
  startFor(t, process.execPath, [HALPROF, 'record', ...flags]);
  await server.untilRecorded('probe');
  assert.equal(await server.ask('for record'), 'recorded');
  assert.equal(await server.ask('dump'), 'ok');
  assert.deepEqual((await requestsIn(second, server)).slice(1), ['for record']);
});
