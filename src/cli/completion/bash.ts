import { quoted, type CommandGrammar, type FlagGrammar, type Completions } from './grammar.js';

const spellings = ({ long, short }: FlagGrammar): string[] =>
  short ? [`--${long}`, `-${short}`] : [`--${long}`];

/** The completions as the script encodes them: `/` for file names, and an empty string for none. */
const offer = (values: Completions): string =>
  quoted(values === 'files' ? '/' : values === 'free' ? '' : values.join(' '));

function branch({ name, flags, operands, runsProgram }: CommandGrammar): string {
  const values = flags.flatMap((flag) =>
    spellings(flag).flatMap((word) => (flag.values ? `[${word}]=${offer(flag.values)}` : [])),
  );
  return `    ${name})
      flags=${quoted(flags.map(({ long }) => `--${long}`).join(' '))}
      values=(${values.join(' ')})
      operands=(${operands.map(offer).join(' ')})${runsProgram ? '\n      runs=1' : ''} ;;`;
}

export const bashScript = (commands: CommandGrammar[]): string => `_halprof() {
  local word=$2 flags= runs= flag= count=0 ended= offer= i
  local -a operands=('')
  local -A values=()
  case \${COMP_WORDS[1]} in
${commands.map(branch).join('\n')}
  esac
  # Bash splits words at = and :, so a value may be several of them.
  for ((i = 2; i < COMP_CWORD; i++)); do
    case \${COMP_WORDS[i]} in
      [=:]) flag=\${flag:-joined} ;;
      --) ended=1 ;;
      -?*) flag=\${values[\${COMP_WORDS[i]}]+\${COMP_WORDS[i]}} ;;
      *) if [[ $flag ]]; then flag=; else ((++count)); fi ;;
    esac
  done
  if ((COMP_CWORD == 1)); then
    offer=${quoted([...commands.map(({ name }) => name), '--help', '--version'].join(' '))}
  elif [[ $runs ]] && ((count > 0)); then
    offer=/
  elif [[ $flag ]]; then
    offer=\${values[$flag]-}
  elif [[ $word == -* && ! $ended ]]; then
    offer=$flags
  elif [[ $runs && $word != */* ]]; then
    mapfile -t COMPREPLY < <(compgen -c -- "$word")
    return
  elif [[ $runs ]]; then
    offer=/
  else
    offer=\${operands[count]-\${operands[-1]}}
  fi
  if [[ $offer == / ]]; then
    compopt -o default
  else
    mapfile -t COMPREPLY < <(compgen -W "$offer" -- "$word")
  fi
}
complete -F _halprof halprof
`;
