// Reads the binary schema (.bfbs) in which flatc reports layouts. Slot numbers are those of
// FlatBuffers' reflection.fbs.
import { ByteBuffer } from 'flatbuffers';

/**
 * @typedef {{ name: string, doc: string[], attributes: Map<string, string> }} Named
 * @typedef {Named & { value: number }} EnumValue
 * @typedef {Named & { scalar: string, values: EnumValue[], file: string }} Enum
 * @typedef {Named & { offset: number, scalar?: string, count: number, enum?: Enum, struct?: string }} Field
 * @typedef {Named & { size: number, fields: Field[], file: string }} Struct
 * @typedef {{ enums: Enum[], structs: Struct[] }} Schema
 * @typedef {Record<string, { about: string, u32?: string, u64?: string, string?: string, strings?: string[] }>} Constants
 */

/** @type {Record<number, string | undefined>} */
const SCALARS = { 3: 'i8', 4: 'u8', 6: 'u16', 7: 'i32', 8: 'u32', 9: 'i64', 10: 'u64' };
const BASE_TYPE_ARRAY = 17;

class Table {
  /** @param {ByteBuffer} buffer @param {number} position */
  constructor(buffer, position) {
    this.buffer = buffer;
    this.position = position;
  }

  /** Where a field lies, or 0 if it is absent. @param {number} slot */
  at(slot) {
    const offset = this.buffer.__offset(this.position, 4 + 2 * slot);
    return offset && this.position + offset;
  }

  /** @param {number} slot @param {'Uint8' | 'Uint16' | 'Int32'} type */
  number(slot, type, fallback = 0) {
    return this.at(slot) ? this.buffer[`read${type}`](this.at(slot)) : fallback;
  }

  /** @param {number} slot */
  string(slot) {
    return this.at(slot) ? String(this.buffer.__string(this.at(slot))) : '';
  }

  /** @param {number} slot */
  table(slot) {
    return new Table(this.buffer, this.buffer.__indirect(this.at(slot)));
  }

  /** The positions of a vector's offsets. @param {number} slot */
  items(slot) {
    const at = this.at(slot);
    const length = at && this.buffer.__vector_len(at);
    return Array.from({ length }, (_, index) => this.buffer.__vector(at) + 4 * index);
  }

  /** @param {number} slot */
  tables(slot) {
    return this.items(slot).map((at) => new Table(this.buffer, this.buffer.__indirect(at)));
  }

  /** @param {number} attributesSlot @param {number} docSlot @returns {Named} */
  named(attributesSlot, docSlot) {
    return {
      name: this.string(0).replace('halprof.', ''),
      doc: this.items(docSlot).map((at) => String(this.buffer.__string(at)).trim()),
      attributes: new Map(this.tables(attributesSlot).map((kv) => [kv.string(0), kv.string(1)])),
    };
  }
}

/** @param {Uint8Array} bytes @returns {Schema} */
export function readSchema(bytes) {
  const buffer = new ByteBuffer(bytes);
  const root = new Table(buffer, buffer.readInt32(0));
  const objects = root.tables(0);
  const enums = root.tables(1).map((table) => ({
    ...table.named(4, 5),
    scalar: String(SCALARS[table.table(3).number(0, 'Uint8')]),
    file: table.string(6).replace(/^.*\//, ''),
    values: table
      .tables(1)
      .map((value) => ({ ...value.named(5, 4), value: value.number(1, 'Int32') })),
  }));

  /** @type {(table: Table) => Field} */
  const field = (table) => {
    const type = table.table(1);
    const base = type.number(0, 'Uint8');
    const scalar = SCALARS[base === BASE_TYPE_ARRAY ? type.number(1, 'Uint8') : base];
    const index = type.number(2, 'Int32', -1);
    return {
      ...table.named(9, 10),
      offset: table.number(3, 'Uint16'),
      scalar,
      count: type.number(3, 'Uint16'),
      enum: scalar ? enums[index] : undefined,
      struct: scalar ? undefined : objects[index].named(5, 6).name,
    };
  };

  const structs = objects.map((table) => ({
    ...table.named(5, 6),
    size: table.number(4, 'Int32'),
    file: table.string(7).replace(/^.*\//, ''),
    fields: table
      .tables(1)
      .map(field)
      .sort((a, b) => a.offset - b.offset),
  }));
  return { enums, structs };
}

/** The structs that stand for a stretch of a chunk's heap, with their names in TypeScript. */
export const HEAP_KINDS = new Map([
  ['Text', { kind: 'text', type: 'string' }],
  ['Bytes', { kind: 'bytes', type: 'Uint8Array' }],
  ['Ulongs', { kind: 'ulongs', type: 'bigint[]' }],
  ['MetricValues', { kind: 'metric-values', type: 'MetricValue[]' }],
]);

/** @param {Schema} schema @param {string} name */
export function enumNamed(schema, name) {
  const found = schema.enums.find((e) => e.name === name);
  if (!found) throw new Error(`the schema has no enum ${name}`);
  return found;
}

/** @param {Schema} schema */
export const chunkTypes = (schema) => enumNamed(schema, 'ChunkType').values;

/** @param {Schema} schema @param {EnumValue} type */
export function recordOf(schema, type) {
  const found = schema.structs.find((s) => s.name === type.attributes.get('record'));
  if (!found) throw new Error(`the record of ${type.name} names no struct`);
  return found;
}

/** What these files declare. @type {(schema: Schema, ...files: string[]) => Schema} */
export const partOf = (schema, ...files) => ({
  enums: schema.enums.filter((e) => files.includes(e.file)),
  structs: schema.structs.filter((s) => files.includes(s.file)),
});

/** @param {Enum} e */
export const isFlags = (e) => e.attributes.has('bit_flags');
