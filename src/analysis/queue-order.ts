// Sorts spans by queue, so that the loops over each queue keep their state in registers.
// test/bench/summary.js protects this.
import { Timing, type Spans } from '../model/spans.js';

/** The most spans that are sorted at once. */
export const MAX_SORTED = 1 << 13;

// Shared by all calls, which never overlap. V8 checks an array anew on every turn of a loop, unless
// it is a constant.
/** Indices of spans. `eachQueue` fills it. */
const order = new Int32Array(MAX_SORTED);
const queuesMet = new Int32Array(MAX_SORTED);

/** The spans `order[from]` to `order[to - 1]` are those of one queue, in their own order. */
type Visitor = (queue: number, order: Int32Array, from: number, to: number) => void;

/** Fills `order` and returns true, if all are on one queue and have a duration. */
function takeUniform({ queue, timing }: Spans, from: number, to: number): boolean {
  const first = queue[from];
  for (let i = from; i < to; i++) {
    if (queue[i] !== first || timing[i] > +Timing.DurationOnly) return false;
    order[i - from] = i;
  }
  return true;
}

/** Fills `queuesMet`, and returns its length. */
function count({ queue, timing }: Spans, from: number, to: number, sizes: Int32Array): number {
  let met = 0;
  for (let i = from; i < to; i++) {
    if (timing[i] <= +Timing.DurationOnly && sizes[queue[i]]++ === 0) queuesMet[met++] = queue[i];
  }
  return met;
}

function place({ queue, timing }: Spans, from: number, to: number, next: Int32Array): void {
  for (let i = from; i < to; i++) {
    if (timing[i] <= +Timing.DurationOnly) order[next[queue[i]]++] = i;
  }
}

export class QueueOrder {
  /** By queue: a count, then a position in `order`. All zero between calls. */
  private cursors = new Int32Array(0);

  /** Visits the spans from `from` to `to` that have a duration. There are `queues` queues. */
  eachQueue(spans: Spans, from: number, to: number, queues: number, visit: Visitor): void {
    if (takeUniform(spans, from, to)) return visit(spans.queue[from], order, 0, to - from);
    if (this.cursors.length < queues) this.cursors = new Int32Array(2 * queues);
    const { cursors } = this;
    const met = queuesMet.subarray(0, count(spans, from, to, cursors));
    let start = 0;
    for (const queue of met) {
      const size = cursors[queue];
      cursors[queue] = start;
      start += size;
    }
    place(spans, from, to, cursors);
    start = 0;
    for (const queue of met) {
      visit(queue, order, start, cursors[queue]);
      start = cursors[queue];
      cursors[queue] = 0;
    }
  }
}
