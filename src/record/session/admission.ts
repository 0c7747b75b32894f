// Brings a native producer's records into the session's terms, in place: its device numbers become
// the session's, and what the filter rejects is taken out. A measured hot path, so it uses words.
import { ensure } from '../../base/maps.js';
import { COUNTER_SAMPLE_SCOPE, QUEUE_EVENT_TYPE } from '../../format/generated/layouts.js';
import type { ChunkType } from '../../format/generated/records.js';
import {
  CounterSampleWord as Sample,
  QueueDeviceEventWord as Operation,
} from '../../format/generated/words.js';
import { ABSENT } from '../../format/layout.js';
import { TRAITS } from '../../model/generated/traits.js';
import type { LogEntry } from '../native/log-entries.js';
import type { Payload } from '../../format/record-codec.js';
import { wordOf } from '../../format/record-copy.js';
import type { Filter } from '../recorder/filter.js';
import type { ProducerState } from './producer-state.js';

export interface Admitted {
  payload: Payload;
  filtered: number;
  /** Records that name a device which the producer never registered. They are taken out too. */
  malformed: number;
  /** Copies with no device times. */
  untimedCopies: number;
  /** Queues that these records are the first to use. */
  queues: LogEntry[];
}

const TWO_32 = 2 ** 32;
const INTERVAL = COUNTER_SAMPLE_SCOPE['device-time-range'];

const isUntimedCopy = (words: Uint32Array, at: number): boolean =>
  words[at + Operation.type] === QUEUE_EVENT_TYPE.copy &&
  (words[at + Operation.endTick] | words[at + Operation.endTick + 1]) === 0;

function selector(
  type: ChunkType,
  words: Uint32Array,
  source: ProducerState,
  filter: Filter,
): (at: number) => boolean {
  const [device, queue, executable, ordinal, buffer, index] = [
    'device',
    'queue',
    'executableId',
    'functionOrdinal',
    'commandBufferId',
    'commandIndex',
  ].map((name) => wordOf(type, name));
  const wide = new BigUint64Array(words.buffer, words.byteOffset, words.length / 2);
  return (at) => {
    // An interval belongs to no dispatch, and the plan has already chosen its device.
    if (type === 'counter-samples' && words[at + Sample.scope] === INTERVAL) return true;
    const commandBuffer =
      filter.judgesCommandBuffers && buffer >= 0 ? wide[(at + buffer) / 2] : undefined;
    return (
      filter.selectsPlace(
        words[at + device],
        words[at + queue],
        commandBuffer,
        index >= 0 ? words[at + index] : ABSENT,
      ) &&
      source.selectsFunction(
        words[at + executable] + words[at + executable + 1] * TWO_32,
        words[at + ordinal],
      )
    );
  };
}

/** The words of a record that say where it ran. `queue` and `stream` are -1 if it has none. */
interface Place {
  device: number;
  queue: number;
  stream: number;
}

const places = new Map<ChunkType, Place | null>();

const placeOf = (type: ChunkType): Place | null =>
  ensure(places, type, () => {
    const [device, queue, stream] = ['device', 'queue', 'streamId']
      .map((name) => wordOf(type, name))
      .map((word) => (word >= 0 ? word | 0 : -1));
    return device < 0 ? null : { device, queue, stream };
  });

/**
 * Gives `number` to the record at `from`, and to those after it that have the same device and queue.
 * Returns where they end.
 */
function renumberRun(
  words: Int32Array,
  from: number,
  stride: number,
  { device, queue, stream }: Place,
  number: number,
): number {
  const given = words[from + device];
  const ordinal = queue < 0 ? ABSENT | 0 : words[from + queue];
  let at = from;
  for (; at < words.length; at += stride) {
    if (words[at + device] !== given || (queue >= 0 && words[at + queue] !== ordinal)) break;
    words[at + device] = number;
    if (stream < 0) continue;
    words[at + stream] = ordinal;
    words[at + stream + 1] = number;
  }
  return at;
}

export function admit(
  type: ChunkType,
  payload: Payload,
  source: ProducerState,
  filter: Filter,
): Admitted {
  const result: Admitted = { payload, filtered: 0, malformed: 0, untimedCopies: 0, queues: [] };
  const place = placeOf(type);
  if (!place) return result;
  const { bytes, count } = payload;
  const stride = payload.stride >> 2;
  const words = new Uint32Array(bytes.buffer, bytes.byteOffset, count * stride);
  // V8 is quickest with small integers, and `ABSENT` is one only when it is signed.
  const signed = new Int32Array(bytes.buffer, bytes.byteOffset, words.length);
  const selects =
    !filter.isEmpty && TRAITS[type].filtered ? selector(type, words, source, filter) : undefined;
  const numbers = source.deviceNumbers;
  let [lastNumber, lastOrdinal, kept] = [ABSENT, ABSENT, 0];
  for (let from = 0, to; from < words.length; from = to) {
    const given = words[from + place.device];
    const number = given < numbers.length ? numbers[given] : ABSENT;
    const ordinal = place.queue < 0 ? ABSENT : words[from + place.queue];
    to = renumberRun(signed, from, stride, place, number | 0);
    if (given !== ABSENT && given >= numbers.length) {
      result.malformed += (to - from) / stride;
      continue;
    }
    const keptBefore = kept;
    const step = selects ? stride : to - from;
    for (let at = from; at < to; at += step) {
      if (selects && !selects(at)) {
        result.filtered++;
        continue;
      }
      if (kept !== at) words.copyWithin(kept, at, at + step);
      kept += step;
    }
    if (kept === keptBefore || (number === lastNumber && ordinal === lastOrdinal)) continue;
    lastNumber = number;
    lastOrdinal = ordinal;
    const entry = number !== ABSENT && ordinal !== ABSENT && source.declareQueue(number, ordinal);
    if (entry) result.queues.push(entry);
  }
  if (type === 'queue-device-events') {
    for (let at = 0; at < kept; at += stride) if (isUntimedCopy(words, at)) result.untimedCopies++;
  }
  if (kept < words.length) {
    // The heap follows the records.
    bytes.copyWithin(kept * 4, words.byteLength);
    const length = bytes.length - (words.length - kept) * 4;
    result.payload = { ...payload, count: kept / stride, bytes: bytes.subarray(0, length) };
  }
  return result;
}
