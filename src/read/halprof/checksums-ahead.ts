// Checksums are a fifth of the work of reading a large .halprof, so a second thread verifies them
// just ahead of the reader. The reader never waits for it, and verifies whatever it has not.
// test/bench/summary.js protects this.
import type { Worker } from 'node:worker_threads';
import { coresForWorkers } from '../../base/cores.js';
import { FileInput, type ByteInput } from '../byte-input.js';

/** Below this, the reading is over before a thread has paid for its start. */
const MIN_FILE_BYTES = 96 << 20;
/** The reader wakes the thread once in this many bytes. */
const WAKE_BYTES = 4 << 20;

/** Offsets in the file. */
export const enum Mark {
  /** Stored by the thread: from the file header up to here, there are only sound chunks. */
  Verified,
  /** Stored by the reader. */
  Reached,
  COUNT,
}

export interface ChecksumJob {
  fd: number;
  marks: BigInt64Array;
}

export class ChecksumsAhead {
  private verified = 0;
  private wakeAt = 0;

  private constructor(
    private readonly worker: Worker,
    private readonly marks: BigInt64Array,
  ) {}

  /** Resolves with nothing where a thread would not help, or cannot be had. */
  static async start(input: ByteInput): Promise<ChecksumsAhead | undefined> {
    const large = input instanceof FileInput && input.size >= MIN_FILE_BYTES;
    if (!large || coresForWorkers() < 2) return undefined;
    const { Worker } = await import('node:worker_threads');
    try {
      const marks = new BigInt64Array(new SharedArrayBuffer(8 * Mark.COUNT));
      const workerData: ChecksumJob = { fd: input.handle.fd, marks };
      const script = new URL('./checksum-worker.js', import.meta.url);
      const worker = new Worker(script, { workerData, execArgv: [], env: {} });
      // If the file is at fault, the reader meets the same error and reports it.
      worker.on('error', () => undefined).unref();
      return new ChecksumsAhead(worker, marks);
    } catch {
      return undefined;
    }
  }

  /** Whether the chunk that ends at `end` is known to be sound. Ask in file order. */
  covers(end: number): boolean {
    if (end >= this.wakeAt) {
      this.wakeAt = end + WAKE_BYTES;
      Atomics.store(this.marks, Mark.Reached, BigInt(end));
      Atomics.notify(this.marks, Mark.Reached);
    }
    if (end > this.verified) this.verified = Number(Atomics.load(this.marks, Mark.Verified));
    return end <= this.verified;
  }

  /** Resolves once the thread has let go of the file. */
  async stop(): Promise<void> {
    this.worker.ref();
    await this.worker.terminate();
  }
}
