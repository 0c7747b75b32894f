// Which step a kernel belongs to: the one around its range, or else the one that was open when it
// was submitted. PyTorch, for one, launches a step's backward pass from another thread.
import type { Range } from '../../model/ranges.js';
import { lastBegun } from '../../model/thread-ranges.js';

/** The kernel is in no range of the program's own, so it may be a helper's for any thread's step. */
export const ANY_THREAD = -1;
/** It is in a range that lies in no step, so only a step on its own thread can have it. */
export const OWN_THREAD = -2;
/** How many steps that began later may be open around a kernel's own. */
const LOOK_BACK = 64;
/** Of those that have had steps. A server may start one for each request. */
const MAX_THREADS = 1 << 16;

/** The `serial` of the step around a kernel's range, or how to look for one. */
export const stepKey = (range: Range | undefined): number =>
  range?.step?.serial ?? (!range || range.underOperator ? ANY_THREAD : OWN_THREAD);

export interface Findable {
  serial: number;
  startNs: number;
  range: Pick<Range, 'threadId' | 'endNs'>;
}

/** The steps of one process. */
export class StepLookup<T extends Findable> {
  /** By start, once `sort` has been called. */
  list: T[] = [];
  private readonly bySerial = new Map<number, T>();
  private readonly threads = new Set<number>();

  add(step: T): void {
    this.list.push(step);
    this.bySerial.set(step.serial, step);
    if (this.threads.size === MAX_THREADS) this.threads.clear();
    this.threads.add(step.range.threadId | 0);
  }

  sort(): void {
    this.list.sort((a, b) => a.startNs - b.startNs);
  }

  /** Keeps the steps for which `keep`, which is called for each in order, is true. */
  filter(keep: (step: T) => boolean): void {
    this.list = this.list.filter((step) => keep(step) || !this.bySerial.delete(step.serial));
  }

  /** `key` is from `stepKey`. `ns` is when the kernel was submitted, or failing that its start. */
  find(key: number, threadId: number, ns: number): T | undefined {
    if (key >= 0) return this.bySerial.get(key);
    const { list } = this;
    const helps = key === ANY_THREAD && !this.threads.has(threadId | 0);
    const last = lastBegun(list, ns);
    for (let at = last; at >= 0 && at > last - LOOK_BACK; at--) {
      const { range } = list[at];
      if (ns <= range.endNs && (helps || (range.threadId | 0) === (threadId | 0))) return list[at];
    }
    return undefined;
  }
}
