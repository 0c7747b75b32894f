import { gpuSession } from './gpu-session.js';

export const WALL_NS = 1_790_000_000_000_000_000n;
const [COPIED_BY_KERNEL, COPIED_BY_HOST] = [4, 8];

/**
 * One step with every kind of call: a launch, a graph of two kernels, a copy by the device, one by two
 * kernels and one by the CPU, and a wait. With `callsFirst`, the file has the calls before their work.
 */
export function callsCapture({ callsFirst = true } = {}) {
  const gpu = gpuSession({ wallTimeNs: WALL_NS });
  const { session, host, tick } = gpu;
  const threadId = 101;
  const names = ['hipLaunchKernel', 'hipGraphLaunch', 'hipMemcpyAsync', 'hipStreamSynchronize'];
  session.add(
    'call-names',
    names.map((name, i) => ({ nameId: i + 1, name })),
  );
  session.add('stack-frames', [
    { stackId: 1, depth: 0, symbol: 'hipStreamSynchronize', library: '/opt/libamdhip64.so.6' },
    { stackId: 1, depth: 1, symbol: '_Z6samplev', library: '/bin/serve' },
  ]);
  const range = (type, id, ns, fields) => ({
    ...{ type, rangeId: BigInt(id), hostTimeNs: host(ns), threadId },
    ...fields,
  });
  session.add('range-events', [
    range('begin', 1, 100, { name: 'decode', role: 'step' }),
    range('begin', 2, 105, { name: 'aten::mm', role: 'operator', shapes: '[[2,3]]', parentId: 1n }),
    range('end', 2, 130),
    range('mark', 0, 135, { name: 'cache full', parentId: 1n }),
    range('end', 1, 900),
    range('begin', 3, 950, { name: 'open', correlationId: 2n ** 64n - 1n }),
  ]);
  const call = (id, nameId, kind, startNs, endNs, fields) => ({
    ...{ callId: BigInt(id), nameId, kind, startNs: host(startNs), endNs: host(endNs) },
    ...{ threadId, rangeId: 1n, streamKey: 4, device: 0, ...fields },
  });
  const addCalls = () =>
    session.add('api-calls', [
      call(1, 1, 'launch', 110, 120, { rangeId: 2n }),
      call(2, 2, 'launch', 140, 150, { streamKey: 1 }),
      call(3, 3, 'copy', 150, 160, { bytes: 4096n, direction: 'host-to-device' }),
      call(4, 3, 'copy', 170, 180, {
        ...{ bytes: 64n, direction: 'device-to-device', flags: COPIED_BY_KERNEL },
      }),
      call(5, 3, 'copy', 190, 197, {
        ...{ bytes: 8n, direction: 'device-to-host', flags: COPIED_BY_HOST },
      }),
      call(6, 4, 'wait', 200, 890, { stackId: 1, result: -1, streamKey: 0, device: null }),
    ]);
  if (callsFirst) addCalls();
  const from = (callId, submitNs, fields) => ({
    ...{ callId: BigInt(callId), submitTimeNs: host(submitNs), threadId, rangeId: 1n },
    ...{ streamKey: 4, ...fields },
  });
  const shape = { workgroupCount: [512, 2, 1], workgroupSize: [64, 1, 1] };
  gpu.dispatch([
    ['_Z4gemmIfEvPT_i', 200, 300, from(1, 115, { ...shape, rangeId: 2n, correlationId: 7n })],
    ['node', 310, 320, from(2, 145, { streamKey: 1, graph: 1, graphNode: 0 })],
    ['node', 330, 340, from(2, 146, { streamKey: 1, graph: 1, graphNode: 1 })],
    ['blit', 500, 510, from(4, 175, { direction: 'device-to-device' })],
    ['blit', 520, 525, from(4, 176, { direction: 'device-to-device' })],
  ]);
  session.add('queue-device-events', [
    {
      ...{ type: 'copy', device: 0, startTick: tick(400), endTick: tick(450), threadId },
      ...{ payloadLength: 4096n, callId: 3n, streamKey: 4, direction: 'host-to-device' },
    },
  ]);
  if (!callsFirst) addCalls();
  return gpu.end();
}
