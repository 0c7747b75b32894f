// Lets TypeScript use what the AssemblyScript in src/**/*.wasm.ts exports, with the same names.
//
// Each exported function becomes a function that takes an `Arena` first. Each exported class becomes
// a `Struct` with its public fields and methods, and `make` for its constructor. What is `@inline`,
// generic, or of a type that JavaScript cannot hold is for WebAssembly alone.
import ts from 'typescript';

const SCALARS = new Map([
  ['bool', { type: 'boolean', bytes: 1, access: 'Uint8' }],
  ['i32', { type: 'number', bytes: 4, access: 'Int32' }],
  ['usize', { type: 'number', bytes: 4, access: 'Int32' }],
  ['f64', { type: 'number', bytes: 8, access: 'Float64' }],
]);
const ARRAYS = new Map([
  ['U8s', 'Uint8Array'],
  ['I32s', 'Int32Array'],
  ['F64s', 'Float64Array'],
]);
/** How a field of any other type is stored: it is an address or an enum. */
const WORD = { bytes: 4, access: 'Int32' };

/** @typedef {{ type: string, toWasm: (js: string) => string, toJs?: (wasm: string) => string }} Crossing */
/** @typedef {ts.FunctionDeclaration | ts.MethodDeclaration | ts.ConstructorDeclaration} Callable */

/** @type {(node: ts.Node, word: string) => boolean} */
const has = (node, word) =>
  Boolean(/** @type {ts.HasModifiers} */ (node).modifiers?.some((m) => m.getText() === word));

/** @type {(node: ts.Node) => string} */
const commentOf = (node) => ts.getJSDocCommentsAndTags(node).at(0)?.getText().concat('\n') ?? '';

/** @param {{ name?: ts.Node }} node */
const nameOf = (node) => node.name?.getText() ?? '';

class Binder {
  /** The lines of the module's entry, in AssemblyScript. @type {string[]} */
  entry = [];

  /** @param {Map<string, string>} layers The layer of each class that is bound. */
  constructor(layers) {
    this.layers = layers;
  }

  /** @type {(node: ts.TypeNode | undefined, arena: string) => Crossing | undefined} */
  crossing(node, arena) {
    const text = node?.getText() ?? 'void';
    const same = (/** @type {string} */ value) => value;
    const [scalar, array] = [SCALARS.get(text), ARRAYS.get(text)];
    if (text === 'void') return { type: text, toWasm: same, toJs: same };
    if (text === 'bool')
      return { type: 'boolean', toWasm: (v) => `+${v}`, toJs: (v) => `${v} > 0` };
    if (scalar) return { type: scalar.type, toWasm: same, toJs: same };
    if (array) return { type: array, toWasm: (v) => `${v}.byteOffset` };
    if (!this.layers.has(text)) return undefined;
    return {
      type: text,
      toWasm: (v) => `${v}.address`,
      toJs: (v) => `new ${text}(${arena}, ${v})`,
    };
  }

  /**
   * Exports `callee` from the module as `name`, and returns the TypeScript after the name of what calls
   * it. `owner` is the class of a method, and `made` that of a constructor.
   * @type {(node: Callable, name: string, callee: string, of: { owner?: string, made?: string }) => string | undefined}
   */
  call(node, name, callee, { owner, made }) {
    const arena = owner ? 'this.arena' : 'arena';
    const resultType = made ?? node.type?.getText() ?? 'void';
    const result = made
      ? { type: made, toJs: (/** @type {string} */ v) => `new ${made}(arena, ${v})` }
      : this.crossing(node.type, arena);
    const parameters = node.parameters.map((p) => ({
      name: nameOf(p),
      wasm: p.type?.getText(),
      crossing: this.crossing(p.type, arena),
    }));
    if (node.typeParameters || !result?.toJs || parameters.some((p) => !p.crossing)) return;
    const declared = [
      ...(owner ? [`self: ${owner}`] : []),
      ...parameters.map((p) => `${p.name}: ${p.wasm}`),
    ];
    const body = `${resultType === 'void' ? '' : 'return '}${callee}(${parameters.map((p) => p.name)})`;
    this.entry.push(`export function ${name}(${declared}): ${resultType} { ${body}; }`);
    const signature = [
      ...(owner ? [] : ['arena: Arena']),
      ...parameters.map((p) => `${p.name}: ${p.crossing?.type}`),
    ];
    const passed = [
      ...(owner ? ['this.address'] : []),
      ...parameters.map((p) => p.crossing?.toWasm(p.name)),
    ];
    const called = result.toJs(`${arena}.exports.${name}(${passed.join(', ')})`);
    return `(${signature.join(', ')}): ${result.type} { ${result.type === 'void' ? '' : 'return '}${called}; }`;
  }

  /** @type {(node: ts.PropertyDeclaration, offset: number, access: string) => string} */
  field(node, offset, access) {
    const [name, crossing] = [nameOf(node), this.crossing(node.type, 'this.arena')];
    if (!crossing) return '';
    const [at, order] = [`this.address + ${offset}`, access === 'Uint8' ? '' : ', true'];
    // An array does not know its length, so JavaScript can only set it.
    const read = crossing.toJs?.(`this.view.get${access}(${at}${order})`);
    const write = `this.view.set${access}(${at}, ${crossing.toWasm('value')}${order})`;
    const getter = read ? `get ${name}(): ${crossing.type} { return ${read}; }\n` : '';
    const setter = `set ${name}(value: ${crossing.type}) { ${write}; }\n`;
    return commentOf(node) + getter + (has(node, 'readonly') ? '' : setter);
  }

  /** @type {(node: ts.ClassDeclaration) => string} */
  struct(node) {
    const owner = nameOf(node);
    let [text, end] = ['', 0];
    for (const member of node.members) {
      const bound = !has(member, 'private') && !has(member, '@inline') && !has(member, 'static');
      if (ts.isPropertyDeclaration(member)) {
        const { bytes, access } = SCALARS.get(member.type?.getText() ?? '') ?? WORD;
        end = Math.ceil(end / bytes) * bytes + bytes;
        if (bound) text += this.field(member, end - bytes, access);
      } else if (ts.isConstructorDeclaration(member)) {
        const rest = this.call(member, `make${owner}`, `new ${owner}`, { made: owner });
        if (rest) text += `${commentOf(member)}static make${rest}\n`;
      } else if (ts.isMethodDeclaration(member) && bound) {
        const name = nameOf(member);
        const rest = this.call(member, `${owner}_${name}`, `self.${name}`, { owner });
        if (rest) text += `${commentOf(member)}${name}${rest}\n`;
      }
    }
    // The compiler folds this away if it lays the fields out as they were counted here.
    this.entry.push(
      `if (offsetof<${owner}>() != ${end}) ERROR('${owner} has a field that cannot be bound');`,
    );
    return `${commentOf(node)}export class ${owner} extends Struct {\n${text}}\n`;
  }
}

/** @type {(node: ts.Node) => node is ts.ClassDeclaration} */
const isStruct = (node) =>
  ts.isClassDeclaration(node) && has(node, 'export') && !node.typeParameters;

/**
 * `sources` has the text of each file, by its path in src/. Returns the module's entry, and the
 * TypeScript for each layer.
 * @type {(sources: Map<string, string>) => { entry: string, bindings: Map<string, string> }}
 */
export function bind(sources) {
  const files = [...sources].map(([file, text]) => ({
    layer: file.split('/')[0],
    module: `./${file.replace(/\.ts$/, '')}`,
    statements: ts.createSourceFile(file, text, ts.ScriptTarget.Latest, true).statements,
  }));
  const layers = new Map(
    files.flatMap(({ layer, statements }) =>
      statements.filter(isStruct).map((node) => [nameOf(node), layer]),
    ),
  );
  const binder = new Binder(layers);
  const imports = [`import { ${[...ARRAYS.keys()]} } from './base/memory.wasm';`];
  const bodies = new Map(files.map(({ layer }) => [layer, '']));
  for (const { layer, module, statements } of files) {
    for (const node of statements) {
      let text = '';
      if (isStruct(node)) {
        imports.push(`import { ${nameOf(node)} } from '${module}';`);
        text = binder.struct(node);
      } else if (ts.isFunctionDeclaration(node) && has(node, 'export')) {
        const name = nameOf(node);
        const rest = binder.call(node, name, `${name}_`, {});
        imports.push(`import { ${name} as ${name}_ } from '${module}';`);
        if (rest) text = `${commentOf(node)}export function ${name}${rest}\n`;
      }
      bodies.set(layer, bodies.get(layer) + text);
    }
  }
  const bindings = [...bodies].map(([layer, body]) => {
    const used = [...layers].filter(([name, home]) => home !== layer && body.includes(`: ${name}`));
    const head = [
      `// Generated from src/${layer}/**/*.wasm.ts by scripts/compile.js. Do not edit.`,
      `import { Struct, type Arena } from '../base/arena.js';`,
      ...used.map(([name, home]) => `import { ${name} } from '../${home}/wasm.generated.js';`),
    ];
    return /** @type {const} */ ([layer, `${head.join('\n')}\n\n${body}`]);
  });
  return { entry: [...imports, ...binder.entry].join('\n'), bindings: new Map(bindings) };
}
