// Reads counter samples, with each counter combined over its instances in the hardware.
import { ensure } from '../../base/maps.js';
import { COUNTER_SAMPLE_SCOPE } from '../../format/generated/layouts.js';
import type { CounterRecord } from '../../format/generated/records.js';
import {
  CounterFlag,
  CounterSampleWord as Word,
  SampleFlag,
} from '../../format/generated/words.js';
import { viewOf } from '../../format/layout.js';
import {
  difference,
  isZero,
  type Base,
  ticksSince,
  unsignedAt,
  wordsOf,
} from '../../format/words.js';
import { optional, type Process, type SessionDevice } from '../scopes.js';
import type { DecodedChunk, Timeline } from '../timeline.js';
import { isKnownTarget } from './catalogue.js';
import { metricsOf, type AvailableMetric, type Counting } from './derived-metrics.js';

/** The counters that some samples have, and what can be derived from one such sample. */
export interface SampledSet {
  counters: CounterRecord[];
  /** From a counter's name to its index. */
  indices: Map<string, number>;
  /** Undefined unless halprof collected it, on a GPU that it knows. */
  gpu: (Omit<Counting, 'seconds'> & { clockHz: number }) | undefined;
  metrics: AvailableMetric[];
}

export interface Sample {
  set: SampledSet;
  /** In the order of the set's counters. */
  values: number[];
  device: SessionDevice;
  /** These two are undefined for a sample that belongs to no dispatch. */
  symbol: number | undefined;
  event: Base | undefined;
  interval: boolean;
  /** Other work is in its values. */
  overlapped: boolean;
  /** These two are NaN if unknown. */
  startNs: number;
  durationNs: number;
}

/** Far above any count, and low enough that sums stay finite. */
const MAX_VALUE = 1e100;

/** A metric of one sample. NaN where it has no value, as a hit rate has none without requests. */
export function metricOf(metric: AvailableMetric, { set, values, durationNs }: Sample): number {
  const value = (name: string): number => values[set.indices.get(name) ?? -1];
  const result = set.gpu && metric.derive(value, { ...set.gpu, seconds: durationNs / 1e9 });
  return Number.isFinite(result) ? Number(result) : NaN;
}

function combine(view: DataView, from: number, to: number, flags: number): number {
  const [maximum, fractional] = [flags & CounterFlag.Maximum, flags & CounterFlag.Fractional];
  // The halves are added apart, so that only the result is rounded.
  let [low, high, largest] = [0, 0, 0];
  for (let at = from; at + 8 <= to; at += 8) {
    const ownLow = fractional ? view.getFloat64(at, true) : view.getUint32(at, true);
    const ownHigh = fractional ? 0 : view.getUint32(at + 4, true);
    low += ownLow;
    high += ownHigh;
    if (maximum) largest = Math.max(largest, ownHigh * 2 ** 32 + ownLow);
  }
  return maximum ? largest : high * 2 ** 32 + low;
}

export class SampleReader {
  /** By their counters, and then by GPU target. */
  private readonly sets = new WeakMap<Map<number, CounterRecord>, Map<string | null, SampledSet>>();

  constructor(private readonly timeline: Timeline) {}

  /** The samples of a chunk that the timeline's selection keeps. */
  *read({ chunk: { payload }, process }: DecodedChunk): Generator<Sample> {
    const { scopes, selector, ranges } = this.timeline;
    const { words, step, end } = wordsOf(payload);
    const view = viewOf(payload.bytes);
    for (let at = 0; at < end; at += step) {
      const device = scopes.device(process.session, words[at + Word.device]);
      const { clock, base } = device.clock.choose(words, at + Word.startTick, NaN);
      const timed = !isZero(words, at + Word.startTick);
      const placed = clock.aligned && base && timed;
      const startNs = placed ? clock.toNs(ticksSince(words, at + Word.startTick, base)) : NaN;
      if (!selector.hasTime(startNs) || !selector.hasDevice(optional(words[at + Word.device])))
        continue;
      const key = [Word.executableId, Word.executableId + 1, Word.functionOrdinal];
      const symbol = isZero(words, at + Word.executableId)
        ? undefined
        : scopes.symbolAt(
            process,
            Uint32Array.from(key, (word) => words[at + word]),
            0,
          );
      if (symbol !== undefined && !selector.hasSymbol(symbol)) continue;
      if (selector.byRange && !ranges.at(process, words, at + Word.rangeId)?.selected) continue;
      const set = this.setOf(process, unsignedAt(words, at + Word.counterSetId), device);
      if (!set) continue;
      const first = 4 * end + words[at + Word.values];
      const last = first + words[at + Word.values + 1];
      const id = at + Word.dispatchEventId;
      const ticks = difference(words, at + Word.startTick, at + Word.endTick);
      const values = set.counters.map(({ sampleValueOffset, sampleValueCount, flags }) => {
        const from = first + 8 * sampleValueOffset;
        const to = Math.min(last, from + 8 * sampleValueCount);
        return combine(view, from, to, flags);
      });
      // A made-up file may hold NaN, which would spoil every sum.
      if (!values.every((value) => Math.abs(value) < MAX_VALUE)) continue;
      yield {
        ...{ set, device, symbol, startNs, values },
        event: isZero(words, id) ? undefined : { low: words[id], high: words[id + 1] },
        interval: words[at + Word.scope] === COUNTER_SAMPLE_SCOPE['device-time-range'],
        overlapped: (words[at + Word.flags] & SampleFlag.SampleOverlapped) !== 0,
        durationNs: timed && ticks >= 0 ? ticks * clock.nsPerTick : NaN,
      };
    }
  }

  private setOf(process: Process, id: bigint, device: SessionDevice): SampledSet | undefined {
    const byOrdinal = process.counters?.get(id);
    if (!byOrdinal) return undefined;
    const target = device.identity.gfxTarget;
    const byTarget = ensure(this.sets, byOrdinal, () => new Map());
    const known = byTarget.get(target);
    if (known?.counters.length === byOrdinal.size) return known;
    const counters = [...byOrdinal.values()];
    const indices = new Map(counters.map(({ name }, index) => [name, index]));
    const { computeUnits = 0, clockMhz = 0 } = process.counterSets?.get(id) ?? {};
    const gpu =
      computeUnits > 0 && isKnownTarget(target)
        ? { target, computeUnits, clockHz: clockMhz * 1e6 }
        : undefined;
    const metrics = metricsOf(gpu?.target ?? null).filter(({ inputs }) =>
      inputs.every((name) => indices.has(name)),
    );
    const set = { counters, indices, gpu, metrics };
    byTarget.set(target, set);
    return set;
  }
}
