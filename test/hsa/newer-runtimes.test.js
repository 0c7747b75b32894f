// Releases that cannot be installed, through a stand-in for their API tables.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { codesOf, summaryOf } from '../support/reading.js';
import { record } from '../support/recording.js';
import { profile } from './harness.js';
import { nativeProgram } from './native.js';

const FAKE = nativeProgram('test/hsa/fake_rocr.cc');

async function fake(args, options) {
  const run = await profile(FAKE, args, options);
  const lines = run.stdout.matchAll(/^(\w+) (-?\d+)$/gm);
  const printed = Object.fromEntries([...lines].map(([, name, value]) => [name, Number(value)]));
  return { ...run, printed, dispatches: run.result ? await run.records('dispatch-events') : [] };
}

const clustersAndQueues = ({ dispatches }) =>
  dispatches.map(({ workgroupCount, queue }) => [workgroupCount[0] / 2, queue]).sort();

test('a table of any known size is used, and never read past its end', async () => {
  for (const bytes of [400, 424, 456, 552, 584, 608, 632, 704, 712, 760, 2048]) {
    const run = await fake(['plain', `ext_bytes=${bytes}`, 'root_bytes=32']);
    assert.deepEqual([bytes, run.codes, run.dispatches.length], [bytes, [], 1]);
  }
});

test('a cluster dispatch has its geometry in workgroups and work-items', async () => {
  const [dispatch] = (await fake(['plain'])).dispatches;
  const expected = {
    workgroupSize: [64, 2, 1],
    workgroupCount: [22, 15, 28],
    gridSize: [1408, 30, 28],
    privateSegmentBytes: 16,
    groupSegmentBytes: 512,
    startTick: 1000n,
    endTick: 1010n,
    flaw: 'none',
  };
  assert.deepEqual(dispatch, { ...dispatch, ...expected });
});

test('of a batch of descriptors, compute queues are recorded and the rest left alone', async () => {
  const run = await fake(['descriptors']);
  const sdma = { sdmaWrite: 28, sdmaDoorbell: 28, sdmaTouched: 0 };
  assert.deepEqual(run.printed, { loaded: 1, refused: 0x1004, status: 0x1002, ...sdma });
  assert.deepEqual(clustersAndQueues(run), [
    [1, 0],
    [2, 1],
  ]);
  assert.deepEqual(run.codes, []);
});

test('a descriptor of an unknown version is passed on, and reported', async () => {
  const run = await fake(['newer-descriptor']);
  assert.deepEqual(run.printed, { loaded: 1, status: 0, ran: 1 });
  assert.deepEqual(run.codes, ['RUNTIME_UNSUPPORTED']);
  assert.match(run.result.problems[0].message, /version 2/);
});

test("a counted queue's handles are one queue, which outlives the first of them", async () => {
  const run = await fake(['counted']);
  assert.deepEqual(
    clustersAndQueues(run),
    [1, 2, 3].map((clusters) => [clusters, 0]),
  );
  assert.deepEqual(run.codes, []);
});

test('packets of unknown formats pass unread, and are reported once', async () => {
  const run = await fake(['foreign-packets']);
  assert.deepEqual([run.printed.ran, run.dispatches.length], [4, 1]);
  assert.deepEqual(run.codes, ['PACKET_UNKNOWN']);
  assert.match(run.result.problems[0].message, /format 200/);
});

test('a device that runs packets before they are published leaves the queue working', async () => {
  const run = await fake(['overtaking']);
  assert.deepEqual(run.printed, { loaded: 1, ran: 101, doorbell: 100 });
  assert.deepEqual(clustersAndQueues(run), [[2, 0]]);
  assert.deepEqual(run.codes, ['QUEUE_UNSEEN']);
});

test('the copies of a batch are counted', async () => {
  const run = await fake(['batch-copy']);
  assert.equal((await run.records('queue-device-events')).length, 3);
  assert.deepEqual(run.codes, ['COPIES_UNTIMED', 'NO_QUEUE']);
});

test("a rocprofiler-sdk client does not keep us out, even against the user's setting", async () => {
  const args = ['plain', 'client=1'];
  const env = { ...process.env, HSA_TOOLS_ROCPROFILER_V1_TOOLS: '0' };
  assert.equal((await summaryOf(record([FAKE, ...args], { env }).file)).dispatches.recorded, 1);
  const without = await fake(args, {
    env: (variables) => ({ ...variables, HSA_TOOLS_ROCPROFILER_V1_TOOLS: undefined }),
  });
  assert.deepEqual(without.printed, { ran: 1 });
});

for (const [setting, reason] of [
  ['root_major=4', /API table has major version 4/],
  ['root_bytes=24', /API table has only 24 bytes/],
  ['core_major=3', /core table has major version 3/],
  ['core_bytes=400', /core table has only 400 bytes/],
  ['ext_major=3', /AMD extension table has major version 3/],
  ['ext_bytes=40', /lacks .*hsa_amd_signal_create/],
]) {
  test(`a runtime with ${setting} is declined with the reason, and runs`, async () => {
    const run = await fake(['plain', setting]);
    assert.deepEqual(run.printed, { loaded: 0, ran: 1 });
    assert.deepEqual(run.codes, ['RUNTIME_UNSUPPORTED']);
    assert.match(run.result.problems[0].message, reason);
  });
}

test('record gives no other reason for the empty capture of a declined runtime', async () => {
  const { file, status } = record([FAKE, 'plain', 'root_major=4'], { flags: ['--strict'] });
  assert.equal(status, 1);
  const codes = codesOf(await summaryOf(file));
  assert.deepEqual(codes, ['RUNTIME_UNSUPPORTED']);
});
