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

  /** All slices of one timeline share their labels. */
  static of(scopes: Scopes): Labels {
    const labels = Labels.all.get(scopes) ?? new Labels();
    Labels.all.set(scopes, labels);
    return labels;
  }

  call({ callSites }: Process, nameId: number, stackId: number, kind: number): number {
    const [name, site] = [callSites.callName(nameId), callSites.site(stackId)];
    const add = (): number => this.calls.push({ name, site, kind }) - 1;
    return ensure(this.callsByText, textKey(`${name}\0${site}`), add);
  }

  range(path: RangePath | undefined): number {
    if (!path) return NO_LABEL;
    return ensure(this.rangesByPath, path, () => {
      const name = unnumbered(path.name);
      return ensure(this.rangesByText, textKey(name), () => this.ranges.push(name) - 1);
    });
  }
}
