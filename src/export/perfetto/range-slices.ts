import type { ListedStep } from '../../analysis/steps/step-table.js';
import type { WholeRange } from '../../model/whole-ranges.js';
import type { TraceWriter } from './trace-writer.js';
import type { Tracks } from './tracks.js';

/** A range that never ended is drawn up to the latest event so far. */
export function drawRange(trace: TraceWriter, tracks: Tracks, range: WholeRange): void {
  const { process, name } = range;
  const { originNs } = process.session;
  const startNs = Number(range.startNs - originNs);
  const endNs =
    range.endNs === null ? Math.max(startNs, trace.latestNs) : Number(range.endNs - originNs);
  if (!trace.holds(startNs) || !trace.holds(endNs)) return;
  const thread = tracks.thread(process, range.threadId);
  const details = {
    correlation_id: range.correlationId || null,
    input_shapes: range.shapes,
    end: range.endNs === null ? 'not recorded' : null,
  };
  if (range.type === 'mark') return trace.instant(thread, name, startNs, details);
  const lanes = tracks.lanesOf(thread, 'ranges', range.depth);
  trace.slice(lanes.place(startNs, endNs), name, startNs, endNs, details);
}

/** Steps may overlap, since each lasts until its last kernel has ended. */
export function drawStep(trace: TraceWriter, tracks: Tracks, step: ListedStep): void {
  const { process, name, index, warmUp, startNs, endNs } = step;
  if (!trace.holds(startNs) || !trace.holds(endNs)) return;
  const track = tracks.lanesOf(tracks.thread(process, 0), 'steps').place(startNs, endNs);
  trace.slice(track, `step ${index}${warmUp ? ' (warm-up)' : ''}`, startNs, endNs, { name });
}
