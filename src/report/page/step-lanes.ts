// Reads what happened during a few steps, in memory that does not grow with their events.
import { ensure } from '../../base/maps.js';
import { textKey } from '../../base/text-key.js';
import { ApiCallWord, RangeEventWord } from '../../format/generated/words.js';
import { nsSince, wordsOf } from '../../format/words.js';
import { callEvents } from '../../model/call-events.js';
import type { Process } from '../../model/scopes.js';
import { timedEvents, type TimedEvent } from '../../model/timed-events.js';
import type { DecodedChunk, Timeline } from '../../model/timeline.js';
import { WholeRanges, type WholeRange } from '../../model/whole-ranges.js';

/** A lane with more events than this is drawn as this many columns. */
const COLUMNS = 500;
/** Of one step, and of one lane. Further lanes are left out, and further names go together. */
const [MAX_LANES, MAX_NAMES] = [256, 4096];
const OTHERS = '(others)';

export interface StepWindow {
  name: string;
  /** Its index is the same in every reading of a capture. */
  process: Pick<Process, 'index'>;
  startNs: number;
  endNs: number;
}

/** The events of one name in a lane. */
export interface NameTotals {
  name: string;
  count: number;
  totalNs: number;
}

/** Times count from the start of the step. */
export interface Bar {
  tally: NameTotals;
  startNs: number;
  durationNs: number;
}

export const LANE_KINDS = ['ranges', 'calls', 'device'] as const;

/** One row of a step's timeline. */
export class StepLane {
  readonly tallies = new Map<string, NameTotals>();
  count = 0;
  totalNs = 0;
  private readonly exact: Bar[] = [];
  /** For each column: the time that events took of it, and the event that took most. */
  private readonly busyNs = new Float64Array(COLUMNS);
  private readonly mostNs = new Float64Array(COLUMNS);
  private readonly owners: (NameTotals | undefined)[] = [];
  private readonly columnNs: number;

  constructor(
    readonly kind: (typeof LANE_KINDS)[number],
    readonly label: string,
    stepNs: number,
  ) {
    this.columnNs = stepNs / COLUMNS;
  }

  get isExact(): boolean {
    return this.count <= COLUMNS;
  }

  add(given: string, startNs: number, endNs: number): void {
    const { tallies, columnNs } = this;
    const name = tallies.size < MAX_NAMES || tallies.has(textKey(given)) ? given : OTHERS;
    const tally = ensure(tallies, textKey(name), () => ({ name, count: 0, totalNs: 0 }));
    for (const sums of [tally, this]) {
      sums.count++;
      sums.totalNs += endNs - startNs;
    }
    if (this.isExact) this.exact.push({ tally, startNs, durationNs: endNs - startNs });
    for (let i = Math.floor(startNs / columnNs); i < COLUMNS && i * columnNs < endNs; i++) {
      const ns = Math.min(endNs, (i + 1) * columnNs) - Math.max(startNs, i * columnNs);
      this.busyNs[i] += ns;
      if (ns > this.mostNs[i]) [this.mostNs[i], this.owners[i]] = [ns, tally];
    }
  }

  /** Each event, or else a mark for each column that is as wide as the column was busy. */
  marks(): Bar[] {
    if (this.isExact) return this.exact;
    const { columnNs } = this;
    const marks: Bar[] = [];
    this.owners.forEach((tally, i) => {
      if (!tally) return;
      const [startNs, durationNs] = [i * columnNs, Math.min(this.busyNs[i], columnNs)];
      const last = marks.at(-1);
      const touches = last && startNs - last.startNs - last.durationNs < columnNs / 100;
      if (touches && last.tally === tally) last.durationNs = startNs + durationNs - last.startNs;
      else marks.push({ tally, startNs, durationNs });
    });
    return marks;
  }
}

/** The first and last times in a chunk, which are far cheaper to find than its events. */
function timesOf({ chunk, process, spans }: DecodedChunk): [number, number] {
  let [fromNs, toNs] = [Infinity, -Infinity];
  const cover = (startNs: number, endNs: number): void => {
    if (startNs < fromNs) fromNs = startNs;
    if (endNs > toNs) toNs = endNs;
  };
  for (let i = 0; spans && i < spans.count; i++) cover(spans.startNs[i], spans.endNs[i]);
  if (chunk.type === 'api-calls' || chunk.type === 'range-events') {
    const isCall = chunk.type === 'api-calls';
    const first: number = isCall ? ApiCallWord.startNs : RangeEventWord.hostTimeNs;
    const last: number = isCall ? ApiCallWord.endNs : RangeEventWord.hostTimeNs;
    const { words, step, end } = wordsOf(chunk.payload);
    const { origin } = process.session;
    for (let at = 0; at < end; at += step)
      cover(nsSince(words, at + first, origin), nsSince(words, at + last, origin));
  }
  return [fromNs, toNs];
}

function deviceLabel({ queue, stream, source, type }: TimedEvent): string {
  const device = queue.device.number === null ? 'Host' : `Device ${queue.device.number}`;
  if (source !== 'dispatch') return `${device}, ${source} timing`;
  if (stream !== null) return `${device}, stream ${stream}`;
  return type === 'dispatch' ? `${device}, queue ${queue.number ?? 0}` : `${device}, copies`;
}

/** For each window, the lanes of all that its process did during it. */
export async function readLanes(timeline: Timeline, windows: StepWindow[]): Promise<StepLane[][]> {
  const lanes = windows.map(() => new Map<string, StepLane>());
  const add = (
    process: Process,
    [kind, label]: [StepLane['kind'], string],
    { name, ...times }: { name: string; startNs: bigint | null; endNs: bigint | null },
  ): void => {
    if (times.startNs === null) return;
    const { originNs } = process.session;
    const fromNs = Number(times.startNs - originNs);
    const toNs = times.endNs === null ? Infinity : Number(times.endNs - originNs);
    windows.forEach(({ name: stepName, startNs, endNs, process: { index } }, i) => {
      if (index !== process.index || toNs <= startNs || fromNs >= endNs) return;
      // The step's own range, and those around it, would only fill a lane.
      if (kind === 'ranges' && (fromNs < startNs || name === stepName)) return;
      if (lanes[i].size === MAX_LANES && !lanes[i].has(label)) return;
      const lane = ensure(lanes[i], label, () => new StepLane(kind, label, endNs - startNs));
      lane.add(name, Math.max(fromNs, startNs) - startNs, Math.min(toNs, endNs) - startNs);
    });
  };
  const ranges = new WholeRanges(timeline);
  const addRanges = (whole: WholeRange[]): void => {
    for (const range of whole) {
      const label = `Thread ${range.threadId}, ranges ${'›'.repeat(Math.min(range.depth, 8))}`;
      if (range.type === 'range' && range.depth <= 2) add(range.process, ['ranges', label], range);
    }
  };
  for await (const decoded of timeline.chunks()) {
    const { process } = decoded;
    const own = windows.filter((window) => window.process.index === process.index);
    const [fromNs, toNs] = own.length > 0 ? timesOf(decoded) : [0, 0];
    if (!own.some(({ startNs, endNs }) => toNs >= startNs && fromNs <= endNs)) continue;
    for (const event of timedEvents(timeline, decoded))
      add(process, ['device', deviceLabel(event)], event);
    for (const call of callEvents(timeline, decoded))
      if (call.endNs !== null) add(process, ['calls', `Thread ${call.threadId}, calls`], call);
    addRanges(ranges.add(decoded));
  }
  addRanges(ranges.unfinished());
  return lanes.map((byLabel) => [...byLabel.values()]);
}
