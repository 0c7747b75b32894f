import { ApiCallWord as Word } from '../../format/generated/words.js';
import { nsBetween, wordsOf } from '../../format/words.js';
import { callKindOf, isSelectedCall, rangeOfCall } from '../../model/call-events.js';
import { optional, streamOf } from '../../model/scopes.js';
import { directionOf } from '../../model/timed-events.js';
import {
  longColumn,
  rangeColumn,
  rangePathColumn,
  recordTable,
  varyingWords,
  wallStartColumn,
  wordColumn,
  type RecordColumn,
  type RowRecords,
} from './record-table.js';
import type { MakeTable } from './table.js';

const id = (name: string, word: Word): RecordColumn<RowRecords> =>
  longColumn(name, 'uint64', () => word, { zero: null });

const durationAt = (words: Uint32Array, at: number): number =>
  nsBetween(words, at + Word.startNs, at + Word.endNs);

const start = longColumn('start_ns', 'int64', () => Word.startNs, { zero: 0 });

/** A record that has its end before its start has neither an end nor a duration. */
const END_COLUMNS: RecordColumn<RowRecords>[] = [
  {
    name: 'end_ns',
    type: 'int64',
    fill({ count, words, at }, values) {
      for (let row = 0; row < count; row++) {
        const low = at[row] + Word.endNs;
        if (durationAt(words, at[row]) < 0) values.push(null);
        else values.pushWords(words[low], words[low + 1]);
      }
    },
  },
  {
    name: 'duration_ns',
    type: 'int64',
    fill({ count, words, at }, values) {
      for (let row = 0; row < count; row++) {
        const ns = durationAt(words, at[row]);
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

/** One row for each call into the GPU's runtime. */
export const callsTable: MakeTable = (timeline) =>
  recordTable(callColumns(), ({ chunk, process }) => {
    if (chunk.type !== 'api-calls') return undefined;
    const { words, step, end } = wordsOf(chunk.payload);
    const selected: number[] = [];
    for (let at = 0; at < end; at += step)
      if (isSelectedCall(timeline, process, words, at)) selected.push(at);
    const ranges = selected.map((at) => rangeOfCall(timeline, process, words, at));
    const [count, at] = [selected.length, new Int32Array(selected)];
    return { process, count, words, at, varying: varyingWords(words, at, count, step), ranges };
  });
