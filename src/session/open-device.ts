// The recording half loads only when a device is opened, which keeps `import 'halprof'` cheap.
import type { DeviceHandle, Producer } from '../recorder/producer.js';
import type { Device, DeviceOptions } from './device.js';
import type * as deviceModule from './device.js';
import type * as producerModule from '../recorder/producer.js';
import { loaderFor } from '../format/lazy.js';

const load = loaderFor(import.meta.url);

export async function openDevice(options: DeviceOptions = {}): Promise<Device> {
  const { Device } = load<typeof deviceModule>('./device.js');
  return Device.open(options);
}

/** In a worker: opens what `device.share()` gave, to record into that device's sessions. */
// eslint-disable-next-line @typescript-eslint/require-await -- failures are rejections
export async function openSharedDevice(handle: DeviceHandle): Promise<Producer> {
  const { joinDevice } = load<typeof producerModule>('../recorder/producer.js');
  return joinDevice(handle);
}
