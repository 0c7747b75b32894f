// How often `diff --fail-above 5` fails on seeded runs: node test/bench/diff-rates.js [TRIALS]
import { CHANGES, failuresIn, PROGRAMS } from '../support/noisy-runs.js';

const trials = Number(process.argv[2] ?? 200);
const rows = {};
for (const [name, play] of Object.entries(PROGRAMS)) {
  for (const ranges of [true, false]) {
    const row = (rows[ranges ? name : `${name}, no ranges`] = {});
    for (const [change, runs] of Object.entries(CHANGES)) {
      row[change] = await failuresIn(trials, play, runs, { failAbove: 5, ranges });
    }
  }
}
console.log(`Failures in ${trials} comparisons`);
console.table(rows);
