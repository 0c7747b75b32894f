// Small numbers for the calls and ranges that a thread can be in, the same in every process.
import { ensure } from '../../base/maps.js';
import { textKey } from '../../base/text-key.js';
import { unnumbered } from '../../model/range-names.js';
import type { RangePath } from '../../model/ranges.js';
import type { Process, Scopes } from '../../model/scopes.js';
import { NO_LABEL } from './kinds.js';

/** A runtime's function, as called from one place. */
export interface CallLabel {
  name: string;
  site: string | null;
  /** A `CallKind`. */
  kind: number;
}

export class Labels {
  private static readonly all = new WeakMap<Scopes, Labels>();

  readonly calls: (CallLabel | undefined)[] = [undefined];
  /** Without their numbers, so that `request 17` is `request N`. */
  readonly ranges: (string | null)[] = [null];
  /** The labels of the steps' ranges, and of those seen inside them. */
  readonly rangesInSteps = new Set<number>();
  private readonly callsByText = new Map<string, number>();
  private readonly rangesByText = new Map<string, number>();
  private readonly rangesByPath = new Map<RangePath, number>();

  /** All passes over one timeline share their labels. */
  static of(scopes: Scopes): Labels {
    const labels = Labels.all.get(scopes) ?? new Labels();
    Labels.all.set(scopes, labels);
    return labels;
  }

  call({ callSites }: Process, nameId: number, stackId: number, kind: number): number {
    return this.internCall({
      name: callSites.callName(nameId),
      site: callSites.site(stackId),
      kind,
    });
  }

  range(path: RangePath | undefined): number {
    if (!path) return NO_LABEL;
    return ensure(this.rangesByPath, path, () => this.internRange(unnumbered(path.name)));
  }

  internCall(call: CallLabel | undefined): number {
    if (!call) return NO_LABEL;
    return ensure(
      this.callsByText,
      textKey(`${call.name}\0${call.site}`),
      () => this.calls.push(call) - 1,
    );
  }

  internRange(name: string | null): number {
    if (name === null) return NO_LABEL;
    return ensure(this.rangesByText, textKey(name), () => this.ranges.push(name) - 1);
  }
}
