import assert from 'node:assert/strict';

/** Sums of doubles depend on their order in the last place, and so may round apart. */
export function assertAlike(actual, expected, path) {
  if (typeof expected === 'number' && typeof actual === 'number' && !Object.is(actual, expected)) {
    const slack = /Ns$|PerSecond$/.test(path) ? 1 : 0;
    assert.ok(
      Math.abs(actual - expected) <= slack + 1e-9 * Math.abs(expected),
      `${path}: ${actual}, not ${expected}`,
    );
  } else if (Object(expected) === expected) {
    assert.deepEqual(Object.keys(actual), Object.keys(expected), path);
    for (const key of Object.keys(expected))
      assertAlike(actual[key], expected[key], `${path}.${key}`);
  } else assert.equal(actual, expected, path);
}
