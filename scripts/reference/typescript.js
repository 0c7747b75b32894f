// The reference of the npm package: the declarations in dist/, with their comments.
import ts from 'typescript';
import { root } from '../tools.js';

const { Alias, Class, Function, Interface, TypeAlias, Value, Variable } = ts.SymbolFlags;

/** Users get instances from functions, so a constructor is hidden too. @param {ts.Node} node */
const isHidden = (node) =>
  ts.isConstructorDeclaration(node) ||
  (ts.isClassElement(node) && /^(#|private |protected )/.test(node.getText()));

/** A type that is drawn from a table, and is shown by its members. @param {ts.Node} node */
const isDerived = (node) =>
  ts.isTypeAliasDeclaration(node) && /^(keyof |\()typeof /.test(node.type.getText());

class Reference {
  /** @type {Set<ts.Symbol>} The exports, and then the package's other types that they name. */
  reached = new Set();

  /** @param {string[]} files */
  constructor(files) {
    const options = { module: ts.ModuleKind.NodeNext, lib: ['lib.es2023.d.ts'], types: [] };
    this.program = ts.createProgram(files, options);
    this.checker = this.program.getTypeChecker();
  }

  /** Sees through re-exports, and through `const f: typeof g`. @param {ts.Symbol} symbol */
  resolve(symbol) {
    const target = symbol.flags & Alias ? this.checker.getAliasedSymbol(symbol) : symbol;
    const typed = target.flags & Variable ? this.checker.getTypeOfSymbol(target).symbol : undefined;
    return typed && typed.flags & Function ? typed : target;
  }

  /** @type {(file: string) => [string, ts.Symbol][]} */
  exportsOf = (file) => {
    const source = this.program.getSourceFile(file);
    const module = source && this.checker.getSymbolAtLocation(source);
    if (!module) throw new Error(`${file} is not built`);
    return this.checker.getExportsOfModule(module).map((symbol) => {
      this.reached.add(this.resolve(symbol));
      return [symbol.name, this.resolve(symbol)];
    });
  };

  /** @param {ts.Node} node */
  follow = (node) => {
    if (isHidden(node) || isDerived(node)) return;
    const named = ts.isIdentifier(node) && this.checker.getSymbolAtLocation(node);
    const symbol = named && this.resolve(named);
    // A class that is neither exported nor extended is no part of the API.
    const kinds = ts.isExpressionWithTypeArguments(node.parent)
      ? Class | Interface | TypeAlias
      : Interface | TypeAlias;
    if (symbol && symbol.flags & kinds) {
      const file = symbol.declarations?.[0].getSourceFile().fileName;
      if (file?.startsWith(`${root}/dist/`)) this.reached.add(symbol);
    }
    node.forEachChild(this.follow);
  };

  /** @param {ts.Declaration} node */
  codeOf(node) {
    let code = node.getText().replace(/^(export )?(declare )?/, '');
    if (ts.isVariableDeclaration(node)) code = `const ${code};`;
    if (ts.isClassDeclaration(node))
      for (const member of node.members.filter(isHidden))
        code = code.replace(member.getFullText(), '');
    if (isDerived(node)) {
      const flags = ts.TypeFormatFlags.NoTruncation | ts.TypeFormatFlags.InTypeAlias;
      const members = this.checker.typeToString(
        this.checker.getTypeAtLocation(node),
        undefined,
        flags,
      );
      code = code.replace(/=.*/s, `= ${members};`);
    }
    const comment = ts.getJSDocCommentsAndTags(node).at(-1)?.getText();
    return (comment ? `${comment}\n${code}` : code).replaceAll('    ', '  ');
  }

  /** Functions and classes come before types. @param {[string, ts.Symbol][]} symbols */
  entries(symbols) {
    /** @param {[string, ts.Symbol]} entry */
    const key = ([name, { flags }]) => `${flags & Function ? 0 : flags & Value ? 1 : 2}${name}`;
    return symbols
      .sort((a, b) => key(a).localeCompare(key(b), 'en'))
      .map(([name, { declarations = [] }]) => {
        const code = declarations.map((node) => this.codeOf(node)).join('\n');
        return `### ${name}\n\n\`\`\`ts\n${code}\n\`\`\``;
      });
  }
}

/**
 * Returns the page's paragraphs.
 * @param {Record<string, string>} entryPoints For each, its file of declarations.
 */
export function typescriptReference(entryPoints) {
  const reference = new Reference(Object.values(entryPoints));
  const sections = Object.entries(entryPoints).flatMap(([name, file]) => [
    `## \`${name}\``,
    ...reference.entries(reference.exportsOf(file)),
  ]);
  const exported = reference.reached.size;
  for (const { declarations = [] } of reference.reached) declarations.forEach(reference.follow);
  const others = [...reference.reached].slice(exported);
  return [
    ...sections,
    '## Types that these use',
    'They are not exported, so their names may change.',
    ...reference.entries(others.map((symbol) => [symbol.name, symbol])),
  ];
}
