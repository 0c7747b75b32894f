import { ensure } from '../../../base/maps.js';
import { DeviceCell as Cell, DeviceKind } from '../rows.js';
import type { Trace } from '../trace.js';

/**
 * For each process, the number of the graph behind each graph launch, by its correlation id. The
 * tools do not say which graph was launched, so launches of the same kernels count as one graph.
 */
export function numberGraphs({ processes, deviceRows }: Trace): Map<number, number>[] {
  const launches = processes.map(() => new Map<number, number>());
  if (processes.every(({ graphLaunches }) => graphLaunches.size === 0)) return launches;
  const cursor = deviceRows.read();
  for (let row; (row = cursor.row); cursor.advance()) {
    const { cells, at } = row;
    const [process, id] = [cells[at + Cell.Process], cells[at + Cell.Correlation]];
    if (cells[at + Cell.Kind] !== +DeviceKind.Kernel) continue;
    if (!processes[process].graphLaunches.has(id)) continue;
    // A sum of hashes, because the branches of a graph run in no fixed order.
    const mixed = Math.imul(cells[at + Cell.Name], 0x9e3779b1) ^ cells[at + Cell.Grid];
    const hash = Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b);
    launches[process].set(id, (launches[process].get(id) ?? 0) + ((hash ^ (hash >>> 13)) >>> 0));
  }
  for (const sums of launches) {
    const graphs = new Map<number, number>();
    for (const [id, sum] of sums)
      sums.set(
        id,
        ensure(graphs, sum, () => graphs.size + 1),
      );
  }
  return launches;
}
