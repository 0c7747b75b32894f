import { Timeline } from '../../model/timeline.js';
import { WholeRanges, type WholeRange } from '../../model/whole-ranges.js';
import {
  batchesOf,
  hostTimeColumns,
  int64,
  processColumns,
  rangePathColumn,
  text,
  uint64,
  type Column,
  type OpenTable,
} from './table.js';

/** One row for each range and each mark. */
export const openRanges: OpenTable = async (source, options) => {
  const timeline = await Timeline.open(source, options);
  const ranges = new WholeRanges(timeline);
  const columns: Column<WholeRange>[] = [
    ...processColumns<WholeRange>((range) => range.process),
    int64('thread', (range) => range.threadId || null),
    uint64('range_id', (range) => range.rangeId || null),
    uint64('parent_id', (range) => range.parentId || null),
    text('name', (range) => range.name),
    rangePathColumn(),
    text('type', (range) => range.type),
    text('role', (range) => range.role),
    text('shapes', (range) => range.shapes),
    ...hostTimeColumns<WholeRange>(),
    uint64('correlation_id', (range) => range.correlationId || null),
  ];
  const batches = batchesOf(
    timeline,
    (step) => ranges.add(step),
    () => ranges.unfinished(),
  );
  return { columns, batches };
};
