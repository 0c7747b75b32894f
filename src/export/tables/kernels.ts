import { timedEvents, type TimedEvent } from '../../model/timed-events.js';
import { Timeline, type Step } from '../../model/timeline.js';
import {
  batchesOf,
  int64,
  processColumns,
  rangePathColumn,
  text,
  uint64,
  wallTime,
  type Column,
  type OpenTable,
} from './table.js';

const AXES = ['x', 'y', 'z'];

/** New columns go last: programs read the released ones by position. */
const kernelColumns = (): Column<TimedEvent>[] => [
  ...processColumns<TimedEvent>((event) => event.queue.process),
  int64('device', (event) => event.queue.device.number),
  int64('queue', (event) => event.queue.number),
  uint64('event_id', (event) => event.eventId),
  text('name', (event) => event.name),
  text('symbol', (event) => event.symbol),
  text('source', (event) => event.source),
  int64('start_ns', (event) => event.startNs),
  int64('end_ns', (event) => event.endNs),
  int64('uncertainty_ns', (event) => event.uncertaintyNs),
  uint64('start_tick', (event) => event.startTick),
  uint64('end_tick', (event) => event.endTick),
  int64('duration_ns', (event) => event.durationNs),
  int64('wall_start_ns', (event) => wallTime(event.queue.process, event.startNs)),
  text('type', (event) => event.type),
  int64('thread', (event) => event.threadId || null),
  uint64('submission_id', (event) => event.submissionId || null),
  text('range', (event) => event.range),
  ...AXES.map((axis, i) => int64<TimedEvent>(`grid_${axis}`, ({ grid }) => grid && grid[i])),
  ...AXES.map((axis, i) =>
    int64<TimedEvent>(`workgroup_${axis}`, ({ workgroup }) => workgroup && workgroup[i]),
  ),
  int64('stream', (event) => event.stream),
  int64('graph', (event) => event.graph),
  int64('graph_node', (event) => event.graphNode),
  uint64('correlation_id', (event) => event.correlationId || null),
  int64('submit_ns', (event) => event.submitNs),
  rangePathColumn(),
  int64('step', () => null),
  uint64('call_id', (event) => event.callId || null),
  uint64('range_id', (event) => event.rangeId || null),
];

/** One row for each valid dispatch and host execution. */
export const openKernels: OpenTable = async (source, options) => {
  const timeline = await Timeline.open(source, options);
  function* rowsOf(step: Step): Generator<TimedEvent, void> {
    if (step.chunk.type === 'queue-device-events') return;
    for (const event of timedEvents(timeline, step)) if (!event.invalid) yield event;
  }
  return { columns: kernelColumns(), batches: batchesOf(timeline, rowsOf) };
};
