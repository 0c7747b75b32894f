// `recordProgram`, as a test harness would use it.
import assert from 'node:assert/strict';
import { getEventListeners } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { PassThrough } from 'node:stream';
import { test } from 'node:test';
import { fileSink, HalprofError, memorySink, recordProgram } from 'halprof';
import { HALPROF_FLAGS, scene } from '../embed/programs.js';
import { codesOf, HALPROF, summaryOf } from '../support/reading.js';
import { startScript } from '../support/recording.js';
import { virtualGpu } from '../support/rocm.js';
import { scratchPath } from '../support/scratch.js';
import { compiled, scratchFolder, skip, until, worker } from './programs.js';

const shell = (script, options) =>
  recordProgram({ command: ['sh', '-c', script], sink: memorySink(), ...options });

/** Runs the body of an async function in a Node of its own, and resolves with what it returns. */
async function inHarness(body, env) {
  const source = `
    import fs from 'node:fs';
    import { fileSink, memorySink, recordProgram } from 'halprof';
    fs.writeSync(1, JSON.stringify(await (async () => { ${body} })()));`;
  const { status, stdout, stderr } = await startScript(source, { env, nodeFlags: ['--expose-gc'] })
    .ended;
  assert.deepEqual([status, stderr], [0, '']);
  return JSON.parse(stdout);
}

test('HSA programs that are recorded at once each get their own capture', { skip }, async () => {
  const runs = [
    { command: [...worker, 'dispatches=30'] },
    { command: [...worker, 'dispatches=7', 'forks=1'] },
    { command: [...worker, 'hang=1', 'end=segv'] },
    { command: worker, filter: { function: 'nothing*' } },
  ].map((options) => ({ ...options, file: scratchPath() }));
  const results = await inHarness(
    `return Promise.all(${JSON.stringify(runs)}.map(({ file, ...options }) =>
       recordProgram({ ...options, sink: fileSink(file), stdio: 'ignore' })));`,
    virtualGpu().env,
  );
  assert.deepEqual(
    results.map((r) => [r.exitCode, r.signal, r.complete, r.dispatches.recorded, ...codesOf(r)]),
    [
      [0, null, true, 30],
      [0, null, true, 14],
      [139, 'SIGSEGV', false, 10, 'PROCESS_KILLED', 'DISPATCHES_UNFINISHED'],
      [0, null, false, 0, 'ALL_FILTERED'],
    ],
  );
  for (const [index, { file }] of runs.entries()) {
    const summary = await summaryOf(file);
    assert.deepEqual(summary.dispatches, results[index].dispatches);
    assert.deepEqual(codesOf(summary), codesOf(results[index]));
  }
});

test('it leaves its caller as it was, and nothing in the temporary folder', async () => {
  const TMPDIR = scratchFolder();
  const [before, during, after] = await inHarness(
    `const handlers = () => process.eventNames().filter((name) => /^SIG/.test(String(name)));
     const state = () => ({
       events: process.eventNames().map((name) => [String(name), process.listenerCount(name)]),
       descriptors: fs.readdirSync('/proc/self/fd'),
       standard: [0, 1, 2].map((fd) => fs.readlinkSync('/proc/self/fd/' + fd)),
       children: fs.readFileSync('/proc/self/task/' + process.pid + '/children', 'utf8'),
       env: { ...process.env },
     });
     const run = (command, sink = memorySink()) => recordProgram({ command, sink }).catch(() => {});
     // A device that has been closed keeps one eventfd until it is collected.
     const collect = async () => {
       for (let i = 0; i < 3; i++) await new Promise((resolve) => setTimeout(resolve, 50)).then(() => gc());
       await new Promise((resolve) => setTimeout(resolve, 50));
     };
     await run(['true']); // Node opens some descriptors of its own on first use.
     await collect();
     const [before, during] = [state(), []];
     const sink = { begin() {}, write() {}, end: () => during.push(...handlers()) };
     await Promise.all([run(['true'], sink), run(['no-such-command']), run(['/etc/passwd'])]);
     await collect();
     return [before, during, state()];`,
    { ...process.env, TMPDIR },
  );
  assert.deepEqual([after, during, fs.readdirSync(TMPDIR)], [before, [], []]);
});

test('it works in a worker thread', async () => {
  const inWorker = `import('halprof').then(async ({ memorySink, recordProgram }) => {
    const { exitCode } = await recordProgram({ command: ['false'], sink: memorySink() });
    (await import('node:worker_threads')).parentPort.postMessage(exitCode);
  })`;
  const exitCode = await inHarness(`
    const { Worker } = await import('node:worker_threads');
    const worker = new Worker(${JSON.stringify(inWorker)}, { eval: true });
    return new Promise((resolve) => worker.on('message', resolve));`);
  assert.equal(exitCode, 1);
});

test('the program gets its environment, folder and pipes', async () => {
  const cwd = fs.realpathSync(scratchFolder());
  const script = 'cat; echo "$PWD $A [$HOME] ${LD_PRELOAD##*/}"; seq 100000 >&2; exit 3';
  const options = { cwd, env: { A: 'a' }, stdio: 'pipe' };
  const result = await shell(script, options);
  assert.deepEqual([result.exitCode, result.signal], [3, null]);
  assert.match(result.stdout, RegExp(`^${cwd} a \\[\\] \\w+\\.so\n$`));
  assert.ok(result.stderr.endsWith('\n99999\n100000\n'));
  assert.deepEqual([result.complete, codesOf(result)], [false, ['ROCM_NOT_STARTED']]);
  assert.equal((await shell(script, { ...options, preload: false })).stdout, `${cwd} a [] \n`);
});

test("a descriptor that is given to the program stays the caller's", async () => {
  const file = scratchPath();
  const fd = fs.openSync(file, 'w');
  const { stdout } = await shell('echo theirs', { stdio: ['ignore', fd, 'ignore'] });
  fs.writeSync(fd, 'ours\n');
  fs.closeSync(fd);
  assert.deepEqual([stdout, fs.readFileSync(file, 'utf8')], [undefined, 'theirs\nours\n']);
});

test('a command that does not exist is an error, and the sink is not touched', async () => {
  const sink = { begin: assert.fail, write: assert.fail, end: assert.fail };
  for (const [options, code, message] of [
    [{ command: ['no-such-command'] }, 'NOT_FOUND', /no-such-command: command not found/],
    [{ command: ['./absent'] }, 'NOT_FOUND', /cannot run \.\/absent: no such file/],
    [{ cwd: '/no/such/folder' }, 'NOT_FOUND', /cannot run true in \/no\/such\/folder/],
    [{ signal: AbortSignal.abort() }, 'CANCELLED', /aborted before true/],
    [{ command: 'ls -l' }, 'INVALID_ARGUMENT', /command must be an array/],
    [{ command: [] }, 'INVALID_ARGUMENT', /command must be an array/],
    [{ command: ['ls', 1] }, 'INVALID_ARGUMENT', /command\[1\] must be a string/],
    [{ command: ['a\0b'] }, 'INVALID_ARGUMENT', /no NUL/],
    [{ sink: undefined }, 'INVALID_ARGUMENT', /must have sink/],
    [{ sink: {} }, 'INVALID_ARGUMENT', /must be a sink/],
    [{ familes: [] }, 'INVALID_ARGUMENT', /did you mean families/],
    [{ families: ['dispatch'] }, 'INVALID_ARGUMENT', /recordProgram: families\[0\]/],
    [{ families: [] }, 'INVALID_ARGUMENT', /something to record/],
    [{ stdio: 'pipes' }, 'INVALID_ARGUMENT', /stdio must be 'inherit'/],
    [{ stdio: ['ignore', new PassThrough()] }, 'INVALID_ARGUMENT', /open on a descriptor/],
    [{ signal: 'SIGTERM' }, 'INVALID_ARGUMENT', /must be an AbortSignal/],
  ]) {
    await assert.rejects(recordProgram({ command: ['true'], sink, ...options }), { code, message });
  }
});

test('a file that cannot run is an error, and the capture says so', async () => {
  const [text, file] = [scratchPath('text'), scratchPath()];
  fs.writeFileSync(text, 'true\n');
  const error = await recordProgram({ command: [text], sink: fileSink(file) }).catch((e) => e);
  assert.ok(error instanceof HalprofError);
  assert.equal(error.code, 'PERMISSION_DENIED');
  assert.deepEqual((await summaryOf(file)).problems, [
    { code: 'PROCESS_UNRECORDED', message: `cannot run ${text}: permission denied` },
  ]);
});

test('a sink that cannot begin keeps the program from starting', async () => {
  const mark = scratchPath('mark');
  await assert.rejects(shell(`touch ${mark}`, { sink: fileSink('/dev/full') }), {
    code: 'RESOURCE_EXHAUSTED',
  });
  assert.ok(!fs.existsSync(mark));
});

test('a sink that fails later gives an error with the result', async () => {
  const sink = { ...memorySink(), end: () => Promise.reject(new Error('broken')) };
  const { message, result } = await shell('exit 5', { sink }).catch((error) => error);
  assert.match(message, /broken/);
  assert.deepEqual([result.exitCode, result.complete], [5, false]);
});

for (const [trap, signal, exitCode] of [
  ['', 'SIGTERM', 143],
  ['trap "" TERM;', 'SIGKILL', 137],
]) {
  test(`an abort ends the program with ${signal}, and the capture is finished`, async () => {
    const [mark, file, controller] = [scratchPath('mark'), scratchPath(), new AbortController()];
    const options = { sink: fileSink(file), signal: controller.signal };
    const running = shell(`${trap} touch ${mark}; exec sleep 100`, options);
    await until(() => fs.existsSync(mark));
    controller.abort();
    const result = await running;
    assert.deepEqual([result.exitCode, result.signal], [exitCode, signal]);
    assert.deepEqual(codesOf(await summaryOf(file)), ['PROCESS_KILLED', 'ROCM_NOT_STARTED']);
    assert.deepEqual(getEventListeners(controller.signal, 'abort'), []);
  });
}

test('death by a real-time signal is not taken for success', async () => {
  const { exitCode, signal } = await shell('kill -40 $$', { sink: fileSink(scratchPath()) });
  assert.deepEqual([exitCode, signal], [168, 'signal 40']);
});

test('an abort ends the wait for a worker that outlives the command', { skip }, async () => {
  const script = '{ "$@" & } | { read line; echo $$ $line; cat >/dev/null <&4 & } 4<&0';
  const command = ['sh', '-c', script, 'sh', ...worker, 'end=never'];
  const log = scratchPath('log');
  const result = await inHarness(
    `const [log, controller] = [${JSON.stringify(log)}, new AbortController()];
     const stdio = ['ignore', fs.openSync(log, 'w'), 'ignore'];
     const { signal } = controller;
     const running = recordProgram({ command: ${JSON.stringify(command)}, sink: memorySink(), stdio, signal });
     while (fs.statSync(log).size === 0) await new Promise((resolve) => setTimeout(resolve, 20));
     const shell = '/proc/' + parseInt(fs.readFileSync(log, 'utf8'));
     while (fs.existsSync(shell)) await new Promise((resolve) => setTimeout(resolve, 20));
     controller.abort();
     return running.finally(() => process.kill(Number(/\\d+\\n/.exec(fs.readFileSync(log, 'utf8')))));`,
    virtualGpu({ log: false }).env,
  );
  assert.equal(result.exitCode, 0);
  assert.ok(codesOf(result).includes('RECORDING_INTERRUPTED'));
});

test('the sessions that a program makes for itself all go to the sink', async () => {
  const file = scratchPath();
  const command = [compiled('api_windows.cc', 'api_windows', HALPROF_FLAGS)];
  const { exitCode, complete } = await recordProgram({ command, sink: fileSink(file) });
  assert.deepEqual([exitCode, complete, (await summaryOf(file)).sessions.length], [0, true, 2]);
});

test('listen and delayMs do as their flags, and results add up', async () => {
  const listen = path.join(scratchFolder(), 'socket');
  const control = (action) => `'${HALPROF}' control '${listen}' ${action}`;
  const script = [control('stop'), control('start'), scene('ranges', 3).join(' ')].join(' && ');
  const both = await shell(script, { listen, stdio: 'ignore' });
  assert.deepEqual([both.exitCode, both.complete, codesOf(both)], [0, false, ['ROCM_NOT_STARTED']]);
  assert.deepEqual(fs.readdirSync(path.dirname(listen)), []);
  assert.deepEqual(codesOf(await shell('true', { delayMs: 60_000 })), ['WINDOW_MISSED']);
});
