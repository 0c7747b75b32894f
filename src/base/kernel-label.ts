// What is worth showing of one kernel's name, whatever other kernels there are.

/** A name that is neither C++ nor Tensile's is kept whole up to this length. */
const MAX_PLAIN = 72;
/** Template arguments that fit in this many characters are all kept. */
const MAX_ARGUMENTS = 28;
/** Real names reach 7,000 characters. One far beyond that is cut without being parsed. */
const MAX_PARSED = 1 << 16;

/** Tensile spells out a hundred tuning parameters. The layout, types and tile say the most. */
const TENSILE = /^(Cijk_A[a-z]+_B[a-z]+_[^_]+)_(?:[^_]+_)*?(MT\d+x\d+x\d+)_/;
/** How libraries name the operation that they hand to a general kernel. */
const OPERATION = /[Ff]unctor|Ops?$|^op_/;
const BOILERPLATE = /(?<=.)(?:_cuda)?_kernel(?:_cuda|_impl)?$/;
/** A function of such a name needs its namespace to mean anything. */
const NONDESCRIPT = /^(?:k?entry|kernel|run|main|invoke)$/i;
const CLOSERS: Record<string, string | undefined> = { '<': '>', '(': ')', '{': '}', '[': ']' };

const isWord = (token: string | undefined): boolean => /^[A-Za-z_]/.test(token ?? '');

/** A C++ declaration as words and marks. */
class Declaration {
  /** For each opening bracket, where its closing one is. */
  private readonly closes = new Map<number, number>();
  private readonly tokens: string[];
  private readonly balanced: boolean;

  constructor(text: string) {
    this.tokens = text.match(/\w+|::|->|\W/g) ?? [];
    const open: number[] = [];
    this.tokens.forEach((token, at) => {
      const innermost = open.at(-1);
      if (innermost !== undefined && token === CLOSERS[this.tokens[innermost]]) {
        this.closes.set(open.pop() ?? 0, at);
      } else if (token.length === 1 && CLOSERS[token]) open.push(at);
    });
    this.balanced = open.length === 0;
  }

  /** The function's own name and what its template arguments say, if the text is a function's. */
  label(): string | undefined {
    const { tokens } = this;
    if (!this.balanced) return undefined;
    let name = tokens[0] === 'void' && tokens[1] === ' ' ? 2 : 0;
    let scope = '';
    while (isWord(tokens[name]) && tokens[this.skip(name + 1, '<')] === '::') {
      scope = tokens[name];
      name = this.skip(name + 1, '<') + 1;
    }
    const parameters = this.skip(name + 1, '<');
    const whole = isWord(tokens[name]) && this.skip(parameters, '(') === tokens.length;
    // `aten::add` and `layer(3)` are names that people chose.
    const first = tokens.at(parameters + 1) ?? ')';
    if (!whole || name + 1 === tokens.length || !(isWord(first) || first === ')')) return undefined;
    const vague = NONDESCRIPT.test(tokens[name]);
    const own = vague && scope ? `${scope}::${tokens[name]}` : tokens[name];
    if (parameters === name + 1) return own;
    const [from, to] = [name + 2, parameters - 1];
    const said =
      this.briefArguments(from, to) ??
      this.operation(from, to) ??
      (vague ? tokens.slice(from, to).find((t, i) => tokens[from + i + 1] === '<') : undefined);
    return said ? `${own}<${said}>` : own;
  }

  /** Steps over a pair of these brackets, if one opens at `at`. */
  private skip(at: number, bracket: string): number {
    return this.tokens[at] === bracket ? (this.closes.get(at) ?? at) + 1 : at;
  }

  private briefArguments(from: number, to: number): string | undefined {
    const whole = this.tokens.slice(from, to).join('');
    if (whole.length > 10 * MAX_ARGUMENTS || whole.includes('{')) return undefined;
    const text = whole
      .replace(/\w+::/g, '')
      .replace(/&\((\w+)\([^()]*\)\)/g, '$1')
      .replace(/\(\w+\)(?=-?\d)/g, '')
      .replace(/\b(\d+)u?l{0,2}\b/g, '$1')
      .replace(/> (?=>)/g, '>');
    return text.length <= MAX_ARGUMENTS ? text : undefined;
  }

  /**
   * What a general kernel, such as PyTorch's `elementwise_kernel`, was made to do: the first functor,
   * or function with a lambda, that is not a mere wrapper around another.
   */
  private operation(from: number, to: number): string | undefined {
    const { tokens } = this;
    let found: string | undefined;
    for (let at = from; at < to; at++) {
      if (!isWord(tokens[at]) || tokens[at] === 'operator' || tokens[at] === 'lambda') continue;
      const afterArguments = this.skip(at + 1, '<');
      const after = this.skip(afterArguments, '(');
      const hasLambda = after > afterArguments && tokens[after] === '::';
      if (!hasLambda && !OPERATION.test(tokens[at])) continue;
      found = tokens[at];
      to = afterArguments;
    }
    return found?.replace(BOILERPLATE, '');
  }
}

/** Cuts the middle, since generated names share long prefixes and differ towards the end. */
function cutPlain(name: string): string {
  if (name.length <= MAX_PLAIN) return name;
  const head = name.slice(0, (2 * MAX_PLAIN) / 3).replace(/\p{Cs}$/u, '');
  return `${head}…${name.slice(1 - MAX_PLAIN / 3).replace(/^\p{Cs}/u, '')}`;
}

/** A short form of a kernel's name. Other kernels may have the same one. */
export function kernelLabel(name: string): string {
  if (name.length > MAX_PARSED) return cutPlain(name);
  const tensile = TENSILE.exec(name);
  if (tensile) return cutPlain(`${tensile[1]}…${tensile[2]}`);
  const declaration = name.split(' [clone .')[0].replaceAll('(anonymous namespace)::', '');
  return cutPlain(new Declaration(declaration).label() ?? name);
}
