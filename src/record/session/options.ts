import { invalid, type HalprofError } from '../../base/errors.js';
import type { Sink } from '../sinks/sink.js';
import { checkOptions } from '../../options/check.js';
import { checkSink } from '../sinks/check-sink.js';
import { checkCallback } from '../../options/values.js';
import { Filter, type CaptureFilter } from '../recorder/filter.js';
import { isWanted, type Family } from '../recorder/gate.js';

export interface CounterSet {
  name?: string | undefined;
  /** Counters, derived metrics or `BLOCK:EVENT`. A set that is too large for the GPU is split. */
  counters: readonly string[];
}

export interface ProfilingOptions {
  /** What to record. With none, and without `lightweight`, the session does nothing. */
  families?: readonly Family[] | undefined;
  /** If no family is named: executable metadata, device queue events and dispatch events. */
  lightweight?: boolean | undefined;
  /** False leaves out the call stacks of other programs' allocations and waits. */
  stacks?: boolean | undefined;
  sink?: Sink | undefined;
  filter?: CaptureFilter | undefined;
  /** For the `counters` family. A kernel's launches take the sets in turn. */
  counterSets?: readonly CounterSet[] | undefined;
  /** `dispatch`, the default, counts each kernel alone. `interval` leaves the program undisturbed. */
  counterMode?: 'dispatch' | 'interval' | undefined;
  /** For `executable-traces`: a glob for the kernels to trace, of those that `filter` selects. */
  traceKernel?: string | undefined;
  /** 250 by default. With 0, only `flush` and `end` write. */
  flushIntervalMs?: number | undefined;
  /** How often `device-metrics` are sampled; 100 by default. */
  metricsIntervalMs?: number | undefined;
  /** The limit on rings and backlog together; 128 MiB by default. */
  maxBufferBytes?: number | undefined;
  /** Fixes each ring at this many records, rounded up to a power of two. By default rings adapt. */
  ringCapacity?: number | undefined;
  /** A sink call that takes longer fails, and is the sink's last. 30,000 by default; 0 for never. */
  sinkTimeoutMs?: number | undefined;
  /** Your own notes, stored in the capture. */
  attributes?: Readonly<Record<string, string | number | boolean>> | undefined;
  /** Hears of timed flushes that fail. By default the first is a process warning. */
  onError?: ((error: HalprofError) => unknown) | undefined;
}

/** Checked and copied options, with their defaults. */
export interface Settings {
  families: Family[];
  /** Whether a family has call stacks, and they are wanted. */
  stacks: boolean;
  sink: Sink;
  filter: Filter;
  counterSets: CounterSet[];
  counterMode: 'dispatch' | 'interval';
  traceKernel: string | undefined;
  flushIntervalMs: number;
  metricsIntervalMs: number;
  maxBufferBytes: number;
  /** 0 for rings that adapt. */
  ringCapacity: number;
  sinkTimeoutMs: number;
  attributes: string;
  onError: ProfilingOptions['onError'];
}

const LIGHTWEIGHT: Family[] = ['executable-metadata', 'device-queue-events', 'dispatch-events'];

/** Undefined if the options ask for nothing. */
export function settingsOf(options: ProfilingOptions): Settings | undefined {
  checkOptions('beginProfiling', 'ProfilingOptions', options);
  checkCallback('beginProfiling: onError', options.onError);
  const { sink, counterSets = [], ringCapacity } = options;
  const filter = new Filter(options.filter ?? {});
  if (options.filter?.commandBuffer == 0) {
    throw invalid('beginProfiling: filter.commandBuffer is 0, which is no command buffer');
  }
  const named = [...new Set(options.families)];
  const families = named.length === 0 && options.lightweight ? LIGHTWEIGHT : named;
  if (counterSets.length > 0 && !families.includes('counters')) {
    throw invalid("beginProfiling: counterSets needs 'counters' in families");
  }
  if (options.counterMode && !families.includes('counters')) {
    throw invalid("beginProfiling: counterMode needs 'counters' in families");
  }
  if (options.traceKernel && !families.includes('executable-traces')) {
    throw invalid("beginProfiling: traceKernel needs 'executable-traces' in families");
  }
  if (families.length === 0) return undefined;
  checkSink('beginProfiling: sink', sink);
  return {
    families,
    stacks: options.stacks !== false && isWanted('stack-frames', families),
    sink,
    filter,
    counterSets: structuredClone([...counterSets]),
    counterMode: options.counterMode ?? 'dispatch',
    traceKernel: options.traceKernel,
    flushIntervalMs: options.flushIntervalMs ?? 250,
    metricsIntervalMs: options.metricsIntervalMs ?? 100,
    maxBufferBytes: options.maxBufferBytes ?? 128 << 20,
    ringCapacity: ringCapacity ? 2 ** Math.ceil(Math.log2(ringCapacity)) : 0,
    sinkTimeoutMs: options.sinkTimeoutMs ?? 30_000,
    attributes: JSON.stringify(options.attributes ?? {}),
    onError: options.onError,
  };
}
