// Has worker threads read the slices of a large capture. test/bench/summary.js protects this.
import { Worker } from 'node:worker_threads';
import type { Passes } from '../analysis/passes.js';
import { SLICE_RECORDS, type Slicing } from '../analysis/slices/slicer.js';
import {
  mergeSlices,
  type NextResult,
  type SliceJob,
  type SliceResult,
} from '../analysis/slices/slices.js';
import type { Feed } from '../analysis/steps/step-rule.js';
import type { SummaryOptions } from '../analysis/summary.js';
import { coresForWorkers } from '../base/cores.js';
import { BULK_TYPES, type CaptureSource, type SharedFile } from '../model/chunk.js';
import { SELECTION_KEYS } from '../model/selection.js';

/** Two workers keep the merging thread busy, so more would gain nothing. */
export const SLICING: Slicing = { workers: 2, sliceRecords: SLICE_RECORDS };
/** One for each of those three threads, and one for V8's compilers. */
const MIN_CORES = 4;
/** Of dispatches and calls. With fewer, the threads do not pay for their start. */
const MIN_RECORDS = 1 << 22;
/** Their number is estimated from the bytes that this many take. */
const SAMPLE_RECORDS = 1 << 17;
const YOUNG_GENERATION_MB = 8;

export interface SliceThreadData {
  files: readonly SharedFile[];
  job: SliceJob;
}

/** A thread that fails gives up. If the capture is at fault, the reading that follows says why. */
function resultsOf(worker: Worker): NextResult {
  let [exited, answer] = [false, undefined as ((result?: SliceResult) => void) | undefined];
  worker.on('message', (result?: SliceResult) => answer?.(result));
  worker.on('messageerror', () => answer?.());
  worker.on('error', () => undefined);
  worker.on('exit', () => {
    exited = true;
    answer?.();
  });
  return () =>
    new Promise((resolve) => {
      answer = resolve;
      if (exited) resolve(undefined);
      else worker.postMessage(undefined);
    });
}

export function inThreads(
  files: readonly SharedFile[],
  given: SummaryOptions,
  slicing: Slicing,
): Feed<Passes> {
  const options = Object.fromEntries(
    [...SELECTION_KEYS, 'by' as const].map((key) => [key, given[key]]),
  );
  return async (passes, timeline, rule) => {
    const workers: Worker[] = [];
    const start = (job: SliceJob): NextResult => {
      try {
        const worker = new Worker(new URL('./slice-worker.js', import.meta.url), {
          workerData: { files, job } satisfies SliceThreadData,
          resourceLimits: { maxYoungGenerationSizeMb: YOUNG_GENERATION_MB },
          execArgv: [],
          env: {},
        });
        workers.push(worker);
        return resultsOf(worker);
      } catch {
        // Node's permission model may forbid threads.
        return () => Promise.resolve(undefined);
      }
    };
    try {
      const rangeRule = rule?.isStep && { basis: rule.basis, name: rule.name };
      return await mergeSlices(passes, timeline, { ...slicing, options, rule: rangeRule }, start);
    } finally {
      await Promise.all(workers.map((worker) => worker.terminate()));
    }
  };
}

async function isLarge(source: CaptureSource): Promise<boolean> {
  let records = 0;
  for await (const item of source.read({ types: BULK_TYPES, skips: () => true })) {
    if (item.type === 'damage' || item.type === 'unknown') continue;
    records += item.skippedRecords ?? item.payload.count;
    if (records >= SAMPLE_RECORDS)
      return (records * source.totalBytes) / source.bytesRead >= MIN_RECORDS;
  }
  return false;
}

/** Resolves with nothing where threads would not help. A window of time skips most of the work already. */
export async function threadsFor(
  source: CaptureSource,
  options: SummaryOptions,
  cores = coresForWorkers(),
): Promise<Feed<Passes> | undefined> {
  const windowed = options.fromNs !== undefined || options.toNs !== undefined;
  if (!source.shared || windowed || cores < MIN_CORES || !(await isLarge(source))) return undefined;
  return inThreads(source.shared, options, SLICING);
}
