// What a command is, and how its arguments are read. To add one, write a module that exports
// `command` and give it a line in commands.ts.
import { invalid } from '../base/errors.js';
import { unknownChoice } from '../base/near-miss.js';

const { parseArgs } = process.getBuiltinModule('node:util');

export interface Flag {
  /** How help names its value, such as `FILE`. A flag without one is a switch. */
  value?: string;
  /** The only values that it takes. */
  choices?: readonly string[];
  short?: string;
  help: string;
}

export type Flags = Record<string, Flag>;

export type FlagValues<F extends Flags> = {
  [Name in keyof F]?: F[Name] extends { choices: readonly (infer Choice)[] }
    ? Choice
    : F[Name] extends { value: string }
      ? string
      : true;
};

export interface Command<F extends Flags = Flags> {
  /** What follows the command's name, such as `FILE... [options]`. */
  usage: string;
  /** Paragraphs for `--help`. */
  details?: string;
  flags: F;
  /** The first operand ends the flags, as `--` does: it starts another program's command line. */
  runsProgram?: boolean;
  /** Resolves with the exit status. A `HalprofError` is printed on one line and gives status 2. */
  run(flags: FlagValues<F>, operands: string[]): Promise<number>;
}

export const defineCommand = <const F extends Flags>(command: Command<F>): Command<F> => command;

export const HELP_FLAG = { help: { short: 'h', help: 'Show this help' } };

const takesValue = (flag: Flag): boolean => Boolean(flag.value ?? flag.choices);

export function parseCommandLine(
  command: Command,
  args: string[],
): { flags: Record<string, string | true>; operands: string[] } {
  const known: Flags = { ...command.flags, ...HELP_FLAG };
  const options = Object.fromEntries(
    Object.entries(known).map(([name, flag]) => {
      const type = takesValue(flag) ? ('string' as const) : ('boolean' as const);
      return [name, flag.short ? { type, short: flag.short } : { type }];
    }),
  );
  const flags: Record<string, string | true> = {};
  const operands: string[] = [];
  for (const token of parseArgs({ args, options, strict: false, tokens: true }).tokens) {
    if (token.kind === 'positional') {
      if (command.runsProgram) return { flags, operands: args.slice(token.index) };
      operands.push(token.value);
    }
    if (token.kind !== 'option') continue;
    const { name, rawName, value, inlineValue } = token;
    if (!Object.hasOwn(known, name)) {
      const names = Object.keys(known).map((flag) => `--${flag}`);
      throw invalid(unknownChoice('option', rawName, names));
    }
    const flag = known[name];
    if (!takesValue(flag) && value !== undefined) throw invalid(`${rawName} takes no value`);
    if (takesValue(flag) && (value === undefined || (!inlineValue && value.startsWith('--')))) {
      throw invalid(`${rawName} needs a value: ${flag.value ?? flag.choices?.join(', ')}`);
    }
    if (flag.choices && !flag.choices.includes(value ?? '')) {
      throw invalid(unknownChoice(`--${name}`, value ?? '', flag.choices));
    }
    flags[name] = value ?? true;
  }
  return { flags, operands };
}
