import assert from 'node:assert/strict';

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** For short timings, which another process's turn on the core only ever makes longer. */
export const lowDecile = (values) =>
  values.toSorted((a, b) => a - b)[Math.floor(values.length / 10)];

/** Calls every case in each round, and returns what `pick` makes of each one's results. */
export async function interleaved(rounds, cases, pick = median) {
  const results = Object.fromEntries(Object.keys(cases).map((name) => [name, []]));
  for (let round = 0; round < rounds; round++) {
    for (const [name, run] of Object.entries(cases)) results[name].push(await run());
  }
  return Object.fromEntries(Object.entries(results).map(([name, values]) => [name, pick(values)]));
}

export const figure = (value) => Number(value.toPrecision(3)).toLocaleString('en');

/** Prints one result. `target` is `{ atMost }`, `{ atLeast }`, or `{}` for none. */
export function report(what, value, unit, { atMost, atLeast }, detail) {
  const met = value <= (atMost ?? Infinity) && value >= (atLeast ?? -Infinity);
  const bound = atMost === undefined ? `≥ ${atLeast}` : `≤ ${atMost}`;
  const verdict =
    (atMost ?? atLeast) === undefined ? '' : ` (target ${bound}: ${met ? 'met' : 'MISSED'})`;
  console.log(`${what}: ${figure(value)}${unit}${verdict}${detail ? `; ${detail}` : ''}`);
}

/** Takes every chunk and keeps none. */
export const nullSink = { begin() {}, write() {}, end() {} };

/** Only a run with no drops counts. */
export async function endWhole(session) {
  const result = await session.end();
  assert.deepEqual(result.problems, []);
  return result;
}
