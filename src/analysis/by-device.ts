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
    let rows = this.devices.get(device);
    if (!rows) this.devices.set(device, (rows = new Map<string | number, Row>()));
    let row = rows.get(key);
    if (row === undefined) rows.set(key, (row = make()));
    return row;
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
