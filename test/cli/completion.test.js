// Presses Tab in real shells.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { COMMANDS } from '../../dist/cli/commands.js';
import { run } from '../../scripts/tools.js';
import { scratchFolder } from '../record/programs.js';
import { shellsPrefix } from '../support/environments.js';
import { halprof } from '../support/reading.js';
import { requirement } from '../support/requirements.js';

const { value: shells, skip } = requirement(shellsPrefix);

/** What is typed before Tab, and the last word afterwards. */
const CASES = [
  ['summ', 'summary'],
  ['summary run.h', 'run.halprof'],
  ['summary a.halprof --json run.h', 'run.halprof'],
  ['summary --by dev', 'device'],
  ['summary --by=dev', '--by=device'],
  ['summary --top run.h', 'run.h'],
  ['export --format perf', 'perfetto'],
  ['export --format csv -o run.h', 'run.halprof'],
  ['control socket du', 'dump'],
  ['control --timeout 5s socket du', 'dump'],
  ['record -o out -- serve-mod', 'serve-model'],
  ['record serve-model run.h', 'run.halprof'],
  ['completion zs', 'zsh'],
];
// Every flag that `--help` shows, so that one which is added later is held to this too.
for (const name of Object.keys(COMMANDS)) {
  const flags = halprof([name, '--help']).stdout.match(/(?<=^ {2}(?:-\w, )?)--[\w-]+/gm);
  for (const flag of flags) {
    const typed = flag.slice(0, -1);
    if (flags.filter((other) => other.startsWith(typed)).length === 1)
      CASES.push([`${name} ${typed}`, flag]);
  }
}

function home(shell) {
  const cwd = scratchFolder();
  fs.mkdirSync(`${cwd}/bin`);
  fs.writeFileSync(`${cwd}/run.halprof`, '');
  fs.writeFileSync(`${cwd}/script`, halprof(['completion', shell]).stdout);
  fs.writeFileSync(`${cwd}/bin/serve-model`, '', { mode: 0o755 });
  const noteLastWord = '#!/bin/sh\nfor word; do :; done\necho "${word%=}" >>words\n';
  fs.writeFileSync(`${cwd}/bin/halprof`, noteLastWord, { mode: 0o755 });
  return { cwd, env: { HOME: cwd, TERM: 'vt100', PATH: `${cwd}/bin:/usr/bin:/bin` } };
}

/** Types each case into a shell on a terminal, once the one before it has run. */
function typeInto(options, command, setUp) {
  const lines = [setUp, ...CASES.map(([typed]) => `halprof ${typed}\t`)];
  const driver = `
    zmodload zsh/zpty
    zpty shell ${command}
    for line in "$@"; do
      zpty -w shell "$line"
      zpty -w shell 'echo "line""done"'
      zpty -r shell output '*linedone*' || exit 1
    done`;
  run(`${shells}/bin/zsh`, ['-f', '-c', driver, 'driver', ...lines], {
    ...options,
    timeout: 300e3,
  });
  return fs.readFileSync(`${options.cwd}/words`, 'utf8').trimEnd().split('\n');
}

function assertCompleted(words) {
  assert.ok(CASES.length > 60);
  const wrong = CASES.map((each, i) => [...each, words[i]]).filter(([, want, got]) => want !== got);
  assert.deepEqual(wrong, []);
}

test('bash completes commands, flags, values and files', { skip }, () => {
  assertCompleted(typeInto(home('bash'), 'bash --norc -i', 'source ./script'));
});

test('zsh does', { skip }, () => {
  const setUp = 'autoload -U compinit; compinit -u -D; source ./script';
  assertCompleted(typeInto(home('zsh'), `${shells}/bin/zsh -f -i`, setUp));
});

test('fish does', { skip }, () => {
  const script = `source ./script
    for typed in $argv
      set -l word (string split ' ' -- $typed)[-1]
      set -l offers (complete -C "halprof $typed" | string replace -r '\\t.*' '')
      # Fish also offers what merely contains the word, but completes to what starts with it.
      set -a offers $word
      echo (string match -- "$word*" $offers)[1]
    end`;
  const args = ['--no-config', '-c', script, '--', ...CASES.map(([typed]) => typed)];
  assertCompleted(run(`${shells}/bin/fish`, args, home('fish')).trimEnd().split('\n'));
});

test('an unknown shell is refused', () => {
  const { status, stderr } = halprof(['completion', 'bsh']);
  assert.equal(status, 2);
  assert.match(stderr, /shell 'bsh'.*bash/);
});
