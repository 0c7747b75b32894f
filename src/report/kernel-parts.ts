// Chooses the rows that go under a kernel whose shapes or builds differ in time.
import type { LaunchStatistics } from '../analysis/breakdown.js';
import type { BuildSummary, DetailedKernel, ShapeSummary } from '../analysis/shapes.js';
import { groupBy } from '../base/maps.js';
import { shapeKey, type Shape } from '../model/launch-shapes.js';
import { integer } from '../base/units.js';

/** Medians differ if one is this many times another. */
const DIFFERENT = 1.2;
/** A part with less than this of its kernel's time, and of its launches, makes no difference. */
const MIN_SHARE = 0.02;
const MAX_PARTS = 4;

export interface KernelPart extends LaunchStatistics {
  label: string;
}

type ShapeOfBuild = ShapeSummary & { build?: BuildSummary };

export const extentText = (extent: Shape['grid']): string => extent?.join('×') ?? 'unknown';

/** Names the workgroup only if `among` differ in it. */
export function shapeText({ grid, workgroup }: Shape, among: readonly Shape[]): string {
  const sizes = new Set(among.flatMap((shape) => shape.workgroup?.join() ?? []));
  return `grid ${extentText(grid)}${sizes.size > 1 ? ` of ${extentText(workgroup)}` : ''}`;
}

export function buildText(
  { hash, pid, executableId }: BuildSummary,
  among: BuildSummary[],
): string {
  if (hash) return `build ${hash.slice(0, 8)}`;
  const elsewhere = among.some((build) => build.pid !== null && build.pid !== pid);
  return `${elsewhere ? `pid ${pid} ` : ''}executable ${executableId}`;
}

function differ(parts: readonly LaunchStatistics[], kernel: DetailedKernel): boolean {
  const medians = parts.flatMap(({ totalNs, count, p50Ns }) =>
    Math.max(totalNs / kernel.totalNs, count / kernel.count) >= MIN_SHARE ? (p50Ns ?? []) : [],
  );
  return medians.length > 1 && Math.max(...medians) > DIFFERENT * Math.min(...medians);
}

/**
 * The parts to show. Builds are told apart if one shape's time depends on the build, or if builds
 * differ in time and share no shape. Otherwise shapes are, if they differ in time.
 */
function cellsOf(kernel: DetailedKernel): ShapeOfBuild[] {
  const cells = kernel.builds.flatMap((build) =>
    (build.shapes ?? []).map((shape) => ({
      ...shape,
      others: shape.others ?? build.others,
      build,
    })),
  );
  const byShape = [...groupBy(cells, shapeKey).values()];
  const matter =
    byShape.some((alike) => differ(alike, kernel)) ||
    (byShape.length === cells.length && differ(kernel.builds, kernel));
  if (matter) return cells.sort((a, b) => b.totalNs - a.totalNs);
  return differ(kernel.shapes, kernel) ? kernel.shapes : [];
}

/** One row for the parts that are not shown. It has no percentiles, since those do not add up. */
function restOf(cells: ShapeOfBuild[]): KernelPart {
  const sum = (key: 'count' | 'totalNs'): number => cells.reduce((n, cell) => n + cell[key], 0);
  const none = { meanNs: null, stddevNs: null, p50Ns: null, p99Ns: null, minNs: null, maxNs: null };
  const label = cells.some(({ others }) => others) ? 'others' : `${integer(cells.length)} others`;
  return { ...none, count: sum('count'), totalNs: sum('totalNs'), label };
}

/** By total time, with the smallest as one last row. None if the kernel's launches are all alike. */
export function kernelParts(kernel: DetailedKernel): KernelPart[] {
  const cells = cellsOf(kernel);
  const named = cells.filter(({ others }) => !others);
  const all = named.length === cells.length && cells.length <= MAX_PARTS;
  const shown = all ? named : named.slice(0, MAX_PARTS - 1);
  const parts = shown.map(({ build, ...cell }): KernelPart => {
    const words = [
      ...(kernel.shapes.length > 1 ? [shapeText(cell, shown)] : []),
      ...(build ? [buildText(build, kernel.builds)] : []),
    ];
    return { ...cell, label: words.join(', ') };
  });
  return all ? parts : [...parts, restOf(cells.filter((cell) => !shown.includes(cell)))];
}
