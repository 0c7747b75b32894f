// A small edit can push a recorder's method over V8's limit for inlining, and then every event
// allocates its literal.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { startScript } from '../support/recording.js';

const EVENTS = {
  queueEvent: `{ type: 'dispatch', submissionId: i, payloadLength: 4096 }`,
  memoryEvent: `{ type: 'buffer-allocate', allocationId: i, length: 4096 }`,
  hostExecution: `{ function: kernel, submissionId: i, startNs }`,
  dispatch: `{ function: kernel, submissionId: i, startTick: 1 + i, endTick: 2 + i }`,
};

/** Heap bytes for each event, once V8 has had its chance to optimise. */
async function bytesPerEvent(method, nodeFlags = []) {
  const source = `
    import v8 from 'node:v8';
    import { openDevice } from 'halprof';
    const device = await openDevice({ driver: 'host' });
    const recorder = device.createRecorder();
    const [kernel] = device.registerExecutable({ functions: ['kernel'] }).functions;
    const startNs = process.hrtime.bigint();
    const session = await device.beginProfiling({
      families: ['queue-events', 'memory-events', 'host-execution', 'dispatch-events'],
      sink: { begin() {}, write() {}, end() {} },
    });
    function loop() {
      for (let i = 0; i < 2000; i++) if (!recorder.${method}(${EVENTS[method]})) process.exit(1);
    }
    const rounds = [];
    while (rounds.length < 300) {
      const before = v8.getHeapStatistics().used_heap_size;
      loop();
      rounds.push((v8.getHeapStatistics().used_heap_size - before) / 2000);
      await session.flush();
    }
    // A round in which garbage was collected shows too little.
    console.log(rounds.slice(-21).sort((a, b) => a - b)[10]);`;
  const { status, stdout, stderr } = await startScript(source, {
    nodeFlags: ['--no-concurrent-recompilation', ...nodeFlags],
  }).ended;
  assert.equal(status, 0, stderr);
  return Number(stdout);
}

for (const method of Object.keys(EVENTS)) {
  test(`${method} allocates nothing once optimised`, async () => {
    const bytes = await bytesPerEvent(method);
    assert.ok(bytes < 4, `${bytes} bytes`);
  });
}

test('the same measure sees what an event allocates when it is not inlined', async () => {
  assert.ok((await bytesPerEvent('queueEvent', ['--no-turbo-inlining'])) > 16);
});
