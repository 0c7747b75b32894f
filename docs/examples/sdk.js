// Records a few events into run.halprof, and reads them back.
import { fileSink, openCapture, openDevice } from 'halprof';

const device = await openDevice({ driver: 'auto' });
const { functions } = device.registerExecutable({ name: 'model', functions: ['matmul'] });
const recorder = device.createRecorder({ device: 0, queue: 0 });

const session = await device.beginProfiling({
  families: ['queue-events', 'memory-events', 'host-execution'],
  sink: fileSink('run.halprof', { overwrite: true }),
});
const startNs = process.hrtime.bigint();
recorder.memoryEvent({ type: 'buffer-allocate', allocationId: 7, length: 1 << 20 });
recorder.queueEvent({ type: 'dispatch', submissionId: 1 });
recorder.hostExecution({ function: functions[0], submissionId: 1, startNs });
await session.end();
await device.close();

const capture = await openCapture('run.halprof');
const { complete, kernels } = await capture.summary();
await capture.close();
console.log(complete, kernels[0].name, kernels[0].count); // true matmul 1
