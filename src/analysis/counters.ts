import type { Step, Timeline } from '../model/timeline.js';
import { ticksSince, wordsOf } from '../format/words.js';
import { CounterSampleWord as Word } from '../format/generated/words.js';
import { decodeRecords } from '../format/record-codec.js';
import { ByDevice, type DevicePlace } from './by-device.js';
import type { Analysis, Pass } from './pass.js';
import type { Observer } from './series.js';

/** One hardware counter over one kernel. A sample's value is the sum over hardware instances. */
export interface CounterSummary extends DevicePlace {
  name: string;
  unit: string;
  /** Null for samples that cover a stretch of time and not a dispatch. */
  kernel: string | null;
  samples: number;
  total: number;
  min: number;
  mean: number;
  max: number;
}

export class Counters implements Pass {
  readonly types = ['counter-samples'] as const;
  private readonly rows = new ByDevice<Omit<CounterSummary, keyof DevicePlace | 'mean'>>();

  constructor(
    private readonly timeline: Timeline,
    private readonly observe?: Observer,
  ) {}

  add({ chunk, process }: Step): void {
    const { scopes, selector } = this.timeline;
    const { words, step } = wordsOf(chunk.payload);
    decodeRecords('counter-samples', chunk.payload).forEach((sample, index) => {
      const at = index * step;
      const { identity, clock: runs } = scopes.device(process.session, words[at + Word.device]);
      const { clock, base } = runs.choose(words, at + Word.startTick, NaN);
      const placed = clock.aligned && base && sample.startTick !== 0n;
      const ns = placed ? clock.toNs(ticksSince(words, at + Word.startTick, base)) : NaN;
      if (!selector.hasTime(ns) || !selector.hasDevice(sample.device)) return;
      const [low, high] = words.subarray(at + Word.executableId);
      const key = Uint32Array.of(low, high, words[at + Word.functionOrdinal]);
      const symbol = sample.executableId ? scopes.symbolAt(process, key, 0) : undefined;
      if (symbol !== undefined && !selector.hasSymbol(symbol)) return;
      const counters = process.counters?.get(sample.counterSetId);
      for (const { name, unit, sampleValueOffset: from, sampleValueCount } of counters?.values() ??
        []) {
        const values = sample.values.slice(from, from + sampleValueCount);
        const value = Number(values.reduce((a, b) => a + b, 0n));
        const row = this.rows.row(identity, `${symbol} ${name}`, () => {
          const kernel = symbol === undefined ? null : scopes.symbols.name(symbol);
          return { name, unit: String(unit), kernel, samples: 0, total: 0, min: value, max: value };
        });
        this.observe?.(identity, name, row.unit, ns, value);
        row.samples++;
        row.total += value;
        row.min = Math.min(row.min, value);
        row.max = Math.max(row.max, value);
      }
    });
  }

  merge(later: this): void {
    this.rows.merge(later.rows, (row, theirs) => {
      row.samples += theirs.samples;
      row.total += theirs.total;
      row.min = Math.min(row.min, theirs.min);
      row.max = Math.max(row.max, theirs.max);
    });
  }

  finish({ summary }: Analysis): void {
    summary.counters = this.rows.map((row, place) => ({
      ...place,
      ...row,
      mean: row.total / row.samples,
    }));
  }
}
