// What became of the counter samples and thread traces that sessions asked the GPUs for.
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

export class CollectionAccount {
  private readonly counts = {
    ...{ sampledDispatches: 0, intervalSamples: 0, overlapped: 0 },
    ...{ traces: 0, truncatedTraces: 0 },
  };

  add({ type, payload }: Chunk): void {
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

  /** `flags` are the session's `collection`, and `selected` the dispatches that its filter let by. */
  total(flags: number, selected: number): Collection {
    const { sampledDispatches, traces } = this.counts;
    const owed = flags & CollectionFlag.CountsDispatches ? selected : 0;
    return {
      timingDisturbed: (flags & CollectionFlag.Serialized) !== 0 && sampledDispatches + traces > 0,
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
