// Worker threads record into the main thread's session, even while that thread is blocked.
//
//   node docs/examples/workers.js run.halprof
import { createHash } from 'node:crypto';
import { Worker, isMainThread, workerData } from 'node:worker_threads';
import { fileSink, openDevice, openSharedDevice } from 'halprof';

const WORKERS = 2;

if (isMainThread) {
  const device = await openDevice({ driver: 'host' });
  const session = await device.beginProfiling({
    families: ['host-execution'],
    sink: fileSink(process.argv[2], { overwrite: true }),
  });

  const finished = new Int32Array(new SharedArrayBuffer(4));
  for (let queue = 0; queue < WORKERS; queue++) {
    const workerData = { handle: device.share(), queue, finished };
    new Worker(new URL(import.meta.url), { workerData });
  }
  for (let count; (count = Atomics.load(finished, 0)) < WORKERS;) Atomics.wait(finished, 0, count);

  const { complete } = await session.end();
  await device.close();
  console.log(complete ? 'Complete' : 'Incomplete');
} else {
  const { handle, queue, finished } = workerData;
  try {
    const device = await openSharedDevice(handle);
    const [hash] = device.registerExecutable({ functions: [`hash on worker ${queue}`] }).functions;
    const recorder = device.createRecorder({ queue });
    for (let i = 0; i < 40_000; i++) {
      const startNs = process.hrtime.bigint();
      createHash('sha256').update(String(i)).digest();
      recorder.hostExecution({ function: hash, startNs });
    }
  } finally {
    Atomics.add(finished, 0, 1);
    Atomics.notify(finished, 0);
  }
}
