// Which kernel of one capture is which of the other, and which of its launches are alike.
import { demangle } from '../../base/demangle.js';
import { groupBy } from '../../base/maps.js';
import { textKey } from '../../base/text-key.js';
import type { Kernel } from '../../model/symbols.js';
import { both, type Both } from './estimates.js';
import type { KernelLaunches, ShapeLaunches } from './launches.js';

/** What compilers append to keep a file's own functions apart, and which changes with each build. */
const BUILD_SUFFIX = /\.(?:intern|static|anon|llvm|__uniq|lto_priv)\.\w+(?:\.|$)/;
/** Shapes have taken the place of others if their shares of the launches are within this factor. */
const LIKE_SHARE = 1.5;

/** The name that all builds of a kernel have, whether or not the profiler had demangled it. */
function stemOf({ symbol }: Kernel): string {
  // In a C++ symbol, all that follows a dot is a suffix.
  if (symbol.startsWith('_Z')) return demangle(symbol.split('.', 1)[0]);
  return symbol.split(/ \[clone \.| \(\./, 1)[0].split(BUILD_SUFFIX, 1)[0];
}

export interface KernelMatches {
  pairs: Both<KernelLaunches>[];
  unmatched: Both<KernelLaunches[]>;
}

/** By symbol, and the rest by stem. Several of one stem are paired in the order they first ran. */
export function matchKernels(kernels: Both<KernelLaunches[]>): KernelMatches {
  const partners = new Map<KernelLaunches, KernelLaunches>();
  let unmatched = kernels;
  for (const nameOf of [({ symbol }: Kernel): string => symbol, stemOf]) {
    const keyOf = ({ kernel }: KernelLaunches): string =>
      textKey(`${kernel.source} ${nameOf(kernel)}`);
    const candidates = groupBy(unmatched[1].toReversed(), keyOf);
    for (const before of unmatched[0]) {
      const after = candidates.get(keyOf(before))?.pop();
      if (after) partners.set(before, after);
    }
    const taken = new Set([...partners].flat());
    unmatched = both(unmatched, (side) => side.filter((kernel) => !taken.has(kernel)));
  }
  return { pairs: [...partners], unmatched };
}

/** Shapes that are compared with each other. One side is empty if the other has no counterpart. */
export type ShapeMatch = Both<ShapeLaunches[]>;

export const sumOf = (shapes: readonly ShapeLaunches[], key: 'count' | 'totalNs'): number =>
  shapes.reduce((sum, shape) => sum + shape[key], 0);

const workgroupsOf = ({ grid }: ShapeLaunches): number =>
  grid ? grid[0] * grid[1] * grid[2] : NaN;
const meanNs = ({ totalNs, count }: ShapeLaunches): number => totalNs / count;

function alikeInShare(match: ShapeMatch, kernels: Both<KernelLaunches>): boolean {
  const [before, after] = both(
    match,
    (own, side) => sumOf(own, 'count') / kernels[side].steady.count,
  );
  return before < LIKE_SHARE * after && after < LIKE_SHARE * before;
}

/**
 * Pairs shapes one to one in order of `rank`, if both sides are the same loop: as many shapes, as
 * often each, all through the run. Shapes that follow the input are not, and would pair by chance.
 */
function inOrder(
  shapes: ShapeMatch,
  kernels: Both<KernelLaunches>,
  rank: (shape: ShapeLaunches) => number,
): ShapeMatch[] | undefined {
  const recur = shapes.every((own, side) =>
    own.every(({ first, last }) => last - first >= kernels[side].steady.count / 2),
  );
  if (!recur || shapes[0].length !== shapes[1].length) return undefined;
  const [before, after] = both(shapes, (own) => own.toSorted((a, b) => rank(a) - rank(b)));
  const matches = before.map((shape, i): ShapeMatch => [[shape], [after[i]]]);
  return matches.every((match) => alikeInShare(match, kernels)) ? matches : undefined;
}

/** A tile of twice the size halves every grid, so that a new one may equal another old one. */
function scaledTogether(matches: ShapeMatch[]): boolean {
  const factors = matches.map(([[before], [after]]) => workgroupsOf(after) / workgroupsOf(before));
  return factors[0] !== 1 && factors.every((factor) => Math.abs(factor / factors[0] - 1) < 0.001);
}

/** Equal shapes, and then those that a retuning put in place of each other. */
export function matchShapes(kernels: Both<KernelLaunches>): ShapeMatch[] {
  const all = both(kernels, ({ shapes }) => [...shapes.values()]);
  const bySize = inOrder(all, kernels, workgroupsOf);
  if (bySize && scaledTogether(bySize)) return bySize;
  const equal = [...kernels[0].shapes].flatMap(([key, before]): ShapeMatch[] => {
    const after = kernels[1].shapes.get(key);
    return after ? [[[before], [after]]] : [];
  });
  const taken = new Set(equal.flat(2));
  const rest = both(all, (own) => own.filter((shape) => !taken.has(shape)));
  if (alikeInShare(rest, kernels)) return equal.concat(inOrder(rest, kernels, meanNs) ?? [rest]);
  return equal.concat(
    rest[0].map((shape): ShapeMatch => [[shape], []]),
    rest[1].map((shape): ShapeMatch => [[], [shape]]),
  );
}
