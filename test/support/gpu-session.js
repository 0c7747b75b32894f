import { CaptureBuilder } from './capture-builder.js';

/**
 * A synthetic session whose devices tick once a nanosecond, above 2^63, and whose times are plain
 * numbers from its start. Pass `capture` to add a second session to a file.
 */
export function gpuSession({
  capture = new CaptureBuilder(),
  startNs = 2n ** 54n,
  devices = [{}],
  ...begin
} = {}) {
  const session = capture.session({ hostTimeNs: startNs, ...begin });
  const host = (ns) => startNs + BigInt(ns);
  const tick = (ns) => 2n ** 63n + 1n + BigInt(ns);
  const ordinals = new Map();
  let lastEventId = 0n;
  const functionOf = (name, processId) => {
    const key = `${processId} ${name}`;
    const known = ordinals.has(key);
    if (!known) ordinals.set(key, ordinals.size);
    const ids = { executableId: 2n ** 60n, functionOrdinal: ordinals.get(key) };
    if (!known) session.add('executable-functions', [{ ...ids, name }], { processId });
    return ids;
  };
  const dispatch = ([name, start, end, fields], processId) => ({
    ...functionOf(name, processId),
    device: 0,
    queue: 0,
    eventId: ++lastEventId,
    startTick: tick(start),
    endTick: tick(end),
    ...fields,
  });
  const gpu = {
    capture,
    session,
    host,
    tick,
    functionOf,
    /** Each row is `[name, startNs, endNs, otherFields]`. */
    dispatch(rows, { type = 'dispatch-events', processId = 1, ...fields } = {}) {
      const records = rows.map((row) => dispatch(row, processId));
      session.add(type, records, { processId, ...fields });
      return gpu;
    },
    /** One exact clock sample of each device. */
    sample(ns) {
      const times = { deviceTick: tick(ns), hostTimeBeginNs: host(ns), hostTimeEndNs: host(ns) };
      session.add(
        'clock-correlations',
        devices.map((_, device) => ({ device, ...times })),
      );
      return gpu;
    },
    /** Returns the capture. */
    end(record) {
      gpu.sample(2 ** 40).session.end({ hostTimeNs: host(2 ** 40), ...record });
      return capture;
    },
  };
  session.add(
    'devices',
    devices.map((fields, device) => ({ device, tickFrequencyHz: 10n ** 9n, ...fields })),
  );
  session.add('processes', [{ pid: 100, title: 'program' }]);
  return gpu.sample(0);
}
