import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { test } from 'node:test';
import { gpuSession } from '../support/gpu-session.js';
import { HOSTILE_NAMES, hostileCapture } from '../support/hostile-names.js';
import { csvRowsOf, HALPROF, halprof } from '../support/reading.js';

const path = hostileCapture().write();
const CONTROLS = /(?!\n)[\p{Cc}\p{Bidi_Control}]/u;

test('no name reaches a terminal as a control sequence', () => {
  const other = gpuSession().end().write();
  for (const args of [
    ['summary', path, '--by', 'process'],
    ['summary', path, '--json'],
    ['diff', path, path, '--fail-above', '1'],
    ['diff', other, path, '--json'],
    ['report', path, '-o', '-'],
    ['summary', '\x1b[2J'],
  ]) {
    const { stdout, stderr } = halprof(args);
    assert.match(stdout + stderr, /\\u001b/);
    assert.doesNotMatch(stdout + stderr, CONTROLS, args.join(' '));
  }
  const { kernels } = JSON.parse(halprof(['summary', path, '--json']).stdout);
  assert.deepEqual(
    kernels.map(({ name }) => name),
    HOSTILE_NAMES,
  );
});

const skip = spawnSync('script', ['--version']).status !== 0 && "util-linux's script is missing";

test('nor does CSV that is shown in one', { skip }, () => {
  const command = `'${process.execPath}' '${HALPROF}' export '${path}' --format csv -o -`;
  const { stdout } = spawnSync('script', ['-qec', command, '/dev/null'], { encoding: 'utf8' });
  assert.match(stdout, /\\u001b\]0;title/);
  assert.doesNotMatch(stdout.replaceAll('\r\n', '\n'), CONTROLS);
});

test('wide characters count double when a name is shortened', () => {
  const { stdout } = halprof(['summary', path], { env: { COLUMNS: '80' } });
  const lines = stdout.split('\n').filter((line) => line.includes('核'));
  assert.ok(lines.length > 0);
  for (const line of lines) assert.ok(line.replaceAll('核', '..').length <= 80, line);
});

test('a spreadsheet sees no formula, and other names survive CSV exactly', async () => {
  const rows = await csvRowsOf(path);
  const expected = HOSTILE_NAMES.map((name, i) => (i >= 2 && i <= 5 ? `'${name}` : name));
  for (const column of ['name', 'symbol', 'range']) {
    assert.deepEqual(
      rows.map((row) => row[column]),
      expected,
    );
  }
  assert.equal(rows[0].host, expected[2]);
});
