// Checks option objects against schemas/options.json, and says in plain words what is wrong.
import { invalid } from '../base/errors.js';
import { unknownChoice } from '../base/near-miss.js';
import * as validators from './generated/validators.js';
import { shown, wrongValue } from './values.js';

type SchemaName = keyof typeof validators extends `validate${infer Name}` ? Name : never;

/** What ajv reports, with `verbose`. */
interface Violation {
  keyword: string;
  instancePath: string;
  params: Record<string, unknown>;
  data: unknown;
  parentSchema: {
    type?: string | string[];
    enum?: string[];
    description?: string;
    minimum?: number;
    maximum?: number;
    properties?: object;
  };
}

/** What the option should have been, such as `an integer from 1 to 8`. */
function expectation({ parentSchema: schema }: Violation): string {
  if (schema.description) return schema.description;
  const types = [schema.type ?? []]
    .flat()
    .map((type) => type.replace(/^(?!null)/, /^[aio]/.test(type) ? 'an ' : 'a '));
  const range = schema.minimum === undefined ? '' : ` from ${schema.minimum} to ${schema.maximum}`;
  return types.join(' or ') + range;
}

function explain(operation: string, violation: Violation): Error {
  const { keyword, params, data, parentSchema } = violation;
  const path = violation.instancePath
    .slice(1)
    .replace(/\/(\d+)(?=\/|$)/g, '[$1]')
    .replaceAll('/', '.');
  const name = `${operation}: ${path || 'options'}`;
  if (keyword === 'additionalProperties') {
    const key = String(params.additionalProperty);
    const known = Object.keys(parentSchema.properties ?? {});
    const given = shown((data as Record<string, unknown>)[key]);
    return invalid(
      `${operation}: ${unknownChoice(`${path} option`.trim(), key, known)} (given ${given})`,
    );
  }
  if (keyword === 'required') return invalid(`${name} must have ${String(params.missingProperty)}`);
  if (!parentSchema.enum) return wrongValue(name, expectation(violation), data);
  if (typeof data === 'string')
    return invalid(`${name}: ${unknownChoice('value', data, parentSchema.enum)}`);
  return wrongValue(name, `one of ${parentSchema.enum.join(', ')}`, data);
}

/** Throws `INVALID_ARGUMENT`, naming the option and its value. */
export function checkOptions(operation: string, schema: SchemaName, options: unknown): void {
  const validate = validators[`validate${schema}`] as ((data: unknown) => boolean) & {
    errors: Violation[];
  };
  if (!validate(options)) throw explain(operation, validate.errors[0]);
}
