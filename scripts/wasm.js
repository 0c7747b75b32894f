// Compiles src/format/wasm/columns.ts, unless the result is up to date.
import fs from 'node:fs';
import path from 'node:path';
import { root } from './tools.js';

const source = path.join(root, 'src/format/wasm/columns.ts');
const target = path.join(root, 'dist/format/columns-wasm.js');

if (
  !(fs.statSync(source).mtimeMs < (fs.statSync(target, { throwIfNoEntry: false })?.mtimeMs ?? 0))
) {
  const { default: asc } = await import('assemblyscript/asc');
  const options = { optimizeLevel: 3, runtime: 'stub', enable: ['simd'], noAssert: true };
  const { error, stderr, binary } = await asc.compileString(
    fs.readFileSync(source, 'utf8'),
    options,
  );
  if (error || !binary) throw new Error(`cannot compile ${source}\n${stderr}`);
  fs.mkdirSync(path.dirname(target), { recursive: true });
  const base64 = Buffer.from(binary).toString('base64');
  fs.writeFileSync(target, `export const WASM_BASE64 = '${base64}';\n`);
}
