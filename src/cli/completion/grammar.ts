// What a shell needs to know of the command line, drawn from the tables that the parser reads.
import { HELP_FLAG, type Flag } from '../command.js';
import { COMMANDS } from '../commands.js';

/** What completes a word: one of a list, a file's name, or nothing. */
export type Completions = readonly string[] | 'files' | 'free';

export interface FlagGrammar {
  long: string;
  short: string | undefined;
  help: string;
  /** Undefined for a switch. */
  values: Completions | undefined;
}

export interface CommandGrammar {
  name: string;
  about: string;
  flags: FlagGrammar[];
  /** For each operand. The last entry also serves any after it. */
  operands: Completions[];
  runsProgram: boolean;
}

function valuesOf({ value, choices }: Flag): Completions | undefined {
  if (choices || value === undefined) return choices;
  return /FILE|PATH|DIR/.test(value) ? 'files' : 'free';
}

/** From a usage such as `PATH start|stop|dump [options]`, whose operands come before its flags. */
function operandsOf(usage: string): Completions[] {
  const words = usage.split(/(?:^| )[-[]/)[0].match(/\S+/g) ?? [];
  const operands = words.map((word): Completions =>
    /^[a-z|-]+$/.test(word) ? word.split('|') : 'files',
  );
  return words.at(-1)?.endsWith('...') ? operands : [...operands, 'free'];
}

export const readGrammar = (): Promise<CommandGrammar[]> =>
  Promise.all(
    Object.entries(COMMANDS).map(async ([name, [about, load]]) => {
      const { flags, usage, runsProgram = false } = (await load()).command;
      return {
        name,
        about,
        flags: Object.entries<Flag>({ ...flags, ...HELP_FLAG }).map(([long, flag]) => ({
          long,
          short: flag.short,
          help: flag.help,
          values: valuesOf(flag),
        })),
        operands: operandsOf(usage),
        runsProgram,
      };
    }),
  );

/** Quotes text as one word, for bash, zsh or fish. */
export const quoted = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;
