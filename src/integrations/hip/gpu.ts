import { checkOptions } from '../../options/check.js';
import { wrongValue } from '../../options/values.js';
import { toolVariables } from '../../record/session/endpoint.js';
import { Batch, type BatchOptions } from './batch.js';
import { GpuContext } from './context.js';
import { Launch, type LaunchOptions } from './launch.js';
import { Allocation } from './memory.js';
import { Module } from './module.js';
import { BACKENDS, bindings, type GpuBackend, type NativeGpu } from './native.js';
import { Stream } from './stream.js';
import { LaunchTimer, type LaunchTimerOptions } from './timer.js';

export interface GpuOptions {
  /** `hip` by default. `cuda` is experimental. */
  backend?: GpuBackend | undefined;
  /** The runtime's own ordinal, 0 by default. */
  device?: number | undefined;
  /**
   * True by default: if this call starts HIP, ROCr loads libhalprof.so, which batches need for raw
   * ticks.
   */
  dispatchTicks?: boolean | undefined;
}

/** One GPU, through HIP's module API. It belongs to the thread that opened it. */
export class Gpu {
  readonly name: string;
  /** Such as `0000:c3:00.0`. A session's `physicalDevices` have the same. */
  readonly pciAddress: string;
  readonly memoryBytes: number;
  /** The path of the runtime that is in use. */
  readonly library: string;
  /** The legacy default stream. */
  readonly defaultStream: Stream;
  /** @internal */
  readonly version: number;
  /** @internal */
  readonly context: GpuContext;

  /** @internal */
  constructor(
    readonly backend: GpuBackend,
    readonly device: number,
    native: NativeGpu,
  ) {
    this.name = native.name;
    this.pciAddress = native.pciAddress;
    this.memoryBytes = native.memoryBytes;
    this.library = native.library;
    this.version = native.version;
    this.context = new GpuContext(native.handle);
    this.defaultStream = new Stream(this.context, 0n);
  }

  /** `source` is a path, or the bytes of a code object. */
  loadModule(source: string | ArrayBufferView): Module {
    return Module.load(this.context, source);
  }

  allocate(byteLength: number): Allocation {
    if (!Number.isSafeInteger(byteLength) || byteLength < 1) {
      throw wrongValue('allocate: its argument', 'a positive integer', byteLength);
    }
    const { context } = this;
    return new Allocation(context, context.runtime.allocate(context.gpu, byteLength), byteLength);
  }

  /** It does not synchronise with the default stream. */
  createStream(): Stream {
    return new Stream(this.context, this.context.runtime.createStream(this.context.gpu));
  }

  prepareLaunch(options: LaunchOptions): Launch {
    return new Launch(this.context, options);
  }

  createLaunchTimer(options: LaunchTimerOptions = {}): LaunchTimer {
    return LaunchTimer.create(this.context, options);
  }

  prepareBatch(options: BatchOptions): Batch {
    return Batch.prepare(this, options);
  }

  /** Frees all that was made through it. Closing twice is safe. */
  close(): void {
    for (const resource of [...this.context.resources].reverse()) {
      try {
        resource.close();
      } catch {
        // After a kernel has faulted, the runtime refuses every call. That error has been thrown.
      }
    }
    this.context.closed = true;
  }
}

/** Uses the runtime that the process already has, or else loads it by the usual library search. */
export function openGpu(options: GpuOptions = {}): Gpu {
  checkOptions('openGpu', 'GpuOptions', options);
  const { backend = 'hip', device = 0, dispatchTicks = true } = options;
  // ROCr reads these as it starts. They are put back, so that child processes do not get them.
  const variables = backend === 'hip' && dispatchTicks ? toolVariables(process.env) : {};
  const before = Object.keys(variables).map((name) => [name, process.env[name]] as const);
  Object.assign(process.env, variables);
  try {
    return new Gpu(backend, device, bindings().runtime.open(BACKENDS.indexOf(backend), device));
  } finally {
    for (const [name, value] of before) {
      if (value === undefined) delete process.env[name];
      else process.env[name] = value;
    }
  }
}
