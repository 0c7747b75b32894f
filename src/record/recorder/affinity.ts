import { invalid } from '../../base/errors.js';
import { toUint64, type Uint64 } from '../../options/values.js';

export interface QueueAddress {
  device: number;
  queue: number;
}

/**
 * The queues in an IREE affinity mask, lowest first. With Q queues a device, bit n is queue n % Q
 * of device n / Q. Bits past the last queue are ignored.
 */
export function resolveAffinity(
  operation: string,
  mask: Uint64,
  devices: number,
  queuesPerDevice: number,
): QueueAddress[] {
  const bits = toUint64(`${operation}: affinity`, mask);
  const queues = Array.from({ length: Math.min(64, devices * queuesPerDevice) }, (_, bit) => bit)
    .filter((bit) => (bits >> BigInt(bit)) & 1n)
    .map((bit) => ({ device: Math.floor(bit / queuesPerDevice), queue: bit % queuesPerDevice }));
  if (queues.length > 0) return queues;
  const existing = `there are ${devices * queuesPerDevice}`;
  throw invalid(`${operation}: affinity 0x${bits.toString(16)} names no queue; ${existing}`);
}
