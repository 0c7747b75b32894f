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

/** What a `ByDevice` holds, in order of first appearance. */
export type DeviceRows<Row> = [Device, Row][];

/** Rows by physical device and then by a key. */
export class ByDevice<Row> {
  private readonly devices = new Map<Device, Map<string | number, Row>>();

  row(device: Device, key: string | number, make: () => Row): Row {
    const rows = ensure(this.devices, device, () => new Map());
    return ensure(rows, typeof key === 'string' ? textKey(key) : key, make);
  }

  /** Gives up all its rows. */
  take(): DeviceRows<Row> {
    const all = [...this.devices].flatMap(([device, rows]) =>
      [...rows.values()].map((row): [Device, Row] => [device, row]),
    );
    this.devices.clear();
    return all;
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
