// Makes dist/ from src/: the WebAssembly, the JavaScript, and the bundle that `halprof record` runs.
import fs from 'node:fs';
import path from 'node:path';
import { build } from 'esbuild';
import { modified, root, run } from './tools.js';

/** @type {(source: string, target: string) => Promise<void>} */
async function compileWasm(source, target) {
  if (modified(source) < modified(target)) return;
  const { default: asc } = await import('assemblyscript/asc');
  const options = { optimizeLevel: 3, runtime: 'stub', enable: ['simd'], noAssert: true };
  const { error, stderr, binary } = await asc.compileString(
    fs.readFileSync(source, 'utf8'),
    options,
  );
  if (error || !binary) throw new Error(`cannot compile ${source}\n${stderr}`);
  const base64 = Buffer.from(binary).toString('base64');
  fs.writeFileSync(target, `export const WASM_BASE64 = '${base64}';\n`);
}

/** @type {import('esbuild').Plugin} */
const leaveOutOtherCommands = {
  name: 'leave-out-other-commands',
  setup: ({ onResolve }) =>
    onResolve({ filter: /^\.\// }, ({ importer, path: used }) => ({
      external: path.basename(importer) === 'commands.js' && used !== './record.js',
    })),
};

run('npx', ['tsc'], { cwd: root });
await compileWasm(`${root}/src/format/wasm/columns.ts`, `${root}/dist/format/columns-wasm.js`);
// Loading its modules one by one would double what a short recording costs (test/bench/record.js).
await build({
  entryPoints: [`${root}/dist/cli/main.js`],
  outfile: `${root}/dist/cli/record-bundle.cjs`,
  plugins: [leaveOutOtherCommands],
  ...{ bundle: true, platform: 'node', format: 'cjs', minifyWhitespace: true, lineLimit: 120 },
  logOverride: { 'empty-import-meta': 'silent' },
});
