// Compiles schemas/options.json into validators that need no ajv at run time.
import Ajv from 'ajv';
import standalone from 'ajv/dist/standalone/index.js';
import { enumNamed } from './reflection.js';
import { kebab } from './typescript.js';

/** @import { Constants, Schema } from './reflection.js' */

/** What options.json refers to as `halprof-records`. @param {Schema} records @param {Constants} constants */
function sharedDefinitions(records, constants) {
  /** @param {string} name */
  const choices = (name) => ({
    enum: enumNamed(records, name)
      .values.filter((v) => v.value !== 0)
      .map((v) => kebab(v.name)),
  });
  const $defs = {
    Family: choices('Family'),
    CommandOperationType: choices('CommandOperationType'),
    RingCapacity: { type: 'integer', minimum: 1, maximum: Number(constants.MaxRingSlots.u32) },
  };
  return { $id: 'halprof-records', $defs };
}

/**
 * @param {{ $id: string, $defs: Record<string, object> }} schema
 * @param {Schema} records
 * @param {Constants} constants
 */
export function validators(schema, records, constants) {
  const ajv = new Ajv({
    schemas: [schema, sharedDefinitions(records, constants)],
    verbose: true,
    allowUnionTypes: true,
    code: { source: true, esm: true, lines: true },
  });
  const names = Object.keys(schema.$defs).filter((name) => name.endsWith('Options'));
  const exports = names.map((name) => [`validate${name}`, `${schema.$id}#/$defs/${name}`]);
  const code = standalone(ajv, Object.fromEntries(exports));
  if (code.includes('require(')) throw new Error('a schema keyword needs the ajv runtime');
  return `// @ts-nocheck\n${code}\n`;
}
