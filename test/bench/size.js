// The size of a dispatch in a file that a session wrote: 256 kernels, varied grids, 40% jitter.
import fs from 'node:fs';
import { fileSink, openDevice, teeSink } from 'halprof';
import { irregularDispatches } from '../support/irregular-dispatches.js';
import { scratchPath } from '../support/scratch.js';
import { endWhole, report } from './report.js';

const COUNT = 200_000;
const device = await openDevice({ driver: 'host' });
const gpu = device.registerDevice({ name: 'synthetic', tickFrequencyHz: 100e6 });
const recorder = device.createRecorder({ device: gpu.index });
const executables = Array.from({ length: 8 }, (_, e) =>
  device.registerExecutable({
    functions: Array.from({ length: 32 }, (_, f) => `kernel_${e}_${f}`),
  }),
);
const dispatches = irregularDispatches(COUNT);

for (const perFlush of [5000, 250]) {
  const [plain, compressed] = [scratchPath(), scratchPath()];
  const sink = teeSink(fileSink(plain), fileSink(compressed, { compress: true }));
  const session = await device.beginProfiling({
    families: ['dispatch-events'],
    sink,
    flushIntervalMs: 0,
  });
  for (const [index, d] of dispatches.entries()) {
    const {
      startTick,
      endTick,
      submitTimeNs,
      submissionId,
      workgroupCount,
      workgroupSize,
      gridSize,
    } = d;
    const { groupSegmentBytes, privateSegmentBytes } = d;
    recorder.dispatch({
      function: executables[Number(d.executableId) - 1].functions[d.functionOrdinal],
      ...{
        startTick,
        endTick,
        submitTimeNs,
        submissionId,
        workgroupCount,
        workgroupSize,
        gridSize,
      },
      ...{ groupSegmentBytes, privateSegmentBytes },
    });
    if ((index + 1) % perFlush === 0) await session.flush();
  }
  await endWhole(session);
  const each = (file) => fs.statSync(file).size / COUNT;
  const target = perFlush === 5000 ? { atMost: 12 } : {};
  report(
    `Compressed, at ${4 * perFlush} dispatches a second`,
    each(compressed),
    ' bytes a dispatch',
    target,
    `${Math.round(each(plain))} uncompressed`,
  );
}
await device.close();
