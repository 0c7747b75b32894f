// Workers meet every kind of end while they record. Prints how many events each was told were in.
//
//   node worker-fates.js FILE
import { once } from 'node:events';
import { Worker, isMainThread, workerData } from 'node:worker_threads';
import { fileSink, memorySink, openDevice, openSharedDevice } from 'halprof';

const ENOUGH = 3000;
/** Keeps a worker within the session's memory while the main thread waits for a core. */
const MOST = 40_000;
const families = ['queue-events'];

if (isMainThread) {
  const device = await openDevice({ driver: 'host' });

  /** Blocks until the new worker is busy. */
  function startWorker(queue, fate) {
    const counter = new Int32Array(new SharedArrayBuffer(4));
    const workerData = { handle: device.share(), queue, fate, counter };
    const worker = new Worker(new URL(import.meta.url), { workerData });
    const exited = new Promise((resolve) => worker.on('error', () => {}).on('exit', resolve));
    for (let count; (count = Atomics.load(counter, 0)) < ENOUGH;) Atomics.wait(counter, 0, count);
    return { worker, counter, exited };
  }

  const session = await device.beginProfiling({ families, sink: fileSink(process.argv[2]) });
  const counts = [];
  for (const fate of ['terminate', 'terminate', 'terminate', 'terminate', 'exit', 'throw']) {
    const { worker, counter, exited } = startWorker(counts.length, fate);
    if (fate === 'terminate') void worker.terminate();
    await exited;
    counts.push(counter[0]);
    await session.flush(); // It would read the dead worker's rings, if it still had them.
  }
  const { problems } = await session.end();

  // The device goes first, then the whole process, while workers still record.
  await device.beginProfiling({ families, sink: memorySink() });
  const { worker } = startWorker(0, 'terminate');
  startWorker(1, 'terminate');
  await device.close();
  await Promise.all([worker.terminate(), once(worker, 'exit')]);
  process.stdout.write(JSON.stringify({ counts, problems }), () => process.exit(0));
} else {
  const { handle, queue, fate, counter } = workerData;
  const recorder = (await openSharedDevice(handle)).createRecorder({ queue });
  for (let count = 0; ;) {
    if (count >= MOST || !recorder.queueEvent({ type: 'dispatch', submissionId: count })) continue;
    Atomics.store(counter, 0, ++count);
    if (count !== ENOUGH) continue;
    Atomics.notify(counter, 0);
    if (fate === 'exit') process.exit(0);
    if (fate === 'throw') throw new Error('the worker failed');
  }
}
