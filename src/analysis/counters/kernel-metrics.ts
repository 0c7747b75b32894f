// Derives metrics from all the samples of one kernel, whose launches may have had different sets.
import { metricsOf, type AvailableMetric } from '../../model/counters/derived-metrics.js';
import type { SampledSet } from '../../model/counters/samples.js';

/** The samples of one kernel that had one set. */
export interface SetTotals {
  set: Pick<SampledSet, 'indices' | 'gpu'>;
  samples: number;
  /** In the order of the set's counters. */
  totals: number[];
  /** How many of the samples have a duration, and their sum. */
  timed: number;
  totalNs: number;
}

export interface MetricValue {
  name: string;
  unit: AvailableMetric['unit'];
  /** For a kernel, of its mean launch. Null where it has none, as a hit rate without requests. */
  value: number | null;
  /** How many launches or intervals it rests on: the fewest that any of its counters has. */
  samples: number;
}

const sumOf = (parts: SetTotals[], pick: (part: SetTotals) => number): number =>
  parts.reduce((sum, part) => sum + pick(part), 0);

const having = (parts: SetTotals[], ...names: string[]): SetTotals[] =>
  parts.filter(({ set }) => names.every((name) => set.indices.has(name)));

const samplesOf = (parts: SetTotals[]): number => sumOf(parts, ({ samples }) => samples);

/** A counter's mean over the samples that have it; NaN if none does. */
export function meanOf(parts: SetTotals[], name: string): number {
  const own = having(parts, name);
  return sumOf(own, ({ set, totals }) => totals[set.indices.get(name) ?? -1]) / samplesOf(own);
}

export const meanSeconds = (parts: SetTotals[]): number =>
  sumOf(parts, ({ totalNs }) => totalNs) / sumOf(parts, ({ timed }) => timed) / 1e9;

/** With `intervals`, bytes are of all the samples together, and not of a mean one. */
export function deriveMetrics(parts: SetTotals[], intervals = false): MetricValue[] {
  const { gpu } = parts[0].set;
  if (!gpu) return [];
  return metricsOf(gpu.target).flatMap(({ name, unit, inputs, derive }) => {
    // Counters of the same launches are best. Failing that, each has the launches that counted it.
    const together = having(parts, ...inputs);
    const used = together.length > 0 ? together : parts;
    const samples = Math.min(...inputs.map((input) => samplesOf(having(used, input))));
    if (samples === 0) return [];
    const mean = derive((input) => meanOf(used, input), { ...gpu, seconds: meanSeconds(used) });
    const value = intervals && unit === 'bytes' ? mean * samplesOf(parts) : mean;
    return [{ name, unit, value: Number.isFinite(value) ? value : null, samples }];
  });
}
