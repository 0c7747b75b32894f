// What hal/hip/node/ exports. Handles and addresses are bigints, and the first is the GPU's.
import { addon } from '../native/addon.js';

/** In the order of `Backend` in hal/hip/api.h. */
export const BACKENDS = ['hip', 'cuda'] as const;
export type GpuBackend = (typeof BACKENDS)[number];

export interface NativeGpu {
  handle: bigint;
  name: string;
  pciAddress: string;
  memoryBytes: number;
  library: string;
  version: number;
}

export interface Runtime {
  open(backend: number, device: number): NativeGpu;
  loadModule(gpu: bigint, image: Uint8Array): bigint;
  unloadModule(gpu: bigint, module: bigint): void;
  findKernel(
    gpu: bigint,
    module: bigint,
    name: string,
  ): { handle: bigint; maxThreads: number } | undefined;
  allowSharedBytes(gpu: bigint, kernel: bigint, bytes: number): void;
  allocate(gpu: bigint, bytes: number): bigint;
  free(gpu: bigint, address: bigint): void;
  upload(gpu: bigint, address: bigint, from: Uint8Array): void;
  download(gpu: bigint, address: bigint, to: Uint8Array): void;
  createStream(gpu: bigint): bigint;
  destroyStream(gpu: bigint, stream: bigint): void;
  synchronize(gpu: bigint, stream: bigint): void;
  createEvent(gpu: bigint): bigint;
  destroyEvent(gpu: bigint, event: bigint): void;
  recordEvent(gpu: bigint, stream: bigint, event: bigint): void;
  /** Undefined until both events are complete. */
  elapsedNs(gpu: bigint, start: bigint, stop: bigint): number | undefined;
  /** `start` and `stop` are 0, or HIP events that take the dispatch's own timestamps. */
  launch(gpu: bigint, stream: bigint, packed: Uint8Array, start: bigint, stop: bigint): void;
}

interface Bindings {
  runtime: Runtime;
}

export const bindings = (): Bindings => addon().hip as Bindings;
