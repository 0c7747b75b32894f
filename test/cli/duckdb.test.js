import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { condaPrefix, root, run } from '../../scripts/tools.js';
import { gpuSession } from '../support/gpu-session.js';
import { withCapture } from '../support/reading.js';
import { requirement } from '../support/requirements.js';
import { scratchPath } from '../support/scratch.js';

const { value: prefix, skip } = requirement(() => condaPrefix('duckdb', ['duckdb-cli=1.5']));

test("the manual's query finds the slow rank among many exports", { skip }, async () => {
  const folder = scratchPath('cluster');
  fs.mkdirSync(folder);
  const gemm = 'gemm<half, "a,b">\n';
  for (let rank = 0; rank < 16; rank++) {
    const gpu = gpuSession({ hostName: `node${rank >> 3}` });
    gpu.session.add('processes', [{ pid: 100, rank }]);
    for (let ns = 0; ns < 10_000; ns += 1000) {
      gpu.dispatch([
        [gemm, ns, ns + (rank === 11 ? 600 : 400)],
        ['norm', ns + 700, ns + 800],
        ['norm', 2, 1],
      ]);
    }
    await withCapture(gpu.end(), (capture) =>
      capture.export('csv', path.join(folder, `rank${rank}.csv`)),
    );
  }
  const input = fs.readFileSync(path.join(root, 'docs/examples/slow-ranks.sql'));
  const rows = JSON.parse(run(path.join(prefix, 'bin/duckdb'), ['-json'], { cwd: folder, input }));
  assert.deepEqual(rows, [{ host: 'node1', rank: 11, name: gemm, p50_ns: 600, ratio: 1.5 }]);
});
