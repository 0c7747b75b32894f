// The same values as in model/timed-events.ts, a column at a time.
import type { StepTable } from '../../analysis/steps/step-table.js';
import type { ChunkType } from '../../format/generated/records.js';
import { streamOf, type Process, type Queue } from '../../model/scopes.js';
import { operationName, Spans, Timing } from '../../model/spans.js';
import { kernelOf, type Kernel } from '../../model/symbols.js';
import { TIMED_WORDS, uncertaintyOf, type TimedWords } from '../../model/timed-events.js';
import type { Timeline } from '../../model/timeline.js';
import type { DispatchCounters } from './dispatch-counters.js';
import {
  citedRanges,
  longColumn,
  rangeColumn,
  rangePathColumn,
  recordTable,
  wallStartColumn,
  wordColumn,
  type RecordColumn,
  type RowRecords,
} from './record-table.js';
import { RowWords } from './row-words.js';
import { processColumns, type MakeTable } from './table.js';
import type { Values } from './values.js';

interface KernelRecords extends RowRecords {
  type: ChunkType;
  word: TimedWords;
  spans: Spans;
}

type KernelColumn = RecordColumn<KernelRecords>;

/** Only a dispatch has ticks. Other records have host times. */
const hasTicks = ({ type }: KernelRecords): boolean => type === 'dispatch-events';
const isMapped = (spans: Spans, row: number): boolean => spans.timing[row] === +Timing.Mapped;

const int64 = (name: string, fill: KernelColumn['fill']): KernelColumn => ({
  name,
  type: 'int64',
  fill,
});

const field =
  (key: keyof TimedWords) =>
  ({ word }: KernelRecords): number | undefined =>
    word[key] || undefined;

const id = (name: string, key: keyof TimedWords): KernelColumn =>
  longColumn(name, 'uint64', field(key), { zero: null });

const ticks = (name: string, offset: number): KernelColumn =>
  longColumn(name, 'uint64', (rows) => (hasTicks(rows) ? rows.word.start + offset : undefined), {
    zero: 0,
  });

/** A column of the word at `offset` from the field `key`. It is null where that field is 0. */
const beside = (name: string, key: keyof TimedWords, offset: number): KernelColumn =>
  int64(name, (rows, values) => {
    const word = rows.word[key];
    if (word === 0) values.repeat(null, rows.count);
    else values.gather(rows.words, word + offset, 1, word);
  });

const extent = (key: 'grid' | 'workgroup'): KernelColumn[] =>
  ['x', 'y', 'z'].map((axis, i) => beside(`${key}_${axis}`, key, i));

/** Copies a host time from each record. A launch sample's first one is when it was enqueued. */
const pushRecorded = (rows: KernelRecords, offset: number, values: Values): void =>
  values.gather(rows.words, rows.word.start + offset, 2);

function pushMapped(
  { count, process, spans }: KernelRecords,
  ns: Float64Array,
  values: Values,
): void {
  const { origin } = process.session;
  for (let row = 0; row < count; row++)
    values.pushSum(origin, isMapped(spans, row) ? Math.round(ns[row]) : NaN);
}

const start = int64('start_ns', (rows, values) =>
  hasTicks(rows) ? pushMapped(rows, rows.spans.startNs, values) : pushRecorded(rows, 0, values),
);

const end = int64('end_ns', (rows, values) => {
  const { type, count, words, word, spans } = rows;
  if (hasTicks(rows)) return pushMapped(rows, spans.endNs, values);
  if (type !== 'launch-samples') return pushRecorded(rows, 2, values);
  const [low, high] = [words.column(word.start), words.column(word.start + 1)];
  for (let row = 0; row < count; row++)
    values.pushSum({ low: low[row] >>> 0, high: high[row] }, spans.durationNs[row]);
});

const duration = int64('duration_ns', ({ count, spans }, values) => {
  for (let row = 0; row < count; row++)
    values.push(spans.timing[row] === +Timing.NoRate ? null : Math.round(spans.durationNs[row]));
});

const submit = int64('submit_ns', (rows, values) => {
  const { type, count, process, spans } = rows;
  if (type === 'launch-samples') return pushRecorded(rows, 0, values);
  for (let row = 0; row < count; row++)
    values.pushSum(process.session.origin, Math.round(spans.submitNs[row]));
});

const uncertainty = (queues: Queue[]): KernelColumn =>
  int64('uncertainty_ns', ({ type, count, spans }, values) => {
    for (let row = 0; row < count; row++)
      values.push(uncertaintyOf(type, queues[spans.queue[row]], spans, row));
  });

const step = (steps: StepTable): KernelColumn =>
  int64('step', ({ process, count, words, word, ranges, spans }, values) => {
    if (steps.list.length === 0) return values.repeat(null, count);
    const threads = words.column(word.threadId);
    for (let row = 0, index = null; row < count; row++) {
      const range = ranges[row];
      // Where steps are ranges, a range inside one decides, whatever the thread and the time.
      if (row === 0 || !range?.step || range !== ranges[row - 1])
        index = steps.indexOf(
          process,
          range,
          threads[row],
          spans.submitNs[row],
          spans.startNs[row],
        );
      values.push(index);
    }
  });

/** New columns go last: programs read the released ones by position. */
function kernelColumns({ scopes }: Timeline, steps: StepTable): KernelColumn[] {
  const ofQueue = (name: string, cell: (queue: Queue) => number | null): KernelColumn =>
    int64(name, ({ count, spans }, values) =>
      values.pushKeyed(spans.queue, count, (index) => cell(scopes.queues[index])),
    );
  const ofKernel = (name: keyof Kernel): KernelColumn => ({
    name,
    type: 'text',
    fill: ({ count, spans }, values) =>
      values.pushKeyed(spans.kernel, count, (index) => kernelOf(scopes.symbols, index)[name]),
  });
  const operation = wordColumn('type', 'text', field('type'), operationName);
  return [
    ofQueue('device', (queue) => queue.device.number),
    ofQueue('queue', (queue) => queue.number),
    longColumn('event_id', 'uint64', ({ word }) => word.eventId, { zero: 0 }),
    ofKernel('name'),
    ofKernel('symbol'),
    ofKernel('source'),
    start,
    end,
    uncertainty(scopes.queues),
    ticks('start_tick', 0),
    ticks('end_tick', 2),
    duration,
    wallStartColumn(start),
    {
      ...operation,
      fill: (rows, values) =>
        rows.word.type ? operation.fill(rows, values) : values.repeat('dispatch', rows.count),
    },
    beside('thread', 'threadId', 0),
    id('submission_id', 'submissionId'),
    rangeColumn,
    ...extent('grid'),
    ...extent('workgroup'),
    wordColumn('stream', 'int64', field('streamKey'), streamOf),
    beside('graph', 'graph', 0),
    beside('graph_node', 'graph', 1),
    id('correlation_id', 'correlationId'),
    submit,
    rangePathColumn(),
    step(steps),
    id('call_id', 'callId'),
    id('range_id', 'rangeId'),
  ];
}

/** A runtime names its own counters, so a name may be one of `taken` already. */
const counterColumns = (counters: DispatchCounters, taken: string[]): KernelColumn[] =>
  counters.columns.map(({ name, type }, column) => ({
    name: taken.includes(name.toLowerCase()) ? `counter_${name}` : name,
    type,
    fill(rows, values) {
      const { process, count, words, word } = rows;
      if (!hasTicks(rows)) return values.repeat(null, count);
      const valueOf = counters.of(process, column);
      const [low, high] = [words.column(word.eventId), words.column(word.eventId + 1)];
      for (let row = 0; row < count; row++) values.push(valueOf(low[row], high[row]));
    },
  }));

/** One row for each valid dispatch, launch sample and host execution. */
export const kernelsTable: MakeTable = (timeline, steps, counters) => {
  const valid = new Spans();
  const own = kernelColumns(timeline, steps);
  const taken = [
    '',
    ...[...processColumns((process: Process) => process), ...own].map(({ name }) => name),
  ];
  return recordTable(
    [...own, ...counterColumns(counters, taken)],
    ({ chunk: { type, payload }, process, columns, spans: all }) => {
      if (!all?.count || type === 'queue-device-events') return undefined;
      const allValid = all.timedUntil() >= all.count;
      const spans = allValid ? all : all.filter((i) => all.timing[i] < +Timing.Zero, valid);
      const { count, record } = spans;
      const records =
        count < columns.count
          ? record.subarray(0, count).map((at) => (4 * at) / payload.stride)
          : undefined;
      const [words, word] = [new RowWords(columns, records), TIMED_WORDS[type]];
      const citedNs = type === 'dispatch-events' ? spans.submitNs : spans.startNs;
      const ranges = citedRanges(timeline, process, words, word.rangeId, (row) => citedNs[row]);
      return { type, process, count, words, word, spans, ranges };
    },
  );
};
