// What `diff --json` prints, and how it is worked out. schemas/diff.json states the same shape.
import type { CaptureSource } from '../../model/chunk.js';
import { TIMING_SOURCES, type Kernel, type TimingSource } from '../../model/symbols.js';
import type { TimelineOptions } from '../../model/timeline.js';
import { textKey } from '../../base/text-key.js';
import { invalid } from '../../base/errors.js';
import { isUnknownCompleteness, type Problem } from '../../model/problems.js';
import { measure, type Measured } from './durations.js';
import { changeOf, mediansOf, totalOf, type Change, type Estimate } from './estimates.js';

const CONFIDENCE = 0.95;
/** A kernel with less of the total than this, both before and after, cannot fail the check. */
const CHECKED_SHARE = 0.01;

export interface DiffOptions extends TimelineOptions {
  /** Asks for `check`: the slowdown, in percent, that must not be proven. */
  failAbove?: number | undefined;
}

export interface KernelFigures {
  count: number;
  totalNs: number;
  p50Ns: number;
  /** Of the total time of its source, from 0 to 1. */
  share: number;
}

/** The change is that of the median. */
export interface KernelChange extends Kernel, Change {
  before: KernelFigures;
  after: KernelFigures;
  /** It has at least 1% of the total time, before or after. */
  checked: boolean;
}

/** Of all kernels of one source, new and vanished ones too. */
export interface TotalChange extends Change {
  source: TimingSource;
  beforeNs: number;
  afterNs: number;
}

export interface Diff {
  before: { complete: boolean; problems: Problem[] };
  after: { complete: boolean; problems: Problem[] };
  /** The intervals of the totals and of the checked kernels all hold together with this chance. */
  confidence: number;
  totals: TotalChange[];
  /** By the size of the change in their total time. */
  kernels: KernelChange[];
  added: (Kernel & KernelFigures)[];
  vanished: (Kernel & KernelFigures)[];
  check: { failAbove: number; passed: boolean; failures: string[] } | null;
}

interface Side {
  kernels: Map<string, { kernel: Kernel; figures: KernelFigures; median: Estimate }>;
  totals: Map<TimingSource, Estimate>;
}

function sideOf({ kernels }: Measured): Side {
  const side: Side = { kernels: new Map(), totals: new Map() };
  for (const source of TIMING_SOURCES) {
    const own = kernels.filter((kernel) => kernel.source === source);
    if (own.length === 0) continue;
    const series = own.map(({ durations }) => durations);
    const [total, medians] = [totalOf(series), mediansOf(series)];
    side.totals.set(source, total);
    for (const [index, { durations, ...kernel }] of own.entries()) {
      const median = medians[index];
      const figures = {
        count: durations.count,
        totalNs: Math.round(durations.totalNs),
        p50Ns: Math.round(median.value),
        share: durations.totalNs / total.value || 0,
      };
      side.kernels.set(textKey(`${source} ${kernel.symbol}`), { kernel, figures, median });
    }
  }
  return side;
}

const onlyIn = (side: Side, other: Side): Diff['added'] =>
  [...side.kernels]
    .flatMap(([key, { kernel, figures }]) =>
      other.kernels.has(key) ? [] : { ...kernel, ...figures },
    )
    .sort((a, b) => b.totalNs - a.totalNs);

function failuresOf(diff: Omit<Diff, 'check'>, failAbove: number): string[] {
  const slower = (what: string, { intervalPercent }: Change): string[] =>
    intervalPercent && intervalPercent[0] > failAbove
      ? [`${what} rose by at least ${Number(intervalPercent[0].toPrecision(3))}%`]
      : [];
  return [
    ...(['before', 'after'] as const).flatMap((side) =>
      diff[side].problems.every(isUnknownCompleteness)
        ? []
        : `the capture from ${side} is incomplete`,
    ),
    ...(diff.kernels.length === 0 ? ['no kernel was timed the same way in both captures'] : []),
    ...diff.totals.flatMap((total) => slower(`total ${total.source} time`, total)),
    ...diff.kernels.flatMap((k) => (k.checked ? slower(`the median of ${k.name}`, k) : [])),
  ];
}

/** Matches kernels by symbol and source. */
export function compare(first: Measured, second: Measured, failAbove?: number): Diff {
  const [before, after] = [sideOf(first), sideOf(second)];
  const pairs = [...before.kernels].flatMap(([key, old]) => {
    const now = after.kernels.get(key);
    if (!now) return [];
    return { old, now, checked: Math.max(old.figures.share, now.figures.share) >= CHECKED_SHARE };
  });
  const totals = [...before.totals].flatMap(([source, old]) => {
    const now = after.totals.get(source);
    return now ? { source, old, now } : [];
  });
  // Bonferroni: with a hundred intervals at 95% each, a false alarm would be all but certain.
  const intervals = totals.length + pairs.filter(({ checked }) => checked).length;
  const each = 1 - (1 - CONFIDENCE) / Math.max(1, intervals);
  const moved = (k: KernelChange): number => Math.abs(k.after.totalNs - k.before.totalNs);
  const diff = {
    before: { complete: first.problems.length === 0, problems: first.problems },
    after: { complete: second.problems.length === 0, problems: second.problems },
    confidence: CONFIDENCE,
    totals: totals.map(({ source, old, now }) => ({
      source,
      beforeNs: Math.round(old.value),
      afterNs: Math.round(now.value),
      ...changeOf(old, now, each),
    })),
    kernels: pairs
      .map(({ old, now, checked }) => ({
        ...old.kernel,
        before: old.figures,
        after: now.figures,
        ...changeOf(old.median, now.median, each),
        checked,
      }))
      .sort((a, b) => moved(b) - moved(a) || b.after.totalNs - a.after.totalNs),
    added: onlyIn(after, before),
    vanished: onlyIn(before, after),
  };
  if (failAbove === undefined) return { ...diff, check: null };
  const failures = failuresOf(diff, failAbove);
  return { ...diff, check: { failAbove, passed: failures.length === 0, failures } };
}

export async function diffSources(
  before: CaptureSource,
  after: CaptureSource,
  { failAbove, onProgress, ...selection }: DiffOptions,
): Promise<Diff> {
  if (failAbove !== undefined && !(Number.isFinite(failAbove) && failAbove >= 0)) {
    throw invalid(`failAbove must be a percentage from 0 up, not ${String(failAbove)}`);
  }
  const half = (source: CaptureSource, done: number): Promise<Measured> =>
    measure(source, { ...selection, onProgress: (fraction) => onProgress?.(done + fraction / 2) });
  return compare(await half(before, 0), await half(after, 0.5), failAbove);
}
