// What bounds the disk that `record` takes: compression, --rotate and --max-files.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { scene } from '../embed/programs.js';
import { codesOf, halprof, summaryOf } from '../support/reading.js';
import { record } from '../support/recording.js';
import { scratchPath } from '../support/scratch.js';
import { scratchFolder, startRecord, until } from './programs.js';

const MIB = 2 ** 20;
const ROTATE = ['--no-compress', '--rotate', '1'];
const filesBeside = (file) => fs.readdirSync(path.dirname(file)).sort();
const recordTo = (file, ...rest) => halprof(['record', '-o', file, ...rest]);

test('--max-files keeps the newest parts, and each reads alone', async () => {
  const file = path.join(scratchFolder(), 'run.halprof');
  const { stderr } = recordTo(file, ...ROTATE, '--max-files', '2', ...scene('epoch', 30_000));
  const count = Number(
    /the last of (\d+) parts, which hold 30000 host .* complete/.exec(stderr)[1],
  );
  const newest = [count - 2, count - 1].map((part) => `run.${part}.halprof`);
  assert.deepEqual(filesBeside(file), newest.toSorted());
  const parts = newest.map((name) => path.join(path.dirname(file), name));
  const summaries = await Promise.all(parts.map((part) => summaryOf(part)));
  for (const summary of summaries) assert.deepEqual(codesOf(summary), ['SESSION_PARTIAL']);
  const { ranges, kernels } = summaries.find(({ kernels }) => kernels.length > 0) ?? {};
  assert.equal(ranges.find(({ name }) => name === 'epoch').kernels, kernels[0].count);
  for (const part of parts) assert.ok(fs.statSync(part).size < 1.1 * MIB);
});

test("a second recorder leaves a running one's parts alone, and replaces a finished one's", async (t) => {
  const flags = [...ROTATE, '--max-files', '1'];
  const command = ['sh', '-c', '"$@"; cat', 'sh', ...scene('epoch', 10_000)];
  const { file, child, ended } = startRecord(t, command, { flags });
  await until(() => filesBeside(file).length > 0 && !fs.existsSync(file));
  assert.match(recordTo(file, ...flags, 'true').stderr, /another recorder's.*run-2\.halprof/);
  child.stdin.end();
  const last = /wrote (.*?):/.exec((await ended).stderr)[1];
  assert.deepEqual(filesBeside(file), ['run-2.halprof', path.basename(last)]);

  assert.equal(recordTo(file, ...flags, 'no-such-command').status, 127);
  assert.ok(fs.existsSync(last));
  recordTo(file, ...flags, 'true');
  assert.deepEqual(filesBeside(file), ['run-2.halprof', 'run.halprof']);
});

test("--max-files counts dumps, and deletes no file but the recorder's own", async (t) => {
  const socket = scratchPath('socket');
  const flags = ['--listen', socket, '--flight-recorder', '1', '--max-files', '2'];
  const { file, said } = startRecord(t, [], { flags });
  await said(/listening/);
  fs.writeFileSync(path.join(path.dirname(file), 'run-2.halprof'), 'precious');
  for (let dump = 0; dump < 3; dump++) assert.equal(halprof(['control', socket, 'dump']).status, 0);
  assert.deepEqual(filesBeside(file), ['run-2.halprof', 'run-3.halprof', 'run-4.halprof']);
});

test('a flight recorder holds compressed chunks, and so reaches further back', async () => {
  const command = ['sh', '-c', '"$@"; false', 'sh', ...scene('epoch', 20_000)];
  const [plain, compressed] = await Promise.all(
    [['--no-compress'], []].map(async (flags) => {
      const { file } = record(command, { flags: ['--flight-recorder', '1', ...flags] });
      return (await summaryOf(file)).records['host-execution-events'] ?? 0;
    }),
  );
  assert.ok(plain < 10_000, String(plain));
  assert.equal(compressed, 20_000);
});

test('flags that cannot work together are refused before the command starts', () => {
  for (const [flags, message] of [
    [['--compress', '--no-compress'], /disagree/],
    [['--rotate', '0'], /at least 1 MiB/],
    [['--rotate', '1', '--flight-recorder', '1'], /choose one/],
    [['--max-files', '3'], /bounds nothing without --rotate/],
    [['--rotate', '1', '--max-files', '0'], /at least 1/],
    [['--rotate', '1', '-o', '/dev/null'], /need files, and \/dev\/null is a pipe or a device/],
  ]) {
    const { status, stdout, stderr } = record(['echo', 'started'], { flags });
    assert.deepEqual([status, stdout], [2, '']);
    assert.match(stderr, message);
  }
});
