// Types, with C's inside-out declarators.
import { expression } from './expressions.cjs';
import { atSubstitution, name, ordinal, substitution } from './names.cjs';
import { NOTHING, type Phrase, plain, spell } from './phrase.cjs';
import type { Reader } from './reader.cjs';
import { templateParameter, withArguments } from './templates.cjs';

const BUILT_IN = new Map(
  Object.entries({
    v: 'void',
    w: 'wchar_t',
    b: 'bool',
    c: 'char',
    a: 'signed char',
    h: 'unsigned char',
    s: 'short',
    t: 'unsigned short',
    i: 'int',
    j: 'unsigned int',
    l: 'long',
    m: 'unsigned long',
    x: 'long long',
    y: 'unsigned long long',
    n: '__int128',
    o: 'unsigned __int128',
    f: 'float',
    d: 'double',
    e: 'long double',
    g: '__float128',
    z: '...',
    Dd: 'decimal64',
    De: 'decimal128',
    Df: 'decimal32',
    Dh: 'half',
    Di: 'char32_t',
    Ds: 'char16_t',
    Du: 'char8_t',
    Da: 'auto',
    Dc: 'decltype(auto)',
    Dn: 'std::nullptr_t',
  }).map(([code, text]) => [code, plain(text)]),
);

const ELABORATIONS = new Map([
  ['Ts', 'struct '],
  ['Tu', 'union '],
  ['Te', 'enum '],
]);

const atOwnArguments = (r: Reader): boolean => r.peek() === 'I' && !r.scope.operatorTakesArguments;

export function type(r: Reader): Phrase {
  return r.nested(anyType);
}

/** Built-in types and bare substitutions are the only ones that are not remembered. */
function anyType(r: Reader): Phrase {
  const code = r.peek(r.peek() === 'D' ? 2 : 1);
  const builtIn = BUILT_IN.get(code);
  if (builtIn) {
    r.take(code.length);
    return builtIn;
  }
  if (r.accept('DF')) return sizedFloat(r);
  if (r.accept('DB')) return r.join('_BitInt(', dimension(r), ')');
  if (r.accept('DU')) return r.join('unsigned _BitInt(', dimension(r), ')');
  if (!atSubstitution(r)) return r.remember(compoundType(r, code));
  const earlier = substitution(r);
  return atOwnArguments(r) ? r.remember(withArguments(r, earlier)) : earlier;
}

function compoundType(r: Reader, code: string): Phrase {
  if (atFunctionType(r)) return functionType(r);
  if ('rVKU'.includes(code)) return qualifiedType(r);
  if (code === 'Dt' || code === 'DT') return decltype(r);
  if (code === 'T' && !ELABORATIONS.has(r.peek(2))) {
    const parameter = templateParameter(r);
    return atOwnArguments(r) ? withArguments(r, r.remember(parameter)) : parameter;
  }
  if (code === 'T') return r.join(ELABORATIONS.get(r.take(2))!, name(r));
  if (r.accept('P')) return r.combine([type(r)], ([target]) => pointer(target, '*'));
  if (r.accept('R')) return r.combine([type(r)], ([target]) => reference(target, '&'));
  if (r.accept('O')) return r.combine([type(r)], ([target]) => reference(target, '&&'));
  if (r.accept('A')) return r.combine([dimension(r), type(r)], array);
  if (r.accept('M')) return r.combine([type(r), type(r)], memberPointer);
  if (r.accept('C')) return r.join(type(r), ' complex');
  if (r.accept('G')) return r.join(type(r), ' imaginary');
  if (r.accept('Dp')) return r.expand(type(r));
  if (r.accept('Dk')) return r.join(name(r), ' auto');
  if (r.accept('DK')) return r.join(name(r), ' decltype(auto)');
  if (r.accept('Dv')) {
    const lanes = dimension(r);
    return r.join(type(r), ' vector[', lanes, ']');
  }
  if (r.accept('u')) {
    const vendorType = r.identifier();
    return r.accept('I') ? r.list(r.until('E', type), `${vendorType}(`, ')') : plain(vendorType);
  }
  return name(r);
}

function sizedFloat(r: Reader): Phrase {
  if (r.accept('16b')) return plain('std::bfloat16_t');
  const bits = r.digits() || r.fail();
  if (r.accept('x')) return plain(`_Float${bits}x`);
  r.expect('_');
  return plain(`_Float${bits}`);
}

function dimension(r: Reader): Phrase {
  if (r.atDigit() || r.peek() === '_') return plain(ordinal(r));
  const size = expression(r);
  r.expect('_');
  return size;
}

export function decltype(r: Reader): Phrase {
  r.take(2);
  const operand = expression(r);
  r.expect('E');
  return r.join('decltype(', operand, ')');
}

export function cvQualifiers(r: Reader): string {
  const restrict = r.accept('r') ? ' restrict' : '';
  const volatile = r.accept('V') ? ' volatile' : '';
  return (r.accept('K') ? ' const' : '') + volatile + restrict;
}

/** A run of qualifiers is remembered as one type. Address spaces are vendor ones: `U3AS1`. */
function qualifiedType(r: Reader): Phrase {
  if (r.accept('U')) {
    const vendor = plain(r.identifier());
    const qualifier = r.peek() === 'I' ? withArguments(r, vendor) : vendor;
    return r.join(r.nested(qualifiedType), ' ', qualifier);
  }
  const qualifiers = cvQualifiers(r);
  return r.combine([type(r)], ([{ left, right, shape, bounds }]) => ({
    left: left + qualifiers,
    right,
    shape,
    bounds,
  }));
}

function pointer({ left, right, shape }: Phrase, sigil: string): Phrase {
  if (!shape) return { left: left + sigil, right };
  return { left: `${left}${shape === 'array' ? ' ' : ''}(${sigil}`, right: `)${right}` };
}

function reference(target: Phrase, sigil: string): Phrase {
  const inner = target.reference;
  if (inner) return reference(inner.target, inner.sigil === '&' ? '&' : sigil);
  return { ...pointer(target, sigil), reference: { target, sigil } };
}

function memberPointer([owner, { left, right, shape }]: Phrase[]): Phrase {
  return {
    left: `${left}${shape ? '(' : ' '}${spell(owner)}::*`,
    right: shape ? `)${right}` : right,
  };
}

function array([size, element]: Phrase[]): Phrase {
  const bounds = `[${spell(size)}]${element.bounds ?? element.right}`;
  return { left: element.left, right: ` ${bounds}`, shape: 'array', bounds };
}

const FUNCTION_TYPE = /r?V?K?(?:F|D[oOwx])/y;

function atFunctionType(r: Reader): boolean {
  FUNCTION_TYPE.lastIndex = r.position;
  return FUNCTION_TYPE.test(r.input);
}

function exceptionSpecification(r: Reader): Phrase {
  if (r.accept('Do')) return plain(' noexcept');
  if (r.accept('DO')) return r.list(r.until('E', expression), ' noexcept(', ')');
  return r.accept('Dw') ? r.list(r.until('E', type), ' throw(', ')') : NOTHING;
}

function functionType(r: Reader): Phrase {
  const cv = cvQualifiers(r);
  const exceptions = exceptionSpecification(r);
  r.accept('Dx'); // Transaction-safe.
  r.expect('F');
  r.accept('Y'); // extern "C".
  const result = type(r);
  const parameters = [];
  while (r.peek() !== 'E' && r.peek(2) !== 'RE' && r.peek(2) !== 'OE') {
    if (!r.accept('v')) parameters.push(type(r));
  }
  const qualifiers = cv + (r.accept('R') ? ' &' : r.accept('O') ? ' &&' : '');
  r.expect('E');
  return r.combine([result, r.list(parameters, '(', ')'), exceptions], ([out, list, throws]) => ({
    left: `${out.left} `,
    right: list.left + out.right + qualifiers + throws.left,
    shape: 'function',
  }));
}
