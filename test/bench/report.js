import assert from 'node:assert/strict';
import fs from 'node:fs';

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** The median of the rounds' own ratios, which a slow spell of the machine moves least. */
export const pairedRatio = (over, under) => median(over.map((value, i) => value / under[i]));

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

/** The CPU time so far of a process's threads whose names match. */
export function cpuNs(pid, names) {
  const read = (task, file) => fs.readFileSync(`/proc/${pid}/task/${task}/${file}`, 'utf8');
  const tasks = fs
    .readdirSync(`/proc/${pid}/task`)
    .filter((task) => names.test(read(task, 'comm')));
  return tasks.reduce((sum, task) => sum + parseInt(read(task, 'schedstat')), 0);
}
