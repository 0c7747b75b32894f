// A thread of `inThreads`. It answers each message with its next result.
import { on } from 'node:events';
import { parentPort, workerData, type MessagePort } from 'node:worker_threads';
import { readSlices } from '../analysis/slices/slices.js';
import { openSharedSource } from '../read/open-source.js';
import type { SliceThreadData } from './slice-threads.js';

const { files, job } = workerData as SliceThreadData;
const port = parentPort as MessagePort;
const results = readSlices(await openSharedSource(files), job);
const requests = on(port, 'message');
for (;;) {
  await requests.next();
  port.postMessage((await results.next()).value);
}
