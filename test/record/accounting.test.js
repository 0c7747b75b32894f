import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { codesOf, halprof, summaryOf } from '../support/reading.js';
import { record } from '../support/recording.js';
import { virtualGpu } from '../support/rocm.js';
import { scratchFolder, skip, worker } from './programs.js';

const bypassed = (...options) => ['env', '-u', 'HSA_TOOLS_LIB', ...worker, ...options];
const asGrandchild = (command) => ['sh', '-c', '"$@"; true', 'sh', ...command];

const EMPTY = {
  'a program with no ROCm': ['ROCM_NOT_STARTED', () => ['true']],
  'ROCr mapped but not started': ['ROCM_NOT_STARTED', () => [...worker, 'stage=mapped']],
  'ROCr started without us': ['LIBRARY_NOT_LOADED', () => bypassed()],
  'a grandchild that bypasses us and is killed': [
    'LIBRARY_NOT_LOADED',
    () => asGrandchild(bypassed('end=kill')),
  ],
  'ROCr started without us through dlsym': [
    'LIBRARY_NOT_LOADED',
    () => bypassed('start=dlsym', 'end=exit'),
  ],
  'no queue': ['NO_QUEUE', () => [...worker, 'stage=init']],
  'a queue and a ROCTx range, but no kernel': [
    'NO_DISPATCH',
    () => [...worker, 'stage=queue', 'range=step'],
  ],
  'a filter that matches nothing': ['ALL_FILTERED', () => worker, ['--filter', 'timed']],
};

for (const [name, [code, command, flags = []]] of Object.entries(EMPTY)) {
  test(`${name} gives ${code}`, { skip }, async () => {
    const run = record(command(), { env: virtualGpu().env, flags: ['--strict', ...flags] });
    assert.deepEqual(codesOf(await summaryOf(run.file)), [code]);
    assert.equal(run.status, 1);
    assert.match(run.stderr, new RegExp(`wrote \\S+: 0 dispatches, incomplete \\(${code}\\)\n$`));
  });
}

test('a process that bypasses us spoils a capture that has others in it', { skip }, async () => {
  const script = '"$@" && env -u HSA_TOOLS_LIB "$@"';
  const run = record(['sh', '-c', script, 'sh', ...worker], { env: virtualGpu().env });
  const summary = await summaryOf(run.file);
  assert.deepEqual([run.status, summary.dispatches.recorded], [0, 10]);
  assert.deepEqual(codesOf(summary), ['LIBRARY_NOT_LOADED']);
});

test('a compressed capture is complete, smaller, and says so in one line', { skip }, async () => {
  const [plain, small] = [['--no-compress'], []].map((flags) =>
    record([...worker, 'dispatches=1000'], {
      env: virtualGpu().env,
      flags: ['--strict', ...flags],
    }),
  );
  assert.equal(small.status, 0);
  assert.equal(small.stderr, `halprof: wrote ${small.file}: 1000 dispatches, complete\n`);
  assert.equal((await summaryOf(small.file)).kernels[0].count, 1000);
  assert.ok(fs.statSync(small.file).size < fs.statSync(plain.file).size / 2);
});

test('no dispatch is no problem when none was asked for', () => {
  assert.equal(record(['true'], { flags: ['--strict', '--families', 'memory-events'] }).status, 0);
});

test('--strict turns only a 0 into a 1', () => {
  assert.equal(record(['sh', '-c', 'exit 42'], { flags: ['--strict'] }).status, 42);
});

test('-o replaces its file, and a default name never does', async () => {
  const cwd = scratchFolder();
  const stamp = (ms) => new Date(ms).toISOString().slice(0, 19).replace(/[-:]/g, '');
  const taken = Array.from({ length: 120 }, (_, i) => stamp(Date.now() + 1000 * i)).map((time) =>
    path.join(cwd, `halprof-${time.replace('T', '-')}.halprof`),
  );
  for (const file of taken) fs.writeFileSync(file, 'precious');
  const { stderr } = halprof(['record', 'true'], { cwd, env: { ...process.env, TZ: 'UTC' } });
  assert.match(stderr, /wrote halprof-\d{8}-\d{6}-2\.halprof/);
  assert.ok(taken.every((file) => fs.readFileSync(file, 'utf8') === 'precious'));
  halprof(['record', '-o', taken[0], 'true']);
  assert.equal((await summaryOf(taken[0])).sessions.length, 1);
});

test('bad options are refused before the command runs', () => {
  const cwd = scratchFolder();
  for (const [flags, message] of [
    [['--families', 'dispatch-event'], /did you mean dispatch-events/],
    [['--families', 'counters'], /counters/],
    [['--delay', 'soon'], /--delay must be a time/],
    [['--paused'], /--paused needs --listen/],
    [['--delay', '5', '-o', 'absent/run.halprof'], /cannot write absent\/run.halprof/],
  ]) {
    const { status, stdout, stderr } = halprof(['record', ...flags, 'echo', 'ran'], { cwd });
    assert.deepEqual([status, stdout], [2, '']);
    assert.match(stderr, message);
  }
  assert.deepEqual(fs.readdirSync(cwd), []);
});
