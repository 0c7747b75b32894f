// Records as objects, to and from bytes, driven by the generated layouts. Bulk paths use the word
// offsets of generated/words.ts instead.
import { HalprofError } from '../base/errors.js';
import { CHUNK_TYPES, METRIC_VALUE } from './generated/layouts.js';
import type { ChunkType, Records } from './generated/records.js';
import { ABSENT, viewOf, type FieldKind, type FieldLayout, type StructLayout } from './layout.js';
import type { StoredRecords } from './stored-records.js';

/** `count` records, `stride` bytes apart, and then their heap. */
export interface Payload {
  count: number;
  stride: number;
  bytes: Uint8Array;
  /** The records as they were read, if `bytes` is made only when it is asked for. */
  stored?: StoredRecords | undefined;
}

/** Chunk types by their number. */
export const CHUNK_TYPE_OF_ID = new Map(
  Object.entries(CHUNK_TYPES).map(([type, { id }]) => [id, type as ChunkType]),
);

type Fields = Record<string, unknown>;
type HeapKind = 'text' | 'bytes' | 'ulongs' | 'metric-values';

interface Scalar {
  size: number;
  get(view: DataView, at: number): unknown;
  set(view: DataView, at: number, value: unknown): void;
}

const SCALARS: Record<Exclude<FieldKind, HeapKind>, Scalar> = {
  u8: {
    size: 1,
    get: (v, at) => v.getUint8(at),
    set: (v, at, x) => v.setUint8(at, Number(x ?? 0)),
  },
  u16: {
    size: 2,
    get: (v, at) => v.getUint16(at, true),
    set: (v, at, x) => v.setUint16(at, Number(x ?? 0), true),
  },
  u32: {
    size: 4,
    get: (v, at) => v.getUint32(at, true),
    set: (v, at, x) => v.setUint32(at, Number(x ?? 0), true),
  },
  i32: {
    size: 4,
    get: (v, at) => v.getInt32(at, true),
    set: (v, at, x) => v.setInt32(at, Number(x ?? 0), true),
  },
  u64: {
    size: 8,
    get: (v, at) => v.getBigUint64(at, true),
    set: (v, at, x) => v.setBigUint64(at, (x ?? 0n) as bigint, true),
  },
  i64: {
    size: 8,
    get: (v, at) => v.getBigInt64(at, true),
    set: (v, at, x) => v.setBigInt64(at, (x ?? 0n) as bigint, true),
  },
  optional: {
    size: 4,
    get: (v, at) => (v.getUint32(at, true) === ABSENT ? null : v.getUint32(at, true)),
    set: (v, at, x) => v.setUint32(at, Number(x ?? ABSENT), true),
  },
};

const bufferOf = (bytes: Uint8Array): Buffer =>
  Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

const HEAP_VALUES: Record<
  HeapKind,
  { get(bytes: Uint8Array): unknown; set(value: never): Uint8Array }
> = {
  text: { get: (bytes) => bufferOf(bytes).toString(), set: (text: string) => Buffer.from(text) },
  bytes: { get: (bytes) => new Uint8Array(bytes), set: (bytes: Uint8Array) => bytes },
  ulongs: {
    get: (bytes) => [...new BigUint64Array(new Uint8Array(bytes).buffer, 0, bytes.length >>> 3)],
    set: (values: bigint[]) => new Uint8Array(BigUint64Array.from(values).buffer),
  },
  'metric-values': {
    get: (bytes) => {
      const stride = METRIC_VALUE.size;
      const count = Math.floor(bytes.length / stride);
      return [...decodeStructs(METRIC_VALUE, { count, stride, bytes })];
    },
    set: (values: Fields[]) => encode(METRIC_VALUE, values).bytes,
  },
};

export const inHeap = (kind: FieldKind): kind is HeapKind => kind in HEAP_VALUES;

/** Makes the function that reads one field of the record at `at`. */
function fieldReader(
  field: FieldLayout,
  view: DataView,
  heap: Uint8Array,
): (at: number) => unknown {
  const { kind, offset, count, names } = field;
  if (inHeap(kind)) {
    return (at) => {
      const start = view.getUint32(at + offset, true);
      const length = view.getUint32(at + offset + 4, true);
      return HEAP_VALUES[kind].get(heap.subarray(start, start + length));
    };
  }
  const scalar = SCALARS[kind];
  if (count) {
    return (at) => {
      const items = [];
      for (let i = 0; i < count; i++) items.push(scalar.get(view, at + offset + i * scalar.size));
      return items;
    };
  }
  if (!names) return (at) => scalar.get(view, at + offset);
  const byNumber = new Map<unknown, string>(Object.entries(names).map(([name, n]) => [n, name]));
  return (at) => {
    const value = scalar.get(view, at + offset);
    return byNumber.get(value) ?? value;
  };
}

function writeScalars(
  scalar: Scalar,
  field: FieldLayout,
  view: DataView,
  at: number,
  value: unknown,
): void {
  if (!field.count) {
    scalar.set(view, at, typeof value === 'string' ? field.names?.[value] : value);
    return;
  }
  const items = (value ?? []) as ArrayLike<unknown>;
  for (let i = 0; i < field.count; i++) scalar.set(view, at + i * scalar.size, items[i]);
}

/** As `decodeRecords`, for any layout, and one record at a time. */
export function* decodeStructs(layout: StructLayout, payload: Payload): Generator<Fields, void> {
  const { count, stride, bytes } = checkPayload(layout, payload);
  const [view, heap] = [viewOf(bytes), bytes.subarray(count * stride)];
  const names = layout.fields.map(({ name }) => name);
  const readers = layout.fields.map((field) => fieldReader(field, view, heap));
  // Copies of this keep V8's fast layout, which an object that grows this many fields would lose.
  const blank: Fields = Object.fromEntries(names.map((name) => [name, null]));
  for (let at = 0; at < count * stride; at += stride) {
    const record = { ...blank };
    for (let i = 0; i < names.length; i++) record[names[i]] = readers[i](at);
    yield record;
  }
}

function encode(layout: StructLayout, records: readonly Fields[]): Payload {
  const fixed = new Uint8Array(records.length * layout.size);
  const view = viewOf(fixed);
  const parts: Uint8Array[] = [fixed];
  let heapLength = 0;
  records.forEach((record, index) => {
    for (const field of layout.fields) {
      const at = index * layout.size + field.offset;
      const value = record[field.name];
      if (!inHeap(field.kind)) {
        writeScalars(SCALARS[field.kind], field, view, at, value);
      } else if (value !== undefined) {
        const part = HEAP_VALUES[field.kind].set(value as never);
        view.setUint32(at, heapLength, true);
        view.setUint32(at + 4, part.length, true);
        heapLength += part.length;
        parts.push(part);
      }
    }
  });
  return { count: records.length, stride: layout.size, bytes: Buffer.concat(parts) };
}

/** Throws `DATA_LOSS` unless such records can be a payload of `length` bytes. */
export function checkSize(
  layout: StructLayout,
  { count, stride }: Pick<Payload, 'count' | 'stride'>,
  length: number,
): void {
  if (count * stride > length || (count > 0 && stride * 4 < layout.size)) {
    const claim = `${count} records of ${stride} bytes`;
    throw new HalprofError('DATA_LOSS', `${claim} cannot be a payload of ${length} bytes`);
  }
}

/** Checks a payload's size, and pads records of an earlier, shorter layout with zeros. */
export function widen(layout: StructLayout, payload: Payload): Payload {
  const { count, stride, bytes } = payload;
  checkSize(layout, payload, bytes.length);
  if (stride >= layout.size) return payload;
  const wide = new Uint8Array(bytes.length + count * (layout.size - stride));
  for (let i = 0; i < count; i++)
    wide.set(bytes.subarray(i * stride, (i + 1) * stride), i * layout.size);
  wide.set(bytes.subarray(count * stride), count * layout.size);
  return { count, stride: layout.size, bytes: wide };
}

/** Widens a payload and checks that its heap holds every span. Throws `DATA_LOSS` otherwise. */
export function checkPayload(layout: StructLayout, payload: Payload): Payload {
  const wide = widen(layout, payload);
  const { count, stride, bytes } = wide;
  const heapLength = bytes.length - count * stride;
  // Spans do not overlap, which bounds what a hostile payload can make us allocate.
  let heapLeft = heapLength;
  for (const field of layout.fields) {
    if (!inHeap(field.kind)) continue;
    const view = viewOf(bytes);
    for (let index = 0, at = field.offset; index < count; index++, at += stride) {
      const length = view.getUint32(at + 4, true);
      heapLeft -= length;
      if (view.getUint32(at, true) + length > heapLength || heapLeft < 0) {
        throw new HalprofError('DATA_LOSS', `${field.name} of record ${index} is outside its heap`);
      }
    }
  }
  return wide;
}

/** Enums come back by name where it is known. Throws `DATA_LOSS` if the payload is malformed. */
export function decodeRecords<T extends ChunkType>(type: T, payload: Payload): Records[T][] {
  return [...decodeStructs(CHUNK_TYPES[type].layout, payload)] as unknown as Records[T][];
}

/** Fields that are left out become zero, absent or empty. */
export function encodeRecords<T extends ChunkType>(
  type: T,
  records: readonly Partial<Records[T]>[],
): Payload {
  return encode(CHUNK_TYPES[type].layout, records);
}
