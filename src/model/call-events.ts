// Calls into the GPU's runtime as objects, for exporters. See timed-events.ts for the loop.
import { CALL_KIND } from '../format/generated/layouts.js';
import { ApiCallWord as Word } from '../format/generated/words.js';
import { nsSince, unsignedAt, wordsOf } from '../format/words.js';
import type { RangePath } from './ranges.js';
import { optional, streamOf, type Process } from './scopes.js';
import { directionOf } from './timed-events.js';
import type { Step, Timeline } from './timeline.js';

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

/** The selected calls of a step, in record order. They may be kept. With `flags`, only those that have one of them. */
export function* callEvents(timeline: Timeline, step: Step, flags = 0): Generator<CallEvent, void> {
  const { chunk, process } = step;
  if (chunk.type !== 'api-calls') return;
  const { selector, ranges } = timeline;
  const { words, step: stride, end } = wordsOf(chunk.payload);
  for (let at = 0; at < end; at += stride) {
    if (flags !== 0 && (words[at + Word.flags] & flags) === 0) continue;
    const ns = nsSince(words, at + Word.startNs, process.session.origin);
    const device = optional(words[at + Word.device]);
    // A call that names no device may hold up any.
    if (!selector.hasTime(ns) || (device !== null && !selector.hasDevice(device))) continue;
    const range = ranges.at(process, words, at + Word.rangeId, ns);
    const startNs = BigInt.asIntN(64, unsignedAt(words, at + Word.startNs));
    const endNs = BigInt.asIntN(64, unsignedAt(words, at + Word.endNs));
    yield {
      process,
      name: process.callSites.callName(words[at + Word.nameId]),
      kind: KINDS[words[at + Word.kind]] ?? 'other',
      flags: words[at + Word.flags],
      result: words[at + Word.result] | 0,
      callId: unsignedAt(words, at + Word.callId),
      rangeId: unsignedAt(words, at + Word.rangeId),
      threadId: words[at + Word.threadId],
      range: range ? range.name : null,
      rangePath: range?.path,
      site: process.callSites.site(words[at + Word.stackId]),
      device,
      stream: streamOf(words[at + Word.streamKey]),
      direction: directionOf(words[at + Word.direction]),
      bytes: unsignedAt(words, at + Word.bytes),
      startNs,
      endNs: endNs < startNs ? null : endNs,
    };
  }
}
