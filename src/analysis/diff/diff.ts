// Compares two captures like with like: by shape, and by step where both have steps.
import { HalprofError, invalid } from '../../base/errors.js';
import { percent } from '../../base/units.js';
import type { CaptureSource } from '../../model/chunk.js';
import { counted } from '../../model/problems.js';
import { TIMING_SOURCES } from '../../model/symbols.js';
import type { TimelineOptions } from '../../model/timeline.js';
import { clipped } from '../findings/finding.js';
import type { Note } from '../notes.js';
import { failuresOf } from './check.js';
import { Comparison } from './comparison.js';
import { both, type Both } from './estimates.js';
import { KernelPair } from './kernel-pair.js';
import { readLaunches, type KernelLaunches, type CaptureLaunches } from './launches.js';
import { matchKernels } from './matching.js';
import type { Diff, StepsChange } from './result.js';
import { areAlike, latencyChange } from './step-changes.js';
import { readStepTimes, type StepTimes } from './step-times.js';

export type { Diff };

const CONFIDENCE = 0.95;
/** A note says so if this much of the kernel time is left out of a total. */
const NOTED_SHARE = 0.1;

export interface DiffOptions extends TimelineOptions {
  /** Asks for `check`: the slowdown, in percent, that must not be proven. */
  failAbove?: number | undefined;
}

export interface Measured extends CaptureLaunches {
  steps?: StepTimes | undefined;
}

/** Why a total is a plain sum although the captures differ in their launches. */
function whyNoSteps([before, after]: Both<Measured>): string {
  if (before.steps && after.steps) {
    return `The steps are '${before.steps.summary.name}' before and '${after.steps.summary.name}' after`;
  }
  if (!before.steps && !after.steps) return 'Neither capture has steps after warm-up';
  return `The capture from ${before.steps ? 'after' : 'before'} has no steps after warm-up`;
}

function notesOn(measured: Both<Measured>, comparisons: Comparison[], byStep: boolean): Note[] {
  const notes: Note[] = [];
  if (!byStep && comparisons.some(({ sameLaunches }) => !sameLaunches)) {
    const message =
      `${whyNoSteps(measured)}, so total time is a plain sum, and the captures differ in how often ` +
      'kernels were launched. To compare runs of different lengths, name a range with --step.';
    notes.push({ code: 'NO_COMMON_STEPS', message });
  }
  for (const { source, allNs, steadyNs, stepTimes, onlyInSteps } of comparisons) {
    const noteShare = (code: string, ns: Both<number>, what: string): void => {
      const shares = both(ns, (own, side) => own / allNs[side] || 0);
      if (Math.max(...shares) < NOTED_SHARE) return;
      const [before, after] = both(shares, (share) => percent(Math.max(0, share)));
      notes.push({
        code,
        message: `${before} of ${source} time before, and ${after} after, ${what}`,
      });
    };
    const warmUpNs = both(allNs, (ns, side) => ns - steadyNs[side]);
    noteShare('LONG_WARM_UP', warmUpNs, 'is warm-up and is not compared. --range can select it.');
    if (!stepTimes || !onlyInSteps) continue;
    noteShare(
      'OUTSIDE_STEPS',
      both(steadyNs, (ns, side) => ns - stepTimes[side].totalNs),
      "is outside the steps. The runs differ in length, so it counts only in its kernels' medians.",
    );
  }
  return notes;
}

/** For each capture, its kernels that ran in the other too, but have no duration there. */
function untimedInOther(
  measured: Both<Measured>,
  unmatched: Both<KernelLaunches[]>,
): Both<Set<KernelLaunches>> {
  return both(unmatched, (own, side) => {
    const { pairs } = matchKernels([own, measured[1 - side].untimed ?? []]);
    return new Set(pairs.map(([timed]) => timed));
  });
}

function untimedNote(kernels: Set<KernelLaunches>, where: string): Note[] {
  if (kernels.size === 0) return [];
  const [{ kernel }] = kernels;
  const others = kernels.size > 1 ? ` and ${counted(kernels.size - 1, 'other kernel')}` : '';
  const message =
    `In the capture from ${where}, ${clipped(kernel.name)}${others} ran with no valid duration. ` +
    "Such a kernel is not compared, and that capture's total lacks its time.";
  return [{ code: 'UNTIMED_KERNELS', message }];
}

function stepsChange(
  steps: Both<StepTimes>,
  pairs: KernelPair[],
  confidence: number,
  checked: boolean,
): StepsChange {
  const [before, after] = both(steps, ({ summary: { name, basis, count, warmUp }, wall }) => {
    return { name, basis, count, warmUp, compared: wall.count };
  });
  const whole = steps.every((side) => side.whole);
  const latency = whole ? { ...latencyChange(steps, pairs, confidence), checked } : null;
  return { before, after, latency };
}

export function compare(
  measured: Both<Measured>,
  { failAbove, name }: Pick<DiffOptions, 'failAbove' | 'name'>,
): Diff {
  const matches = matchKernels(both(measured, ({ kernels }) => kernels));
  const pairs = matches.pairs.map((kernels) => new KernelPair(kernels));
  const [first, second] = both(measured, ({ steps }) => steps);
  const steps: Both<StepTimes> | undefined =
    first && second && areAlike([first, second], pairs) ? [first, second] : undefined;
  const comparisons = TIMING_SOURCES.map((source) => {
    const own = pairs.filter(({ kernels }) => kernels[0].kernel.source === source);
    const unmatched = both(matches.unmatched, (all) =>
      all.filter((k) => k.kernel.source === source),
    );
    return new Comparison(source, own, unmatched, steps);
  });
  // Bonferroni: with a hundred intervals at 95% each, a false alarm would be all but certain.
  const intervals = comparisons.reduce((sum, { checkedCount }) => sum + checkedCount, 0);
  const each = 1 - (1 - CONFIDENCE) / Math.max(1, intervals);
  const timeOf = ({ kernels }: KernelPair, side: 0 | 1): number =>
    Math.round(kernels[side].steady.totalNs) / (steps?.[side].wall.count ?? 1);
  const moved = (pair: KernelPair): number => Math.abs(timeOf(pair, 1) - timeOf(pair, 0));
  const inOtherToo = untimedInOther(measured, matches.unmatched);
  const onlyIn = (side: 0 | 1): Diff['added'] =>
    comparisons
      .flatMap((own) =>
        own.unmatched[side]
          .filter((k) => !inOtherToo[side].has(k))
          .map((k) => ({ ...k.kernel, ...own.figures(k, side) })),
      )
      .sort((a, b) => b.totalNs - a.totalNs);
  const [before, after] = both(measured, ({ problems }) => {
    return { complete: problems.length === 0, problems };
  });
  const diff = {
    before,
    after,
    confidence: CONFIDENCE,
    notes: [
      ...untimedNote(inOtherToo[1], 'before'),
      ...untimedNote(inOtherToo[0], 'after'),
      ...notesOn(measured, comparisons, steps !== undefined),
    ],
    steps: steps ? stepsChange(steps, pairs, each, name === undefined) : null,
    totals: comparisons.flatMap((own) => (own.hasTotal ? own.total(each) : [])),
    kernels: comparisons
      .flatMap((own) => own.pairs.map((pair) => ({ own, pair })))
      .sort((a, b) => moved(b.pair) - moved(a.pair) || timeOf(b.pair, 1) - timeOf(a.pair, 1))
      .map(({ own, pair }) => own.kernelChange(pair, each)),
    added: onlyIn(1),
    vanished: onlyIn(0),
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
  // Each capture is read twice: warm-up is known only once its steps have been.
  const quarter = (done: number): TimelineOptions => ({
    ...selection,
    onProgress: (fraction) => onProgress?.((done + fraction) / 4),
  });
  const stepsIn = (source: CaptureSource, done: number): Promise<StepTimes | undefined> =>
    readStepTimes(source, quarter(done)).catch((error: unknown) => {
      if (!(error instanceof HalprofError) || error.code !== 'NOT_FOUND') throw error;
      throw new HalprofError(error.code, `${source.files.join(', ')}: ${error.message}`);
    });
  const steps = [await stepsIn(before, 0), await stepsIn(after, 1)];
  const warmsUp = steps.every(Boolean) && steps.some((own) => own?.summary.warmUp);
  const measure = async (source: CaptureSource, side: 0 | 1): Promise<Measured> => ({
    ...(await readLaunches(
      source,
      quarter(2 + side),
      warmsUp ? steps[side]?.warmUntilNs : undefined,
    )),
    steps: steps[side],
  });
  const measured: Both<Measured> = [await measure(before, 0), await measure(after, 1)];
  if (!measured[0].timingDisturbed !== !measured[1].timingDisturbed) {
    const { files } = measured[0].timingDisturbed ? before : after;
    throw invalid(
      `the kernels of ${files.join(', ')} ran one at a time, to be counted or traced, and the ` +
        "other capture's did not: record both in the same way",
    );
  }
  return compare(measured, { failAbove, name: selection.name });
}
