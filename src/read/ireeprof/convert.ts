// Converts the records of one chunk between IREE's layout and ours.
import { CHUNK_TYPES } from '../../format/generated/layouts.js';
import { DeviceRecordWord, DispatchEventWord as Word } from '../../format/generated/words.js';
import { viewOf } from '../../format/layout.js';
import type { Payload } from '../../format/record-codec.js';
import type { StoredRows } from '../../format/stored-records.js';
import type { IreeHeader } from './headers.js';
import { DEVICE_FLAG_TICK_FREQUENCY, type IreeLayout } from './layouts.js';
import { trailerBytes, type RecordIndex } from './record-index.js';

const wordsOf = (bytes: Uint8Array): Int32Array =>
  new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length >>> 2);

/** `copyWords` for dispatches, unrolled because they are most of a large file. */
function copyDispatches(
  from: DataView,
  starts: Uint32Array,
  to: Int32Array,
  { device, queue }: IreeHeader,
): void {
  for (let i = 0, out = 0; i < starts.length; i++, out += Word.WORDS) {
    const at = starts[i] | 0;
    to[out + Word.flags] = from.getInt32(at + 4, true);
    to[out + Word.eventId] = from.getInt32(at + 8, true);
    to[out + Word.eventId + 1] = from.getInt32(at + 12, true);
    to[out + Word.submissionId] = from.getInt32(at + 16, true);
    to[out + Word.submissionId + 1] = from.getInt32(at + 20, true);
    to[out + Word.commandBufferId] = from.getInt32(at + 24, true);
    to[out + Word.commandBufferId + 1] = from.getInt32(at + 28, true);
    to[out + Word.executableId] = from.getInt32(at + 32, true);
    to[out + Word.executableId + 1] = from.getInt32(at + 36, true);
    to[out + Word.commandIndex] = from.getInt32(at + 40, true);
    to[out + Word.functionOrdinal] = from.getInt32(at + 44, true);
    to[out + Word.workgroupCount] = from.getInt32(at + 48, true);
    to[out + Word.workgroupCount + 1] = from.getInt32(at + 52, true);
    to[out + Word.workgroupCount + 2] = from.getInt32(at + 56, true);
    to[out + Word.workgroupSize] = from.getInt32(at + 60, true);
    to[out + Word.workgroupSize + 1] = from.getInt32(at + 64, true);
    to[out + Word.workgroupSize + 2] = from.getInt32(at + 68, true);
    to[out + Word.startTick] = from.getInt32(at + 72, true);
    to[out + Word.startTick + 1] = from.getInt32(at + 76, true);
    to[out + Word.endTick] = from.getInt32(at + 80, true);
    to[out + Word.endTick + 1] = from.getInt32(at + 84, true);
    // IREE keeps these two in the chunk's header.
    to[out + Word.device] = device;
    to[out + Word.queue] = queue;
  }
}

const dispatchSources = new WeakMap<IreeLayout, Map<number, number>>();

/** The dispatches of a chunk whose index is `packed`, as they lie in the file. */
export function storedDispatches(
  layout: IreeLayout,
  header: IreeHeader,
  rows: Uint8Array,
): StoredRows {
  const sources =
    dispatchSources.get(layout) ??
    new Map(layout.words.map(({ ours, theirs }) => [ours / 4, theirs / 4]));
  dispatchSources.set(layout, sources);
  const valueOf = (word: Word): number =>
    word === Word.device ? header.device : word === Word.queue ? header.queue : 0;
  return {
    rows,
    stride: layout.size,
    wordOf: (word) => sources.get(word) ?? { value: valueOf(word) },
  };
}

function copyWords(layout: IreeLayout, from: DataView, index: RecordIndex, to: Int32Array): void {
  const stride = CHUNK_TYPES[layout.type].layout.size / 4;
  const { starts, count } = index;
  const { words } = layout;
  for (let i = 0; i < count; i++) {
    for (let w = 0; w < words.length; w++) {
      to[i * stride + (words[w].ours >> 2)] = from.getInt32(starts[i] + words[w].theirs, true);
    }
  }
}

function copyTickFrequencies(
  size: number,
  from: DataView,
  index: RecordIndex,
  to: Int32Array,
): void {
  index.starts.subarray(0, index.count).forEach((at, i) => {
    const record = i * DeviceRecordWord.WORDS;
    const flagged = to[record + DeviceRecordWord.flags] & DEVICE_FLAG_TICK_FREQUENCY;
    if (!flagged || from.getUint32(at, true) < size + 8) return;
    to[record + DeviceRecordWord.tickFrequencyHz] = from.getInt32(at + size, true);
    to[record + DeviceRecordWord.tickFrequencyHz + 1] = from.getInt32(at + size + 4, true);
  });
}

/** The length of what `fromIree` makes of the indexed records. */
export const convertedBytes = ({ type }: IreeLayout, { count, heapBytes }: RecordIndex): number =>
  count * CHUNK_TYPES[type].layout.size + heapBytes;

/**
 * Fills `into`, which is aligned and `convertedBytes` long, from an IREE chunk's payload. Fields that
 * IREE lacks are not written, and so must be zero already.
 */
export function fromIree(
  layout: IreeLayout,
  header: IreeHeader,
  payload: Uint8Array,
  index: RecordIndex,
  into: Uint8Array,
): Uint8Array {
  const from = viewOf(payload);
  const to = wordsOf(into);
  if (layout.type === 'dispatch-events')
    copyDispatches(from, index.starts.subarray(0, index.count), to, header);
  else copyWords(layout, from, index, to);
  if (layout.type === 'devices') copyTickFrequencies(layout.size, from, index, to);
  const stride = CHUNK_TYPES[layout.type].layout.size;
  const heap = into.subarray(index.count * stride);
  for (let i = 0, used = 0; layout.trailers.length > 0 && i < index.count; i++) {
    let at = index.starts[i] + layout.size;
    for (const trailer of layout.trailers) {
      const length = trailerBytes(from, index.starts[i], trailer);
      heap.set(payload.subarray(at, (at += length)), used);
      to[(i * stride + trailer.ours) / 4] = used;
      to[(i * stride + trailer.ours) / 4 + 1] = length;
      used += length;
    }
  }
  return into;
}

/** What follows the fixed struct of record `i` in IREE's layout, part by part. */
function trailingParts(
  layout: IreeLayout,
  payload: Payload,
  view: DataView,
  i: number,
): Uint8Array[] {
  const { count, stride, bytes } = payload;
  const record = i * stride;
  if (layout.type === 'devices') {
    const at = record + DeviceRecordWord.tickFrequencyHz * 4;
    const flags = view.getUint32(record + DeviceRecordWord.flags * 4, true);
    return flags & DEVICE_FLAG_TICK_FREQUENCY ? [bytes.subarray(at, at + 8)] : [];
  }
  return layout.trailers.map(({ ours, elementBytes }) => {
    const start = count * stride + view.getUint32(record + ours, true);
    const length = view.getUint32(record + ours + 4, true);
    return bytes.subarray(start, start + length - (length % elementBytes));
  });
}

const hasTrailers = ({ type, trailers }: IreeLayout): boolean =>
  trailers.length > 0 || type === 'devices';

/** The length of what `toIree` makes of a payload. */
export function ireeBytes(layout: IreeLayout, payload: Payload): number {
  let length = payload.count * layout.size;
  if (!hasTrailers(layout)) return length;
  const view = viewOf(payload.bytes);
  for (let i = 0; i < payload.count; i++) {
    for (const part of trailingParts(layout, payload, view, i)) length += part.length;
  }
  return length;
}

/** The payload of an IREE chunk that holds these records, less the fields that only we have. */
export function toIree(layout: IreeLayout, payload: Payload): Uint8Array {
  const bytes = new Uint8Array(ireeBytes(layout, payload));
  const [from, to] = [viewOf(payload.bytes), viewOf(bytes)];
  for (let i = 0, at = 0; i < payload.count; i++) {
    const record = at;
    for (const { theirs, ours } of layout.words) {
      to.setInt32(record + theirs, from.getInt32(i * payload.stride + ours, true), true);
    }
    at += layout.size;
    if (hasTrailers(layout)) {
      for (const [n, part] of trailingParts(layout, payload, from, i).entries()) {
        const trailer = layout.trailers.at(n);
        if (trailer)
          to.setUint32(record + trailer.theirs, part.length / trailer.elementBytes, true);
        bytes.set(part, at);
        at += part.length;
      }
    }
    to.setUint32(record, layout.type === 'executable-traces' ? layout.size : at - record, true);
  }
  return bytes;
}
