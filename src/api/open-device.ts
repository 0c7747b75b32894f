// The recording half loads only when a device is opened, which keeps `import 'halprof'` cheap.
import type { DeviceHandle, Producer } from '../record/recorder/producer.js';
import type { Device, DeviceOptions } from '../record/session/device.js';
import lazy from './lazy.cjs';

export async function openDevice(options: DeviceOptions = {}): Promise<Device> {
  const { Device } = lazy.device();
  return Device.open(options);
}

/** In a worker: opens what `device.share()` gave, to record into that device's sessions. */
// eslint-disable-next-line @typescript-eslint/require-await -- failures are rejections
export async function openSharedDevice(handle: DeviceHandle): Promise<Producer> {
  const { joinDevice } = lazy.producer();
  return joinDevice(handle);
}
