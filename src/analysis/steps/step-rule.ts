// Decides what a step is: the ranges that the user names; those that the program calls steps; the
// outermost range that repeats most; or a pattern of launches.
import { HalprofError } from '../../base/errors.js';
import { compileGlob } from '../../base/glob.js';
import { ensure } from '../../base/maps.js';
import { textKey } from '../../base/text-key.js';
import type { CaptureSource } from '../../model/chunk.js';
import { isMarkedStep, unnumbered, type StepTest } from '../../model/range-names.js';
import type { RangePath, Ranges } from '../../model/ranges.js';
import type { Selection } from '../../model/selection.js';
import { offer } from '../pass.js';
import { Timeline, type DecodedChunk, type TimelineOptions } from '../../model/timeline.js';
import { RangeTimes } from '../range-times.js';
import { TimeOrder } from '../time-order/time-order.js';
import { LaunchSample, type LaunchPattern } from './launch-pattern.js';

/** A first look at a capture ends after this many kernels, or range events. */
const SAMPLE = 1 << 17;
const NAMES_LISTED = 8;

export interface RangeRule {
  basis: 'named' | 'marked' | 'range';
  name: string;
  isStep: StepTest;
}

export type StepRule =
  RangeRule | { basis: 'pattern'; name: string; isStep?: undefined; pattern: LaunchPattern };

/** All the ranges whose names, and whose parents' names, differ only in their numbers. */
interface Family {
  name: string;
  parent: Family | undefined;
  children: Map<string, Family>;
  count: number;
  kernelNs: number;
}

function familiesOf(paths: readonly RangePath[], times: RangeTimes): Family[] {
  const roots = new Map<string, Family>();
  const families: Family[] = [];
  const ofPath: (Family | undefined)[] = [];
  // A path's index is above its parent's. An operator's kernels count for the range around it.
  const underOperator = new Set<RangePath | undefined>();
  for (const path of paths) {
    const parent = path.parent && ofPath[path.parent.index];
    let family = parent;
    if (path.operator || underOperator.has(path.parent)) underOperator.add(path);
    else {
      const name = unnumbered(path.name);
      family = ensure(parent?.children ?? roots, textKey(name), () => {
        const made = { name, parent, children: new Map<string, Family>(), count: 0, kernelNs: 0 };
        families.push(made);
        return made;
      });
      family.count += path.count;
    }
    if (family) family.kernelNs += times.selfNs(path);
    ofPath.push(family);
  }
  for (const { parent, kernelNs } of families.toReversed()) if (parent) parent.kernelNs += kernelNs;
  return families;
}

/** Of the outermost ranges that repeat and hold a fair part of the kernel time, the most frequent. */
function repeatingRange(
  { paths, processCount }: Ranges,
  times: RangeTimes,
  incumbent?: string,
): string | undefined {
  const families = familiesOf(paths, times);
  const votes = ({ name, count }: Family): number => (name === incumbent ? 2 * count : count);
  // Two epochs hold many steps, so what comes only twice is a last resort.
  for (const repeats of [3, 2]) {
    const covered = new Set<Family | undefined>();
    const outermost = families.filter((family) => {
      const inside = covered.has(family.parent);
      if (inside || family.count >= repeats * processCount) covered.add(family);
      return !inside && covered.has(family) && family.name !== '(other ranges)';
    });
    const mostNs = families.reduce((most, { kernelNs }) => Math.max(most, kernelNs), 0);
    const [best] = outermost
      .filter(({ kernelNs }) => kernelNs >= mostNs / 10)
      .sort((a, b) => votes(b) - votes(a) || b.kernelNs - a.kernelNs);
    if (best) return best.name;
  }
  return undefined;
}

/**
 * The rule that the ranges read so far call for, if any. A live session's `incumbent` gives way only
 * to a range that is twice as frequent, or two that come by turns would replace each other for ever.
 */
export function ruleOfRanges(
  ranges: Ranges,
  times: RangeTimes,
  incumbent?: string,
): StepRule | undefined {
  if (ranges.anyMarkedStep) return rangeRule('marked', 'step');
  const name = ranges.paths.length > 0 ? repeatingRange(ranges, times, incumbent) : undefined;
  return name === undefined ? undefined : rangeRule('range', name);
}

/** The `name` of a rule that the user named is a glob. */
export function rangeRule(basis: RangeRule['basis'], name: string): RangeRule {
  if (basis === 'marked') return { basis, name, isStep: isMarkedStep };
  if (basis === 'named') return { basis, name, isStep: compileGlob(name) };
  return { basis, name, isStep: (other) => other === name || unnumbered(other) === name };
}

/** Throws unless a range's name matches, since no steps would pass for no slow steps. */
function checkNamedSteps({ paths }: Ranges, { name, isStep }: StepRule): void {
  if (paths.some((path) => isStep?.(path.name, 0))) return;
  const names = [...new Set(paths.map((path) => unnumbered(path.name).slice(0, 80)))];
  const more = names.length > NAMES_LISTED ? ` and ${names.length - NAMES_LISTED} more` : '';
  const known =
    names.length > 0 ? `${names.slice(0, NAMES_LISTED).join(', ')}${more}` : 'no ranges';
  throw new HalprofError(
    'NOT_FOUND',
    `no range matches the step '${name}': the capture has ${known}`,
  );
}

/** Chooses a rule from the start of a capture, whatever times, kernels and ranges are selected. */
export async function guessStepRule(
  source: CaptureSource,
  { step, session, pid, rank }: Selection,
): Promise<StepRule | undefined> {
  if (typeof step === 'string') return rangeRule('named', step);
  const timeline = await Timeline.open(source, { session, pid, rank });
  const launches = new LaunchSample(timeline.scopes);
  const times = new RangeTimes(timeline);
  const order = new TimeOrder(timeline, [launches]);
  let [kernels, rangeEvents] = [0, 0];
  for await (const decoded of timeline.chunks()) {
    const { type, payload } = decoded.chunk;
    // A flush has its calls after its dispatches, and a pattern needs both.
    if (
      (decoded.kernels && kernels >= SAMPLE) ||
      (type === 'range-events' && rangeEvents >= SAMPLE)
    )
      break;
    kernels += decoded.kernels?.count ?? 0;
    if (type === 'range-events') rangeEvents += payload.count;
    offer([times, order], decoded);
  }
  const rule = ruleOfRanges(timeline.ranges, times);
  if (rule) return rule;
  order.drain();
  const pattern = launches.pattern();
  return pattern && { basis: 'pattern', name: pattern.name, pattern };
}

/** Passes over one timeline, which include one over its ranges. */
export interface Reading {
  rangeTimes: RangeTimes;
  add(decoded: DecodedChunk): void;
}

/** Reads a timeline into passes. It may give up, and then resolves with false. */
export type Feed<T> = (
  reading: T,
  timeline: Timeline,
  rule: StepRule | undefined,
) => Promise<boolean>;

async function feedAll(reading: Reading, timeline: Timeline): Promise<boolean> {
  for await (const decoded of timeline.chunks()) reading.add(decoded);
  return true;
}

/**
 * Runs a capture through what `open` makes, by the first of `feeds` that does not give up. The rule is
 * guessed from the capture's start, so in the rare case that the rest calls for another, it is read again.
 * `open` is called for each reading.
 */
export async function readWithStepRule<T extends Reading>(
  source: CaptureSource,
  options: TimelineOptions,
  open: (timeline: Timeline, rule: StepRule | undefined) => T,
  guessed = guessStepRule(source, options),
  feeds: readonly Feed<T>[] = [feedAll],
): Promise<T> {
  let [feed, reached] = [0, 0];
  const onProgress = (fraction: number): void => {
    if (fraction >= reached) options.onProgress?.((reached = fraction));
  };
  const read = async (rule: StepRule | undefined): Promise<[T, Timeline]> => {
    for (; ; feed++) {
      const timeline = await Timeline.open(source, { ...options, onProgress }, rule?.isStep);
      const reading = open(timeline, rule);
      if (await feeds[feed](reading, timeline, rule)) return [reading, timeline];
    }
  };
  const guess = await guessed;
  const [reading, { ranges, selector }] = await read(guess);
  if (guess?.basis === 'named') checkNamedSteps(ranges, guess);
  // A selection hides how often ranges repeat.
  if (guess?.basis === 'named' || (selector.narrow && !ranges.anyMarkedStep)) return reading;
  const rule = ruleOfRanges(ranges, reading.rangeTimes);
  if (!rule || (rule.basis === guess?.basis && rule.name === guess.name)) return reading;
  return (await read(rule))[0];
}
