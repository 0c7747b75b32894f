// The parts that a step's time is made of: its kernels, and what happened while none of them ran.
import { IdTable } from '../../base/id-table.js';
import type { Scopes } from '../../model/scopes.js';
import { kernelOf } from '../../model/symbols.js';
import { Cause, CAUSE_NAMES } from '../idle/causes.js';
import { Labels, NO_LABEL, type CallLabel } from '../time-order/labels.js';

export interface Part {
  /** A `call` counts only while none of the step's kernels ran. `idle` is the rest of that time. */
  kind: 'kernel' | 'call' | 'idle';
  /** That of a kernel or a call; or a cause, such as `(queued)` or `(host, in tokenize)`. */
  name: string;
  /** Of a kernel. */
  symbol?: string;
  /** Of the others. */
  cause?: Cause;
  call?: CallLabel;
  range?: string | null;
}

/** A kernel's part has an even number. */
export const kernelPart = (kernel: number): number => 2 * kernel;

/** Numbers parts, the same for all steps of one reading. */
export class PartNames {
  private readonly places = new IdTable();
  private readonly others: Part[] = [];
  private readonly labels: Labels;

  constructor(private readonly scopes: Scopes) {
    this.labels = Labels.of(scopes);
  }

  /** `range` is the label of a range inside the step, if the thread was in one. */
  idlePart(cause: Cause, call: number, range: number): number {
    if (cause === Cause.HostUnseen || (cause === Cause.AfterWait && range !== NO_LABEL))
      cause = Cause.Host;
    if (cause !== Cause.Host) range = NO_LABEL;
    if (cause === Cause.Host) call = NO_LABEL;
    let index = this.places.get(cause, call, range);
    if (index < 0) {
      index = this.others.push(this.describeIdle(cause, call, range)) - 1;
      this.places.set(cause, call, range, index);
    }
    return 2 * index + 1;
  }

  describe(part: number): Part {
    if (part % 2 === 1) return this.others[part >> 1];
    const { name, symbol } = kernelOf(this.scopes.symbols, part / 2);
    return { kind: 'kernel', name, symbol };
  }

  private describeIdle(cause: Cause, callLabel: number, rangeLabel: number): Part {
    const [call, range] = [this.labels.calls[callLabel], this.labels.ranges[rangeLabel]];
    if (!call) {
      const name = `(${CAUSE_NAMES[cause]}${range === null ? '' : `, in ${range}`})`;
      return { kind: 'idle', name, cause, range };
    }
    if (cause === Cause.AfterWait)
      return { kind: 'idle', name: `(after ${call.name})`, cause, call };
    return { kind: 'call', name: call.name, cause, call };
  }
}

/** A part's number and its nanoseconds, by turns. */
export interface PartList {
  parts: number[];
  /** At this length, repeats in it are added up. */
  tidyAt: number;
}

/** Adds up the parts of one step at a time in a dense array, which costs least for each kernel. */
export class PartSums {
  private times = new Float64Array(64);
  private readonly touched: number[] = [];
  private touchedCount = 0;
  private owner: PartList | undefined;

  /** What is added from now on is `owner`'s. */
  select(owner: PartList | undefined): void {
    const previous = this.owner;
    if (owner === previous) return;
    this.owner = owner;
    if (!previous) return;
    if (previous.parts.length > previous.tidyAt) {
      const { parts } = previous;
      for (let at = 0; at < parts.length; at += 2) this.add(parts[at], parts[at + 1]);
      previous.parts = [];
      previous.tidyAt = 4 * this.touchedCount + 64;
    }
    const { touched, touchedCount, times } = this;
    const { parts } = previous;
    // One growth, where pushing would copy the list several times.
    let at = parts.length;
    parts.length += 2 * touchedCount;
    for (let i = 0; i < touchedCount; i++) {
      parts[at++] = touched[i];
      parts[at++] = times[touched[i]];
      times[touched[i]] = 0;
    }
    this.touchedCount = 0;
  }

  add(part: number, ns: number): void {
    if (!(ns > 0)) return;
    if (part >= this.times.length) {
      const old = this.times;
      (this.times = new Float64Array(2 * part)).set(old);
    }
    if (this.times[part] === 0) this.touched[this.touchedCount++] = part;
    this.times[part] += ns;
  }

  /** Leaves each part in `owner.parts` once. */
  close(owner: PartList): void {
    this.select(owner);
    owner.tidyAt = 0;
    this.select(undefined);
  }
}
