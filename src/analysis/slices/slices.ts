// A capture read in slices. Every reading follows all of its names and ranges. Each worker also decodes
// its own slices and runs the passes over them, and one more reading merges their subtotals in order.
import type { CaptureSource } from '../../model/chunk.js';
import type { StepRange } from '../../model/ranges.js';
import { MAX_UNNAMED, type Scopes, type SessionDevice } from '../../model/scopes.js';
import { Timeline, type DecodedChunk } from '../../model/timeline.js';
import { Passes } from '../passes.js';
import { rangeRule, type RangeRule } from '../steps/step-rule.js';
import type { SummaryOptions } from '../summary.js';
import { IdReporter, Renumbering, type NewIds } from './renumbering.js';
import { endedSlices, Slicer, type Slicing } from './slicer.js';

/** All that a worker must be told. */
export interface SliceJob extends Slicing {
  turn: number;
  options: Omit<SummaryOptions, 'onProgress'>;
  /** Only where ranges are the steps. */
  rule: Omit<RangeRule, 'isStep'> | undefined;
}

/** What a worker gives for each of its slices, and once more at the end. */
export interface SliceResult {
  /** It differs from the merger's if the two have not seen the same chunks and the same damage. */
  position: string;
  ids: NewIds;
  subtotals: unknown[];
  /** Only the last result has these. They cover all of the worker's slices. */
  dispatchTimings: Float64Array | undefined;
}

/**
 * Resolves with a clone of a worker's next result, or with nothing if it has given up. Asking for
 * it lets the worker overwrite what the one before has views of.
 */
export type NextResult = () => Promise<SliceResult | undefined>;

const positionOf = ({ counted }: Slicer, { ledger }: Timeline): string =>
  `${counted} ${ledger.damageCount}`;

/** A clock without host times counts from the first tick seen, and one in several runs prefers the last used. */
const remembersTicks = ({ clock }: SessionDevice): boolean =>
  !clock.unbroken || (clock.hasRate && !clock.aligned);

/** Whether an event has been decoded that might have come out otherwise after the other workers' events. */
function dependsOnOthers({ devices, queues, unnamed }: Scopes, workers: number): boolean {
  if (unnamed * workers >= MAX_UNNAMED) return true;
  // The devices are few, and nearly always settle it.
  return (
    devices.some(remembersTicks) &&
    queues.some(({ device, source }) => source !== 'host' && remembersTicks(device))
  );
}

/** One worker's results. They end early if it gives up. */
export async function* readSlices(
  source: CaptureSource,
  job: SliceJob,
): AsyncGenerator<SliceResult, undefined> {
  const { options, rule } = job;
  const timeline = await Timeline.open(
    source,
    options,
    rule && rangeRule(rule.basis, rule.name).isStep,
  );
  const passes = new Passes(timeline, options, true);
  const [slicer, reporter] = [new Slicer(job, job.turn), new IdReporter(timeline.scopes)];
  const result = (last: boolean): SliceResult => ({
    position: positionOf(slicer, timeline),
    ids: reporter.takeNew(),
    subtotals: passes.takeSubtotals(last),
    dispatchTimings: last ? timeline.dispatchTimings : undefined,
  });
  const take = (decoded: DecodedChunk): void => {
    if (slicer.owns(slicer.slice)) passes.add(decoded);
  };
  const chunks = timeline.chunks({ share: slicer, unverified: true });
  for await (const slice of endedSlices(chunks, slicer, take)) {
    if (dependsOnOthers(timeline.scopes, job.workers)) return;
    if (slicer.owns(slice)) yield result(false);
  }
  yield result(true);
}

/**
 * Fills `passes` from workers, each of which `start` sets to work. Resolves with false, and leaves the passes
 * of no use, if one gives up or disagrees with this reading, which alone verifies checksums.
 */
export async function mergeSlices(
  passes: Passes,
  timeline: Timeline,
  job: Omit<SliceJob, 'turn'>,
  start: (job: SliceJob) => NextResult,
): Promise<boolean> {
  const [slicer, steps] = [new Slicer(job), new Map<number, StepRange>()];
  const workers = Array.from({ length: job.workers }, (_, turn) => {
    const next = start({ ...job, turn });
    return { next, pending: next(), ids: new Renumbering(timeline.scopes, steps) };
  });
  const mergeNext = async (worker: (typeof workers)[number]): Promise<boolean> => {
    const result = await worker.pending;
    if (result?.position !== positionOf(slicer, timeline)) return false;
    worker.ids.learn(result.ids);
    passes.merge(result.subtotals, worker.ids);
    worker.pending = worker.next();
    result.dispatchTimings?.forEach((count, timing) => (timeline.dispatchTimings[timing] += count));
    return true;
  };
  const take = ({ chunk }: DecodedChunk): void => {
    if (chunk.type !== 'range-events') return;
    for (const step of timeline.ranges.newSteps) steps.set(step.serial, step);
  };
  for await (const slice of endedSlices(timeline.chunks({ share: slicer }), slicer, take)) {
    if (!(await mergeNext(workers[slice % workers.length]))) return false;
    passes.catchUp();
  }
  for (const worker of workers) if (!(await mergeNext(worker))) return false;
  return true;
}
