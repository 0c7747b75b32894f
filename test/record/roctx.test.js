import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { root, run } from '../../scripts/tools.js';
import { scene } from '../embed/programs.js';
import { seededRandom } from '../support/random.js';
import { codesOf, csvRowsOf, summaryOf } from '../support/reading.js';
import { captureOf, deviceFor, record, recordsOf, start } from '../support/recording.js';
import { virtualGpu } from '../support/rocm.js';
import { scratchPath } from '../support/scratch.js';
import { compiled, scratchFolder, skip, worker } from './programs.js';

const SHARED = ['-shared', '-fPIC'];
const roctx = () => compiled('roctx_library.cc', 'libroctx64.so', SHARED);
const user = (...flags) => compiled('roctx_user.cc', 'roctx_user', [roctx(), ...flags]);

async function assertRanges(file) {
  const events = await recordsOf(file, 'range-events');
  const nameOf = (id) => events.find((event) => event.rangeId === id && event.name)?.name ?? '';
  const lines = events
    .sort((a, b) => Number(a.hostTimeNs - b.hostTimeNs))
    .map((event) => `${event.type} ${nameOf(event.rangeId)}/${nameOf(event.parentId)}`);
  assert.deepEqual(lines, [
    'begin outer/',
    'begin inner/outer',
    'begin across threads/inner',
    'mark here/across threads',
    'reparent across threads/outer',
    'end inner/',
    'reparent across threads/',
    'end outer/',
    'end across threads/',
  ]);
}

const COMMANDS = {
  'a program': () => [user()],
  'a library opened with RTLD_LOCAL': () => [
    compiled('roctx_user.cc', 'roctx_loader', ['-DLOADER']),
    user(...SHARED),
  ],
  'a program built with AddressSanitizer': () => [
    ...['env', 'ASAN_OPTIONS=detect_leaks=0'],
    user('-fsanitize=address'),
  ],
};

for (const [name, make] of Object.entries(COMMANDS)) {
  test(`ROCTx calls of ${name} are recorded, and reach the real library`, async () => {
    const command = make();
    const recorded = record(command);
    assert.equal(recorded.status, 0, recorded.stderr);
    assert.equal(recorded.stdout, run(command[0], command.slice(1)));
    assert.match(recorded.stdout, /= 111, errno 33, dlerror 0[^]*stop 321\nROCr absent/);
    await assertRanges(recorded.file);
    assert.deepEqual(codesOf(await summaryOf(recorded.file)), ['ROCM_NOT_STARTED']);
  });
}

test('childEnv brings ROCTx ranges to a session of the SDK', async (t) => {
  const device = await deviceFor(t);
  const env = { ...process.env, ...device.childEnv(process.env, { roctx: true }) };
  const work = () => start(user(), [], { env }).ended;
  await assertRanges((await captureOf(device, { families: ['queue-events'] }, work)).file);
});

test('a dispatch links to the ROCTx range around it', { skip }, async () => {
  const { file } = record([...worker, 'range=step'], { env: virtualGpu().env });
  const [begin] = await recordsOf(file, 'range-events');
  const dispatches = await recordsOf(file, 'dispatch-events');
  assert.equal(begin.name, 'step');
  assert.deepEqual(
    dispatches.map((dispatch) => dispatch.rangeId),
    Array(10).fill(begin.rangeId),
  );
});

test('a process that uses no ROCm gets no thread and no other library', () => {
  const { stdout } = record(['cat', '/proc/self/maps', '/proc/self/status']);
  assert.match(stdout, /libhalprof_preload\.so[^]*Threads:\t1\n/);
  assert.doesNotMatch(stdout, /libhalprof\.so|libstdc\+\+/);
  const without = record(['cat', '/proc/self/maps'], { flags: ['--no-preload'] });
  assert.doesNotMatch(without.stdout, /libhalprof/);
});

test('a static program runs as it does without us', () => {
  const program = compiled('roctx_user.cc', 'roctx_static', [
    '-static',
    path.join(import.meta.dirname, 'roctx_library.cc'),
  ]);
  assert.equal(record([program]).stdout, run(program, []));
});

test('an installation whose path has a space and a colon records', { skip }, async () => {
  const home = scratchFolder('my tools:v1');
  for (const name of ['bin', 'dist', 'package.json'])
    fs.cpSync(path.join(root, name), path.join(home, name), { recursive: true });
  fs.cpSync(path.join(root, 'build/Release'), path.join(home, 'build/Release'), {
    recursive: true,
    filter: (source) => !/\/(obj\.target|\.deps)$|\.a$/.test(source),
  });
  fs.symlinkSync(path.join(root, 'node_modules'), path.join(home, 'node_modules'));
  const file = scratchPath();
  const { stderr } = spawnSync(
    path.join(home, 'bin/halprof.js'),
    ['record', '-o', file, ...worker, 'range=step'],
    { env: { ...virtualGpu().env, TMPDIR: scratchFolder() }, encoding: 'utf8' },
  );
  assert.equal(stderr, `halprof: wrote ${file}: 10 dispatches, complete\n`);
  assert.equal((await recordsOf(file, 'range-events')).length, 2);
});

const script = (words) => record(scene('script', ...words.split(' '))).file;
const kernelsByRange = async (words) =>
  Object.fromEntries((await summaryOf(script(words))).ranges.map((r) => [r.name, r.kernels]));

test('a started range holds what its thread runs until any thread stops it', async () => {
  assert.deepEqual(
    await kernelsByRange('run start:a run @run start:b run stop:b run @stop:a run'),
    {
      a: 3,
      b: 1,
    },
  );
});

test('ranges that overlap each hold only what ran while they were open', async () => {
  const overlapping = 'start:a run start:b run push:c run stop:a run run @stop:b run pop run';
  assert.deepEqual(await kernelsByRange(overlapping), { a: 3, b: 4, c: 4 });
  assert.deepEqual(await kernelsByRange('push:a start:b run pop run run stop:b'), { a: 1, b: 3 });
});

test('so they do in any order of calls', async () => {
  const random = seededRandom(5);
  const [words, pushed, started, expected] = [[], [], [], {}];
  for (let i = 0; i < 600; i++) {
    const roll = random();
    if (roll < 0.15) (pushed.push(`p${i}`), words.push(`push:p${i}`));
    else if (roll < 0.3 && started.length < 16) (started.push(`s${i}`), words.push(`start:s${i}`));
    else if (roll < 0.47 && pushed.pop()) words.push('pop');
    else if (roll < 0.62 && started.length > 0)
      words.push(`@stop:${started.splice(Math.floor(random() * started.length), 1)[0]}`);
    else {
      words.push('run');
      for (const name of [...pushed, ...started]) expected[name] = (expected[name] ?? 0) + 1;
    }
  }
  const found = Object.entries(await kernelsByRange(words.join(' ')));
  assert.deepEqual(Object.fromEntries(found.filter(([, count]) => count > 0)), expected);
});

test('a pause is for every thread, or for one', async () => {
  const words =
    'run:a pause run:x @run:x resume:me run:b @run:x resume @run:c ' +
    'pause:me run:x @run:d resume:me run:e';
  const names = (await csvRowsOf(script(words))).map(({ name }) => name[0]);
  assert.deepEqual(names.sort(), ['a', 'b', 'c', 'd', 'e']);
});

test('paused dispatches are counted as filtered, and leave no other trace', { skip }, async () => {
  const recorded = (...args) =>
    summaryOf(record([...worker, ...args], { env: virtualGpu().env }).file);
  const [paused, plain] = [await recorded('paused=25'), await recorded()];
  const { submitted, filtered } = paused.dispatches;
  assert.deepEqual([paused.problems, submitted, filtered], [[], 35, 25]);
  for (const type of ['dispatch-events', 'queue-events', 'queue-device-events'])
    assert.equal(paused.records[type], plain.records[type], type);
  const [{ code, message }] = (await recorded('paused=25', 'dispatches=0')).problems;
  assert.deepEqual([code, /paused recording/.test(message)], ['ALL_FILTERED', true]);
});
