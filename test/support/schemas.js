import assert from 'node:assert/strict';
import fs from 'node:fs';
import Ajv from 'ajv/dist/2020.js';

/** The published schemas leave room for later fields. Tests refuse any that they do not describe. */
function close(schema) {
  if (schema?.type === 'object' && !('additionalProperties' in schema)) {
    schema.unevaluatedProperties = false;
  }
  for (const child of [
    schema?.items,
    ...(schema?.anyOf ?? []),
    ...Object.values(schema?.properties ?? {}),
  ]) {
    if (child) close(child);
  }
}

function validator(name) {
  const schema = JSON.parse(
    fs.readFileSync(new URL(`../../schemas/${name}.json`, import.meta.url)),
  );
  close(schema);
  close(schema.$defs.kernels);
  const validate = new Ajv({ allowUnionTypes: true }).compile(schema);
  return (value) => {
    assert.deepEqual(JSON.parse(JSON.stringify(value)), value, 'it is plain JSON');
    assert.ok(validate(value), JSON.stringify(validate.errors));
    return value;
  };
}

/** Each asserts that its argument follows the schema, and returns it. */
export const validSummary = validator('summary');
export const validDiff = validator('diff');
export const validReplay = validator('replay');
