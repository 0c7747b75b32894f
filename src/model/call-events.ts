// Calls into the GPU's runtime as objects, for exporters. See timed-events.ts for the loop.
import { CALL_KIND } from '../format/generated/layouts.js';
import { ApiCallWord as Word } from '../format/generated/words.js';
import { nsSince, unsignedAt, wordsOf } from '../format/words.js';
import type { Range, RangePath } from './ranges.js';
import { optional, streamOf, type Process } from './scopes.js';
import { directionOf } from './timed-events.js';
import type { DecodedChunk, Timeline } from './timeline.js';

const KINDS = Object.keys(CALL_KIND);

export interface CallEvent {
  process: Process;
  name: string;
  /** `launch`, `wait`, `copy` and so on. */
  kind: string;
  /** The bits of `CallFlag`. */
  flags: number;
  /** The runtime's own code, where 0 is success. */
  result: number;
  /** Each id is 0 if there is none. */
  callId: bigint;
  rangeId: bigint;
  threadId: number;
  range: string | null;
  rangePath: RangePath | undefined;
  site: string | null;
  device: number | null;
  stream: number | null;
  direction: string | null;
  /** 0 if unknown. */
  bytes: bigint;
  /** On its own host's clock. The end is null if the record has it before the start. */
  startNs: bigint;
  endNs: bigint | null;
}

export const callKindOf = (word: number): string => KINDS[word] ?? 'other';

/** The range that the call at `words[at]` was made in. */
export function rangeOfCall(
  { ranges }: Timeline,
  process: Process,
  words: Uint32Array,
  at: number,
): Range | undefined {
  const ns = nsSince(words, at + Word.startNs, process.session.origin);
  return ranges.at(process, words, at + Word.rangeId, ns);
}

export function isSelectedCall(
  timeline: Timeline,
  process: Process,
  words: Uint32Array,
  at: number,
): boolean {
  const { selector } = timeline;
  const device = optional(words[at + Word.device]);
  return (
    selector.hasTime(nsSince(words, at + Word.startNs, process.session.origin)) &&
    // A call that names no device may hold up any.
    (device === null || selector.hasDevice(device)) &&
    (!selector.byRange || rangeOfCall(timeline, process, words, at)?.selected === true)
  );
}

/** The records of a chunk of calls, or only those that have one of `flags`. */
function recordsWith({ chunk, columns }: DecodedChunk, flags: number): ReturnType<typeof wordsOf> {
  if (flags === 0) return wordsOf(chunk.payload);
  const rows: number[] = [];
  if (((columns.constant(Word.flags) ?? flags) & flags) !== 0) {
    const column = columns.column(Word.flags);
    for (let row = 0; row < columns.count; row++) if (column[row] & flags) rows.push(row);
  }
  const step: number = Word.WORDS;
  const words = new Uint32Array(rows.length * step);
  rows.forEach((row, i) => columns.record(row, words.subarray(i * step, (i + 1) * step)));
  return { words, step, end: words.length };
}

/**
 * The selected calls of a chunk, in record order. They may be kept. With `flags`, only those that have
 * one of them.
 */
export function* callEvents(
  timeline: Timeline,
  decoded: DecodedChunk,
  flags = 0,
): Generator<CallEvent, void> {
  const { chunk, process } = decoded;
  if (chunk.type !== 'api-calls') return;
  const { words, step: stride, end } = recordsWith(decoded, flags);
  for (let at = 0; at < end; at += stride) {
    if (!isSelectedCall(timeline, process, words, at)) continue;
    const range = rangeOfCall(timeline, process, words, at);
    const startNs = BigInt.asIntN(64, unsignedAt(words, at + Word.startNs));
    const endNs = BigInt.asIntN(64, unsignedAt(words, at + Word.endNs));
    yield {
      process,
      name: process.callSites.callName(words[at + Word.nameId]),
      kind: callKindOf(words[at + Word.kind]),
      flags: words[at + Word.flags],
      result: words[at + Word.result] | 0,
      callId: unsignedAt(words, at + Word.callId),
      rangeId: unsignedAt(words, at + Word.rangeId),
      threadId: words[at + Word.threadId],
      range: range ? range.name : null,
      rangePath: range?.path,
      site: process.callSites.site(words[at + Word.stackId]),
      device: optional(words[at + Word.device]),
      stream: streamOf(words[at + Word.streamKey]),
      direction: directionOf(words[at + Word.direction]),
      bytes: unsignedAt(words, at + Word.bytes),
      startNs,
      endNs: endNs < startNs ? null : endNs,
    };
  }
}
