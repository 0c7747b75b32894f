import { ensure } from '../../base/maps.js';
import type { Device, Queue } from '../../model/scopes.js';
import type { TimingSource } from '../../model/symbols.js';
import { compareDevices } from '../by-device.js';

/** A value for each physical device and timing source, as `Summary.devices` has a row for each. */
export class ByLane<T> {
  private readonly values = new Map<Device, Map<TimingSource, T>>();

  constructor(private readonly make: (device: Device, source: TimingSource) => T) {}

  of({ device: { identity }, source }: Queue): T {
    const bySource = ensure(this.values, identity, () => new Map<TimingSource, T>());
    return ensure(bySource, source, () => this.make(identity, source));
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
