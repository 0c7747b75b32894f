import type { RangePath, Ranges } from '../model/ranges.js';
import type { Process } from '../model/scopes.js';
import { Timing, type Spans } from '../model/spans.js';
import { TIMING_SOURCES, type TimingSource } from '../model/symbols.js';
import { DispatchEventWord, HostExecutionEventWord } from '../format/generated/words.js';

/** All ranges of one name, and the kernels of one source that were submitted inside them. */
export interface RangeSummary {
  name: string;
  /** Null if the ranges hold no kernel. */
  source: TimingSource | null;
  /** How many ranges there were, and how long they were open on the host. */
  count: number;
  openNs: number;
  /** Nested ranges included. */
  kernels: number;
  totalNs: number;
  /** Of the kernels whose innermost range this is. */
  selfNs: number;
}

type Times = Pick<RangeSummary, 'kernels' | 'totalNs' | 'selfNs'>;

function namesAround(path: RangePath | undefined): Set<string> {
  const names = new Set<string>();
  for (; path; path = path.parent) names.add(path.name);
  return names;
}

/** Kernel time by enclosing range. */
export class RangeTimes {
  /** A count and a total for each source, by path. */
  private readonly sums: (Float64Array | undefined)[] = [];

  constructor(private readonly ranges: Ranges) {}

  add(spans: Spans, process: Process, onHost: boolean): void {
    const { words, record, timing, kernel, durationNs, startNs, submitNs } = spans;
    const word: number = onHost ? HostExecutionEventWord.rangeId : DispatchEventWord.rangeId;
    let [low, high] = [0, 0];
    let sums: Float64Array | undefined;
    for (let i = 0; i < spans.count; i++) {
      const at = record[i] + word;
      if (words[at] !== low || words[at + 1] !== high || this.ranges.anyMoved) {
        [low, high] = [words[at], words[at + 1]];
        const path = this.ranges.at(process, words, at, (onHost ? startNs : submitNs)[i]);
        sums = path && (this.sums[path.index] ??= new Float64Array(2 * TIMING_SOURCES.length));
      }
      if (!sums || timing[i] > +Timing.DurationOnly) continue;
      const source = kernel[i] % TIMING_SOURCES.length;
      sums[2 * source]++;
      sums[2 * source + 1] += durationNs[i];
    }
  }

  /** A range that is nested in one of its own name has its time counted once. */
  ranked(): RangeSummary[] {
    const byName = new Map<
      string,
      { count: number; openNs: number; times: Map<TimingSource, Times> }
    >();
    for (const path of this.ranges.paths) {
      const row = byName.get(path.name) ?? {
        count: 0,
        openNs: 0,
        times: new Map<TimingSource, Times>(),
      };
      byName.set(path.name, row);
      const outer = namesAround(path.parent);
      row.count += path.count;
      if (!outer.has(path.name)) row.openNs += path.openNs;
      TIMING_SOURCES.forEach((source, index) => {
        const [kernels, ns] = this.sums[path.index]?.subarray(2 * index) ?? [0, 0];
        if (kernels === 0) return;
        for (const name of outer.add(path.name)) {
          const times = byName.get(name)?.times;
          const sum = times?.get(source) ?? { kernels: 0, totalNs: 0, selfNs: 0 };
          sum.kernels += kernels;
          sum.totalNs += Math.round(ns);
          if (name === path.name) sum.selfNs += Math.round(ns);
          times?.set(source, sum);
        }
      });
    }
    return [...byName]
      .flatMap(([name, { count, openNs, times }]): RangeSummary[] => {
        const empty = { name, source: null, count, openNs, kernels: 0, totalNs: 0, selfNs: 0 };
        if (times.size === 0) return count > 0 ? [empty] : [];
        return [...times].map(([source, sum]) => ({ ...empty, source, ...sum }));
      })
      .sort((a, b) => b.totalNs - a.totalNs || b.openNs - a.openNs);
  }
}
