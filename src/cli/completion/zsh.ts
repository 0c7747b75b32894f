import { quoted, type CommandGrammar, type FlagGrammar, type Completions } from './grammar.js';

const action = (values: Completions): string =>
  values === 'files' ? '_files' : values === 'free' ? ' ' : `(${values.join(' ')})`;

function flagSpecs({ long, short, help, values }: FlagGrammar): string[] {
  const rest = `[${help.replace(/[\\[\]:]/g, '\\$&')}]${values ? `:value:${action(values)}` : ''}`;
  const words = [`--${long}${values ? '=' : ''}`, ...(short ? [`-${short}`] : [])];
  return words.map((word) => word + rest);
}

function branch({ name, flags, operands, runsProgram }: CommandGrammar): string {
  const operandSpecs = runsProgram
    ? ['(-)1:command:_command_names -e', '*::argument:_files']
    : operands.flatMap((values, i) =>
        values === 'free'
          ? []
          : `${i < operands.length - 1 ? i + 1 : '*'}:operand:${action(values)}`,
      );
  const specs = [...flags.flatMap(flagSpecs), ...operandSpecs].map(quoted);
  return `    ${name}) _arguments -S \\\n      ${specs.join(' \\\n      ')} ;;`;
}

export const zshScript = (commands: CommandGrammar[]): string => `#compdef halprof
_halprof() {
  if ((CURRENT == 2)); then
    local -a names=(
      ${commands.map(({ name, about }) => quoted(`${name}:${about}`)).join('\n      ')}
    )
    _describe command names
    return
  fi
  shift words
  ((CURRENT--))
  case $words[1] in
${commands.map(branch).join('\n')}
  esac
}
# A file in fpath is run as the function itself.
if [[ $funcstack[1] == _halprof ]]; then _halprof "$@"; else compdef _halprof halprof; fi
`;
