import { CaptureBuilder } from './capture-builder.js';
import { seededRandom } from './random.js';

const KERNELS = [
  ['Cijk_Alik_Bljk_HHS_BH_MT128x256x32_MI32x32x8x1_SN_1LDSB1_GRVW8_WG64_4_1.kd', 410_000, 4],
  ['_Z15flash_attentionIDF16bLi128EEvPKT_S2_S2_PS0_i.kd', 520_000, 1],
  ['_Z8rms_normIDF16_EvPT_PKS0_fi.kd', 21_000, 2],
  ['_Z12silu_and_mulIDF16bEvPT_PKS0_i.kd', 48_000, 1],
  ['_Z15all_reduce_ringIfLi8EEvPT_m.kd', 180_000, 1],
];
const START_NS = 5_000_000_000n;

/**
 * Invented steps of a model on two GPUs, one rank each, with every family that a summary shows.
 * `slowdown(rank, kernel)` scales the time of a kernel, by its index.
 */
export function trainingCapture({ seed = 1, steps = 40, slowdown = () => 1 } = {}) {
  const random = seededRandom(seed);
  const capture = new CaptureBuilder();
  const wallTimeNs = 1_790_000_000_000_000_000n;
  const session = capture.session({ hostName: 'node1', hostTimeNs: START_NS, wallTimeNs });
  const host = (ns) => START_NS + BigInt(Math.round(ns));
  const tick = (ns) => 2n ** 60n + BigInt(Math.round(ns / 10));
  const devices = [0, 1];
  session.add(
    'devices',
    devices.map((device) => ({ device, gfxTarget: 'gfx90a', pciAddress: `0000:c${device}:00.0` })),
  );
  session.add('device-metric-descriptors', [
    { sourceId: 1n, metricId: 1n, name: 'power.socket', unit: 'microwatts', valueKind: 'u64' },
  ]);
  let endNs = 0;
  for (const device of devices) {
    const add = (type, records) => session.add(type, records, { processId: device + 2 });
    add('processes', [{ pid: 4100 + device, rank: device, title: 'python train.py' }]);
    add(
      'executable-functions',
      KERNELS.map(([name], functionOrdinal) => ({ executableId: 1n, functionOrdinal, name })),
    );
    let now = 1e6;
    for (let step = 1; step <= steps; step++) {
      const [id, beginNs] = [BigInt(step), now];
      const [startTick, endTick] = [tick(now), tick((now += 400_000))];
      const dispatches = [];
      for (let layer = 0; layer < 4; layer++) {
        KERNELS.forEach(([, usualNs, repeats], functionOrdinal) => {
          for (let i = 0; i < repeats; i++) {
            const noise =
              0.95 + 0.05 * (random() + random()) + (random() < 0.03 ? 0.3 * random() : 0);
            const submitTimeNs = host(now - 20_000 * random());
            const startTick = tick((now += 3000));
            const endTick = tick((now += usualNs * noise * slowdown(device, functionOrdinal)));
            dispatches.push({
              executableId: 1n,
              functionOrdinal,
              device,
              queue: 0,
              rangeId: id,
              submitTimeNs,
              startTick,
              endTick,
            });
          }
        });
      }
      add('range-events', [
        { type: 'begin', rangeId: id, hostTimeNs: host(beginNs), name: 'step' },
        { type: 'end', rangeId: id, hostTimeNs: host(now) },
      ]);
      add('dispatch-events', dispatches);
      add('queue-device-events', [
        { type: 'copy', device, queue: 1, payloadLength: 8n << 20n, startTick, endTick },
      ]);
      const buffer = (type, allocationId, mebibytes, ns) => {
        return {
          type,
          allocationId,
          device,
          length: BigInt(mebibytes) << 20n,
          hostTimeNs: host(ns),
        };
      };
      add('memory-events', [
        buffer('buffer-allocate', 2n * id, 512, beginNs),
        buffer('buffer-allocate', 2n * id + 1n, 16, beginNs + 1000),
        buffer('buffer-free', 2n * id, 0, now),
      ]);
      const waitsForData = step % 10 === 0;
      const valueBits = BigInt(Math.round((waitsForData ? 180e6 : 440e6) + 30e6 * random()));
      session.add('device-metric-samples', [
        { device, sourceId: 1n, hostTimeBeginNs: host(now), values: [{ metricId: 1n, valueBits }] },
      ]);
      now += waitsForData ? 25e6 : 1e6;
    }
    endNs = Math.max(endNs, now);
  }
  for (const ns of [0, Math.round(endNs / 10) * 10]) {
    const bracket = { hostTimeBeginNs: host(ns - 800), hostTimeEndNs: host(ns + 800) };
    session.add(
      'clock-correlations',
      devices.map((device) => ({ device, deviceTick: tick(ns), ...bracket })),
    );
  }
  session.end({ hostTimeNs: host(endNs) });
  return capture;
}
