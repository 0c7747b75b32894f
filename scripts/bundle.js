// Makes the bundles that `halprof record` runs from dist/. Loading code is most of what a short
// recording costs (test/bench/record.js), so the usual bundle holds as little as it can.
import fs from 'node:fs';
import path from 'node:path';
import { build } from 'esbuild';
import { root, run } from './tools.js';

/** @typedef {import('esbuild').Plugin} Plugin */

/** @type {(isUnused: (importer: string, used: string) => boolean) => Plugin} */
const leaveOut = (isUnused) => ({
  name: 'leave-out',
  setup: ({ onResolve }) =>
    onResolve({ filter: /^\./ }, ({ importer, path: used }) =>
      isUnused(path.basename(importer), used) ? { external: true } : undefined,
    ),
});

const otherCommands = leaveOut((from, used) => from === 'commands.js' && used !== './record.js');
const liveAnalysis = leaveOut((from, used) => from === 'record.js' && /integrations/.test(used));

/** @type {(filter: RegExp, edit: (text: string) => string) => Plugin} */
const editing = (filter, edit) => ({
  name: 'edit',
  setup: ({ onLoad }) =>
    onLoad({ filter }, (file) => ({ contents: edit(fs.readFileSync(file.path, 'utf8')) })),
});

/** These bundles never leave the package, so they need not search for it. */
const knownPackage = editing(
  /dist.base.package\.js$/,
  () => `import path from 'node:path';
    export { version as VERSION } from '../../package.json';
    export const packagePath = (relative) => path.join(__filename, '../../..', relative);`,
);

/** Validators are looked up by name, so esbuild cannot tell which are used. @param {string} code */
const validatorsNamedIn = (code) =>
  editing(/generated.validators\.js$/, (text) =>
    text.replace(/^export (?=const validate(\w+))/gm, (word, name) =>
      code.includes(`"${name}"`) ? word : '',
    ),
  );

/** For each import of a module of Node's, esbuild would copy all of its exports. @type {Plugin} */
const plainBuiltins = {
  name: 'plain-builtins',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^node:/ }, ({ path: name, kind }) =>
      kind === 'import-statement' ? { path: name, namespace: 'builtin' } : undefined,
    );
    onLoad({ filter: /./, namespace: 'builtin' }, ({ path: name }) => ({
      contents: [
        `const builtin = process.getBuiltinModule('${name}'), take = (key) => builtin[key];`,
        'export default builtin;',
        ...Object.keys(process.getBuiltinModule(name) ?? {}).map(
          (key) => `export const ${key} = /* @__PURE__ */ take('${key}');`,
        ),
      ].join('\n'),
    }));
  },
};

/** @type {(plugins: Plugin[]) => Promise<string>} */
async function bundle(plugins) {
  const { outputFiles } = await build({
    entryPoints: [`${root}/dist/cli/main.js`],
    plugins: [...plugins, otherCommands, knownPackage, plainBuiltins],
    ...{ bundle: true, platform: 'node', format: 'cjs', mainFields: ['module', 'main'] },
    ...{ absWorkingDir: root, minifyWhitespace: true, lineLimit: 120, write: false },
    logOverride: { 'empty-import-meta': 'silent' },
  });
  // esbuild leaves regular expressions as they are, and one wide character doubles V8's copy.
  return outputFiles[0].text.replace(
    /[\u0080-\uffff]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

export async function writeBundles() {
  const folder = `${root}/dist/cli`;
  const needed = validatorsNamedIn(await bundle([liveAnalysis]));
  fs.writeFileSync(`${folder}/record-bundle.cjs`, await bundle([liveAnalysis, needed]));
  fs.writeFileSync(`${folder}/record-live-bundle.cjs`, await bundle([]));
  run(process.execPath, [`${folder}/code-cache.cjs`]);
}
