// Real traces from AMD GPUs, which are not distributed with the project, where they are at hand.
// Their answers were computed by a program that shares no code with halprof.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { root } from '../../scripts/tools.js';
import { codesOf, summaryOf } from '../support/reading.js';

const data = path.join(root, '../shared/peer-captures');
const skip = !fs.existsSync(data) && 'the reference data is not here';
const answers = skip ? { all: {} } : JSON.parse(fs.readFileSync(path.join(data, 'expected.json')));
const sum = (rows, key) => rows.reduce((total, row) => total + row[key], 0);

for (const [file, expected] of Object.entries(answers)) {
  test(`${file} has its known counts and times`, { skip }, async () => {
    const summary = await summaryOf(path.join(data, file));
    const { kernels, copies, devices, counters } = summary;
    const timed = expected.totalNs !== null;
    assert.deepEqual(codesOf(summary), [
      ...(timed ? [] : ['TIMES_ROUNDED']),
      'COMPLETENESS_UNKNOWN',
    ]);
    assert.equal(sum(kernels, 'count'), expected.kernels);
    assert.equal(kernels.length, expected.distinctNames);
    const ofType = (type) => copies.filter((row) => row.type === type);
    assert.equal(sum(ofType('copy'), 'count'), expected.copies);
    assert.equal(sum(ofType('fill'), 'count'), expected.memsets ?? 0);
    for (const [name, total] of Object.entries(expected.counterTotals ?? {})) {
      const rows = counters.filter((row) => row.name === name);
      assert.equal(sum(rows, 'total'), Number(total), name);
    }
    if (!timed) return assert.equal(sum(kernels, 'untimed'), expected.kernels);
    assert.equal(sum(kernels, 'totalNs'), expected.totalNs);
    assert.equal(sum(devices, 'busyNs'), expected.busyNs);
    assert.deepEqual(
      kernels.slice(0, 3).map(({ symbol, count, totalNs }) => [symbol, count, totalNs]),
      expected.top.map((k) => [k.name.replace(/( \[clone )?\.kd\]?$/, ''), k.count, k.totalNs]),
    );
  });
}
