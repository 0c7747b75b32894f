import { HalprofError, invalid } from '../../base/errors.js';
import { encodeLogEntry } from '../native/log-entries.js';
import { addon } from '../native/addon.js';
import { checkOptions } from '../../options/check.js';
import { UINT64_MAX, toUint64, wrongValue, type Uint64 } from '../../options/values.js';
import { resolveAffinity, type QueueAddress } from './affinity.js';
import { Channel } from './channel.js';
import { GateSlot, type Gate } from './gate.js';
import {
  describeCommandBuffer,
  describeExecutable,
  type CommandBufferOptions,
  type Executable,
  type ExecutableOptions,
} from './metadata.js';
import { Recorder } from './recorder.js';

export interface RecorderOptions {
  /** An index into `physicalDevices`; 0 by default, and null for work that is on no device. */
  device?: number | null | undefined;
  /** 0 by default. */
  queue?: number | undefined;
  /** In place of `device` and `queue`: an IREE affinity mask, whose lowest queue is used. */
  affinity?: Uint64 | undefined;
}

/** What `device.share()` gives. It can be posted to a worker, and is otherwise opaque. */
export interface DeviceHandle {
  readonly kind: 'halprof-device';
  /** @internal */ readonly token: number;
  /** @internal */ readonly gate: Gate;
  /** @internal */ readonly queuesPerDevice: number;
}

/** The part of a device that any thread can use: it registers metadata and makes recorders. */
export class Producer {
  /** @internal */
  readonly channel: Channel;
  readonly #queuesPerDevice: number;
  readonly #declaredQueues = new Set<string>();
  #closed = false;

  /** @internal */
  constructor(channel: Channel, queuesPerDevice: number) {
    this.channel = channel;
    this.#queuesPerDevice = queuesPerDevice;
  }

  /** Registers functions for the life of the device. Every session is told of them. */
  registerExecutable(options: ExecutableOptions): Executable {
    this.checkOpen('registerExecutable');
    checkOptions('registerExecutable', 'ExecutableOptions', options);
    for (const { device } of options.loads ?? []) this.#checkDevice('registerExecutable', device);
    const { executable, entries } = describeExecutable(
      this.#nextId(GateSlot.LastExecutableId),
      options,
    );
    this.channel.backend.appendMetadata(Buffer.concat(entries));
    return executable;
  }

  /** Returns the id that events and filters take as `commandBuffer`. */
  registerCommandBuffer(options: CommandBufferOptions = {}): number {
    const operation = 'registerCommandBuffer';
    this.checkOpen(operation);
    checkOptions(operation, 'CommandBufferOptions', options);
    const mask = toUint64(`${operation}: affinity`, options.affinity ?? UINT64_MAX);
    const named = this.#resolve(operation, mask);
    const queues = named.filter(({ device }) => device === named[0].device);
    if (mask !== UINT64_MAX && queues.length < named.length) {
      const message = `${operation}: affinity 0x${mask.toString(16)} spans several devices`;
      throw new HalprofError('UNIMPLEMENTED', message);
    }
    const bitOf = ({ device, queue }: QueueAddress): bigint =>
      1n << BigInt(device * this.#queuesPerDevice + queue);
    const affinity = queues.reduce((bits, queue) => bits | bitOf(queue), 0n);
    const id = this.#nextId(GateSlot.LastCommandBufferId);
    this.channel.backend.appendMetadata(
      Buffer.concat(describeCommandBuffer(id, queues[0].device, affinity, options)),
    );
    return id;
  }

  /** A recorder for the calling thread. */
  createRecorder(options: RecorderOptions = {}): Recorder {
    const operation = 'createRecorder';
    this.checkOpen(operation);
    checkOptions(operation, 'RecorderOptions', options);
    if (
      options.affinity !== undefined &&
      (options.device !== undefined || options.queue !== undefined)
    ) {
      throw invalid(`${operation}: give affinity, or device and queue, but not both`);
    }
    const { device = 0, queue = 0 } =
      options.affinity === undefined ? options : this.#resolve(operation, options.affinity)[0];
    if (device === null) return new Recorder(this.channel, null, null);
    this.#checkDevice(operation, device);
    // The session declares a device's first `queuesPerDevice` queues. We declare any others.
    if (queue >= this.#queuesPerDevice && !this.#declaredQueues.has(`${device}/${queue}`)) {
      this.#declaredQueues.add(`${device}/${queue}`);
      this.channel.backend.appendMetadata(encodeLogEntry('queues', { device, queue }));
    }
    return new Recorder(this.channel, device, queue);
  }

  /** The queues in an IREE affinity mask, lowest first. */
  resolveAffinity(mask: Uint64): QueueAddress[] {
    return this.#resolve('resolveAffinity', mask);
  }

  /** A handle to post to a worker, which passes it to `openSharedDevice`. */
  share(): DeviceHandle {
    this.checkOpen('share');
    const { backend, gate } = this.channel;
    return {
      kind: 'halprof-device',
      token: backend.token(),
      gate,
      queuesPerDevice: this.#queuesPerDevice,
    };
  }

  /** Hands over what this thread has recorded. A thread that ends without closing loses nothing. */
  close(): Promise<void> {
    this.#closed = true;
    this.channel.close();
    return Promise.resolve();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  /** @internal */
  checkOpen(operation: string): void {
    if (this.#closed || this.channel.gate[GateSlot.Closed]) {
      throw new HalprofError('FAILED_PRECONDITION', `${operation}: the device is closed`);
    }
  }

  #nextId(slot: GateSlot): number {
    return Atomics.add(this.channel.gate, slot, 1) + 1;
  }

  #deviceCount(): number {
    return Atomics.load(this.channel.gate, GateSlot.DeviceCount);
  }

  #resolve(operation: string, mask: Uint64): QueueAddress[] {
    return resolveAffinity(operation, mask, this.#deviceCount(), this.#queuesPerDevice);
  }

  #checkDevice(operation: string, device: number): void {
    const count = this.#deviceCount();
    if (device < count) return;
    const message = `${operation}: device is ${device}, but physicalDevices has only ${count}`;
    throw new HalprofError('OUT_OF_RANGE', message);
  }
}

/** The calling thread's way into a device that another thread opened. */
export function joinDevice(handle: DeviceHandle): Producer {
  const { token, gate, queuesPerDevice } = Object(handle) as Partial<DeviceHandle>;
  const shared = gate instanceof Int32Array && gate.buffer instanceof SharedArrayBuffer;
  if (typeof token !== 'number' || token < 1 || !shared || !queuesPerDevice) {
    throw wrongValue('openSharedDevice: its argument', 'what device.share() returned', handle);
  }
  return new Producer(new Channel(new (addon().Backend)(token), gate), queuesPerDevice);
}
