// Takes what a `Host` holds from one arena to another.
import { appendBytes, bytesOf } from '../../base/arena.js';
import type { Renumbering } from '../slices/renumbering.js';
import type { Host, TimedRows } from '../wasm.generated.js';

/** The arrays are views of the host's rows. */
export interface HostSubtotal {
  hasCalls: boolean;
  hasRuntime: boolean;
  loads: Uint8Array;
  threads: { id: number; calls: Uint8Array; ranges: Uint8Array }[];
}

export function hostSubtotal(host: Host): HostSubtotal {
  const { hasCalls, hasRuntime, loads } = host;
  const threads = Array.from({ length: host.threadCount() }, (_, index) => {
    const { id, calls, ranges } = host.threadAt(index);
    return { id, calls: bytesOf(calls), ranges: bytesOf(ranges) };
  });
  return { hasCalls, hasRuntime, loads: bytesOf(loads), threads };
}

function append(rows: TimedRows, bytes: Uint8Array, labels: Int32Array): void {
  appendBytes(rows, bytes);
  rows.relabelAdded(labels);
}

export function mergeHost(host: Host, subtotal: HostSubtotal, ids: Renumbering): void {
  host.hasCalls ||= subtotal.hasCalls;
  host.hasRuntime ||= subtotal.hasRuntime;
  append(host.loads, subtotal.loads, ids.callLabels);
  for (const { id, calls, ranges } of subtotal.threads) {
    const thread = host.thread(id);
    append(thread.calls, calls, ids.callLabels);
    append(thread.ranges, ranges, ids.rangeLabels);
  }
}
