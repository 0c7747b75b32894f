// What importing the package adds to Node's own start-up.
import fs from 'node:fs';
import path from 'node:path';
import { root, run } from '../../scripts/tools.js';
import { scratchPath } from '../support/scratch.js';
import { figure, interleaved, report } from './report.js';

const folder = scratchPath('start-up');
fs.mkdirSync(`${folder}/node_modules`, { recursive: true });
fs.symlinkSync(root, `${folder}/node_modules/halprof`);
const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };

function launching(name, source) {
  const file = path.join(folder, name);
  fs.writeFileSync(file, source);
  return () => {
    const start = performance.now();
    run(process.execPath, [file], { env });
    return performance.now() - start;
  };
}

const ms = await interleaved(61, {
  bare: launching('bare.mjs', ''),
  halprof: launching('use.mjs', "import 'halprof';"),
});
report(
  "import 'halprof', over an empty module",
  ms.halprof / ms.bare,
  '×',
  { atMost: 1.5 },
  `${figure(ms.halprof)} ms against ${figure(ms.bare)}`,
);
