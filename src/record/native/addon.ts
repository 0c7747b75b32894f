// Finds and loads the native half, on first use, and declares what hal/node/ exports.
import { createRequire } from 'node:module';
import { HalprofError, STATUS_NAMES } from '../../base/errors.js';
import { packagePath } from '../../base/package.js';

export interface NativeGpu {
  /** 16 hex digits; all zero if the GPU has none. */
  uniqueId: string;
  pciAddress: string;
  gfxTarget: string;
}

/** What is new, at a cut, about one source of records: a producer, or one of the `*_SOURCE`s. */
export interface SourceReport {
  source: number;
  pid: number;
  /** It is a producer, and not only a client that makes requests. */
  greeted: boolean;
  /** It has disconnected, so this is its last report. */
  gone: boolean;
  /** It went to another recorder. */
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
  callsLost: boolean;
  /** For `RELEASED_SOURCE`: how many processes were let go. */
  released: number;
  /** Why it was cut off. */
  fault: HalprofError | undefined;
  /** Packets that it wrote to a queue without the HSA API. */
  unseenPackets: number;
  /** The new entries of its metadata log. */
  metadata: Buffer;
  /** The `DispatchEvent`s that it has in flight. */
  unfinished: Buffer;
}

/** Records of one type from one source, out of the backlog. */
export interface Batch {
  /** A `ChunkId`. */
  type: number;
  source: number;
  count: number;
  dropped: number;
  filtered: number;
  /** The payload's length in bytes. In `buffer` it follows the headroom that `take` was given. */
  length: number;
  /** Missing if the batch went into the spare buffer. */
  buffer?: Buffer;
}

/** What a thread must know of a session in order to record into it. */
export interface SessionTerms {
  /** Lower ids were taken before this session. */
  firstId: number;
  /** The session has `ringCapacity`. */
  fixedRings: boolean;
  /** As `Filter.toString` gives it. */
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
  /** The number by which another thread joins this collector. */
  token(): number;
  listen(path: string): void;
  /** Loads `library` into this process, and connects it to the socket `endpoint`. */
  intercept(library: string, endpoint: string): Promise<void>;
  close(): void;

  /** Starts a session with rings of these `ChunkId`s, and returns its epoch. It admits nothing yet. */
  prepare(
    types: Uint8Array,
    ringCapacity: number,
    maxBufferBytes: number,
    filter: string,
    counterPlan: string,
  ): number;
  /** Rejects unless aqlprofile loads in this process, and can build the plan's counters for that GPU. */
  tryCounters(gpu: number, counterPlan: string): Promise<void>;
  openClocks(): Promise<void>;
  /** For each GPU, why its clock samples cannot be relied on, if so. Ask before `end`. */
  clockFaults(): (HalprofError | undefined)[];
  setSinkFailing(failing: boolean): void;
  /** Returns the log entries that describe the sensors. */
  openMetrics(periodMs: number): Buffer;
  startSampling(): void;
  setAdmitting(admitting: boolean): void;
  /**
   * Brings the backlog up to date, then samples. It waits up to `harvestMs` for producers to hand
   * over finished work, and `runningMs` for work in flight. With `last`, nothing more is admitted.
   */
  settle(harvestMs: number, runningMs: number, last: boolean): Promise<void>;
  settleSync(harvestMs: number, runningMs: number, last: boolean): void;
  /** Marks the end of what this flush writes. `take` then gives the batches before the mark. */
  cut(): SourceReport[];
  take(headroom: number, spare: Buffer, spareTypes: Uint8Array): Batch | undefined;
  end(): void;
  /** Whether the backlog is large enough to be flushed early. */
  underPressure(): boolean;

  /** Tells a producer that the filter rejects the `index`th function of its log. */
  rejectFunction(source: number, index: number): void;
  cutOff(source: number, status: number, reason: string): void;
  countProducers(): number;
  takeRequests(): NativeRequest[];
  reply(source: number, id: number, status: number, text: string): void;

  appendMetadata(entries: Uint8Array): void;
  /** The first of `count` ids that nobody else will have. */
  takeIds(count: number): number;
  /** This and the next two give nothing unless the session of `epoch` is admitting. */
  sessionTerms(epoch: number): SessionTerms | undefined;
  ringCapacity(epoch: number, type: number): number;
  attachRing(epoch: number, type: number, memory: Uint8Array): boolean;
  detachRing(type: number): void;
  /** Asks the collector's thread to empty the rings now. */
  nudge(): void;
  /** Empties the JavaScript rings on the calling thread. */
  drain(): void;
}

/** What a process passes on to a program that it starts, besides arguments and environment. */
export interface ProcessState {
  ignoredSignals: number[];
  blockedSignals: number[];
  descriptors: number[];
  /** The soft limit on open files, or 0 to keep ours. */
  openFiles: number;
}

export interface ProcessEnd {
  /** The exit status, as a shell gives it. */
  status: number;
  /** The signal that killed it, or 0. */
  signal: number;
}

/**
 * Starts and watches a program. Node's own `spawn` will not do: it resets signals, alters text that
 * is not UTF-8 and hides real-time signals.
 */
interface Launch {
  /** Each string ends with a NUL. Returns the pid, or minus an errno. */
  spawn(args: Uint8Array, environment: Uint8Array, state: ProcessState): number;
  /** Starts the program at `path` as hal/launch/witness.cc. `socket` is both its input and its output. */
  startWitness(path: string): { pid: number; socket: number } | undefined;
  /** Kills a child, and waits for that. */
  killAndReap(pid: number): void;
  /** The processes that were started with `text` in their environment. */
  findByEnvironment(text: string): number[];
  /** How the process ended, or undefined while it runs. */
  reap(pid: number): ProcessEnd | undefined;
  /** Whether the process is in our process group. */
  sharesGroup(pid: number): boolean;
  /** Puts /dev/null in the place of each descriptor. */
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
  /** At most 256, from the kernel. Loading node:crypto for them would cost 3 ms. */
  randomBytes(count: number): Buffer;
  /** From now on, malloc gives large blocks back to the system. Not for a process that is a user's. */
  returnFreedMemory(): void;
  /** Takes the file's `flock` until it is closed. Some file systems have no locks. */
  lockFile(fd: number): 'locked' | 'busy' | 'unsupported';
  /** As `zlib.crc32`. Absent unless the processor can make it faster than that. */
  crc32?: (bytes: Uint8Array, crc: number) => number;
  /** src/integrations/hip/native.ts declares it. */
  hip: unknown;
  /** The kernel's id for the thread that loaded this. */
  threadId: number;
}

const nativePath = (name: string): string => packagePath(`build/Release/${name}`);

let loaded: Addon | undefined;

export function addon(): Addon {
  if (loaded) return loaded;
  if (process.platform !== 'linux') {
    const message = `recording needs Linux, and this is ${process.platform}; captures can still be read`;
    throw new HalprofError('UNIMPLEMENTED', message);
  }
  const file = nativePath('halprof_addon.node');
  try {
    loaded = createRequire(file)(file) as Addon;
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

/** Throws as `addon` does if the native half is missing. */
function besideAddon(name: string): string {
  addon();
  return nativePath(name);
}

export const libraryPath = (): string => besideAddon('libhalprof.so');
export const preloadPath = (): string => besideAddon('libhalprof_preload.so');
export const launcherPath = (): string => besideAddon('halprof-launch');
