import { WholeRanges, type WholeRange } from '../../model/whole-ranges.js';
import {
  int64,
  processColumns,
  rowTable,
  pathTexts,
  wallTime,
  text,
  uint64,
  type RowColumn,
  type MakeTable,
} from './table.js';

/** One row for each range and each mark. */
export const rangesTable: MakeTable = (timeline) => {
  const ranges = new WholeRanges(timeline);
  const pathText = pathTexts();
  const columns: RowColumn<WholeRange>[] = [
    ...processColumns<WholeRange>((range) => range.process),
    int64('thread', (range) => range.threadId || null),
    uint64('range_id', (range) => range.rangeId || null),
    uint64('parent_id', (range) => range.parentId || null),
    text('name', (range) => range.name),
    text('range_path', (range) => pathText(range.rangePath)),
    text('type', (range) => range.type),
    text('role', (range) => range.role),
    text('shapes', (range) => range.shapes),
    int64('start_ns', (range) => range.startNs),
    int64('end_ns', (range) => range.endNs),
    int64('duration_ns', ({ startNs, endNs }) => (endNs === null ? null : endNs - startNs)),
    int64('wall_start_ns', (range) => wallTime(range.process, range.startNs)),
    uint64('correlation_id', (range) => range.correlationId || null),
  ];
  return rowTable(
    columns,
    (decoded) => ranges.add(decoded),
    () => ranges.unfinished(),
  );
};
