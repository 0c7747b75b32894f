import { commaList, NOTHING, type Phrase, plain, spell } from './phrase.cjs';

/** Thrown for every unreadable name. It is made once, as a stack trace costs more than a parse. */
const UNREADABLE = new Error('not a readable mangled name');

const MAX_DEPTH = 768;
/** Each substitution can double the text, so it is held to a multiple of the input, and a cap. */
const MAX_GROWTH = 1024;
const MAX_TEXT_LENGTH = 1 << 24;
/** Packs multiply the work. A step makes at most one phrase, so these bound time and memory. */
const MAX_STEPS_PER_BYTE = 64;
const MAX_STEPS = 1 << 20;

/** What template parameters mean at some point in a name. Each function's encoding has its own. */
export class TemplateScope {
  /** The arguments at each level of nesting, outermost first. */
  levels: Phrase[][] = [];
  /** The level of the lambda whose signature is being read: its undeclared parameters are `auto`. */
  lambdaLevel = -1;
  /** `operator T<int>` uses parameters before their arguments, which a first reading finds. */
  laterArguments: Phrase[] | undefined;
  needsLaterArguments = false;
  /** In the type of a conversion operator. */
  inConversion = false;
  /** And outside that type's own argument lists: arguments after a `T_` are the operator's. */
  operatorTakesArguments = false;
}

/** A position in one mangled name, what has been learnt so far, and the limits on hostile input. */
export class Reader {
  position = 0;
  readonly substitutions: Phrase[] = [];
  /** Those of the substitutions that are C++20 modules, which stand before a name. */
  readonly modules = new Set<Phrase>();
  scope = new TemplateScope();
  /** In a `requires` clause, which may name parameters that the symbol does not define. */
  inConstraint = false;
  /** In the concept of a parameter, which may name parameters whose arguments are still to come. */
  inConcept = false;
  /** How many names have been invented for each kind of template parameter. */
  readonly invented = { $T: 0, $N: 0, $TT: 0 };
  private depth = 0;
  private stepsLeft: number;
  private readonly maxLength: number;

  /** @param input One character for each byte, as identifiers state their length in bytes. */
  constructor(readonly input: string) {
    this.stepsLeft = Math.min(input.length * MAX_STEPS_PER_BYTE, MAX_STEPS);
    this.maxLength = Math.min(input.length * MAX_GROWTH, MAX_TEXT_LENGTH);
  }

  fail(): never {
    throw UNREADABLE;
  }

  /** The next characters: fewer at the end of the input. */
  peek(count = 1): string {
    return this.input.slice(this.position, this.position + count);
  }

  take(count: number): string {
    const text = this.peek(count);
    if (text.length < count) this.fail();
    this.position += count;
    return text;
  }

  accept(code: string): boolean {
    const found = this.input.startsWith(code, this.position);
    if (found) this.position += code.length;
    return found;
  }

  expect(code: string): void {
    if (!this.accept(code)) this.fail();
  }

  atDigit(): boolean {
    const code = this.input.charCodeAt(this.position);
    return code >= 48 && code <= 57;
  }

  /** A run of digits, which may be empty. */
  digits(): string {
    const start = this.position;
    while (this.atDigit()) this.position++;
    return this.input.slice(start, this.position);
  }

  signedNumber(): string {
    return (this.accept('n') ? '-' : '') + (this.digits() || this.fail());
  }

  /** Everything before `end`, which is consumed too. */
  upTo(end: string): string {
    const index = this.input.indexOf(end, this.position);
    if (index < 0) this.fail();
    return this.take(index + 1 - this.position).slice(0, -1);
  }

  identifier(): string {
    return this.take(Number(this.digits()) || this.fail());
  }

  /** Applies `rule` up to `end`, which is consumed too. */
  until(end: string, rule: (reader: Reader) => Phrase): Phrase[] {
    const items = [];
    while (!this.accept(end)) items.push(rule(this));
    return items;
  }

  /** Applies a rule that may recurse. Every cycle in the grammar passes through here. */
  nested(rule: (reader: Reader) => Phrase): Phrase {
    this.spend(1);
    if (++this.depth > MAX_DEPTH) this.fail();
    const phrase = rule(this);
    this.depth--;
    return phrase;
  }

  spend(steps: number): void {
    if ((this.stepsLeft -= steps) < 0) this.fail();
  }

  /** Makes `phrase` the next one that `S_`, `S0_` and so on can refer to. */
  remember(phrase: Phrase): Phrase {
    this.substitutions.push(phrase);
    return phrase;
  }

  /** Builds a phrase from parts, and again for each element if a part mentions a pack. */
  combine(parts: Phrase[], build: (parts: Phrase[]) => Phrase): Phrase {
    const phrase = this.bounded(build(parts));
    const pack = parts.find((part) => part.pack)?.pack;
    if (!pack) return phrase;
    this.spend(pack.length * (parts.length + 1));
    const partsAt = (i: number): Phrase[] =>
      parts.map((p) => (p.pack ? (p.pack[i] ?? NOTHING) : p));
    return { ...phrase, pack: pack.map((_, i) => this.bounded(build(partsAt(i)))) };
  }

  /** Parts one after another. */
  join(...parts: (Phrase | string)[]): Phrase {
    return this.combine(
      parts.map((part) => (typeof part === 'string' ? plain(part) : part)),
      (all) => plain(all.reduce((text, part) => text + spell(part), '')),
    );
  }

  list(items: Phrase[], open = '', close = ''): Phrase {
    return this.combine(items, (all) => plain(open + commaList(all) + close));
  }

  /** `pattern...`, written out where its pack is known. */
  expand(pattern: Phrase): Phrase {
    if (!pattern.pack) return this.join(pattern, '...');
    this.spend(pattern.pack.length);
    return this.bounded(plain(commaList(pattern.pack)));
  }

  bounded(phrase: Phrase): Phrase {
    if (phrase.left.length + phrase.right.length > this.maxLength) this.fail();
    return phrase;
  }
}
