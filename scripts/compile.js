// Makes dist/ from src/: the WebAssembly, the JavaScript, and the bundles of `halprof record`.
import fs from 'node:fs';
import { writeBundles } from './bundle.js';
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

run('npx', ['tsc'], { cwd: root });
await compileWasm(`${root}/src/format/wasm/columns.ts`, `${root}/dist/format/columns-wasm.js`);
await writeBundles();
