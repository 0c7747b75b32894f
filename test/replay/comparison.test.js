import assert from 'node:assert/strict';
import { test } from 'node:test';
import { comparePairs, verdictOf } from '../../dist/integrations/replay/comparison.js';
import { seededRandom } from '../support/random.js';

const TRIALS = 1000;

/**
 * A device that warms up, wanders, has noise that lingers, favours whatever runs second, and in one
 * sample of twenty is interrupted for up to five times the kernel's length.
 */
function simulate(seed, count, ratio, { noise = 0.01, orderEffect = 0.02 } = {}) {
  const random = seededRandom(seed);
  const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  let [step, wander, lingering] = [0, 0, 0];
  const sample = (factor) => {
    wander += 0.3 * noise * normal();
    lingering = 0.5 * lingering + noise * normal();
    const drift = 0.3 * (1 - Math.exp(-step++ / 60));
    const outlier = random() < 0.05 ? 1 + 5 * random() : 1;
    const deviceNs = 50_000 * factor * outlier * Math.exp(drift + wander + lingering);
    return { deviceNs, hostNs: deviceNs + 9000 };
  };
  return Array.from({ length: count }, (_, index) => {
    const controlFirst = index % 2 === 0;
    const [a, b] = controlFirst ? [1, ratio] : [ratio, 1];
    const [first, second] = [sample(a), sample(b * (1 - orderEffect))];
    const [control, candidate] = controlFirst ? [first, second] : [second, first];
    return { control, candidate, controlFirst };
  });
}

function rate(count, ratio, holds, conditions) {
  let hits = 0;
  for (let seed = 1; seed <= TRIALS; seed++) {
    hits += holds(comparePairs(simulate(seed, count, ratio, conditions), 0.5));
  }
  return hits / TRIALS;
}

const differs = ({ verdict }) => verdict === 'faster' || verdict === 'slower';

test('A against A is called a difference in at most 5% of trials', (t) => {
  for (const count of [2, 5, 7, 8, 11, 14, 20, 30, 100, 301]) {
    for (const conditions of [{}, { noise: 0.05, orderEffect: 0 }]) {
      const wrong = rate(count, 1, differs, conditions);
      t.diagnostic(`${count} pairs, ${JSON.stringify(conditions)}: ${wrong}`);
      assert.ok(wrong <= 0.05, `${wrong} with ${count} pairs`);
    }
  }
});

test('a planted 3% change is found, and the interval holds it', (t) => {
  for (const [ratio, expected] of [
    [1.03, 'slower'],
    [0.97, 'faster'],
  ]) {
    const covers = ({ interval }) => interval[0] <= ratio && ratio <= interval[1];
    for (const count of [20, 100]) {
      const found = rate(count, ratio, ({ verdict }) => verdict === expected);
      t.diagnostic(`${ratio} with ${count} pairs: ${found}`);
      assert.ok(found >= (count === 100 ? 1 : 0.95), `${found} with ${count} pairs`);
      assert.ok(rate(count, ratio, covers) >= 0.95);
    }
  }
});

test('the margin comes before the direction', () => {
  assert.equal(verdictOf([1.001, 1.004], 0.5), 'same');
  assert.equal(verdictOf([1.001, 1.006], 0.5), 'slower');
  assert.equal(verdictOf([0.994, 0.999], 0.5), 'faster');
  assert.equal(verdictOf([0.994, 1.001], 0.5), 'inconclusive');
  assert.equal(verdictOf([0.994, 1.001], 1), 'same');
});

test('a sample that is not positive or exceeds its host time is counted and left out', () => {
  const pair = (deviceNs, index) => ({
    control: { deviceNs: 100, hostNs: 500 },
    candidate: { deviceNs, hostNs: 500 },
    controlFirst: index % 2 === 0,
  });
  const bad = [0, -1780, NaN, Infinity, 501];
  const { ratio, ...rest } = comparePairs([...bad, 200, 200, 200].map(pair), 0.5);
  assert.ok(Math.abs(ratio - 2) < 1e-12);
  assert.deepEqual([rest.pairs, rest.invalid, rest.verdict], [3, 5, 'slower']);
  const nothing = { ratio: null, interval: null, verdict: 'inconclusive', pairs: 0, invalid: 5 };
  assert.deepEqual(comparePairs(bad.map(pair), 0.5), nothing);
  assert.equal(comparePairs([200].map(pair), 0.5).verdict, 'inconclusive');
});
