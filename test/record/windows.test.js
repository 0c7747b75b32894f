import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { root } from '../../scripts/tools.js';
import { codesOf, csvRowsOf, halprof, summaryOf } from '../support/reading.js';
import { record, recordsOf } from '../support/recording.js';
import { virtualGpu } from '../support/rocm.js';
import { scratchPath } from '../support/scratch.js';
import { batch, compiled, skip, startGroup, startRecord, worker } from './programs.js';

function control(socket, action) {
  const { status, stdout, stderr } = halprof(['control', socket, action]);
  assert.equal(status, 0, stderr);
  return stdout.trimEnd();
}

async function outcome(file) {
  const summary = await summaryOf(file);
  return [summary.dispatches.recorded, ...codesOf(summary)];
}

test(
  'control starts and stops a running program, into a new file each time',
  { skip },
  async (t) => {
    const socket = scratchPath('socket');
    const flags = ['--listen', socket, '--paused'];
    const run = startRecord(t, [...worker, 'end=lines'], { env: virtualGpu().env, flags });
    const folder = path.dirname(run.file);
    fs.writeFileSync(path.join(folder, 'run-2.halprof'), 'precious');
    let count = 0;
    for (const [name, batches] of [
      ['run', 1],
      ['run-3', 2],
      ['run-4', 0],
    ]) {
      await batch(run, ++count);
      const file = path.join(folder, `${name}.halprof`);
      assert.equal(control(socket, 'start'), file);
      for (let i = 0; i < batches; i++) await batch(run, ++count);
      assert.equal(control(socket, 'stop'), file);
      assert.deepEqual(await outcome(file), batches ? [10 * batches] : [0, 'NO_DISPATCH']);
    }
    assert.equal(control(socket, 'stop'), '');
    assert.match(halprof(['control', socket, 'dump']).stderr, /without --flight-recorder/);
    run.child.stdin.end();
    assert.equal((await run.ended).status, 0);
    assert.equal(fs.readFileSync(path.join(folder, 'run-2.halprof'), 'utf8'), 'precious');

    const late = halprof(['control', socket, 'start']);
    assert.equal(late.status, 2);
    assert.match(late.stderr, /no recorder is listening .* `halprof record --listen/);
  },
);

test('--listen alone records programs started as it says, until a signal', { skip }, async (t) => {
  const { env } = virtualGpu();
  const socket = scratchPath('socket');
  const run = startRecord(t, [], { env, flags: ['--listen', socket, '--strict'] });
  const [, variables] = /start programs with (.*)\n/.exec(await run.said(/listening.*\n/));
  assert.equal(fs.statSync(socket).mode & 0o777, 0o600);
  assert.equal(control(socket, 'start'), run.file);
  await startGroup(t, ['sh', '-c', `${variables} "$@"`, 'sh', ...worker], { env }).ended;
  run.child.kill('SIGTERM');
  assert.equal((await run.ended).status, 0);
  assert.deepEqual([await outcome(run.file), fs.existsSync(socket)], [[10], false]);
});

test('--delay and --duration take an unbroken stretch of a longer run', { skip }, async (t) => {
  const gpu = virtualGpu();
  const flags = ['--delay', '2s', '--duration', '500ms'];
  const launchNs = process.hrtime.bigint();
  const run = startRecord(t, [...worker, 'end=never'], { env: gpu.env, flags });
  await run.said(/wrote .* complete\n/);
  const batches = (await run.printed(/batch/)).split('\n').length;
  await run.printed(new RegExp(`batch ${batches + 5} `));
  run.child.kill('SIGTERM');
  assert.equal((await run.ended).status, 143);

  const log = gpu.readLog('dispatch');
  const ticks = (await csvRowsOf(run.file)).map((row) => BigInt(row.start_tick)).sort();
  const first = log.findIndex(({ startTick }) => startTick === ticks[0]);
  assert.ok(log[first].startNs - launchNs > 2e9 && first + ticks.length < log.length);
  assert.deepEqual(
    ticks,
    log.slice(first, first + ticks.length).map(({ startTick }) => startTick),
  );
  assert.equal((await summaryOf(run.file)).complete, true);
});

test('a command that ends before the delay leaves a capture that says so', async () => {
  const run = record(['true'], { flags: ['--delay', '1h', '--strict'] });
  assert.deepEqual([run.status, await outcome(run.file)], [1, [0, 'WINDOW_MISSED']]);
});

test('a flight recorder dumps its newest part on request and on death', { skip }, async (t) => {
  const gpu = virtualGpu();
  const socket = scratchPath('socket');
  const flags = ['--listen', socket, '--flight-recorder', '1', '--no-compress'];
  const run = startRecord(t, [...worker, 'dispatches=2000', 'end=lines'], { env: gpu.env, flags });
  const pid = Number(/batch 1 (\d+)/.exec(await batch(run, 1))[1]);
  assert.ok(!fs.existsSync(run.file));
  assert.deepEqual(await outcome(control(socket, 'dump')), [2000, 'SESSION_PARTIAL']);
  for (let count = 2; count <= 10; count++) await batch(run, count);
  control(socket, 'dump');
  process.kill(pid, 'SIGKILL');
  assert.equal((await run.ended).status, 137);

  const last = run.file.replace(/\.halprof$/, '-3.halprof');
  const [recorded, ...codes] = await outcome(last);
  assert.deepEqual(codes, ['PROCESS_KILLED', 'SESSION_PARTIAL']);
  assert.ok(recorded < 20_000);
  const newest = String(gpu.readLog('dispatch').at(-1).endTick);
  const row = (await csvRowsOf(last)).find((row) => row.end_tick === newest);
  assert.equal(row.symbol, 'timed_wait');
});

test('a flight recorder writes nothing when all goes well', { skip }, () => {
  const run = record(worker, { env: virtualGpu().env, flags: ['--flight-recorder', '8'] });
  assert.deepEqual([run.status, fs.existsSync(run.file)], [0, false]);
  assert.match(run.stderr, /flight recorder was not written/);
});

test('a user of the C API makes its own windows, which need no dispatch', async () => {
  const library = path.join(root, 'build/Release');
  const flags = [`-I${root}/hal/include`, `-L${library}`, `-Wl,-rpath,${library}`, '-lhalprof'];
  const run = record([compiled('api_windows.cc', 'api_windows', flags)], { flags: ['--strict'] });
  assert.equal(run.status, 0, run.stderr);
  const namesIn = async (file) => (await recordsOf(file, 'range-events')).map(({ name }) => name);
  assert.deepEqual(await namesIn(run.file), ['first']);
  assert.deepEqual(await namesIn(run.file.replace(/\.halprof$/, '-2.halprof')), ['second']);
});
