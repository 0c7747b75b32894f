import fs from 'node:fs';
import { DISPATCH_EVENT } from '../../dist/format/generated/layouts.js';
import { CaptureBuilder } from './capture-builder.js';
import { seededRandom } from './random.js';

const CHUNK_DISPATCHES = 6144;
const CHUNKS_PER_FLUSH = 8;
const NS_PER_TICK = 10;
/** Ticks start above 2^63, where doubles are 2,048 apart. */
const HIGH_TICKS = 2 ** 31 + 5;
const START_NS = 2 ** 46;

const WORD = Object.fromEntries(DISPATCH_EVENT.fields.map((f) => [f.name, f.offset / 4]));

/**
 * Writes a capture of any size without holding it: `kernels` in random order with 40% jitter and
 * four shapes, on `queues` queues of two devices, a stream each.
 * Returns the total time of all kernels.
 */
export function writeLargeCapture(path, dispatches, { queues = 4, kernels = 256 } = {}) {
  const random = seededRandom(1);
  const meanTicks = Array.from({ length: kernels }, () => 200 * 2 ** (8 * random()));
  const capture = new CaptureBuilder();
  const session = capture.session({ hostTimeNs: BigInt(START_NS) });
  const lanes = Array.from({ length: queues }, (_, i) => ({ device: i & 1, queue: i >> 1 }));
  session.add('processes', [{ pid: 100, title: 'large' }]);
  session.add('devices', [{ device: 0 }, { device: 1 }]);
  session.add('queues', lanes);
  const executables = Array.from({ length: Math.ceil(kernels / 32) }, (_, i) => BigInt(i + 1));
  session.add(
    'executables',
    executables.map((executableId) => ({ executableId, functionCount: 32 })),
  );
  session.add(
    'executable-functions',
    meanTicks.map((_, k) => ({
      executableId: executables[k >> 5],
      functionOrdinal: k & 31,
      name: `kernel_${k}`,
    })),
  );
  const sample = (tick) => {
    const ns = BigInt(START_NS + tick * NS_PER_TICK);
    const deviceTick = (BigInt(HIGH_TICKS) << 32n) + BigInt(tick);
    const times = {
      hostTimeBeginNs: ns - 1000n,
      hostTimeEndNs: ns + 1000n,
      hostCpuTimestampNs: ns,
    };
    session.add(
      'clock-correlations',
      [0, 1].map((device) => ({ device, deviceTick, flags: 11, ...times })),
    );
  };

  const file = fs.openSync(path, 'w');
  const words = new Uint32Array((CHUNK_DISPATCHES * DISPATCH_EVENT.size) / 4);
  const store = (at, value, high = 0) => {
    words[at] = value % 2 ** 32;
    words[at + 1] = high + Math.floor(value / 2 ** 32);
  };
  const ticks = new Array(queues).fill(1000);
  let totalNs = 0;
  sample(0);
  for (let done = 0, chunks = 1; done < dispatches; chunks++) {
    const count = Math.min(CHUNK_DISPATCHES, dispatches - done);
    for (let at = 0, end = done + count; done < end; at += DISPATCH_EVENT.size / 4) {
      const lane = ticks.indexOf(Math.min(...ticks));
      const kernel = Math.floor(random() * kernels);
      const start = ticks[lane] + Math.round(300 * (0.6 + 0.8 * random()));
      ticks[lane] = start + Math.round(meanTicks[kernel] * (0.6 + 0.8 * random()));
      totalNs += (ticks[lane] - start) * NS_PER_TICK;
      store(at + WORD.startTick, start, HIGH_TICKS);
      store(at + WORD.endTick, ticks[lane], HIGH_TICKS);
      store(at + WORD.submitTimeNs, START_NS + Math.round(start * NS_PER_TICK - 8000 * random()));
      store(at + WORD.eventId, ++done);
      words[at + WORD.executableId] = 1 + (kernel >> 5);
      words[at + WORD.functionOrdinal] = kernel & 31;
      words.fill(1, at + WORD.workgroupCount, at + WORD.workgroupSize + 3);
      words[at + WORD.workgroupCount] = 64 << (done & 3);
      words[at + WORD.streamKey] = 1 + lane;
      words[at + WORD.device] = lanes[lane].device;
      words[at + WORD.queue] = lanes[lane].queue;
    }
    const bytes = new Uint8Array(words.buffer, 0, count * DISPATCH_EVENT.size);
    session.addPayload(
      'dispatch-events',
      { count, stride: DISPATCH_EVENT.size, bytes },
      { processId: 1 },
    );
    if (chunks % CHUNKS_PER_FLUSH === 0) sample(Math.max(...ticks) + 1);
    fs.writevSync(file, capture.parts.splice(0));
  }
  sample(Math.max(...ticks) + 2);
  session.end({ submittedDispatches: BigInt(dispatches) });
  fs.writevSync(file, capture.parts);
  fs.closeSync(file);
  return totalNs;
}
