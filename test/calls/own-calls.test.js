// A runtime's own calls, through the C API and through the SDK.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { HALPROF_FLAGS } from '../embed/programs.js';
import { summaryOf } from '../support/reading.js';
import { captureOf, deviceFor } from '../support/recording.js';
import { requirement } from '../support/requirements.js';
import { codeObject, rocm } from '../support/rocm.js';
import { callsOf, recordScene } from './scenes.js';

const { value: program, skip } = requirement(() => [
  rocm('6.3.3').program(`${import.meta.dirname}/own_calls.cc`, { flags: HALPROF_FLAGS }),
  codeObject(),
]);

const copiesOf = ({ copies }) => copies.map((row) => [row.direction, row.count, row.bytes]);

test("the C API's calls hold HIP's, and the work that those submit", { skip }, async () => {
  const { calls, summary, problems } = await recordScene([...program, 'names=5000']);
  assert.deepEqual([problems, summary.notes], [[], []]);
  const own = calls.slice(calls.findIndex(({ name }) => name === 'engine_run'));
  const token = [
    ['engine_run', 'launch', 0, [1, 2]],
    ['engine_copy', 'copy', 0, [1]],
    ['engine_wait', 'wait', -7, []],
  ];
  assert.deepEqual(
    own
      .slice(0, 9)
      .map((c) => [c.name, c.kind, c.result, c.dispatches.map((d) => d.workgroupCount[0])]),
    [...token, ...token, ...token],
  );
  assert.deepEqual(copiesOf(summary), [['device-to-device', 3, 3 * 64]]);
  const { name, basis, count } = summary.steps;
  assert.deepEqual([name, basis, count], ['token', 'marked', 3]);
  assert.ok(summary.idle.some((row) => row.call === 'engine_wait' && row.site === 'AwaitToken()'));

  const names = own.slice(9).map((call) => call.name);
  const named = names.indexOf('(other calls)');
  assert.ok(named > 4000 && named < 4096, `${named} names`);
  assert.deepEqual(
    names,
    Array.from({ length: 5000 }, (_, i) => (i < named ? `request_${i}` : '(other calls)')),
  );
});

test("the SDK's calls link its dispatches, and count its copies", async (t) => {
  const device = await deviceFor(t);
  const { index } = device.registerDevice({ name: 'toy', tickFrequencyHz: 1e9 });
  const [kernel] = device.registerExecutable({ functions: ['matmul'] }).functions;
  const recorder = device.createRecorder({ device: index });
  assert.equal(recorder.call({ name: 'between sessions', startNs: 1 }), 0);
  // The second session must be told the names again.
  for (let session = 0; session < 2; session++) {
    const startNs = process.hrtime.bigint();
    const { file } = await captureOf(device, { families: ['api-calls', 'dispatch-events'] }, () => {
      const range = recorder.beginRange('token', { step: true });
      const callId = recorder.call({
        name: 'submit',
        kind: 'launch',
        startNs,
        range,
        streamKey: 3,
      });
      recorder.dispatch({ function: kernel, startTick: 5, endTick: 9, callId, range });
      const copy = { kind: 'copy', bytes: 100, direction: 'host-to-device', flags: 8, result: -2 };
      recorder.call({ name: 'upload', startNs: process.hrtime.bigint(), ...copy });
      recorder.endRange(range);
      for (const [wrong, message] of [
        [{ name: 7 }, /call: name must be a string of at most 256/],
        [{ result: 2 ** 31 }, /call: result must be an integer from -2\^31/],
        [{ kind: 'wiat' }, /wait/],
        [{ stackId: 1 }, /stackId/],
      ]) {
        assert.throws(() => recorder.call({ name: 'wrong', startNs, ...wrong }), { message });
      }
    });
    const { calls } = await callsOf(file);
    assert.deepEqual(
      calls.map((c) => [c.name, c.kind, c.result, c.device, c.streamKey, c.dispatches.length]),
      [
        ['submit', 'launch', 0, index, 3, 1],
        ['upload', 'copy', -2, index, 0, 0],
      ],
    );
    assert.ok(calls[0].startNs === startNs && calls[0].endNs > startNs);
    assert.deepEqual(copiesOf(await summaryOf(file)), [['host-to-device', 1, 100]]);
  }
});

test("past 4,096 names, the SDK's calls share one", async (t) => {
  const device = await deviceFor(t);
  const recorder = device.createRecorder();
  const { file } = await captureOf(device, { families: ['api-calls'] }, () => {
    for (let i = 0; i < 5000; i++) recorder.call({ name: `request ${i}`, startNs: 1 + i });
  });
  assert.deepEqual(
    (await callsOf(file)).calls.map(({ name }) => name),
    Array.from({ length: 5000 }, (_, i) => (i < 4096 ? `request ${i}` : '(other calls)')),
  );
});
