// A worker that records three events, and stops in the middle of storing the second until it is
// told to resume. It posts a message as it stops, and then the events' ids.
import { parentPort, workerData } from 'node:worker_threads';
import { openSharedDevice } from 'halprof';

const recorder = (await openSharedDevice(workerData.handle)).createRecorder();
const slowSize = Object.defineProperty([1, 1, 1], 2, {
  get() {
    parentPort.postMessage('stopped');
    Atomics.wait(workerData.resume, 0, 0);
    return 1;
  },
});
parentPort.postMessage(
  [undefined, slowSize, undefined].map((workgroupSize) =>
    recorder.hostExecution({ startNs: 1, workgroupSize }),
  ),
);
