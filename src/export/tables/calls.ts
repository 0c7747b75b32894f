import { ApiCallWord as Word } from '../../format/generated/words.js';
import { wordsOf } from '../../format/words.js';
import { callKindOf, isSelectedCall } from '../../model/call-events.js';
import { optional, streamOf } from '../../model/scopes.js';
import { directionOf } from '../../model/timed-events.js';
import type { DecodedChunk, Timeline } from '../../model/timeline.js';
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
import type { MakeTable } from './table.js';

const id = (name: string, word: Word): RecordColumn<RowRecords> =>
  longColumn(name, 'uint64', () => word, { zero: null });

const HIGH = 2 ** 32;

const timeColumns = (words: RowWords, word: number): Int32Array[] => [
  words.column(word),
  words.column(word + 1),
];

/** Returns what gives a row's end less its start. */
function durationsOf(words: RowWords): (row: number) => number {
  const [startLow, startHigh] = timeColumns(words, Word.startNs);
  const [endLow, endHigh] = timeColumns(words, Word.endNs);
  return (row) =>
    (endHigh[row] - startHigh[row]) * HIGH + ((endLow[row] >>> 0) - (startLow[row] >>> 0));
}

const start = longColumn('start_ns', 'int64', () => Word.startNs, { zero: 0 });

/** A record that has its end before its start has neither an end nor a duration. */
const END_COLUMNS: RecordColumn<RowRecords>[] = [
  {
    name: 'end_ns',
    type: 'int64',
    fill({ count, words }, values) {
      const [durationOf, [low, high]] = [durationsOf(words), timeColumns(words, Word.endNs)];
      for (let row = 0; row < count; row++) {
        if (durationOf(row) < 0) values.push(null);
        else values.pushWords(low[row], high[row]);
      }
    },
  },
  {
    name: 'duration_ns',
    type: 'int64',
    fill({ count, words }, values) {
      const durationOf = durationsOf(words);
      for (let row = 0; row < count; row++) {
        const ns = durationOf(row);
        values.push(ns < 0 ? null : ns);
      }
    },
  },
];

const callColumns = (): RecordColumn<RowRecords>[] => [
  wordColumn(
    'thread',
    'int64',
    () => Word.threadId,
    (thread) => thread || null,
  ),
  id('call_id', Word.callId),
  wordColumn(
    'name',
    'text',
    () => Word.nameId,
    (name, { process }) => process.callSites.callName(name),
  ),
  wordColumn('kind', 'text', () => Word.kind, callKindOf),
  start,
  ...END_COLUMNS,
  wallStartColumn(start),
  wordColumn(
    'result',
    'int64',
    () => Word.result,
    (result) => result | 0,
  ),
  wordColumn('device', 'int64', () => Word.device, optional),
  wordColumn('stream', 'int64', () => Word.streamKey, streamOf),
  id('bytes', Word.bytes),
  wordColumn('direction', 'text', () => Word.direction, directionOf),
  wordColumn(
    'site',
    'text',
    () => Word.stackId,
    (stack, { process }) => process.callSites.site(stack),
  ),
  rangeColumn,
  rangePathColumn(),
  id('range_id', Word.rangeId),
];

/** The indices of a chunk's selected calls, or undefined if there is no selection. */
function selectedCalls(
  timeline: Timeline,
  { chunk, process }: DecodedChunk,
): Int32Array | undefined {
  if (!timeline.selector.narrow) return undefined;
  const { words, step } = wordsOf(chunk.payload);
  const all = new Int32Array(chunk.payload.count).map((_, record) => record);
  return all.filter((record) => isSelectedCall(timeline, process, words, record * step));
}

/** One row for each call into the GPU's runtime. */
export const callsTable: MakeTable = (timeline) =>
  recordTable(callColumns(), (decoded) => {
    const { chunk, process, columns } = decoded;
    if (chunk.type !== 'api-calls' || columns.count === 0) return undefined;
    const words = new RowWords(columns, selectedCalls(timeline, decoded));
    const { origin } = process.session;
    const [low, high] = timeColumns(words, Word.startNs);
    const startNs = (row: number): number =>
      (high[row] - origin.high) * HIGH + ((low[row] >>> 0) - origin.low);
    const ranges = citedRanges(timeline, process, words, Word.rangeId, startNs);
    return { process, count: words.count, words, ranges };
  });
