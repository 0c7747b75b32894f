/** `optional` is a u32 whose highest value means absent. The last four point into the heap. */
export type FieldKind =
  | 'u8'
  | 'u16'
  | 'u32'
  | 'i32'
  | 'u64'
  | 'i64'
  | 'optional'
  | 'text'
  | 'bytes'
  | 'ulongs'
  | 'metric-values';

export interface FieldLayout {
  name: string;
  kind: FieldKind;
  /** In bytes from the start of the record. */
  offset: number;
  /** The length of a fixed array. */
  count?: number;
  /** The numbers of an enum, by name. */
  names?: Readonly<Record<string, number>>;
}

export interface StructLayout {
  size: number;
  fields: readonly FieldLayout[];
}

export interface ChunkTypeInfo {
  id: number;
  metadata: boolean;
  layout: StructLayout;
}

/** An absent ordinal, as stored. */
export const ABSENT = 0xffffffff;

/** Rounds a byte count up to the alignment of records and chunks. */
export const align8 = (bytes: number): number => Math.ceil(bytes / 8) * 8;

export const viewOf = (bytes: Uint8Array): DataView =>
  new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
