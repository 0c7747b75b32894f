import { invalid } from '../base/errors.js';
import { unknownChoice } from '../base/near-miss.js';
import { defineCommand } from './command.js';
import { bashScript } from './completion/bash.js';
import { fishScript } from './completion/fish.js';
import { readGrammar, type CommandGrammar } from './completion/grammar.js';
import { zshScript } from './completion/zsh.js';
import { print } from './streams.js';

const SHELLS: Record<string, (commands: CommandGrammar[]) => string> = {
  bash: bashScript,
  zsh: zshScript,
  fish: fishScript,
};

export const command = defineCommand({
  usage: Object.keys(SHELLS).join('|'),
  details: 'Have the shell read it as it starts, as with `source <(halprof completion bash)`.',
  flags: {},
  async run(_flags, operands) {
    const [shell] = operands;
    if (operands.length !== 1) throw invalid('completion needs one shell: bash, zsh or fish');
    if (!Object.hasOwn(SHELLS, shell))
      throw invalid(unknownChoice('shell', shell, Object.keys(SHELLS)));
    await print(SHELLS[shell](await readGrammar()));
    return 0;
  },
});
