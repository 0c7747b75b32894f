// Generates code from schemas/. With `--check`, fails if the committed code is not current.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { recordsHeader } from './generate/cpp.js';
import { readSchema } from './generate/reflection.js';
import { layoutTables, recordTypes, wordOffsets } from './generate/typescript.js';
import { validators } from './generate/validators.js';
import { flatbuffersPrefix, root, run } from './tools.js';

const FOLDERS = ['hal/generated', 'src/format/generated', 'src/options/generated'];
const BANNER = '// Generated from schemas/ by `npm run generate`. Do not edit.\n';

/** @param {string} folder @returns {string[]} Its files, relative to it. */
const filesUnder = (folder) =>
  (fs.existsSync(folder)
    ? fs.readdirSync(folder, { recursive: true, encoding: 'utf8' })
    : []
  ).filter((file) => fs.statSync(path.join(folder, file)).isFile());

/** @param {string} scratch @returns {Map<string, string>} Contents by path. */
function generate(scratch) {
  /** @type {(...args: string[]) => string} */
  const flatc = (...args) =>
    run(`${flatbuffersPrefix()}/bin/flatc`, ['-o', scratch, ...args], { cwd: `${root}/schemas` });
  flatc('--binary', '--schema', '--bfbs-comments', '--bfbs-filenames', '.', 'ring.fbs');
  flatc('--ts', '--ts-omit-entrypoint', 'chunk.fbs');
  const schema = readSchema(fs.readFileSync(`${scratch}/ring.bfbs`));
  const options = JSON.parse(fs.readFileSync(`${root}/schemas/options.json`, 'utf8'));
  const files = new Map([
    ['hal/generated/records.h', BANNER + recordsHeader(schema)],
    ['src/format/generated/records.ts', BANNER + recordTypes(schema)],
    ['src/format/generated/layouts.ts', BANNER + layoutTables(schema)],
    ['src/format/generated/words.ts', BANNER + wordOffsets(schema)],
    ['src/options/generated/validators.ts', BANNER + validators(options)],
  ]);
  for (const file of filesUnder(`${scratch}/halprof`)) {
    files.set(
      `src/format/generated/halprof/${file}`,
      fs.readFileSync(`${scratch}/halprof/${file}`, 'utf8'),
    );
  }
  return files;
}

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'halprof-generate-'));
const files = generate(scratch);
fs.rmSync(scratch, { recursive: true });

const present = FOLDERS.flatMap((folder) =>
  filesUnder(`${root}/${folder}`).map((f) => `${folder}/${f}`),
);
const stale = [...new Set([...present, ...files.keys()])].filter(
  (file) =>
    !present.includes(file) || fs.readFileSync(`${root}/${file}`, 'utf8') !== files.get(file),
);
for (const file of stale) {
  const contents = files.get(file);
  if (process.argv.includes('--check')) {
    console.error(`${file} is not current: run \`npm run generate\``);
    process.exitCode = 1;
  } else if (contents === undefined) {
    fs.rmSync(`${root}/${file}`);
  } else {
    fs.mkdirSync(path.dirname(`${root}/${file}`), { recursive: true });
    fs.writeFileSync(`${root}/${file}`, contents);
  }
}
