// Finds and loads the native half, on first use, and declares what hal/node/addon.cc exports.
import { createRequire } from 'node:module';
import path from 'node:path';
import type bindings from 'bindings';
import { HalprofError, STATUS_NAMES } from '../../base/errors.js';
import { packagePath } from '../../base/package.js';

export interface NativeGpu {
  /** 16 hex digits; all zero if the GPU has none. */
  uniqueId: string;
  pciAddress: string;
  gfxTarget: string;
}

/** hal/collector/peer.h explains these. */
export interface SourceReport {
  source: number;
  pid: number;
  greeted: boolean;
  gone: boolean;
  left: boolean;
  exited: boolean;
  hsaLoaded: boolean;
  usesRoctx: boolean;
  logOverflowed: boolean;
  roctxUnseen: boolean;
  unsizedEvents: boolean;
  noDescriptor: boolean;
  noSharedMemory: boolean;
  rangesCut: boolean;
  released: number;
  fault: HalprofError | undefined;
  unseenPackets: number;
  metadata: Buffer;
  unfinished: Buffer;
}

export interface Batch {
  type: number;
  source: number;
  count: number;
  dropped: number;
  filtered: number;
  /** Of the payload, which follows the headroom in `buffer`. */
  length: number;
  buffer: Buffer;
}

export interface SessionTerms {
  /** Lower ids were taken before this session. */
  firstId: number;
  fixedRings: boolean;
  filter: string;
}

export interface NativeRequest {
  source: number;
  id: number;
  /** An index into `REQUEST_NAMES`. */
  kind: number;
}

/** One thread's handle on a collector and its sampler. hal/collector/ has the contracts. */
export interface Backend {
  openGpus(): Promise<void>;
  gpus(): NativeGpu[];
  token(): number;
  listen(path: string): void;
  intercept(library: string, endpoint: string): Promise<void>;
  close(): void;

  prepare(types: Uint8Array, ringCapacity: number, maxBufferBytes: number, filter: string): number;
  openClocks(): Promise<void>;
  /** For each GPU. Ask before `end`. */
  clockFaults(): (HalprofError | undefined)[];
  setSinkFailing(failing: boolean): void;
  openMetrics(periodMs: number): Buffer;
  startSampling(): void;
  setAdmitting(admitting: boolean): void;
  /** Brings the backlog up to date, then samples. */
  settle(harvestMs: number, runningMs: number, last: boolean): Promise<void>;
  settleSync(harvestMs: number, runningMs: number, last: boolean): void;
  cut(): SourceReport[];
  take(headroom: number): Batch | undefined;
  end(): void;
  underPressure(): boolean;

  rejectFunction(source: number, index: number): void;
  cutOff(source: number, status: number, reason: string): void;
  countProducers(): number;
  takeRequests(): NativeRequest[];
  reply(source: number, id: number, status: number, text: string): void;

  appendMetadata(entries: Uint8Array): void;
  takeIds(count: number): number;
  sessionTerms(epoch: number): SessionTerms | undefined;
  ringCapacity(epoch: number, type: number): number;
  attachRing(epoch: number, type: number, memory: Uint8Array): boolean;
  detachRing(type: number): void;
  nudge(): void;
  drain(): void;
}

/** What a process passes on to a program that it starts, besides arguments and environment. */
export interface ProcessState {
  ignoredSignals: number[];
  blockedSignals: number[];
  descriptors: number[];
  /** The soft limit; 0 leaves it. */
  openFiles: number;
}

export interface ProcessEnd {
  /** As a shell gives it. */
  status: number;
  /** The one that killed it, or 0. */
  signal: number;
}

/** Node's own `spawn` resets signals, alters text that is not UTF-8 and hides real-time signals. */
interface Launch {
  /** Each string ends with a NUL. Returns the pid, or minus an errno. */
  spawn(args: Uint8Array, environment: Uint8Array, state: ProcessState): number;
  /** Undefined while it runs. */
  reap(pid: number): ProcessEnd | undefined;
  sharesGroup(pid: number): boolean;
  /** Puts /dev/null in the place of each. */
  release(descriptors: number[]): void;
  /** Unlike `process.exit`, it does not wait for a thread that is stuck in a write. */
  exitNow(status: number): never;
}

interface Addon {
  launch: Launch;
  /** Makes a backend that calls `onWake` when it needs attention, or joins one by its token. */
  Backend: new (onWakeOrToken: (() => void) | number) => Backend;
  setErrorFactory(factory: (status: number, message: string) => Error): void;
  wallClockNs(): bigint;
  /** Takes the file's `flock` until it is closed. Some file systems have no locks. */
  lockFile(fd: number): 'locked' | 'busy' | 'unsupported';
  /** As `zlib.crc32`. Absent unless the processor can make it faster than that. */
  crc32?: (bytes: Uint8Array, crc: number) => number;
  /** src/integrations/hip/native.ts declares it. */
  hip: unknown;
  /** The kernel's id for the thread that loaded this. */
  threadId: number;
  /** Set by `bindings`. */
  path: string;
}

let loaded: Addon | undefined;

export function addon(): Addon {
  if (loaded) return loaded;
  if (process.platform !== 'linux') {
    const message = `recording needs Linux, and this is ${process.platform}; captures can still be read`;
    throw new HalprofError('UNIMPLEMENTED', message);
  }
  const root = packagePath('./');
  try {
    const find = createRequire(root)('bindings') as typeof bindings;
    // By default `bindings` would prefer a debug build.
    const places = [['module_root', 'build', 'Release', 'bindings']];
    loaded = find({ bindings: 'halprof_addon', module_root: root, try: places }) as Addon;
  } catch (cause) {
    throw new HalprofError(
      'FAILED_PRECONDITION',
      "recording needs halprof's native addon, which is not built or does not load: install g++, " +
        'make and python3, allow its install script, then run `npm rebuild halprof`; ' +
        'captures can still be read',
      { cause },
    );
  }
  loaded.setErrorFactory((status, message) => new HalprofError(STATUS_NAMES[status], message));
  return loaded;
}

const besideAddon = (name: string): string => path.join(path.dirname(addon().path), name);

export const libraryPath = (): string => besideAddon('libhalprof.so');
export const preloadPath = (): string => besideAddon('libhalprof_preload.so');
export const launcherPath = (): string => besideAddon('halprof-launch');
