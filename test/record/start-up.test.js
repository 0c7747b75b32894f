// What keeps a short recording cheap: V8's code cache, and modules of Node's that stay unloaded.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { root, run } from '../../scripts/tools.js';
import { HALPROF } from '../support/reading.js';
import { virtualGpu } from '../support/rocm.js';
import { scratchPath } from '../support/scratch.js';
import { scratchFolder, skip, worker } from './programs.js';

const [LOADER, BUNDLE, CACHE] = ['code-cache.cjs', 'record-bundle.cjs', 'record-bundle.cache'];

const rewrite = (name, change) => (folder) =>
  fs.writeFileSync(`${folder}/${name}`, change(fs.readFileSync(`${folder}/${name}`)));

for (const [what, spoil, { cached = false, flags = [], usage = 'Usage' } = {}] of [
  ['that fits is used', () => {}, { cached: true }],
  ['that is missing is done without', (folder) => fs.rmSync(`${folder}/${CACHE}`)],
  ['that is empty is ignored', rewrite(CACHE, () => '')],
  ['that is cut short is ignored', rewrite(CACHE, (bytes) => bytes.subarray(0, 100_000))],
  ['that is damaged is ignored', rewrite(CACHE, (bytes) => bytes.fill(7, 50_000, 60_000))],
  ['is ignored under other flags of V8', () => {}, { flags: ['--no-opt'] }],
  [
    'of another bundle of the same length is ignored',
    rewrite(BUNDLE, (bytes) => String(bytes).replaceAll('Usage', 'USAGE')),
    { usage: 'USAGE' },
  ],
]) {
  test(`a code cache ${what}`, () => {
    const folder = scratchFolder();
    for (const name of [LOADER, BUNDLE, CACHE])
      fs.copyFileSync(path.join(root, 'dist/cli', name), path.join(folder, name));
    spoil(folder);
    const script = `const { main, cached } = require('./${LOADER}').loadRecordBundle();
      console.log(cached);
      main(['record', '--help']);`;
    const output = run(process.execPath, [...flags, '-e', script], { cwd: folder });
    assert.match(output, new RegExp(`^${cached}\\n.*${usage}: halprof record`, 's'));
  });
}

test('a short recording loads none of the costly modules of Node', { skip }, () => {
  const [hook, list] = [scratchPath('hook.cjs'), scratchPath('modules.txt')];
  const write = `require('fs').writeFileSync(${JSON.stringify(list)}, process.moduleLoadList.join('\\n'))`;
  fs.writeFileSync(hook, `process.on('exit', () => ${write});`);
  const words = ['-r', hook, HALPROF, 'record', '-o', scratchPath(), ...worker];
  run(process.execPath, words, { env: virtualGpu().env });
  const loaded = fs.readFileSync(list, 'utf8').match(/(?<=^NativeModule ).*/gm);
  assert.ok(loaded.includes('zlib'));
  const costly = ['child_process', 'crypto', 'http', 'net', 'perf_hooks', 'worker_threads'];
  assert.deepEqual(
    loaded.filter((name) => costly.includes(name)),
    [],
  );
});
