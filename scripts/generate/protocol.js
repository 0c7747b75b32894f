// Writes protocol.fbs, hip.fbs and constants.json as TypeScript. cpp.js writes them as C++.
import { constEnum, doc, kebab, upper, wordEnum } from './typescript.js';
import { enumNamed, partOf } from './reflection.js';

/** @import { Constants, Schema } from './reflection.js' */

/** @type {(names: string[]) => string} */
const list = (names) => `[${names.map((name) => `'${name}'`).join(', ')}] as const`;

/** @param {Schema} schema */
export function statusNames(schema) {
  const names = enumNamed(schema, 'StatusCode').values.map((v) => upper(v.name));
  const about = "IREE's status names. The index of each is its number in a capture.";
  return `/** ${about} */\nexport const STATUS_NAMES = ${list(names)};\n`;
}

/** @param {Schema} schema @param {Constants} constants */
export function protocolModule(schema, constants) {
  const { enums, structs } = partOf(schema, 'protocol.fbs');
  const requests = enumNamed(schema, 'Request');
  const values = Object.entries(constants).map(([name, { about, u32, u64, string, strings }]) => {
    const number = u32 ?? u64;
    if (number && !Number.isSafeInteger(Number(number))) throw new Error(`${name} is too large`);
    const value = number ?? (strings ? list(strings) : `'${string}'`);
    return `/** ${about} */\nexport const ${upper(name)} = ${value};\n`;
  });
  const requestNames = list(requests.values.map((v) => kebab(v.name)));
  return [
    ...values,
    `${doc(requests)}export const REQUEST_NAMES = ${requestNames};\n`,
    ...enums.filter((e) => e !== requests && e.name !== 'StatusCode').map(constEnum),
    ...structs.map(wordEnum),
  ].join('\n');
}

/** @param {Schema} schema */
export function hipModule(schema) {
  /** @type {(constant: string, name: string) => string} */
  const names = (constant, name) => {
    const values = list(enumNamed(schema, name).values.map((v) => kebab(v.name)));
    return `/** The index of each is its number in the addon. */\nexport const ${constant} = ${values};\n`;
  };
  return [
    names('BACKENDS', 'Runtime'),
    names('TIMER_MODES', 'TimerMode'),
    ...schema.structs.map(wordEnum),
  ].join('\n');
}
