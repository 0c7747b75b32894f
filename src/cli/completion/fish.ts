import { quoted, type CommandGrammar, type Completions } from './grammar.js';

const offer = (values: Completions): string =>
  values === 'files' ? ' -F' : values === 'free' ? ' -f' : ` -f -a ${quoted(values.join(' '))}`;

function lines({ name, about, flags, operands, runsProgram }: CommandGrammar): string[] {
  const inside = `-n '__halprof_in ${name}'`;
  const lists = operands.filter((values) => typeof values !== 'string');
  return [
    `-n 'not __halprof_in "*"' -a ${name} -d ${quoted(about)}`,
    ...flags.map(({ long, short, help, values }) => {
      const value = values ? ` -r${offer(values)}` : '';
      return `${inside} -l ${long}${short ? ` -s ${short}` : ''}${value} -d ${quoted(help)}`;
    }),
    ...lists.map((values) => inside + offer(values)),
    ...(runsProgram || operands.includes('files') ? [inside + offer('files')] : []),
    ...(runsProgram ? [`${inside} -a '(__fish_complete_command)'`] : []),
  ];
}

export const fishScript = (commands: CommandGrammar[]): string => `function __halprof_in
    set -l words (commandline -opc)
    set -q words[2]; and string match -q -- $argv[1] $words[2]
end
complete -c halprof -f
${commands
  .flatMap(lines)
  .map((line) => `complete -c halprof ${line}\n`)
  .join('')}`;
