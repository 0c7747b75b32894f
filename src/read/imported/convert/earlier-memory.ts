// PyTorch's memory events each say how much its allocator held then. That tells what was allocated
// before tracing began, such as the weights, without which a peak would be too low.
import { ensure } from '../../../base/maps.js';
import { MEMORY_EVENT_TYPE } from '../../../format/generated/layouts.js';
import type { MemoryEvent } from '../../../format/generated/records.js';
import { HostCell as Cell, HostKind } from '../rows.js';
import type { Trace } from '../trace.js';

/** Past this many frees of earlier allocations, the rest count as unmatched. */
const MAX_LISTED = 1 << 15;

interface Pool {
  process: number;
  /** What it held before its first event, less the allocations in `freed`. */
  restBytes: number;
  live: Set<number>;
  /** The bytes of each earlier allocation that the trace frees, by its address. */
  freed: Map<number, number>;
}

function poolsOf({ hostRows }: Trace): Map<number, Pool> {
  const pools = new Map<number, Pool>();
  const cursor = hostRows.read();
  for (let row; (row = cursor.row); cursor.advance()) {
    const { cells, at } = row;
    if (cells[at + Cell.Kind] !== +HostKind.Memory) continue;
    const [address, bytes] = [cells[at + Cell.Address], cells[at + Cell.Bytes]];
    const allocates = cells[at + Cell.MemoryType] === MEMORY_EVENT_TYPE['pool-reserve'];
    const pool = ensure(pools, cells[at + Cell.Device], (): Pool => {
      const restBytes = cells[at + Cell.PoolUsedBytes] + (allocates ? -bytes : bytes);
      return { process: cells[at + Cell.Process], restBytes, live: new Set(), freed: new Map() };
    });
    if (allocates) pool.live.add(address);
    else if (!pool.live.delete(address) && pool.freed.size < MAX_LISTED) {
      pool.freed.set(address, bytes);
      pool.restBytes -= bytes;
    }
  }
  return pools;
}

/** For each process, the allocations that were live at `beginNs`. Those never freed come as one. */
export function earlierMemory(trace: Trace, beginNs: bigint): Partial<MemoryEvent>[][] {
  const events = trace.processes.map((): Partial<MemoryEvent>[] => []);
  // Only PyTorch's memory events number their devices in a way of their own.
  if (trace.devices.aliases.size === 0) return events;
  for (const [alias, { process, restBytes, freed }] of poolsOf(trace)) {
    if (restBytes > 0) freed.set(0, restBytes);
    for (const [address, bytes] of freed) {
      events[process].push({
        type: 'pool-reserve',
        hostTimeNs: beginNs - 1n,
        device: trace.devices.aliases.get(alias),
        allocationId: BigInt(address),
        length: BigInt(bytes),
      });
    }
  }
  return events;
}
