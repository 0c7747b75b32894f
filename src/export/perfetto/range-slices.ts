import type { Process } from '../../model/scopes.js';
import type { Selector } from '../../model/selection.js';
import type { Step } from '../../model/timeline.js';
import { decodeRecords } from '../../format/record-codec.js';
import type { Details, TraceWriter } from './trace-writer.js';
import type { Tracks } from './tracks.js';

/** When more ranges than this wait for their other end, they are given up as unfinished. */
const MAX_WAITING = 1 << 17;

interface OpenRange {
  process: Process;
  threadId: number;
  name: string;
  startNs: number;
  depth: number;
  details: Details;
}

/** Pairs the two ends of each range. Ranges may span an `await`, so they need not nest. */
export class RangeSlices {
  private readonly open = new Map<string, OpenRange>();
  /** A range may end on another thread, whose events may be written first. */
  private readonly earlyEnds = new Map<string, number>();

  constructor(
    private readonly trace: TraceWriter,
    private readonly tracks: Tracks,
    private readonly selector: Selector,
  ) {}

  add({ chunk, process }: Step): void {
    const { open, earlyEnds } = this;
    for (const event of decodeRecords('range-events', chunk.payload)) {
      const { type, name, threadId } = event;
      const ns = Number(event.hostTimeNs - process.session.originNs);
      const key = `${process.index} ${event.rangeId}`;
      const details = { correlation_id: event.correlationId || null };
      if (type === 'mark' && this.selector.hasTime(ns)) {
        this.trace.instant(this.tracks.thread(process, threadId), name, ns, details);
      } else if (type === 'begin') {
        const depth = (open.get(`${process.index} ${event.parentId}`)?.depth ?? -1) + 1;
        open.set(key, { process, threadId, name, startNs: ns, depth, details });
      } else if (type === 'end') earlyEnds.set(key, ns);
      const [range, endNs] = [open.get(key), earlyEnds.get(key)];
      if (range && endNs !== undefined) {
        this.write(range, endNs);
        open.delete(key);
        earlyEnds.delete(key);
      }
    }
    if (open.size > MAX_WAITING) this.finish();
    if (earlyEnds.size > MAX_WAITING) earlyEnds.clear();
  }

  /** Draws the ranges that never ended up to the latest event. */
  finish(): void {
    for (const range of this.open.values()) {
      this.write(
        { ...range, details: { ...range.details, end: 'not recorded' } },
        this.trace.latestNs,
      );
    }
    this.open.clear();
  }

  private write({ process, threadId, name, startNs, depth, details }: OpenRange, ns: number): void {
    const { trace, tracks } = this;
    const endNs = Math.max(startNs, ns);
    if (!this.selector.hasTime(startNs) || !trace.holds(startNs) || !trace.holds(endNs)) return;
    const lanes = tracks.lanesOf(tracks.thread(process, threadId), 'ranges', depth);
    trace.slice(lanes.place(startNs, endNs), name, startNs, endNs, details);
  }
}
