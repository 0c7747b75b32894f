// Every step of a capture, for exports that show steps or say which one an event is in:
//
//   const steps = await readSteps(source, options);
//   const timeline = await Timeline.open(source, options, steps.isStep);
//   ... steps.indexOf(process, timeline.ranges.at(...), threadId, submitNs, startNs)
import { ensure } from '../../base/maps.js';
import type { CaptureSource } from '../../model/chunk.js';
import type { StepTest } from '../../model/range-names.js';
import type { Range } from '../../model/ranges.js';
import type { Process } from '../../model/scopes.js';
import type { Selection } from '../../model/selection.js';
import type { Timeline } from '../../model/timeline.js';
import { offer } from '../pass.js';
import { RangeTimes } from '../range-times.js';
import { TimeOrder } from '../time-order/time-order.js';
import type { StepRun } from './step-run.js';
import { ANY_THREAD, stepKey, StepLookup, type Findable } from './step-lookup.js';
import { guessStepRule, readWithStepRule, type Reading, type StepRule } from './step-rule.js';
import { Steps } from './steps.js';

/** Times count from the start of the capture. A process's `index` is the same in every reading. */
export type ListedStep = Pick<
  StepRun,
  'process' | 'name' | 'index' | 'warmUp' | 'threadId' | 'startNs' | 'endNs' | 'rangeEndNs'
>;

export class StepTable {
  /** In the order in which they were finished. */
  readonly list: ListedStep[] = [];
  private readonly lookups = new Map<number, StepLookup<Findable & { index: number }>>();

  /** `isStep` is undefined where steps are not ranges. */
  constructor(readonly isStep: StepTest | undefined) {}

  /** The index of the step that a kernel, or a call with no `submitNs`, belongs to. */
  indexOf(
    process: Process,
    range: Range | undefined,
    threadId: number,
    submitNs: number,
    startNs: number,
  ): number | null {
    const lookup = this.lookups.get(process.index);
    // A pattern's steps are cut by when kernels ran, on whichever thread.
    const step = this.isStep
      ? lookup?.find(stepKey(range), threadId, Number.isNaN(submitNs) ? startNs : submitNs)
      : lookup?.find(ANY_THREAD, 0, startNs);
    return step?.index ?? null;
  }

  add(step: StepRun): void {
    const { process, name, index, warmUp, threadId, startNs, endNs, serial, rangeEndNs } = step;
    this.list.push({
      process,
      name,
      index,
      warmUp,
      threadId,
      startNs,
      endNs,
      rangeEndNs,
    });
    const range = serial < 0 ? { threadId: 0, endNs } : { threadId, endNs: rangeEndNs };
    ensure(this.lookups, process.index, () => new StepLookup()).add({
      serial,
      startNs,
      range,
      index,
    });
  }

  sort(): void {
    for (const lookup of this.lookups.values()) lookup.sort();
  }
}

type StepReading = Reading & { table: StepTable; order: TimeOrder };

async function hasRanges(source: CaptureSource): Promise<boolean> {
  for await (const { type } of source.read({ types: new Set(['range-events']) }))
    if (type === 'range-events') return true;
  return false;
}

/** Steps keep the indices that they have in the whole capture, whatever else is selected. */
export async function readSteps(
  source: CaptureSource,
  { step, session, pid, rank }: Selection,
): Promise<StepTable> {
  const options = { step, session, pid, rank };
  const guessed = guessStepRule(source, options);
  // Only ranges can overturn the first look, so without any there is no need to read on.
  if (!(await guessed) && !(await hasRanges(source))) return new StepTable(undefined);
  const open = (timeline: Timeline, rule: StepRule | undefined): StepReading => {
    const table = new StepTable(rule?.isStep);
    const rangeTimes = new RangeTimes(timeline);
    const order = new TimeOrder(timeline, [new Steps(timeline, rule, (run) => table.add(run))]);
    const passes = rule ? [rangeTimes, order] : [rangeTimes];
    return { table, order, rangeTimes, add: (decoded) => offer(passes, decoded) };
  };
  const { table, order } = await readWithStepRule(source, options, open, guessed);
  order.drain();
  table.sort();
  return table;
}
