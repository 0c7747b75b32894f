import { createRequire } from 'node:module';
import { HalprofError, invalid } from '../base/errors.js';
import { unknownChoice } from '../base/near-miss.js';
import { HELP_FLAG, parseCommandLine, type Command, type Flags } from './command.js';
import { ALL_COMMANDS, COMMANDS } from './commands.js';
import { complain, print } from './streams.js';

function aligned(rows: [string, string][]): string {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}\n`).join('');
}

const overallHelp = (): string =>
  'halprof records what an AMD GPU did, and says why it was slow.\n\n' +
  'Usage: halprof COMMAND [options]\n\n' +
  aligned(Object.entries(COMMANDS).map(([name, [about]]) => [name, about])) +
  "\n'halprof COMMAND --help' describes a command; 'halprof --version' prints the version.\n" +
  'Exit status: 0 for success, 1 when a requested check fails, 2 for bad usage or input.\n';

function commandHelp(name: string, { usage, details, flags }: Command): string {
  const all: Flags = { ...flags, ...HELP_FLAG };
  const rows = Object.entries(all).map(([long, flag]): [string, string] => {
    const value = flag.value ?? flag.choices?.join('|') ?? '';
    return [`${flag.short ? `-${flag.short}, ` : ''}--${long} ${value}`.trimEnd(), flag.help];
  });
  const paragraphs = [`${ALL_COMMANDS[name][0]}.`, `Usage: halprof ${name} ${usage}`, details];
  return [...paragraphs.filter(Boolean), aligned(rows)].join('\n\n');
}

async function dispatch([name, ...args]: string[]): Promise<number> {
  if (name === 'help' && args.length > 0) return dispatch([args[0], '--help']);
  if (['help', '--help', '-h'].includes(name)) return print(overallHelp()).then(() => 0);
  if (['--version', '-v'].includes(name)) {
    const { version } = createRequire(import.meta.url)('../../package.json') as { version: string };
    return print(`${version}\n`).then(() => 0);
  }
  if (!Object.hasOwn(ALL_COMMANDS, name)) {
    throw invalid(
      name.startsWith('-')
        ? unknownChoice('option', name, ['--help', '--version'])
        : unknownChoice('command', name, Object.keys(COMMANDS)),
    );
  }
  const { command } = await ALL_COMMANDS[name][1]();
  const { flags, operands } = parseCommandLine(command, args);
  if (flags.help) return print(commandHelp(name, command)).then(() => 0);
  return command.run(flags as Parameters<Command['run']>[0], operands);
}

/** Runs a command line and resolves with its exit status. */
export async function main(args: string[]): Promise<number> {
  if (args.length === 0) {
    process.stderr.write(overallHelp());
    return 2;
  }
  try {
    return await dispatch(args);
  } catch (error) {
    // Status 1 means that a check failed, so even a defect of ours must not end with it.
    if (error instanceof HalprofError) complain(error.message);
    else console.error(error);
    return 2;
  }
}
