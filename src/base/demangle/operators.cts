import { Binding } from './phrase.cjs';

export interface Operator {
  spelling: string;
  form: 'binary' | 'member' | 'prefix' | 'step' | 'other';
  binding: Binding;
}

const GROUPS: [Operator['form'], Binding, Record<string, string>][] = [
  ['member', Binding.Postfix, { dt: '.', pt: '->' }],
  ['member', Binding.MemberPointer, { ds: '.*', pm: '->*' }],
  ['step', Binding.Postfix, { pp: '++', mm: '--' }],
  ['prefix', Binding.Unary, { ad: '&', de: '*', co: '~', ng: '-', nt: '!', ps: '+' }],
  ['prefix', Binding.Unary, { aw: 'co_await' }],
  ['binary', Binding.Multiplicative, { ml: '*', dv: '/', rm: '%' }],
  ['binary', Binding.Additive, { pl: '+', mi: '-' }],
  ['binary', Binding.Shift, { ls: '<<', rs: '>>' }],
  ['binary', Binding.ThreeWay, { ss: '<=>' }],
  ['binary', Binding.Relational, { lt: '<', gt: '>', le: '<=', ge: '>=' }],
  ['binary', Binding.Equality, { eq: '==', ne: '!=' }],
  ['binary', Binding.BitAnd, { an: '&' }],
  ['binary', Binding.BitXor, { eo: '^' }],
  ['binary', Binding.BitOr, { or: '|' }],
  ['binary', Binding.And, { aa: '&&' }],
  ['binary', Binding.Or, { oo: '||' }],
  ['binary', Binding.Assignment, { aS: '=', pL: '+=', mI: '-=', mL: '*=', dV: '/=', rM: '%=' }],
  ['binary', Binding.Assignment, { aN: '&=', oR: '|=', eO: '^=', lS: '<<=', rS: '>>=' }],
  ['binary', Binding.Comma, { cm: ',' }],
  ['other', Binding.Postfix, { cl: '()', ix: '[]' }],
  ['other', Binding.Unary, { nw: 'new', na: 'new[]', dl: 'delete', da: 'delete[]' }],
];

/** By their two-letter codes, which function names and expressions share. */
export const OPERATORS = new Map<string, Operator>(
  GROUPS.flatMap(([form, binding, spellings]) =>
    Object.entries(spellings).map(
      ([code, spelling]) => [code, { spelling, form, binding }] as const,
    ),
  ),
);
