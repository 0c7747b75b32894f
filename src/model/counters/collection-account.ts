// What became of the counter samples and thread traces that sessions asked the GPUs for.
import { ensure } from '../../base/maps.js';
import { COUNTER_SAMPLE_SCOPE } from '../../format/generated/layouts.js';
import {
  CollectionFlag,
  CounterSampleWord,
  ExecutableTraceWord,
  SampleFlag,
  TraceFlag,
} from '../../format/generated/words.js';
import { wordsOf } from '../../format/words.js';
import type { Chunk } from '../chunk.js';
import { counted, type Problem } from '../problems.js';

const INTERVAL = COUNTER_SAMPLE_SCOPE['device-time-range'];

export interface Collection {
  /** Kernels ran one at a time, so their durations and overlap are not the program's own. */
  timingDisturbed: boolean;
  /** Of the selected dispatches, those with a counter sample and those without. */
  sampledDispatches: number;
  unsampledDispatches: number;
  intervalSamples: number;
  /** Samples and traces that hold other work too. */
  overlapped: number;
  traces: number;
  truncatedTraces: number;
}

/** The ticks between which one process has counted on a GPU, since any other last did. */
interface CountedTicks {
  processId: number;
  start: number;
  end: number;
}

const tickAt = (words: Uint32Array, at: number): number => words[at + 1] * 2 ** 32 + words[at];

export class CollectionAccount {
  private readonly counts = {
    ...{ sampledDispatches: 0, intervalSamples: 0, overlapped: 0 },
    ...{ traces: 0, truncatedTraces: 0 },
  };

  /** By device. */
  private readonly stretches = new Map<number, CountedTicks>();
  private readonly sharedDevices = new Set<number>();

  add(chunk: Chunk): void {
    const { type, payload } = chunk;
    if (type === 'counter-samples') this.noticeSharing(chunk);
    const { counts } = this;
    const { words, step, end } = wordsOf(payload);
    for (let at = 0; at < end; at += step) {
      if (type === 'counter-samples') {
        const flags = words[at + CounterSampleWord.flags];
        const interval = words[at + CounterSampleWord.scope] === INTERVAL;
        counts[interval ? 'intervalSamples' : 'sampledDispatches']++;
        if (flags & SampleFlag.SampleOverlapped) counts.overlapped++;
      } else {
        const flags = words[at + ExecutableTraceWord.flags];
        counts.traces++;
        if (flags & TraceFlag.TraceOverlapped) counts.overlapped++;
        if (flags & TraceFlag.TraceTruncated) counts.truncatedTraces++;
      }
    }
  }

  /** Queues take turns only within a process, and the counters belong to the whole GPU. */
  private noticeSharing({ payload, processId }: Chunk): void {
    const { words, step, end } = wordsOf(payload);
    const own = new Map<number, CountedTicks>();
    const empty = (): CountedTicks => ({ processId, start: Infinity, end: 0 });
    for (let at = 0; at < end; at += step) {
      const start = tickAt(words, at + CounterSampleWord.startTick);
      if (start === 0) continue;
      const stretch = ensure(own, words[at + CounterSampleWord.device], empty);
      stretch.start = Math.min(stretch.start, start);
      stretch.end = Math.max(stretch.end, tickAt(words, at + CounterSampleWord.endTick));
    }
    for (const [device, stretch] of own) {
      const last = this.stretches.get(device);
      if (last?.processId === processId) {
        stretch.start = Math.min(stretch.start, last.start);
        stretch.end = Math.max(stretch.end, last.end);
      } else if (last && stretch.start < last.end && last.start < stretch.end) {
        this.sharedDevices.add(device);
      }
      this.stretches.set(device, stretch);
    }
  }

  *problems(): Generator<Problem> {
    if (this.sharedDevices.size === 0) return;
    yield {
      code: 'COUNTERS_OVERLAPPED',
      message:
        `several processes counted on device ${[...this.sharedDevices].join(' and ')} at the same ` +
        "time, so each may have added to the others' values, or reset them: give each a GPU of its own",
    };
  }

  /**
   * `flags` are the session's `collection`, and `selected` the dispatches that its filter let by.
   * `unavailable` says that a GPU could not be measured, so its kernels ran as they would have.
   */
  total(flags: number, selected: number, unavailable = false): Collection {
    const { sampledDispatches, traces } = this.counts;
    const owed = flags & CollectionFlag.CountsDispatches ? selected : 0;
    return {
      timingDisturbed:
        (flags & CollectionFlag.Serialized) !== 0 &&
        (sampledDispatches + traces > 0 || !unavailable),
      ...this.counts,
      unsampledDispatches: Math.max(0, owed - sampledDispatches),
    };
  }
}

/** Null if nothing was collected or owed. */
export function sumOfCollections(parts: Collection[]): Collection | null {
  const sum = new CollectionAccount().total(0, 0);
  for (const { timingDisturbed, ...counts } of parts) {
    sum.timingDisturbed ||= timingDisturbed;
    for (const key of Object.keys(counts) as (keyof typeof counts)[]) sum[key] += counts[key];
  }
  return Object.values(sum).some(Boolean) ? sum : null;
}

export function* collectionProblems(collection: Collection | null): Generator<Problem> {
  if (!collection) return;
  const { sampledDispatches, unsampledDispatches, overlapped, truncatedTraces } = collection;
  if (unsampledDispatches > 0) {
    const selected = counted(sampledDispatches + unsampledDispatches, 'dispatch', 'dispatches');
    const message = `there is no counter sample for ${unsampledDispatches} of ${selected}`;
    yield { code: 'COUNTERS_MISSING', message };
  }
  if (overlapped > 0) {
    yield {
      code: 'COUNTERS_OVERLAPPED',
      message:
        `${counted(overlapped, 'sample or trace holds', 'samples or traces hold')} other work too: ` +
        'a kernel kept the GPU for over a second, or another program reset the counters',
    };
  }
  if (truncatedTraces > 0) {
    yield {
      code: 'TRACES_TRUNCATED',
      message: `${counted(truncatedTraces, 'thread trace')} filled the buffer: trace a shorter launch`,
    };
  }
}
