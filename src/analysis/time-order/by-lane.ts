import { ensure } from '../../base/maps.js';
import type { Device, Queue, Scopes } from '../../model/scopes.js';
import type { TimingSource } from '../../model/symbols.js';
import { compareDevices } from '../by-device.js';

/** A value for each physical device and timing source, as `Summary.devices` has a row for each. */
export class ByLane<T> {
  private readonly byQueue: ({ queue: Queue; value: T } | undefined)[] = [];
  private readonly values = new Map<Device, Map<TimingSource, T>>();

  constructor(
    private readonly scopes: Scopes,
    private readonly make: (device: Device, source: TimingSource) => T,
  ) {}

  ofQueue(index: number): T {
    const queue = this.scopes.queues[index];
    const known = this.byQueue[index];
    return known?.queue === queue ? known.value : this.ofNewQueue(queue);
  }

  /** Apart, because a function with closures allocates on every call. */
  private ofNewQueue(queue: Queue): T {
    const {
      index,
      device: { identity },
    } = queue;
    const bySource = ensure(this.values, identity, () => new Map<TimingSource, T>());
    const value = ensure(bySource, queue.source, () => this.make(identity, queue.source));
    while (this.byQueue.length < index) this.byQueue.push(undefined);
    this.byQueue[index] = { queue, value };
    return value;
  }

  find(device: Device, source: TimingSource): T | undefined {
    return this.values.get(device)?.get(source);
  }

  /** In order of host and device. */
  all(): T[] {
    return [...this.values]
      .sort(([a], [b]) => compareDevices(a, b))
      .flatMap(([, bySource]) => [...bySource.values()]);
  }
}
