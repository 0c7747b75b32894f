import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { COMMANDS } from '../../dist/cli/commands.js';
import { gpuSession } from '../support/gpu-session.js';
import { HALPROF, halprof, parseCsv, summaryOf } from '../support/reading.js';
import { validDiff } from '../support/schemas.js';
import { scratchPath } from '../support/scratch.js';
import { trainingCapture } from '../support/training-capture.js';

const whole = trainingCapture().write();
const slow = trainingCapture({
  slowdown: (rank, kernel) => (rank === 1 && kernel === 1 ? 2 : 1),
}).write();
const cut = gpuSession()
  .dispatch([['k', 1, 2]])
  .capture.write();

test('every command has help, and the version is the package’s', () => {
  const overall = halprof(['--help']).stdout;
  for (const name of Object.keys(COMMANDS)) {
    assert.match(overall, new RegExp(`^  ${name} `, 'm'));
    assert.match(halprof([name, '--help']).stdout, new RegExp(`Usage: halprof ${name}`));
  }
  const { version } = JSON.parse(fs.readFileSync(new URL('../../package.json', import.meta.url)));
  assert.equal(halprof(['--version']).stdout, `${version}\n`);
  assert.equal(halprof([]).status, 2);
});

test('bad usage and unreadable input get one line and status 2', () => {
  for (const [args, message] of [
    [['sumary', whole], /did you mean summary\?/],
    [['summary', whole, '--jsno'], /did you mean --json\?/],
    [['summary', whole, '--by', 'rank'], /choose from process, device/],
    [['summary', whole, '--by', '--json'], /--by needs a value/],
    [['summary', whole, '--from', 'soon'], /--from must be a time.*'soon'/],
    [['summary'], /name a capture file/],
    [['summary', scratchPath('absent')], /absent/],
    [['export', whole, '--format', 'cvs', '-o', '-'], /did you mean csv\?/],
    [['export', whole, '--format', 'csv'], /needs -o/],
    [['report', whole, '-o', whole], /also an input/],
    [['diff', whole], /two captures/],
    [['diff', whole, whole, '--fail-above', '-1'], /must be a percentage/],
  ]) {
    const { status, stdout, stderr } = halprof(args);
    assert.deepEqual([status, stdout], [2, ''], args.join(' '));
    assert.match(stderr, /^halprof: .*\n$/);
    assert.match(stderr, message);
  }
});

test('--json is the library’s summary, also gzipped on standard input', async () => {
  const expected = await summaryOf(whole, { rank: 1, fromNs: 100e6, toNs: 0.3e9 });
  const args = ['--json', '--rank', '1', '--from', '100ms', '--to=0.3'];
  assert.deepEqual(JSON.parse(halprof(['summary', whole, ...args]).stdout), expected);
  const piped = halprof(['summary', '-', ...args], { input: gzipSync(fs.readFileSync(whole)) });
  assert.deepEqual(JSON.parse(piped.stdout).kernels, expected.kernels);
});

test('problems come first, and fail only --strict', () => {
  const { status, stdout } = halprof(['summary', cut]);
  assert.equal(status, 0);
  assert.match(stdout, /^INCOMPLETE capture: 1 problem\n {2}SESSION_NOT_ENDED: /);
  assert.deepEqual(
    [cut, whole].map((file) => halprof(['summary', '--strict', file]).status),
    [1, 0],
  );
  const exported = halprof(['export', cut, '--format', 'csv', '-o', '-']);
  assert.deepEqual([exported.status, parseCsv(exported.stdout).length], [0, 1]);
  assert.match(exported.stderr, /incomplete capture: SESSION_NOT_ENDED/);
});

test('tables fit the terminal, and --by process names the slow rank and its kernel', () => {
  for (const COLUMNS of ['80', '120']) {
    const { stdout } = halprof(['summary', slow, '--by', 'process'], { env: { COLUMNS } });
    for (const line of stdout.split('\n')) assert.ok(line.length <= +COLUMNS, line);
    assert.match(stdout, /^Rank .*\n +1 +4101 .* 1\.2\d× .* flash_atten/m);
    assert.equal(/Min +Mean +Stddev +p50 +p99 +Max/.test(stdout), COLUMNS === '120');
  }
});

test('diff fails only when asked to', () => {
  const slow = trainingCapture({ slowdown: () => 1.1 }).write();
  assert.equal(halprof(['diff', whole, slow]).status, 0);
  const failed = halprof(['diff', whole, slow, '--fail-above', '5%']);
  assert.equal(failed.status, 1);
  assert.match(failed.stdout, /FAILED --fail-above 5\n {2}total dispatch time rose/);
  const passed = halprof(['diff', whole, whole, '--fail-above', '0', '--json']);
  assert.deepEqual([passed.status, validDiff(JSON.parse(passed.stdout)).check.passed], [0, true]);
});

test('a reader that leaves early is no error, and a full disk is one', () => {
  const run = (redirection) => {
    const script = `set -o pipefail; "$0" "$1" export "$2" --format csv -o - ${redirection}`;
    return spawnSync('bash', ['-c', script, process.execPath, HALPROF, whole], {
      encoding: 'utf8',
    });
  };
  const { status, stdout, stderr } = run('| head -n 1');
  assert.deepEqual([status, stdout.split(',')[0], stderr], [0, 'host', '']);
  const full = run('> /dev/full');
  assert.equal(full.status, 2);
  assert.match(full.stderr, /^halprof: .*ENOSPC.*\n$/);
});
