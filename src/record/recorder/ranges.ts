// Writes range events. Unlike the generated writers, these take a name, which follows the record in
// its ring, and an end repeats the id of its begin.
import { RANGE_EVENT_TYPE, RANGE_ROLE } from '../../format/generated/layouts.js';
import { RangeEventWord as Range } from '../../format/generated/words.js';
import { wrongValue } from '../../options/values.js';
import { MAX_RING_TEXT_BYTES } from '../generated/protocol.js';
import type { RangeOptions } from './events.js';
import * as put from './fields.js';
import type { RingWriter } from './ring-writer.js';

const { hrtime } = process;

const OPTIONS = ['parent', 'correlationId', 'step'];
const NO_TEXT = new Uint8Array(0);
/** It has room for one more character, so that a name that is too long shows. */
const nameBytes = Buffer.allocUnsafeSlow(MAX_RING_TEXT_BYTES + 4);

/** Claims a slot and fills all but its `rangeId`. Returns as `ring.claim` does. */
function fill(ring: RingWriter, type: number, name: Uint8Array, options: RangeOptions): number {
  const at = ring.claimWithText(name);
  if (at < 0) return at;
  put.uint64(ring, at + Range.parentId, 'parent', options.parent ?? 0);
  put.uint64(ring, at + Range.correlationId, 'correlationId', options.correlationId ?? 0);
  ring.words[at + Range.type] = type;
  ring.words[at + Range.threadId] = ring.threadId;
  ring.words[at + Range.name] = 0;
  ring.words[at + Range.name + 1] = name.length;
  ring.words[at + Range.role] = options.step ? RANGE_ROLE.step : RANGE_ROLE.none;
  ring.words[at + Range.shapes] = ring.words[at + Range.shapes + 1] = 0;
  ring.wide[(at + Range.hostTimeNs) >> 1] = hrtime.bigint();
  return at;
}

export function writeRangeStart(
  ring: RingWriter,
  type: 'begin' | 'mark',
  name: string,
  options: RangeOptions,
): number {
  const length = typeof name === 'string' ? nameBytes.write(name) : Infinity;
  if (length > MAX_RING_TEXT_BYTES)
    throw wrongValue('range: name', 'a string of at most 64 KiB', name);
  put.checkObject(ring.method, options);
  for (const option in options) {
    if (!OPTIONS.includes(option)) throw put.unknownField(ring.method, options, option, OPTIONS);
  }
  if (typeof (options.step ?? false) !== 'boolean')
    throw wrongValue('range: step', 'true or false', options.step);
  const text = nameBytes.subarray(0, length);
  const at = fill(ring, RANGE_EVENT_TYPE[type], text, options);
  return at < 0 ? 0 : ring.publish(at + Range.rangeId, ring.slotsWith(text));
}

export function writeRangeEnd(ring: RingWriter, range: number): void {
  const at = fill(ring, RANGE_EVENT_TYPE.end, NO_TEXT, {});
  if (at < 0) return;
  put.uint64(ring, at + Range.rangeId, 'id', range);
  ring.commit(1);
}
