// Writes the schema's structs as plain C++, so that building halprof needs no FlatBuffers headers.
import { HEAP_KINDS, chunkTypes, isFlags, recordOf } from './reflection.js';

/** @import { Constants, Enum, Field, Schema, Struct } from './reflection.js' */

/** @type {(scalar?: string) => string} */
const cppType = (scalar = '') =>
  scalar === 'i8' ? 'char' : `${scalar[0] === 'u' ? 'uint' : 'int'}${scalar.slice(1)}_t`;
/** @type {(field: Field) => number} */
const fieldBytes = (f) => (f.struct ? 8 : (Number(f.scalar?.slice(1)) / 8) * (f.count || 1));

/** Padding is spelt out, so that a value-initialised record has no stray bytes. @param {Struct} struct */
function definition(struct) {
  const members = struct.fields.map((field, index) => {
    const scalar = field.attributes.has('pointer') ? 'void*' : cppType(field.scalar);
    const type = field.struct ? 'HeapSpan' : (field.enum?.name ?? scalar);
    const initial = field.attributes.has('optional') ? 'kAbsent' : '{}';
    const gap =
      (struct.fields[index + 1]?.offset ?? struct.size) - field.offset - fieldBytes(field);
    return (
      `  ${type} ${field.name}${field.count ? `[${field.count}]` : ''} = ${initial};\n` +
      (gap ? `  uint8_t padding${index}[${gap}] = {};\n` : '')
    );
  });
  const checks = struct.fields.map(
    (f) => `static_assert(offsetof(${struct.name}, ${f.name}) == ${f.offset});\n`,
  );
  return (
    `struct ${struct.name} {\n${members.join('')}};\n` +
    `static_assert(sizeof(${struct.name}) == ${struct.size});\n${checks.join('')}`
  );
}

/** @param {Schema} schema */
function shapes(schema) {
  const cases = chunkTypes(schema).map((type) => {
    const struct = recordOf(schema, type);
    const spans = struct.fields.filter((f) => f.struct).map((f) => f.offset);
    const cited = type.attributes.has('cited');
    const shape = `{${struct.size}, ${spans.length}, {${spans.join(', ')}}, ${cited}}`;
    return `    case ChunkType::k${type.name}: return ${shape};\n`;
  });
  return `// What code that handles any record needs to know of it.
struct RecordShape {
  uint32_t size;  // 0 for an unknown type.
  uint32_t span_count;
  uint32_t span_offsets[8];
  bool cited;  // Other events refer to these records.
};

constexpr RecordShape ShapeOf(ChunkType type) {
  switch (type) {
${cases.join('')}  }
  return {};
}
`;
}

/** Flags are unscoped, so that they can be combined. @param {Enum} e */
function enumeration(e) {
  const values = e.values.map((v) => `  k${v.name} = ${v.value},\n`);
  return `enum ${isFlags(e) ? '' : 'class '}${e.name} : ${cppType(e.scalar)} {\n${values.join('')}};\n`;
}

/** @param {string[]} parts */
const header = (parts, namespace = 'halprof') =>
  [
    `#pragma once\n\n#include <cstddef>\n#include <cstdint>\n\nnamespace ${namespace} {\n`,
    ...parts,
    `}  // namespace ${namespace}\n`,
  ].join('\n');

/** @param {Schema} schema */
export const recordsHeader = (schema) =>
  header([
    'constexpr uint32_t kAbsent = 0xFFFFFFFF;\n',
    'struct HeapSpan {\n  uint32_t offset;\n  uint32_t length;\n};\n',
    ...schema.enums.map(enumeration),
    ...schema.structs.filter((s) => !HEAP_KINDS.has(s.name)).map(definition),
    shapes(schema),
  ]);

/** @param {Schema} schema @param {Constants} constants */
export function protocolHeader(schema, constants) {
  const values = Object.entries(constants).map(([name, { about, u32, u64, string, strings }]) => {
    if (string) return `// ${about}\nconstexpr char k${name}[] = "${string}";\n`;
    const value = strings
      ? `const char* k${name}[] = {${strings.map((text) => `"${text}"`).join(', ')}}`
      : `${cppType(u32 ? 'u32' : 'u64')} k${name} = ${u32 ?? u64}`;
    return `// ${about}\nconstexpr ${value};\n`;
  });
  return header([...values, ...schema.enums.map(enumeration), ...schema.structs.map(definition)]);
}

/** @param {Schema} schema */
export const hipHeader = ({ enums, structs }) =>
  header([...enums.map(enumeration), ...structs.map(definition)], 'halprof::hip');
