// Which range each thread was in, over time.
import { ensure } from '../base/maps.js';
import type { Range } from './ranges.js';
import type { Process } from './scopes.js';

/** Of open ranges, and of selected ones, that are remembered for one thread. */
const KEPT = 1 << 16;
/** Beyond this many of a process's threads, one that is in no range is let go. */
const THREADS_KEPT = 1 << 10;

/** From `ns` on, `range` was the innermost on a thread, or none was open. */
export interface RangeChange {
  threadId: number;
  ns: number;
  range: Range | undefined;
}

interface Thread {
  /** In the order in which they began. Those that ended out of turn leave when they reach the top. */
  open: Range[];
  /** The outermost ranges that `--range` selects, in the same order. */
  selected: Range[];
}

function keep(list: Range[], range: Range): void {
  if (list.push(range) === 2 * KEPT) list.splice(0, KEPT);
}

/** The index of the last of `ranges` to begin at or before `ns`, or -1. They are in order of start. */
export function lastBegun(ranges: readonly { startNs: number }[], ns: number): number {
  let [low, high] = [0, ranges.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (ranges[middle].startNs <= ns) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

export class ThreadRanges {
  /** What the latest chunk of range events changed. */
  changes: RangeChange[] = [];
  private readonly threads = new WeakMap<Process, Map<number, Thread>>();

  begin(process: Process, range: Range, startsSelection: boolean): void {
    const { threadId, startNs: ns } = range;
    const { open, selected } = this.threadOf(process, threadId);
    keep(open, range);
    if (startsSelection) keep(selected, range);
    this.changes.push({ threadId, ns, range });
  }

  /** Call once `range.endNs` is set. */
  end(process: Process, range: Range): void {
    const { open, selected } = this.threadOf(process, range.threadId);
    if (open.at(-1) !== range) return;
    while (open.length > 0 && open[open.length - 1].endNs < Infinity) open.pop();
    this.changes.push({ threadId: range.threadId, ns: range.endNs, range: open.at(-1) });
    const threads = open.length + selected.length === 0 ? this.threads.get(process) : undefined;
    if (threads && threads.size > THREADS_KEPT) threads.delete(range.threadId);
  }

  /** For events that cite no range: whether a selected one was open on their thread at `ns`. */
  selects(process: Process, threadId: number, ns: number): boolean {
    const { selected } = this.threadOf(process, threadId);
    return ns <= selected[lastBegun(selected, ns)]?.endNs;
  }

  private threadOf(process: Process, threadId: number): Thread {
    let threads = this.threads.get(process);
    if (!threads) this.threads.set(process, (threads = new Map<number, Thread>()));
    return ensure(threads, threadId, () => ({ open: [], selected: [] }));
  }
}
