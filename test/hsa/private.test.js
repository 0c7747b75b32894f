// Who may connect, and what a producer that has gone wrong can do to a session.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { test } from 'node:test';
import { codesOf, summaryOf } from '../support/reading.js';
import { captureOf, deviceFor, recordsOf, start } from '../support/recording.js';
import { FAMILIES } from './harness.js';
import { nativeProgram } from './native.js';

const BROKEN = nativeProgram(
  'test/hsa/broken_producer.cc',
  'hal/base/shared_memory.cc',
  'hal/base/status.cc',
  'hal/protocol/message.cc',
);
const SOUND = nativeProgram('test/hsa/fake_rocr.cc');
const NOBODY = 'uid=65534';

const modeOf = (file) => fs.statSync(file).mode & 0o777;

/** Runs a sound producer before and after the broken one has done its worst. */
async function besideSoundOnes(t, args, { cutOff = true } = {}) {
  const device = await deviceFor(t);
  const options = { env: { ...process.env, ...device.childEnv() }, timeout: 60_000 };
  const sound = async () => assert.equal((await start(SOUND, ['plain'], options).ended).status, 0);
  let told;
  const { file, result } = await captureOf(device, { families: FAMILIES }, async (session) => {
    await sound();
    const broken = start(BROKEN, args, options);
    await broken.printed(/sent/);
    await sound();
    await session.flush();
    if (!cutOff) broken.child.stdin.end();
    const { status, stdout } = await broken.ended;
    assert.equal(status, 0);
    told = stdout;
  });
  const whole = (await recordsOf(file, 'dispatch-events')).filter(
    ({ startTick, endTick, gridSize }) =>
      `${startTick} ${endTick} ${gridSize[0]}` === '1000 1010 1408',
  );
  assert.equal(whole.length, 2);
  const summary = await summaryOf(file);
  assert.equal(summary.complete, false);
  assert.ok(!codesOf(summary).includes('FILE_DAMAGED'));
  return { result, told };
}

test('the socket and its folder are for their owner alone, whatever the umask', async (t) => {
  const before = process.umask(0);
  t.after(() => process.umask(before));
  const socket = (await deviceFor(t)).childEnv().HALPROF_ENDPOINT;
  assert.deepEqual([modeOf(socket), modeOf(path.dirname(socket))], [0o600, 0o700]);
});

test(
  'another user cannot connect, and is refused even if the mode is loosened',
  { skip: process.getuid() !== 0 && 'only root can run a program as another user' },
  async (t) => {
    const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'halprof-open-'));
    t.after(() => fs.rmSync(folder, { recursive: true }));
    fs.chmodSync(folder, 0o755);
    const socket = path.join(folder, 'socket');
    const device = await deviceFor(t);
    await device.listen(socket);
    const connect = () => start(BROKEN, ['none', NOBODY], { env: { HALPROF_ENDPOINT: socket } });
    const { file, result } = await captureOf(device, { families: FAMILIES }, async () => {
      assert.match((await connect().ended).stderr, /Permission denied/);
      fs.chmodSync(socket, 0o666);
      assert.match((await connect().ended).stdout, /another user/);
    });
    assert.deepEqual(codesOf(result), ['PRODUCER_CUT_OFF']);
    assert.ok((await recordsOf(file, 'devices')).every(({ name }) => name !== 'broken'));
  },
);

test('a producer of another protocol version is refused by name', async (t) => {
  const { result, told } = await besideSoundOnes(t, ['version']);
  // The sound producers are stand-ins, with no clock.
  assert.deepEqual(codesOf(result), ['PROTOCOL_MISMATCH', 'NO_DEVICE_CLOCK']);
  assert.match(told, /use the same halprof release/);
});

for (const [fault, reason, seeds = 1] of [
  ['noise', /not a halprof message/, 2],
  ['message', /unknown kind 99/],
  ['unsealed', /not sealed/],
  ['ring', /its ring/, 4],
  ['ring-counts', /its ring has counts that went back/],
  ['ring-text', /its ring has text/, 2],
  ['control', /overwritten/, 4],
  ['log', /metadata/, 4],
  ['log-length', /metadata log was overwritten/],
  ['devices', /more than \d+ devices/],
  ['large-ring', /more ring memory than it was granted/],
  ['many-rings', /more than \d+ rings/],
  ['queues', /more than \d+ queues/],
]) {
  test(`a producer is cut off, and others stay whole: ${fault}`, async (t) => {
    for (let seed = 1; seed <= seeds; seed++) {
      const { result, told } = await besideSoundOnes(t, [fault, `seed=${seed}`]);
      assert.match(told, reason, `seed ${seed}`);
      const problem = result.problems.find(({ code }) => code === 'PRODUCER_CUT_OFF');
      assert.match(problem.message, reason);
    }
  });
}

test('noise in the slots of sound rings is reported, and others stay whole', async (t) => {
  for (let seed = 1; seed <= 8; seed++) {
    const { result } = await besideSoundOnes(t, ['slots', `seed=${seed}`], { cutOff: false });
    assert.ok(codesOf(result).includes('RECORDS_MALFORMED'), `seed ${seed}`);
  }
});

test('only so many unfinished dispatches are kept, and the rest are counted', async (t) => {
  const { result } = await besideSoundOnes(t, ['unfinished'], { cutOff: false });
  const { unfinished, dropped } = result.dispatches;
  assert.deepEqual([unfinished, dropped], [2 ** 18, 2 ** 18]);
});
