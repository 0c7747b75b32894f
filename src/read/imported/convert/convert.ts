// Writes a parsed trace as a session. Its events go out in slices of time, so that analyses can
// join them within a window. In each slice, whatever a record cites comes before it.
import { setImmediate } from 'node:timers/promises';
import { ClockFlag, CollectionFlag } from '../../../format/generated/words.js';
import { baseOf } from '../../../format/words.js';
import { DeviceCell, HostCell } from '../rows.js';
import type { Trace } from '../trace.js';
import { DeviceRecords } from './device-records.js';
import { earlierMemory } from './earlier-memory.js';
import { numberGraphs } from './graphs.js';
import { HostRecords } from './host-records.js';
import { lossSigns } from './loss-signs.js';
import type { StoredSession } from './stored-session.js';

const SLICE_ROWS = 1 << 14;
/** A slice of ranges with very long names ends early. */
const SLICE_TEXT_BYTES = 16 << 20;
/** Host events are taken this far ahead: a device's clock may put a kernel before its launch. */
const HOST_LEAD_NS = 2e6;

/** Where its dispatch ids skip this many numbers for each kernel, a run had a filter. */
const FILTERED_SHARE = 0.1;

export interface ProcessRecords {
  id: number;
  host: HostRecords;
  device: DeviceRecords;
}

function writeSlice(session: StoredSession, { id, host, device }: ProcessRecords): void {
  const samples = device.counters.takeSamples();
  session.write('executables', id, device.executables);
  session.write('executable-functions', id, device.functions);
  session.write('call-names', id, host.callNames);
  session.write('stack-frames', id, host.stackFrames);
  session.write('counter-sets', id, device.counters.sets);
  session.write('counters', id, device.counters.counters);
  for (const batch of [host.ranges, host.calls, host.memory, device.copies, device.dispatches]) {
    session.writeBatch(id, batch);
  }
  session.write('counter-samples', id, samples);
}

async function writeEvents(
  trace: Trace,
  session: StoredSession,
  processes: ProcessRecords[],
): Promise<void> {
  const [hostRows, deviceRows] = [trace.hostRows.read(), trace.deviceRows.read()];
  let [rows, lastDispatchId] = [0, 0];
  for (;;) {
    const [host, device] = [hostRows.row, deviceRows.row];
    const hostNs = host ? host.cells[host.at + HostCell.StartNs] : Infinity;
    const deviceNs = device ? device.cells[device.at + DeviceCell.StartNs] : Infinity;
    // A dispatch and its counters stay in one slice.
    const dispatchId = device ? device.cells[device.at + DeviceCell.DispatchId] : 0;
    if (rows >= SLICE_ROWS && (dispatchId === 0 || dispatchId !== lastDispatchId)) {
      for (const process of processes) {
        process.host.endRanges(hostNs);
        writeSlice(session, process);
      }
      rows = 0;
      await setImmediate();
    }
    rows++;
    if (host && hostNs <= deviceNs + HOST_LEAD_NS) {
      const records = processes[host.cells[host.at + HostCell.Process]].host;
      records.add(host);
      if (records.ranges.heapBytes > SLICE_TEXT_BYTES) rows = SLICE_ROWS;
      hostRows.advance();
    } else if (device) {
      processes[device.cells[device.at + DeviceCell.Process]].device.add(device);
      lastDispatchId = dispatchId;
      deviceRows.advance();
    } else break;
  }
  for (const process of processes) {
    process.host.endRanges(Infinity);
    writeSlice(session, process);
  }
}

export async function convert(trace: Trace, session: StoredSession): Promise<void> {
  const timed = trace.firstNs <= trace.lastNs;
  let originNs = trace.originNs ?? 0n;
  // In a record, time 0 means unknown, so a trace that starts there is moved on by a microsecond.
  if (timed && originNs + BigInt(trace.firstNs) <= 1n) originNs = BigInt(1000 - trace.firstNs);
  const [beginNs, endNs] = [trace.firstNs, trace.lastNs].map((ns) =>
    timed ? originNs + BigInt(ns) : 0n,
  );
  session.write('session-begin', 0, [
    {
      hostTimeNs: beginNs,
      wallTimeNs: trace.wallClock ? beginNs : 0n,
      name: trace.format,
      writer: trace.format,
      hostName: trace.hostName,
      attributes: '{}',
      filter: '{}',
      // All these tools run kernels one at a time to count them.
      collection: trace.counterIsFloat.size > 0 ? CollectionFlag.Serialized : 0,
    },
  ]);
  const devices = [...trace.devices.facts].map(([device, facts]) => {
    return { ...facts, device, tickFrequencyHz: 1_000_000_000n };
  });
  // The tool has already put device times on the host's clock, so ticks map to themselves.
  const samples = (timed ? [...trace.devices.facts.keys(), null] : []).flatMap((device) =>
    [beginNs, endNs + 1n].map((ns) => {
      const flags = ClockFlag.HasDeviceTick | ClockFlag.HasHostBracket;
      return { flags, device, deviceTick: ns, hostTimeBeginNs: ns, hostTimeEndNs: ns };
    }),
  );
  session.write('devices', 0, devices);
  session.write('clock-correlations', 0, samples);

  const graphs = numberGraphs(trace);
  const earlier = earlierMemory(trace, beginNs);
  const processes = trace.processes.map(({ index, pid, rank, title, threadNames }) => {
    const id = index + 1;
    const threads = [...threadNames].map(([threadId, name]) => ({ threadId, name }));
    session.write('processes', id, [{ pid, rank, title }]);
    session.write('threads', id, threads);
    session.write('earlier-memory', id, earlier[index]);
    const host = new HostRecords(trace, baseOf(originNs));
    return { id, host, device: new DeviceRecords(trace, baseOf(originNs), host, graphs[index]) };
  });
  await writeEvents(trace, session, processes);
  for (const { id, device } of processes) {
    // So large a share was left out on purpose, and the gaps that it leaves are no idle time.
    const skipped = device.skippedDispatchIds;
    if (skipped > FILTERED_SHARE * trace.processes[id - 1].kernels)
      session.write('dispatch-counts', id, [{ filtered: BigInt(skipped) }]);
  }
  session.write('problems', 0, [...trace.problems, ...lossSigns(trace, processes)]);
  session.write('session-end', 0, [{ hostTimeNs: endNs }]);
}
