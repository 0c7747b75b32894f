// Writes what schemas/records.fbs declares of each chunk type, as a table in TypeScript.
import { chunkTypes, enumNamed } from './reflection.js';
import { camel, kebab } from './typescript.js';

/** @import { Schema } from './reflection.js' */

const TRAITS = ['ring', 'filtered', 'definition', 'accounts', 'incidental'];

/** @param {Schema} schema */
export function traitTable(schema) {
  const known = enumNamed(schema, 'Family').values.map((v) => v.name);
  const gateWords = schema.structs.find((s) => s.name === 'Gate')?.fields[0].count ?? 0;
  const rows = chunkTypes(schema).map(({ name, value, attributes }) => {
    if (attributes.has('ring') && value >= gateWords)
      throw new Error(`the Gate has no word for ${name}`);
    const families = (attributes.get('families')?.split(' ') ?? []).map((family) => {
      if (!known.includes(family)) throw new Error(`${name}: ${family} is not a Family`);
      return `'${kebab(family)}'`;
    });
    const traits = TRAITS.map((trait) => `${camel(trait)}: ${attributes.has(trait)}`);
    return `  '${kebab(name)}': { ${traits.join(', ')}, families: [${families.join(', ')}] },\n`;
  });
  return `import type { ChunkType, Family } from '../../format/generated/records.js';

/** schemas/records.fbs says what each means. */
export interface Traits {
${TRAITS.map((trait) => `  readonly ${camel(trait)}: boolean;\n`).join('')}  readonly families: readonly Family[];
}

export const TRAITS: Record<ChunkType, Traits> = {
${rows.join('')}};
`;
}
