// Writes, for each chunk type with a `method`, what a Recorder needs to record it: the type of the
// method's argument, a check of its field names, and a function that stores it in a ring.
// The functions are straight-line code, so that V8 specialises each to the events that it sees.
import { chunkTypes, isFlags, recordOf } from './reflection.js';
import { camel, kebab } from './typescript.js';

/** @import { Field, Schema, Struct } from './reflection.js' */

/**
 * A field of the method's argument. `about` is its documentation, and `code` checks and stores it.
 * @typedef {{ name: string, type: string, needed: boolean, readsClock: boolean, about: string[], code: string[] }} Input
 */

/** Fields that the caller knows by another name. @type {Record<string, Partial<Input> | undefined>} */
const REFERENCES = {
  executable_id: { name: 'function', type: 'ExecutableFunction' },
  command_buffer_id: {
    name: 'commandBuffer',
    about: ["An id from `registerCommandBuffer`, or the runtime's own."],
  },
  name_id: { name: 'name', type: 'string', about: ["The function's, such as `submit`."] },
  range_id: { name: 'range', type: 'number', about: ['An id from `beginRange`.'] },
};

/** The words of the fields that the recorder fills. @type {Record<string, string[] | undefined>} */
const FILLED = {
  device: ['place.device'],
  queue: ['place.queue'],
  stream_id: ['place.queue', 'place.device'],
  thread_id: ['ring.threadId'],
};

/** @param {string} name */
const pascal = (name) => name[0].toUpperCase() + name.slice(1);
/** @type {(offset: number, value: string | number) => string} */
const setWord = (offset, value) => `words[at + ${offset / 4}] = ${value};`;
/** @type {(offset: number, value: string) => string} */
const setWide = (offset, value) => `wide[(at >> 1) + ${offset / 8}] = ${value};`;

/** @type {(schema: Schema, names: string) => number} */
function flagBits(schema, names) {
  const flags = schema.enums.filter(isFlags).flatMap((e) => e.values);
  return names.split(' ').reduce((bits, name) => {
    const flag = flags.find((f) => f.name === name);
    if (!flag) throw new Error(`${name} is not a flag`);
    return bits | flag.value;
  }, 0);
}

/** The caller may say `none` only where saying nothing means it. @param {Field} field */
const choicesOf = ({ enum: e, attributes }) =>
  (e?.values ?? []).filter(
    (v) => v.name !== 'None' || !(attributes.has('needed') || attributes.has('fallback')),
  );

/** A field's type in the argument, and the function of fields.ts that stores it. @param {Field} field */
function kindOf(field) {
  const { scalar, count } = field;
  if (count === 3 && scalar === 'u32') return ['Triple', 'put.triple'];
  if (!count && scalar === 'u64') return ['Uint64', 'put.uint64'];
  if (!count && scalar === 'i64') return ['Uint64', 'put.time'];
  if (!count && scalar === 'i32') return ['number', 'put.int32'];
  if (field.name === 'name_id') return ['string', 'put.callName'];
  if (count || scalar !== 'u32')
    throw new Error(`a recorder cannot take a field like ${field.name}`);
  if (!field.enum) return ['number', 'put.uint32'];
  const names = choicesOf(field).map((v) => `'${kebab(v.name)}'`);
  return [names.join(' | '), `put${field.enum.name}${names[0] === "'none'" ? 'OrNone' : ''}`];
}

/** The code for a field that the caller left out. @param {Field} field */
function storeDefault({ offset, scalar, count, attributes, enum: e }) {
  const fallback = attributes.get('fallback');
  if (attributes.has('now')) return setWide(offset, 'hrtime.bigint()');
  if (scalar === 'u64' || scalar === 'i64') return setWide(offset, `${fallback ?? 0}n`);
  if (count) return [0, 4, 8].map((axis) => setWord(offset + axis, 0)).join(' ');
  const value = e?.values.find((v) => v.name === fallback)?.value ?? fallback;
  return setWord(offset, value ?? (attributes.has('optional') ? '0xffffffff' : 0));
}

/** Whether a field is zero unless the caller gives it. @type {(struct: Struct, field: Field) => boolean} */
const restsAtZero = (struct, { name, attributes }) =>
  !['now', 'fallback', 'optional'].some((a) => attributes.has(a)) &&
  !(name === 'flags' && struct.fields.some((f) => f.attributes.has('sets')));

/** @param {Struct} struct @param {string} name */
function offsetOf(struct, name) {
  const field = struct.fields.find((f) => f.name === name);
  if (!field) throw new Error(`${struct.name} needs a field ${name}`);
  return field.offset;
}

/** @type {(struct: Struct, field: Field) => Input} */
function inputOf(struct, field) {
  const { attributes } = field;
  const [type, store] = kindOf(field);
  const input = {
    name: camel(field.name),
    type,
    needed: attributes.has('needed'),
    readsClock: attributes.has('now'),
    about: [...field.doc],
    ...REFERENCES[field.name],
  };
  const fallback = attributes.get('fallback');
  if (input.readsClock) input.about.push('Now, by default.');
  if (fallback) input.about.push(`\`${kebab(fallback)}\`, by default.`);
  const [at, value] = [`at + ${field.offset / 4}`, `$${input.name}`];
  if (input.name === 'function') {
    const ordinalAt = `at + ${offsetOf(struct, 'function_ordinal') / 4}`;
    return { ...input, code: [`put.executableFunction(ring, ${at}, ${ordinalAt}, ${value});`] };
  }
  const given = `${store}(ring, ${at}, '${input.name}', ${value});`;
  if (input.needed) return { ...input, code: [given] };
  if (restsAtZero(struct, field)) {
    const index = struct.fields.filter(isInput).indexOf(field);
    if (index > 29) throw new Error(`${struct.name} has more fields than usedFields has bits`);
    const bit = 1 << index;
    const code = [
      `if (${value} !== undefined) { ring.usedFields |= ${bit}; ${given} }`,
      `else if (usedFields & ${bit}) { ${storeDefault(field)} }`,
    ];
    return { ...input, code };
  }
  return {
    ...input,
    code: [`if (${value} === undefined) { ${storeDefault(field)} }`, `else ${given}`],
  };
}

/** @param {Field} field */
const isInput = ({ name, attributes }) =>
  !FILLED[name] &&
  name !== 'function_ordinal' &&
  !['serial', 'fixed'].some((a) => attributes.has(a));

/**
 * The code for the fields that the caller has no say in. A ring starts as zeros, so padding and
 * fields that are fixed at 0 need none.
 * @type {(schema: Schema, struct: Struct) => string[]}
 */
const storeTheRest = (schema, struct) =>
  struct.fields.flatMap(({ name, offset, attributes }) => {
    const fixed = attributes.get('fixed');
    if (fixed !== undefined) return fixed === '0' ? [] : setWord(offset, flagBits(schema, fixed));
    return (FILLED[name] ?? []).map((value, i) => setWord(offset + 4 * i, value));
  });

/** The code for what one field says of another. @type {(schema: Schema, struct: Struct) => string[]} */
const relateFields = (schema, struct) =>
  struct.fields.flatMap((field) => {
    const [flag, earlier] = ['sets', 'not_before'].map((name) => field.attributes.get(name));
    const name = REFERENCES[field.name]?.name ?? camel(field.name);
    if (flag)
      return `if ($${name}) words[at + ${offsetOf(struct, 'flags') / 4}] |= ${flagBits(schema, flag)};`;
    if (!earlier) return [];
    return `put.checkOrder(ring, '${camel(earlier)}', $${camel(earlier)}, '${name}', $${name});`;
  });

/** @param {Schema} schema */
const methodsOf = (schema) =>
  chunkTypes(schema).flatMap((type) => {
    const method = type.attributes.get('method');
    if (!method) return [];
    if (!type.attributes.has('ring')) throw new Error(`${type.name} has a method but no ring`);
    const struct = recordOf(schema, type);
    const inputs = struct.fields.filter(isInput).map((field) => inputOf(struct, field));
    return { type, method, struct, inputs, argument: `${pascal(method)}Fields` };
  });

/** @param {Schema} schema */
export function eventTypes(schema) {
  /** @type {(lines: string[], indent: string) => string} */
  const comment = (lines, indent) => (lines.length ? `${indent}/** ${lines.join(' ')} */\n` : '');
  const interfaces = methodsOf(schema).map(({ method, inputs, argument }) => {
    const fields = inputs.map(
      ({ name, type, needed, about }) =>
        `${comment(about, '  ')}  ${name}${needed ? `: ${type}` : `?: ${type} | undefined`};\n`,
    );
    return `/** What \`recorder.${method}\` takes. */\nexport interface ${argument} {\n${fields.join('')}}\n`;
  });
  return [
    "import type { Uint64 } from '../../options/values.js';\n" +
      "import type { ExecutableFunction, Triple } from '../recorder/events.js';\n",
    ...interfaces,
  ].join('\n');
}

/** @param {Field} field */
function enumWriter(field) {
  const choices = choicesOf(field).map((v) => [`'${kebab(v.name)}'`, v.value]);
  return `function ${kindOf(field)[1]}(ring: RingWriter, at: number, name: string, value: unknown): void {
  switch (value) {
${choices.map(([name, value]) => `    case ${name}: ring.words[at] = ${value}; return;\n`).join('')}  }
  throw put.wrongChoice(ring, name, [${choices.map(([name]) => name).join(', ')}], value);
}
`;
}

/** @param {Schema} schema */
export function eventWriters(schema) {
  const methods = methodsOf(schema);
  const functions = methods.map(({ method, struct, inputs, argument }) => {
    const serial = struct.fields.find((f) => f.attributes.has('serial'));
    if (!serial) throw new Error(`${struct.name} needs a field with the attribute serial`);
    const names = inputs.map(({ name }) => `'${name}'`);
    const code = [
      ...inputs.flatMap((input) => (input.readsClock ? [] : input.code)),
      ...storeTheRest(schema, struct),
      // Last, so that the slot's cache lines arrive while the clock is read.
      ...inputs.flatMap((input) => (input.readsClock ? input.code : [])),
      ...relateFields(schema, struct),
    ];
    return `export function check${pascal(method)}(event: events.${argument}): void {
  put.checkObject('${method}', event);
  for (const name in event) {
    switch (name) {
      ${names.map((name) => `case ${name}:`).join(' ')} continue;
    }
    throw put.unknownField('${method}', event, name, [${names.join(', ')}]);
  }
}

export function write${pascal(method)}(ring: RingWriter, place: put.Place, event: events.${argument}): number {
${inputs.map(({ name }) => `  const $${name} = event.${name};\n`).join('')}  const at = ring.claim();
  if (at < 0) return 0;
  const { words, wide, usedFields } = ring;
${code.map((line) => `  ${line}\n`).join('')}  return ring.publish(at + ${serial.offset / 4}, 1);
}
`;
  });
  const enums = methods.flatMap(({ struct }) => struct.fields.filter((f) => f.enum && isInput(f)));
  const rings = methods.map(
    ({ type, method, struct }) =>
      `  ${method}: open('${method}', ${type.value}, ${struct.size / 4}),\n`,
  );
  return [
    `import * as put from '../recorder/fields.js';
import type { RingWriter } from '../recorder/ring-writer.js';
import type * as events from './events.js';

const { hrtime } = process;

/** One thread's writers, by the method that uses each. */
export const ringsByMethod = (open: (method: string, type: number, slotWords: number) => RingWriter) => ({
${rings.join('')}});
`,
    ...new Set(enums.map(enumWriter)),
    ...functions,
  ].join('\n');
}
