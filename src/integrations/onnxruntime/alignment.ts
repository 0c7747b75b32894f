// Places ONNX Runtime's times on the host clock. Its profile counts from an origin that it does not
// state, but each run lies between two host readings, and every such pair narrows the origin down.
import type { ProfileEvent } from './profile-file.js';

/** The host clock just before a call, and just after it. */
export interface HostBracket {
  beforeNs: bigint;
  afterNs: bigint;
}

export interface InferenceRun extends HostBracket {
  failed: boolean;
  /** The id of the run's range, or 0 if no session recorded the run. */
  range: number;
}

type Span = Pick<ProfileEvent, 'ts' | 'dur'>;

/** A start and a duration are each cut to whole microseconds. */
const ROUNDING_NS = 1000n;

const nsOf = (microseconds: number): bigint => BigInt(microseconds) * 1000n;

/** The host times between which the profile's origin lies. */
export class Origin {
  #earliestNs: bigint;
  #latestNs: bigint;

  constructor(bracket: HostBracket, { ts, dur }: Span) {
    this.#earliestNs = bracket.beforeNs - nsOf(ts) - ROUNDING_NS;
    this.#latestNs = bracket.afterNs - nsOf(ts + dur);
  }

  /** How far a time from `hostNs` may be from the truth. */
  get uncertaintyNs(): number {
    return Math.abs(Number(this.#latestNs - this.#earliestNs)) / 2 + 2 * Number(ROUNDING_NS);
  }

  hostNs(microseconds: number): bigint {
    return (this.#earliestNs + this.#latestNs) / 2n + nsOf(microseconds);
  }

  surelyPrecedes(microseconds: number, hostNs: bigint): boolean {
    return this.#latestNs + nsOf(microseconds) + ROUNDING_NS < hostNs;
  }

  /** Keeps only the times by which a span had ended at `hostNs`, if there are any. */
  narrowToEnd({ ts, dur }: Span, hostNs: bigint): void {
    const latestNs = hostNs - nsOf(ts + dur);
    if (latestNs >= this.#earliestNs && latestNs < this.#latestNs) this.#latestNs = latestNs;
  }

  /** Keeps only the times that `other` allows too. Returns false, unchanged, if there are none. */
  narrowTo(other: Origin): boolean {
    if (other.#earliestNs > this.#latestNs || other.#latestNs < this.#earliestNs) return false;
    if (other.#earliestNs > this.#earliestNs) this.#earliestNs = other.#earliestNs;
    if (other.#latestNs < this.#latestNs) this.#latestNs = other.#latestNs;
    return true;
  }
}

export interface PlacedRun {
  run: InferenceRun;
  origin: Origin;
}

/**
 * Gives each `model_run` event its run and origin, or undefined if it is of a run that failed. Such
 * a run has an event only if it got as far as an operator. Runs must not have overlapped.
 */
export function align(
  loaded: Origin,
  runs: readonly InferenceRun[],
  events: readonly Span[],
): (PlacedRun | undefined)[] {
  const placements: (PlacedRun | undefined)[] = [];
  let origin = loaded;
  let failures = 0;
  // The load may have been timed too loosely to tell a first failure's event from the next run's.
  const [lastRun, lastEvent] = [runs.at(-1), events.at(-1)];
  if (runs.at(0)?.failed && lastRun && lastEvent) origin.narrowToEnd(lastEvent, lastRun.afterNs);
  for (const run of runs) {
    if (run.failed) {
      failures++;
      continue;
    }
    let event = events.at(placements.length);
    for (; failures > 0 && event && origin.surelyPrecedes(event.ts, run.beforeNs); failures--)
      event = events.at(placements.push(undefined));
    if (!event) break;
    failures = 0;
    // The profile is on the wall clock. When that is stepped, the origin starts afresh.
    const own = new Origin(run, event);
    if (!origin.narrowTo(own)) origin = own;
    placements.push({ run, origin });
  }
  return placements;
}
