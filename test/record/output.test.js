// What `record` does to the place that -o names.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { test } from 'node:test';
import { run } from '../../scripts/tools.js';
import { scene } from '../embed/programs.js';
import { HALPROF, halprof, summaryOf } from '../support/reading.js';
import { start } from '../support/recording.js';
import { scratchFolder, startGroup, until } from './programs.js';

const line = (output, ...rest) => ['record', '-o', output, ...rest];

function folderWithOld() {
  const folder = scratchFolder();
  const file = path.join(folder, 'run.halprof');
  fs.writeFileSync(file, 'an older capture');
  return { folder, file };
}

test('a command that cannot start leaves an older capture untouched', async () => {
  const { folder, file } = folderWithOld();
  const script = path.join(scratchFolder(), 'script');
  fs.writeFileSync(script, '#!/no/such/interpreter\n', { mode: 0o755 });
  for (const command of ['no-such-command', script, folder]) {
    assert.ok(halprof(line(file, '--', command)).status >= 126);
    assert.equal(fs.readFileSync(file, 'utf8'), 'an older capture');
  }
  assert.equal(halprof(line(path.join(folder, 'new.halprof'), 'no-such-command')).status, 127);
  assert.deepEqual(fs.readdirSync(folder), ['run.halprof']);
  const { stderr } = halprof(line(file, ...scene('ranges', 7)));
  assert.equal(stderr, `halprof: wrote ${file}: 7 host executions, complete\n`);
  assert.equal((await summaryOf(file)).kernels[0].count, 7);
});

for (const old of [false, true]) {
  test(`recorders that share -o each write a file${old ? ', one of them the old' : ''}`, async () => {
    const { folder, file } = folderWithOld();
    if (!old) fs.rmSync(file);
    // Each command waits until all three have begun.
    const runs = [1, 2, 3].map((count) =>
      start(
        HALPROF,
        line(file, 'sh', '-c', 'echo on; cat; exec "$@"', 'sh', ...scene('ranges', count)),
      ),
    );
    await Promise.all(runs.map(({ printed }) => printed(/on/)));
    await until(() => fs.readdirSync(folder).length === 3);
    for (const { child } of runs) child.stdin.end();
    const messages = (await Promise.all(runs.map(({ ended }) => ended))).map(
      ({ stderr }) => stderr,
    );
    assert.equal(messages.filter((text) => /another recorder's.*\{rank\}/.test(text)).length, 2);
    for (const [index, text] of messages.entries()) {
      const { problems, kernels } = await summaryOf(/wrote (.*?):/.exec(text)[1]);
      assert.deepEqual([problems, kernels[0].count], [[], index + 1]);
    }
  });
}

test('nor does a late dump replace what another recorder has finished meanwhile', async () => {
  const { folder, file } = folderWithOld();
  const late = start(
    HALPROF,
    line(file, '--flight-recorder', '1', 'sh', '-c', 'echo on; cat; false'),
  );
  await late.printed(/on/);
  halprof(line(file, ...scene('ranges', 5)));
  late.child.stdin.end();
  await late.ended;
  assert.deepEqual(fs.readdirSync(folder).sort(), ['run-2.halprof', 'run.halprof']);
  assert.equal((await summaryOf(file)).kernels[0].count, 5);
});

test('-o takes the rank, the host, the pid and the time', () => {
  const folder = scratchFolder();
  const env = { ...process.env, PMIX_RANK: '12' };
  const { pid } = halprof(line(`${folder}/{rank}_{host}_{pid}_{other}_{time}`, 'true'), { env });
  const [name] = fs.readdirSync(folder);
  assert.equal(name.replace(/\d{8}-\d{6}$/, 'TIME'), `12_${os.hostname()}_${pid}_{other}_TIME`);
});

for (const [what, opened, flags] of [
  ['reads', true, []],
  ['opens', false, []],
  ['takes a dump from', true, ['--flight-recorder', '4']],
]) {
  test(`with a pipe that nobody ${what}, the command runs and SIGTERM ends it all`, async (t) => {
    const pipe = path.join(scratchFolder(), 'pipe');
    run('mkfifo', [pipe]);
    if (opened) {
      const idle = fs.openSync(pipe, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
      t.after(() => fs.closeSync(idle));
    }
    const command = ['sh', '-c', '"$@"; echo done; exec sleep 100', 'sh', ...scene('ranges', 5000)];
    // Compressed, the whole capture would fit in the pipe.
    const recorder = startGroup(t, [HALPROF, ...line(pipe, '--no-compress', ...flags, ...command)]);
    await recorder.printed(/done/);
    recorder.child.kill('SIGTERM');
    const { status, stderr } = await recorder.ended;
    assert.equal(status, 143);
    assert.match(stderr, /longer than sinkTimeoutMs, 2000 ms|had not taken the dump in time/);
  });
}

test('after a first write that fails, the retry goes to the same file', async (t) => {
  const { folder, file } = folderWithOld();
  const limited = ['bash', '-c', 'ulimit -S -f 0; exec "$@"', 'bash', HALPROF];
  const recorder = startGroup(t, [...limited, ...line(file, 'cat')]);
  await until(() => fs.statSync(file).size === 0);
  run('prlimit', ['--pid', String(recorder.child.pid), '--fsize=unlimited']);
  recorder.child.stdin.end();
  assert.match((await recorder.ended).stderr, /wrote .*run\.halprof/);
  assert.deepEqual(fs.readdirSync(folder), ['run.halprof']);
});

test("the next recorder removes a killed one's folders, and no live one's", async (t) => {
  const TMPDIR = fs.mkdtempSync(path.join(os.tmpdir(), 'folders-'));
  t.after(() => fs.rmSync(TMPDIR, { recursive: true }));
  fs.chmodSync(TMPDIR, 0o755);
  const options = { env: { ...process.env, TMPDIR } };
  const begin = async () => {
    const command = line(path.join(scratchFolder(), 'run'), 'sh', '-c', 'echo on; exec cat');
    const running = start(HALPROF, command, options);
    await running.printed(/on/);
    return running;
  };
  const live = await begin();
  const users = path.join(TMPDIR, 'halprof-traces');
  fs.mkdirSync(users);
  fs.writeFileSync(path.join(users, 'lock'), '');
  const kept = fs.readdirSync(TMPDIR);
  const killed = await begin();
  killed.child.kill('SIGKILL');
  await killed.ended;
  assert.ok(fs.readdirSync(TMPDIR).length > kept.length);
  halprof(line(path.join(scratchFolder(), 'run'), 'true'), options);
  assert.deepEqual(fs.readdirSync(TMPDIR), kept);
  live.child.stdin.end();
  await live.ended;
  assert.deepEqual(fs.readdirSync(TMPDIR), ['halprof-traces']);
});
