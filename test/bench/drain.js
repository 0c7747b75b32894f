// Sustained bandwidth from a ring to a checksummed file, beside plain writes of as many bytes.
import fs from 'node:fs';
import { setImmediate as turn } from 'node:timers/promises';
import { fileSink, openDevice } from 'halprof';
import { scratchPath } from '../support/scratch.js';
import { endWhole, figure, interleaved, report } from './report.js';

const RECORD_BYTES = 160;
const BURST = 8192;
const BURSTS = 400;
const BYTES = RECORD_BYTES * BURST * BURSTS;

const device = await openDevice({ driver: 'host' });
const recorder = device.createRecorder();
const file = scratchPath();

function burst() {
  for (let i = 0; i < BURST; i++)
    recorder.memoryEvent({
      type: 'buffer-allocate',
      allocationId: i,
      length: 4096,
      hostTimeNs: 1n,
    });
}

async function bandwidth(write) {
  const start = performance.now();
  await write();
  const seconds = (performance.now() - start) / 1000;
  fs.rmSync(file);
  return BYTES / seconds / 1e9;
}

function plain() {
  const [fd, block] = [fs.openSync(file, 'w'), Buffer.alloc(1 << 20, 1)];
  for (let left = BYTES; left > 0; left -= block.length)
    fs.writevSync(fd, [block.subarray(0, left)]);
  fs.closeSync(fd);
}

/** The producer's own time is included. It runs ahead of the file by two flushes at most. */
async function recorded() {
  const session = await device.beginProfiling({
    families: ['memory-events'],
    sink: fileSink(file),
    flushIntervalMs: 0,
  });
  let flushing;
  for (let done = 1; done <= BURSTS; done++) {
    burst();
    await turn();
    if (done % 8 !== 0) continue;
    await flushing;
    flushing = session.flush();
  }
  await endWhole(session);
}

const rate = await interleaved(9, {
  plain: () => bandwidth(plain),
  recorded: () => bandwidth(recorded),
});
await device.close();
report(
  'Rings to file, as a share of plain writev',
  (100 * rate.recorded) / rate.plain,
  '%',
  { atLeast: 35 },
  `${figure(rate.recorded)} GB/s against ${figure(rate.plain)}`,
);
