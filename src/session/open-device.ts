// The recording half loads only when a device is opened, which keeps `import 'halprof'` cheap.
import type { DeviceHandle, Producer } from '../recorder/producer.js';
import type { Device, DeviceOptions } from './device.js';

export async function openDevice(options: DeviceOptions = {}): Promise<Device> {
  const { Device } = await import('./device.js');
  return Device.open(options);
}

/** In a worker: opens what `device.share()` gave, to record into that device's sessions. */
export async function openSharedDevice(handle: DeviceHandle): Promise<Producer> {
  const { joinDevice } = await import('../recorder/producer.js');
  return joinDevice(handle);
}
