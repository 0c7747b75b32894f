// Makes dist/ from src/: the WebAssembly, the JavaScript, and the bundles of `halprof record`.
import fs from 'node:fs';
import path from 'node:path';
import { writeBundles } from './bundle.js';
import { modified, root, run } from './tools.js';

const src = `${root}/src`;
const BINARY = `${root}/dist/base/wasm-binary.js`;

/** Makes one module of every .wasm.ts in src/, and a wasm.generated.ts for each layer that has any. */
async function compileWasm() {
  const files = fs
    .readdirSync(src, { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.wasm.ts'))
    .sort();
  const read = (/** @type {string} */ file) => fs.readFileSync(`${src}/${file}`, 'utf8');
  const sources = new Map(files.map((file) => [file, read(file)]));
  // They also import files of plain constants.
  const inputs = [...sources].flatMap(([file, text]) =>
    [path.basename(file, '.ts'), ...(text.match(/(?<=from ')[^']+/g) ?? [])].map((used) =>
      path.join(src, file, '..', `${used}.ts`),
    ),
  );
  inputs.push('scripts/wasm-bindings.js');
  const outputs = [
    BINARY,
    ...files.map((file) => `${src}/${file.split('/')[0]}/wasm.generated.ts`),
  ];
  if (Math.max(...inputs.map(modified)) < Math.min(...outputs.map(modified))) return;

  const { bind } = await import('./wasm-bindings.js');
  const { default: asc } = await import('assemblyscript/asc');
  const { entry, bindings } = bind(sources);
  // The memory is shared only so that growing it leaves JavaScript's views of it valid.
  const memory = ['--enable', 'simd,threads', '--sharedMemory', '--maximumMemory', '32768'];
  const flags = ['-O3', '--noAssert', '--runtime', 'minimal', '--debug', ...memory];
  let base64 = '';
  const { error, stderr } = await asc.main(['entry.ts', '-o', 'binary', ...flags], {
    readFile: (file) =>
      file === 'entry.ts' ? entry : modified(`${src}/${file}`) ? read(file) : null,
    writeFile: (_, binary) => void (base64 = Buffer.from(binary).toString('base64')),
  });
  if (error) throw new Error(`cannot compile the WebAssembly\n${stderr}`);
  for (const [layer, text] of bindings) fs.writeFileSync(`${src}/${layer}/wasm.generated.ts`, text);
  fs.mkdirSync(path.dirname(BINARY), { recursive: true });
  fs.writeFileSync(BINARY, `export const WASM_BASE64 = '${base64}';\n`);
}

await compileWasm();
run('npx', ['tsc'], { cwd: root });
await writeBundles();
