// Generates code from schemas/. With `--check`, fails if the committed code is not current.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { hipHeader, protocolHeader, recordsHeader } from './generate/cpp.js';
import { hipModule, protocolModule, statusNames } from './generate/protocol.js';
import { partOf, readSchema } from './generate/reflection.js';
import { traitTable } from './generate/traits.js';
import { layoutTables, recordTypes, wordOffsets } from './generate/typescript.js';
import { validators } from './generate/validators.js';
import { eventTypes, eventWriters } from './generate/writers.js';
import { flatbuffersPrefix, root, run } from './tools.js';

const FOLDERS = [
  'hal',
  'src/base',
  'src/format',
  'src/integrations/hip',
  'src/model',
  'src/options',
  'src/record',
].map((folder) => `${folder}/generated`);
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
  const reflect = ['--binary', '--schema', '--bfbs-comments', '--bfbs-builtins'];
  flatc(...reflect, '--bfbs-filenames', '.', 'protocol.fbs', 'hip.fbs');
  flatc('--ts', '--ts-omit-entrypoint', 'chunk.fbs');
  const schema = readSchema(fs.readFileSync(`${scratch}/protocol.bfbs`));
  const hip = readSchema(fs.readFileSync(`${scratch}/hip.bfbs`));
  const records = partOf(schema, 'records.fbs', 'ring.fbs');
  const [options, constants] = ['options', 'constants'].map((name) =>
    JSON.parse(fs.readFileSync(`${root}/schemas/${name}.json`, 'utf8')),
  );
  const ours = {
    'hal/generated/records.h': recordsHeader(records),
    'hal/generated/protocol.h': protocolHeader(partOf(schema, 'protocol.fbs'), constants),
    'hal/generated/hip.h': hipHeader(hip),
    'src/base/generated/status.ts': statusNames(schema),
    'src/format/generated/records.ts': recordTypes(records),
    'src/format/generated/layouts.ts': layoutTables(records),
    'src/format/generated/words.ts': wordOffsets(records),
    'src/integrations/hip/generated/hip.ts': hipModule(hip),
    'src/model/generated/traits.ts': traitTable(records),
    'src/options/generated/validators.ts': validators(options, records, constants),
    'src/record/generated/events.ts': eventTypes(records),
    'src/record/generated/writers.ts': eventWriters(records),
    'src/record/generated/protocol.ts': protocolModule(schema, constants),
  };
  const files = new Map(Object.entries(ours).map(([file, text]) => [file, BANNER + text]));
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
