// Finds the steps of a program that has no ranges, from a sample of its launches. Some launch comes
// once in each step, at an even distance from the last: that is the anchor.
import { ensure } from '../../base/maps.js';
import { median } from '../../base/median.js';
import { textKey } from '../../base/text-key.js';
import type { Process, Scopes } from '../../model/scopes.js';
import { WorkKind } from '../time-order/kinds.js';
import type { Stretch, Sweep } from '../time-order/stretch.js';
import type { Work } from '../time-order/work.js';
import type { Host } from '../wasm.generated.js';

/** Fewer even turns than this could be chance, unless they are all of one length. */
const MIN_TURNS = 5;
const MIN_EQUAL_TURNS = 3;
/** How many turns are looked at to find where one starts and what it holds. */
const TURNS_COMPARED = 31;

/** A launch of this symbol, of one shape or of any, and perhaps only as the first after a wait. */
export interface Anchor {
  symbol: string;
  shape: number | undefined;
  afterWait: boolean;
}

export interface LaunchPattern {
  name: string;
  anchor: Anchor;
  /** A turn starts this many launches after the anchor. */
  offset: number;
  /** How often a turn launches each symbol, by its `textKey`, and how long it takes. */
  usual: Map<string, number>;
  turnNs: number;
}

/** Whether the kernel's thread waited for the device after its process's previous submission. */
export function followsWait(work: Work, i: number, host: Host, previousNs: number): boolean {
  const submitNs = work.submitNs[i];
  if (!(submitNs > previousNs) || !host.hasCalls) return false;
  return host.thread(work.threadId[i]).waitedBetween(previousNs, submitNs);
}

/** One process's kernels, in order of their starts. */
class LaunchSequence {
  readonly symbol: number[] = [];
  readonly shape: number[] = [];
  readonly startNs: number[] = [];
  /** Counts up at each launch, so it is equal for the kernels of one launch of a graph. */
  readonly submission: number[] = [];
  /** How long the device had been idle before each. */
  readonly gapNs: number[] = [];
  /** How many of the launches up to each were the first after a wait. */
  readonly waits: number[] = [];
  private latestSubmitNs = -Infinity;
  private reachNs = Infinity;
  private submitNs = NaN;

  add(work: Work, i: number, host: Host): void {
    this.symbol.push(Math.floor(work.kernel[i] / 3));
    this.shape.push(work.shape[i]);
    this.startNs.push(work.startNs[i]);
    const together = work.node[i] > 0 || work.submitNs[i] === this.submitNs;
    this.submission.push((this.submission.at(-1) ?? 0) + Number(!together));
    this.submitNs = work.submitNs[i];
    this.gapNs.push(Math.max(0, work.startNs[i] - this.reachNs));
    this.waits.push(
      (this.waits.at(-1) ?? 0) + Number(followsWait(work, i, host, this.latestSubmitNs)),
    );
    if (this.submitNs > this.latestSubmitNs) this.latestSubmitNs = this.submitNs;
    this.reachNs = this.waits.length > 1 ? Math.max(this.reachNs, work.endNs[i]) : work.endNs[i];
  }

  afterWait(at: number): boolean {
    return this.waits[at] > (this.waits[at - 1] ?? 0);
  }
}

interface Candidate extends Omit<Anchor, 'symbol'> {
  symbol: number;
  /** Where it is launched, and those of them that start a turn of about the usual `length`. */
  places: number[];
  turns: number[];
  length: number;
}

function candidatesIn(launches: LaunchSequence): Candidate[] {
  const bySymbol = new Map<number, number[]>();
  launches.symbol.forEach((symbol, at) => ensure(bySymbol, symbol, () => []).push(at));
  const candidates: Candidate[] = [];
  for (const [symbol, all] of bySymbol) {
    const consider = (places: number[], shape: number | undefined, afterWait: boolean): void => {
      if (places.length <= MIN_EQUAL_TURNS) return;
      const lengths = places.slice(1).map((place, turn) => place - places[turn]);
      const length = median(lengths);
      const turns = places.filter((_, turn) => Math.abs(lengths[turn] - length) <= length / 10);
      const even =
        turns.length >= Math.max(MIN_TURNS, 0.6 * lengths.length) ||
        lengths.every((other) => other === length);
      // Layers repeat within one launch of a graph.
      const { submission } = launches;
      const launchedApart =
        2 * turns.filter((at) => submission[at] !== submission[at + length]).length > turns.length;
      if (even && length > 1 && launchedApart)
        candidates.push({ symbol, shape, afterWait, places, turns, length });
    };
    consider(all, undefined, false);
    const byShape = new Map<number, number[]>();
    for (const at of all) ensure(byShape, launches.shape[at], () => []).push(at);
    if (byShape.size > 1) byShape.forEach((places, shape) => consider(places, shape, false));
    const afterWaits = all.filter((at) => launches.afterWait(at));
    if (afterWaits.length < all.length) consider(afterWaits, undefined, true);
  }
  return candidates;
}

/**
 * Layers repeat within a token just as tokens repeat between two clean-ups. What tells them apart is
 * that a token ends with a wait. So this takes the shortest turn with a wait, or else the longest.
 */
function bestCandidates(launches: LaunchSequence): Candidate[] {
  const candidates = candidatesIn(launches);
  const covers = ({ turns, length }: Candidate): number => turns.length * length;
  const most = candidates.reduce((best, candidate) => Math.max(best, covers(candidate)), 0);
  const broad = candidates
    .filter((candidate) => covers(candidate) >= Math.max(0.6 * most, 0.3 * launches.symbol.length))
    .sort((a, b) => a.length - b.length);
  const { waits } = launches;
  const waitsInTurns = ({ turns, length }: Candidate): boolean =>
    2 * turns.filter((at) => waits[Math.min(at + length, waits.length - 1)] > waits[at]).length >
    turns.length;
  const best = broad.find(waitsInTurns) ?? broad.at(-1);
  return broad.filter(({ length }) => length === best?.length);
}

/** How far after the anchor a turn starts: after a wait if there is one, and after the longest gap. */
function offsetOf(launches: LaunchSequence, turns: number[], length: number): number {
  let best = { offset: 0, waits: false, gapNs: -1 };
  for (let offset = 0; offset < length; offset++) {
    const waits = median(turns.map((at) => Number(launches.afterWait(at + offset)))) > 0;
    const gapNs = median(turns.map((at) => launches.gapNs[at + offset] ?? 0));
    if (waits === best.waits ? gapNs > best.gapNs : waits) best = { offset, waits, gapNs };
  }
  return best.offset;
}

function patternOf(launches: LaunchSequence, { symbols }: Scopes): LaunchPattern | undefined {
  const equals = bestCandidates(launches).sort((a, b) => b.turns.length - a.turns.length);
  if (equals.length === 0) return undefined;
  const [{ length, turns: all }] = equals;
  const turns = all.filter((_, turn) => turn % Math.ceil(all.length / TURNS_COMPARED) === 0);
  const start = turns[turns.length >> 1] + offsetOf(launches, turns, length);
  // The anchor nearest before the start of a turn is least upset by a turn of another length.
  const [{ symbol, shape, afterWait, offset }] = equals
    .map((one) => ({
      ...one,
      offset: start - (one.places.findLast((at) => at <= start) ?? -Infinity),
    }))
    .sort((a, b) => a.offset - b.offset);
  const usual = new Map<string, number>();
  for (const index of launches.symbol.slice(start - offset, start - offset + length)) {
    const key = textKey(symbols.symbol(index));
    usual.set(key, (usual.get(key) ?? 0) + 1);
  }
  const { startNs } = launches;
  return {
    name: `${length} launches`,
    anchor: { symbol: symbols.symbol(symbol), shape, afterWait },
    offset,
    usual,
    turnNs: median(
      turns.map((at) => startNs[Math.min(at + length, startNs.length - 1)] - startNs[at]),
    ),
  };
}

/** Gathers launches, to find the pattern of the process that has most. */
export class LaunchSample implements Sweep {
  private readonly processes = new Map<Process, LaunchSequence>();

  constructor(private readonly scopes: Scopes) {}

  take({ held, order }: Pick<Stretch, 'held' | 'order'>): void {
    for (const i of order) {
      if (held.work.kind[i] === +WorkKind.Copy) continue;
      const { process } = this.scopes.queues[held.work.queue[i]];
      ensure(this.processes, process, () => new LaunchSequence()).add(
        held.work,
        i,
        held.host(process),
      );
    }
  }

  forget(process: Process): void {
    this.processes.delete(process);
  }

  pattern(): LaunchPattern | undefined {
    const [most] = [...this.processes.values()].sort((a, b) => b.symbol.length - a.symbol.length);
    return most && patternOf(most, this.scopes);
  }
}
