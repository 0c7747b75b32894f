import { seededRandom } from './random.js';

/**
 * Dispatches that are hard to compress, with every field that the HSA producer fills: 256 kernels in
 * random order, a random grid each time, and 40% jitter in every time. The clock runs at 100 MHz.
 */
export function irregularDispatches(count, { seed = 1, queues = 1 } = {}) {
  const random = seededRandom(seed);
  const below = (limit) => Math.floor(random() * limit);
  const jitter = (mean) => Math.round(mean * (0.6 + 0.8 * random()));
  const kernels = Array.from({ length: 256 }, (_, i) => ({
    executableId: BigInt(1 + (i >> 5)),
    functionOrdinal: i & 31,
    workgroupSize: [64 << below(3), 1, 1],
    groupSegmentBytes: 256 * below(256),
    privateSegmentBytes: 16 * below(8),
    meanTicks: 200 * 2 ** (8 * random()),
  }));
  const ticks = new Array(queues).fill(2n ** 45n);
  let submitTimeNs = 2n ** 50n;
  return Array.from({ length: count }, (_, i) => {
    const { meanTicks, ...kernel } = kernels[below(256)];
    const queue = below(queues);
    const startTick = ticks[queue] + BigInt(jitter(300));
    const workgroupCount = [1 + below(4096), 1 + below(16), 1];
    return {
      ...kernel,
      device: 0,
      queue,
      threadId: 4242,
      eventId: BigInt(i + 1),
      submissionId: BigInt(i + 1),
      submitTimeNs: (submitTimeNs += BigInt(jitter(20_000))),
      startTick,
      endTick: (ticks[queue] = startTick + BigInt(jitter(meanTicks))),
      workgroupCount,
      gridSize: workgroupCount.map((groups, axis) => groups * kernel.workgroupSize[axis]),
    };
  });
}
