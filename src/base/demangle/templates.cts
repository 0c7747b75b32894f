// Template arguments, and the parameters that refer back to them.
import { constraint, expression } from './expressions.cjs';
import { literal } from './literals.cjs';
import { name, type NameFacts, ordinal } from './names.cjs';
import { commaList, NOTHING, type Phrase, plain, spell } from './phrase.cjs';
import type { Reader } from './reader.cjs';
import { type } from './types.cjs';

const spellArgument = (argument: Phrase): string => argument.guarded ?? spell(argument);

/**
 * Reads `I...E` as the arguments of `template`. In the name of a function (with `facts`) they also
 * become what `T_`, `T0_` and so on refer to.
 */
export function withArguments(r: Reader, template: Phrase, facts?: NameFacts): Phrase {
  r.expect('I');
  const bound: Phrase[] = [];
  if (facts) {
    facts.isTemplate = true;
    r.scope.levels = [bound];
  }
  const { operatorTakesArguments } = r.scope;
  r.scope.operatorTakesArguments = false;
  const parts = [template];
  while (r.peek() !== 'E' && r.peek() !== 'Q') {
    const argument = templateArgument(r);
    parts.push(argument);
    const pack = argument.elements;
    if (facts) bound.push(pack ? { ...(pack[0] ?? NOTHING), pack } : argument);
  }
  r.scope.operatorTakesArguments = operatorTakesArguments;
  if (r.accept('Q')) constraint(r);
  r.expect('E');
  return r.combine(parts, (all) => ({
    left: `${spell(all[0])}<${commaList(all.slice(1), spellArgument)}>`,
    right: '',
    className: all[0].className,
  }));
}

export function templateArgument(r: Reader): Phrase {
  // Clang states the parameter where the argument does not imply it. It is not shown.
  while (atParameterDeclaration(r)) parameterDeclaration(r, []);
  if (r.accept('L')) return r.nested(literal);
  if (r.accept('J')) return r.nested(argumentPack);
  if (!r.accept('X')) return type(r);
  const value = expression(r);
  r.expect('E');
  return value;
}

function argumentPack(r: Reader): Phrase {
  const elements = r.until('E', templateArgument);
  return { ...r.combine(elements, (all) => plain(commaList(all, spellArgument))), elements };
}

export function templateParameter(r: Reader): Phrase {
  const start = r.position;
  r.expect('T');
  const level = r.accept('L') ? Number(ordinal(r)) + 1 : 0;
  const digits = ordinal(r);
  const index = digits ? Number(digits) + 1 : 0;
  const { scope } = r;
  const argument = scope.levels[level]?.[index];
  if (r.inConstraint || (r.inConcept && !argument))
    return plain(r.input.slice(start, r.position - 1));
  if (scope.inConversion && level === 0) {
    scope.needsLaterArguments = true;
    return scope.laterArguments ? (scope.laterArguments[index] ?? r.fail()) : NOTHING;
  }
  return argument ?? (level === scope.lambdaLevel ? plain('auto') : r.fail());
}

const DECLARATION_CODES = new Set(['Ty', 'Tk', 'Tn', 'Tt', 'Tp']);

export const atParameterDeclaration = (r: Reader): boolean => DECLARATION_CODES.has(r.peek(2));

/** Such as `typename $T`. Symbols keep no parameter's name, so one is invented and put in `names`. */
export function parameterDeclaration(r: Reader, names: Phrase[]): Phrase {
  const invent = (kind: keyof Reader['invented']): string => {
    const count = r.invented[kind]++;
    const text = count > 0 ? kind + (count - 1) : kind;
    names.push(plain(text));
    return text;
  };
  return r.nested(() => {
    const dots = r.accept('Tp') ? '...' : '';
    if (r.accept('Ty')) return plain(`typename ${dots}${invent('$T')}`);
    if (r.accept('Tk')) return r.join(conceptName(r), ` ${dots}${invent('$T')}`);
    if (r.accept('Tn')) {
      const declared = invent('$N');
      const { left, right } = type(r);
      return plain(left + (right ? '' : ' ') + dots + declared + right);
    }
    r.expect('Tt');
    const declared = invent('$TT');
    const { levels } = r.scope;
    const own: Phrase[] = [];
    r.spend(levels.length);
    r.scope.levels = [...levels, own];
    const parameters = r.until('E', () => parameterDeclaration(r, own));
    r.scope.levels = levels;
    return r.list(parameters, 'template<', `> typename ${dots}${declared}`);
  });
}

function conceptName(r: Reader): Phrase {
  const outer = r.inConcept;
  r.inConcept = true;
  const concept = name(r);
  r.inConcept = outer;
  return concept;
}
