import type { NumberArray } from '../../base/arena.js';
import type { Queue, Scopes, Session } from '../../model/scopes.js';
import type { Analysis } from '../pass.js';
import type { HeldEvents } from './held-events.js';

/** An analysis that needs events in order of time. */
export interface Sweep {
  take(stretch: Stretch): void;
  finish?(analysis: Analysis): void;
}

/** The next stretch of time. It lasts until all sweeps have taken it. */
export class Stretch {
  /** Those that its work ran on, in order of first use. */
  readonly queues: Queue[];
  /** The address of each queue's `Host`. */
  readonly hosts: Int32Array;
  private readonly tables: NumberArray[] = [];

  /**
   * `order` has rows of `held.work`, by start. All that a session submitted before `settledNs` is in
   * this stretch or an earlier one.
   */
  constructor(
    private readonly scopes: Scopes,
    readonly held: HeldEvents,
    readonly order: Int32Array,
    readonly settledNs: (session: Session) => number,
  ) {
    const { arena, queues } = scopes;
    const used = arena.array(Int32Array, queues.length);
    const count = held.work.columns.listQueues(order, order.length, queues.length, used);
    this.queues = Array.from(used.subarray(0, count), (index) => queues[index]);
    arena.release(used);
    this.hosts = this.addressesOf(({ process }) => held.host(process));
  }

  /** These two make a table for WebAssembly, by queue index. No struct gives the address 0. */
  addressesOf(structOf: (queue: Queue) => { address: number } | undefined): Int32Array {
    const table = this.scopes.arena.array(Int32Array, this.scopes.queues.length);
    return this.filled(table, (queue) => structOf(queue)?.address ?? 0);
  }

  numbersOf(numberOf: (queue: Queue) => number): Float64Array {
    return this.filled(this.scopes.arena.array(Float64Array, this.scopes.queues.length), numberOf);
  }

  release(): void {
    for (const table of this.tables.splice(0)) this.scopes.arena.release(table);
  }

  private filled<T extends NumberArray>(table: T, valueOf: (queue: Queue) => number): T {
    for (const queue of this.queues) table[queue.index] = valueOf(queue);
    this.tables.push(table);
    return table;
  }
}
