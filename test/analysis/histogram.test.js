import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Histogram, PERCENTILE_ERROR } from '../../dist/base/histogram.js';
import { seededRandom } from '../support/random.js';

test('percentiles are within the stated error, which is under 1%, at every magnitude', () => {
  assert.ok(PERCENTILE_ERROR < 0.01);
  for (let seed = 0; seed < 200; seed++) {
    const random = seededRandom(seed);
    const [low, octaves] = [50 * random(), 12 * random()];
    const values = Array.from(
      { length: 1 + 5 * seed },
      () => Math.floor(2 ** (low + octaves * random())) - 1,
    );
    const histogram = new Histogram();
    values.forEach((value) => histogram.add(value));
    values.sort((a, b) => a - b);
    assert.deepEqual([histogram.min, histogram.max], [values[0], values.at(-1)]);
    for (const percent of [1, 25, 50, 90, 99]) {
      const exact = values[Math.ceil((percent * values.length) / 100) - 1];
      const error = Math.abs(histogram.percentile(percent / 100) - exact);
      assert.ok(error <= exact * PERCENTILE_ERROR, `seed ${seed}: p${percent} is off by ${error}`);
    }
  }
});

test('a small deviation of large values does not cancel away', () => {
  const histogram = new Histogram();
  for (const extra of [20, 40, 40, 40, 50, 50, 70, 90]) histogram.add(1e13 + extra);
  const { meanNs, stddevNs } = histogram.statistics();
  assert.deepEqual([meanNs, stddevNs], [1e13 + 50, 21]);
});

test('no values have no statistics', () => {
  const { totalNs, ...rest } = new Histogram().statistics();
  assert.equal(totalNs, 0);
  assert.deepEqual(new Set(Object.values(rest)), new Set([null]));
});
