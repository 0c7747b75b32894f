import { callEvents, type CallEvent } from '../../model/call-events.js';
import { Timeline } from '../../model/timeline.js';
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

/** One row for each call into the GPU's runtime. */
export const openCalls: OpenTable = async (source, options) => {
  const timeline = await Timeline.open(source, options);
  const columns: Column<CallEvent>[] = [
    ...processColumns<CallEvent>((call) => call.process),
    int64('thread', (call) => call.threadId || null),
    uint64('call_id', (call) => call.callId || null),
    text('name', (call) => call.name),
    text('kind', (call) => call.kind),
    ...hostTimeColumns<CallEvent>(),
    int64('result', (call) => call.result),
    int64('device', (call) => call.device),
    int64('stream', (call) => call.stream),
    uint64('bytes', (call) => call.bytes || null),
    text('direction', (call) => call.direction),
    text('site', (call) => call.site),
    text('range', (call) => call.range),
    rangePathColumn(),
    uint64('range_id', (call) => call.rangeId || null),
  ];
  return { columns, batches: batchesOf(timeline, (step) => callEvents(timeline, step)) };
};
