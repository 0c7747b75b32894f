import { ensure } from '../base/maps.js';
import { textKey } from '../base/text-key.js';
import type { Device } from '../model/scopes.js';

/** Where a row of a summary belongs. `Summary.devices` says more of each device. */
export interface DevicePlace {
  host: string;
  device: number | null;
}

export const compareDevices = (a: DevicePlace, b: DevicePlace): number =>
  a.host === b.host ? (a.device ?? -1) - (b.device ?? -1) : a.host < b.host ? -1 : 1;

/** Rows by physical device and then by a key. */
export class ByDevice<Row> {
  private readonly devices = new Map<Device, Map<string | number, Row>>();

  row(device: Device, key: string | number, make: () => Row): Row {
    const rows = ensure(this.devices, device, () => new Map());
    return ensure(rows, typeof key === 'string' ? textKey(key) : key, make);
  }

  /** Takes over the rows of `later`, or has `combine` add one to the row that is already here. */
  merge(later: this, combine: (row: Row, theirs: Row) => void): void {
    for (const [device, rows] of later.devices) {
      for (const [key, theirs] of rows) {
        const row = this.row(device, key, () => theirs);
        if (row !== theirs) combine(row, theirs);
      }
    }
  }

  /** In order of host and device, and then of first appearance. */
  map<T>(convert: (row: Row, place: DevicePlace) => T): T[] {
    return [...this.devices]
      .sort(([a], [b]) => compareDevices(a, b))
      .flatMap(([{ host, device }, rows]) =>
        [...rows.values()].map((row) => convert(row, { host, device })),
      );
  }
}
