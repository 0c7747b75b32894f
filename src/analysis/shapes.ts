// Each kernel's time: in all, by launch shape and by build.
import { KeyCache, type Key } from '../base/key-cache.js';
import { groupBy } from '../base/maps.js';
import { textKey } from '../base/text-key.js';
import type { Build } from '../model/builds.js';
import {
  launchWordsOf,
  shapeColumns,
  shapeKey,
  shapeOf,
  type Shape,
} from '../model/launch-shapes.js';
import type { Scopes } from '../model/scopes.js';
import { kernelOf, type Kernel } from '../model/symbols.js';
import type { DecodedChunk } from '../model/timeline.js';
import {
  Breakdown,
  byTime,
  FOLDED,
  statisticsOf,
  sumOf,
  type KeyedLaunches,
  type LaunchStatistics,
} from './breakdown.js';
import type { KernelResources } from './counters/resources.js';
import { KERNEL_TYPES, Kernels, type KernelSummary } from './kernels.js';
import { summaries, type Analysis, type Pass } from './pass.js';
import type { Renumbering } from './slices/renumbering.js';

/** Of one kernel's shapes, and of its builds. */
const MAX_ROWS = 256;

interface PartStatistics extends LaunchStatistics {
  /** Marks the one row that stands for all those too small to be listed. What would name it is null. */
  others?: true;
}

export interface ShapeSummary extends Shape, PartStatistics {}

export interface BuildSummary extends Build, PartStatistics {
  /** Only where the kernel has several builds. */
  shapes?: ShapeSummary[];
}

/** Both lists are by `totalNs`, descending, and add up to the kernel's `count` and `totalNs`. */
export interface DetailedKernel extends KernelSummary {
  shapes: ShapeSummary[];
  builds: BuildSummary[];
  /** Only where the capture has its registers. */
  resources?: KernelResources;
}

interface Listed {
  rows: KeyedLaunches[];
  part: PartStatistics;
}

/** Groups `rows` by `keyOf`, which is null for a folded one. The parts add up to `totalNs`. */
function partsOf(
  rows: KeyedLaunches[],
  totalNs: number,
  keyOf: (row: KeyedLaunches) => string | number | null,
): Listed[] {
  const groups = groupBy(rows, keyOf);
  const folded = groups.get(null) ?? [];
  groups.delete(null);
  const listed = [...groups.values()].map((own) => ({ rows: own, sum: sumOf(own) }));
  listed.sort((a, b) => byTime(a.sum, b.sum));
  const others = folded.concat(listed.splice(MAX_ROWS).flatMap((group) => group.rows));
  if (others.length > 0) listed.push({ rows: others, sum: sumOf(others) });
  // Rounding the running total keeps each part within a nanosecond, and their sum exact.
  let [exactNs, givenNs] = [0, 0];
  const parts = listed.map(({ rows: own, sum }, i): Listed => {
    exactNs += sum.durations.sum;
    const untilNs = i === listed.length - 1 ? totalNs : Math.min(totalNs, Math.round(exactNs));
    const part = { ...statisticsOf(sum), totalNs: untilNs - givenNs };
    givenNs = untilNs;
    return { rows: own, part: own === others ? { ...part, others: true } : part };
  });
  return parts.sort((a, b) => b.part.totalNs - a.part.totalNs);
}

const withoutShape = ([kernel, build]: Key): Key => [kernel, build, FOLDED, 0, 0, 0, 0, 0];
const isFolded = ({ key }: KeyedLaunches): boolean => key[2] === FOLDED && key[3] === 0;

const shapesOf = (all: KeyedLaunches[], totalNs: number): ShapeSummary[] =>
  partsOf(all, totalNs, (row) => (isFolded(row) ? null : shapeKey(shapeOf(row.key)))).map(
    ({ rows, part }) => ({
      ...(part.others ? { grid: null, workgroup: null } : shapeOf(rows[0].key)),
      ...part,
    }),
  );

interface ShapesSubtotal {
  times: KeyedLaunches[];
  invalid: Kernels['rows'];
}

export class Shapes implements Pass<ShapesSubtotal> {
  readonly types = KERNEL_TYPES;
  private readonly times: Breakdown;
  private readonly builds: KeyCache;
  private buildChanges = 0;
  /** Takes only invalid launches until `finish`, so that no duration goes into two histograms. */
  private readonly kernels: Kernels;

  constructor(private readonly scopes: Scopes) {
    this.times = new Breakdown(scopes.arena, withoutShape, true);
    this.builds = new KeyCache(scopes.arena);
    this.kernels = new Kernels(scopes);
  }

  add({ chunk, process, kernels: spans }: DecodedChunk): void {
    if (!spans) return;
    const { builds } = this.scopes;
    if (builds.changes !== this.buildChanges) this.builds.clear();
    this.buildChanges = builds.changes;
    const { executable } = launchWordsOf(chunk);
    const ids = [spans.column(executable), spans.column(executable + 1)];
    const build = this.builds.lookUp(process.index, ids, spans.count, (low, high) =>
      builds.of(process, low, high),
    );
    const rows = this.times.rowsOf(spans, shapeColumns(chunk, spans, build));
    this.times.add(spans, rows, (i) => this.kernels.addOne(spans, i));
  }

  takeSubtotal(last: boolean): ShapesSubtotal {
    return last
      ? { times: this.times.rows(), invalid: this.kernels.rows }
      : { times: [], invalid: [] };
  }

  merge({ times, invalid }: ShapesSubtotal, ids: Renumbering): void {
    this.times.merge(times, ([kernel, build, ...shape]) => [
      ids.kernels[kernel],
      ids.builds[build],
      ...shape,
    ]);
    this.kernels.merge(invalid, ids);
  }

  finish(analysis: Analysis): void {
    const { symbols } = this.scopes;
    const rows = this.times.rows();
    for (const row of rows) this.kernels.addMany(row.key[0], row);
    analysis.kernels = this.kernels.ranked();
    const nameOf = ({ source, symbol }: Kernel): string => textKey(`${source} ${symbol}`);
    const byId = groupBy(rows, ({ key }) => key[0]);
    const byName = new Map([...byId].map(([id, own]) => [nameOf(kernelOf(symbols, id)), own]));
    analysis.summary.kernels = summaries(analysis.kernels).map((kernel) => {
      const own = byName.get(nameOf(kernel)) ?? [];
      const shapes = shapesOf(own, kernel.totalNs);
      return Object.assign(kernel, { shapes, builds: this.buildsOf(own, kernel.totalNs) });
    });
  }

  private buildsOf(all: KeyedLaunches[], totalNs: number): BuildSummary[] {
    const parts = partsOf(all, totalNs, ({ key }) => key[1]);
    const unnamed = { hash: null, pid: null, executableId: null };
    return parts.map(({ rows, part }) => ({
      ...(part.others ? unnamed : this.scopes.builds.list[rows[0].key[1]]),
      ...part,
      ...(parts.length > 1 && { shapes: shapesOf(rows, part.totalNs) }),
    }));
  }
}
