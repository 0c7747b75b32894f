import { CHUNK_TYPES } from '../../format/generated/layouts.js';
import type { ChunkType, Records } from '../../format/generated/records.js';
import type { FieldKind, StructLayout } from '../../format/layout.js';
import { decodeStructs, type Payload } from '../../format/record-codec.js';

type RawValue<V> = [V] extends [string]
  ? Uint8Array
  : [V] extends [string | number | null]
    ? number
    : V;

/** A record as IREE sees it: enums and absent ordinals are numbers, and text is unchecked bytes. */
export type Raw<T extends ChunkType> = { [K in keyof Records[T]]: RawValue<Records[T][K]> };

const RAW_KINDS: Partial<Record<FieldKind, FieldKind>> = { text: 'bytes', optional: 'u32' };

export function rawRecords<T extends ChunkType>(type: T, payload: Payload): Iterable<Raw<T>> {
  const { size, fields } = CHUNK_TYPES[type].layout;
  const layout: StructLayout = {
    size,
    fields: fields.map((f) => ({ ...f, kind: RAW_KINDS[f.kind] ?? f.kind, names: undefined })),
  };
  return decodeStructs(layout, payload) as Iterable<Raw<T>>;
}

/** One character for each byte. The export is encoded the same way, so names pass through intact. */
export const byteString = (bytes: Uint8Array): string => Buffer.from(bytes).toString('latin1');
