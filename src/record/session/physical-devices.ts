import type { DeviceRecord } from '../../format/generated/records.js';
import { DeviceFlag } from '../../format/generated/words.js';
import type { NativeGpu } from '../native/addon.js';
import { GateSlot, type Gate } from '../recorder/gate.js';

export interface PhysicalDevice {
  /** Its number in events, filters and captures: its index in `physicalDevices`. */
  readonly index: number;
  readonly name: string;
  /** As ROCm shows it, such as `GPU-1f2e3d4c5b6a7988`, or 32 hex digits. */
  readonly uuid: string | null;
  /** Such as `0000:c3:00.0`. */
  readonly pciAddress: string | null;
  /** Such as `gfx90a`. */
  readonly gfxTarget: string | null;
  /** The nominal rate, once a producer or `registerDevice` has stated it. */
  readonly tickFrequencyHz: number | null;
}

export interface PhysicalDeviceOptions {
  name: string;
  /** 32 hex digits. */
  uuid?: string | undefined;
  pciAddress?: string | undefined;
  /** Lets durations be known without two clock samples. */
  tickFrequencyHz?: number | undefined;
}

/** IREE's flag. */

const hexOf = (uuid: readonly number[]): string => Buffer.from(uuid).toString('hex');
const bytesOf = (hex: string): number[] => [...Buffer.from(hex.padEnd(32, '0'), 'hex')];
const hasUuid = (record: DeviceRecord): boolean => record.uuid.some(Boolean);

function publicView(record: DeviceRecord, index: number): PhysicalDevice {
  const hex = hexOf(record.uuid);
  return Object.freeze({
    index,
    name: record.name,
    uuid: hasUuid(record) ? hex.replace(/^(.{16})0{16}$/, 'GPU-$1') : null,
    pciAddress: record.pciAddress || null,
    gfxTarget: record.gfxTarget || null,
    tickFrequencyHz: Number(record.tickFrequencyHz) || null,
  });
}

/** A device's physical devices. The list only grows. A record that changes is a new object. */
export class PhysicalDevices {
  readonly records: DeviceRecord[] = [];
  readonly list: PhysicalDevice[] = [];

  constructor(
    private readonly gate: Gate,
    readonly queuesPerDevice: number,
  ) {}

  addGpu({ uniqueId, pciAddress, gfxTarget }: NativeGpu): void {
    this.#put(this.records.length, {
      name: gfxTarget || 'AMD GPU',
      uuid: bytesOf(uniqueId),
      pciAddress,
      gfxTarget,
    });
  }

  register({
    name,
    uuid = '',
    pciAddress = '',
    tickFrequencyHz = 0,
  }: PhysicalDeviceOptions): PhysicalDevice {
    const record = {
      name,
      uuid: bytesOf(uuid),
      pciAddress,
      tickFrequencyHz: BigInt(tickFrequencyHz),
    };
    return this.#put(this.records.length, record);
  }

  /**
   * The number of the device that a producer announced, which is added if it is new. One with no
   * identity is the `occurrence`th of its name, so that a process's devices stay apart.
   */
  resolve(announced: DeviceRecord, occurrence: number): number {
    const index = this.#find(announced, occurrence);
    if (index < 0) return this.#put(this.records.length, announced).index;
    // KFD's topology gives no product name and no tick rate, so a producer's fill them in.
    const known = this.records[index];
    const name = (known.name === known.gfxTarget && announced.name) || known.name;
    const tickFrequencyHz = known.tickFrequencyHz || announced.tickFrequencyHz;
    if (name !== known.name || tickFrequencyHz !== known.tickFrequencyHz) {
      this.#put(index, { ...known, name, tickFrequencyHz });
    }
    return index;
  }

  #find(announced: DeviceRecord, occurrence: number): number {
    const sameUuid = (record: DeviceRecord): boolean =>
      hexOf(record.uuid) === hexOf(announced.uuid);
    const sameAddress = (record: DeviceRecord): boolean =>
      record.pciAddress === announced.pciAddress;
    // The partitions of one GPU can share a UUID, so the address decides wherever both have one.
    const matches = this.records.filter((record) => {
      const comparable = [
        record.pciAddress && announced.pciAddress,
        hasUuid(record) && hasUuid(announced),
      ];
      if (comparable[0]) return sameAddress(record) && (!comparable[1] || sameUuid(record));
      if (comparable[1]) return sameUuid(record);
      return sameAddress(record) && sameUuid(record) && record.name === announced.name;
    });
    const anonymous = !announced.pciAddress && !hasUuid(announced);
    return this.records.indexOf(matches[anonymous ? occurrence : 0]);
  }

  #put(
    index: number,
    fields: Pick<DeviceRecord, 'name' | 'uuid' | 'pciAddress'> & Partial<DeviceRecord>,
  ): PhysicalDevice {
    const record = {
      gfxTarget: '',
      tickFrequencyHz: 0n,
      ...fields,
      flags: 0,
      device: index,
      queueCount: this.queuesPerDevice,
    };
    this.records[index] = { ...record, flags: hasUuid(record) ? DeviceFlag.HasUuid : 0 };
    Atomics.store(this.gate, GateSlot.DeviceCount, this.records.length);
    return (this.list[index] = publicView(record, index));
  }
}
