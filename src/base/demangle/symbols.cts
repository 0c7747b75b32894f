// Whole symbols, in the mangling of the Itanium C++ ABI (section 5.1), whose terms the rules use.
import { constraint } from './expressions.cjs';
import { moduleName, name, type NameFacts } from './names.cjs';
import { NOTHING, type Phrase, plain, spell } from './phrase.cjs';
import { Reader, TemplateScope } from './reader.cjs';
import { templateArgument } from './templates.cjs';
import { type } from './types.cjs';

/** What compilers and JITs append: `.clone.1`, `.intern.5f3a`, `__intern__5f3a`, `$jit$42$`. */
const SUFFIX = /^(?:[.$]|__(?:intern|static)__)/;

/** The declaration that a `_Z` symbol stands for, or undefined if it cannot be read. */
export function readSymbol(symbol: string): string | undefined {
  const ascii = Buffer.byteLength(symbol) === symbol.length;
  try {
    const r = new Reader(ascii ? symbol : Buffer.from(symbol).toString('latin1'));
    r.expect('_Z');
    let text = spell(encoding(r));
    const suffix = r.input.slice(r.position);
    if (suffix && !SUFFIX.test(suffix)) return undefined;
    if (suffix) text += ` (${suffix})`;
    return (ascii ? text : Buffer.from(text, 'latin1').toString()) || undefined;
  } catch {
    // The reader's own failure, or the engine's where the caller has left little stack.
    return undefined;
  }
}

/** As `readSymbol`, but only the function's qualified name: no result, parameters or suffix. */
export function readFunctionName(symbol: string): string | undefined {
  try {
    const r = new Reader(Buffer.from(symbol).toString('latin1'));
    r.expect('_Z');
    return Buffer.from(spell(declaredName(r, { qualifiers: '' })), 'latin1').toString();
  } catch {
    return undefined;
  }
}

/** A function with its signature, a variable, or something that the compiler generated. */
export function encoding(r: Reader): Phrase {
  const { scope } = r;
  r.scope = new TemplateScope();
  const phrase = r.nested(r.peek() === 'T' || r.peek() === 'G' ? specialName : declaration);
  r.scope = scope;
  return phrase;
}

const atEnd = (r: Reader): boolean => 'E._$'.includes(r.peek());

function declaredName(r: Reader, facts: NameFacts): Phrase {
  const start = r.position;
  const remembered = r.substitutions.length;
  const firstReading = name(r, facts);
  if (!r.scope.needsLaterArguments) return firstReading;
  r.scope.laterArguments = r.scope.levels[0] ?? r.fail();
  r.spend(r.position - start);
  r.position = start;
  r.substitutions.length = remembered;
  return name(r, facts);
}

function declaration(r: Reader): Phrase {
  const facts: NameFacts = { qualifiers: '' };
  const declared = declaredName(r, facts);
  if (atEnd(r)) return declared;
  const condition = r.accept('Ua9enable_ifI')
    ? r.list(r.until('E', templateArgument), ' [enable_if:', ']')
    : NOTHING;
  const result = facts.isTemplate && !facts.hasNoResult ? type(r) : undefined;
  const parameters = [];
  if (!r.accept('v')) {
    do parameters.push(type(r));
    while (!atEnd(r) && r.peek() !== 'Q');
  }
  const requirement = r.accept('Q') ? r.join(' requires ', constraint(r)) : NOTHING;
  const call = r.join(declared, r.list(parameters, facts.hasThis ? '(this ' : '(', ')'));
  const typed = result
    ? result.left + (result.right ? '' : ' ') + call.left + result.right
    : call.left;
  return r.bounded(plain(typed + facts.qualifiers + condition.left + requirement.left));
}

const SPECIAL_NAMES = new Map<string, [string, (r: Reader) => Phrase]>([
  ['TV', ['vtable for ', (r) => type(r)]],
  ['TT', ['VTT for ', (r) => type(r)]],
  ['TI', ['typeinfo for ', (r) => type(r)]],
  ['TS', ['typeinfo name for ', (r) => type(r)]],
  ['TA', ['template parameter object for ', (r) => templateArgument(r)]],
  ['TW', ['thread-local wrapper routine for ', (r) => name(r)]],
  ['TH', ['thread-local initialization routine for ', (r) => name(r)]],
  ['GV', ['guard variable for ', (r) => name(r)]],
  ['GI', ['initializer for module ', (r) => moduleName(r)]],
  ['GR', ['reference temporary for ', temporary]],
  ['TC', ['construction vtable for ', baseInDerived]],
  ['Th', ['non-virtual thunk to ', (r) => thunk(r, 1)]],
  ['Tv', ['virtual thunk to ', (r) => thunk(r, 2)]],
  ['Tc', ['covariant return thunk to ', covariantThunk]],
]);

function specialName(r: Reader): Phrase {
  const [label, rule] = SPECIAL_NAMES.get(r.take(2)) ?? r.fail();
  return r.join(label, rule(r));
}

function temporary(r: Reader): Phrase {
  const owner = name(r);
  if (r.peek()) r.upTo('_');
  return owner;
}

function baseInDerived(r: Reader): Phrase {
  const derived = type(r);
  skipOffsets(r, 1);
  return r.join(type(r), '-in-', derived);
}

function skipOffsets(r: Reader, count: number): void {
  for (let i = 0; i < count; i++) {
    r.signedNumber();
    r.expect('_');
  }
}

function thunk(r: Reader, offsetCount: number): Phrase {
  skipOffsets(r, offsetCount);
  return encoding(r);
}

function covariantThunk(r: Reader): Phrase {
  const offsetCount = (): number => (r.accept('h') ? 1 : r.accept('v') ? 2 : r.fail());
  skipOffsets(r, offsetCount());
  return thunk(r, offsetCount());
}
