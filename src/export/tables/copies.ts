import { MOVES_BYTES } from '../../analysis/copies.js';
import { ensure, takeOldest } from '../../base/maps.js';
import { CallFlag, DispatchEventWord } from '../../format/generated/words.js';
import { callEvents, type CallEvent } from '../../model/call-events.js';
import type { Process } from '../../model/scopes.js';
import { timedEvents, type TimedEvent } from '../../model/timed-events.js';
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

/** When this many copies wait for their call or their kernels, the older half are written. */
const MAX_WAITING = 1 << 17;

interface Copy extends Pick<
  TimedEvent,
  'type' | 'direction' | 'bytes' | 'callId' | 'threadId' | 'stream' | 'startNs' | 'endNs'
> {
  process: Process;
  /** What timed it: the device, the kernels that made it, or the host. */
  source: 'device' | 'kernel' | 'host';
  device: number | null;
  queue: number | null;
  durationNs: number | null;
}

/** The records of a copy that the runtime made with kernels. They come in any order. */
interface Parts {
  call?: CallEvent;
  kernels: TimedEvent[];
}

const COLUMNS: RowColumn<Copy>[] = [
  ...processColumns<Copy>((copy) => copy.process),
  int64('thread', (copy) => copy.threadId || null),
  int64('device', (copy) => copy.device),
  int64('queue', (copy) => copy.queue),
  int64('stream', (copy) => copy.stream),
  text('type', (copy) => copy.type),
  text('direction', (copy) => copy.direction),
  uint64('bytes', (copy) => copy.bytes || null),
  text('source', (copy) => copy.source),
  int64('start_ns', (copy) => copy.startNs),
  int64('end_ns', (copy) => copy.endNs),
  int64('duration_ns', (copy) => copy.durationNs),
  int64('wall_start_ns', (copy) => wallTime(copy.process, copy.startNs)),
  uint64('call_id', (copy) => copy.callId || null),
];

/** Whether a record can be a copy. It spares making an object of each ordinary kernel. */
const mayCopy = ({ chunk }: DecodedChunk, words: Uint32Array, at: number): boolean =>
  chunk.type !== 'dispatch-events' || words[at + DispatchEventWord.direction] !== 0;

const ofEvent = (event: TimedEvent): Copy => ({
  ...event,
  process: event.queue.process,
  source: event.source === 'host' ? 'host' : 'device',
  device: event.queue.device.number,
  queue: event.queue.number,
});

/** A kernel that made a copy which no call describes, as a graph's does. */
const undescribed = (event: TimedEvent): Copy => ({
  ...ofEvent(event),
  type: 'copy',
  source: 'kernel',
  direction: null,
});

const ofCall = (call: CallEvent): Copy => ({
  ...call,
  type: call.direction ? 'copy' : 'fill',
  source: 'host',
  queue: null,
  durationNs: call.endNs === null ? null : Number(call.endNs - call.startNs),
});

/** Only the call knows the size, and only the kernels know the time. */
function* joined(waiting: Iterable<Parts>): Generator<Copy, void> {
  for (const { call, kernels } of waiting) {
    if (!call) continue;
    const known = <T>(values: (T | null)[]): T[] => (values.includes(null) ? [] : (values as T[]));
    const starts = known(kernels.map((kernel) => kernel.startNs));
    const ends = known(kernels.map((kernel) => kernel.endNs));
    const durations = known(kernels.map((kernel) => kernel.durationNs));
    yield {
      ...ofCall(call),
      source: 'kernel',
      device: kernels.at(0)?.queue.device.number ?? call.device,
      queue: kernels.at(0)?.queue.number ?? null,
      startNs: starts.length > 0 ? starts.reduce((a, b) => (b < a ? b : a)) : null,
      endNs: ends.length > 0 ? ends.reduce((a, b) => (b > a ? b : a)) : null,
      durationNs: durations.length > 0 ? durations.reduce((a, b) => a + b) : null,
    };
  }
}

/** One row for each operation that moved bytes, whichever way it was made. */
export const copiesTable: MakeTable = (timeline) => {
  const waiting = new Map<string, Parts>();
  const partsOf = (process: Process, callId: bigint): Parts =>
    ensure(waiting, `${process.index} ${callId}`, () => ({ kernels: [] }));
  function* rowsOf(decoded: DecodedChunk): Generator<Copy, void> {
    for (const event of timedEvents(timeline, decoded, mayCopy)) {
      if (MOVES_BYTES.has(event.type)) yield ofEvent(event);
      else if (event.direction === 'unknown') yield undescribed(event);
      else if (event.direction) partsOf(decoded.process, event.callId).kernels.push(event);
    }
    const copying = CallFlag.CopiedByHost | CallFlag.CopiedByKernel;
    for (const call of callEvents(timeline, decoded, copying)) {
      if (call.flags & CallFlag.CopiedByHost) yield ofCall(call);
      else partsOf(decoded.process, call.callId).call = call;
    }
    if (waiting.size >= MAX_WAITING) yield* joined(takeOldest(waiting, MAX_WAITING / 2));
  }
  return rowTable(COLUMNS, rowsOf, () => joined(waiting.values()));
};
