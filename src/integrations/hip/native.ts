// What hal/node/hip/ exports. Handles and addresses are bigints.
import { addon, libraryPath } from '../../record/native/addon.js';
import { BACKENDS } from './generated/hip.js';

export { BACKENDS };
export type GpuBackend = (typeof BACKENDS)[number];

export interface NativeGpu {
  handle: bigint;
  name: string;
  pciAddress: string;
  memoryBytes: number;
  library: string;
  version: number;
}

export interface NativeRuntime {
  open(backend: number, device: number): NativeGpu;
  loadLibrary(path: string): void;
  /** Unique in the process. */
  newId(): number;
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

/** Each launch made during a session is counted once. `invalid` is a part of `sampled`. */
export interface LaunchCounts {
  sampled: number;
  /** Of `sampled`: the time was not positive, not finite, or longer than the host waited. */
  invalid: number;
  pending: number;
  /** It fell in a gap between samples. */
  unsampled: number;
  defaultStream: number;
  capturing: number;
  poolFull: number;
  /** The runtime refused an event, or the sampled launch. */
  failed: number;
  /** It was still running when its session ended. */
  unfinished: number;
  filtered: number;
}

/** The launch timer of halprof.h. */
export interface NativeTimer {
  connect(endpoint: string): void;
  create(gpu: bigint, mode: number, every: number, poolSize: number, legacy: boolean): bigint;
  destroy(gpu: bigint, timer: bigint): void;
  launch(
    gpu: bigint,
    timer: bigint,
    stream: bigint,
    packed: Uint8Array,
    name: string,
    backend: string,
    phase: string,
  ): void;
  collect(gpu: bigint, timer: bigint): LaunchCounts;
}

/** hal/hsa/dispatch_tap.h explains how this gets a launch's raw ticks. */
export interface TickSource {
  available(gpu: bigint): boolean;
  createSignal(gpu: bigint): bigint;
  destroySignal(gpu: bigint, signal: bigint): void;
  /** Gives the signal that will hold the ticks, or 0 if no packet was seen. */
  launch(
    gpu: bigint,
    stream: bigint,
    packed: Uint8Array,
    offered: bigint,
  ): { signal: bigint; queue: number };
  read(gpu: bigint, signal: bigint): [start: bigint, end: bigint];
  frequency(gpu: bigint, recentTick: bigint): number | undefined;
}

interface Bindings {
  runtime: NativeRuntime;
  timer: NativeTimer;
  ticks: TickSource;
}

export const bindings = (): Pick<Bindings, 'runtime'> => addon().hip as Bindings;

/** Loads libhalprof.so, and gives the bindings that need it as well. */
export function libraryBindings(): Bindings {
  bindings().runtime.loadLibrary(libraryPath());
  return addon().hip as Bindings;
}
