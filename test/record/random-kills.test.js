import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { seededRandom } from '../support/random.js';
import { codesOf, csvRowsOf, summaryOf } from '../support/reading.js';
import { virtualGpu } from '../support/rocm.js';
import { skip, startRecord, worker } from './programs.js';

const ROUNDS = 45;
const WORKERS = 4;
const SIGNALS = ['SIGKILL', 'SIGKILL', 'SIGTERM'];
/** From before ROCm starts to after a few flushes. */
const SPAN_MS = 600;

// The shell exits with 0, so only the accounts can make a capture incomplete.
const SCRIPT = `for i in $(seq ${WORKERS}); do "$@" >/dev/null & pids="$pids $!"; done; echo $pids; wait`;

async function round(t, seed) {
  const random = seededRandom(seed);
  const killsRecorder = seed % 2 === 1;
  const gpu = virtualGpu();
  const command = ['sh', '-c', SCRIPT, 'sh', ...worker, 'dispatches=20', 'end=never'];
  const run = startRecord(t, command, { env: gpu.env });
  const pids = (await run.printed(/\n/)).trim().split(' ').map(Number);
  const victims = pids.map((pid) => [pid, SIGNALS[Math.floor(random() * SIGNALS.length)]]);
  const kill = ([pid, signal]) => sleep(random() * SPAN_MS).then(() => process.kill(pid, signal));
  const moment = killsRecorder && sleep(random() * SPAN_MS).then(() => run.child.kill('SIGKILL'));
  const [hit] = await Promise.all([moment, ...victims.map(kill)]);
  const { signal } = await run.ended;

  const summary = await summaryOf(run.file);
  const context = `seed ${seed}: ${JSON.stringify([summary.dispatches, summary.problems])}`;
  const truth = new Set(gpu.readLog('dispatch').map((d) => `${d.pid} ${d.startTick} ${d.endTick}`));
  const finished = truth.size;
  for (const row of await csvRowsOf(run.file))
    assert.ok(truth.delete(`${row.pid} ${row.start_tick} ${row.end_tick}`), `untrue; ${context}`);
  if (truth.size > 0) assert.equal(summary.complete, false, context);
  if (!signal) assert.ok(summary.dispatches.submitted >= finished, context);
  if (!signal) assert.ok(!codesOf(summary).includes('SESSION_NOT_ENDED'), context);
  return { kills: WORKERS + Number(hit), lost: truth.size > 0, finished, ...summary };
}

test(
  'after 200 random kills, no capture that lost data calls itself complete',
  { skip },
  async (t) => {
    const results = [];
    let seed = 0;
    const count = (measure) => results.reduce((sum, result) => sum + Number(measure(result)), 0);
    const lane = async () => {
      while (seed < ROUNDS || count((r) => r.kills) < 200) results.push(await round(t, ++seed));
    };
    await Promise.all([lane(), lane()]);
    const lost = count((r) => r.lost);
    t.diagnostic(
      `${count((r) => r.kills)} kills, ${count((r) => r.finished)} dispatches; of ${results.length} ` +
        `captures, ${lost} lost data and ${count((r) => r.complete)} were complete`,
    );
    assert.ok(lost > 0);
  },
);
