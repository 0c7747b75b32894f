// Writes docs/reference/ from dist/ and python/, or with `--check` only says whether it is current.
import fs from 'node:fs';
import { typescriptReference } from './reference/typescript.js';
import { pythonPrefix, root, run } from './tools.js';

/** @type {{ exports: Record<string, { types?: string }> }} */
const manifest = JSON.parse(fs.readFileSync(`${root}/package.json`, 'utf8'));
const entryPoints = Object.entries(manifest.exports).flatMap(([name, { types }]) =>
  types ? [[`halprof${name.slice(1)}`, `${root}${types.slice(1)}`]] : [],
);

/** @param {string[]} words */
const help = (...words) =>
  `\`\`\`\n${run(process.execPath, [`${root}/bin/halprof.js`, ...words, '--help'])}\`\`\``;
const commands = help().match(/(?<=^ {2})[a-z-]+/gm) ?? [];

const python = run(`${pythonPrefix()}/bin/python`, [`${root}/scripts/reference/python.py`], {
  env: { PYTHONPATH: `${root}/python` },
});

/** @type {Record<string, [title: string, paragraphs: string[]]>} */
const PAGES = {
  commands: ['Commands', [help(), ...commands.flatMap((name) => [`## ${name}`, help(name)])]],
  python: ['Python API', [python.trim()]],
  typescript: ['TypeScript API', typescriptReference(Object.fromEntries(entryPoints))],
};

const ABOUT =
  '`npm run reference` writes this page from the code. The references are [commands](commands.md), [Python](python.md),\n' +
  '[TypeScript](typescript.md), and for C [`halprof.h`](../../hal/include/halprof.h).';
for (const [name, [title, paragraphs]] of Object.entries(PAGES)) {
  const file = `${root}/docs/reference/${name}.md`;
  const text = `${[`# ${title}`, ABOUT, ...paragraphs].join('\n\n')}\n`;
  if (!process.argv.includes('--check')) fs.writeFileSync(file, text);
  else if (fs.readFileSync(file, 'utf8') !== text) {
    console.error(`docs/reference/${name}.md is not current: run \`npm run reference\``);
    process.exitCode = 1;
  }
}
