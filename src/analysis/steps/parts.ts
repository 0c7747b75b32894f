// The parts that a step's time is made of: its kernels, and what happened while none of them ran.
import { keyOf } from '../../base/key-cache.js';
import type { Scopes } from '../../model/scopes.js';
import { kernelOf } from '../../model/symbols.js';
import { CAUSE_NAMES } from '../idle/cause-names.js';
import { Cause } from '../idle/cause.js';
import { Labels, type CallLabel } from '../time-order/labels.js';
import { StepBuilder } from '../wasm.generated.js';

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

/**
 * Tells what the numbers of parts stand for, which is the same for all steps of one reading. A kernel's
 * is twice its id, and the others are odd.
 */
export class PartNames {
  private static readonly all = new WeakMap<Scopes, PartNames>();

  /** It gives out the numbers. */
  readonly builder: StepBuilder;
  private readonly others: (Part | undefined)[] = [];
  private readonly labels: Labels;

  private constructor(private readonly scopes: Scopes) {
    this.builder = StepBuilder.make(scopes.arena);
    this.labels = Labels.of(scopes);
  }

  static of(scopes: Scopes): PartNames {
    const names = PartNames.all.get(scopes) ?? new PartNames(scopes);
    PartNames.all.set(scopes, names);
    return names;
  }

  describe(part: number): Part {
    if (part % 2 === 1) return (this.others[part >> 1] ??= this.describeIdle(part >> 1));
    const { name, symbol } = kernelOf(this.scopes.symbols, part / 2);
    return { kind: 'kernel', name, symbol };
  }

  private describeIdle(id: number): Part {
    const [number, callLabel, rangeLabel] = keyOf(this.builder.idleParts, id);
    const cause: Cause = number;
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
