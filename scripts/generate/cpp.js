// Writes the schema's structs as plain C++, so that building halprof needs no FlatBuffers headers.
import { HEAP_KINDS, chunkTypes } from './reflection.js';

/** @import { Field, Schema, Struct } from './reflection.js' */

/** @type {(scalar?: string) => string} */
const cppType = (scalar = '') => `${scalar[0] === 'u' ? 'uint' : 'int'}${scalar.slice(1)}_t`;
/** @type {(field: Field) => number} */
const fieldBytes = (f) => (f.struct ? 8 : (Number(f.scalar?.slice(1)) / 8) * (f.count || 1));

/** Padding is spelt out, so that a value-initialised record has no stray bytes. @param {Struct} struct */
function definition(struct) {
  const members = struct.fields.map((field, index) => {
    const type = field.struct ? 'HeapSpan' : (field.enum?.name ?? cppType(field.scalar));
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
    const struct = schema.structs.find((s) => s.name === type.attributes.get('record'));
    const spans = struct?.fields.filter((f) => f.struct).map((f) => f.offset) ?? [];
    const shape = `{${struct?.size}, ${spans.length}, {${spans.join(', ')}}}`;
    return `    case ChunkType::k${type.name}: return ${shape};\n`;
  });
  return `// What code that handles any record needs to know of it.
struct RecordShape {
  uint32_t size;  // 0 for an unknown type.
  uint32_t span_count;
  uint32_t span_offsets[8];
};

constexpr RecordShape ShapeOf(ChunkType type) {
  switch (type) {
${cases.join('')}  }
  return {};
}
`;
}

/** @param {Schema} schema */
export function recordsHeader(schema) {
  const enums = schema.enums.map((e) => {
    const values = e.values.map((v) => `  k${v.name} = ${v.value},\n`);
    return `enum class ${e.name} : ${cppType(e.scalar)} {\n${values.join('')}};\n`;
  });
  return [
    '#pragma once\n\n#include <cstddef>\n#include <cstdint>\n\nnamespace halprof {\n',
    'constexpr uint32_t kAbsent = 0xFFFFFFFF;\n',
    'struct HeapSpan {\n  uint32_t offset;\n  uint32_t length;\n};\n',
    ...enums,
    ...schema.structs.filter((s) => !HEAP_KINDS.has(s.name)).map(definition),
    shapes(schema),
    '}  // namespace halprof\n',
  ].join('\n');
}
