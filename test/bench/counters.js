// What counters cost the host, on ROCm 7.2 with its aqlprofile and the virtual GPU.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileSink, openDevice } from 'halprof';
import { countingGpu } from '../counters/scenes.js';
import { start } from '../support/recording.js';
import { codeObject, rocm } from '../support/rocm.js';
import { scratchPath } from '../support/scratch.js';
import { cpuNs, endWhole, figure, interleaved, report } from './report.js';

const program = rocm('7.2').program(`${import.meta.dirname}/hsa_submit.cc`);

// The session samples the virtual GPU's clock as well, so this script runs again on it.
if (!process.env.VGPU_ROOT) {
  const options = { env: countingGpu({ log: false }).env, stdio: 'inherit' };
  process.exit((await start(process.execPath, [import.meta.filename], options).ended).status);
}

const device = await openDevice({ driver: 'amdgpu' });

/** Runs `measure(ns, pid)` in a session, once hsa_submit.cc has printed its figure. */
async function during(words, counters, counterMode, measure) {
  const session = await device.beginProfiling({
    ...(counters
      ? { families: ['counters'], counterSets: [{ counters }], counterMode }
      : { families: ['dispatch-events'] }),
    sink: fileSink(scratchPath(), { compress: true }),
  });
  const env = { ...process.env, ...device.childEnv() };
  const { child, printed, ended } = start(program, [codeObject(), ...words], { env });
  const { ns } = JSON.parse(await printed(/ns.*\n/));
  const result = await measure(ns, child.pid, session);
  child.stdin.end();
  assert.equal((await ended).status, 0);
  await endWhole(session);
  return result;
}

const BATCHES = 100;

/** CPU time for a dispatch: in the thread that submits, our threads beside it, and the recorder. */
function dispatchCost(counters) {
  const before = cpuNs(process.pid, /./);
  return during(
    ['mode=submit', `batches=${BATCHES}`, 'stay=1'],
    counters,
    'dispatch',
    async (submit, pid, session) => {
      await session.flush();
      const each = (ns) => ns / BATCHES / 1000;
      const [threads, recorder] = [cpuNs(pid, /^halprof/), cpuNs(process.pid, /./) - before].map(
        each,
      );
      return { submit, threads, recorder, all: submit + threads + recorder };
    },
  );
}

/** The share of a core that the whole recorder and our threads in the program take. */
const intervalShare = (counters) =>
  during(['mode=idle'], counters, 'interval', async (_, pid) => {
    const total = () => cpuNs(process.pid, /./) + cpuNs(pid, /^halprof/);
    const share = async (before = total()) => (await sleep(2000), (total() - before) / 2e9);
    return (await interleaved(5, { share })).share;
  });

console.log('On a virtual gfx90a: these are host-side costs only.');
const SETS = { SQ_WAVES: ['SQ_WAVES'], roofline: ['roofline'] };
const cases = Object.entries({ none: undefined, ...SETS }).map(([name, set]) => [
  name,
  () => dispatchCost(set),
]);
const middle = (costs) => costs.toSorted((a, b) => a.all - b.all)[costs.length >> 1];
const costs = await interleaved(3, Object.fromEntries(cases), middle);
for (const name of Object.keys(SETS)) {
  const { submit, threads, recorder, all } = costs[name];
  const parts = `${figure(submit)} ns to submit, ${figure(threads)} in our threads, ${figure(recorder)} in the recorder`;
  report(
    `A dispatch counted for ${name}`,
    all / 1000,
    ' µs',
    { atMost: 5 },
    `${parts}; ${figure(costs.none.all)} ns in all if only timed`,
  );
}
const idle = `${figure(100 * (await intervalShare()))}% without counters`;
for (const [name, set] of Object.entries(SETS)) {
  report(
    `Intervals of ${name} at 100 Hz`,
    100 * (await intervalShare(set)),
    '% of a core',
    { atMost: 1 },
    idle,
  );
}
await device.close();
