import type { Device, Process, Scopes } from '../model/scopes.js';
import type { Spans } from '../model/spans.js';
import { compareDevices } from './by-device.js';
import { KernelTable } from './kernels.js';
import type { GroupSummary } from './summary.js';

/** A table of kernels for each process or each device. */
export class Groups {
  private readonly tables = new Map<Process | Device, KernelTable>();
  private readonly byQueue: (KernelTable | undefined)[] = [];

  constructor(
    private readonly scopes: Scopes,
    private readonly by: 'process' | 'device',
  ) {}

  add(spans: Spans): void {
    for (let i = 0; i < spans.count; i++) {
      (this.byQueue[spans.queue[i]] ??= this.tableOf(spans.queue[i])).add(spans, i);
    }
  }

  summarize(): GroupSummary[] {
    const groups = [...this.tables].map(([owner, table]): GroupSummary => {
      const kernels = table.ranked(this.scopes.symbols).map(({ summary }) => summary);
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

  private tableOf(queueIndex: number): KernelTable {
    const { process, device } = this.scopes.queues[queueIndex];
    const owner = this.by === 'process' ? process : device.identity;
    const table = this.tables.get(owner) ?? new KernelTable();
    this.tables.set(owner, table);
    return table;
  }
}
