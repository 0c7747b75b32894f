// Names: namespaces, classes, operators, lambdas, local entities, and references to earlier ones.
import { constraint } from './expressions.cjs';
import { OPERATORS } from './operators.cjs';
import { NOTHING, type Phrase, plain, spell } from './phrase.cjs';
import { type Reader, TemplateScope } from './reader.cjs';
import { encoding } from './symbols.cjs';
import {
  atParameterDeclaration,
  parameterDeclaration,
  templateParameter,
  withArguments,
} from './templates.cjs';
import { cvQualifiers, decltype, type } from './types.cjs';

/** What the name of a function says about its signature. Names of types are read without it. */
export interface NameFacts {
  /** Such as ` const &`. */
  qualifiers: string;
  isTemplate?: boolean;
  /** A constructor, destructor or conversion. */
  hasNoResult?: boolean;
  /** The first parameter is an explicit object. */
  hasThis?: boolean;
}

const className = (left: string, name: string): Phrase => ({ left, right: '', className: name });

const STD = plain('std');
const TRAITS = 'char, std::char_traits<char>';
const ABBREVIATIONS = new Map<string, Phrase>();
/** The abbreviations that stand for a typedef, which a constructor's name must spell out. */
const SPELT_OUT = new Map<Phrase, Phrase>();
for (const [code, alias, parameters] of [
  ['a', 'allocator'],
  ['b', 'basic_string'],
  ['s', 'string', `${TRAITS}, std::allocator<char>`],
  ['i', 'istream', TRAITS],
  ['o', 'ostream', TRAITS],
  ['d', 'iostream', TRAITS],
]) {
  const short = className(`std::${alias}`, alias);
  ABBREVIATIONS.set(code, short);
  if (parameters)
    SPELT_OUT.set(short, className(`std::basic_${alias}<${parameters}>`, `basic_${alias}`));
}

export function substitution(r: Reader): Phrase {
  r.expect('S');
  const abbreviation = ABBREVIATIONS.get(r.peek());
  if (abbreviation) {
    r.take(1);
    return r.peek() === 'B' ? r.remember(withTags(r, abbreviation)) : abbreviation;
  }
  const id = r.upTo('_');
  if (!/^[0-9A-Z]*$/.test(id)) r.fail();
  return r.substitutions[id ? parseInt(id, 36) + 1 : 0] ?? r.fail();
}

/** Whether an earlier name or type comes next. `std` and modules only start a new name. */
export function atSubstitution(r: Reader): boolean {
  if (r.peek() !== 'S' || r.peek(2) === 'St') return false;
  if (r.modules.size === 0 || /S[a-z]/.test(r.peek(2))) return true;
  const start = r.position;
  const earlier = substitution(r);
  r.position = start;
  return !r.modules.has(earlier);
}

/** Such as `core.math:part`, or nothing. */
export function moduleName(r: Reader): Phrase {
  let path = r.peek() === 'S' ? substitution(r) : NOTHING;
  if (path !== NOTHING && !r.modules.has(path)) r.fail();
  while (r.accept('W')) {
    const separator = r.accept('P') ? ':' : path === NOTHING ? '' : '.';
    path = r.remember(r.join(path, separator, r.identifier()));
    r.modules.add(path);
  }
  return path;
}

export function name(r: Reader, facts?: NameFacts): Phrase {
  if (r.accept('N')) return nestedName(r, facts);
  if (r.accept('Z')) return r.nested(() => localName(r, facts));
  if (atSubstitution(r)) return withArguments(r, substitution(r), facts);
  const unscoped = unqualifiedName(r, r.accept('St') ? STD : undefined, facts);
  return r.peek() === 'I' ? withArguments(r, r.remember(unscoped), facts) : unscoped;
}

function nestedName(r: Reader, facts?: NameFacts): Phrase {
  const hasThis = r.accept('H');
  const qualifiers = cvQualifiers(r) + (r.accept('R') ? ' &' : r.accept('O') ? ' &&' : '');
  if (facts) Object.assign(facts, { qualifiers, hasThis });
  let prefix = r.accept('St') ? STD : atSubstitution(r) ? substitution(r) : undefined;
  for (;;) {
    if (facts) facts.isTemplate = false;
    if (prefix && r.peek() === 'I') prefix = withArguments(r, prefix, facts);
    else if (!prefix && r.peek() === 'T') prefix = templateParameter(r);
    else if (!prefix && r.peek(2).toUpperCase() === 'DT') prefix = decltype(r);
    else prefix = unqualifiedName(r, prefix, facts);
    r.accept('M'); // Follows a variable whose initializer holds a lambda.
    if (r.accept('E')) return prefix;
    r.remember(prefix);
  }
}

function localName(r: Reader, facts?: NameFacts): Phrase {
  const owner = encoding(r);
  r.expect('E');
  const outer = r.scope;
  if (!facts) r.scope = new TemplateScope();
  if (r.accept('d')) r.upTo('_'); // Which default argument holds the entity.
  const entity = r.accept('s') ? plain('string literal') : name(r, facts);
  r.scope = outer;
  // A discriminator tells apart entities of one name, and is not shown.
  r.position += /^(?:_\d|__\d+_)?/.exec(r.peek(16))![0].length;
  return r.join(owner, '::', entity);
}

function unqualifiedName(r: Reader, scope: Phrase | undefined, facts?: NameFacts): Phrase {
  r.spend(1);
  const owningModule = moduleName(r);
  const friend = scope && r.accept('F') ? 'friend ' : '';
  r.accept('L'); // Internal linkage.
  let member: Phrase;
  if (r.atDigit()) {
    member = sourceName(r);
  } else if (r.accept('Ut')) {
    member = plain(`'unnamed${ordinal(r)}'`);
  } else if (r.accept('Ul')) {
    if (facts) r.scope.levels = [];
    const signature = lambdaSignature(r);
    member = r.join(`'lambda${ordinal(r)}'`, signature);
  } else if (r.accept('DC')) {
    member = r.list(r.until('E', sourceName), '[', ']');
  } else if (scope && (r.peek() === 'C' || r.peek() === 'D')) {
    scope = SPELT_OUT.get(scope) ?? scope;
    member = constructorName(r, scope);
    if (facts) facts.hasNoResult = true;
  } else {
    member = operatorName(r, facts);
  }
  if (owningModule !== NOTHING) member = { ...member, left: `${member.left}@${owningModule.left}` };
  member = withTags(r, member);
  if (!scope) return member;
  return r.combine([scope, member], ([outer, inner]) => ({
    left: `${spell(outer)}::${friend}${inner.left}`,
    right: '',
    className: inner.className,
  }));
}

export function sourceName(r: Reader): Phrase {
  const identifier = r.identifier();
  const text = identifier.startsWith('_GLOBAL__N') ? '(anonymous namespace)' : identifier;
  return className(text, text);
}

function withTags(r: Reader, phrase: Phrase): Phrase {
  while (r.accept('B')) phrase = { ...phrase, left: `${phrase.left}[abi:${r.identifier()}]` };
  return phrase;
}

/** Digits that may be absent, and the underscore after them. */
export function ordinal(r: Reader): string {
  const digits = r.digits();
  r.expect('_');
  return digits;
}

function constructorName(r: Reader, owner: Phrase): Phrase {
  const inherited = r.accept('CI');
  const code = inherited ? `C${r.take(1)}` : r.take(2);
  if (!/C[1-5]|D[0-245]/.test(code)) r.fail();
  if (inherited) r.nested(name);
  return plain((code[0] === 'D' ? '~' : '') + (owner.className ?? ''));
}

export function operatorName(r: Reader, facts?: NameFacts): Phrase {
  const code = r.take(2);
  if (code === 'li') return r.join('operator"" ', sourceName(r));
  if (/v\d/.test(code)) return r.join('operator ', sourceName(r));
  if (code === 'cv') {
    const { inConversion, operatorTakesArguments } = r.scope;
    r.scope.inConversion ||= facts !== undefined;
    r.scope.operatorTakesArguments = true;
    const target = type(r);
    Object.assign(r.scope, { inConversion, operatorTakesArguments });
    if (facts) facts.hasNoResult = true;
    return r.join('operator ', target);
  }
  const { spelling } = OPERATORS.get(code) ?? r.fail();
  return plain(`operator${/^\w/.test(spelling) ? ' ' : ''}${spelling}`);
}

/** What follows `Ul`, up to its `E`: template parameters, parameters and constraints. */
export function lambdaSignature(r: Reader): Phrase {
  const { scope } = r;
  const { levels, lambdaLevel } = scope;
  const own: Phrase[] = [];
  r.spend(levels.length);
  scope.lambdaLevel = levels.length;
  scope.levels = [...levels, own];
  const declared = [];
  while (atParameterDeclaration(r)) declared.push(parameterDeclaration(r, own));
  if (declared.length === 0) scope.levels = levels;
  const before = r.accept('Q') ? r.join(' requires ', constraint(r), ' ') : NOTHING;
  const parameters = [];
  if (!r.accept('v')) {
    do parameters.push(type(r));
    while (r.peek() !== 'E' && r.peek() !== 'Q');
  }
  const after = r.accept('Q') ? r.join(' requires ', constraint(r)) : NOTHING;
  r.expect('E');
  Object.assign(scope, { levels, lambdaLevel });
  const head = declared.length > 0 ? r.list(declared, '<', '>') : NOTHING;
  return r.join(head, before, r.list(parameters, '(', ')'), after);
}
