// Compiles schemas/options.json into validators that need no ajv at run time.
import Ajv from 'ajv';
import standalone from 'ajv/dist/standalone/index.js';

/** @param {{ $id: string, $defs: Record<string, object> }} schema */
export function validators(schema) {
  const ajv = new Ajv({
    schemas: [schema],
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
