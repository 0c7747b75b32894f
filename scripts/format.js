// Formats the tree with Prettier and clang-format (`--write`), or only checks it (`--check`).
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { condaPrefix, root, run } from './tools.js';

const write = process.argv.includes('--write');
const clangFormat = `${condaPrefix('clang-format', ['clang-format=19'])}/bin/clang-format`;
const nativeSources = run('git', ['ls-files', '-co', '--exclude-standard'], { cwd: root })
  .split('\n')
  .filter((file) => /\.(c|cc|h|hip|cl|cu)$/.test(file) && !file.includes('/generated/'))
  .filter((file) => fs.existsSync(`${root}/${file}`));

/** @type {(program: string, args: string[]) => boolean} */
const passes = (program, args) =>
  spawnSync(program, args, { cwd: root, stdio: ['ignore', 'inherit', 'inherit'] }).status === 0;

const results = [
  passes('npx', ['prettier', write ? '--write' : '--check', '--log-level=warn', '.']),
  passes(clangFormat, [...(write ? ['-i'] : ['--dry-run', '--Werror']), ...nativeSources]),
];
process.exitCode = results.every(Boolean) ? 0 : 1;
