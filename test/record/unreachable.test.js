// A process that cannot be recorded is named, with the right reason.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { test } from 'node:test';
import { libraryDir } from 'halprof/paths';
import { findStragglers } from '../../dist/record/program/stragglers.js';
import { scene } from '../embed/programs.js';
import { codesOf, HALPROF, halprof, summaryOf } from '../support/reading.js';
import { deviceFor, record, start } from '../support/recording.js';
import { scratchPath } from '../support/scratch.js';
import { spySink } from '../support/sinks.js';
import { startRecord } from './programs.js';

const flags = ['--strict'];
const shell = (script, ...args) => ['bash', '-c', script, 'bash', ...args];

async function outcome({ status, file }) {
  const summary = await summaryOf(file);
  const text = summary.problems.map(({ message }) => message).join('\n');
  return { verdict: [status, summary.kernels[0]?.count ?? 0, ...codesOf(summary)], text };
}

test(
  'a process that became another user',
  { skip: process.getuid() !== 0 && 'only root can run a program as another user' },
  async (t) => {
    // That user must be able to run the program, wherever the project is.
    const open = fs.mkdtempSync(path.join(os.tmpdir(), 'open-'));
    t.after(() => fs.rmSync(open, { recursive: true }));
    fs.chmodSync(open, 0o755);
    const [program, ...args] = scene('ranges', 100);
    for (const file of [program, `${libraryDir}/libhalprof.so`])
      fs.copyFileSync(file, path.join(open, path.basename(file)));
    const script = `"$@"; LD_LIBRARY_PATH=${open} setpriv --reuid 65534 "$@"`;
    const TMPDIR = scratchPath('private');
    fs.mkdirSync(TMPDIR);
    const command = shell(script, path.join(open, 'scenes'), ...args);
    const { verdict, text } = await outcome(
      record(command, { flags, env: { ...process.env, TMPDIR } }),
    );
    assert.deepEqual(verdict, [1, 100, 'PROCESS_UNRECORDED']);
    assert.match(text, /^scenes \(pid \d+\) was not recorded.*run halprof as the user/);
  },
);

test('a worker forked with no descriptor to spare', async () => {
  const { verdict, text } = await outcome(record(scene('starved', 'fork'), { flags }));
  assert.deepEqual(verdict, [1, 10, 'PROCESS_UNRECORDED']);
  assert.match(text, /scenes \(pid \d+\).*Too many open files/);
});

test('a thread with none is not told to raise the buffer', async () => {
  const { verdict, text } = await outcome(record(scene('starved', 'thread'), { flags }));
  assert.deepEqual(verdict, [1, 10, 'PRODUCER_STARVED', 'RECORDS_DROPPED']);
  assert.match(text, /ulimit -n`\n10 records dropped: see PRODUCER_STARVED$/);
});

test('a program under ulimit -f is recorded if that leaves room, and else names it', async () => {
  const under = (kib) =>
    outcome(record(shell(`ulimit -f ${kib}; "$@"`, ...scene('epoch', 5000)), { flags }));
  assert.deepEqual((await under(300)).verdict, [0, 5000]);
  // No ring that fits holds a burst, so it takes one after another.
  const burst = shell('ulimit -f 300; "$@" </dev/null', ...scene('bursts', 1, 2500));
  assert.deepEqual((await outcome(record(burst, { flags }))).verdict, [0, 5000]);
  const { verdict, text } = await under(8);
  assert.deepEqual(verdict, [1, 0, 'PROCESS_UNRECORDED']);
  assert.match(text, /ulimit -f/);
});

test('one that was started elsewhere is named in each session that it misses', async (t) => {
  const [device, socket] = [await deviceFor(t), scratchPath('socket')];
  await device.listen(socket);
  const [program, ...args] = shell('ulimit -f 8; exec "$@"', ...scene('bursts', 1, 1));
  const running = start(program, args, { env: { ...process.env, HALPROF_ENDPOINT: socket } });
  await running.printed(/burst/);
  const codes = async () =>
    codesOf(
      await (await device.beginProfiling({ families: ['host-execution'], sink: spySink() })).end(),
    );
  assert.deepEqual([await codes(), await codes()], Array(2).fill(['PROCESS_UNRECORDED']));
  running.child.stdin.end();
  await running.ended;
  assert.deepEqual(await codes(), []);
  await device.close();
  assert.deepEqual(
    fs.readdirSync(path.dirname(socket)).filter((name) => /socket/.test(name)),
    [],
  );
});

test('a daemon that starts soon is recorded, and one that does not is named', async (t) => {
  const daemonAfter = async (seconds) => {
    const script = `"$@"; setsid -f sh -c 'sleep ${seconds}; exec "$@"' sh "$@" >&- 2>&-`;
    const run = startRecord(t, shell(script, ...scene('ranges', 100)), { flags });
    return outcome({ ...(await run.ended), file: run.file });
  };
  assert.deepEqual((await daemonAfter(0.3)).verdict, [0, 200]);
  const { verdict, text } = await daemonAfter(6);
  assert.deepEqual([...new Set(verdict)], [1, 100, 'PROCESS_UNRECORDED']);
  assert.match(text, /^sh \(pid \d+\) outlived the command/m);
});

test('a recorder that is out of descriptors says so', async () => {
  const file = scratchPath();
  const workers = 'for i in $(seq 80); do "$@" & done; wait';
  const command = [HALPROF, 'record', '-o', file, ...shell(workers, ...scene('trickle', 1))];
  const [program, ...args] = shell('ulimit -n 64; exec "$@"', ...command);
  await start(program, args).ended;
  const { problems, kernels } = await summaryOf(file);
  assert.ok(problems.length > 0 && kernels[0].count >= 100);
  for (const { code, message } of problems.filter(({ code }) => code !== 'RECORDS_DROPPED')) {
    assert.equal(code, 'PRODUCER_CUT_OFF');
    assert.match(message, /the recorder is out of file descriptors.*ulimit -n/);
  }
});

test('an event whose size was left at 0 is told so', async () => {
  const run = record(scene('unsized'), { flags });
  assert.match(run.stdout, /^halprof_host_execution: the struct's `size` is 0; set it to/);
  const { verdict, text } = await outcome(run);
  assert.deepEqual(verdict, [1, 1, 'RECORDS_MALFORMED', 'RECORDS_DROPPED']);
  assert.match(text, /`size` was 0[^]*see RECORDS_MALFORMED/);
});

test('a listener to which nothing connects fails', async () => {
  const [file, socket] = [scratchPath(), scratchPath('socket')];
  const run = halprof(['record', '-o', file, '--listen', socket, '--duration', '100ms']);
  const { verdict, text } = await outcome({ ...run, file });
  assert.deepEqual(verdict, [1, 0, 'NOTHING_CONNECTED']);
  assert.ok(text.includes(socket));
});

test("each launcher's variable gives the rank, and another rank is an error", async () => {
  const names = ['PMI_RANK', 'PMIX_RANK', 'FLUX_TASK_RANK', 'PALS_RANKID', 'MV2_COMM_WORLD_RANK'];
  const script = names.map((name, rank) => `SLURM_PROCID=9 ${name}=${rank} "$@"`).join(';');
  const { file } = record(shell(script, ...scene('ranges', 1)));
  const { processes } = await summaryOf(file);
  assert.deepEqual(processes.flatMap(({ rank }) => rank ?? []).sort(), [0, 1, 2, 3, 4]);
  assert.equal(halprof(['summary', file, '--rank', '4']).status, 0);
  for (const [command, flag, there] of [
    [['summary', file], 'rank', 'rank 0, 1, 2, 3, 4'],
    [['export', file, '--format', 'csv', '-o', '-'], 'session', 'session 1'],
    [['report', file, '-o', '-'], 'device', 'device 0'],
    [['diff', file, file], 'pid', 'pid \\d+,'],
  ]) {
    const { status, stdout, stderr } = halprof([...command, `--${flag}`, '7']);
    assert.deepEqual([status, stdout], [2, '']);
    assert.match(stderr, RegExp(`there is no ${flag} 7: .* has ${there}`));
  }
});

test('a job under nohup is named, and a loop in the background does not hold the recorder', async (t) => {
  const after = async (script) => {
    const run = startRecord(t, shell(`"$@"; ${script} >&- 2>&- &`, ...scene('ranges', 1)), {
      flags,
    });
    const [status] = await once(run.child, 'exit');
    const [, , ...codes] = (await outcome({ status, file: run.file })).verdict;
    // The job has closed the pipes, so its group looks empty to `startGroup`.
    await run.ended;
    process.kill(-run.child.pid, 'SIGKILL');
    return [status, ...codes];
  };
  assert.deepEqual(await after('nohup sleep 100'), [1, 'PROCESS_UNRECORDED']);
  // The loop lasts as long as this file's tests do.
  const loop = `while sleep 0.7 && kill -0 ${process.pid}; do "$@"; done`;
  assert.deepEqual(await after(loop), [0]);
});

test('a descendant is found even in the middle of an exec, and one that ends is no daemon', async (t) => {
  const mark = `mark-${process.pid}`;
  const again = '/bin/true; exec sh -c "$0" "$0"';
  const child = spawn('sh', ['-c', again, again], { env: { ...process.env, MARK: mark } });
  t.after(() => child.kill('SIGKILL'));
  await once(child, 'spawn');
  for (let look = 0; look < 200; look++) {
    const found = findStragglers(mark, true);
    assert.ok(
      found.some(({ label }) => label.endsWith(`(pid ${child.pid})`)),
      `look ${look}`,
    );
    assert.deepEqual(
      found.filter(({ mayUseGpu }) => mayUseGpu),
      [],
    );
  }
});
