import { Histogram } from '../base/histogram.js';
import { ensure } from '../base/maps.js';
import { textKey } from '../base/text-key.js';
import { Sums } from '../base/wasm.generated.js';
import type { Analysis, Pass } from './pass.js';
import type { RangePath, Ranges } from '../model/ranges.js';
import type { DecodedChunk } from '../model/timeline.js';
import type { Scopes } from '../model/scopes.js';
import { TIMING_SOURCES, type TimingSource } from '../model/symbols.js';
import { DispatchEventWord, HostExecutionEventWord } from '../format/generated/words.js';
import { addByPath } from './wasm.generated.js';

/** All ranges of one name, and the kernels of one source that were submitted inside them. */
export interface RangeSummary {
  name: string;
  /** Null if the ranges hold no kernel. */
  source: TimingSource | null;
  /** How many ranges there were, and how long they were open on the host. */
  count: number;
  openNs: number;
  /** Of how long each was open; null if none ended. */
  p50Ns: number | null;
  p99Ns: number | null;
  maxNs: number | null;
  /** Nested ranges included. */
  kernels: number;
  totalNs: number;
  /** Of the kernels whose innermost range this is. */
  selfNs: number;
}

/** For each timing source, a count of kernels and then their time. */
type SourceSums = number[];
const noSums = (): SourceSums => Array<number>(2 * TIMING_SOURCES.length).fill(0);

function addSums(to: SourceSums, from: SourceSums): void {
  from.forEach((value, i) => (to[i] += value));
}

/** The paths of one name. */
interface Row extends Pick<RangeSummary, 'name' | 'count' | 'openNs'> {
  paths: RangePath[];
  self: SourceSums;
  total: SourceSums;
  /** How many of them lie around the path that is being visited. */
  depth: number;
}

function latencies(paths: RangePath[]): Pick<RangeSummary, 'p50Ns' | 'p99Ns' | 'maxNs'> {
  const all = new Histogram();
  for (const { durations } of paths) {
    if (typeof durations === 'number') all.add(durations);
    else if (durations) all.merge(durations);
  }
  const { p50Ns, p99Ns, maxNs } = all.statistics();
  return { p50Ns, p99Ns, maxNs };
}

/** Each path in turn, with the index of its parent. */
type RangeTimesSubtotal = { name: string; parent: number | undefined; sums: SourceSums }[];

/** Kernel time by enclosing range. */
export class RangeTimes implements Pass<RangeTimesSubtotal> {
  /** A sample of the launches says nothing of how busy a range was. */
  readonly types = ['dispatch-events', 'host-execution-events'] as const;
  private readonly ranges: Ranges;
  /** By a path's index times the number of sources, plus a source. */
  private readonly sums: Sums;
  private paths: Int32Array = new Int32Array(0);

  constructor({ scopes, ranges }: { scopes: Scopes; ranges: Ranges }) {
    this.ranges = ranges;
    this.sums = Sums.make(scopes.arena);
  }

  add({ chunk, process, kernels: spans }: DecodedChunk): void {
    if (!spans || !this.ranges.anyBegun) return;
    const { arena } = this.sums;
    const { count, kernel, durationNs } = spans;
    const [word, times] =
      chunk.type === 'host-execution-events'
        ? [HostExecutionEventWord.rangeId, spans.startNs]
        : [DispatchEventWord.rangeId, spans.submitNs];
    const paths = (this.paths = arena.scratch(this.paths, count));
    this.ranges.numberAll(process, spans, word, times, paths, (range) => range?.path.index ?? -1);
    addByPath(arena, this.sums, paths, kernel, durationNs, count);
  }

  takeSubtotal(last: boolean): RangeTimesSubtotal {
    if (!last) return [];
    return this.ranges.paths.map(({ name, parent, index }) => ({
      name,
      parent: parent?.index,
      sums: this.sumsOf(index),
    }));
  }

  merge(subtotal: RangeTimesSubtotal): void {
    const paths: RangePath[] = [];
    for (const { name, parent, sums } of subtotal) {
      const path = this.ranges.pathOf(parent === undefined ? undefined : paths[parent], name);
      paths.push(path);
      TIMING_SOURCES.forEach((_, i) =>
        this.sums.addMany(path.index * TIMING_SOURCES.length + i, sums[2 * i], sums[2 * i + 1]),
      );
    }
  }

  finish({ summary }: Analysis): void {
    summary.ranges = [...this.rows()]
      .flatMap(({ name, count, openNs, paths, self, total }): RangeSummary[] => {
        const open = { count, openNs, ...latencies(paths) };
        const empty = { name, source: null, ...open, kernels: 0, totalNs: 0, selfNs: 0 };
        const timed = TIMING_SOURCES.flatMap((source, i) => {
          const [kernels, totalNs, selfNs] = [total[2 * i], total[2 * i + 1], self[2 * i + 1]];
          return kernels > 0 ? { ...empty, source, kernels, totalNs, selfNs } : [];
        });
        return timed.length > 0 || count === 0 ? timed : [empty];
      })
      .sort((a, b) => b.totalNs - a.totalNs || b.openNs - a.openNs || b.count - a.count);
  }

  /** The time of the kernels whose innermost range has this path, however they were timed. */
  selfNs({ index }: RangePath): number {
    return this.sumsOf(index).reduce((sum, value, i) => sum + (i % 2) * value, 0);
  }

  private sumsOf(path: number): SourceSums {
    const sums = [];
    for (let source = 0; source < TIMING_SOURCES.length; source++) {
      const { count, total } = this.sums.of(path * TIMING_SOURCES.length + source);
      sums.push(count, total);
    }
    return sums;
  }

  /** A range that is nested in one of its own name has its time counted once. */
  private rows(): Iterable<Row> {
    const { paths } = this.ranges;
    const byName = new Map<string, Row>();
    const rows = paths.map(({ name }) =>
      ensure(byName, textKey(name), () => ({
        name,
        count: 0,
        openNs: 0,
        paths: [] as RangePath[],
        self: noSums(),
        total: noSums(),
        depth: 0,
      })),
    );
    const within = paths.map(({ index }) => this.sumsOf(index).map(Math.round));
    paths.forEach(({ index }) => addSums(rows[index].self, within[index]));
    // A path's index is above its parent's.
    for (const { index, parent } of paths.toReversed()) {
      if (parent) addSums(within[parent.index], within[index]);
    }
    // Depth first, without recursion: a program that forgets its pops nests without end.
    const stack: (RangePath | Row)[] = paths.filter(({ parent }) => !parent);
    for (let next; (next = stack.pop());) {
      if ('depth' in next) {
        next.depth--;
        continue;
      }
      const row = rows[next.index];
      row.count += next.count;
      row.paths.push(next);
      if (row.depth++ === 0) {
        row.openNs += next.openNs;
        addSums(row.total, within[next.index]);
      }
      stack.push(row);
      for (const child of next.children?.values() ?? []) stack.push(child);
    }
    return byName.values();
  }
}
