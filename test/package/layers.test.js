import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { layerFaults } from '../../scripts/layers.js';
import { scratchPath } from '../support/scratch.js';

function faultsIn(files) {
  const project = scratchPath('project');
  for (const [file, text] of Object.entries({ 'src/a.ts': '', 'hal/base/a.h': '', ...files })) {
    fs.mkdirSync(path.dirname(path.join(project, file)), { recursive: true });
    fs.writeFileSync(path.join(project, file), text);
  }
  return layerFaults(project);
}

test('an import of any kind that goes up or across is a fault, and one that goes down is none', () => {
  for (const use of [
    (file) => `import { a } from '${file}';`,
    (file) => `import type { A } from '${file}';`,
    (file) => `export * from '${file}';`,
    (file) => `const a = () => import('${file}');`,
    (file) => `const a = () => require('${file}');`,
  ]) {
    assert.deepEqual(faultsIn({ 'src/read/x/a.ts': use('../../base/b.js') }), []);
    for (const layer of ['report', 'record']) {
      assert.deepEqual(faultsIn({ 'src/read/x/a.ts': use(`../../${layer}/b.js`) }), [
        `src/read/x/a.ts may not use src/${layer}/b.js`,
      ]);
    }
  }
  assert.match(faultsIn({ 'src/utils/a.ts': '' })[0], /src\/utils is not in the table/);
});

test('an include that goes up or across is a fault, and one that goes down is none', () => {
  const including = (file) =>
    faultsIn({ 'hal/hsa/a.cc': `#include <sys/types.h>\n#include "${file}"\n` });
  for (const file of ['hsa/b.h', 'producer/b.h', 'base/b.h']) assert.deepEqual(including(file), []);
  for (const file of ['node/hip/b.h', 'hip/b.h', 'collector/b.h', '../node/b.h']) {
    assert.deepEqual(including(file), [`hal/hsa/a.cc may not use hal/${file}`]);
  }
  assert.match(faultsIn({ 'hal/utils/a.h': '' })[0], /hal\/utils is not in the table/);
});
