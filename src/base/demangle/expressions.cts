// Expressions, which appear in `decltype`, `enable_if` conditions, constraints and array bounds.
import { literal } from './literals.cjs';
import { name, operatorName, ordinal, sourceName, substitution } from './names.cjs';
import { type Operator, OPERATORS } from './operators.cjs';
import { Binding, NOTHING, type Phrase, plain, spell } from './phrase.cjs';
import type { Reader } from './reader.cjs';
import { templateArgument, templateParameter, withArguments } from './templates.cjs';
import { cvQualifiers, decltype, type } from './types.cjs';

export function expression(r: Reader): Phrase {
  return r.nested(anyExpression);
}

export function constraint(r: Reader): Phrase {
  const outer = r.inConstraint;
  r.inConstraint = true;
  const condition = expression(r);
  r.inConstraint = outer;
  return condition;
}

/** `phrase`, in parentheses if it binds more loosely than `limit`. */
function operand(r: Reader, phrase: Phrase, limit: number): Phrase {
  return r.combine([phrase], ([value]) => {
    const binding: number = value.binding ?? Binding.Primary;
    return binding > limit ? plain(`(${spell(value)})`) : value;
  });
}

const nextOperand = (r: Reader, limit: number): Phrase => operand(r, expression(r), limit);

function operation(r: Reader, binding: Binding, ...parts: (Phrase | string)[]): Phrase {
  const closesList = parts[1] === ' > ' || parts[1] === ' >> ';
  const phrases = parts.map((part) => (typeof part === 'string' ? plain(part) : part));
  return r.combine(phrases, (all) => {
    const left = all.reduce((text, part) => text + spell(part), '');
    const guarded = closesList
      ? `(${left})`
      : all.reduce((text, part) => text + (part.guarded ?? spell(part)), '');
    return { left, right: '', binding, guarded };
  });
}

const NAMED_CASTS = new Map(
  Object.entries({
    cc: 'const_cast',
    dc: 'dynamic_cast',
    rc: 'reinterpret_cast',
    sc: 'static_cast',
  }),
);
const OF_TYPE = new Map(Object.entries({ st: 'sizeof', at: 'alignof', ti: 'typeid' }));
const OF_VALUE = new Map(
  Object.entries({ sz: 'sizeof', az: 'alignof', te: 'typeid', nx: 'noexcept' }),
);

function anyExpression(r: Reader): Phrase {
  const global = r.accept('gs') ? '::' : '';
  if (r.accept('L')) return literal(r);
  if (r.peek() === 'T') return templateParameter(r);
  if (/^f(?:p|L\d)/.test(r.peek(3))) return functionParameter(r);
  if (r.accept('u')) return r.join(sourceName(r), r.list(r.until('E', templateArgument), '(', ')'));
  if (r.atDigit() || /^(?:sr|on|dn)/.test(r.peek(2))) return r.join(global, unresolvedName(r));
  const code = r.take(2);
  const operator = OPERATORS.get(code);
  if (operator && operator.form !== 'other') return applied(r, operator);
  const cast = NAMED_CASTS.get(code);
  if (cast)
    return operation(r, Binding.Postfix, r.join(cast, '<', type(r), '>(', expression(r), ')'));
  const query = OF_TYPE.get(code) ?? OF_VALUE.get(code);
  if (query) {
    const subject = OF_TYPE.has(code) ? type(r) : expression(r);
    return operation(
      r,
      query === 'typeid' ? Binding.Postfix : Binding.Unary,
      r.join(query, ' (', subject, ')'),
    );
  }
  switch (code) {
    case 'cl':
      return operation(r, Binding.Postfix, expression(r), argumentList(r, 'E'));
    case 'cp':
      return operation(r, Binding.Postfix, '(', expression(r), ')', argumentList(r, 'E'));
    case 'ix':
      return operation(
        r,
        Binding.Postfix,
        nextOperand(r, Binding.Primary),
        r.join('[', expression(r), ']'),
      );
    case 'cv': {
      const target = r.join('(', type(r), ')');
      const values = r.accept('_') ? argumentList(r, 'E') : r.list([expression(r)], '(', ')');
      return operation(r, Binding.Cast, target, values);
    }
    case 'qu': {
      const [test, yes] = [nextOperand(r, Binding.Or), expression(r)];
      return operation(
        r,
        Binding.Conditional,
        test,
        ' ? ',
        yes,
        ' : ',
        nextOperand(r, Binding.Assignment),
      );
    }
    case 'nw':
    case 'na': {
      const placement = r.accept('_') ? NOTHING : argumentList(r, '_');
      const made = type(r);
      const hasValues = r.accept('pi') && r.peek() !== 'E';
      const values = argumentList(r, 'E');
      return operation(
        r,
        Binding.Unary,
        global + operator!.spelling,
        placement,
        ' ',
        made,
        hasValues ? values : '',
      );
    }
    case 'dl':
    case 'da':
      return operation(r, Binding.Unary, `${global}${operator!.spelling} `, expression(r));
    case 'il':
      return initializerList(r);
    case 'tl':
      return r.join(type(r), initializerList(r));
    case 'sp':
      return r.expand(expression(r));
    case 'sZ':
      if (r.peek() === 'T') return r.join('sizeof...(', r.expand(templateParameter(r)), ')');
      return r.join('sizeof... (', functionParameter(r), ')');
    case 'sP':
      return r.list(r.until('E', templateArgument), 'sizeof... (', ')');
    case 'tw':
      return r.join('throw ', expression(r));
    case 'tr':
      return plain('throw');
    case 'fl':
    case 'fr':
    case 'fL':
    case 'fR':
      return fold(r, code[1]);
    case 'so':
      return subobject(r);
    case 'rq':
      return r.join('requires {', requirements(r), ' }');
    case 'rQ':
      return r.join(r.list(r.until('_', type), 'requires (', ') {'), requirements(r), ' }');
    default:
      return r.fail();
  }
}

const argumentList = (r: Reader, end: string): Phrase => r.list(r.until(end, expression), '(', ')');

function applied(r: Reader, { spelling, form, binding }: Operator): Phrase {
  if (form === 'prefix' || (form === 'step' && r.accept('_'))) {
    return operation(r, binding, spelling, nextOperand(r, binding - 1));
  }
  if (form === 'step') return operation(r, binding, nextOperand(r, binding), spelling);
  const infix = form === 'member' ? spelling : spelling === ',' ? ', ' : ` ${spelling} `;
  const limits = binding === Binding.Assignment ? [Binding.And, binding] : [binding, binding - 1];
  return operation(r, binding, nextOperand(r, limits[0]), infix, nextOperand(r, limits[1]));
}

function functionParameter(r: Reader): Phrase {
  if (r.accept('fpT')) return plain('this');
  if (r.accept('fL')) r.digits();
  else r.expect('f');
  r.expect('p');
  cvQualifiers(r);
  return plain(`fp${ordinal(r)}`);
}

/** `kind` is `l` or `r` for the side that the fold starts from, in capitals with a first value. */
function fold(r: Reader, kind: string): Phrase {
  const infix = ` ${(OPERATORS.get(r.take(2)) ?? r.fail()).spelling} `;
  const before = kind === 'L' ? r.join(nextOperand(r, Binding.Cast), infix) : NOTHING;
  const pack = r.join('(', r.expand(expression(r)), ')');
  const after = kind === 'R' ? r.join(infix, nextOperand(r, Binding.Cast)) : NOTHING;
  return kind === 'l' || kind === 'L'
    ? r.join('(', before, '...', infix, pack, ')')
    : r.join('(', pack, infix, '...', after, ')');
}

const initializerList = (r: Reader): Phrase => r.list(r.until('E', initializer), '{', '}');

function initializer(r: Reader): Phrase {
  let path = NOTHING;
  for (;;) {
    if (r.accept('di')) path = r.join(path, '.', sourceName(r));
    else if (r.accept('dx')) path = r.join(path, '[', expression(r), ']');
    else if (r.accept('dX')) path = r.join(path, '[', expression(r), ' ... ', expression(r), ']');
    else return path === NOTHING ? expression(r) : r.join(path, ' = ', expression(r));
  }
}

function subobject(r: Reader): Phrase {
  const [part, whole] = [type(r), expression(r)];
  const offset = r.atDigit() || r.peek() === 'n' ? r.signedNumber() : '0';
  r.upTo('E'); // Union members and the one-past-the-end mark are not shown.
  return r.join(whole, '.<', part, ` at offset ${offset}>`);
}

function requirements(r: Reader): Phrase {
  return r.until('E', requirement).reduce((all, one) => r.join(all, ' ', one, ';'), NOTHING);
}

function requirement(r: Reader): Phrase {
  if (r.accept('T')) return r.join('typename ', type(r));
  if (r.accept('Q')) return r.join('requires ', expression(r));
  r.expect('X');
  const value = expression(r);
  const noexcept = r.accept('N') ? ' noexcept' : '';
  if (r.accept('R')) return r.join('{', value, `}${noexcept} -> `, name(r));
  return noexcept ? r.join('{', value, `}${noexcept}`) : value;
}

const maybeWithArguments = (r: Reader, phrase: Phrase): Phrase =>
  r.peek() === 'I' ? withArguments(r, phrase) : phrase;

const simpleId = (r: Reader): Phrase => maybeWithArguments(r, sourceName(r));

function unresolvedType(r: Reader): Phrase {
  if (r.peek() === 'T') return r.remember(templateParameter(r));
  if (r.peek() === 'D') return r.remember(decltype(r));
  return r.peek(2) === 'St' ? type(r) : substitution(r);
}

/** A name that depends on a template parameter, such as `T::value`. */
function unresolvedName(r: Reader): Phrase {
  let scopes: Phrase[] = [];
  if (r.accept('srN'))
    scopes = [maybeWithArguments(r, unresolvedType(r)), ...r.until('E', simpleId)];
  else if (r.accept('sr'))
    scopes = r.atDigit() ? r.until('E', simpleId) : [maybeWithArguments(r, unresolvedType(r))];
  const prefix = scopes.reduce((outer, inner) => r.join(outer, inner, '::'), NOTHING);
  if (r.atDigit()) return r.join(prefix, simpleId(r));
  if (r.accept('dn')) return r.join(prefix, '~', r.atDigit() ? simpleId(r) : unresolvedType(r));
  r.accept('on');
  return r.join(prefix, maybeWithArguments(r, operatorName(r)));
}
