import { ensure } from '../base/maps.js';
import type { Device, Process, Queue, Scopes } from '../model/scopes.js';
import type { DecodedChunk } from '../model/timeline.js';
import { compareDevices } from './by-device.js';
import { KERNEL_TYPES, Kernels } from './kernels.js';
import { summaries, type Analysis, type Pass } from './pass.js';
import type { GroupSummary } from './summary.js';
import type { Renumbering } from './slices/renumbering.js';

/** A process is given by its index. */
type GroupsSubtotal = [owner: number | Device, rows: Kernels['rows']][];

/** A table of kernels for each process or each device. */
export class Groups implements Pass<GroupsSubtotal> {
  readonly types = KERNEL_TYPES;
  private readonly tables = new Map<Process | Device, Kernels>();
  /** By queue index, which a live session gives to another queue once a process has gone. */
  private readonly cached: ({ queue: Queue; table: Kernels } | undefined)[] = [];

  constructor(
    private readonly scopes: Scopes,
    private readonly by: 'process' | 'device',
  ) {}

  add({ kernels }: DecodedChunk): void {
    for (let i = 0; kernels && i < kernels.count; i++) {
      const queue = this.scopes.queues[kernels.queue[i]];
      let entry = this.cached[queue.index];
      if (entry?.queue !== queue) {
        const table = this.tableOf(this.by === 'process' ? queue.process : queue.device.identity);
        entry = this.cached[queue.index] = { queue, table };
      }
      entry.table.addOne(kernels, i);
    }
  }

  /** Every subtotal names the owners, so that they keep their order. */
  takeSubtotal(last: boolean): GroupsSubtotal {
    return [...this.tables].map(([owner, { rows }]) => [
      'pid' in owner ? owner.index : owner,
      last ? rows : [],
    ]);
  }

  merge(subtotal: GroupsSubtotal, ids: Renumbering): void {
    for (const [owner, rows] of subtotal)
      this.tableOf(typeof owner === 'number' ? ids.process(owner) : ids.device(owner)).merge(
        rows,
        ids,
      );
  }

  copy(): Groups {
    const copy = new Groups(this.scopes, this.by);
    for (const [owner, { rows }] of this.tables) copy.tableOf(owner).merge(rows);
    return copy;
  }

  finish({ summary }: Analysis): void {
    summary.groups = this.rows();
  }

  /** More may be added afterwards. */
  rows(): GroupSummary[] {
    const groups = [...this.tables].map(([owner, table]): GroupSummary => {
      const kernels = summaries(table.ranked());
      if (!('pid' in owner)) {
        const { host, device, name } = owner;
        return { host, session: null, pid: null, rank: null, device, name, kernels };
      }
      const { session, pid, rank, title: name } = owner;
      const id = Number(session.facts.id);
      return { host: session.host, session: id, pid, rank, device: null, name, kernels };
    });
    return groups.sort((a, b) => (a.rank ?? -1) - (b.rank ?? -1) || compareDevices(a, b));
  }

  private tableOf(owner: Process | Device): Kernels {
    return ensure(this.tables, owner, () => new Kernels(this.scopes));
  }
}
