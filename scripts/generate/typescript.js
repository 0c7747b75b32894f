// Writes the schema's structs as TypeScript: decoded types, layout tables and constant offsets.
import { HEAP_KINDS, chunkTypes, isFlags } from './reflection.js';

/** @import { Enum, Field, Named, Schema, Struct } from './reflection.js' */

/** @param {string} name */
export const camel = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
/** @param {string} name */
export const kebab = (name) => name.replace(/(?<=.)[A-Z]/g, '-$&').toLowerCase();
/** @param {string} name */
export const upper = (name) => kebab(name).replaceAll('-', '_').toUpperCase();
/** @type {(item: Named, indent?: string) => string} */
export const doc = (item, indent = '') =>
  item.doc.length ? `${indent}/** ${item.doc.join(' ')} */\n` : '';
/** @param {Schema} schema */
const valueEnums = (schema) => schema.enums.filter((e) => e.name !== 'ChunkType' && !isFlags(e));
/** @param {Schema} schema */
const plainStructs = (schema) => schema.structs.filter((s) => !HEAP_KINDS.has(s.name));
/** @param {Schema} schema */
const records = (schema) => plainStructs(schema).filter((s) => s.file === 'records.fbs');

/** @param {Field} field */
function decodedType(field) {
  if (field.struct) return HEAP_KINDS.get(field.struct)?.type;
  if (field.enum) return `${field.enum.name} | number`;
  if (field.attributes.has('optional')) return 'number | null';
  return (field.scalar?.endsWith('64') ? 'bigint' : 'number') + (field.count ? '[]' : '');
}

/** @param {Schema} schema */
export function recordTypes(schema) {
  const enums = valueEnums(schema).map(
    (e) =>
      `${doc(e)}export type ${e.name} = ${e.values.map((v) => `'${kebab(v.name)}'`).join(' | ')};\n`,
  );
  const interfaces = records(schema).map((struct) => {
    const fields = struct.fields.map(
      (f) => `${doc(f, '  ')}  ${camel(f.name)}: ${decodedType(f)};\n`,
    );
    return `${doc(struct)}export interface ${struct.name} {\n${fields.join('')}}\n`;
  });
  const byType = chunkTypes(schema).map(
    (v) => `${doc(v, '  ')}  '${kebab(v.name)}': ${v.attributes.get('record')};\n`,
  );
  return [
    ...enums,
    ...interfaces,
    `/** The record of each chunk type. */\nexport interface Records {\n${byType.join('')}}\n`,
    'export type ChunkType = keyof Records;\n',
  ].join('\n');
}

/** @param {Field} field */
function fieldLayout(field) {
  const plain = field.attributes.has('optional') ? 'optional' : field.scalar;
  const kind = field.struct ? HEAP_KINDS.get(field.struct)?.kind : plain;
  const count = field.count ? `, count: ${field.count}` : '';
  const names = field.enum ? `, names: ${upper(field.enum.name)}` : '';
  return `    { name: '${camel(field.name)}', kind: '${kind}', offset: ${field.offset}${count}${names} },\n`;
}

/** @param {Schema} schema */
export function layoutTables(schema) {
  const enums = valueEnums(schema).map((e) => {
    const values = e.values.map((v) => `'${kebab(v.name)}': ${v.value}`).join(', ');
    return `export const ${upper(e.name)} = { ${values} } as const;\n`;
  });
  const layouts = records(schema).map(
    (s) =>
      `export const ${upper(s.name)}: StructLayout = {\n  size: ${s.size},\n` +
      `  fields: [\n${s.fields.map(fieldLayout).join('')}  ],\n};\n`,
  );
  const byType = chunkTypes(schema).map((v) => {
    const layout = upper(String(v.attributes.get('record')));
    const metadata = v.attributes.has('metadata');
    return `  '${kebab(v.name)}': { id: ${v.value}, metadata: ${metadata}, layout: ${layout} },\n`;
  });
  return [
    "import type { ChunkTypeInfo, StructLayout } from '../layout.js';\n" +
      "import type { ChunkType } from './records.js';\n",
    enums.join(''),
    ...layouts,
    `export const CHUNK_TYPES: Record<ChunkType, ChunkTypeInfo> = {\n${byType.join('')}};\n`,
  ].join('\n');
}

/** @param {Enum} e */
export function constEnum(e) {
  const values = e.values.map((v) => `${doc(v, '  ')}  ${v.name} = ${v.value},\n`);
  return `${doc(e)}export const enum ${e.name} {\n${values.join('')}}\n`;
}

/** @param {Struct} struct */
export function wordEnum(struct) {
  const fields = struct.fields
    .filter((f) => f.offset % 4 === 0)
    .map((f) => `  ${camel(f.name)} = ${f.offset / 4},\n`);
  return `export const enum ${struct.name}Word {\n${fields.join('')}  WORDS = ${struct.size / 4},\n}\n`;
}

/** Constants that the compiler inlines into hot paths. @param {Schema} schema */
export function wordOffsets(schema) {
  const ids = chunkTypes(schema).map((v) => `  ${v.name} = ${v.value},\n`);
  return [
    `export const enum ChunkId {\n${ids.join('')}}\n`,
    ...schema.enums.filter(isFlags).map(constEnum),
    '// Offsets in 32-bit words. A 16-bit field in the upper half of a word has no entry.\n',
    ...plainStructs(schema).map(wordEnum),
  ].join('\n');
}
