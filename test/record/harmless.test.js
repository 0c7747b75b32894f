import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { codesOf, HALPROF, summaryOf } from '../support/reading.js';
import { record } from '../support/recording.js';
import { virtualGpu } from '../support/rocm.js';
import { scratchPath } from '../support/scratch.js';
import { compiled, scratchFolder, skip, startGroup, startRecord, worker } from './programs.js';

/** The output of a bash script whose "$@" is first nothing, then `halprof record --`. */
function withAndWithout(script, { halprof = [HALPROF], env } = {}) {
  return [[], [...halprof, 'record', '-o', scratchPath(), '--']].map((prefix) => {
    const run = spawnSync('bash', ['-c', script, 'bash', ...prefix], { encoding: 'latin1', env });
    assert.equal(run.status, 0, run.stderr);
    return run.stdout;
  });
}

test('ignored and blocked signals and the limit on files are passed on', () => {
  const [direct, recorded] = withAndWithout(
    'ulimit -Sn 333; nohup env --ignore-signal=INT,RTMIN --block-signal=USR2,TERM "$@" ' +
      "grep -hE 'SigIgn|SigBlk|open files' /proc/self/status /proc/self/limits",
  );
  assert.match(direct, /SigBlk:\t0+4800\nSigIgn:\t\w+3\n.* 333 /);
  assert.equal(recorded, direct);
});

test('descriptors are passed on, open or closed, and none of ours is', () => {
  const [direct, recorded] = withAndWithout('"$@" ls /proc/self/fd 7</dev/null 40>&1 <&-');
  assert.match(direct, /^7$/m);
  assert.equal(recorded, direct);
});

test('`node bin/halprof.js` passes descriptors on too', () => {
  const script = 'echo seven | "$@" sh -c "ls /proc/self/fd; cat <&7" 7<&0 </dev/null 4>&1';
  const [direct, recorded] = withAndWithout(script, { halprof: [process.execPath, HALPROF] });
  assert.match(direct, /seven/);
  assert.equal(recorded, direct);
});

test('the environment gains our variables and is otherwise the same, byte for byte', () => {
  const link = scratchPath('halprof');
  fs.symlinkSync(HALPROF, link);
  const script =
    "greet() { echo \"it's\n$1\"; }; export -f greet; env -u PWD -u _ 'a.b-c=1' IFS=x " +
    'RAW=$\'\\xff\' HSA_TOOLS_LIB=other.so LD_PRELOAD=libm.so.6 "$@" env -0';
  const [direct, recorded] = withAndWithout(script, { halprof: [link] }).map((text) =>
    text.split('\0').sort(),
  );
  const ours = /^(HALPROF_(ENDPOINT|EXCUSES|ROCTX)|HSA_TOOLS_\w+|LD_PRELOAD|ASAN_OPTIONS)=/;
  const theirs = (entries) => entries.filter((entry) => !ours.test(entry));
  assert.ok(direct.some((entry) => entry.startsWith('BASH_FUNC_greet')));
  assert.deepEqual(theirs(recorded), theirs(direct));
  assert.match(recorded.join('\n'), /^HSA_TOOLS_LIB=other\.so .*libhalprof\.so"?$/m);
  assert.match(recorded.join('\n'), /^LD_PRELOAD=libm\.so\.6:/m);
});

test('arguments, input and output pass as bytes', () => {
  const script = `printf '\\xfe\\0' | "$@" sh -c 'cat; printf "[%s]" "$@"' sh '' $'\\xff' --help`;
  assert.deepEqual(withAndWithout(script), Array(2).fill('\xfe\0[][\xff][--help]'));
});

test('shared pipes stay blocking, even after a message of ours', async (t) => {
  const command = ['sh', '-c', 'read line; cd /proc/self/fdinfo; grep -h flags 0 1 2'];
  const run = startRecord(t, command, { flags: ['--duration', '1ms'] });
  await run.said(/wrote/);
  run.child.stdin.end('\n');
  const flags = (await run.ended).stdout.match(/\d+/g);
  assert.deepEqual(
    flags.map((octal) => parseInt(octal, 8) & fs.constants.O_NONBLOCK),
    [0, 0, 0],
  );
});

test('a reader sees the program close its output', { timeout: 60_000 }, async (t) => {
  const run = startRecord(t, ['sh', '-c', 'exec >&-; read line; exit 3']);
  run.child.stdout.on('end', () => run.child.stdin.end('\n'));
  assert.equal((await run.ended).status, 3);
});

test('a command that cannot run gives 127 or 126, and no capture', () => {
  const text = scratchPath('text');
  fs.writeFileSync(text, 'true\n');
  for (const [command, status, reason] of [
    ['no-such-command', 127, 'command not found'],
    [text, 126, 'permission denied'],
  ]) {
    const run = record([command]);
    assert.equal(run.stderr, `halprof: cannot run ${command}: ${reason}\n`);
    assert.deepEqual([run.status, fs.existsSync(run.file)], [status, false]);
  }
});

test('a real-time signal shows in the exit status', () => {
  assert.equal(record(['sh', '-c', 'kill -40 $$']).status, 168);
});

const counter = () => compiled('signal_counter.cc', 'signal_counter');
const signalsIn = (output) => [...output.matchAll(/got (\d+)/g)].map((match) => Number(match[1]));

for (const ownGroup of [false, true]) {
  test(`each signal arrives once, in ${ownGroup ? 'its own' : 'our'} process group`, async (t) => {
    const run = startRecord(t, ownGroup ? [counter(), 'apart'] : [counter()]);
    const { pid } = run.child;
    await run.printed(/ready/);
    const sent = [];
    for (const signal of [15, 2, 1]) {
      for (const target of [pid, -pid]) {
        process.kill(target, signal);
        await run.printed(new RegExp(`(got \\d+\\n){${sent.push(signal)}}`));
      }
    }
    // Relayed in turn, it arrives after any repeat of the others.
    process.kill(pid, 'SIGUSR1');
    const { status, stdout } = await run.ended;
    assert.deepEqual([status, signalsIn(stdout)], [7, sent]);
    assert.deepEqual(codesOf(await summaryOf(run.file)), ['ROCM_NOT_STARTED']);
  });
}

/** Runs a shell script on a new terminal. */
const onTerminal = (t, script, variables) =>
  startGroup(t, ['script', '-qec', script, '/dev/null'], {
    env: { ...process.env, SHELL: '/bin/sh', HALPROF, FILE: scratchPath(), ...variables },
  });

test('Ctrl-C on a terminal arrives once', async (t) => {
  const script = 'echo recorder $$; exec "$HALPROF" record -o "$FILE" "$COUNTER"';
  const run = onTerminal(t, script, { COUNTER: counter() });
  const recorder = Number(/recorder (\d+)/.exec(await run.printed(/ready/))[1]);
  run.child.stdin.write('\x03');
  await run.printed(/got 2/);
  process.kill(recorder, 'SIGUSR1');
  const { status, stdout } = await run.ended;
  assert.deepEqual([status, signalsIn(stdout)], [7, [2]]);
  assert.match(stdout, /halprof: wrote/);
});

test('the program reads its terminal, and what it sets there stays', async (t) => {
  const program = 'stty -echo; echo ready; read word </dev/tty; echo "[$word]"';
  const run = onTerminal(t, `"$HALPROF" record -o "$FILE" sh -c '${program}'; stty`);
  await run.printed(/ready/);
  run.child.stdin.write('typed\n');
  assert.match((await run.ended).stdout, /\[typed\][^]*\s-echo\b/);
});

test('a full disk is reported, and the program runs on', { skip }, async (t) => {
  const full = spawnSync(HALPROF, ['record', '-o', '/dev/full', 'echo', 'ran'], {
    encoding: 'utf8',
  });
  assert.deepEqual([full.status, full.stdout], [0, 'ran\n']);
  assert.match(full.stderr, /nothing was recorded: .*no space left/);

  const command = [...worker, 'dispatches=500', 'end=lines'];
  const run = startRecord(t, command, { env: virtualGpu().env, flags: ['--strict'] });
  await run.printed(/batch 1 /);
  spawnSync('prlimit', [`--pid=${run.child.pid}`, `--fsize=${fs.statSync(run.file).size + 1000}`]);
  run.child.stdin.write('\n');
  await run.said(/file too large.*trying again/);
  run.child.stdin.end('\n');
  const { status, stdout, stderr } = await run.ended;
  assert.match(stdout, /batch 3 /);
  assert.match(stderr, /could not finish \S+: \d+ dispatches, incomplete/);
  assert.deepEqual([status, (await summaryOf(run.file)).complete], [1, false]);
});

test('recording leaves nothing in the temporary folder', () => {
  const TMPDIR = scratchFolder();
  const run = record(['sh', '-c', 'echo "$HALPROF_ENDPOINT"'], { env: { ...process.env, TMPDIR } });
  assert.ok(run.stdout.startsWith(TMPDIR));
  assert.ok(!fs.existsSync(path.dirname(run.stdout)));
});
