// Pairs the two ends of each range, for exporters.
import { RangeEventWord as Word } from '../format/generated/words.js';
import { decodeRecords } from '../format/record-codec.js';
import { wordsOf } from '../format/words.js';
import type { Process } from './scopes.js';
import type { DecodedChunk, Timeline } from './timeline.js';

/** When more ranges than this wait for their other end, they are given up as unfinished. */
const MAX_WAITING = 1 << 17;

/** A name and the names around it. A `RangePath` is one. */
export interface Nesting {
  name: string;
  parent: Nesting | undefined;
}

export interface WholeRange {
  process: Process;
  type: 'range' | 'mark';
  name: string;
  /** `step`, `operator`, or null for the program's own. */
  role: string | null;
  /** An operator's input shapes, as JSON. */
  shapes: string | null;
  /** Each id is 0 if there is none. */
  rangeId: bigint;
  parentId: bigint;
  correlationId: bigint;
  threadId: number;
  /** Where it lay when it began, itself included. */
  rangePath: Nesting | undefined;
  /** How many of the ranges around it had not yet been seen to end. */
  depth: number;
  /** On its own host's clock. The end is null if it was not recorded, and a mark's is its start. */
  startNs: bigint;
  endNs: bigint | null;
}

/** Ranges may span an `await`, so they need not nest. Only selected ones are given out. */
export class WholeRanges {
  private readonly open = new Map<string, WholeRange>();
  /** A range may end on another thread, whose events may be written first. */
  private readonly earlyEnds = new Map<string, bigint>();

  constructor(private readonly timeline: Timeline) {}

  /** Returns the marks of this chunk, and the ranges that it completes. */
  add({ chunk, process }: DecodedChunk): WholeRange[] {
    if (chunk.type !== 'range-events') return [];
    const { open, earlyEnds } = this;
    const { words, step } = wordsOf(chunk.payload);
    const whole: WholeRange[] = [];
    for (const [index, event] of decodeRecords(chunk.type, chunk.payload).entries()) {
      const { type, name, hostTimeNs } = event;
      const key = `${process.index} ${event.rangeId}`;
      if (type === 'end') earlyEnds.set(key, hostTimeNs);
      else if (type === 'begin' || type === 'mark') {
        const isMark = type === 'mark';
        const at = index * step + (isMark ? Word.parentId : Word.rangeId);
        const ns = Number(hostTimeNs - process.session.originNs);
        const cited = this.timeline.ranges.at(process, words, at, ns);
        const path = cited?.path;
        const range: WholeRange = {
          process,
          type: isMark ? 'mark' : 'range',
          name,
          role: event.role === 'step' || event.role === 'operator' ? event.role : null,
          shapes: event.shapes || null,
          rangeId: event.rangeId,
          parentId: event.parentId,
          correlationId: event.correlationId,
          threadId: event.threadId,
          rangePath: isMark ? { name, parent: path } : path,
          depth: (open.get(`${process.index} ${event.parentId}`)?.depth ?? -1) + 1,
          startNs: hostTimeNs,
          endNs: isMark ? hostTimeNs : null,
        };
        if (!cited?.selected && !this.timeline.selector.hasRange(name)) continue;
        if (isMark) whole.push(range);
        else open.set(key, range);
      }
      const [range, endNs] = [open.get(key), earlyEnds.get(key)];
      if (!range || endNs === undefined) continue;
      range.endNs = endNs < range.startNs ? range.startNs : endNs;
      whole.push(range);
      open.delete(key);
      earlyEnds.delete(key);
    }
    if (earlyEnds.size > MAX_WAITING) earlyEnds.clear();
    return this.selected(whole).concat(open.size > MAX_WAITING ? this.unfinished() : []);
  }

  /** Gives up on the ranges that have not ended, and returns them. */
  unfinished(): WholeRange[] {
    const ranges = [...this.open.values()];
    this.open.clear();
    return this.selected(ranges);
  }

  private selected(ranges: WholeRange[]): WholeRange[] {
    return ranges.filter(({ process, startNs }) =>
      this.timeline.selector.hasTime(Number(startNs - process.session.originNs)),
    );
  }
}
