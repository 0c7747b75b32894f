// Recording an event allocates nothing itself. The event is the caller's, who may reuse one object.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { startScript } from '../support/recording.js';

const EVENTS = {
  queueEvent: `{ type: 'dispatch', submissionId: 0, payloadLength: 4096, waitCount: 1 }`,
  memoryEvent: `{ type: 'buffer-allocate', submissionId: 0, allocationId: 7, length: 4096 }`,
  hostExecution: `{ function: kernel, submissionId: 0, startNs }`,
  dispatch: `{ function: kernel, submissionId: 0, startTick: 1n, endTick: 2n, gridSize: [1, 2, 3] }`,
};

/** Heap bytes for each event, once V8 has had its chance to optimise. */
async function bytesPerEvent(method, argument) {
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
    const event = ${EVENTS[method]};
    function loop() {
      for (let i = 0; i < 2000; i++) {
        event.submissionId = i;
        if (!recorder.${method}(${argument})) process.exit(1);
      }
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
    nodeFlags: ['--no-concurrent-recompilation'],
  }).ended;
  assert.equal(status, 0, stderr);
  return Number(stdout);
}

for (const method of Object.keys(EVENTS)) {
  test(`${method} allocates nothing once optimised`, async () => {
    const bytes = await bytesPerEvent(method, 'event');
    assert.ok(bytes < 4, `${bytes} bytes`);
  });
}

test('the same measure sees a new object for each event, and nothing more', async () => {
  const bytes = await bytesPerEvent('queueEvent', `{ type: 'dispatch', submissionId: i }`);
  assert.ok(bytes > 16 && bytes < 48, `${bytes} bytes`);
});
