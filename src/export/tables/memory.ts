import type { MemoryEvent } from '../../format/generated/records.js';
import { decodeRecords } from '../../format/record-codec.js';
import type { Process } from '../../model/scopes.js';
import type { DecodedChunk } from '../../model/timeline.js';
import {
  int64,
  processColumns,
  rowTable,
  text,
  uint64,
  wallTime,
  type RowColumn,
  type MakeTable,
} from './table.js';

interface Row {
  process: Process;
  event: MemoryEvent;
}

const COLUMNS: RowColumn<Row>[] = [
  ...processColumns<Row>((row) => row.process),
  int64('thread', ({ event }) => event.threadId || null),
  int64('device', ({ event }) => event.device),
  uint64('event_id', ({ event }) => event.eventId || null),
  text('type', ({ event }) => (typeof event.type === 'string' ? event.type : 'other')),
  int64('time_ns', ({ event }) => event.hostTimeNs),
  int64('wall_time_ns', ({ process, event }) => wallTime(process, event.hostTimeNs)),
  uint64('allocation_id', ({ event }) => event.allocationId || event.backingId || null),
  uint64('pool_id', ({ event }) => event.poolId || null),
  uint64('bytes', ({ event }) => event.length || null),
  text('site', ({ process, event }) => process.callSites.site(event.stackId)),
];

/** One row for each memory event, such as an allocation or a free. */
export const memoryTable: MakeTable = (timeline) => {
  const { selector } = timeline;
  function* rowsOf({ chunk, process }: DecodedChunk): Generator<Row, void> {
    if (chunk.type !== 'memory-events') return;
    for (const event of decodeRecords(chunk.type, chunk.payload)) {
      const ns = Number(event.hostTimeNs - process.session.originNs);
      if (selector.hasTime(ns) && selector.hasDevice(event.device)) yield { process, event };
    }
  }
  return rowTable(COLUMNS, rowsOf);
};
