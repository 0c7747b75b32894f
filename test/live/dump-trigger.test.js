// When `--dump-above` writes, on a clock that the tests own.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { DumpTrigger } from '../../dist/integrations/live/dump-trigger.js';
import { MonitoredProgram } from './tools.js';

const MS = 1e6;

/** A program past a slow warm-up, with a limit of 100 ms. */
function started({ reachesBackTo = () => true } = {}) {
  const dumps = [];
  const write = (reason) => dumps.push({ reason, second: Math.floor(program.ns / 1e9) });
  const listener = new DumpTrigger(100 * MS, { reachesBackTo, write });
  const program = new MonitoredProgram({ step: 'decode', listener });
  const step = (ms, loadNs = 0) => {
    program.range('decode', () => (program.launch('gemm', ms * MS, { loadNs }), program.wait()));
    program.tick();
  };
  /** Lists a dispatch as unfinished, as a recorder does. Returns what records it as done. */
  const hang = (queue, fields) => {
    const { gpu, ns, threadId } = program;
    const own = { queue, threadId, eventId: 99n, submitTimeNs: gpu.host(ns), ...fields };
    gpu.dispatch([['stuck', 0, 0, own]], { type: 'unfinished-dispatches' });
    return () =>
      gpu.dispatch([['stuck', ns, program.ns, own]]).session.add('unfinished-dispatches', []);
  };
  program.range(
    'decode',
    () => (program.launch('gemm', MS, { loadNs: 9 * MS }), program.rest(2e9)),
  );
  for (let index = 0; index < 60; index++) step(10);
  assert.deepEqual(dumps, []);
  return { program, step, hang, dumps, listener, reasons: () => dumps.map((d) => d.reason) };
}

test('a slow step is dumped soon, and those in the pause after it share the next dump', () => {
  const { program, step, dumps, listener } = started();
  for (const ms of [99, 150]) step(ms);
  program.rest(1e9);
  for (const ms of [120, 300, 200]) step(ms);
  program.rest(60e9);
  assert.deepEqual(dumps, [
    { second: 3, reason: 'step 62 of pid 100 (decode) took 150 ms' },
    { second: 13, reason: 'step 64 of pid 100 (decode) took 300 ms, one of 3 slow steps' },
  ]);
  assert.equal(listener.takeReason(), undefined);
});

test('steps that are always slow are dumped ever more seldom, until there is a calm', () => {
  const { program, step, dumps } = started();
  while (program.ns < 400e9) step(900);
  const pauses = dumps.slice(1).map(({ second }, i) => Math.round((second - dumps[i].second) / 10));
  assert.deepEqual(pauses, [1, 2, 4, 8, 16]);
  for (let second = 0; second < 1500; second += 50) (program.work(50e9), program.flush());
  const before = dumps.length;
  for (let index = 0; index < 15; index++) step(900);
  assert.equal(dumps.length, before + 2);
});

test('a step that stays open is dumped once, and again at its end, pause or not', () => {
  const { program, step, reasons } = started();
  step(150);
  program.range('decode', () => program.rest(5e9));
  program.rest(1e9);
  assert.match(
    reasons().join('\n'),
    /^step 61 .*\na step of pid 100 \(decode\) has been open for 1\.\d+ s\nstep 62 .* took 5\.00 s$/,
  );
});

test('a step whose range has ended lasts as long as its kernel hangs', () => {
  const { program, hang, reasons } = started();
  let finish;
  program.range('decode', () => (finish = hang(1)));
  program.rest(30e9);
  assert.match(reasons().join('\n'), /^a step .* has been open for 1\.\d+ s$/);
  assert.match(program.metrics(), /^halprof_oldest_kernel_seconds (29|30)/m);
  finish();
  program.rest(1e9);
  assert.match(reasons().slice(1).join('\n'), /^step 61 .* took 30\.0 s$/);
});

test('a kernel that stays on the device outside any step is dumped once, and hides no slow step', () => {
  const { program, step, hang, reasons } = started();
  program.work(MS);
  hang(7);
  program.rest(20e9);
  step(150);
  program.rest(20e9);
  assert.match(
    reasons().join('\n'),
    /^stuck of pid 100 has not finished after 3\.\d+ s\nstep 61 .* took 150 ms$/,
  );
});

test('a dump that cannot hold the whole step says so', () => {
  const { program, step, reasons } = started({ reachesBackTo: () => false });
  step(150);
  program.rest(1e9);
  assert.match(reasons().join(), /overwritten, so raise --flight-recorder$/);
});
